// The limits whose scenes make the two sides of a comparison equal, or reach a clamp.

#include "operations/weld/limits.hpp"
#include "operations/weld/loop_scenes.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace loop_scenes;

/// Two flaps whose middle edges are parallel, and `gap` apart.
mesh_list level_slit(int edge, int gap) {
    outline straight, bulging;
    for (int n = 0; n <= 5; ++n) {
        straight.push_back({0, n * edge});
        bulging.push_back({gap * std::min(n, 5 - n) / 2, n * edge});
    }
    return {flap(straight, -150000), flap(bulging, 150000)};
}

/// The first rim leans by one unit, so the foot of the second's middle point has an x of `y` / 65536.
mesh_list leaning_slit(int y, int gap) {
    return {flap({{0, 0}, {1, 65536}}, -150000), flap({{0, 0}, {gap, y}, {1, 65536}}, 150000)};
}

/// Two narrow strips that overlap. One short edge's triangle is 8 m high.
mesh_list strips_with_a_spike(int overlap) {
    mesh_list meshes{flap({{0, 0}, {0, 100}, {0, 80000}}, -300), slit(80000, -overlap, 300)[1]};
    meshes[0].vertices[4].position[0] = -(1 << 23);
    return meshes;
}

/// A ring that meets only at rest, with a point halfway between two of its corners. Those corners are joined
/// to wedges whose positions cancel, until a merge drops one and throws the node a fifth of `first` or
/// `second` along z.
mesh_list thrown_knots(int first, int second) {
    const int lift = 900000;
    const outline finer{{half, half}, {0, half}, {-half, half}, {-half, -half}, {half, -half}};
    mesh_list meshes{tube_under(square_at(0)), moved_at_rest(tube_over({finer, lift + 1000}), {0, 0, -lift})};
    for (const auto [x, thrown] : outline{{half, first}, {-half, second}}) {
        const weld_position lower{x, half, 0}, upper{x, half, lift + 1000};
        grid_mesh both = moved_at_rest(joined(spoke(0, lower), spoke(0, upper)), {});
        for (std::size_t v = 3; v < 6; ++v) both.vertices[v].position[2] -= lift + thrown;
        append(meshes, {both, spoke(1, lower), moved_at_rest(spoke(1, upper), {0, 0, thrown - lift})});
    }
    return meshes;
}

std::vector<limit> exact_slit_limits() {
    std::vector<limit> all{
        limit_of("slit-exactly-an-edge", {"WELD-32"}, 5000, [](int x) { return level_slit(5000, x); }),
        limit_of("slit-exactly-half-an-edge", {"WELD-32"}, 20000, [](int x) { return level_slit(40000, x); }),
        limit_of("foot-at-a-half", {"WELD-25"}, 32769, [](int x) { return leaning_slit(32768, x); }),
        limit_of("foot-under-a-half", {"WELD-25"}, 32768, [](int x) { return leaning_slit(32767, x); }),
        limit_of("slit-greatest-height", {"WELD-33"}, 2921, strips_with_a_spike),
        limit_of("near-choice", {"WELD-34"}, 210,
                 [](int x) {
                     return mesh_list{flap({{0, 0}, {0, 600}}, -150000),
                                      flap({{0, 0}, {1000, 100}, {0, x}, {0, 600}}, 150000)};
                 }),
        limit_of("least-difference", {"WELD-24", "WELD-34"}, 83883075,
                 [](int x) { return thrown_knots(-(5 << 25), -x); }),
        limit_of("greatest-difference", {"WELD-24", "WELD-34"}, 83889079,
                 [](int x) { return thrown_knots(5 << 25, x); }),
    };
    // The cover rises by one a unit here, and these widths leave the two sides at most one apart.
    for (const auto [width, last] : outline{{301, 299}, {303, 303}})
        all.push_back(limit_of("slit-cover-" + std::to_string(width), {"WELD-33"}, last,
                               [width = width](int x) { return slit(1024, -x, width); }));
    return all;
}

std::vector<limit> exact_couple_limits() {
    const auto cone = [](int slid, int hub) {
        return with_cap(loft({square_at(0, 0, slid)}), 4, hub > 0, hub);
    };
    return {
        limit_of("ring-exactly-opposed", {"WELD-36"}, 173219,
                 [](int x) {
                     return mesh_list{tube_under(square_at(0)),
                                      loft({square_at(1000), square_at(101000, x)})};
                 }),
        limit_of("cap-opposed", {"WELD-36"}, 11546,
                 [](int x) {
                     return mesh_list{flat_caps(square_outline(half))[0],
                                      with_cap(loft({square_at(0), square_at(x, -20000)}), 4, false, 0)};
                 }),
        limit_of("cap-exactly-a-crease", {"WELD-26"}, 80057,
                 [](int x) {
                     return mesh_list{with_cap(loft({square_at(-100000, x), square_at(0)}), 4, true, 0),
                                      flat_caps(square_outline(half))[1]};
                 }),
        limit_of("cap-exactly-a-crease-wound-apart", {"WELD-26"}, 80057,
                 [](int x) {
                     return mesh_list{
                         with_cap(inside_out(loft({square_at(-100000, x), square_at(0)})), 4, true, 0),
                         flat_caps(square_outline(half))[1]};
                 }),
        limit_of("seeker-exactly-an-eighth", {"WELD-35"}, 22134,
                 [=](int x) { return mesh_list{cone(0, -x), cone(1000, 5000)}; }, {.layer_cosine = 2}),
        limit_of("loop-in-the-same-place", {"WELD-35"}, 16384,
                 [](int x) {
                     return with_cards(gapped_ring(5000, 1000), 15, [=](int n) {
                         const int z = 3000 + 300 * n;
                         return std::array<weld_position, 3>{
                             {{0, 0, z}, {n == 14 ? 5000 + x : 900, 0, z}, {0, 900, z}}};
                     });
                 }),
        limit_of("small-loops-apart", {"WELD-35"}, 16384, [](int x) { return gapped_ring(3000, -x); }),
        too_large(limit_of(
            "seekers-by-opening", {"WELD-35"}, 254,
            [](int x) { return mesh_list{tube_under(square_at(0)), tube_over(square_at(1000)), cups(x)}; })),
        too_large(limit_of("caps-seek-last", {"WELD-35"}, 253,
                           [](int x) {
                               mesh_list meshes = flat_caps(square_outline(3 * half));
                               meshes.push_back(cups(x));
                               return meshes;
                           })),
        limit_of("lap-reach-along-an-axis", {"WELD-37"}, 16384,
                 [](int x) {
                     return mesh_list{tube_under(square_at(x)), loft({square_at(-5000), square_at(0)})};
                 }),
        limit_of("lap-overlap-of-far-mates", {"WELD-37"}, 10151,
                 [](int x) {
                     return mesh_list{tube_under(square_at(50000)),
                                      elsewhere({tube_over(square_at(0))}, 0, {x, x, 0})[0]};
                 }),
    };
}

/// A lap whose corners each have a normal of their own.
mesh_list lap_of_many_normals(int z) {
    mesh_list meshes = halfway_lap();
    for (std::size_t v = 0; v < meshes[0].vertices.size(); ++v)
        meshes[0].vertices[v].normal[2] = static_cast<std::int16_t>(16384 - 100 * v * v);
    meshes = lit(meshes, {0, 1, 2, 3}, z);
    meshes[1] = with_copy(meshes[1], 0, {16384, 0, 0, 0});
    return meshes;
}

std::vector<limit> exact_finishing_limits() {
    // S is 15360 × 2¹⁴, and S′ is 10240 × 2¹⁴.
    const weld_options whole_cosines{.smooth_cosine = 0.9375F};
    const hoop octagon{octagon_outline(half), 0};
    std::vector<limit> all{
        limit_of(
            "seam-exactly-smooth", {"WELD-41"}, 12287, [](int x) { return lit(butt_joint(), {0}, x); },
            whole_cosines),
        limit_of(
            "node-exactly-smooth", {"WELD-13"}, 10239,
            [=](int x) { return lit({tube_under(octagon), tube_over(octagon)}, {0}, x); }, whole_cosines),
        limit_of(
            "pin-exactly-smooth", {"WELD-39"}, 10239,
            [](int x) { return lit(pinned_lap(), {0, 1, 2, 3}, x); }, whole_cosines),
        limit_of("likeness-of-the-greatest-share", {"WELD-39"}, 3281, lap_of_many_normals),
        limit_of("turned-edge-along-an-axis", {"WELD-38"}, 67536,
                 [](int x) {
                     mesh_list meshes = butt_joint(1000);
                     meshes[1] = moved_at_rest(meshes[1], {0, 0, -x});
                     return meshes;
                 }),
        limit_of("exactly-the-least-radius", {"WELD-45"}, 1023,
                 [](int x) { return parted_joint(500, x, 32768); }),
        limit_of("pull-rounds-down", {"WELD-45"}, 840,
                 [](int x) { return with_feeler(parted_flaps(-x), -1); }),
    };
    for (const int side : {-1, 1})
        all.push_back(
            limit_of(side < 0 ? "carried-to-the-least-coordinate" : "carried-to-the-greatest-coordinate",
                     {"WELD-45"}, 210, [=](int x) {
                         return elsewhere(with_feeler(parted_flaps(side * 2000), side), 0,
                                          {0, 0, side * ((1 << 30) - 1 - 2500 - x)});
                     }));
    return all;
}

}  // namespace

std::vector<limit> exact_limits() {
    std::vector<limit> all;
    for (const auto& some : {exact_slit_limits(), exact_couple_limits(), exact_finishing_limits()})
        append(all, some);
    return all;
}

}  // namespace rigcoat::conformance::weld_cases
