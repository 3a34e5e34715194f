// The vertices that a crowd's plans make, against each feature's own functions.
#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/cor.hpp>
#include <rigcoat/crowd/cor.hpp>

#include "characters/scenes/weld.hpp"
#include "tests/crowd/troupe.hpp"

namespace rigcoat::conformance {
namespace {

using points = std::vector<glm::vec3>;

/// A troupe whose plans are run.
struct staged : troupe {
    using troupe::troupe;

    const crowd_body& show(crowd_avatar who) {
        throw_if_failed(cpu.run(frame()));
        return *plan.find(who);
    }

    /// Every draw's, in turn.
    [[nodiscard]] points positions(const crowd_body& body, bool previous = false) const {
        points all;
        for (const crowd_draw& draw : body.draws) {
            const auto stream = previous ? cpu.previous_positions(draw) : cpu.positions(draw);
            for (std::size_t v = 0; v < stream.size(); ++v) all.push_back(stream[v]);
        }
        return all;
    }

    crowd_cpu cpu = make_crowd_cpu();
};

float farthest(const points& a, const points& b) {
    REQUIRE(a.size() == b.size());
    REQUIRE(!a.empty());
    float most = 0;
    for (std::size_t v = 0; v < a.size(); ++v) {
        const float apart = glm::distance(a[v], b[v]);
        most = apart <= most ? most : apart;
    }
    return most;
}

/// Skinned linearly, and welded by the seams of the node pose unless they are left `open`.
points walked(const character& who, double seconds, bool open = false) {
    const pose now = clip_pose(who, find_clip(who, "walk"), seconds);
    weld_frame frame = skinned_frame(who, now, now);
    if (open) return frame.positions;
    std::vector<weld_boundary> borders;
    for (const mesh& part : who.meshes) {
        const auto rest = palette(part, node_pose(who));
        borders.push_back(
            value_or_throw(find_weld_boundary({part.input(), rest, part.skeleton, part.indices})));
    }
    throw_if_failed(apply_weld(targets_of(frame), value_or_throw(discover_weld_seams(borders)).list));
    return frame.positions;
}

constexpr float rounding_m = 2e-6F;

TEST_CASE("a change of LOD opens no seam and keeps its motion vectors", "[CROWD-14][CROWD-15][CROWD-17]") {
    staged play({.up = up_axis::y}, 2);
    const crowd_avatar who = play.join();
    REQUIRE(play.crowd.pose(who, walking(0.1)));
    CHECK(farthest(play.positions(play.show(who)), walked(troupe_body(), 0.1, true)) < rounding_m);
    play.run_jobs();
    CHECK(farthest(play.positions(play.show(who)), walked(troupe_body(), 0.1)) < rounding_m);
    REQUIRE(farthest(walked(troupe_body(), 0.1), walked(troupe_body(), 0.1, true)) > 1e-3F);

    REQUIRE(play.crowd.set_lod(who, 1));
    REQUIRE(play.crowd.pose(who, walking(0.2)));
    const crowd_body& body = play.show(who);
    CHECK((body.settled && body.redrawn));
    CHECK(farthest(play.positions(body), walked(troupe_body(1), 0.2)) < rounding_m);
    CHECK(farthest(play.positions(body, true), walked(troupe_body(1), 0.1)) < rounding_m);

    for (int still = 0; still < 3; ++still) {
        const crowd_body& stopped = play.show(who);
        CHECK(farthest(play.positions(stopped), walked(troupe_body(1), 0.2)) < rounding_m);
        CHECK(play.positions(stopped, true) == play.positions(stopped));
    }
    REQUIRE(play.crowd.pose(who, walking(0.4), {.teleported = true}));
    const crowd_body& arrived = play.show(who);
    CHECK(play.positions(arrived, true) == play.positions(arrived));
}

TEST_CASE("a hidden part leaves its seam to the one that is shown", "[CROWD-14]") {
    staged play;
    character swapped = troupe_body();
    swapped.meshes.erase(swapped.meshes.begin() + 2);
    swapped.meshes.push_back(troupe_body(1).meshes[2]);
    const crowd_mesh first_hand = play.outfit[2];
    play.outfit.push_back(*play.crowd.add_mesh(crowd_mesh_source(swapped, swapped.meshes.back()).input()));
    const crowd_avatar who = play.join();
    REQUIRE(play.crowd.set_hidden(who, first_hand, true));
    REQUIRE(play.crowd.pose(who, walking(0.3)));
    play.run_jobs();
    CHECK(farthest(play.positions(play.show(who)), walked(swapped, 0.3)) < rounding_m);
}

TEST_CASE("a morph moves one avatar, with motion vectors, until it is taken back", "[CROWD-14][CROWD-15]") {
    staged play({.up = up_axis::y, .weld = false});
    const crowd_avatar who = play.join(), other = play.join();
    character morphed = troupe_body();
    points& head = morphed.meshes[1].positions;
    points before;
    for (const crowd_avatar each : {who, other}) REQUIRE(play.crowd.pose(each, walking(0.3)));
    for (int frame = 0; frame < 3; ++frame) {
        for (glm::vec3& point : head) point.z += 0.01F;
        REQUIRE(play.crowd.set_rest(who, play.outfit[1], {.positions = head}));
        const crowd_body& body = play.show(who);
        CHECK(farthest(play.positions(body), walked(morphed, 0.3, true)) < rounding_m);
        if (frame != 0) CHECK(play.positions(body, true) == before);
        before = play.positions(body);
    }
    CHECK(farthest(play.positions(*play.plan.find(other)), walked(troupe_body(), 0.3, true)) < rounding_m);
    REQUIRE(play.crowd.set_rest(who, play.outfit[1], {.normals = morphed.meshes[1].normals}));
    CHECK(farthest(play.positions(play.show(who)), walked(troupe_body(), 0.3, true)) < rounding_m);
}

TEST_CASE("a mesh without normals gets its triangles'", "[CROWD-14]") {
    staged play;
    const points corners{{0, 0, 0}, {0, 0, 2}, {2, 0, 0}, {0, 1, 0}};
    const std::vector<std::uint16_t> indices{0, 1, 2, 0, 2, 3}, joint{0};
    const crowd_mesh fold =
        *play.crowd.add_mesh({.vertices = {.positions = corners}, .indices16 = indices, .skeleton = joint});
    const crowd_draw& draw = play.show(*play.crowd.add_avatar(std::array{glm::mat4(1)}, {&fold, 1})).draws[0];
    CHECK(glm::distance(play.cpu.normals(draw)[0], glm::normalize(glm::vec3(0, 2, 1))) < 1e-6F);
    CHECK(glm::distance(play.cpu.normals(draw)[1], glm::vec3(0, 1, 0)) < 1e-6F);
}

TEST_CASE("those who stay keep their vertices while a crowd grows and empties", "[CROWD-14][CROWD-19]") {
    staged play;
    std::vector<crowd_avatar> avatars{play.join()};
    play.run_jobs();
    const points expected = walked(troupe_body(), 0.2);
    while (avatars.size() < 24) {
        REQUIRE(play.crowd.pose(avatars.back(), walking(0.2)));
        CHECK(farthest(play.positions(play.show(avatars[0])), expected) < rounding_m);
        avatars.push_back(play.join());
    }
    REQUIRE(play.crowd.pose(avatars.back(), walking(0.2)));
    play.show(avatars.back());
    const std::size_t fullest = play.plan.bytes;
    for (const crowd_avatar who : std::span(avatars).first(23)) {
        REQUIRE(play.crowd.remove_avatar(who));
        const crowd_body& last = play.show(avatars.back());
        CHECK(farthest(play.positions(last), expected) < rounding_m);
        CHECK(play.positions(last, true) == play.positions(last));
    }
    CHECK(play.plan.bytes < fullest / 4);
}

TEST_CASE("an outfit's centres are one bake's, however its parts are stored", "[CROWD-14][CROWD-17]") {
    const character& who = troupe_body();
    std::vector<cor_part> parts;
    for (const mesh& part : who.meshes)
        parts.push_back({part.weights, part.positions, part.indices, part.skeleton});
    const baked_cor baked = value_or_throw(bake_cor_offsets(parts));
    const pose bent = bent_pose(who, 40);
    points expected, linear = skinned_frame(who, bent, bent).positions;
    for (std::size_t m = 0; m < parts.size(); ++m) {
        const mesh& part = who.meshes[m];
        cor_bone_history bones(part.skeleton.size());
        REQUIRE(bones.advance(palette(part, bent)));
        points posed(part.positions.size());
        REQUIRE(skin_cor({.positions = posed}, part.input(), baked.offsets[m], bones.current()));
        expected.insert(expected.end(), posed.begin(), posed.end());
    }
    REQUIRE(farthest(expected, linear) > 0.005F);

    // Quantisers move each part into a box of its own, and undo that in its inverse bind matrices.
    enum class stored : std::uint8_t { plainly, with_offsets, in_boxes };
    const stored form = GENERATE(stored::plainly, stored::with_offsets, stored::in_boxes);
    staged play({.up = up_axis::y, .skinning = cor_skinning, .weld = false});
    for (std::size_t m = 0; m < parts.size(); ++m) {
        mesh part = who.meshes[m];
        const auto n = static_cast<double>(m);
        const glm::dmat4 box = glm::scale(glm::translate(glm::dmat4(1), {n, -n, 0.5}), glm::dvec3(1 + n));
        if (form == stored::in_boxes) {
            for (glm::vec3& point : part.positions) point = box * glm::dvec4(point, 1);
            for (glm::dmat4& matrix : part.inverse_bind) matrix *= glm::inverse(box);
        }
        const crowd_mesh_source source(who, part);
        crowd_mesh_input input = source.input();
        input.placement.reset();
        if (form == stored::with_offsets) input.offsets = std::as_bytes(std::span(baked.offsets[m]));
        play.outfit[m] = value_or_throw(play.crowd.add_mesh(input));
    }
    const crowd_avatar avatar = play.join();
    REQUIRE(play.crowd.pose(avatar, crowd_joints(bent)));
    if (form != stored::with_offsets) CHECK(farthest(play.positions(play.show(avatar)), linear) < 1e-5F);
    CHECK(play.run_jobs() == (form == stored::with_offsets ? 0 : 1));
    // In another space the offsets round differently, by under 1% of their length.
    const float bound = form == stored::in_boxes ? 4e-4F : rounding_m;
    CHECK(farthest(play.positions(play.show(avatar)), expected) < bound);

    // While the next bake is late, the parts that stay keep their centres.
    expected.resize(expected.size() - who.meshes.back().positions.size());
    REQUIRE(play.crowd.dress(avatar, std::span(play.outfit).first(parts.size() - 1)));
    CHECK(farthest(play.positions(play.show(avatar)), expected) < bound);
}

TEST_CASE("a coarse LOD takes its centres from the finest", "[CROWD-14]") {
    const auto parts_of = [](const character& who) {
        std::vector<cor_part> parts;
        for (const mesh& part : who.meshes)
            parts.push_back({part.weights, part.positions, part.indices, part.skeleton});
        return parts;
    };
    const cor_field field = value_or_throw(bake_cor_field(parts_of(troupe_body())));
    const baked_cor baked = value_or_throw(bake_cor_offsets(field, parts_of(troupe_body(1))));
    const mesh& upper = troupe_body(1).meshes[0];
    const pose bent = bent_pose(troupe_body(), 40);
    cor_bone_history bones(upper.skeleton.size());
    REQUIRE(bones.advance(palette(upper, bent)));
    points expected(upper.positions.size());
    REQUIRE(skin_cor({.positions = expected}, upper.input(), baked.offsets[0], bones.current()));

    staged play({.up = up_axis::y, .skinning = cor_skinning, .weld = false}, 2);
    const crowd_avatar who = play.join();
    CHECK(play.run_jobs() == 1);
    REQUIRE(play.crowd.set_lod(who, play.outfit[0], 1));
    REQUIRE(play.crowd.pose(who, crowd_joints(bent)));
    points drawn = play.positions(play.show(who));
    drawn.resize(expected.size());
    CHECK(farthest(drawn, expected) < rounding_m);
}

}  // namespace
}  // namespace rigcoat::conformance
