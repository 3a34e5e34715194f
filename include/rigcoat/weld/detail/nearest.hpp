#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "nodes.hpp"

// Finds the nearest place on a mesh's surface.
namespace rigcoat::inline v1::detail {

/// Where a position lands on a surface. Spec: WELD-25.
struct weld_landing {
    std::int64_t squared = 0;  ///< the distance; until a triangle is found, the most that will do
    std::uint32_t mesh = no_element, triangle = no_element;
    weld_shares shares{};

    [[nodiscard]] bool found() const noexcept { return mesh != no_element; }
};

/// Boxes around one mesh's triangles in one shape: four triangles to a box, and four boxes to the next.
class weld_tree {
public:
    [[nodiscard]] bool built() const noexcept { return !levels_.empty(); }

    void build(const weld_nodes& nodes, std::uint32_t mesh, std::size_t shape, const weld_box& whole) {
        mesh_ = mesh;
        shape_ = shape;
        const std::vector<weld_corners>& triangles = nodes.surface(mesh).triangles;
        // A counting sort by cell, along a curve that keeps neighbours together.
        const int bits = (std::min)(6, static_cast<int>(std::bit_width(triangles.size())) / 3 + 1);
        const int shift = (std::max)(
            0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(whole.extent()))) - bits);
        std::array<std::uint32_t, 64> spread{};
        for (std::uint32_t i = 1; i < spread.size(); ++i) spread[i] = spread[i / 2] << 3 | (i & 1);
        const auto cell = [&](const weld_corners& t) {
            const wide_vector at =
                wide_difference(nodes.position(shape, nodes.first_of(mesh) + t[0]), whole.low);
            const auto axis = [&](std::size_t k) {
                return spread[static_cast<std::size_t>(at[k] >> shift)] << k;
            };
            return axis(0) | axis(1) | axis(2);
        };
        std::vector<std::uint32_t> starts((std::size_t{1} << 3 * bits) + 1);
        for (const weld_corners& t : triangles) ++starts[cell(t) + 1];
        for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
        order_.resize(triangles.size());
        for (std::uint32_t t = 0; t < triangles.size(); ++t) order_[starts[cell(triangles[t])]++] = t;

        levels_.emplace_back((order_.size() + 3) / 4);
        for (std::size_t i = 0; i < order_.size(); ++i) {
            for (const weld_position& p : corners(nodes, order_[i])) levels_[0][i / 4].add(p);
        }
        while (levels_.back().size() > 1) {
            std::vector<weld_box> above((levels_.back().size() + 3) / 4);
            for (std::size_t i = 0; i < levels_.back().size(); ++i) above[i / 4].add(levels_.back()[i]);
            levels_.push_back(std::move(above));
        }
    }

    /// Improves on `best`, and returns a measure of the work that it took.
    std::size_t search(weld_landing& best, const weld_nodes& nodes, const weld_position& p) const noexcept {
        return search(best, nodes, p, levels_.size() - 1, 0);
    }

private:
    [[nodiscard]] weld_triangle corners(const weld_nodes& nodes, std::uint32_t triangle) const noexcept {
        return nodes.positions(shape_, nodes.points(mesh_, nodes.surface(mesh_).triangles[triangle]));
    }

    std::size_t search(weld_landing& best, const weld_nodes& nodes, const weld_position& p, std::size_t level,
                       std::size_t box) const noexcept {
        std::size_t work = 1;
        if (level == 0) {
            for (std::size_t i = 4 * box; i < (std::min)(4 * box + 4, order_.size()); ++i)
                work += try_triangle(best, corners(nodes, order_[i]), order_[i], p) ? 4U : 0U;
            return work;
        }
        const std::vector<weld_box>& below = levels_[level - 1];
        std::array<std::int64_t, 4> gaps{INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX};
        for (std::size_t i = 0; i < 4 && 4 * box + i < below.size(); ++i)
            gaps[i] = below[4 * box + i].squared_distance_to(p);
        for (;;) {
            const auto next =
                static_cast<std::size_t>(std::min_element(gaps.begin(), gaps.end()) - gaps.begin());
            if (std::exchange(gaps[next], INT64_MAX) > best.squared) return work;
            work += search(best, nodes, p, level - 1, 4 * box + next);
        }
    }

    /// False if its box was enough to rule it out.
    bool try_triangle(weld_landing& best, const weld_triangle& t, std::uint32_t number,
                      const weld_position& p) const noexcept {
        weld_box box;
        for (const weld_position& corner : t) box.add(corner);
        if (box.squared_distance_to(p) > best.squared || box.extent() >= weld_extent_limit) return false;
        const weld_shares shares = shares_on_triangle(p, t);
        const std::int64_t squared = squared_distance(p, place_in(t, shares));
        if (squared < best.squared ||
            (squared == best.squared && std::pair(mesh_, number) < std::pair(best.mesh, best.triangle)))
            best = {squared, mesh_, number, shares};
        return true;
    }

    std::uint32_t mesh_ = 0;
    std::size_t shape_ = 0;
    std::vector<std::uint32_t> order_;
    std::vector<std::vector<weld_box>> levels_;
};

/// All the meshes in one shape. A mesh's tree is built when it is first needed.
class weld_surfaces {
public:
    weld_surfaces(const weld_nodes& nodes, std::size_t shape)
        : nodes_(nodes), shape_(shape), boxes_(nodes.mesh_count()), trees_(nodes.mesh_count()) {}

    /// The box of a mesh's vertices.
    [[nodiscard]] const weld_box& box(std::uint32_t mesh) noexcept {
        weld_box& box = boxes_[mesh];
        if (box.extent() >= 0) return box;
        for (std::uint32_t v = 0; v < nodes_.surface(mesh).rest.size(); ++v)
            box.add(nodes_.position(shape_, nodes_.first_of(mesh) + v));
        return box;
    }

    /// The nearest place within `reach` on these meshes, which have triangles.
    [[nodiscard]] weld_landing land(const weld_position& p, std::span<const std::uint32_t> meshes,
                                    std::int64_t reach) {
        weld_landing best{.squared = reach * reach};
        work_ += meshes.size();
        for (const std::uint32_t mesh : meshes) {
            if (box(mesh).squared_distance_to(p) > best.squared) continue;
            if (!trees_[mesh].built()) trees_[mesh].build(nodes_, mesh, shape_, box(mesh));
            work_ += trees_[mesh].search(best, nodes_, p);
        }
        return best;
    }

    /// A measure of all the searches so far, which is the same on every machine.
    [[nodiscard]] std::size_t work() const noexcept { return work_; }

private:
    const weld_nodes& nodes_;
    std::size_t shape_;
    std::vector<weld_box> boxes_;
    std::vector<weld_tree> trees_;
    std::size_t work_ = 0;
};

}  // namespace rigcoat::inline v1::detail
