// The weld on other people's characters, judged by what it leaves on screen.

#include <algorithm>

#include "characters/gltf.hpp"
#include "tests/weld/seam_checks.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

known_body corpus_body(const std::string& name) {
    return second_life_body(load_character(corpus_file("second_life/" + name + ".glb")));
}

/// "L1_" and the like for a copy of the skin, and its own name for a garment.
std::string second_life_layer(const std::string& name) {
    return name.starts_with("ro2") ? "" : name.substr(0, name.find("Ruth2"));
}

/// A known fault: the dance all but folds a triangle beside one of Roth's cuts, and the weld then tips it
/// over.
std::size_t flips_in_the_dance(const known_body& body) {
    return body.who.name.starts_with("roth") ? 1 : 0;
}

/// The greatest distance between two vertices that a group or a pin names, in a frame.
double widest_group_mm(const weld_frame& frame, const weld_list& list) {
    double widest = 0;
    for (const weld_group& group : list.groups())
        widest = std::max(widest, 1000 * group_gap(frame, list.members(group)));
    return widest;
}

}  // namespace

TEST_CASE("every seam of the Second Life bodies closes", "[weld][seams][.corpus]") {
    struct row {
        const char* name;
        std::size_t butt_edges, laps;
    };
    for (const auto& [name, butt_edges, laps] : {row{"ruth2_default", 200, 1},
                                                 {"ruth2_heavy", 200, 1},
                                                 {"ruth2_vneck", 0, 1},
                                                 {"ruth2_mixed_lod", 134, 1},
                                                 {"ruth2_low_lod", 60, 1},
                                                 {"roth_cut_heavy", 1540, 0},
                                                 {"roth_cut_low_lod", 924, 0},
                                                 {"ruth2_onion", 424, 1},
                                                 {"ruth2_clothed", 200, 1}}) {
        CAPTURE(name);
        const known_body body = corpus_body(name);
        REQUIRE(body.seams.butts.size() == butt_edges);
        REQUIRE(body.seams.laps.size() == laps);
        const seam_figures welded = check_welds_shut(body, 1, flips_in_the_dance(body));
        CHECK(welded.lap_shading_degrees < 3);
        if (body.who.name.starts_with("ruth")) CHECK(welded.off_seam == 0);
        check_layers_stay_apart(body.who, discover_seams(body.who, node_pose(body.who)).list,
                                second_life_layer);
    }
}

TEST_CASE("they close at another size, in another place and in any order", "[weld][seams][.corpus]") {
    std::uint32_t seed = 0;
    for (const char* name : {"ruth2_heavy", "ruth2_vneck", "ruth2_mixed_lod", "roth_cut_low_lod"}) {
        for (const double scale : {0.6, 1.5}) {
            CAPTURE(name, scale);
            known_body body = corpus_body(name);
            shuffle_body(body, ++seed);
            place_elsewhere(body.who, scale, seed);
            check_welds_shut(body, scale, (scale > 1 ? 2 : 1) * flips_in_the_dance(body));
        }
    }
}

TEST_CASE("on other real characters only true seams are joined, and nothing else moves",
          "[weld][seams][.corpus]") {
    for (const std::filesystem::path& file : corpus_characters()) {
        if (file.parent_path().filename() != "real") continue;
        CAPTURE(file);
        const character who = split_into_parts(load_character(file)).who;
        const weld_list list = discover_seams(who, node_pose(who)).list;
        // One toe of this figure has a hole between two materials, whose short side collapses.
        const double most_mm = who.name == "Quaternius_Beach" ? 1.7 : 0.201;
        CHECK(widest_group_mm(skinned_frame(who, bind_pose(who), bind_pose(who)), list) <= most_mm);
        const pose bent = bent_pose(who, 30);
        weld_frame skinned = skinned_frame(who, bent, bent);
        const weld_frame welded = welded_copy(skinned, list);
        for (const auto [m, v] : list.members())
            skinned.positions[skinned.slots[m].first_vertex + v] =
                welded.positions[skinned.slots[m].first_vertex + v];
        CHECK(std::ranges::equal(skinned.positions, welded.positions));
    }
}

TEST_CASE("points that meet at rest stay in one group", "[weld][seams][.corpus]") {
    std::size_t pairs = 0;
    for (const std::filesystem::path& file : corpus_characters()) {
        CAPTURE(file);
        const character who = load_character(file);
        const std::vector<weld_boundary> boundaries = *boundaries_at(who, node_pose(who));
        std::vector<weld_member> points;
        for (std::uint32_t m = 0; m < boundaries.size(); ++m) {
            for (std::size_t p = 0; p < boundaries[m].points.size(); ++p)
                points.push_back({m, boundaries[m].copies_of(p)[0].vertex});
        }
        const weld_seams seams = *discover_weld_seams(boundaries);
        const pose bent = bent_pose(who, 30);
        const weld_frame welded = welded_copy(skinned_frame(who, bent, bent), seams.list);
        std::size_t apart = 0;
        for (const weld_pair& pair : seams.pairs) {
            if (pair.verdict != weld_verdict::similar) continue;
            ++pairs;
            apart += group_gap(welded, std::array{points[pair.first], points[pair.second]}) != 0;
        }
        CHECK(apart == 0);
    }
    CHECK(pairs > 2000);
}

}  // namespace rigcoat::conformance::weld_tests
