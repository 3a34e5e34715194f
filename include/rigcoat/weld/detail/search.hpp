#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../../core/detail/number_table.hpp"
#include "compare.hpp"

// Finds the near pairs among border points.
namespace rigcoat::inline v1::detail {

/// A cell with more points than this is skipped, which keeps the search linear. Spec: WELD-10.
inline constexpr std::size_t max_weld_cell_points = 32;

constexpr bool pair_before(const weld_pair& a, const weld_pair& b) noexcept {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
}

/// Whether the verdict is one that points of different meshes within the distance get.
constexpr bool is_near(weld_verdict verdict) noexcept {
    return verdict == weld_verdict::similar || verdict > weld_verdict::too_far;
}

/// The points of each cell, chained from the highest id down. Spec: WELD-10.
class weld_grid {
public:
    weld_grid(std::span<const weld_point> points, std::int32_t reach)
        : points_(points),
          reach_(reach),
          shift_(reach <= 256 ? 8 : static_cast<int>(std::bit_width(static_cast<std::uint32_t>(reach - 1)))),
          heads_(points.size(), 8),  // sparse, since most look-ups are of empty cells
          links_(points.size()) {
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            std::uint32_t& top = head(cell_of(points[i].position, 0), points[i].avatar);
            links_[i] = {top, top == no_element ? 1 : links_[top].depth + 1};
            top = i;
        }
    }

    [[nodiscard]] bool crowded(std::uint32_t i) noexcept {
        return links_[head(cell_of(points_[i].position, 0), points_[i].avatar)].depth > max_weld_cell_points;
    }

    /// Visits the points after `i` in every cell within reach of it that is not crowded.
    template <class Visit>
    void each_later_neighbour(std::uint32_t i, Visit visit) {
        const weld_position low = cell_of(points_[i].position, -reach_),
                            high = cell_of(points_[i].position, reach_);
        for (std::int32_t z = low[2]; z <= high[2]; ++z) {
            for (std::int32_t y = low[1]; y <= high[1]; ++y) {
                for (std::int32_t x = low[0]; x <= high[0]; ++x) {
                    std::uint32_t other = head({x, y, z}, points_[i].avatar);
                    if (other == no_element || links_[other].depth > max_weld_cell_points) continue;
                    for (; other != no_element && other > i; other = links_[other].next) visit(other);
                }
            }
        }
    }

private:
    struct link {
        std::uint32_t next = no_element, depth = 0;
    };

    [[nodiscard]] weld_position cell_of(const weld_position& p, std::int64_t offset) const noexcept {
        const auto axis = [&](std::size_t k) { return static_cast<std::int32_t>((p[k] + offset) >> shift_); };
        return {axis(0), axis(1), axis(2)};
    }

    std::uint32_t& head(const weld_position& cell, std::uint16_t avatar) noexcept {
        return heads_.slot(hash_position(cell, avatar), [&](std::uint32_t other) {
            return points_[other].avatar == avatar && cell_of(points_[other].position, 0) == cell;
        });
    }

    std::span<const weld_point> points_;
    std::int32_t reach_;
    int shift_;
    number_table<> heads_;
    std::vector<link> links_;
};

/// Appends the pairs among some points, whose ids start at `first_id`.
inline void add_pairs(std::vector<weld_pair>& pairs, std::span<const weld_point> points,
                      std::uint32_t first_id, const weld_rule& rule) {
    weld_grid grid(points, rule.max_distance);
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (grid.crowded(i)) {
            pairs.push_back({first_id + i, first_id + i, weld_verdict::crowded});
            continue;
        }
        const std::size_t before = pairs.size();
        grid.each_later_neighbour(i, [&](std::uint32_t other) {
            const weld_verdict verdict = compare_weld_points(points[i], points[other], rule);
            if (is_near(verdict)) pairs.push_back({first_id + i, first_id + other, verdict});
        });
        std::sort(pairs.data() + before, pairs.data() + pairs.size(), pair_before);
    }
}

/// Lists every near pair with its verdict, and every crowded point, in ascending order. The points may be one
/// avatar's or a crowd's. The `weld_bin` and `weld_search` passes give the same list, unordered.
/// Spec: WELD-10, WELD-11.
inline result<std::vector<weld_pair>> find_weld_pairs(std::span<const weld_point> points,
                                                      const weld_options& options = {}) {
    const result<weld_rule> rule = make_weld_rule(options);
    if (!rule) return rule.error();
    if (points.size() >= no_element) return status{errc::out_of_range, "too many points for 32 bits"};

    // Avatars never pair, so when they come in turn each gets a grid of its own, which stays in the cache.
    bool in_turn = true;
    for (std::size_t i = 1; i < points.size(); ++i)
        in_turn = in_turn && points[i - 1].avatar <= points[i].avatar;
    std::vector<weld_pair> pairs;
    for (std::uint32_t first = 0, end = 0; first < points.size(); first = end) {
        while (end < points.size() && (!in_turn || points[end].avatar == points[first].avatar)) ++end;
        add_pairs(pairs, {points.data() + first, end - first}, first, *rule);
    }
    return pairs;
}

}  // namespace rigcoat::inline v1::detail
