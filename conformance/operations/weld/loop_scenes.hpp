#pragma once

#include <algorithm>
#include <functional>

#include "operations/weld/tubes.hpp"

// The small avatars that the cases of docs/spec/weld_loops.md vary.
namespace rigcoat::conformance::weld_cases::loop_scenes {

using namespace weld_shapes;
using mesh_list = std::vector<grid_mesh>;

inline constexpr int half = 40000;

inline packed_weights off_by(int weight) {
    return blend(0, 65535 - weight, 1);
}

inline hoop square_at(int z, int grown = 0, int slid = 0) {
    return {square_outline(half + grown, slid), z};
}

/// Two flaps that share two points, between which the second's rim bulges away.
inline mesh_list slit(int length, int bulge, int width = 150000) {
    return {flap({{0, 0}, {0, length}}, -width), flap({{0, 0}, {bulge, length / 2}, {0, length}}, width)};
}

/// The same with six edges on each side.
inline mesh_list long_slit(int edge, int bulge) {
    outline straight, bulging;
    for (int n = 0; n <= 6; ++n) {
        straight.push_back({0, n * edge});
        bulging.push_back({bulge * std::min(n, 6 - n) / 3, n * edge});
    }
    return {flap(straight, -150000), flap(bulging, 150000)};
}

/// Two tubes with no point in common, whose rims touch unless they are `gap` apart. The upper one flares.
inline mesh_list staggered_ring(int gap, int flare = 0, int rise = 100000, packed_weights weights = {}) {
    return {tube_under(square_at(0)),
            loft({square_at(gap, 0, 1000), square_at(gap + rise, flare, 1000)}, weights)};
}

/// A host that has a hoop at z = 0 and goes on to `end`, and a guest.
inline mesh_list lap(const hoop& end, const grid_mesh& guest) {
    return {loft({square_at(-200000), square_at(0), end}), guest};
}

inline mesh_list pinned_lap(packed_weights weights = {}) {
    return lap(square_at(20000, -1000), tube_over(square_at(-5000), weights));
}

/// The same, where each landing lies exactly halfway between two of the host's vertices.
inline mesh_list halfway_lap() {
    return {loft({square_at(-10000), square_at(0), square_at(20000, -1000)}), tube_over(square_at(-5000))};
}

inline mesh_list caps(int gap, int hub) {
    return {with_cap(tube_under({octagon_outline(half), 0}), 8, true, hub),
            with_cap(tube_over({octagon_outline(half), gap}), 8, false, gap)};
}

/// Gives some vertices of the second mesh a normal whose `dot` with `up` is 2¹⁴ times `z`.
inline mesh_list lit(mesh_list meshes, const std::vector<std::uint32_t>& vertices, int z) {
    for (const std::uint32_t v : vertices)
        meshes[1].vertices[v].normal = {1, 0, static_cast<std::int16_t>(z), 0};
    return meshes;
}

inline mesh_list butt_joint(int row = 200000, packed_weights weights = {}, int size = half) {
    const outline points = square_outline(size);
    return {loft({{points, -400000}, {points, -row}, {points, 0}}), tube_over({points, 0}, weights)};
}

/// The same where only the bind shape meets.
inline mesh_list pulled_apart(int row, int sideways) {
    mesh_list meshes = butt_joint(row);
    meshes[1] = moved_at_rest(meshes[1], {sideways, 0, 0});
    return meshes;
}

/// A joint with a row of free points below it, whose sides differ in weights and part along the axis at rest.
inline mesh_list parted_joint(int row, int weight, int size = half, int gap = 600) {
    mesh_list meshes = butt_joint(row, off_by(weight), size);
    meshes[1] = moved_at_rest(meshes[1], {0, 0, gap});
    return meshes;
}

/// Two flaps that meet along y in the bind shape, and part along z at rest. Their nodes' radius is 5000.
inline mesh_list parted_flaps(int gap, int length = 80000) {
    const outline rim{{0, 0}, {0, length}};
    return {flap(rim, -9000), moved_at_rest(flap(rim, 9000, off_by(4096)), {0, 0, gap})};
}

/// Gives the first of those flaps a point 2500 from its first node, on the side to which that is pulled. The
/// point is the tip of a small triangle, which turns as soon as it moves.
inline mesh_list with_feeler(mesh_list flaps, int side) {
    flaps[0] = with_triangles(
        flaps[0], {{0, 0, side * 2500}, {-50000, 0, 0}, {-50, 0, side * 2550}, {50, 0, side * 2550}},
        {0, 4, 5, 4, 6, 7});
    return flaps;
}

/// Two tubes of this outline whose flat caps touch at z = 0.
inline mesh_list flat_caps(const outline& points) {
    const auto count = static_cast<std::uint32_t>(points.size());
    return {with_cap(tube_under({points, 0}), count, true, 0),
            with_cap(tube_over({points, 0}), count, false, 0)};
}

/// A mesh of open pyramids far apart, each of whose rims is a seeker with a wider opening than `square_at`'s.
inline grid_mesh cups(int count) {
    grid_mesh mesh;
    for (int n = 1; n <= count; ++n)
        mesh = joined(mesh, with_cap(loft({square_at(1000000 * n, half)}), 4, true, 1000000 * n + 500000));
    return mesh;
}

/// Adds a mesh of loose triangles.
inline mesh_list with_cards(mesh_list meshes, int count,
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

inline mesh_list gapped_ring(int size, int gap) {
    return {tube_under({square_outline(size), 0}), tube_over({square_outline(size), gap})};
}

inline mesh_list with_more_copies(mesh_list meshes, std::size_t mesh, std::uint32_t vertex, int count) {
    for (int n = 0; n < count; ++n) meshes[mesh] = with_copy(std::move(meshes[mesh]), vertex);
    return meshes;
}

}  // namespace rigcoat::conformance::weld_cases::loop_scenes
