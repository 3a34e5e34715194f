#pragma once

#include <span>
#include <vector>

#include "detail/border.hpp"
#include "detail/rest.hpp"
#include "mesh.hpp"

namespace rigcoat::inline v1 {

/// Finds a mesh's borders from rest vertices that are on the grid already, such as the `weld_rest` pass's.
/// The mesh's positions, normals and palette are not read. Takes linear time. Spec: WELD-3 to WELD-7.
inline result<weld_boundary> find_weld_boundary(const weld_mesh& mesh, std::span<const weld_vertex> rest) {
    return mesh.indices.empty() ? detail::find_boundary(mesh, mesh.indices16, rest)
                                : detail::find_boundary(mesh, mesh.indices, rest);
}

/// Skins the mesh to its rest pose and finds its borders. Spec: WELD-2 to WELD-7.
inline result<weld_boundary> find_weld_boundary(const weld_mesh& mesh) {
    std::vector<weld_vertex> rest(mesh.vertices.weights.size());
    if (const status skinned = detail::skin_weld_vertices(rest, mesh.vertices, mesh.rest_palette); !skinned)
        return skinned;
    auto found = find_weld_boundary(mesh, rest);
    if (found && found->unmapped_palette != 0)
        found->unmapped_palette = detail::hash_palette(mesh.rest_palette);
    return found;
}

}  // namespace rigcoat::inline v1
