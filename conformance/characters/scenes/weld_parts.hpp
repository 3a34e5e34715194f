#pragma once

#include <vector>

#include "characters/scenes/weld.hpp"

// Exporters merge an avatar's parts into the primitives of one mesh, but they also give each material of one
// surface a primitive. The weld joins meshes, so it needs the first kind apart and the second together.
namespace rigcoat::conformance {

/// Where a part was taken from.
struct part_origin {
    std::size_t mesh = 0;
    std::vector<std::size_t> primitives{};  ///< places in that mesh's list
    std::vector<std::uint32_t> vertices{};  ///< that mesh's number for each of the part's, ascending
};

struct parted_character {
    character who;                     ///< with a mesh for each part, and without clips
    std::vector<part_origin> origins;  ///< by part
};

/// Makes each primitive of a skinned mesh a part. Primitives stay together only if they are one surface: they
/// share an edge with the same positions and weights, and there is no crack or shading line between them.
/// Every vertex is in some part, and one without a normal gets that of its triangles.
parted_character split_into_parts(const character& who);

/// The borders as an engine finds them, from stored vertices and rest palettes. A rigid mesh's are empty, and
/// a failure has the mesh as `part`.
result<std::vector<weld_boundary>> boundaries_at(const character& who, const pose& rest);

}  // namespace rigcoat::conformance
