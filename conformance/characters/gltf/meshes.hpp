#pragma once

#include "characters/gltf/vertex_lists.hpp"

namespace rigcoat::conformance::gltf {

/// The meshes that a node shows: one, several if its primitives weigh too many joints together, or none. Its
/// primitives without weights follow as one rigid mesh.
std::vector<mesh> read_meshes(accessor_reader& data, const json& holder, std::span<const vertex_list> lists,
                              geometry_budget& budget);

}  // namespace rigcoat::conformance::gltf
