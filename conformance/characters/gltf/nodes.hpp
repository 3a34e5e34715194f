#pragma once

#include "characters/gltf/json.hpp"

namespace rigcoat::conformance::gltf {

struct node_tree {
    std::vector<node> nodes;  ///< a flawed one is marked so, and has no transform
    /// Of the default scene, or else the first, or else the file: the visible nodes with meshes, and the
    /// invisible ones.
    std::vector<std::size_t> shown, invisible;
};

/// Refuses the model only if it cannot tell which meshes are shown.
node_tree read_nodes(const json& root);

}  // namespace rigcoat::conformance::gltf
