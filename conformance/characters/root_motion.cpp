#include "characters/root_motion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/shelter/frame.hpp>

#include "characters/hierarchy.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance {
namespace {

double within_half_turn(double radians) {
    return std::remainder(radians, 2 * std::numbers::pi);
}

/// The share of the avatar's size past which a move is travel, and no longer sway.
constexpr double sway = 0.12;

/// The area of skin that each node moves by its own weights.
std::vector<double> own_skin(const character& who, const pose& rest) {
    std::vector<double> own(who.nodes.size());
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        const std::vector<glm::dvec3> points = exact_positions(part, rest);
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            const auto corners = std::span(part.indices).subspan(first, 3);
            const glm::dvec3& from = points[corners[0]];
            const double area =
                glm::length(glm::cross(points[corners[1]] - from, points[corners[2]] - from)) / 2;
            for (const std::size_t vertex : corners) {
                const vertex_weights all = influences_of(part, vertex);
                for (std::size_t slot = 0; slot < all.count; ++slot)
                    own[part.skeleton[all.joints[slot]]] += area / 3 * all.weights[slot] / 65535;
            }
        }
    }
    return own;
}

/// The nodes that each carry most of the skin, from the first with skin of its own downwards. There is at
/// least one.
std::vector<std::size_t> trunk_of(const character& who, const pose& rest) {
    const std::vector<double> own = own_skin(who, rest);
    const std::vector<std::size_t> order = parents_first(who.nodes);
    std::vector<double> carried = own;
    for (auto at = order.rbegin(); at != order.rend(); ++at) {
        if (who.nodes[*at].parent >= 0)
            carried[static_cast<std::size_t>(who.nodes[*at].parent)] += carried[*at];
    }
    std::vector<std::size_t> trunk{
        *std::ranges::max_element(order, {}, [&](std::size_t at) { return carried[at]; })};
    const double all = carried[trunk[0]];
    for (const std::size_t at : order) {
        if (who.nodes[at].parent != static_cast<int>(trunk.back()) || 2 * carried[at] <= all) continue;
        if (50 * own[trunk[0]] < all) trunk.clear();
        trunk.push_back(at);
    }
    return trunk;
}

/// The top of the trunk, unless the clip takes a lower node far from its parent. That leaves the skin above
/// it behind, as it does a shadow or a stand on the root.
std::size_t find_hips(const character& who, const pose& rest, const clip& motion, double size) {
    const std::vector<std::size_t> trunk = trunk_of(who, rest);
    auto hips = trunk.begin();
    for (const channel& track : motion.channels) {
        const auto moved = std::find(hips + 1, trunk.end(), track.node);
        if (moved == trunk.end() || track.path != channel::target::translation) continue;
        const auto is_far = [&](const glm::dvec3& key) {
            return glm::distance(rest[moved[-1]] * glm::dvec4(key, 1), rest[*moved][3]) > sway * size;
        };
        if (std::ranges::any_of(key_values(track), is_far)) hips = moved;
    }
    return *hips;
}

}  // namespace

root_motion::root_motion(const character& who, const pose& still)
    : who_(who),
      rest_(still),
      weighted_(weighted_joints(who)),
      to_map_(glm::mat3(to_map_axes({1, 0, 0}, who.up), to_map_axes({0, 1, 0}, who.up),
                        to_map_axes({0, 0, 1}, who.up))) {
    glm::dvec3 low(std::numeric_limits<double>::max()), high = -low;
    for (const mesh& part : who.meshes) {
        const std::vector<glm::dvec3> points = exact_positions(part, still);
        for (const std::uint32_t index : part.indices) {
            const glm::dvec3 point(to_map_ * glm::dvec4(points[index], 1));
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
    }
    size_ = std::max({high.x - low.x, high.y - low.y, high.z - low.z, 0.0});
    // The model's own origin serves, unless the avatar stands well aside of it or outside the map's heights,
    // which run from -1 m to 7 m.
    const double aside = std::max({low.x, low.y, -high.x, -high.y});
    if (size_ > 0 && aside > std::max(size_, 1.0) / 2) home_ = {glm::dvec2(low + high) / 2.0, 0};
    if (size_ > 0 && (low.z < -1 || high.z > 7)) home_.z = low.z;
}

root_motion::root_motion(const character& who, const clip& motion) : root_motion(who, node_pose(who)) {
    motion_ = &motion;
    hips_ = find_hips(who, rest_, motion, size_);
    // What lies above the hips may stay on the ground while they climb.
    for (int link = who.nodes[hips_].parent; link >= 0;
         link = who.nodes[static_cast<std::size_t>(link)].parent)
        weighted_[static_cast<std::size_t>(link)] = false;
    first_ = stance_in(clip_pose(who, motion, 0));
    last_ = stance_in(clip_pose(who, motion, motion.seconds));
    // The sway of a walk belongs to the pose, so only the drift is taken out, if that keeps the avatar near
    // home.
    const stance rest = stance_in(rest_);
    const auto steps = static_cast<int>(std::clamp(32 * motion.seconds, 8.0, 512.0));
    for (int step = 0; step <= steps && !roams_; ++step) {
        const double seconds = motion.seconds * step / steps;
        const stance now = stance_in(clip_pose(who, motion, seconds)), drift = drift_at(seconds);
        const double away = glm::distance(now.place, drift.place) + glm::distance(first_.place, rest.place);
        roams_ = away > sway * size_ ||
                 std::abs(within_half_turn(now.heading - drift.heading)) > glm::radians(30.0);
    }
}

root_motion::stance root_motion::stance_in(const pose& nodes) const {
    stance found{glm::dvec3(to_map_ * nodes[hips_][3])};
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        if (weighted_[at]) found.place.z = std::min(found.place.z, (to_map_ * nodes[at][3]).z);
    }
    const glm::dmat3 turn =
        glm::dmat3(to_map_ * nodes[hips_]) * glm::transpose(glm::dmat3(to_map_ * rest_[hips_]));
    found.heading = std::atan2(turn[0][1] - turn[1][0], turn[0][0] + turn[1][1]);
    return found;
}

root_motion::stance root_motion::drift_at(double seconds) const {
    const double share = motion_->seconds > 0 ? std::clamp(seconds / motion_->seconds, 0.0, 1.0) : 0;
    return {first_.place + share * (last_.place - first_.place),
            first_.heading + share * within_half_turn(last_.heading - first_.heading)};
}

root_motion::split_pose root_motion::at(double seconds) const {
    pose nodes = motion_ != nullptr ? clip_pose(who_, *motion_, seconds) : rest_;
    stance from, to;
    if (motion_ != nullptr) {
        from = roams_ ? stance_in(rest_) : first_;
        to = roams_ ? stance_in(nodes) : drift_at(seconds);
    }
    const glm::dmat4 there = glm::translate(glm::dmat4(1.0), to.place);
    const glm::dmat4 placement =
        glm::transpose(to_map_) *
        glm::translate(glm::rotate(there, to.heading - from.heading, glm::dvec3(0, 0, 1)),
                       home_ - from.place) *
        to_map_;
    const glm::dmat4 back = glm::inverse(placement);
    for (glm::dmat4& transform : nodes) transform = back * transform;
    return {placement, std::move(nodes)};
}

}  // namespace rigcoat::conformance
