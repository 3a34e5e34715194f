// A file does not say where its bind shape stands. Its inverse bind matrices give the joints in each mesh's
// stored space, which may be Z-up, in centimetres or a quantiser's unit box, and its nodes may hold any
// pose. So one mesh of each skeleton is stood up by the node pose, and the others follow through the joints
// that they share with it. Only weighted joints have a say: a skin may list others with any matrix at all,
// since nothing shows it.

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "characters/hierarchy.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace {

/// What one joint says about where a mesh's stored space lies.
struct joint_vote {
    glm::dmat4 transform;
    std::size_t index;
};

bool is_invertible(const glm::dmat4& transform) {
    return std::isnormal(glm::determinant(transform));
}

double stored_extent(const mesh& part) {
    float largest = 0;
    for (const glm::vec3& p : part.positions)
        largest = std::max({largest, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
    return static_cast<double>(largest);
}

/// Whether two transforms move points within `extent` of the origin alike, to this share of that extent.
bool moves_alike(const glm::dmat4& a, const glm::dmat4& b, double extent, double share) {
    for (int column = 0; column < 3; ++column) {
        if (glm::distance(a[column], b[column]) > share * glm::length(a[column])) return false;
    }
    return glm::distance(a[3], b[3]) <= share * extent * glm::length(a[0]);
}

/// The greatest factor by which two transforms differ in the length of an axis.
double scale_ratio(const glm::dmat4& a, const glm::dmat4& b) {
    double greatest = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double ratio = glm::length(a[axis]) / glm::length(b[axis]);
        greatest = std::max({greatest, ratio, 1 / ratio});
    }
    return greatest;
}

bool same_axes(const glm::dmat4& a, const glm::dmat4& b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (glm::distance(glm::normalize(a[axis]), glm::normalize(b[axis])) > 1e-3) return false;
    }
    return true;
}

/// The first of the votes that most others agree with, and how many do.
std::pair<glm::dmat4, std::size_t> most_agreed(const std::vector<joint_vote>& votes, double extent) {
    std::pair<glm::dmat4, std::size_t> best{glm::dmat4(1.0), 0};
    for (const joint_vote& vote : votes) {
        const auto agreeing =
            static_cast<std::size_t>(std::ranges::count_if(votes, [&](const joint_vote& other) {
                return moves_alike(vote.transform, other.transform, extent, 1e-3);
            }));
        if (agreeing > best.second) best = {vote.transform, agreeing};
        if (2 * agreeing > votes.size()) break;
    }
    return best;
}

/// Turns each column onto its nearest axis, keeping its length and the image of `pivot`.
glm::dmat4 squared_up(const glm::dmat4& transform, const glm::dvec4& pivot) {
    glm::dmat3 left(transform);
    glm::dmat4 square(0.0);
    for (int round = 0; round < 3; ++round) {
        int column = 0;
        int row = 0;
        for (int n = 1; n < 9; ++n) {
            if (std::abs(left[n / 3][n % 3]) <= std::abs(left[column][row])) continue;
            column = n / 3;
            row = n % 3;
        }
        if (left[column][row] == 0) return transform;
        square[column][row] = std::copysign(glm::length(transform[column]), left[column][row]);
        for (int n = 0; n < 3; ++n) left[column][n] = left[n][row] = 0;
    }
    square[3] = transform * pivot - square * pivot;
    return square;
}

/// The meshes of one skin, which store their positions in one space.
struct skin_group {
    struct joint {
        std::size_t node;
        glm::dmat4 inverse_bind;
    };
    std::vector<joint> weighted, weightless;
    std::size_t holder = 0;  ///< the first mesh's node
    double extent = 0;
};

/// Those with the most weighted joints first, as they most likely hold the root and join the others.
std::vector<skin_group> skin_groups(const character& who) {
    std::map<std::ptrdiff_t, skin_group> by_skin;
    std::set<std::tuple<std::ptrdiff_t, std::size_t, bool>> seen;
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        const std::ptrdiff_t key = part.skin >= 0 ? part.skin - INT_MAX : &part - who.meshes.data();
        skin_group& group = by_skin.try_emplace(key, skin_group{{}, {}, part.node}).first->second;
        group.extent = std::max(group.extent, stored_extent(part));
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            if (!is_invertible(part.inverse_bind[n]) ||
                !seen.emplace(key, part.skeleton[n], part.weighs(n)).second)
                continue;
            (part.weighs(n) ? group.weighted : group.weightless)
                .push_back({part.skeleton[n], part.inverse_bind[n]});
        }
    }
    std::vector<skin_group> groups;
    for (auto& entry : by_skin) groups.push_back(std::move(entry.second));
    std::ranges::stable_sort(groups, std::greater{},
                             [](const skin_group& one) { return one.weighted.size(); });
    return groups;
}

using transforms_by_node = std::multimap<std::size_t, glm::dmat4>;

bool any_has_axes_of(const glm::dmat4& transform, const transforms_by_node& all, std::size_t joint) {
    const auto [first, last] = all.equal_range(joint);
    return std::any_of(first, last, [&](const auto& one) { return same_axes(one.second, transform); });
}

class bind_solver {
public:
    bind_solver(const character& who, const transforms_by_node& claims)
        : who_(who),
          claims_(claims),
          order_(parents_first(who.nodes)),
          posed_(node_pose(who)),
          bound_(posed_),
          states_(who.nodes.size()),
          depth_(who.nodes.size()),
          children_(who.nodes.size()) {
        for (const std::size_t at : order_) {
            if (who.nodes[at].parent < 0) continue;
            depth_[at] = depth_[parent_of(at)] + 1;
            children_[parent_of(at)].push_back(at);
        }
    }

    pose solve() && {
        std::vector<skin_group> waiting = skin_groups(who_);
        for (const skin_group& group : waiting) {
            for (const auto& [joint, inverse_bind] : group.weighted)
                stored_.emplace(joint, glm::inverse(inverse_bind));
        }
        while (!waiting.empty()) {
            auto next = std::ranges::find_if(waiting, [&](const skin_group& group) {
                return std::ranges::any_of(group.weighted,
                                           [&](const auto& one) { return states_[one.node] == known; });
            });
            if (next == waiting.end()) {
                follow_known_joints();
                next = waiting.begin();
            }
            adopt(*next, place(*next));
            waiting.erase(next);
        }
        follow_known_joints();
        return std::move(bound_);
    }

private:
    enum state : std::uint8_t { as_posed, below_known, known };

    /// Where a weightless joint's inverse bind matrix puts it.
    struct hint {
        glm::dmat4 bound{1.0};
        bool seconded = false;  ///< a skin that weighs the joint gives it the same axes
    };

    [[nodiscard]] std::size_t parent_of(std::size_t at) const {
        return static_cast<std::size_t>(who_.nodes[at].parent);
    }

    /// The votes of the weighted joints that are at least this sure, those nearest the root first.
    [[nodiscard]] std::vector<joint_vote> votes_of(const skin_group& group, state least) const {
        std::vector<joint_vote> votes;
        for (std::size_t n = 0; n < group.weighted.size(); ++n) {
            const auto& [joint, inverse_bind] = group.weighted[n];
            const glm::dmat4 transform = bound_[joint] * inverse_bind;
            if (states_[joint] >= least && is_invertible(transform)) votes.push_back({transform, n});
        }
        std::ranges::sort(votes, {}, [&](const joint_vote& vote) {
            const std::size_t joint = group.weighted[vote.index].node;
            return std::pair(depth_[joint], joint);
        });
        return votes;
    }

    [[nodiscard]] glm::dmat4 place(const skin_group& group) const {
        const double extent = group.extent;
        for (const state least : {known, below_known}) {
            if (const auto shared = votes_of(group, least); !shared.empty())
                return most_agreed(shared, extent).first;
        }
        const std::vector<joint_vote> votes = votes_of(group, as_posed);
        if (votes.empty()) return who_.placement;
        const auto [agreed, agreeing] = most_agreed(votes, extent);
        if (2 * agreeing > votes.size() && moves_alike(agreed, votes[0].transform, extent, 1e-3))
            return agreed;

        const glm::dvec4 pivot = glm::inverse(group.weighted[votes[0].index].inverse_bind)[3];
        const glm::dmat4 upright = squared_up(votes[0].transform, pivot);
        const auto sized_as_root = [&](const glm::dmat4& other) {
            return scale_ratio(other, upright) < 1.01;
        };
        if (!std::ranges::all_of(votes, sized_as_root, &joint_vote::transform)) {
            // Sliders have scaled and moved the joints, so the root is sure only of which way the axes lie.
            for (glm::dmat4 usual : {who_.placement, posed_[group.holder]}) {
                for (int axis = 0; axis < 3; ++axis)
                    usual[axis] = glm::length(usual[axis]) * glm::normalize(upright[axis]);
                if (scale_ratio(usual, upright) < 3 &&
                    glm::distance(usual * pivot, upright * pivot) < 0.25 * extent * glm::length(usual[0]))
                    return usual;
            }
            if (2 * agreeing > votes.size() && !sized_as_root(agreed)) return agreed;
        }
        // The nodes hold a pose. The root joint still gives the scale and, roughly, which way is up.
        if (moves_alike(upright, votes[0].transform, extent, 1e-4)) return votes[0].transform;
        for (const glm::dmat4& usual : {who_.placement, posed_[group.holder]}) {
            glm::dmat4 moved = upright;
            moved[3] = usual[3];
            if (moves_alike(moved, usual, extent, 0.01) && moves_alike(upright, usual, extent, 0.5))
                return usual;
        }
        return upright;
    }

    void adopt(const skin_group& group, const glm::dmat4& transform) {
        for (const auto& [joint, inverse_bind] : group.weighted) {
            if (std::exchange(states_[joint], known) != known)
                bound_[joint] = transform * glm::inverse(inverse_bind);
        }
        for (const auto& [joint, inverse_bind] : group.weightless) {
            const glm::dmat4 stored = glm::inverse(inverse_bind), bound = transform * stored;
            const bool seconded =
                any_has_axes_of(stored, stored_, joint) || any_has_axes_of(bound, claims_, joint);
            if (!hints_.contains(joint) || (seconded && !hints_[joint].seconded))
                hints_[joint] = {bound, seconded};
        }
    }

    /// Whether a node is where its hint has it, if its parent is bound like this.
    [[nodiscard]] bool lands_on_hint(std::size_t at, const glm::dmat4& parent) const {
        const auto found = hints_.find(at);
        const glm::dmat4 hung = parent * local_transform(who_.nodes[at]);
        return found != hints_.end() && scale_ratio(found->second.bound, hung) < 1.01 &&
               glm::distance(found->second.bound[3], hung[3]) < 0.01 * glm::distance(hung[3], parent[3]);
    }

    /// The other nodes hang from the known joints, and so keep any turn of the node pose. A weightless
    /// joint's hint undoes that turn only if something else bears it out: a skin that weighs the joint, or a
    /// child that is in place with the hint and out of place without it.
    void follow_known_joints() {
        for (const std::size_t at : order_) {
            if (states_[at] == known || who_.nodes[at].parent < 0 || states_[parent_of(at)] == as_posed)
                continue;
            states_[at] = below_known;
            const glm::dmat4 hung = bound_[at] = bound_[parent_of(at)] * local_transform(who_.nodes[at]);
            if (!lands_on_hint(at, bound_[parent_of(at)])) continue;
            const hint& offered = hints_.at(at);
            const auto bears_out = [&](std::size_t child) {
                return lands_on_hint(child, offered.bound) && !lands_on_hint(child, hung);
            };
            if (offered.seconded || std::ranges::any_of(children_[at], bears_out)) bound_[at] = offered.bound;
        }
    }

    const character& who_;
    const transforms_by_node& claims_;
    std::vector<std::size_t> order_;
    pose posed_;
    pose bound_;
    std::vector<state> states_;
    std::vector<std::size_t> depth_;
    std::vector<std::vector<std::size_t>> children_;
    transforms_by_node stored_;  ///< the weighted joints, in each skin's stored space
    std::map<std::size_t, hint> hints_;
};

}  // namespace

pose bind_pose(const character& who, const transforms_by_node& claims) {
    return bind_solver(who, claims).solve();
}

glm::dmat4 bind_transform(const character& who, const mesh& part) {
    const std::vector<glm::dmat4> matrices = exact_palette(part, bind_pose(who));
    std::vector<joint_vote> votes;
    for (std::size_t n = 0; n < matrices.size(); ++n) {
        if ((part.weighs(n) && is_invertible(matrices[n])) || !part.skinned)
            votes.push_back({matrices[n], n});
    }
    return votes.empty() ? who.placement : most_agreed(votes, stored_extent(part)).first;
}

}  // namespace rigcoat::conformance
