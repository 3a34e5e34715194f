#include "characters/armatures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "characters/gltf.hpp"
#include "characters/hierarchy.hpp"
#include "characters/mesh_streams.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace {

/// The joint that takes another's place.
struct twin {
    std::size_t kept = 0;
    glm::dmat4 frame{1.0};  ///< from the other's space to this one's
    /// From the space of the other's parent to that of this one's, if the other's keys can be made to suit
    /// it.
    std::optional<node> keys_frame{};
    int hung_from = -1;  ///< the other's parent in the file
};

bool is_below(const std::vector<node>& nodes, std::size_t at, std::size_t top) {
    while (at != top && nodes[at].parent >= 0) at = static_cast<std::size_t>(nodes[at].parent);
    return at == top;
}

/// The transform of a node's parent.
glm::dmat4 above(const character& who, const pose& world, std::size_t at) {
    return who.nodes[at].parent < 0 ? who.placement : world[static_cast<std::size_t>(who.nodes[at].parent)];
}

/// Whether a channel ever takes its node out of the node pose. Baked clips have keys for every node.
bool moves(const channel& track, node still) {
    split_matrix(still);
    const glm::dquat& turn = still.rotation;
    return std::ranges::any_of(key_values(track), [&](const glm::dvec4& key) {
        if (track.path == channel::target::rotation)
            return std::abs(glm::dot(glm::normalize(key), glm::dvec4(turn.x, turn.y, turn.z, turn.w))) <
                   1 - 1e-9;
        const glm::dvec3& own = track.path == channel::target::scale ? still.scale : still.translation;
        return glm::distance(glm::dvec3(key), own) > 1e-6 * (1 + glm::length(own));
    });
}

/// The skinned meshes, those whose joints have the most channels first.
std::vector<const mesh*> most_animated_first(const character& who) {
    std::vector<std::ptrdiff_t> channels(who.nodes.size());
    for (const clip& motion : who.clips) {
        for (const channel& track : motion.channels) ++channels[track.node];
    }
    std::multimap<std::ptrdiff_t, const mesh*> ranked;
    for (const mesh& part : who.meshes) {
        std::ptrdiff_t count = 0;
        for (const std::size_t joint : part.skeleton) count += channels[joint];
        if (part.skinned) ranked.emplace(-count, &part);
    }
    std::vector<const mesh*> order;
    for (const auto& entry : ranked) order.push_back(entry.second);
    return order;
}

/// For each skinned mesh, the height of its figure: the longest side of the box round it and the meshes near
/// it.
std::map<const mesh*, double> figure_heights(const character& who, const pose& world) {
    struct box {
        glm::dvec3 low{std::numeric_limits<double>::max()}, high = -low;
        [[nodiscard]] box with(const box& other) const {
            return {glm::min(low, other.low), glm::max(high, other.high)};
        }
        [[nodiscard]] double side() const {
            return std::max({high.x - low.x, high.y - low.y, high.z - low.z});
        }
    };
    std::vector<std::pair<const mesh*, box>> boxes;
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        const std::vector<glm::dvec3> points = exact_positions(part, world);
        box round;
        for (const std::size_t vertex : part.indices) round = round.with({points[vertex], points[vertex]});
        boxes.emplace_back(&part, round);
    }
    std::map<const mesh*, double> heights;
    for (const auto& [part, own] : boxes) {
        box figure = own;
        for (const auto& [neighbour, other] : boxes) {
            if (own.with(other).side() <= 2 * (own.side() + other.side())) figure = figure.with(other);
        }
        heights[part] = figure.side();
    }
    return heights;
}

class twin_finder {
public:
    explicit twin_finder(character& who)
        : who_(who), world_(node_pose(who)), listed_(who.nodes.size()), settled_(who.nodes.size()) {}

    /// Each joint that has a twin is hung from it, so that whatever is below follows.
    std::map<std::size_t, twin> find() && {
        const std::map<const mesh*, double> heights = figure_heights(who_, world_);
        for (const mesh* part : most_animated_first(who_)) {
            tolerance_ = 1e-3 * heights.at(part);
            for (const auto& [joint, kept] : pairs_in(*part)) {
                if (twins_.contains(kept) || settled_[joint] || is_below(who_.nodes, kept, joint)) continue;
                const twin& found = twins_[joint] = {kept, glm::inverse(world_[kept]) * world_[joint],
                                                     keys_frame(joint, kept), who_.nodes[joint].parent};
                who_.nodes[joint] = {
                    .name = who_.nodes[joint].name, .parent = static_cast<int>(kept), .matrix = found.frame};
                settled_[joint] = settled_[kept] = true;
            }
            for (std::size_t n = 0; n < part->skeleton.size(); ++n) {
                constexpr std::size_t most_namesakes = 64;
                const std::size_t joint = part->skeleton[n];
                std::vector<std::size_t>& namesakes = by_name_[who_.nodes[joint].name];
                if (!listed_[joint] && namesakes.size() < most_namesakes) namesakes.push_back(joint);
                listed_[joint] = true;
                if (part->weighs(n)) settled_[joint] = true;
            }
        }
        return std::move(twins_);
    }

private:
    [[nodiscard]] bool alike(const glm::dmat4& a, const glm::dmat4& b) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (glm::distance(a[axis], b[axis]) > 1e-3 * glm::length(a[axis])) return false;
        }
        return glm::distance(a[3], b[3]) <= tolerance_;
    }

    /// Keys carry over between joints with the same axes, whose parents differ by a move, a turn and an even
    /// scale.
    [[nodiscard]] std::optional<node> keys_frame(std::size_t joint, std::size_t kept) const {
        if (!alike(world_[joint], world_[kept])) return std::nullopt;
        const glm::dmat4 from = above(who_, world_, joint), to = above(who_, world_, kept);
        if (alike(from, to)) return node{};
        node frame{.name = "", .matrix = glm::inverse(to) * from};
        split_matrix(frame);
        frame.scale = glm::dvec3(frame.scale.y);
        return alike(from, to * local_transform(frame)) ? std::optional(frame) : std::nullopt;
    }

    /// A mesh's joints with their twins among those of earlier meshes. If a weighted joint has namesakes and
    /// all stand elsewhere, this is another figure, and there are none.
    std::map<std::size_t, std::size_t> pairs_in(const mesh& part) {
        std::map<std::size_t, std::size_t> pairs;
        bool any_weighted = false;
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            const std::size_t joint = part.skeleton[n];
            if (settled_[joint] || (listed_[joint] && !part.weighs(n))) continue;
            bool elsewhere = false;
            for (const std::size_t other : by_name_[who_.nodes[joint].name]) {
                // One skin may list both armatures, but a joint below its namesake there is a joint of its
                // own.
                if (twins_.contains(other) || (listed_[joint] && is_below(who_.nodes, joint, other)))
                    continue;
                elsewhere = glm::distance(world_[joint][3], world_[other][3]) > tolerance_ ||
                            !std::isnormal(glm::determinant(world_[other]));
                if (elsewhere) continue;
                pairs[joint] = other;
                any_weighted = any_weighted || part.weighs(n);
                break;
            }
            if (elsewhere && part.weighs(n)) return {};
        }
        if (!any_weighted) pairs.clear();
        return pairs;
    }

    character& who_;
    pose world_;
    double tolerance_ = 0;
    std::vector<bool> listed_;   ///< in an earlier mesh's palette
    std::vector<bool> settled_;  ///< weighed by an earlier mesh, or one of a pair
    std::map<std::string, std::vector<std::size_t>> by_name_;
    std::map<std::size_t, twin> twins_;
};

/// A joint that gave way to its twin no longer follows the nodes that it hung from, such as its armature's
/// own. Copies of those go above the twin, and take their keys in each clip that does not move the twin's
/// own.
void hand_over_carriers(character& who, const twin& pair, const std::map<std::size_t, twin>& twins) {
    std::vector<std::size_t> carriers;  // lowest first
    int fork = pair.hung_from;
    for (; fork >= 0; fork = who.nodes[carriers.back()].parent) {
        const auto at = static_cast<std::size_t>(fork);
        if (twins.contains(at) || is_below(who.nodes, pair.kept, at)) break;
        carriers.push_back(at);
    }
    if (carriers.empty()) return;
    std::set<std::size_t> rivals;
    for (int link = who.nodes[pair.kept].parent; link >= 0;) {
        const auto at = static_cast<std::size_t>(link);
        if (is_below(who.nodes, carriers.back(), at)) break;
        rivals.insert(at);
        link = who.nodes[at].parent;
    }

    std::map<std::size_t, std::size_t> copies;
    for (std::size_t n = 0; n < carriers.size(); ++n)
        copies[carriers[n]] = who.nodes.size() + carriers.size() - n;
    bool needed = false;
    for (clip& motion : who.clips) {
        const auto moves_any = [&](const auto& nodes) {
            return std::ranges::any_of(motion.channels, [&](const channel& track) {
                return nodes.contains(track.node) && moves(track, who.nodes[track.node]);
            });
        };
        if (moves_any(rivals)) continue;
        for (clip::flaw& flaw : motion.flaws) {
            if (flaw.node && copies.contains(*flaw.node)) flaw.node = pair.kept;
        }
        if (!moves_any(copies)) continue;
        needed = true;
        for (std::size_t n = motion.channels.size(); n-- > 0;) {
            const auto copy = copies.find(motion.channels[n].node);
            if (copy != copies.end())
                motion.channels.emplace_back(channel(motion.channels[n])).node = copy->second;
        }
    }
    if (!needed) return;
    if (who.nodes.size() + carriers.size() + 2 > max_nodes)
        throw std::runtime_error("its armatures, once joined, are over the limit of " +
                                 std::to_string(max_nodes) + " nodes");

    // A node before the copies leads into their space, and one after them leads back.
    const pose world = node_pose(who);
    const glm::dmat4 home = above(who, world, pair.kept);
    const auto insert = [&](node added) {
        added.name = who.nodes[carriers.front()].name;
        added.parent = std::exchange(who.nodes[pair.kept].parent, static_cast<int>(who.nodes.size()));
        who.nodes.push_back(std::move(added));
    };
    insert({.name = "", .matrix = glm::inverse(home) * above(who, world, carriers.back())});
    for (auto at = carriers.rbegin(); at != carriers.rend(); ++at) insert(who.nodes[*at]);
    insert({.name = "", .matrix = glm::inverse(world[carriers.front()]) * home});
}

/// Puts a channel's keys below one more transform, whose scale is even.
void transform_keys(channel& track, const node& frame) {
    const glm::dmat4 matrix = local_transform(frame);
    for (std::size_t n = 0; n < track.values.size(); ++n) {
        glm::dvec4& key = track.values[n];
        if (track.path == channel::target::translation) {
            const bool tangent = track.between == channel::interpolation::cubic && n % 3 != 1;
            key = matrix * glm::dvec4(glm::dvec3(key), tangent ? 0 : 1);
        } else if (track.path == channel::target::rotation) {
            const glm::dquat turn = frame.rotation * glm::dquat(key.w, glm::dvec3(key));
            key = {turn.x, turn.y, turn.z, turn.w};
        } else {
            key *= frame.scale.x;
        }
    }
}

/// Gives the kept joints the keys of their twins, where they have none of their own.
void hand_over_channels(clip& motion, const std::map<std::size_t, twin>& twins) {
    std::set<std::pair<std::size_t, channel::target>> driven;
    for (const channel& track : motion.channels) driven.emplace(track.node, track.path);
    for (clip::flaw& flaw : motion.flaws) {
        const auto found = flaw.node ? twins.find(*flaw.node) : twins.end();
        if (found == twins.end()) continue;
        const auto own = driven.lower_bound({found->second.kept, channel::target{}});
        if (own == driven.end() || own->first != found->second.kept) flaw.node = found->second.kept;
    }
    std::set<std::size_t> kept;
    for (const auto& entry : twins) kept.insert(entry.second.kept);
    bool lost = false;
    std::vector<channel> channels;
    for (channel& track : motion.channels) {
        if (const auto found = twins.find(track.node); found != twins.end()) {
            track.node = found->second.kept;
            const std::optional<node>& frame = found->second.keys_frame;
            lost = lost || !frame;
            if (!frame || !driven.emplace(track.node, track.path).second) continue;
            transform_keys(track, *frame);
        }
        channels.push_back(std::move(track));
    }
    if (lost &&
        std::ranges::none_of(channels, [&](const channel& track) { return kept.contains(track.node); }))
        motion.flaws.push_back(
            {std::nullopt, "it moves only a copy of the skeleton whose joints have other axes"});
    motion.channels = std::move(channels);
}

}  // namespace

void join_armatures(character& who) {
    const std::map<std::size_t, twin> twins = twin_finder(who).find();
    if (twins.empty()) return;
    for (const auto& entry : twins) hand_over_carriers(who, entry.second, twins);
    for (clip& motion : who.clips) hand_over_channels(motion, twins);
    for (mesh& part : who.meshes) {
        if (!part.skinned) continue;
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            const auto found = twins.find(part.skeleton[n]);
            if (found == twins.end()) continue;
            part.skeleton[n] = static_cast<std::uint16_t>(found->second.kept);
            part.inverse_bind[n] = found->second.frame * part.inverse_bind[n];
        }
        pack_weights(part);  // ties are settled by skeleton joint
    }
}

}  // namespace rigcoat::conformance
