#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "characters/pose.hpp"
#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

/// What `inspect` measures. Each feature's part takes this and its own options, and returns its findings.
struct subject {
    character who;
    /// The pose in which seams are found.
    pose rest;
    /// The poses over which deformation is measured.
    std::vector<named_pose> poses;
    /// The pose in which the avatar stands in the weather.
    pose standing;
    /// Long work calls this often, with what it is doing and the fraction done.
    std::function<void(const std::string& doing, double fraction)> progress = [](const std::string&, double) {
    };
};

/// A character at its node pose, with a sample of its clips.
inline subject make_subject(character who, std::size_t pose_count = 24) {
    subject made{.who = std::move(who), .rest = {}, .poses = {}, .standing = {}};
    made.rest = made.standing = node_pose(made.who);
    made.poses = sample_poses(made.who, pose_count);
    return made;
}

/// "n3p0": how files name a primitive.
inline std::string primitive_stem(const mesh& part, const primitive& piece) {
    return "n" + std::to_string(part.node) + "p" + std::to_string(piece.index);
}

/// The bytes of the elements that belong to one primitive's vertices.
template <class T>
bytes primitive_bytes(const std::vector<T>& per_vertex, const primitive& piece) {
    const auto first = per_vertex.begin() + static_cast<std::ptrdiff_t>(piece.first_vertex);
    return to_bytes(std::vector<T>(first, first + static_cast<std::ptrdiff_t>(piece.vertex_count)));
}

}  // namespace rigcoat::conformance
