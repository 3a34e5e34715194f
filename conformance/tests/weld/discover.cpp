#include <algorithm>
#include <numeric>
#include <string>

#include "operations/weld/oracle.hpp"
#include "tests/weld/scenes.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

using member_set = std::set<std::pair<std::uint32_t, std::uint32_t>>;

template <class T>
void shuffle_with(generator& random, std::vector<T>& all) {
    for (std::size_t i = all.size(); i > 1; --i)
        std::swap(all[i - 1], all[random.below(static_cast<std::uint32_t>(i))]);
}

/// The same surface with its vertices, triangles and corners in another order. `original` maps vertices back.
grid_mesh reordered(generator& random, const grid_mesh& mesh, std::vector<std::uint32_t>& original) {
    original.resize(mesh.vertices.size());
    std::iota(original.begin(), original.end(), 0U);
    shuffle_with(random, original);
    grid_mesh out{{}, {}, mesh.skeleton, {}};
    std::vector<std::uint32_t> renamed(original.size());
    for (std::uint32_t v = 0; v < original.size(); ++v) {
        renamed[original[v]] = v;
        out.vertices.push_back(mesh.vertices[original[v]]);
        out.weights.push_back(mesh.weights[original[v]]);
    }
    std::vector<std::vector<std::uint32_t>> triangles;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        triangles.push_back(
            {renamed[mesh.indices[i]], renamed[mesh.indices[i + 1]], renamed[mesh.indices[i + 2]]});
        shuffle_with(random, triangles.back());
    }
    shuffle_with(random, triangles);
    for (const auto& corners : triangles)
        out.indices.insert(out.indices.end(), corners.begin(), corners.end());
    return out;
}

/// Whether two similar pairs that share a point are equally far apart, in space and in weight.
bool has_exact_tie(const std::vector<grid_mesh>& meshes) {
    const std::vector<weld_point> points = *gather_weld_points(*boundaries_of(meshes), 0);
    std::set<std::array<std::int64_t, 3>> seen;
    for (const weld_pair& pair : *detail::find_weld_pairs(points)) {
        const weld_point &a = points[pair.first], &b = points[pair.second];
        const std::int64_t place = std::int64_t{a.position[0] + 1000} / 100000;
        if (!seen.insert({place, detail::squared_gap(a.position, b.position),
                          weight_distance(a.weights, b.weights)})
                 .second)
            return true;
    }
    return false;
}

}  // namespace

TEST_CASE("another avatar in the same place is not welded", "[weld][WELD-9][WELD-11]") {
    const auto left = *boundaries_of({strip({}, 9000, 6), {}}),
               right = *boundaries_of({{}, strip({}, -9000, 6)});
    for (const std::uint16_t avatar : {std::uint16_t{0}, std::uint16_t{1}}) {
        std::vector<weld_point> crowd = *gather_weld_points(left, 0);
        for (const weld_point& point : *gather_weld_points(right, avatar)) crowd.push_back(point);
        CHECK(detail::find_weld_pairs(crowd)->size() == (avatar == 0 ? 7U : 0U));
    }
}

TEST_CASE("parts that touch only in some pose are not welded", "[weld][WELD-2]") {
    const stored_mesh left(strip({}, -9000, 3)), right(strip({}, 9000, 3), {0.01F, 0, 0}),
        touching(strip({}, 9000, 3));
    const auto discover = [&](const stored_mesh& other) {
        return *discover_weld_seams(
            std::array{*find_weld_boundary(left.view), *find_weld_boundary(other.view)});
    };
    CHECK(discover(touching).position_groups == 4);

    // The pose brings the borders within 0.05 mm, where a search of posed positions would weld them.
    std::vector<glm::vec3> a = left.positions, b = right.positions;
    for (glm::vec3& p : b) p.x += 0.00005F;
    REQUIRE(apply_weld(std::array{weld_target{{a}}, weld_target{{b}}}, discover(right).list).ok());
    CHECK(a == left.positions);
    CHECK(b[0].x == 0.00005F);
}

TEST_CASE("seams that depend on a missing skeleton map are refused", "[weld][WELD-23]") {
    stored_mesh left(strip({}, -9000, 1, blend(0, 60000, 1))), right(strip({}, 9000, 1, blend(0, 60000, 1)));
    left.view.shared_palette = right.view.shared_palette = false;
    const auto discover = [&] {
        return discover_weld_seams(
            std::array{*find_weld_boundary(left.view), *find_weld_boundary(right.view)});
    };
    const std::array<std::uint16_t, 2> straight{0, 1}, swapped{1, 0};
    CHECK(discover()->position_groups == 2);

    SECTION("the sides follow different palette indices") {
        std::ranges::fill(right.grid.weights, blend(1, 60000, 0));
        CHECK_THAT(discover().error().message, says("shared_palette"));
        left.view.skeleton = straight;
        CHECK(discover().error().part == 1);
        right.view.shared_palette = true;
        CHECK(discover()->position_groups == 0);
        right.view.skeleton = swapped;
        CHECK(discover()->position_groups == 2);
    }
    SECTION("the indices agree, but the rest palettes are not the same") {
        right.rest_palette[0][0].x = 2;
        CHECK(discover().error().code == errc::invalid_option);
        left.view.shared_palette = right.view.shared_palette = true;
        CHECK(discover()->position_groups == 2);
    }
    SECTION("meshes that do not meet need no map") {
        for (glm::mat4& joint : right.rest_palette) joint[3].x = 1;
        CHECK(discover()->pairs.empty());
    }
}

TEST_CASE("a seam is smooth when one side's stretch is in its palette", "[weld][WELD-2][WELD-13]") {
    // As with a bind-shape matrix: the right side is stored at an eighth of its width, with normals to suit.
    const stored_mesh left(strip({}, -9000, 1, {}, tilted(45)));
    stored_mesh right(strip({}, 1125, 1));
    std::ranges::fill(right.normals, glm::normalize(glm::vec3(8, 0, 1)));
    right.rest_palette[0][0].x = 8;
    const weld_seams seams =
        *discover_weld_seams(std::array{*find_weld_boundary(left.view), *find_weld_boundary(right.view)});
    REQUIRE(seams.list.groups().size() == 2);
    CHECK(seams.list.groups()[0].welds == (weld_group::positions | weld_group::normals));
}

TEST_CASE("discovery equals its oracle on random tangles",
          "[weld][WELD-3][WELD-4][WELD-6][WELD-12][WELD-13]") {
    holds([] {
        generator random(draw_bits());
        const int count = random.between(2, 11);
        const auto meshes = tangle(random, count, random.between(3, 8));
        const weld_options options{random.real(0, 0.0006), random.real(0, 0.3), random.real(0, 0.3),
                                   random.real(0, 1.1), random.real(0.8, 1)};
        const weld_seams seams = *seams_of(meshes, options);
        RC_ASSERT(weld_oracle::discover(discover_request(meshes, options)) ==
                  expectation().exact("list", encode_weld_list(seams.list)).exact("pairs", seams.pairs));
    });
}

TEST_CASE("groups do not depend on the order of vertices, triangles or meshes", "[weld][WELD-12]") {
    holds([] {
        generator random(draw_bits());
        // Each mesh has two rivals at each of four places, so that the order of merging matters.
        std::vector<grid_mesh> meshes(4);
        for (int n = 0; n < 32; ++n) {
            const weld_position tip{n / 8 * 100000 + random.between(0, 250), random.between(0, 250),
                                    random.between(0, 99)};
            const weld_direction normal{static_cast<std::int16_t>(random.between(-6000, 6000)), 0,
                                        static_cast<std::int16_t>(16000 - n), 0};
            grid_mesh& mesh = meshes[static_cast<std::size_t>(n % 4)];
            mesh = joined(
                mesh,
                with_copy(spoke(n % 8, tip, blend(0, random.between(50000, 58000), 1), normal), 0, normal));
        }
        RC_PRE(!has_exact_tie(meshes));

        std::vector<std::uint32_t> order{0, 1, 2, 3};
        shuffle_with(random, order);
        std::vector<std::vector<std::uint32_t>> original(4);
        std::vector<grid_mesh> shuffled;
        for (std::size_t m = 0; m < 4; ++m)
            shuffled.push_back(reordered(random, meshes[order[m]], original[m]));

        const auto sets = [&](const weld_list& list, bool translate) {
            std::set<std::pair<int, member_set>> all;
            for (const weld_group& group : list.groups()) {
                member_set members;
                for (const auto [m, v] : list.members(group))
                    members.emplace(translate ? order[m] : m, translate ? original[m][v] : v);
                all.emplace(group.welds, members);
            }
            return all;
        };
        const auto expected = sets(seams_of(meshes)->list, false);
        RC_ASSERT(!expected.empty());
        RC_ASSERT(sets(seams_of(shuffled)->list, true) == expected);
    });
}

TEST_CASE("100,000 coincident vertices are skipped and reported", "[weld][WELD-5][WELD-10]") {
    // Any quadratic step would take minutes here. The weld/coincident benchmark measures the growth.
    constexpr std::uint32_t count = 100000;
    const bool distinct = GENERATE(false, true);
    grid_mesh fan;
    for (std::uint32_t n = 0; n < count; ++n) {
        fan.vertices.push_back({});
        fan.weights.push_back(distinct ? blend(0, static_cast<int>(n / 2 + 1), static_cast<int>(1 + n % 2))
                                       : packed_weights{});
        fan.indices.insert(fan.indices.end(), {n, count, count + 1});
    }
    const weld_seams seams = seams_between({joined(fan, strip({50000, 50000, 0}, 9000, 0)), spoke(1)});
    CHECK(seams.position_groups == 0);
    CHECK(seams.skipped_vertices == (distinct ? count + 1 : count));
    CHECK(count_of(seams, weld_verdict::crowded) == (distinct ? count + 1 : 0));
}

TEST_CASE("a crowd's pairs are its avatars', whether or not they come in turn", "[weld][WELD-11]") {
    generator random(5);
    const auto boundaries = *boundaries_of(tangle(random, 5, 20));
    const std::vector<weld_pair> own = *detail::find_weld_pairs(*gather_weld_points(boundaries, 0));
    REQUIRE_FALSE(own.empty());
    for (const auto& avatars :
         {std::array<std::uint16_t, 3>{0, 4, 9}, std::array<std::uint16_t, 3>{9, 0, 4}}) {
        std::vector<weld_point> crowd;
        std::vector<weld_pair> expected;
        for (const std::uint16_t avatar : avatars) {
            const auto first = static_cast<std::uint32_t>(crowd.size());
            for (const weld_pair& pair : own)
                expected.push_back({first + pair.first, first + pair.second, pair.verdict});
            for (const weld_point& point : *gather_weld_points(boundaries, avatar)) crowd.push_back(point);
        }
        CHECK((*detail::find_weld_pairs(crowd) == expected));
    }
}

TEST_CASE("pairs from another search give the same seams", "[weld][WELD-11][WELD-12]") {
    generator random(5);
    const auto boundaries = *boundaries_of(tangle(random, 5, 20));
    std::vector<weld_pair> pairs = *detail::find_weld_pairs(*gather_weld_points(boundaries, 0));
    shuffle_with(random, pairs);
    const weld_seams direct = *discover_weld_seams(boundaries),
                     grouped = *group_weld_pairs(boundaries, pairs);
    CHECK(direct.position_groups > 10);
    CHECK(grouped.list == direct.list);
    CHECK(grouped.pairs == direct.pairs);

    CHECK(group_weld_pairs(boundaries, pairs, {.layer_cosine = 9}).error().code == errc::invalid_option);
    pairs[3].second = 1000000;
    CHECK(group_weld_pairs(boundaries, pairs).error().code == errc::index_out_of_range);
    CHECK(group_weld_pairs(boundaries, pairs).error().index == 3);
}

TEST_CASE("16-bit indices give the same borders", "[weld][WELD-4]") {
    stored_mesh stored(strip({}, 9000, 5));
    const weld_boundary wide = *find_weld_boundary(stored.view);
    const std::vector<std::uint16_t> narrow(stored.grid.indices.begin(), stored.grid.indices.end());
    stored.view.indices = {};
    stored.view.indices16 = narrow;
    CHECK(wide.points.size() == 12);
    CHECK(find_weld_boundary(stored.view)->points == wide.points);
}

TEST_CASE("a bad mesh is refused with its cause", "[weld][WELD-2][CONV-7]") {
    stored_mesh stored(strip({}, 9000, 1));
    const auto refusal = [&](errc code, std::size_t index) {
        const status error = find_weld_boundary(stored.view).error();
        CHECK(error.code == code);
        CHECK(error.index == index);
    };
    SECTION("a position that is no number") {
        stored.positions[2].y = detail::float_of(0x7FC00000U);
        refusal(errc::out_of_range, 2);
    }
    SECTION("a joint outside the palette") {
        stored.grid.weights[1] = blend(0, 9, 2);
        refusal(errc::joint_out_of_range, 1);
    }
    SECTION("too few normals") {
        stored.view.vertices.normals = stored.view.vertices.normals.subview(0, 3);
        refusal(errc::size_mismatch, 3);
    }
    SECTION("indices that end inside a triangle") {
        stored.view.indices = stored.view.indices.first(5);
        refusal(errc::truncated, 3);
    }
    SECTION("no indices") {
        stored.view.indices = {};
        refusal(errc::truncated, 0);
    }
    SECTION("an index past the vertices") {
        stored.grid.indices[4] = 4;
        refusal(errc::index_out_of_range, 4);
    }
    SECTION("too many meshes") {
        const std::vector<weld_boundary> meshes(65537);
        CHECK(discover_weld_seams(meshes).error().code == errc::out_of_range);
        CHECK(group_weld_pairs(meshes, {}).error().code == errc::out_of_range);
    }
}

TEST_CASE("the default rule is the specification's", "[weld][WELD-8]") {
    constexpr detail::weld_rule rule = *detail::make_weld_rule();
    CHECK(std::bit_cast<std::array<std::int32_t, 5>>(rule) ==
          std::array{210, 8192, 4096, 189783872, 232465104});
    CHECK_THAT(detail::make_weld_rule({.dominant_margin = -1}).error().message, says("dominant_margin"));
    CHECK(std::string(name_of(weld_verdict::group_conflict)) == "group_conflict");
    CHECK(std::string(name_of(weld_verdict{10})) == "unknown");
}

TEST_CASE("every two-joint split gets the verdict that its weights call for", "[weld][WELD-9]") {
    const auto point = [](int weight, std::uint16_t mesh) {
        return weld_point{{}, {}, *to_skeleton_weights(blend(0, weight, 1)), mesh};
    };
    for (const int fixed : {0, 26000, 30720, 32768, 34816, 65535}) {
        int wrong = 0;
        for (int weight = 0; weight <= 65535; ++weight) {
            // A joint stops being dominant once the other has 4097 more.
            const bool opposed = std::min(weight, fixed) < 30720 && std::max(weight, fixed) > 34815;
            const weld_verdict expected = std::abs(weight - fixed) > 8192 ? weld_verdict::weights_differ
                                          : opposed                       ? weld_verdict::dominant_differs
                                                                          : weld_verdict::similar;
            wrong += detail::compare_weld_points(point(fixed, 0), point(weight, 1),
                                                 *detail::make_weld_rule()) != expected
                         ? 1
                         : 0;
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("any float lands on the grid where the specification says", "[weld][WELD-1]") {
    holds([] {
        const glm::vec3 v{draw_float_bits(), draw_float_bits(), draw_float_bits()};
        RC_ASSERT(weld_oracle::snap({{"positions", v}, {"normals", v}}) ==
                  expectation().exact("vertices", detail::snap_weld_vertex(v, v)));
    });
}

}  // namespace rigcoat::conformance::weld_tests
