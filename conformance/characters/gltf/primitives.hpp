#pragma once

#include "characters/gltf/vertex_lists.hpp"

namespace rigcoat::conformance::gltf {

/// A list and its primitives as a mesh without a palette: its source joints index the skin's own list of
/// `skin_joints`.
mesh read_vertex_list(accessor_reader& data, const vertex_list& list, std::size_t skin_joints,
                      geometry_budget& budget);

}  // namespace rigcoat::conformance::gltf
