#pragma once

#include <vector>

#include "characters/pose.hpp"
#include "operations/weld/requests.hpp"

// A character as the weld sees it. Its meshes keep their numbers, and rigid ones are empty.
namespace rigcoat::conformance {

/// Throws if a weighted joint is outside its palette.
std::vector<grid_mesh> grid_meshes(const character& who, const pose& rest);

/// Fails as the headers do, with the mesh as `part`.
result<std::vector<weld_boundary>> boundaries_of(const std::vector<grid_mesh>& meshes);
result<weld_seams> seams_of(const std::vector<grid_mesh>& meshes, const weld_options& options = {});

/// Shared buffers after linear skinning and before the weld. The list is left empty.
weld_frame skinned_frame(const character& who, const pose& now, const pose& before);

/// Views of a frame's buffers for `apply_weld`. A slot that runs past them is cut short.
std::vector<weld_target> targets_of(weld_frame& frame);

/// The greatest distance between two members of a group.
double group_gap(const weld_frame& frame, std::span<const weld_member> members);

}  // namespace rigcoat::conformance
