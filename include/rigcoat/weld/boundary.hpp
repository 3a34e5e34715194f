#pragma once

#include <span>
#include <utility>
#include <vector>

#include "detail/border.hpp"
#include "detail/rest.hpp"
#include "mesh.hpp"

namespace rigcoat::inline v1 {

/// Finds a mesh's borders from rest vertices that are on the grid already, such as the `weld_rest` pass's.
/// The mesh's positions and palette only give the bind shape; without them, the seams say
/// `without_bind_shape`. Spec: WELD-3 to WELD-7.
inline result<weld_boundary> find_weld_boundary(const weld_mesh& mesh, std::span<const weld_vertex> rest) {
    return detail::find_boundary(mesh, {rest.begin(), rest.end()});
}

/// Skins the mesh to its rest pose and finds its borders. Spec: WELD-2 to WELD-7.
inline result<weld_boundary> find_weld_boundary(const weld_mesh& mesh) {
    if (const status form = detail::check_weight_form(mesh.vertices); !form) return form;
    std::vector<weld_vertex> rest(mesh.vertices.vertex_count());
    if (const status skinned = detail::skin_weld_vertices(rest, mesh.vertices, mesh.rest_palette); !skinned)
        return skinned;
    return detail::find_boundary(mesh, std::move(rest));
}

}  // namespace rigcoat::inline v1
