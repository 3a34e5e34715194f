#pragma once

#include "operations/weld/shapes.hpp"

// Tubes and flaps on the weld's grid, whose borders make slits, rings and laps.
namespace rigcoat::conformance::weld_shapes {

/// Points about the z axis, anticlockwise.
using outline = std::vector<std::array<int, 2>>;

/// With `slid`, each corner has moved that far along its side.
outline square_outline(int half, int slid = 0);
outline octagon_outline(int half);

struct hoop {
    outline points;
    int z = 0;
};

/// Hoops of one size from the lowest up, joined by triangles that face outwards. The vertices are theirs in
/// turn.
grid_mesh loft(const std::vector<hoop>& hoops, packed_weights weights = {});

/// A tube of 19 cm that ends, or starts, at this hoop.
grid_mesh tube_under(const hoop& top, packed_weights weights = {});
grid_mesh tube_over(const hoop& bottom, packed_weights weights = {});

/// Closes the `count` first or last vertices of a loft with a fan about a new one on the axis.
grid_mesh with_cap(grid_mesh tube, std::uint32_t count, bool at_top, int hub_z);

/// A sheet that faces +z, from a rim that runs along +y to a straight side at `far_x`. The rim's vertices are
/// first.
grid_mesh flap(const outline& rim, int far_x, packed_weights weights = {});

grid_mesh inside_out(grid_mesh mesh);

/// Moves a mesh at rest, and leaves its bind shape where it was.
grid_mesh moved_at_rest(grid_mesh mesh, weld_position offset);

/// Turns the axes `turns` times, x taking y's value, and then moves both shapes. The rule is blind to both.
std::vector<grid_mesh> elsewhere(std::vector<grid_mesh> meshes, int turns, weld_position offset);

/// Whether every coordinate is below 2²⁸ in magnitude, so that the meshes can be moved by 2²⁹.
bool is_near_the_origin(const std::vector<grid_mesh>& meshes);

/// Adds vertices that face `up` and lie at these places in both shapes, and triangles among all of them.
grid_mesh with_triangles(grid_mesh mesh, const std::vector<weld_position>& places,
                         const std::vector<std::uint32_t>& indices);

template <std::size_t Count>
int one_of(generator& random, const int (&values)[Count]) {
    return values[random.below(Count)];
}

/// With some of: jitter, other weights and normals, copies, cracks, flipped triangles and a bind shape that
/// differs.
grid_mesh roughened(generator& random, grid_mesh mesh);

/// A pile of tubes, some cut lengthwise, that meet or nearly meet in every way: with points missing, gaps,
/// overlaps, caps, second layers, other weights and normals, and a bind shape that differs.
std::vector<grid_mesh> tube_pile(generator& random, int tubes);

}  // namespace rigcoat::conformance::weld_shapes
