#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "loops.hpp"

namespace rigcoat::inline v1::detail {

/// Closes a butt joint, by merging nodes until its sides have the same edges. Spec: WELD-34.
class weld_zipper {
public:
    /// `own` ascends, and `sides` has the side of each.
    weld_zipper(weld_nodes& nodes, weld_edges& edges, weld_edge_list own, std::vector<std::uint32_t> sides,
                std::size_t shape, const weld_rule& rule)
        : nodes_(nodes),
          edges_(edges),
          own_(std::move(own)),
          sides_(std::move(sides)),
          shape_(shape),
          touch_(std::int64_t{rule.max_distance} * rule.max_distance) {}

    void close() {
        tie_knots();
        tie_knots();  // for the third mesh of a corner
        collapse_on_knots();
        collapse_the_rest();
        for (const std::uint32_t e : own_) edges_.all[e].used = true;
    }

private:
    struct stop {
        std::uint32_t node = 0;
        weld_position place{};
        std::vector<std::uint32_t> sides;  ///< ascending
    };

    [[nodiscard]] std::uint32_t end(std::size_t i, std::size_t which) const noexcept {
        return edges_.all[own_[i]].points[which];
    }

    [[nodiscard]] std::int64_t squared_length(std::uint32_t edge) const noexcept {
        const weld_corners& p = edges_.all[edge].points;
        return squared_distance(nodes_.place(shape_, p[0]), nodes_.place(shape_, p[1]));
    }

    /// The nodes at the edges' ends, ascending.
    [[nodiscard]] std::vector<stop> stops() const {
        std::vector<std::uint64_t> ends;
        for (std::size_t i = 0; i < 2 * own_.size(); ++i)
            ends.push_back(std::uint64_t{nodes_.id(end(i / 2, i % 2))} << 32 | sides_[i / 2]);
        std::sort(ends.begin(), ends.end());
        ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
        std::vector<stop> all;
        for (const std::uint64_t both : ends) {
            const auto node = static_cast<std::uint32_t>(both >> 32);
            if (all.empty() || all.back().node != node) all.push_back({node, nodes_.place(shape_, node), {}});
            all.back().sides.push_back(static_cast<std::uint32_t>(both));
        }
        return all;
    }

    void tie_knots() {
        const std::vector<stop> all = stops();
        std::vector<std::size_t> choice(all.size(), no_index);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::vector<std::uint32_t>& own = all[i].sides;
            std::int64_t least = INT64_MAX;
            for (std::size_t k = 0; k < all.size(); ++k) {
                const std::int64_t squared = squared_distance(all[i].place, all[k].place);
                if (squared >= least ||
                    std::includes(own.begin(), own.end(), all[k].sides.begin(), all[k].sides.end()))
                    continue;
                least = squared;
                choice[i] = k;
            }
        }
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::size_t k = choice[i];
            if (k == no_index) continue;
            const std::vector<std::uint32_t>&a = all[i].sides, &b = all[k].sides;
            if (squared_distance(all[i].place, all[k].place) <= touch_ ||
                (choice[k] == i && std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) == a.end()))
                nodes_.merge(all[i].node, all[k].node);
        }
    }

    void collapse_on_knots() {
        std::vector<std::uint32_t> loose;  // the nodes that are not knots, which keep their numbers
        for (const stop& at : stops()) {
            if (at.sides.size() == 1) loose.push_back(at.node);
        }
        std::vector<std::array<bool, 2>> knot(own_.size());
        for (std::size_t i = 0; i < 2 * own_.size(); ++i)
            knot[i / 2][i % 2] =
                !std::binary_search(loose.begin(), loose.end(), nodes_.id(end(i / 2, i % 2)));

        for (std::vector<bool> refused(own_.size());;) {
            std::size_t best = no_index;
            for (std::size_t i = 0; i < own_.size(); ++i) {
                if (knot[i][0] == knot[i][1] || refused[i]) continue;
                if (best == no_index || squared_length(own_[i]) < squared_length(own_[best])) best = i;
            }
            if (best == no_index) return;
            const std::size_t kept = knot[best][0] ? 0 : 1;
            refused[best] = !nodes_.absorb(end(best, kept), end(best, 1 - kept));
            const std::uint32_t node = nodes_.id(end(best, kept));
            for (std::size_t i = 0; i < 2 * own_.size(); ++i) {
                if (nodes_.id(end(i / 2, i % 2)) == node) knot[i / 2][i % 2] = true;
            }
        }
    }

    void collapse_the_rest() {
        const auto shorter = [&](std::uint32_t a, std::uint32_t b) {
            return std::pair(squared_length(a), a) < std::pair(squared_length(b), b);
        };
        const auto merges = [&](std::uint32_t e) {
            const weld_corners& p = edges_.all[e].points;
            return (nodes_.joined(p[0]) || nodes_.joined(p[1])) && nodes_.merge(p[0], p[1]);
        };
        for (;;) {
            weld_edge_list open = unsealed(nodes_, edges_, own_, [&](std::size_t i) { return sides_[i]; });
            std::sort(open.begin(), open.end(), shorter);
            if (std::find_if(open.begin(), open.end(), merges) != open.end()) continue;
            edges_.refuse(open, weld_open_reason::blocked, no_element);
            return;
        }
    }

    weld_nodes& nodes_;
    weld_edges& edges_;
    weld_edge_list own_;
    std::vector<std::uint32_t> sides_;
    std::size_t shape_;
    std::int64_t touch_;
};

}  // namespace rigcoat::inline v1::detail
