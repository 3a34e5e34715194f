#pragma once

#include <map>
#include <string>
#include <vector>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// Every node's transform in avatar space.
using pose = std::vector<glm::dmat4>;

/// The pose that the nodes' own transforms give.
pose node_pose(const character& who);

/// The pose in which the meshes have their bind shape, placed where `bind_transform` puts them. `claims`
/// are the nodes that a further part weighs, as its own bind pose has them.
pose bind_pose(const character& who, const std::multimap<std::size_t, glm::dmat4>& claims = {});

/// A channel's value at each of its keys, without any tangents.
std::vector<glm::dvec4> key_values(const channel& track);

/// A clip at a time, which is clamped to its keys.
pose clip_pose(const character& who, const clip& motion, double seconds);

/// The node pose with every joint bent by this angle, each about an axis of its own.
pose bent_pose(const character& who, double degrees);

struct named_pose {
    std::string label;
    pose nodes;
};

/// At most `count` poses spread over the clips that can be played, or bends of every joint if there are none.
std::vector<named_pose> sample_poses(const character& who, std::size_t count);

/// The one transform that takes a mesh's stored positions to its bind shape in avatar space. Meshes that
/// share a skeleton are placed consistently, whatever the node pose is.
glm::dmat4 bind_transform(const character& who, const mesh& part);

/// A mesh's skinning matrices.
std::vector<glm::dmat4> exact_palette(const mesh& part, const pose& nodes);
std::vector<glm::mat4> palette(const mesh& part, const pose& nodes);

/// Linear skinning in float64 with the file's own normalised weights. It calls none of the library.
std::vector<glm::dvec3> exact_positions(const mesh& part, const pose& nodes);

/// A mesh's triangles, wound so that they face outwards in a pose. Those that it mirrors are reversed.
std::vector<std::uint32_t> wound_indices(const mesh& part, const pose& nodes);

/// Makes every mesh's own indices those of the node pose.
void wind_for_node_pose(character& who);

/// The clips that can be played, and for each of the others a line that says why not.
std::vector<const clip*> playable_clips(const character& who);
std::vector<std::string> clip_flaws(const character& who);

/// These throw an error that lists the names which exist, or that says why the clip cannot be played.
const clip& find_clip(const character& who, const std::string& name);
std::size_t find_node(const character& who, const std::string& name);

}  // namespace rigcoat::conformance
