#pragma once

#include <cstdint>
#include <vector>

#include "operations/weld/requests.hpp"
#include "system/generator.hpp"

// Small meshes on the weld's grid, for the cases and the tests.
namespace rigcoat::conformance::weld_shapes {

inline constexpr weld_direction up{0, 0, 16384, 0};

/// Joint `a` with this weight, and joint `b` with the rest.
packed_weights blend(int a, int weight, int b);

/// The direction this many whole degrees from `up` towards +x.
weld_direction tilted(int degrees);

/// One triangle whose vertex 0 is at `tip` and faces along `facing`, a vector of small integers. The other
/// two corners are centimetres away, so wedges that face differently touch only at their tips.
grid_mesh wedge(weld_position tip, weld_position facing, packed_weights weights = {},
                weld_direction normal = up);

/// A wedge that faces the nth of 14 ways, each over 54° from every other.
grid_mesh spoke(int n, weld_position tip = {}, packed_weights weights = {}, weld_direction normal = up);

/// A row of quads. Its even vertices run along +y from `corner`, and its odd ones lie `width` along x from
/// them.
grid_mesh strip(weld_position corner, int width, int quads, packed_weights weights = {},
                weld_direction normal = up);

/// Adds a copy of a vertex with this normal, as a UV or normal split does.
grid_mesh with_copy(grid_mesh mesh, std::uint32_t vertex, weld_direction normal = up);

/// Two meshes as one.
grid_mesh joined(grid_mesh a, const grid_mesh& b);

/// The same surface with three vertices of its own for each triangle.
grid_mesh unindexed(const grid_mesh& mesh);

/// Random triangles among a few places, with every kind of near miss, tie, copy and repeat.
std::vector<grid_mesh> tangle(generator& random, int meshes, int places);

/// A frame whose meshes lie out of order, with gaps, in buffers of random values.
weld_frame frame_for(generator& random, const std::vector<loose_group>& groups,
                     const std::vector<weld_stamp>& stamps);

/// A frame of random groups of every size. Some meshes are hidden or stale.
weld_frame random_frame(generator& random, std::uint32_t meshes, int groups);

}  // namespace rigcoat::conformance::weld_shapes
