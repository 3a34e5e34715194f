#pragma once

#include "characters/gltf/accessors.hpp"

namespace rigcoat::conformance::gltf {

/// Whether a primitive has triangles. Points and lines are left out.
bool is_surface(const tinygltf::Primitive& run);

/// A bound on the triangles of a primitive that has some, from its accessors' counts alone.
std::size_t most_triangles(const tinygltf::Model& model, const tinygltf::Primitive& run);

/// How many pairs of JOINTS_n and WEIGHTS_n a primitive has. One with none is rigid, even under a skin.
std::size_t weight_sets(const tinygltf::Primitive& run);

/// One primitive as a mesh without a palette: its source joints index the skin's own list of `skin_joints`,
/// which is 0 for a rigid mesh.
mesh read_primitive(accessor_reader& data, const tinygltf::Primitive& run,
                    const std::vector<double>& morph_weights, std::size_t skin_joints);

/// Whether the encoder gives this weight any share.
bool has_weight(float weight);

}  // namespace rigcoat::conformance::gltf
