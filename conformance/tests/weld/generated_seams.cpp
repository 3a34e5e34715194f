// The weld on generated bodies, judged by what it leaves on screen.

#include <algorithm>

#include <rigcoat/skin/linear.hpp>

#include "tests/weld/seam_checks.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

constexpr std::array every_seam_kind{seam_kind::matched,   seam_kind::unequal, seam_kind::t_junction,
                                     seam_kind::staggered, seam_kind::flange,  seam_kind::overlap,
                                     seam_kind::capped};

known_body shaped_body(seam_kind kind, double sliders, int segments = 4, int other_segments = 3) {
    modular_options options = all_of_kind(kind, segments, other_segments);
    options.sliders = sliders;
    return known(options);
}

void check_no_shading_line(const seam_figures& welded) {
    CHECK(welded.butt_shading_degrees == 0);
    CHECK(welded.lap_shading_degrees < 3);
}

weld_frame welded_in_stride(const character& who) {
    const pose nodes = clip_pose(who, find_clip(who, "run"), 0.2);
    return welded_copy(skinned_frame(who, nodes, nodes), discover_seams(who, node_pose(who)).list);
}

}  // namespace

TEST_CASE("each kind of seam is open without the weld", "[weld][seams]") {
    for (const seam_kind kind : every_seam_kind) {
        CAPTURE(kind);
        const known_body body = shaped_body(kind, 1);
        const seam_figures open = measure_weld(body.who, body.seams, {});
        CHECK((is_lap(kind) ? open.lap_gap_mm > 1
                            : open.open_edges == body.seams.butts.size() && open.leaks > 0));
        if (kind == seam_kind::flange) CHECK(open.lap_shading_degrees > 10);
    }
}

TEST_CASE("the measures see a vertex that is turned over or moved astray", "[weld][seams]") {
    const known_body body = shaped_body(seam_kind::matched, 0);
    const weld_frame skinned = skinned_frame(body.who, node_pose(body.who), node_pose(body.who));
    weld_frame spoiled = skinned;
    const auto crown =
        std::ranges::max_element(spoiled.positions, {}, [](const glm::vec3& p) { return p.y; });
    crown->x += 0.05F;
    seam_figures figures;
    figures.add(body.who, body.seams, skinned, spoiled);
    CHECK(figures.strays == 1);
    CHECK(figures.flips > 0);
}

TEST_CASE("each kind of seam closes, whatever the sliders", "[weld][seams]") {
    for (const seam_kind kind : every_seam_kind) {
        for (const double sliders : {0.0, 1.0, -1.0}) {
            CAPTURE(kind, sliders);
            check_no_shading_line(check_welds_shut(shaped_body(kind, sliders)));
        }
    }
}

TEST_CASE("parts that meet only on the shaped body are joined", "[weld][seams]") {
    for (const seam_kind kind : every_seam_kind) {
        CAPTURE(kind);
        modular_options options = all_of_kind(kind);
        options.sliders = 0.7;
        options.fitted = true;
        check_no_shading_line(check_welds_shut(known(options)));
    }
}

TEST_CASE("butt joints close between any levels of detail", "[weld][seams]") {
    for (const auto& [host, guest] : {std::pair{1, 2}, {2, 1}, {2, 3}, {6, 2}, {3, 7}, {1, 8}}) {
        CAPTURE(host, guest);
        check_welds_shut(shaped_body(seam_kind::unequal, 0.5, host, guest));
    }
    for (const seam_kind kind : {seam_kind::t_junction, seam_kind::staggered, seam_kind::capped}) {
        CAPTURE(kind);
        check_welds_shut(shaped_body(kind, 0.5, 2));
    }
}

TEST_CASE("corners where three parts meet are watertight", "[weld][seams]") {
    const auto kind_of = [](int bits) { return bits % 2 == 0 ? seam_kind::matched : seam_kind::unequal; };
    for (int choice = 0; choice < 8; ++choice) {
        CAPTURE(choice);
        check_welds_shut(known({.neck = kind_of(choice),
                                .waist = kind_of(choice / 2),
                                .midline = kind_of(choice / 4),
                                .segments = choice % 3 + 2,
                                .other_segments = choice % 3 == 0 ? 5 : 2,
                                .sliders = 0.5}));
    }
}

TEST_CASE("seams close at other sizes, in other places and in any order", "[weld][seams]") {
    std::uint32_t seed = 0;
    for (const seam_kind kind : every_seam_kind) {
        for (const double scale : {0.4, 2.0}) {
            CAPTURE(kind, scale);
            known_body body = shaped_body(kind, 0.5);
            shuffle_body(body, ++seed);
            place_elsewhere(body.who, scale, seed);
            check_no_shading_line(check_welds_shut(body, scale));
        }
    }
}

TEST_CASE("seams close after an exporter has rounded, split and mirrored them", "[weld][seams]") {
    for (const seam_kind kind : every_seam_kind) {
        CAPTURE(kind);
        known_body body = shaped_body(kind, 0.5);
        quantise_positions(body.who);
        unshare_vertices(body);
        body.who.placement[0][0] = -1;
        wind_for_node_pose(body.who);
        check_no_shading_line(check_welds_shut(body));
    }
}

TEST_CASE("clothes, a belt, a cuff and lips are joined to nothing", "[weld][seams]") {
    // A belt that grazed the trousers would be a lap between two garments, so they are worn in turn.
    const bool clothed = GENERATE(false, true);
    for (const seam_kind kind : every_seam_kind) {
        CAPTURE(kind, clothed);
        modular_options options = all_of_kind(kind);
        options.sliders = 0.5;
        const character bare = make_modular_body(options).who;
        options.extras = {
            .clothes = clothed, .belt = !clothed, .cuff = true, .shut_lips = true, .parted_lips = true};
        const character dressed = make_modular_body(options).who;
        check_layers_stay_apart(
            dressed, discover_seams(dressed, node_pose(dressed)).list, [&](const std::string& name) {
                return std::ranges::count(bare.meshes, name, &mesh::name) != 0 ? std::string("skin") : name;
            });

        const weld_frame alone = welded_in_stride(bare), covered = welded_in_stride(dressed);
        CHECK(std::ranges::mismatch(alone.positions, covered.positions).in1 == alone.positions.end());
    }
}

TEST_CASE("onion layers close their own seams, and none between them", "[weld][seams]") {
    for (const seam_kind kind : every_seam_kind) {
        CAPTURE(kind);
        modular_options options = all_of_kind(kind);
        options.sliders = 0.5;
        options.extras.onion = true;
        const known_body body = known(options);
        check_welds_shut(body);
        check_layers_stay_apart(body.who, discover_seams(body.who, node_pose(body.who)).list,
                                [](const std::string& name) {
                                    return std::pair(name.ends_with("_tattoo"), name.ends_with("_underwear"));
                                });
    }
}

TEST_CASE("a cap keeps its own normals", "[weld][seams]") {
    const character who = shaped_body(seam_kind::capped, 0).who;
    const weld_frame skinned = skinned_frame(who, node_pose(who), node_pose(who));
    const weld_frame welded = welded_copy(skinned, discover_seams(who, node_pose(who)).list);
    float least = 1;
    for (std::size_t v = 0; v < skinned.normals.size(); ++v)
        least = std::min(least, glm::dot(skinned.normals[v], welded.normals[v]));
    CHECK(least > 0.999F);
}

TEST_CASE("tangents are perpendicular to the welded normals of a whole body", "[weld][seams]") {
    modular_options options = mixed_seams();
    options.waist = seam_kind::overlap;
    const character who = make_modular_body(options).who;
    const pose nodes = clip_pose(who, find_clip(who, "run"), 0.2);
    weld_frame skinned = skinned_frame(who, nodes, nodes);
    skinned.tangents.resize(skinned.positions.size());
    for (std::size_t m = 0; m < who.meshes.size(); ++m)
        REQUIRE(skin_linear(targets_of(skinned)[m].vertices, who.meshes[m].input(),
                            palette(who.meshes[m], nodes), palette(who.meshes[m], nodes))
                    .ok());
    const weld_frame welded = welded_copy(skinned, discover_seams(who, node_pose(who)).list);
    float before = 0, after = 0;
    for (std::size_t v = 0; v < welded.normals.size(); ++v) {
        if (welded.normals[v] == skinned.normals[v]) continue;
        before = std::max(before, std::abs(glm::dot(welded.normals[v], glm::vec3(skinned.tangents[v]))));
        after = std::max(after, std::abs(glm::dot(welded.normals[v], glm::vec3(welded.tangents[v]))));
    }
    CHECK(before > 0.01F);
    CHECK(after < 1e-5F);
}

}  // namespace rigcoat::conformance::weld_tests
