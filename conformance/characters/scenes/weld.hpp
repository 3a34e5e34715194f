#pragma once

#include <vector>

#include "characters/pose.hpp"
#include "protocol/weld.hpp"

// A character as the weld sees it. Its meshes keep their numbers, and rigid ones are empty.
namespace rigcoat::conformance {

/// Throws if a weighted joint is outside its palette.
std::vector<grid_mesh> grid_meshes(const character& who, const pose& rest);

/// Shared buffers after linear skinning and before the weld. The list is left empty.
weld_frame skinned_frame(const character& who, const pose& now, const pose& before);

/// The greatest distance between two members of a group.
double group_gap(const weld_frame& frame, std::span<const weld_member> members);

}  // namespace rigcoat::conformance
