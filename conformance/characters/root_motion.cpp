#include "characters/root_motion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/shelter/frame.hpp>

#include "characters/hierarchy.hpp"

namespace rigcoat::conformance {
namespace {

double within_half_turn(double radians) {
    return std::remainder(radians, 2 * std::numbers::pi);
}

/// The first node on the way down to most of the skin that has skin of its own, or at which that way forks.
std::size_t find_hips(const character& who) {
    std::vector<std::size_t> own(who.nodes.size());
    for (const mesh& part : who.meshes) {
        // A record's first joint is its heaviest.
        for (const packed_weights& record : part.weights)
            own[part.skeleton[record.joints[0]]] += part.skinned ? 1 : 0;
    }
    const std::vector<std::size_t> order = parents_first(who.nodes);
    std::vector<std::size_t> carried = own;
    for (auto at = order.rbegin(); at != order.rend(); ++at) {
        if (who.nodes[*at].parent >= 0)
            carried[static_cast<std::size_t>(who.nodes[*at].parent)] += carried[*at];
    }
    std::size_t hips = *std::ranges::max_element(order, {}, [&](std::size_t at) { return carried[at]; });
    const std::size_t all = carried[hips];
    for (const std::size_t at : order) {
        if (who.nodes[at].parent == static_cast<int>(hips) && 2 * carried[at] > all && 50 * own[hips] < all)
            hips = at;
    }
    return hips;
}

}  // namespace

root_motion::root_motion(const character& who, const pose& still)
    : who_(who),
      rest_(still),
      weighted_(weighted_joints(who)),
      hips_(find_hips(who)),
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
        roams_ = away > 0.12 * size_ ||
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
