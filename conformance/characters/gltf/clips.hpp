#pragma once

#include "characters/gltf/accessors.hpp"

namespace rigcoat::conformance::gltf {

/// The keys that the channels which move nodes declare. Their accessors are declared to the reader.
std::size_t declared_keys(accessor_reader& data, const json& root);

/// Every animation that moves a node. A channel that cannot be read becomes one of its clip's flaws.
std::vector<clip> read_clips(accessor_reader& data, const json& root);

}  // namespace rigcoat::conformance::gltf
