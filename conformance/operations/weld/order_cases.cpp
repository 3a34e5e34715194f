// The cases of `weld.discover` in which the order of steps, points or triangles decides, or an odd triangle
// does.

#include "operations/weld/cases.hpp"
#include "operations/weld/loop_scenes.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace loop_scenes;

test_case scene_case(std::string name, std::vector<std::string> requirements, const mesh_list& meshes,
                     bool large = false) {
    return {std::move(name), std::move(requirements), discover_request(meshes), {}, large};
}

/// `square_at`'s outline with more points on its first side, at these x, descending.
outline with_points_at(const std::vector<int>& xs) {
    outline points{{half, half}};
    for (const int x : xs) points.push_back({x, half});
    append(points, {{-half, half}, {-half, -half}, {half, -half}});
    return points;
}

/// A ring two of whose knots fill up with vertices, which leaves four points between them to step 4. A wedge
/// is joined to the point at `joined_x`, if there is one.
mesh_list ring_with_full_knots(int joined_x) {
    std::vector<int> xs;
    for (int n = 1; n <= 8; ++n) xs.push_back(half - 300 * n);
    append(xs, {1000, -1000});
    for (int n = 8; n >= 1; --n) xs.push_back(300 * n - half);
    mesh_list meshes{tube_under(square_at(0)), tube_over({with_points_at(xs), 1000}),
                     spoke(2, {joined_x, half, 1000})};
    for (std::uint32_t v = 1; v <= 8; ++v)
        meshes = with_more_copies(with_more_copies(meshes, 1, v, 63), 1, v + 10, 63);
    return meshes;
}

std::vector<test_case> zip_cases() {
    mesh_list doubled{tube_under(square_at(0)), tube_over({with_points_at({10000, 10000}), 1000})};
    doubled[1].weights[1] = off_by(100);
    // The point at x = 0 is as far from one knot as from the other, and the cap lists its triangles
    // backwards.
    mesh_list backwards{flat_caps(square_outline(half))[0], flat_caps(with_points_at({0}))[1]};
    std::vector<std::uint32_t>& indices = backwards[1].indices;
    std::reverse(indices.end() - 15, indices.end());
    std::rotate(indices.begin(), indices.end() - 15, indices.end());
    mesh_list dented = flat_caps(square_outline(half)), finned = dented;
    dented[0].vertices.back().position = {30000, 30000, -10000};
    finned[0] = with_triangles(finned[0], {{0, 0, -9000}}, {4, 8, 9});
    return {
        scene_case("edge-without-length-is-a-crack", {"WELD-29"}, doubled),
        scene_case("cap-edges-by-outside-triangle", {"WELD-26", "WELD-34"}, backwards),
        scene_case("crease-inside-a-cap", {"WELD-26"}, dented),
        scene_case("fin-opens-a-cap", {"WELD-26"}, finned),
        scene_case("loose-edges-without-a-joined-end", {"WELD-34"}, ring_with_full_knots(0), true),
        scene_case("loose-edge-from-a-joined-end", {"WELD-34"}, ring_with_full_knots(half - 2400), true),
        scene_case("loose-edge-to-a-joined-end", {"WELD-34"}, ring_with_full_knots(2400 - half), true),
    };
}

/// A lap whose guest has points that stand off the wall, each beside a loose triangle a few units across.
/// Some of those have no area, or two corners in one place.
mesh_list lap_on_specks(std::uint32_t seed) {
    generator random(seed);
    outline rim;
    grid_mesh host = pinned_lap()[0];
    for (int side = 0; side < 4; ++side) {
        const auto turned = [=](int x, int y) {
            for (int turn = 0; turn < side; ++turn) x = -std::exchange(y, x);
            return std::array{x, y};
        };
        for (int n = 0; n < 8; ++n) {
            const int along = half - 10000 * n, size = one_of(random, {1, 1, 2, 40});
            const bool stands_off = n % 3 == 1;
            rim.push_back(turned(along, half + (stands_off ? 1500 : 0)));
            const int depth = one_of(random, {0, 0, size});
            for (int corner = 0; corner < 3 && stands_off; ++corner) {
                const int across = random.between(-size, size), out = random.between(0, depth);
                const auto [x, y] = turned(along + across, half + 1800 + out);
                const weld_position place{x, y, random.between(-size, size) - 5000};
                host = with_triangles(host, {place}, {static_cast<std::uint32_t>(host.vertices.size())});
                host.weights.back() = off_by(corner);
            }
        }
    }
    return {host, tube_over({rim, -5000})};
}

/// A lap on points, whose host has a thin triangle at the first of them. Its second corner is at `second`.
mesh_list lap_with_a_fin(const weld_position& second) {
    mesh_list meshes = lap(square_at(20000, -1000), tube_over(square_at(0)));
    meshes[0] = with_triangles(meshes[0], {second, {0, 0, second[2]}}, {4, 12, 13});
    return meshes;
}

std::vector<test_case> lap_cases() {
    // Six of the twelve samples' normals agree, and the others cancel or are at right angles.
    mesh_list half_agreeing = halfway_lap();
    std::swap(half_agreeing[1].indices[19], half_agreeing[1].indices[20]);
    // The middle tube's lower rim is pinned first, so the last tube finds the corners shifted.
    mesh_list stacked = lap(square_at(20000, -1000), loft({square_at(-5000), square_at(100000)}));
    stacked.push_back(loft({square_at(85000, 50), square_at(285000, 10000)}));
    const weld_position tip{half - 3000, half - 3000, -3000};
    mesh_list partly_lapped = lap_with_a_fin(tip), absorbed = lit(partly_lapped, {0}, 0);
    partly_lapped[1] = joined(partly_lapped[1], spoke(4, tip));
    // The two wedges pull the fin's second corner until it turns, and that node has more meshes than the
    // lap's.
    for (const int n : {2, 4})
        absorbed.push_back(moved_at_rest(spoke(n, tip, {}, {0, 0, -16384, 0}), {0, 0, 9000}));
    // Two ends touch one corner, and each is merged twice. The node's vertices must count once.
    mesh_list heavy = lap(square_at(20000, -1000), tube_over({with_points_at({100 - half}), 0}));
    heavy = with_more_copies(with_more_copies(with_more_copies(heavy, 0, 5, 200), 1, 1, 39), 1, 2, 63);
    std::vector<test_case> cases{
        scene_case("node-merges-with-itself", {"WELD-28", "WELD-37"}, heavy, true),
        scene_case("lap-normals-agree-by-half", {"WELD-37"}, half_agreeing),
        scene_case("lap-wound-apart-by-half", {"WELD-37"}, {half_agreeing[0], inside_out(half_agreeing[1])}),
        scene_case("shifted-corner-takes-no-pin", {"WELD-39"}, stacked),
        scene_case("one-lapped-node-loosens-a-seam", {"WELD-41"}, lit(partly_lapped, {0, 1, 2, 3, 8}, 5000)),
        scene_case("absorbed-node-stays-lapped", {"WELD-28", "WELD-13"}, absorbed),
    };
    for (const std::uint32_t seed : {1U, 9U, 18U})
        cases.push_back(scene_case("lap-on-specks-" + std::to_string(seed), {"WELD-25", "WELD-37"},
                                   lap_on_specks(seed), seed != 1));
    return cases;
}

std::vector<test_case> shift_cases() {
    // Both fins turn, and the first takes the point that they share. They are triangles 31 and 32.
    mesh_list two_fins = parted_flaps(2000, 40000);
    two_fins[0] =
        with_triangles(two_fins[0], {{0, 20000, 500}, {0, -50000, 500}, {0, 90000, 500}}, {0, 4, 5, 1, 4, 6});
    two_fins.insert(two_fins.begin(), joined(strip({500000, 0, 0}, 9000, 14), spoke(0, {400000, 0, 0})));
    // The feeler's tip could follow once its other corners have been carried.
    mesh_list retried = with_feeler(parted_flaps(2000), 1);
    retried[0] = with_triangles(retried[0], {{50000, 0, 0}}, {0, 6, 5, 0, 7, 8});
    // Vertex 4 leads to vertex 7 and vertex 5 to vertex 6, and the node has room for only one of those.
    mesh_list rivals = parted_flaps(600);
    rivals[0] = with_triangles(
        rivals[0],
        {{-500, -1500, 0}, {-1500, -500, 0}, {-3000, -500, 0}, {-500, -3000, 0}, {-9000, -9000, 0}},
        {0, 5, 4, 4, 8, 7, 5, 6, 8});
    mesh_list three_leaders = parted_joint(500, 4096);
    three_leaders.push_back(spoke(0, {half, half, 0}));
    return {
        scene_case("first-turned-triangle-first", {"WELD-38"}, two_fins),
        scene_case("a-point-is-tried-once", {"WELD-45"}, retried),
        scene_case("points-are-tried-in-order", {"WELD-45"},
                   with_more_copies(with_more_copies(rivals, 0, 6, 31), 0, 7, 31), true),
        scene_case("radius-of-three-leaders", {"WELD-45"}, three_leaders),
    };
}

}  // namespace

std::vector<test_case> orders() {
    std::vector<test_case> cases;
    for (const auto& some : {zip_cases(), lap_cases(), shift_cases()}) append(cases, some);
    return cases;
}

}  // namespace rigcoat::conformance::weld_cases
