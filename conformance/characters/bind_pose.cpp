// A file does not say where its bind shape stands. Its inverse bind matrices give the joints in each mesh's
// stored space, which may be Z-up, in centimetres or a quantiser's unit box, and its nodes may hold any
// pose. So one mesh of each skeleton is stood up by the node pose, and the others follow through the joints
// that they share with it.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "characters/hierarchy.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace {

/// What one joint says about where a mesh's stored space lies.
struct joint_vote {
    glm::dmat4 transform;
    std::size_t palette_index;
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

class bind_solver {
public:
    explicit bind_solver(const character& who)
        : who_(who),
          order_(parents_first(who.nodes)),
          posed_(node_pose(who)),
          bound_(posed_),
          known_(who.nodes.size()),
          depth_(who.nodes.size()) {
        for (const std::size_t at : order_) {
            if (who.nodes[at].parent >= 0) depth_[at] = depth_[parent_of(at)] + 1;
        }
    }

    pose solve() && {
        // The largest palette first, as it most likely holds the root and joins the others.
        std::vector<const mesh*> waiting;
        for (const mesh& part : who_.meshes) {
            if (part.skinned) waiting.push_back(&part);
        }
        std::ranges::sort(waiting, {},
                          [](const mesh* part) { return std::pair(-std::ssize(part->skeleton), part); });
        for (const mesh* part : waiting) adopt(*part, place(*part));

        for (const std::size_t at : order_) {
            if (known_[at] || who_.nodes[at].parent < 0) continue;
            bound_[at] = bound_[parent_of(at)] * local_transform(who_.nodes[at]);
        }
        return std::move(bound_);
    }

private:
    [[nodiscard]] std::size_t parent_of(std::size_t at) const {
        return static_cast<std::size_t>(who_.nodes[at].parent);
    }

    /// The votes of the mesh's joints, those nearest the root first.
    [[nodiscard]] std::vector<joint_vote> votes_of(const mesh& part, bool only_known) const {
        std::vector<joint_vote> votes;
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            const std::size_t joint = part.skeleton[n];
            const glm::dmat4 transform = bound_[joint] * part.inverse_bind[n];
            if ((known_[joint] || !only_known) && is_invertible(transform)) votes.push_back({transform, n});
        }
        std::ranges::sort(votes, {}, [&](const joint_vote& vote) {
            const std::size_t joint = part.skeleton[vote.palette_index];
            return std::array{depth_[joint], joint, vote.palette_index};
        });
        return votes;
    }

    [[nodiscard]] glm::dmat4 place(const mesh& part) const {
        if (const auto same = by_skin_.find(part.skin); same != by_skin_.end()) return same->second;
        const double extent = stored_extent(part);
        if (const auto shared = votes_of(part, true); !shared.empty())
            return most_agreed(shared, extent).first;

        const std::vector<joint_vote> votes = votes_of(part, false);
        if (votes.empty()) return who_.placement;
        const auto [agreed, agreeing] = most_agreed(votes, extent);
        if (2 * agreeing > votes.size() && moves_alike(agreed, votes[0].transform, extent, 1e-3))
            return agreed;

        // The nodes hold a pose. The root joint still gives the scale and, roughly, which way is up.
        const std::size_t root = votes[0].palette_index;
        const glm::dmat4 upright = squared_up(votes[0].transform, glm::inverse(part.inverse_bind[root])[3]);
        if (moves_alike(upright, votes[0].transform, extent, 1e-4)) return votes[0].transform;
        for (const glm::dmat4& usual : {who_.placement, posed_[part.node]}) {
            glm::dmat4 moved = upright;
            moved[3] = usual[3];
            if (moves_alike(moved, usual, extent, 0.01) && moves_alike(upright, usual, extent, 0.5))
                return usual;
        }
        return upright;
    }

    void adopt(const mesh& part, const glm::dmat4& transform) {
        if (part.skin >= 0) by_skin_.emplace(part.skin, transform);
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            const std::size_t joint = part.skeleton[n];
            if (known_[joint] || !is_invertible(part.inverse_bind[n])) continue;
            bound_[joint] = transform * glm::inverse(part.inverse_bind[n]);
            known_[joint] = true;
        }
    }

    const character& who_;
    std::vector<std::size_t> order_;
    pose posed_;
    pose bound_;
    std::vector<bool> known_;
    std::vector<std::size_t> depth_;
    std::map<int, glm::dmat4> by_skin_;
};

}  // namespace

pose bind_pose(const character& who) {
    return bind_solver(who).solve();
}

glm::dmat4 bind_transform(const character& who, const mesh& part) {
    const std::vector<glm::dmat4> matrices = exact_palette(part, bind_pose(who));
    std::vector<joint_vote> votes;
    for (std::size_t n = 0; n < matrices.size(); ++n) {
        if (is_invertible(matrices[n]) || !part.skinned) votes.push_back({matrices[n], n});
    }
    return votes.empty() ? who.placement : most_agreed(votes, stored_extent(part)).first;
}

}  // namespace rigcoat::conformance
