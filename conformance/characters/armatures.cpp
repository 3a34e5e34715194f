#include "characters/armatures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "characters/hierarchy.hpp"
#include "characters/mesh_streams.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace {

/// The joint that takes another's place.
struct twin {
    std::size_t kept = 0;
    glm::dmat4 frame{1.0};    ///< from the other's space to this one's
    bool same_space = false;  ///< their own transforms mean the same, so one's keys suit the other
};

bool is_below(const std::vector<node>& nodes, std::size_t at, std::size_t top) {
    while (at != top && nodes[at].parent >= 0) at = static_cast<std::size_t>(nodes[at].parent);
    return at == top;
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

class twin_finder {
public:
    explicit twin_finder(character& who)
        : who_(who), world_(node_pose(who)), listed_(who.nodes.size()), settled_(who.nodes.size()) {
        const std::vector<bool> weighted = weighted_joints(who);
        for (std::size_t at = 0; at < weighted.size(); ++at) {
            if (weighted[at])
                tolerance_ = std::max(tolerance_, 1e-3 * glm::length(glm::dvec3(world_[at][3])));
        }
    }

    /// Each joint that has a twin is hung from it, so that whatever is below follows.
    std::map<std::size_t, twin> find() && {
        for (const mesh* part : most_animated_first(who_)) {
            for (const auto& [joint, kept] : pairs_in(*part)) {
                if (twins_.contains(kept) || settled_[joint] || is_below(who_.nodes, kept, joint)) continue;
                const twin& found =
                    twins_[joint] = {kept, glm::inverse(world_[kept]) * world_[joint],
                                     alike(world_[joint], world_[kept]) && alike(above(joint), above(kept))};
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
    [[nodiscard]] glm::dmat4 above(std::size_t at) const {
        return who_.nodes[at].parent < 0 ? who_.placement
                                         : world_[static_cast<std::size_t>(who_.nodes[at].parent)];
    }

    [[nodiscard]] bool alike(const glm::dmat4& a, const glm::dmat4& b) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (glm::distance(a[axis], b[axis]) > 1e-3 * glm::length(a[axis])) return false;
        }
        return glm::distance(a[3], b[3]) <= tolerance_;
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
    std::vector<channel> channels;
    for (channel& track : motion.channels) {
        if (const auto found = twins.find(track.node); found != twins.end()) {
            track.node = found->second.kept;
            if (!found->second.same_space || !driven.emplace(track.node, track.path).second) continue;
        }
        channels.push_back(std::move(track));
    }
    if (channels.empty() && !motion.channels.empty())
        motion.flaws.push_back(
            {std::nullopt, "it moves only a copy of the skeleton whose joints have other axes"});
    motion.channels = std::move(channels);
}

}  // namespace

void join_armatures(character& who) {
    const std::map<std::size_t, twin> twins = twin_finder(who).find();
    if (twins.empty()) return;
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
