#include "operations/weld/limits.hpp"

#include "operations/weld/loop_scenes.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace loop_scenes;

std::vector<limit> slit_limits() {
    return {
        limit_of("slit-slack", {"WELD-32", "WELD-34", "WELD-24"}, 2100,
                 [](int x) { return long_slit(1000, x); }),
        limit_of("slit-an-edge", {"WELD-32"}, 5303, [](int x) { return long_slit(5000, x); }),
        limit_of("slit-reach", {"WELD-32"}, 16384, [](int x) { return long_slit(20000, x); }),
        limit_of("slit-half-an-edge", {"WELD-32"}, 20283, [](int x) { return long_slit(40000, x); }),
        limit_of("slit-twice-the-reach", {"WELD-32"}, 32768, [](int x) { return long_slit(80000, x); }),
        limit_of("slit-cover", {"WELD-33"}, 1999, [](int x) { return slit(20000, -x, 2000); }),
        limit_of("slit-weights", {"WELD-33", "WELD-32"}, 49152,
                 [](int x) {
                     mesh_list meshes = slit(20000, 1000);
                     meshes[1].weights[1] = blend(1, x, 0);
                     return meshes;
                 }),
        limit_of("slit-extent", {"WELD-31", "WELD-33"}, (1 << 22) - 1, [](int x) { return slit(x, 1000); }),
        limit_of("ends-in-a-node", {"WELD-30", "WELD-28"}, 6,
                 [](int x) {
                     mesh_list meshes = slit(20000, 1000);
                     for (int n = 0; n < x; ++n) meshes[0] = joined(meshes[0], wedge({}, {n + 1, 3, 1}));
                     return meshes;
                 }),
        limit_of("vertices-in-a-node", {"WELD-28"}, 61,
                 [](int x) {
                     outline rim{{0, 0}};
                     for (int n = 1; n <= 8; ++n) rim.push_back({0, 300 * n});
                     rim.push_back({0, 20000});
                     mesh_list meshes{flap({{0, 0}, {0, 20000}}, -9000), flap(rim, 9000)};
                     for (std::uint32_t v = 1; v <= 8; ++v)
                         meshes = with_more_copies(meshes, 1, v, v < 8 ? 63 : x);
                     return meshes;
                 }),
    };
}

std::vector<limit> ring_limits() {
    return {
        limit_of("ring-reaches", {"WELD-36"}, 2100, [](int x) { return gapped_ring(half, x); }),
        limit_of("ring-crosses", {"WELD-36"}, 210,
                 [](int x) { return mesh_list{tube_under(square_at(0)), tube_over(square_at(1000, x))}; }),
        limit_of("ring-opposed", {"WELD-36"}, 17107, [](int x) { return staggered_ring(1000, x, 10000); }),
        limit_of("ring-snug", {"WELD-36"}, 209, [](int x) { return staggered_ring(x, 30000, 0); }),
        limit_of("ring-layered", {"WELD-36", "WELD-32"}, 29636,
                 [](int x) { return staggered_ring(0, x, -30000); }),
        limit_of("ring-weights", {"WELD-36", "WELD-32"}, 16384,
                 [](int x) { return staggered_ring(0, 0, 100000, off_by(x)); }),
        limit_of("cap-crease", {"WELD-26"}, 32023, [](int x) { return caps(0, x); }),
        limit_of("cap-snug", {"WELD-36"}, 210, [](int x) { return caps(x, 0); }),
        limit_of("loop-extent", {"WELD-31", "WELD-24", "WELD-37"}, (1 << 22) - 1,
                 [](int x) {
                     const outline points{{x, half}, {0, half}, {0, 0}, {x, 0}};
                     return mesh_list{tube_under({points, 0}), tube_over({points, 1000})};
                 }),
        limit_of("seeker-opening", {"WELD-35"}, 21853,
                 [](int x) {
                     const auto cone = [](int slid, int hub) {
                         return with_cap(loft({square_at(0, 0, slid)}), 4, hub > 0, hub);
                     };
                     return mesh_list{cone(0, -x), cone(1000, x)};
                 },
                 {.layer_cosine = 2}),
        limit_of("loops-in-one-place", {"WELD-35"}, 14,
                 [](int x) {
                     return with_cards(gapped_ring(5000, 1000), x, [](int n) {
                         return std::array<weld_position, 3>{
                             {{0, 0, 3000 + 300 * n}, {900, 0, 3000 + 300 * n}, {0, 900, 3000 + 300 * n}}};
                     });
                 }),
        limit_of("partners-of-a-seeker", {"WELD-35"}, 7,
                 [](int x) {
                     return with_cards(gapped_ring(half, 2000), x, [](int n) {
                         return std::array<weld_position, 3>{
                             {{0, half, 900 + n}, {-half, -half, 900 + n}, {half, 0, 900 + n}}};
                     });
                 }),
        too_large(limit_of("seekers", {"WELD-35"}, 254,
                           [](int x) {
                               // The lower tube's far end, and then these cups, rank before the seam's loops.
                               return mesh_list{cups(x), tube_under(square_at(0)),
                                                tube_over(square_at(1000))};
                           })),
        too_large(limit_of("edges-in-a-loop", {"WELD-31"}, 2048,
                           [](int x) {
                               outline points = square_outline(half);
                               for (int n = 4; n < x; ++n) points.push_back({half, 30 * n - half});
                               outline coarse = square_outline(half);
                               for (int n = 64; n < x; n += 64) coarse.push_back({half, 30 * n - half});
                               return mesh_list{tube_under({coarse, 0}), tube_over({points, 1000})};
                           })),
    };
}

mesh_list uneven_lap(int z, int depth) {
    mesh_list meshes{
        tube_under({square_outline(half), z}),
        tube_over({{{half, half}, {0, half}, {-half, half}, {-half, -half}, {half, -half}}, z - depth})};
    meshes[1].vertices[0].position[2] -= 1;
    meshes[1].vertices[2].position[2] += 1;
    return meshes;
}

std::vector<limit> lap_limits() {
    const auto flaring = [](int x) {
        return lap(square_at(5000), loft({square_at(-5000), square_at(15000, x)}));
    };
    return {
        limit_of("lap-reach", {"WELD-37"}, 16383,
                 [](int x) { return lap(square_at(30000, -x), tube_over(square_at(0))); }),
        limit_of("lap-depth", {"WELD-35"}, 78000,
                 [](int x) { return lap(square_at(x, -1000), tube_over(square_at(0))); }),
        limit_of("lap-axes", {"WELD-37"}, 135111,
                 [](int x) {
                     mesh_list meshes = lap(square_at(20000, -1000), tube_over(square_at(0)));
                     for (const std::size_t v : {8U, 9U}) meshes[0].vertices[v].position[2] += x;
                     return meshes;
                 }),
        limit_of(
            "lap-overlap", {"WELD-37", "WELD-25"}, 210,
            [](int x) {
                return mesh_list{
                    tube_under({square_outline(half), 0}),
                    tube_over({{{half, half}, {0, half}, {-half, half}, {-half, -half}, {half, -half}}, -x})};
            }),
        limit_of("lap-guest", {"WELD-37", "WELD-25"}, 2,
                 [](int x) { return lap(square_at(20000, -x), tube_over(square_at(-5000))); }),
        limit_of("lap-normals", {"WELD-37", "WELD-28"}, 34643, flaring),
        limit_of("lap-wound-apart", {"WELD-37"}, 34643,
                 [=](int x) { return mesh_list{flaring(x)[0], inside_out(flaring(x)[1])}; }),
        limit_of("lap-on-points", {"WELD-37"}, 210,
                 [](int x) { return lap(square_at(20000, -1000), tube_over(square_at(-x))); }),
        limit_of("lap-crosses", {"WELD-37", "WELD-25"}, 210,
                 [](int x) { return lap(square_at(20000, -3000), tube_over(square_at(-5000, x))); }),
        // Its walls lean 45 degrees from the axes, so the last height that crosses is 210.006, rounded down.
        limit_of("lap-crosses-from-inside", {"WELD-37", "WELD-24"}, 297,
                 [](int x) {
                     const auto diamond = [](int z, int grown) {
                         const int r = half + grown;
                         return hoop{{{r, 0}, {0, r}, {-r, 0}, {0, -r}}, z};
                     };
                     return mesh_list{loft({diamond(-200000, 0), diamond(0, 0), diamond(20000, 3000)}),
                                      tube_over(diamond(-5000, -x))};
                 }),
        // The rim is uneven, so that its midpoints are halves, which must round down on both sides of zero.
        limit_of("lap-overlap-below-zero", {"WELD-24", "WELD-37"}, 213,
                 [](int x) { return uneven_lap(0, x); }),
        limit_of("lap-overlap-above-zero", {"WELD-24", "WELD-37"}, 213,
                 [](int x) { return uneven_lap(300000, x); }),
        limit_of("lap-weights", {"WELD-37"}, 16384, [](int x) { return pinned_lap(off_by(x)); }),
        limit_of("landing-extent", {"WELD-37", "WELD-14", "WELD-40"}, (1 << 22) - 1,
                 [](int x) {
                     return mesh_list{loft({square_at(-x), square_at(0)}), tube_over(square_at(-20000))};
                 }),
    };
}

std::vector<limit> finishing_limits() {
    const mesh_list on_points = lap(square_at(20000, -1000), tube_over(square_at(0)));
    return {
        limit_of("point-moves", {"WELD-38", "WELD-28"}, 421, [](int x) { return pulled_apart(100, x); }),
        limit_of("triangle-turns", {"WELD-38"}, 3465, [](int x) { return pulled_apart(1000, x); }),
        limit_of("turned-edge-twice-the-reach", {"WELD-38"}, 62409,
                 [](int x) { return pulled_apart(10000, x); }),
        limit_of("pin-is-smooth", {"WELD-39"}, 3211,
                 [](int x) { return lit(pinned_lap(), {0, 1, 2, 3}, x); }),
        limit_of("seam-is-smooth", {"WELD-41"}, 7602, [](int x) { return lit(butt_joint(), {0}, x); }),
        limit_of("lapped-seam-is-smooth", {"WELD-41"}, 3211,
                 [=](int x) { return lit(on_points, {0, 1, 2, 3}, x); }),
        limit_of("node-on-a-smooth-seam", {"WELD-13"}, 3211,
                 [](int x) {
                     const hoop rim{octagon_outline(half), 0};
                     return lit({tube_under(rim), tube_over(rim)}, {0}, x);
                 }),
        limit_of("follower-is-smooth", {"WELD-13"}, 3211,
                 [](int x) { return lit(slit(20000, 1000), {1}, x); }),
        limit_of("seam-parts", {"WELD-45"}, 420, [](int x) { return parted_joint(500, 4096, half, x); }),
        limit_of("least-radius", {"WELD-45"}, 838, [](int x) { return parted_joint(500, x); }),
        limit_of("carrying-radius", {"WELD-45"}, 4999, [](int x) { return parted_joint(x, 4096); }),
        limit_of("greatest-radius", {"WELD-45"}, 32767, [](int x) { return parted_joint(x, 8000, 150000); }),
        limit_of("carried-vertices", {"WELD-45"}, 63,
                 [](int x) { return with_more_copies(parted_joint(500, 4096), 0, 4, x); }),
    };
}

}  // namespace

std::vector<limit> limits() {
    std::vector<limit> all;
    for (const auto& some : {slit_limits(), ring_limits(), lap_limits(), finishing_limits(), exact_limits()})
        append(all, some);
    return all;
}

}  // namespace rigcoat::conformance::weld_cases
