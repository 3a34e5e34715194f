#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "tests/weld/tubes.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

std::size_t groups_with(const weld_seams& seams, int welds) {
    return static_cast<std::size_t>(
        std::ranges::count(seams.list.groups(), static_cast<std::uint16_t>(welds), &weld_group::welds));
}

/// Closes one of a tube's rings with a fan on that ring's own vertices.
tube capped(tube open, std::uint32_t first, std::uint32_t sides) {
    for (std::uint32_t n = 1; n + 1 < sides; ++n)
        open.indices.insert(open.indices.end(), {first, first + n + (first == 0), first + n + (first != 0)});
    return open;
}

/// The stored positions move as the rest palette moves them.
std::vector<tube> at_rest(std::vector<tube> tubes) {
    for (tube& one : tubes)
        REQUIRE(skin_linear({one.positions}, {one.weights, one.positions}, one.rest_palette).ok());
    return tubes;
}

}  // namespace

TEST_CASE("unequal rings end with the same edges",
          "[weld][WELD-28][WELD-29][WELD-30][WELD-32][WELD-33][WELD-34][WELD-40]") {
    const std::uint32_t fine = GENERATE(9U, 12U, 24U, 96U);
    const std::vector tubes{below(fine), above(8)};
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(unmatched_edges(tubes) > 0);
    CHECK(unmatched_edges(welded_tubes(tubes, seams.list)) == 0);
    CHECK(groups_with(seams, 3) == 8);
    CHECK(seams.open_borders.empty());
}

TEST_CASE("rings that share no point close across a gap of up to 2 mm",
          "[weld][WELD-24][WELD-31][WELD-35][WELD-36]") {
    const float gap_mm = GENERATE(0.0F, 1.5F, 2.5F);
    const std::vector tubes{below(16), tube(20, {{gap_mm}, {50}}, 0.37F)};
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.pairs.empty());
    CHECK(seams.position_groups == (gap_mm < 2 ? 16 : 0));
    CHECK(unmatched_edges(welded_tubes(tubes, seams.list)) == (gap_mm < 2 ? 0 : 36));
    CHECK(seams_of_tubes(tubes, {.max_distance_m = 0.0003F}).position_groups == 16);
}

TEST_CASE("the nearest of two rival rings is joined", "[weld][WELD-40]") {
    std::vector tubes{tube(16, {{1}, {150}}, 0.3F), tube(16, {{0}, {150}}, 0.3F), below(16)};
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.position_groups == 16);
    CHECK(std::ranges::count(seams.list.members(), 0U, &weld_member::mesh) == 0);
}

TEST_CASE("a corner of three meshes closes where one has no vertex", "[weld][WELD-30][WELD-34]") {
    // The upper tube is cut in two halves, at vertices that lie half way along the lower one's edges.
    std::vector tubes{tube(5, {{-50}, {0}}, 0.25F), tube(20, {{0}, {50}}), tube(20, {{0}, {50}})};
    tubes[1].indices.resize(60);
    tubes[2].indices.erase(tubes[2].indices.begin(), tubes[2].indices.begin() + 60);
    CHECK(unmatched_edges(welded_tubes(tubes, seams_of_tubes(tubes).list)) == 0);
}

TEST_CASE("a crack inside a mesh does not break its rim", "[weld][WELD-29][WELD-30][WELD-34]") {
    // The last column of the upper tube has its own copies of the first vertices, with other weights.
    std::vector tubes{below(16), above(16)};
    for (std::uint32_t row = 0; row < 3; ++row) {
        tube& upper = tubes[1];
        for (std::size_t i = 0; i < upper.indices.size(); ++i) {
            if (i / 6 % 16 == 15 && upper.indices[i] == 16 * row) upper.indices[i] = 48 + row;
        }
        upper.positions.push_back(glm::vec3(upper.positions[16 * row]));
        upper.normals.push_back(glm::vec3(upper.normals[0]));
        upper.weights.push_back(blend(1, 32000, 0));
    }
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.position_groups == 16);
    CHECK(seams.list.members().size() == 33);
    CHECK(welded_tubes(tubes, seams.list)[1].positions == tubes[1].positions);
}

TEST_CASE("the outline of two narrow strips is no slit", "[weld][WELD-33]") {
    CHECK(seams_between({strip({}, -500, 3), strip({}, 500, 3)}).list.members().size() == 8);
}

TEST_CASE("caps that meet are joined, but not those of one part worn twice", "[weld][WELD-26][WELD-36]") {
    const tube lower = capped(capped(below(12), 0, 12), 24, 12),
               upper = capped(capped(above(12), 0, 12), 24, 12);
    const weld_seams seams = seams_of_tubes({lower, upper});
    CHECK(seams.boundary_vertices == 0);
    CHECK(groups_with(seams, 3) == 12);
    CHECK(seams_of_tubes({lower, above(12)}).position_groups == 12);
    CHECK(seams_of_tubes({lower, lower}).position_groups == 0);
    CHECK(seams_of_tubes({lower, capped(tube(12, {{1}, {50}}), 0, 12)}).position_groups == 0);
}

TEST_CASE("a rim joins the inner vertices that it lies on", "[weld][WELD-37][WELD-41]") {
    // The host goes on as a flange, which may be flat, and which tilts its normals.
    const float rise_mm = GENERATE(4.0F, 0.0F);
    std::vector tubes{tube(16, {{-50}, {0}, {rise_mm, 37}}), above(16)};
    for (std::size_t v = 16; v < 32; ++v)
        tubes[0].normals[v] = glm::normalize(tubes[0].normals[v] + glm::vec3(0, 0, 1));
    const weld_seams seams = seams_of_tubes(tubes);
    REQUIRE(groups_with(seams, 3) == 16);
    CHECK((seams.list.members()[0] == weld_member{0, 16}));
    CHECK(seams.open_borders.empty());
    CHECK(groups_with(seams_of_tubes(tubes, {.smooth_cosine = 2}), 1) == 16);
}

TEST_CASE("an overlapping rim is pinned on the other's triangles",
          "[weld][WELD-25][WELD-37][WELD-39][WELD-43]") {
    std::vector tubes{tube(24, {{-50}, {-10}, {10}, {25, 38}}), above(20, 0.3F)};
    if (GENERATE(false, true)) std::ranges::reverse(tubes[0].indices);
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.position_groups == 0);
    CHECK(seams.pins == 20);
    CHECK(groups_with(seams, 12) == 20);
    const std::array<float, 3> shares = seams.list.shares(0);
    CHECK(shares[0] + shares[1] + shares[2] == 1);

    // Wherever the host goes, the rim goes too.
    for (glm::vec3& p : tubes[0].positions) p = p * 1.5F + glm::vec3(0, 0, 0.002F);
    const std::vector<tube> after = welded_tubes(tubes, seams.list);
    CHECK(after[0].positions == tubes[0].positions);
    for (std::size_t v = 0; v < 20; ++v) {
        CHECK(glm::distance(after[1].positions[v], tubes[1].positions[v] * 1.5F + glm::vec3(0, 0, 0.002F)) <
              0.0006F);
        CHECK(glm::dot(after[1].normals[v], tubes[1].normals[v]) > 0.999F);
    }
}

TEST_CASE("no pin reads a vertex that a group writes", "[weld][WELD-39][WELD-42]") {
    // The host is two halves, whose cuts the rim crosses.
    const tube host(8, {{-50}, {-10}, {10}, {25, 38}});
    std::vector tubes{host, host, tube(32, {{0, 38}, {90, 38}}, 0.3F)};
    tubes[0].indices.clear();
    tubes[1].indices.clear();
    for (std::size_t i = 0; i < host.indices.size(); ++i)
        tubes[i / 24 % 2].indices.push_back(host.indices[i]);
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.pins == 16);
    REQUIRE(seams.open_borders.size() == 2);
    CHECK(seams.open_borders[0].reason == weld_open_reason::blocked);
}

TEST_CASE("what meets in the bind shape stays joined, however it is stored", "[weld][WELD-12][WELD-27]") {
    std::vector tubes{below(16, 30000), above(16, 0, 36000)};
    for (tube& one : tubes)
        one.rest_palette[1] = glm::scale(glm::rotate(glm::mat4(1), 0.4F, {1, 0, 0}), {1.4F, 1, 1});
    // Each in a box of its own, as a quantiser leaves it.
    const std::size_t boxed = GENERATE(0U, 1U, 2U);
    for (std::size_t m = 0; m < boxed; ++m) {
        const glm::vec3 size(0.08F, 0.08F, 0.1F), corner(-0.04F, -0.04F, m == 0 ? -0.1F : 0);
        for (glm::vec3& p : tubes[m].positions) p = (p - corner) / size;
        for (glm::mat4& joint : tubes[m].rest_palette)
            joint = glm::scale(glm::translate(joint, corner), size);
    }
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.pairs.empty());
    CHECK(seams.position_groups == 16);
    CHECK_FALSE(seams.without_bind_shape);
    CHECK(unmatched_edges(welded_tubes(at_rest(tubes), seams.list)) == 0);
}

TEST_CASE("what meets only at rest is joined too", "[weld][WELD-40]") {
    std::vector tubes{below(16, 30000), tube(12, {{10}, {90}}, 0.3F, 23446)};
    for (tube& one : tubes) one.rest_palette[1][3].z = 0.1F;
    CHECK(seams_of_tubes(tubes).position_groups == 12);
}

TEST_CASE("discovery says when it has no bind shape", "[weld][WELD-27]") {
    std::vector tubes{below(16), above(12)};
    std::vector<weld_boundary> boundaries = boundaries_of_tubes(tubes);
    weld_mesh bare = tubes[1].view();
    bare.vertices.positions = {};
    boundaries[1] = *find_weld_boundary(bare, boundaries[1].surface->rest);
    CHECK(discover_weld_seams(boundaries)->without_bind_shape);
    CHECK(discover_weld_seams(boundaries)->position_groups == 12);

    boundaries[1].surface = nullptr;
    CHECK(discover_weld_seams(boundaries).error().code == errc::invalid_data);
}

TEST_CASE("parts with no joint in common lie in the bind shape as they do at rest", "[weld][WELD-27]") {
    std::vector tubes{below(16, 65535), above(16, 0, 0)};
    for (tube& one : tubes) one.rest_palette[0][3].x = 1;
    CHECK(seams_of_tubes(tubes, {.max_weight_distance = 1}).position_groups == 0);
}

TEST_CASE("a loop's seam between palettes that may differ is refused", "[weld][WELD-23]") {
    std::vector tubes{below(16, 0), above(16, 0.5F, 0)};
    tubes[1].rest_palette[1][3].x = 1;
    std::vector<weld_boundary> boundaries;
    for (const tube& one : tubes) {
        weld_mesh unmapped = one.view();
        unmapped.shared_palette = false;
        boundaries.push_back(*find_weld_boundary(unmapped));
    }
    CHECK(discover_weld_seams(boundaries).error().code == errc::invalid_option);
}

TEST_CASE("a collapse takes a thin row with it rather than turn it over", "[weld][WELD-38]") {
    // The rim is wavy, and the next row follows it half a millimetre behind.
    std::vector tubes{tube(32, {{-50}, {-0.5F}, {0}}), above(8)};
    for (std::size_t v = 32; v < 96; ++v) tubes[0].positions[v].z += v % 4 == 0 ? 0 : 0.002F;
    const std::vector<tube> after = welded_tubes(tubes, seams_of_tubes(tubes).list);
    CHECK(unmatched_edges(after) == 0);
    CHECK(inward_triangles(after[0]) == 0);
    CHECK(after[0].positions[34] != tubes[0].positions[34]);
}

TEST_CASE("a sliver that turns drags no distant vertex to the seam", "[weld][WELD-38]") {
    // Two vertices of each rim all but touch, and averaging them twists a triangle that is 200 mm long.
    std::vector tubes{tube(16, {{-400}, {-200}, {0}}), above(16)};
    tubes[0].positions[33] = {0.04F, 0.0004F, 0};
    tubes[1].positions[0].x = 0.041F;
    tubes[1].positions[1] = {0.039F, 0.0004F, 0};
    const std::vector<tube> after = welded_tubes(tubes, seams_of_tubes(tubes).list);
    CHECK(unmatched_edges(after) == 0);
    CHECK(after[0].positions[32] == after[0].positions[33]);
    for (std::size_t v = 0; v < 32; ++v) {
        CHECK(after[0].positions[v] == tubes[0].positions[v]);
        CHECK(after[1].positions[16 + v] == tubes[1].positions[16 + v]);
    }
}

TEST_CASE("a seam that parts carries the rows beside it", "[weld][WELD-45][WELD-46]") {
    std::vector tubes{tube(16, {{-50}, {-2}, {0}}, 0, 30000), tube(16, {{0}, {2}, {50}}, 0, 37864)};
    const auto pushed_together = [&](const weld_list& list) {
        std::vector<tube> posed = tubes;
        for (tube& one : posed) one.rest_palette[1][3].z = -0.05F;
        return welded_tubes(at_rest(posed), list);
    };
    // A seam that is shut in both shapes moves nothing but its own vertices.
    CHECK(inward_triangles(pushed_together(seams_of_tubes(tubes).list)[0]) == 32);

    for (tube& one : tubes) one.rest_palette[1][3].z = 0.01F;
    const weld_list list = seams_of_tubes(tubes).list;
    CHECK(list.members().size() == 32);
    CHECK(inward_triangles(pushed_together(list)[0]) + inward_triangles(pushed_together(list)[1]) == 0);
}

TEST_CASE("normals blend all along a seam that is smooth on the whole", "[weld][WELD-13][WELD-41]") {
    std::vector tubes{below(16), above(16)};
    const auto smooth_with = [&](std::size_t tilted, float tangent) {
        for (std::size_t v = 0; v < tilted; ++v)
            tubes[1].normals[v] = glm::normalize(tubes[0].normals[v] + glm::vec3(0, 0, tangent));
        return groups_with(seams_of_tubes(tubes), 3);
    };
    CHECK(smooth_with(3, 1.7F) == 16);
    CHECK(smooth_with(1, 100) == 15);
    CHECK(smooth_with(16, 0.7F) == 0);
}

TEST_CASE("a border that stays open is reported with its gap and its reason", "[weld][WELD-42]") {
    using enum weld_open_reason;
    const auto last_of = [](const std::vector<tube>& tubes, weld_open_reason reason, float gap_mm) {
        const std::vector<weld_open_border> open = seams_of_tubes(tubes).open_borders;
        INFO(name_of(reason));
        REQUIRE(!open.empty());
        CHECK(name_of(open.back().reason) == std::string(name_of(reason)));
        CHECK(open.back().mesh == tubes.size() - 1);
        CHECK(std::abs(1000 * open.back().least_gap_m - gap_mm) < 0.1F);
        CHECK(open.back().gap_m >= open.back().least_gap_m);
    };
    last_of({below(16), tube(16, {{-60, 43}, {-40, 43}})}, no_border, 2.95F);
    last_of({below(16), tube(16, {{-100, 41}, {0, 41}})}, layered, 1);
    last_of({below(16), above(16, 0, 60000)}, weights_differ, 0);
    last_of({below(16), tube(16, {{5}, {60}})}, too_far, 5);
    last_of({below(16), tube(16, {{20}, {60}})}, too_far, 20);
    last_of({tube(16, {{-50}, {20}}), tube(16, {{0, 43}, {90, 43}})}, too_far, 2.95F);
    last_of({below(16), tube(16, {{1}, {1, 100}})}, angled, 1);
    last_of({below(16), tube(16, {{0}, {0.1F, 0}}), tube(16, {{1.5F}, {60}})}, taken, 1.45F);
    tube half(16, {{0}, {50}}, 0.5F);
    half.indices.resize(48);
    last_of({below(16), half}, partial, 0.75F);
    CHECK(seams_of_tubes({below(16), tube(16, {{40}, {90}})}).open_borders.empty());
    CHECK(std::string(name_of(weld_open_reason{9})) == "unknown");
}

TEST_CASE("coincident loops are counted, and leave other seams alone", "[weld][WELD-35][WELD-42]") {
    std::vector tubes{below(16), above(12, 0.3F)};
    tubes.insert(tubes.end(), 300, tube(8, {{500, 10}, {600, 10}}));
    const weld_seams seams = seams_of_tubes(tubes);
    CHECK(seams.position_groups == 12);
    CHECK(seams.unexamined_borders == 600);
    REQUIRE(!seams.open_borders.empty());
    CHECK(seams.open_borders[0].reason == weld_open_reason::crowded);
}

TEST_CASE("a zip stops where a group would be too large", "[weld][WELD-28][WELD-34][WELD-42]") {
    const weld_seams seams = seams_of_tubes({tube(1803, {{-50, 10}, {0, 10}}), tube(3, {{0, 10}, {50, 10}})});
    CHECK(seams.position_groups == 3);
    CHECK(std::ranges::max(seams.list.groups(), {}, &weld_group::count).count == 512);
    REQUIRE(!seams.open_borders.empty());
    CHECK(seams.open_borders[0].reason == weld_open_reason::blocked);
}

}  // namespace rigcoat::conformance::weld_tests
