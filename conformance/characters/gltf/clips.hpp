#pragma once

#include "characters/gltf/accessors.hpp"

namespace rigcoat::conformance::gltf {

/// Whether a channel moves a node. Those of morph weights and of extensions are left out.
bool moves_node(const tinygltf::AnimationChannel& track);

/// A channel's sampler, whose index is checked.
const tinygltf::AnimationSampler& sampler_of(const tinygltf::Animation& motion,
                                             const tinygltf::AnimationChannel& track);

/// Every animation that moves a node.
std::vector<clip> read_clips(accessor_reader& data);

}  // namespace rigcoat::conformance::gltf
