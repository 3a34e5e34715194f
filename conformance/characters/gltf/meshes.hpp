#pragma once

#include "characters/gltf/accessors.hpp"

namespace rigcoat::conformance::gltf {

/// The meshes that a node shows: one, one for each primitive if they weigh too many joints together, or none.
/// Its primitives without weights follow as one rigid mesh.
std::vector<mesh> read_meshes(accessor_reader& data, std::size_t node_index, const std::string& name);

/// The weights of a node's morph targets.
const std::vector<double>& morph_weights_of(const tinygltf::Model& model, const tinygltf::Node& holder);

}  // namespace rigcoat::conformance::gltf
