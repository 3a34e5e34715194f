#pragma once

#include "characters/gltf/json.hpp"

namespace rigcoat::conformance::gltf {

/// Fills `nodes`, with the flawed ones marked, and `left_out`. Returns the visible nodes with meshes in the
/// default scene, or else the first, or else the file. Refuses the model only if it cannot tell which those
/// are.
std::set<std::size_t> read_nodes(const json& root, character& who);

}  // namespace rigcoat::conformance::gltf
