#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "characters/root_motion.hpp"
#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

/// What `inspect` measures. Each feature's part takes this and its own options, and returns its findings.
struct subject {
    character who;
    /// The pose in which seams are found.
    pose rest;
    /// The poses over which deformation is measured.
    std::vector<named_pose> poses;
    /// The pose that the user asked for, in the model's space.
    pose chosen;
    /// The pose in which the avatar stands in the weather, about its own origin, where the shelter map is.
    pose standing;
    /// From that space to the model's.
    glm::dmat4 placement{1.0};
    /// The pose and the place in which the map was drawn, `map_age` seconds before, at this time in its clip.
    root_motion::split_pose mapped{};
    double map_age = 0, map_time = 0;
    /// Long work calls this often, with what it is doing and the fraction done.
    std::function<void(const std::string& doing, double fraction)> progress = [](const std::string&, double) {
    };

    void stand(root_motion::split_pose how) {
        mapped = how;
        standing = std::move(how.nodes);
        placement = how.placement;
    }

    /// Stands as a clip has it at a time, with a map of this age. Before the clip's start the avatar was in
    /// the lap before if the clip loops, and otherwise in its first pose.
    void stand(const clip& motion, double seconds, double age, bool loops) {
        const root_motion travel(who, motion);
        stand(travel.at(seconds));
        map_age = age;
        map_time = std::min(seconds, motion.seconds) - age;
        if (map_time < 0)
            map_time = loops && motion.seconds > 0 ? motion.seconds + std::fmod(map_time, motion.seconds) : 0;
        mapped = travel.at(map_time);
    }

    /// The time in a looping clip that is a share of a lap, from 0 to 1, before the map was drawn.
    [[nodiscard]] double before_map(const clip& motion, double share) const {
        const double seconds = map_time - share * motion.seconds;
        return seconds < 0 ? seconds + motion.seconds : seconds;
    }
};

/// A character at its node pose, with a sample of its clips.
inline subject make_subject(character who, std::size_t pose_count = 24) {
    subject made{.who = std::move(who), .rest = {}, .poses = {}, .chosen = {}, .standing = {}};
    made.chosen = made.rest = node_pose(made.who);
    made.stand(root_motion(made.who, made.rest).at(0));
    made.poses = sample_poses(made.who, pose_count);
    return made;
}

/// "n3p0": how files name a primitive.
inline std::string primitive_stem(const mesh& part, const primitive& piece) {
    return "n" + std::to_string(part.node) + "p" + std::to_string(piece.index);
}

/// The bytes of the elements that belong to one primitive's vertices, numbered as in the file. A vertex that
/// its mesh left to another has zeros.
template <class T>
bytes primitive_bytes(const std::vector<T>& per_vertex, const primitive& piece) {
    std::vector<T> listed(piece.share ? piece.share->listed : piece.vertex_count);
    for (std::size_t n = 0; n < piece.vertex_count; ++n)
        listed[piece.share ? piece.share->kept[n] : n] = per_vertex[piece.first_vertex + n];
    return to_bytes(listed);
}

}  // namespace rigcoat::conformance
