#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../group.hpp"
#include "placement.hpp"

namespace rigcoat::inline v1::detail {

/// The two shapes in which seams are looked for, in that order.
inline constexpr std::size_t in_bind_shape = 0, at_rest_pose = 1;

/// Points that end up in one place. Spec: WELD-28.
struct weld_node {
    std::uint32_t lowest = 0;
    std::vector<std::uint32_t> leaders;    ///< a point of each mesh, ascending; none once it has merged away
    std::vector<std::uint32_t> followers;  ///< the other points
    std::size_t vertices = 0;
    std::array<weld_position, 2> place{};  ///< in each shape
    bool lapped = false;                   ///< a lap joined some of them
};

/// An avatar's points, numbered through all its meshes by their lowest vertices, and which are joined so far.
class weld_nodes {
public:
    /// An empty `bind` stands for the rest positions.
    weld_nodes(std::span<const weld_boundary> meshes, const weld_shape& bind) {
        std::size_t total = 0;
        for (const weld_boundary& mesh : meshes) {
            firsts_.push_back(static_cast<std::uint32_t>(total));
            total += surfaces_.emplace_back(&surface_of(mesh, none_))->rest.size();
        }
        for (std::vector<weld_position>& shape : positions_) shape.reserve(total);
        for (std::size_t m = 0; m < meshes.size(); ++m) {
            for (const weld_vertex& v : surfaces_[m]->rest) positions_[at_rest_pose].push_back(v.position);
            meshes_.resize(positions_[at_rest_pose].size(), static_cast<std::uint16_t>(m));
        }
        for (const std::vector<weld_position>& mesh : bind)
            positions_[in_bind_shape].insert(positions_[in_bind_shape].end(), mesh.begin(), mesh.end());
        if (bind.empty()) positions_[in_bind_shape] = positions_[at_rest_pose];
        slots_.assign(total, no_element);
    }
    weld_nodes(const weld_nodes&) = delete;
    weld_nodes& operator=(const weld_nodes&) = delete;

    [[nodiscard]] std::uint32_t mesh_count() const noexcept {
        return static_cast<std::uint32_t>(surfaces_.size());
    }
    [[nodiscard]] std::size_t vertex_count() const noexcept { return slots_.size(); }
    [[nodiscard]] const weld_surface& surface(std::uint32_t mesh) const noexcept { return *surfaces_[mesh]; }
    [[nodiscard]] std::uint32_t first_of(std::uint32_t mesh) const noexcept { return firsts_[mesh]; }
    [[nodiscard]] std::uint32_t mesh_of(std::uint32_t point) const noexcept { return meshes_[point]; }
    [[nodiscard]] weld_member member(std::uint32_t point) const noexcept {
        return {mesh_of(point), point - firsts_[mesh_of(point)]};
    }
    [[nodiscard]] const skeleton_weights& weights(std::uint32_t point) const noexcept {
        return surface(mesh_of(point)).weights[member(point).vertex];
    }
    [[nodiscard]] const weld_direction& normal(std::uint32_t vertex) const noexcept {
        return surface(mesh_of(vertex)).rest[member(vertex).vertex].normal;
    }
    [[nodiscard]] bool has_one_facet(std::uint32_t point) const noexcept {
        const weld_surface& s = surface(mesh_of(point));
        std::uint32_t v = member(point).vertex;
        while (v != no_element && same_direction(s.rest[v].normal, normal(point))) v = s.next_copy[v];
        return v == no_element;
    }
    /// The points of some of a mesh's vertices.
    [[nodiscard]] weld_corners points(std::uint32_t mesh, const weld_corners& vertices) const noexcept {
        const auto of = [&](std::size_t i) { return firsts_[mesh] + surface(mesh).point[vertices[i]]; };
        return {of(0), of(1), of(2)};
    }

    /// Where points lie before the weld.
    [[nodiscard]] const weld_position& position(std::size_t shape, std::uint32_t point) const noexcept {
        return positions_[shape][point];
    }
    [[nodiscard]] weld_triangle positions(std::size_t shape, const weld_corners& c) const noexcept {
        return {position(shape, c[0]), position(shape, c[1]), position(shape, c[2])};
    }
    /// Where a point lies after it.
    [[nodiscard]] const weld_position& place(std::size_t shape, std::uint32_t point) const noexcept {
        return joined(point) ? node(point).place[shape] : position(shape, point);
    }

    [[nodiscard]] bool joined(std::uint32_t point) const noexcept { return slots_[point] != no_element; }
    /// The number of a point's node.
    [[nodiscard]] std::uint32_t id(std::uint32_t point) const noexcept {
        return joined(point) ? node(point).lowest : point;
    }
    /// For a point that is joined.
    [[nodiscard]] std::uint32_t slot(std::uint32_t point) const noexcept { return slots_[point]; }
    [[nodiscard]] const weld_node& node(std::uint32_t point) const noexcept { return nodes_[slots_[point]]; }
    void mark_lapped(std::uint32_t point) noexcept { nodes_[slots_[point]].lapped = true; }
    /// By slot.
    [[nodiscard]] const std::vector<weld_node>& nodes() const noexcept { return nodes_; }

    /// The node of `kept` takes in that of `other`. False, changing nothing, if it would be too large.
    bool absorb(std::uint32_t kept, std::uint32_t other) {
        if (id(kept) == id(other)) return true;
        const auto leaders = [&](const std::uint32_t& point) {
            return joined(point) ? std::span<const std::uint32_t>(node(point).leaders) : std::span(&point, 1);
        };
        const auto leads_in = [&](std::span<const std::uint32_t> all, std::uint32_t point) {
            return std::any_of(all.begin(), all.end(),
                               [&](std::uint32_t p) { return mesh_of(p) == mesh_of(point); });
        };
        std::size_t meshes = leaders(kept).size();
        for (const std::uint32_t point : leaders(other)) meshes += leads_in(leaders(kept), point) ? 0U : 1U;
        const std::size_t vertices = vertices_in(kept) + vertices_in(other);
        if (meshes > max_weld_group_meshes || vertices > max_weld_group_members) return false;

        if (!joined(kept)) {
            slots_[kept] = static_cast<std::uint32_t>(nodes_.size());
            nodes_.push_back({.lowest = kept, .leaders = {}, .followers = {}});
            nodes_.back().leaders.reserve(meshes);
            nodes_.back().leaders.push_back(kept);
        }
        weld_node& into = nodes_[slots_[kept]];
        const auto add = [&](std::uint32_t point) {
            (leads_in(into.leaders, point) ? into.followers : into.leaders).push_back(point);
            into.lowest = (std::min)(into.lowest, point);
            slots_[point] = slots_[kept];
        };
        if (joined(other)) {
            const weld_node gone = std::exchange(nodes_[slots_[other]], {});
            for (const std::uint32_t point : gone.leaders) add(point);
            for (const std::uint32_t point : gone.followers) add(point);
            into.lapped = into.lapped || gone.lapped;
        } else {
            add(other);
        }
        into.vertices = vertices;
        std::sort(into.leaders.begin(), into.leaders.end());
        for (const std::size_t shape : {in_bind_shape, at_rest_pose}) into.place[shape] = mean(shape, into);
        return true;
    }

    /// The same, where the node with more meshes is kept, or else the one with the lower number.
    bool merge(std::uint32_t a, std::uint32_t b) {
        const auto meshes = [&](std::uint32_t p) { return joined(p) ? node(p).leaders.size() : 1; };
        const bool first = meshes(a) != meshes(b) ? meshes(a) > meshes(b) : id(a) < id(b);
        return first ? absorb(a, b) : absorb(b, a);
    }

private:
    [[nodiscard]] std::size_t vertices_in(std::uint32_t point) const noexcept {
        return joined(point) ? node(point).vertices : surface(mesh_of(point)).copies(member(point).vertex);
    }

    [[nodiscard]] weld_position mean(std::size_t shape, const weld_node& of) const noexcept {
        const auto count = static_cast<std::int64_t>(of.leaders.size());
        weld_position place{};
        for (std::size_t k = 0; k < 3; ++k) {
            std::int64_t sum = 0;  // of coordinates made positive, so that the division rounds down
            for (const std::uint32_t point : of.leaders) sum += position(shape, point)[k] + (1 << 30);
            place[k] = static_cast<std::int32_t>(sum / count - (1 << 30));
        }
        return place;
    }

    weld_surface none_;
    std::vector<const weld_surface*> surfaces_;
    std::vector<std::uint32_t> firsts_;
    std::vector<std::uint16_t> meshes_;
    std::array<std::vector<weld_position>, 2> positions_;
    std::vector<std::uint32_t> slots_;
    std::vector<weld_node> nodes_;
};

}  // namespace rigcoat::inline v1::detail
