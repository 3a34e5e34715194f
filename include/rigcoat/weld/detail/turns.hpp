#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "lap.hpp"

// Keeps the weld from turning a triangle over.
namespace rigcoat::inline v1::detail {

/// A triangle has turned once its normal is 60 degrees off, which leaves a margin for poses. Spec: WELD-38.
inline constexpr std::int64_t weld_turned_dot = weld_dot_one / 2;

class weld_turn_guard {
public:
    weld_turn_guard(weld_nodes& nodes, const weld_rule& rule)
        : nodes_(nodes),
          touch_(std::int64_t{rule.max_distance} * rule.max_distance),
          fans_(nodes.mesh_count()) {}

    /// Collapses an edge of each turned triangle, until there is none. Spec: WELD-38.
    void collapse_turned() {
        std::vector<std::uint64_t> waiting;  // a heap of meshes, each above the number of a triangle
        const auto watch = [&](const weld_node& node) {
            for (const auto* points : {&node.leaders, &node.followers}) {
                for (const std::uint32_t point : *points) {
                    if (!moves(point) && !fan_known(point)) continue;
                    for (const std::uint64_t triangle : fan(point)) {
                        waiting.push_back(std::uint64_t{nodes_.mesh_of(point)} << 32 | triangle);
                        std::push_heap(waiting.begin(), waiting.end(), std::greater{});
                    }
                }
            }
        };
        for (const weld_node& node : nodes_.nodes()) watch(node);
        for (std::uint64_t settled = ~std::uint64_t{0}; !waiting.empty();) {
            std::pop_heap(waiting.begin(), waiting.end(), std::greater{});
            const std::uint64_t next = waiting.back();
            waiting.pop_back();
            if (next == std::exchange(settled, next)) continue;
            const weld_corners points =
                corners(static_cast<std::uint32_t>(next >> 32), static_cast<std::uint32_t>(next));
            const std::size_t shape = turned_in(points);
            if (shape == no_index) continue;
            if (const std::uint32_t kept = collapse(points, shape); kept != no_element)
                watch(nodes_.node(kept));
        }
    }

    /// Takes a pin, unless it would race with another write or turn a triangle. Spec: WELD-39.
    bool admit(const weld_pin& pin) {
        const weld_corners sources = corners(pin.landing.mesh, pin.landing.triangle);
        const auto written = [&](std::uint32_t point) { return nodes_.joined(point) || shifted(point); };
        const auto target = [&](std::size_t shape) {
            return place_in(nodes_.positions(shape, sources), pin.landing.shares);
        };
        if (!is_free(pin.point) || std::any_of(sources.begin(), sources.end(), written) ||
            !shift(pin.point, {target(in_bind_shape), target(at_rest_pose)}))
            return false;
        for (const std::uint32_t point : sources) roles_[point] = is_source;
        return true;
    }

    /// Gives a free point a place in each shape, unless that would turn a triangle.
    bool shift(std::uint32_t point, const std::array<weld_position, 2>& places) {
        if (roles_.empty()) roles_.assign(nodes_.vertex_count(), no_element);
        roles_[point] = static_cast<std::uint32_t>(shifted_places_.size());
        shifted_places_.push_back(places);
        for (const std::uint32_t triangle : fan(point)) {
            if (turned_in(corners(nodes_.mesh_of(point), triangle)) == no_index) continue;
            roles_[point] = no_element;
            return false;
        }
        return true;
    }

    [[nodiscard]] bool moves(std::uint32_t point) const noexcept {
        return moves_in(in_bind_shape, point) || moves_in(at_rest_pose, point);
    }

    /// Whether nothing writes or reads a point.
    [[nodiscard]] bool is_free(std::uint32_t point) const noexcept {
        return !nodes_.joined(point) && (roles_.empty() || roles_[point] == no_element);
    }

    /// Calls `visit` with each corner of each triangle at a point.
    template <class Visit>
    void each_neighbour(std::uint32_t point, Visit visit) {
        for (const std::uint32_t triangle : fan(point)) {
            for (const std::uint32_t corner : corners(nodes_.mesh_of(point), triangle)) visit(corner);
        }
    }

    [[nodiscard]] bool shifted(std::uint32_t point) const noexcept {
        return !roles_.empty() && roles_[point] < is_source;
    }

private:
    static constexpr std::uint32_t is_source = no_element - 1;

    /// The triangles at each point of a mesh.
    struct fans {
        std::vector<std::uint32_t> starts, triangles;
    };

    [[nodiscard]] weld_corners corners(std::uint32_t mesh, std::uint32_t triangle) const noexcept {
        return nodes_.points(mesh, nodes_.surface(mesh).triangles[triangle]);
    }

    [[nodiscard]] const weld_position& place(std::size_t shape, std::uint32_t point) const noexcept {
        return shifted(point) ? shifted_places_[roles_[point]][shape] : nodes_.place(shape, point);
    }

    [[nodiscard]] bool moves_in(std::size_t shape, std::uint32_t point) const noexcept {
        return squared_distance(place(shape, point), nodes_.position(shape, point)) > touch_;
    }

    /// Until some point of a mesh moves, none of its triangles can have turned.
    [[nodiscard]] bool fan_known(std::uint32_t point) const noexcept {
        return !fans_[nodes_.mesh_of(point)].starts.empty();
    }

    std::span<const std::uint32_t> fan(std::uint32_t point) {
        const auto [mesh, own] = nodes_.member(point);
        fans& at = fans_[mesh];
        if (const weld_surface& s = nodes_.surface(mesh); at.starts.empty()) {
            at.starts.resize(s.point.size() + 2);
            for (const weld_corners& t : s.triangles) {
                for (const std::uint32_t v : t) ++at.starts[s.point[v] + 2];
            }
            for (std::size_t i = 1; i < at.starts.size(); ++i) at.starts[i] += at.starts[i - 1];
            at.triangles.resize(at.starts.back());
            for (std::uint32_t t = 0; t < s.triangles.size(); ++t) {
                for (const std::uint32_t v : s.triangles[t]) at.triangles[at.starts[s.point[v] + 1]++] = t;
            }
        }
        return {at.triangles.data() + at.starts[own], at.starts[own + 1] - at.starts[own]};
    }

    /// The first shape in which a triangle has turned, or `no_index`.
    [[nodiscard]] std::size_t turned_in(const weld_corners& p) const noexcept {
        const std::uint32_t a = nodes_.id(p[0]), b = nodes_.id(p[1]), c = nodes_.id(p[2]);
        if (a == b || b == c || c == a) return no_index;
        for (const std::size_t shape : {in_bind_shape, at_rest_pose}) {
            if (!moves_in(shape, p[0]) && !moves_in(shape, p[1]) && !moves_in(shape, p[2])) continue;
            const wide_vector before = normal_of(nodes_.positions(shape, p));
            const wide_vector after = normal_of({place(shape, p[0]), place(shape, p[1]), place(shape, p[2])});
            if (before != wide_vector{} && wide_dot(before, after) < weld_turned_dot) return shape;
        }
        return no_index;
    }

    /// Returns a point of the node that grew, or `no_element` if none could.
    std::uint32_t collapse(const weld_corners& p, std::size_t shape) {
        constexpr std::int64_t not_offered = 2;
        std::array<std::array<std::int64_t, 3>, 3> ranks{};
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t a = p[i], b = p[(i + 1) % 3];
            const std::int64_t squared = squared_distance(place(shape, a), place(shape, b));
            const std::int64_t free_ends = (nodes_.joined(a) ? 0 : 1) + (nodes_.joined(b) ? 0 : 1);
            // A long edge would drag a distant vertex to the seam.
            const bool offered = free_ends < 2 && squared <= 4 * weld_reach * weld_reach;
            ranks[i] = {offered ? 1 - free_ends : not_offered, squared, static_cast<std::int64_t>(i)};
        }
        const std::array<std::int64_t, 3>& best = *std::min_element(ranks.begin(), ranks.end());
        if (best[0] == not_offered) return no_element;
        const auto i = static_cast<std::size_t>(best[2]);
        return nodes_.merge(p[i], p[(i + 1) % 3]) ? p[i] : no_element;
    }

    weld_nodes& nodes_;
    std::int64_t touch_;
    std::vector<fans> fans_;
    std::vector<std::uint32_t>
        roles_;  ///< of each point: its place among the shifted, or that it is a source
    std::vector<std::array<weld_position, 2>> shifted_places_;
};

}  // namespace rigcoat::inline v1::detail
