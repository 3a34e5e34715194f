#include <algorithm>

#include "operations/weld/cases.hpp"
#include "operations/weld/limits.hpp"
#include "operations/weld/tubes.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace weld_shapes;
using mesh_list = std::vector<grid_mesh>;

constexpr int half = 40000;

packed_weights off_by(int weight) {
    return blend(0, 65535 - weight, 1);
}

hoop square_at(int z, int grown = 0, int slid = 0) {
    return {square_outline(half + grown, slid), z};
}

/// Two flaps that share two points, between which the second's rim bulges away.
mesh_list slit(int length, int bulge, int width = 150000) {
    return {flap({{0, 0}, {0, length}}, -width), flap({{0, 0}, {bulge, length / 2}, {0, length}}, width)};
}

/// The same with six edges on each side.
mesh_list long_slit(int edge, int bulge) {
    outline straight, bulging;
    for (int n = 0; n <= 6; ++n) {
        straight.push_back({0, n * edge});
        bulging.push_back({bulge * std::min(n, 6 - n) / 3, n * edge});
    }
    return {flap(straight, -150000), flap(bulging, 150000)};
}

/// Two tubes with no point in common, whose rims touch unless they are `gap` apart. The upper one flares.
mesh_list staggered_ring(int gap, int flare = 0, int rise = 100000, packed_weights weights = {}) {
    return {tube_under(square_at(0)),
            loft({square_at(gap, 0, 1000), square_at(gap + rise, flare, 1000)}, weights)};
}

/// A host that has a hoop at z = 0 and goes on to `end`, and a guest.
mesh_list lap(const hoop& end, const grid_mesh& guest) {
    return {loft({square_at(-200000), square_at(0), end}), guest};
}

mesh_list pinned_lap(packed_weights weights = {}) {
    return lap(square_at(20000, -1000), tube_over(square_at(-5000), weights));
}

mesh_list caps(int gap, int hub) {
    return {with_cap(tube_under({octagon_outline(half), 0}), 8, true, hub),
            with_cap(tube_over({octagon_outline(half), gap}), 8, false, gap)};
}

/// Gives some vertices of the second mesh a normal whose `dot` with `up` is 2¹⁴ times `z`.
mesh_list lit(mesh_list meshes, const std::vector<std::uint32_t>& vertices, int z) {
    for (const std::uint32_t v : vertices)
        meshes[1].vertices[v].normal = {1, 0, static_cast<std::int16_t>(z), 0};
    return meshes;
}

mesh_list butt_joint(int row = 200000, packed_weights weights = {}, int size = half) {
    const outline points = square_outline(size);
    return {loft({{points, -400000}, {points, -row}, {points, 0}}), tube_over({points, 0}, weights)};
}

/// The same where only the bind shape meets.
mesh_list pulled_apart(int row, int sideways) {
    mesh_list meshes = butt_joint(row);
    meshes[1] = moved_at_rest(meshes[1], {sideways, 0, 0});
    return meshes;
}

/// A joint with a row of free points below it, whose sides differ in weights and part along the axis at rest.
mesh_list parted_joint(int row, int weight, int size = half, int gap = 600) {
    mesh_list meshes = butt_joint(row, off_by(weight), size);
    meshes[1] = moved_at_rest(meshes[1], {0, 0, gap});
    return meshes;
}

/// Adds a mesh of loose triangles.
mesh_list with_cards(mesh_list meshes, int count,
                     const std::function<std::array<weld_position, 3>(int)>& corners) {
    grid_mesh& cards = meshes.emplace_back();
    for (int n = 0; n < count; ++n) {
        for (const weld_position& corner : corners(n)) {
            cards.indices.push_back(static_cast<std::uint32_t>(cards.vertices.size()));
            cards.vertices.push_back({corner, up});
            cards.weights.push_back(blend(5, 65535, 0));
        }
    }
    return meshes;
}

mesh_list gapped_ring(int size, int gap) {
    return {tube_under({square_outline(size), 0}), tube_over({square_outline(size), gap})};
}

mesh_list with_more_copies(mesh_list meshes, std::size_t mesh, std::uint32_t vertex, int count) {
    for (int n = 0; n < count; ++n) meshes[mesh] = with_copy(std::move(meshes[mesh]), vertex);
    return meshes;
}

template <class Make>
limit limit_of(std::string name, std::string requirement, int last, Make make,
               const weld_options& options = {}) {
    return {std::move(name), std::move(requirement), last,
            [=](int x) { return discover_request(make(x), options); }};
}

limit too_slow(limit one) {
    one.large = true;
    return one;
}

std::vector<limit> slit_limits() {
    return {
        limit_of("slit-slack", "WELD-32", 2100, [](int x) { return long_slit(1000, x); }),
        limit_of("slit-an-edge", "WELD-32", 5303, [](int x) { return long_slit(5000, x); }),
        limit_of("slit-reach", "WELD-32", 16384, [](int x) { return long_slit(20000, x); }),
        limit_of("slit-half-an-edge", "WELD-32", 20283, [](int x) { return long_slit(40000, x); }),
        limit_of("slit-twice-the-reach", "WELD-32", 32768, [](int x) { return long_slit(80000, x); }),
        limit_of("slit-cover", "WELD-33", 1999, [](int x) { return slit(20000, -x, 2000); }),
        limit_of("slit-weights", "WELD-33", 49152,
                 [](int x) {
                     mesh_list meshes = slit(20000, 1000);
                     meshes[1].weights[1] = blend(1, x, 0);
                     return meshes;
                 }),
        limit_of("ends-in-a-node", "WELD-30", 6,
                 [](int x) {
                     mesh_list meshes = slit(20000, 1000);
                     for (int n = 0; n < x; ++n) meshes[0] = joined(meshes[0], wedge({}, {n + 1, 3, 1}));
                     return meshes;
                 }),
        too_slow(limit_of("vertices-in-a-node", "WELD-28", 61,
                          [](int x) {
                              outline rim{{0, 0}};
                              for (int n = 1; n <= 8; ++n) rim.push_back({0, 300 * n});
                              rim.push_back({0, 20000});
                              mesh_list meshes{flap({{0, 0}, {0, 20000}}, -9000), flap(rim, 9000)};
                              for (std::uint32_t v = 1; v <= 8; ++v)
                                  meshes = with_more_copies(meshes, 1, v, v < 8 ? 63 : x);
                              return meshes;
                          })),
    };
}

std::vector<limit> ring_limits() {
    return {
        limit_of("ring-reaches", "WELD-36", 2100, [](int x) { return gapped_ring(half, x); }),
        limit_of("ring-crosses", "WELD-36", 210,
                 [](int x) { return mesh_list{tube_under(square_at(0)), tube_over(square_at(1000, x))}; }),
        limit_of("ring-opposed", "WELD-36", 17107, [](int x) { return staggered_ring(1000, x, 10000); }),
        limit_of("ring-snug", "WELD-36", 209, [](int x) { return staggered_ring(x, 30000, 0); }),
        limit_of("ring-layered", "WELD-36", 29636, [](int x) { return staggered_ring(0, x, -30000); }),
        limit_of("ring-weights", "WELD-36", 16384,
                 [](int x) { return staggered_ring(0, 0, 100000, off_by(x)); }),
        limit_of("cap-crease", "WELD-26", 32023, [](int x) { return caps(0, x); }),
        limit_of("cap-snug", "WELD-36", 210, [](int x) { return caps(x, 0); }),
        limit_of("loop-extent", "WELD-31", (1 << 22) - 1,
                 [](int x) {
                     const outline points{{x, half}, {0, half}, {0, 0}, {x, 0}};
                     return mesh_list{tube_under({points, 0}), tube_over({points, 1000})};
                 }),
        limit_of("seeker-opening", "WELD-35", 21853,
                 [](int x) {
                     const auto cone = [](int slid, int hub) {
                         return with_cap(loft({square_at(0, 0, slid)}), 4, hub > 0, hub);
                     };
                     return mesh_list{cone(0, -x), cone(1000, x)};
                 },
                 {.layer_cosine = 2}),
        limit_of("loops-in-one-place", "WELD-35", 14,
                 [](int x) {
                     return with_cards(gapped_ring(5000, 1000), x, [](int n) {
                         return std::array<weld_position, 3>{
                             {{0, 0, 3000 + 300 * n}, {900, 0, 3000 + 300 * n}, {0, 900, 3000 + 300 * n}}};
                     });
                 }),
        limit_of("partners-of-a-seeker", "WELD-35", 7,
                 [](int x) {
                     return with_cards(gapped_ring(half, 2000), x, [](int n) {
                         return std::array<weld_position, 3>{
                             {{0, half, 900 + n}, {-half, -half, 900 + n}, {half, 0, 900 + n}}};
                     });
                 }),
        too_slow(limit_of("seekers", "WELD-35", 254,
                          [](int x) {
                              // The lower tube's far end, and then these cups, rank before the seam's loops.
                              mesh_list meshes{{}, tube_under(square_at(0)), tube_over(square_at(1000))};
                              for (int n = 1; n <= x; ++n)
                                  meshes[0] = joined(meshes[0], with_cap(loft({square_at(1000000 * n, half)}),
                                                                         4, true, 1000000 * n + 500000));
                              return meshes;
                          })),
        too_slow(limit_of("edges-in-a-loop", "WELD-31", 2048,
                          [](int x) {
                              outline points = square_outline(half);
                              for (int n = 4; n < x; ++n) points.push_back({half, 30 * n - half});
                              outline coarse = square_outline(half);
                              for (int n = 64; n < x; n += 64) coarse.push_back({half, 30 * n - half});
                              return mesh_list{tube_under({coarse, 0}), tube_over({points, 1000})};
                          })),
    };
}

std::vector<limit> lap_limits() {
    const auto flaring = [](int x) {
        return lap(square_at(5000), loft({square_at(-5000), square_at(15000, x)}));
    };
    return {
        limit_of("lap-reach", "WELD-37", 16383,
                 [](int x) { return lap(square_at(30000, -x), tube_over(square_at(0))); }),
        limit_of("lap-depth", "WELD-35", 78000,
                 [](int x) { return lap(square_at(x, -1000), tube_over(square_at(0))); }),
        limit_of("lap-axes", "WELD-37", 135111,
                 [](int x) {
                     mesh_list meshes = lap(square_at(20000, -1000), tube_over(square_at(0)));
                     for (const std::size_t v : {8U, 9U}) meshes[0].vertices[v].position[2] += x;
                     return meshes;
                 }),
        limit_of(
            "lap-overlap", "WELD-37", 210,
            [](int x) {
                return mesh_list{
                    tube_under({square_outline(half), 0}),
                    tube_over({{{half, half}, {0, half}, {-half, half}, {-half, -half}, {half, -half}}, -x})};
            }),
        limit_of("lap-guest", "WELD-37", 2,
                 [](int x) { return lap(square_at(20000, -x), tube_over(square_at(-5000))); }),
        limit_of("lap-normals", "WELD-37", 34643, flaring),
        limit_of("lap-wound-apart", "WELD-37", 34643,
                 [=](int x) { return mesh_list{flaring(x)[0], inside_out(flaring(x)[1])}; }),
        limit_of("lap-on-points", "WELD-37", 210,
                 [](int x) { return lap(square_at(20000, -1000), tube_over(square_at(-x))); }),
        limit_of("lap-crosses", "WELD-37", 210,
                 [](int x) { return lap(square_at(20000, -3000), tube_over(square_at(-5000, x))); }),
        limit_of("lap-weights", "WELD-37", 16384, [](int x) { return pinned_lap(off_by(x)); }),
        limit_of("landing-extent", "WELD-37", (1 << 22) - 1,
                 [](int x) {
                     return mesh_list{loft({square_at(-x), square_at(0)}), tube_over(square_at(-20000))};
                 }),
    };
}

std::vector<limit> finishing_limits() {
    const mesh_list on_points = lap(square_at(20000, -1000), tube_over(square_at(0)));
    return {
        limit_of("point-moves", "WELD-38", 421, [](int x) { return pulled_apart(100, x); }),
        limit_of("triangle-turns", "WELD-38", 3465, [](int x) { return pulled_apart(1000, x); }),
        limit_of("pin-is-smooth", "WELD-39", 3211, [](int x) { return lit(pinned_lap(), {0, 1, 2, 3}, x); }),
        limit_of("seam-is-smooth", "WELD-41", 7602, [](int x) { return lit(butt_joint(), {0}, x); }),
        limit_of("lapped-seam-is-smooth", "WELD-41", 3211,
                 [=](int x) { return lit(on_points, {0, 1, 2, 3}, x); }),
        limit_of("node-on-a-smooth-seam", "WELD-13", 3211,
                 [](int x) {
                     const hoop rim{octagon_outline(half), 0};
                     return lit({tube_under(rim), tube_over(rim)}, {0}, x);
                 }),
        limit_of("follower-is-smooth", "WELD-13", 3211, [](int x) { return lit(slit(20000, 1000), {1}, x); }),
        limit_of("seam-parts", "WELD-45", 420, [](int x) { return parted_joint(500, 4096, half, x); }),
        limit_of("least-radius", "WELD-45", 838, [](int x) { return parted_joint(500, x); }),
        limit_of("carrying-radius", "WELD-45", 4999, [](int x) { return parted_joint(x, 4096); }),
        limit_of("greatest-radius", "WELD-45", 32767, [](int x) { return parted_joint(x, 8000, 150000); }),
        too_slow(limit_of("carried-vertices", "WELD-45", 63,
                          [](int x) { return with_more_copies(parted_joint(500, 4096), 0, 4, x); })),
    };
}

test_case worked_case(std::string name, std::vector<std::string> requirements, const mesh_list& meshes,
                      const std::vector<loose_group>& groups) {
    std::vector<weld_stamp> stamps;
    for (const grid_mesh& mesh : meshes)
        stamps.push_back({0, static_cast<std::uint32_t>(mesh.vertices.size())});
    return {std::move(name),
            std::move(requirements),
            discover_request(meshes),
            {{"list", list_words(groups, stamps)}}};
}

/// Groups of vertex `lower + n` of the first mesh and `upper + n` of the second.
std::vector<loose_group> round_a_hoop(std::uint32_t lower, std::uint32_t upper, std::uint32_t count) {
    std::vector<loose_group> groups;
    for (std::uint32_t n = 0; n < count; ++n) groups.push_back({3, {{0, lower + n}, {1, upper + n}}});
    return groups;
}

std::vector<test_case> worked_cases() {
    // The radius is 4096 × 80000 >> 16 = 5000, so a point at 1000 has four fifths.
    std::vector<loose_group> carrying = round_a_hoop(8, 0, 4);
    for (std::uint32_t n = 0; n < 4; ++n) carrying[n].extras = {{52428U << 16, 4 + n}};
    mesh_list at_rest_only = butt_joint(), off_the_grid = butt_joint();
    at_rest_only[1] = moved_at_rest(tube_over(square_at(90000)), {0, 0, -90000});
    off_the_grid[1] = moved_at_rest(off_the_grid[1], {});
    off_the_grid[1].bind[7][2] = -(1 << 30);
    return {
        worked_case("t-junction", {"WELD-34", "WELD-14"},
                    {flap({{0, 0}, {0, 20000}}, -9000), flap({{0, 0}, {0, 15000}, {0, 20000}}, 9000)},
                    {{3, {{0, 0}, {1, 0}}}, {3, {{0, 1}, {1, 2}, {1, 1}}}}),
        worked_case("three-way-corner", {"WELD-30", "WELD-34"},
                    {flap({{0, 0}, {0, 40000}}, -9000), flap({{0, 0}, {500, 15000}}, 9000),
                     flap({{500, 15000}, {0, 40000}}, 9000)},
                    {{3, {{0, 0}, {1, 0}, {1, 1}, {2, 0}}}, {3, {{0, 1}, {2, 1}}}, {3, {{1, 3}, {2, 2}}}}),
        worked_case("meets-at-bind", {"WELD-27", "WELD-12"}, pulled_apart(200000, 30000),
                    round_a_hoop(8, 0, 4)),
        worked_case("meets-at-rest", {"WELD-27", "WELD-40"}, at_rest_only, round_a_hoop(8, 0, 4)),
        worked_case("caps-meet", {"WELD-26", "WELD-36"}, caps(0, 0), round_a_hoop(8, 0, 8)),
        worked_case("rim-on-inner-points", {"WELD-37"}, lap(square_at(8000, -5000), tube_over(square_at(0))),
                    round_a_hoop(4, 0, 4)),
        worked_case("sleeve-on-an-arm", {"WELD-37"},
                    {tube_over(square_at(-100000)), loft({square_at(0), square_at(9000)})}, {}),
        worked_case("nearer-partner-wins", {"WELD-40"},
                    {tube_under(square_at(0)), tube_over(square_at(500)), tube_over(square_at(1500))},
                    round_a_hoop(4, 0, 4)),
        worked_case("carried-points", {"WELD-45", "WELD-14"}, parted_joint(1000, 4096), carrying),
        {"bind-off-the-grid", {"WELD-27"}, discover_request(off_the_grid, {.layer_cosine = 3})},
    };
}

}  // namespace

std::vector<limit> limits() {
    std::vector<limit> all;
    for (const auto& some : {slit_limits(), ring_limits(), lap_limits(), finishing_limits()})
        append(all, some);
    return all;
}

std::vector<test_case> loops() {
    std::vector<test_case> cases = worked_cases();
    for (const limit& one : limits()) {
        if (one.large) continue;
        cases.push_back({one.name + "-below", {one.requirement}, one.request(one.last)});
        cases.push_back({one.name + "-above", {one.requirement}, one.request(one.last + 1)});
    }
    generator random(13);
    for (int n = 1; n <= 12; ++n) {
        cases.push_back(
            {"pile-of-tubes-" + std::to_string(n),
             {"WELD-40", "WELD-24", "WELD-25", "WELD-28", "WELD-29", "WELD-34", "WELD-38", "WELD-39"},
             discover_request(tube_pile(random, 3)),
             {},
             true});
    }
    return cases;
}

}  // namespace rigcoat::conformance::weld_cases
