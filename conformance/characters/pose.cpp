#include "characters/pose.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "characters/hierarchy.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance {
namespace {

pose compose(const std::vector<node>& nodes, const glm::dmat4& placement) {
    pose world(nodes.size());
    for (const std::size_t at : parents_first(nodes)) {
        const int parent = nodes[at].parent;
        world[at] =
            (parent < 0 ? placement : world[static_cast<std::size_t>(parent)]) * local_transform(nodes[at]);
    }
    return world;
}

glm::dquat unit_rotation(const glm::dvec4& xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, glm::dvec3(xyzw)));
}

glm::dvec4 sample_channel(const channel& track, double seconds) {
    const bool cubic = track.between == channel::interpolation::cubic;
    const auto value = [&](std::size_t key) { return track.values[cubic ? 3 * key + 1 : key]; };
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(track.times, seconds) - track.times.begin());
    if (next == 0) return value(0);
    const std::size_t key = next - 1;
    if (next == track.times.size() || track.between == channel::interpolation::step) return value(key);

    const double span = track.times[next] - track.times[key];
    const double t = (seconds - track.times[key]) / span;
    if (cubic) {
        const double s = 1 - t;
        return s * s * ((1 + 2 * t) * value(key) + t * span * track.values[3 * key + 2]) +
               t * t * ((1 + 2 * s) * value(next) - s * span * track.values[3 * next]);
    }
    if (track.path != channel::target::rotation) return glm::mix(value(key), value(next), t);
    const glm::dquat turn = glm::slerp(unit_rotation(value(key)), unit_rotation(value(next)), t);
    return {turn.x, turn.y, turn.z, turn.w};
}

/// The joints that have a weighted one above them. Bending the others would only tip the whole figure over.
std::vector<bool> bendable_joints(const character& who) {
    const std::vector<bool> weighted = weighted_joints(who);
    std::vector<bool> is_joint = skin_joints(who);
    std::vector<bool> below_joint(who.nodes.size());
    for (const std::size_t at : parents_first(who.nodes)) {
        if (who.nodes[at].parent < 0) continue;
        const auto parent = static_cast<std::size_t>(who.nodes[at].parent);
        below_joint[at] = weighted[parent] || below_joint[parent];
    }
    for (std::size_t at = 0; at < is_joint.size(); ++at) is_joint[at] = is_joint[at] && below_joint[at];
    return is_joint;
}

/// Whether a pose mirrors each triangle. A corner goes by its heaviest joint, and a triangle by most of its
/// corners.
std::vector<bool> mirrored_triangles(const mesh& part, const pose& nodes) {
    std::vector<int> mirrors;
    for (const glm::dmat4& matrix : exact_palette(part, nodes))
        mirrors.push_back(glm::determinant(matrix) < 0 ? 1 : 0);
    std::vector<bool> mirrored(part.indices.size() / 3);
    for (std::size_t n = 0; n < mirrored.size(); ++n) {
        const auto corner = [&](std::size_t k) {
            return mirrors[heaviest_index(part, part.indices[3 * n + k])];
        };
        mirrored[n] = corner(0) + corner(1) + corner(2) >= 2;
    }
    return mirrored;
}

/// Why a clip cannot be played, or nothing.
std::string flaw_of(const clip& motion, const std::vector<bool>& followed) {
    for (const clip::flaw& flaw : motion.flaws) {
        if (!flaw.node || followed[*flaw.node]) return "clip " + in_quotes(motion.name) + ": " + flaw.cause;
    }
    return "";
}

std::string two_decimals(double value) {
    const std::string digits = std::to_string(std::round(value * 100) / 100);
    return digits.substr(0, digits.size() - 4);
}

}  // namespace

pose node_pose(const character& who) {
    return compose(who.nodes, who.placement);
}

std::vector<glm::dvec4> key_values(const channel& track) {
    if (track.between != channel::interpolation::cubic) return track.values;
    std::vector<glm::dvec4> values;
    for (std::size_t at = 1; at < track.values.size(); at += 3) values.push_back(track.values[at]);
    return values;
}

pose clip_pose(const character& who, const clip& motion, double seconds) {
    std::vector<node> nodes = who.nodes;
    for (const channel& track : motion.channels) {
        const glm::dvec4 value = sample_channel(track, seconds);
        node& joint = nodes[track.node];
        if (track.path == channel::target::translation) joint.translation = glm::dvec3(value);
        if (track.path == channel::target::rotation) joint.rotation = unit_rotation(value);
        if (track.path == channel::target::scale) joint.scale = glm::dvec3(value);
    }
    return compose(nodes, who.placement);
}

pose bent_pose(const character& who, double degrees) {
    std::vector<node> nodes = who.nodes;
    const std::vector<bool> bends = bendable_joints(who);
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        if (!bends[at]) continue;
        // Steps of two unrelated irrational sizes scatter the axes evenly over the sphere.
        const double height = 2 * std::fmod(0.7548776662 * static_cast<double>(at + 1), 1.0) - 1;
        const double around = 2.3999632297 * static_cast<double>(at);
        const double radius = std::sqrt(1 - height * height);
        const glm::dvec3 axis(radius * std::cos(around), height, radius * std::sin(around));
        nodes[at].matrix *= glm::mat4_cast(glm::angleAxis(glm::radians(degrees), axis));
    }
    return compose(nodes, who.placement);
}

std::vector<named_pose> sample_poses(const character& who, std::size_t count) {
    std::vector<named_pose> poses;
    const std::vector<const clip*> playable = playable_clips(who);
    const std::size_t clips = playable.size();
    if (clips == 0) {
        for (std::size_t n = 0; n < std::min<std::size_t>(count, 6); ++n) {
            const int degrees = std::array{30, -30, 45, -45, 15, -15}[n];
            poses.push_back(
                {"every joint bent by " + std::to_string(degrees) + " degrees", bent_pose(who, degrees)});
        }
        return poses;
    }
    const std::size_t used = std::min(count, clips);
    for (std::size_t n = 0; n < used; ++n) {
        const clip& motion = *playable[n * clips / used];
        const std::size_t share = motion.seconds > 0 ? (count + used - 1 - n) / used : 1;
        for (std::size_t step = 0; step < share; ++step) {
            // Off the middle of each interval, where a symmetric cycle passes through its rest pose.
            const double seconds =
                motion.seconds * (static_cast<double>(step) + 0.3) / static_cast<double>(share);
            poses.push_back(
                {motion.name + " at " + two_decimals(seconds) + " s", clip_pose(who, motion, seconds)});
        }
    }
    return poses;
}

std::vector<glm::dmat4> exact_palette(const mesh& part, const pose& nodes) {
    std::vector<glm::dmat4> matrices(part.skeleton.size());
    for (std::size_t n = 0; n < matrices.size(); ++n)
        matrices[n] = nodes[part.skeleton[n]] * part.inverse_bind[n];
    return matrices;
}

std::vector<glm::mat4> palette(const mesh& part, const pose& nodes) {
    const std::vector<glm::dmat4> exact = exact_palette(part, nodes);
    return {exact.begin(), exact.end()};
}

std::vector<glm::dvec3> exact_positions(const mesh& part, const pose& nodes) {
    const std::vector<glm::dmat4> matrices = exact_palette(part, nodes);
    const source_weights& source = part.source;
    std::vector<glm::dvec3> skinned(part.positions.size());
    for (std::size_t vertex = 0; vertex < skinned.size(); ++vertex) {
        const glm::dvec4 rest(glm::dvec3(part.positions[vertex]), 1.0);
        glm::dvec4 sum(0.0);
        double total = 0;
        for (std::size_t n = vertex * source.per_vertex; n < (vertex + 1) * source.per_vertex; ++n) {
            const float weight = source.values[n];
            if (!std::isnormal(weight) || weight < 0) continue;
            sum += matrices[source.joints[n]] * rest * static_cast<double>(weight);
            total += static_cast<double>(weight);
        }
        skinned[vertex] = glm::dvec3(total > 0 ? sum / total : matrices[0] * rest);
    }
    return skinned;
}

std::vector<std::uint32_t> wound_indices(const mesh& part, const pose& nodes) {
    const std::vector<bool> mirrored = mirrored_triangles(part, nodes);
    std::vector<std::uint32_t> indices = part.indices;
    for (std::size_t n = 0; n < mirrored.size(); ++n) {
        if (mirrored[n] != (n < part.reversed.size() && part.reversed[n]))
            std::swap(indices[3 * n + 1], indices[3 * n + 2]);
    }
    return indices;
}

void wind_for_node_pose(character& who) {
    const pose nodes = node_pose(who);
    for (mesh& part : who.meshes) {
        part.indices = wound_indices(part, nodes);
        part.reversed = mirrored_triangles(part, nodes);
    }
}

std::vector<const clip*> playable_clips(const character& who) {
    const std::vector<bool> followed = nodes_followed(who.meshes, who.nodes);
    std::vector<const clip*> playable;
    for (const clip& motion : who.clips) {
        if (!motion.channels.empty() && flaw_of(motion, followed).empty()) playable.push_back(&motion);
    }
    return playable;
}

std::vector<std::string> clip_flaws(const character& who) {
    const std::vector<bool> followed = nodes_followed(who.meshes, who.nodes);
    std::vector<std::string> flaws;
    for (const clip& motion : who.clips) {
        if (std::string flaw = flaw_of(motion, followed); !flaw.empty()) flaws.push_back(std::move(flaw));
    }
    return flaws;
}

const clip& find_clip(const character& who, const std::string& name) {
    const auto found = std::ranges::find(who.clips, name, &clip::name);
    if (found == who.clips.end()) throw_unknown_name("clip", name, names_of(who.clips));
    const std::string flaw = flaw_of(*found, nodes_followed(who.meshes, who.nodes));
    if (!flaw.empty()) throw std::runtime_error(flaw);
    return *found;
}

std::size_t find_node(const character& who, const std::string& name) {
    // Exporters give a mesh's node the name of a joint often enough, and it is the joint that is meant.
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        for (const std::size_t joint : part.skeleton) {
            if (who.nodes[joint].name == name) return joint;
        }
    }
    const auto found = std::ranges::find(who.nodes, name, &node::name);
    if (found == who.nodes.end()) throw_unknown_name("joint", name, names_of(who.nodes));
    return static_cast<std::size_t>(found - who.nodes.begin());
}

}  // namespace rigcoat::conformance
