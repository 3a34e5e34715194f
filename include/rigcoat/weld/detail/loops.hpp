#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../open_border.hpp"
#include "border.hpp"
#include "nodes.hpp"

// The edges that may still be joined, and the loops that they form.
namespace rigcoat::inline v1::detail {

/// Longer loops take no part, and no loop passes through a node with more edges. Spec: WELD-30, WELD-31.
inline constexpr std::size_t max_weld_loop_edges = 2048;
inline constexpr std::size_t max_weld_node_edges = 16;

/// A border edge, or an edge of a cap's rim.
struct weld_edge {
    weld_corners points{};  ///< its ends, and its triangle's third corner
    std::uint32_t mesh = 0;
    std::array<std::uint32_t, 2>
        twins{};        ///< for each end, one point that stands for all of its mesh's there
    bool used = false;  ///< by a seam

    /// Why the nearest attempt to join it failed, and with which mesh. Only the report reads these.
    weld_open_reason refusal = weld_open_reason::no_border;
    std::uint32_t refused_by = no_element;
};

using weld_edge_list = std::vector<std::uint32_t>;

constexpr std::uint64_t unordered_key(std::uint64_t a, std::uint64_t b) noexcept {
    return a < b ? a << 32 | b : b << 32 | a;
}

/// Which of some edges have one number at both ends, or the same two as an edge of another side.
template <class Key, class Side>
std::vector<bool> find_doubled(std::size_t count, Key key, Side side) {
    number_table<> table(count, 2);
    std::vector<std::uint32_t> firsts(count);
    std::vector<bool> doubled(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t own = key(i);
        std::uint32_t& first = table.slot((own ^ own >> 29) * hash_factor,
                                          [&](std::uint32_t other) { return key(other) == own; });
        if (first == no_element) first = i;
        firsts[i] = first;
        if (side(first) != side(i) || own >> 32 == (own & no_element)) doubled[first] = true;
    }
    for (std::size_t i = 0; i < count; ++i) doubled[i] = doubled[firsts[i]];
    return doubled;
}

/// An avatar's border edges, mesh after mesh, and then its caps' edges. Spec: WELD-29.
struct weld_edges {
    std::vector<weld_edge> all;
    std::vector<std::uint32_t> border_starts;  ///< of each mesh, and then the end of the last
    std::vector<weld_edge_list> caps;

    explicit weld_edges(const weld_nodes& nodes) {
        const auto size = [&] { return static_cast<std::uint32_t>(all.size()); };
        for (std::uint32_t m = 0; m < nodes.mesh_count(); ++m) {
            border_starts.push_back(size());
            add_border(nodes, m);
        }
        border_starts.push_back(size());
        for (std::uint32_t m = 0; m < nodes.mesh_count(); ++m) {
            for (const std::vector<weld_corners>& cap : nodes.surface(m).caps) {
                caps.emplace_back();
                for (const weld_corners& edge : cap) {
                    caps.back().push_back(size());
                    all.push_back({nodes.points(m, edge), m});
                }
            }
        }
    }

    void refuse(const weld_edge_list& edges, weld_open_reason reason, std::uint32_t mesh) noexcept {
        for (const std::uint32_t e : edges) {
            all[e].refusal = reason;
            all[e].refused_by = mesh;
        }
    }

private:
    /// Copies of a vertex with different weights make a crack inside their mesh, which is no part of its rim.
    void add_border(const weld_nodes& nodes, std::uint32_t mesh) {
        const weld_surface& s = nodes.surface(mesh);
        const auto skipped = [&](std::uint32_t v) {
            for (std::size_t n = 0; n < max_weld_point_vertices && v != no_element; ++n) v = s.next_copy[v];
            return v != no_element;
        };
        std::vector<weld_edge> own;
        for (const weld_corners& edge : s.border) {
            if (!skipped(edge[0]) && !skipped(edge[1])) own.push_back({nodes.points(mesh, edge), mesh});
        }
        const auto match_ends = [&] {
            number_table<> places(2 * own.size(), 2);
            for (std::size_t i = 0; i < 2 * own.size(); ++i) {
                const std::uint32_t point = own[i / 2].points[i % 2];
                const weld_position& p = nodes.position(in_bind_shape, point);
                std::uint32_t& first = places.slot(hash_position(p, 0), [&](std::uint32_t other) {
                    return nodes.position(in_bind_shape, other) == p;
                });
                own[i / 2].twins[i % 2] = first = first == no_element ? point : first;
            }
        };
        match_ends();
        const auto key = [&](std::size_t i) { return unordered_key(own[i].twins[0], own[i].twins[1]); };
        const std::vector<bool> cracks = find_doubled(own.size(), key, [](std::size_t i) { return i; });
        std::size_t kept = 0;
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (!cracks[i]) own[kept++] = own[i];
        }
        if (kept != own.size()) {
            own.resize(kept);
            match_ends();
        }
        all.insert(all.end(), own.begin(), own.end());
    }
};

/// Those of some edges that have two nodes which no edge of another side has. `side` takes a place in
/// `among`.
template <class Side>
weld_edge_list unsealed(const weld_nodes& nodes, const weld_edges& edges, const weld_edge_list& among,
                        Side side) {
    const auto key = [&](std::size_t i) {
        const weld_corners& p = edges.all[among[i]].points;
        return unordered_key(nodes.id(p[0]), nodes.id(p[1]));
    };
    const std::vector<bool> sealed = find_doubled(among.size(), key, side);
    weld_edge_list open;
    for (std::size_t i = 0; i < among.size(); ++i) {
        if (!sealed[i]) open.push_back(among[i]);
    }
    return open;
}

/// The border edges that are neither sealed nor used. Spec: WELD-29.
inline weld_edge_list open_edges(const weld_nodes& nodes, const weld_edges& edges) {
    weld_edge_list border(edges.border_starts.back());
    for (std::uint32_t e = 0; e < border.size(); ++e) border[e] = e;
    weld_edge_list open = unsealed(nodes, edges, border, [&](std::size_t e) { return edges.all[e].mesh; });
    std::erase_if(open, [&](std::uint32_t e) { return edges.all[e].used; });
    return open;
}

/// For each node's slot, the lowest slot of its seam: the nodes that edges connect it to. Spec: WELD-41.
inline std::vector<std::uint32_t> connect_seams(const weld_nodes& nodes, const weld_edges& edges) {
    weld_partition sets(nodes.nodes().size());
    for (const weld_edge& edge : edges.all) {
        if (nodes.joined(edge.points[0]) && nodes.joined(edge.points[1]))
            sets.unite(nodes.slot(edge.points[0]), nodes.slot(edge.points[1]));
    }
    std::vector<std::uint32_t> seams(nodes.nodes().size());
    for (std::uint32_t slot = 0; slot < seams.size(); ++slot) seams[slot] = sets.lowest(slot);
    return seams;
}

/// The loops of the open edges. Where several could go on from a node, a loop turns as sharply as it can, and
/// either changes mesh or keeps to its own. Spec: WELD-30.
inline std::vector<weld_edge_list> trace_loops(const weld_nodes& nodes, const weld_edges& edges,
                                               const weld_edge_list& open, std::size_t shape,
                                               bool across_meshes) {
    const auto point = [&](std::uint64_t end) { return edges.all[open[end / 2]].points[end % 2]; };
    weld_partition sites(nodes.vertex_count());
    for (std::uint32_t e = 0; e < edges.border_starts.back(); ++e) {
        for (std::size_t end = 0; end < 2; ++end)
            sites.unite(nodes.id(edges.all[e].points[end]), nodes.id(edges.all[e].twins[end]));
    }
    std::vector<std::uint64_t> ends;  // a site, above the number of an end: two to an edge
    for (std::uint64_t end = 0; end < 2 * open.size(); ++end)
        ends.push_back(std::uint64_t{sites.lowest(nodes.id(point(end)))} << 32 | end);
    std::sort(ends.begin(), ends.end());

    weld_partition loops(open.size());
    std::vector<bool> paired(ends.size());
    std::vector<std::array<std::int64_t, 4>> turns;
    for (std::size_t first = 0, last = 0; first < ends.size(); first = last) {
        while (last < ends.size() && ends[last] >> 32 == ends[first] >> 32) ++last;
        if (last - first > max_weld_node_edges) continue;
        const auto away = [&](std::uint64_t end) {
            return wide_unit(
                wide_difference(nodes.place(shape, point(end ^ 1)), nodes.place(shape, point(end))));
        };
        turns.clear();
        for (std::size_t i = first; i < last; ++i) {
            for (std::size_t k = i + 1; k < last; ++k) {
                const auto a = static_cast<std::uint32_t>(ends[i]), b = static_cast<std::uint32_t>(ends[k]);
                const bool across = nodes.mesh_of(point(a)) != nodes.mesh_of(point(b));
                turns.push_back({across == across_meshes ? 0 : 1,
                                 last - first > 2 ? -wide_dot(away(a), away(b)) : 0, a, b});
            }
        }
        std::sort(turns.begin(), turns.end());
        for (const auto& turn : turns) {
            const auto a = static_cast<std::uint32_t>(turn[2]), b = static_cast<std::uint32_t>(turn[3]);
            if (paired[a] || paired[b]) continue;
            paired[a] = paired[b] = true;
            loops.unite(a / 2, b / 2);
        }
    }
    std::vector<bool> broken(edges.all.size());  // by a loop's first edge
    for (std::uint32_t end = 0; end < paired.size(); ++end) {
        if (!paired[end]) broken[open[loops.lowest(end / 2)]] = true;
    }
    std::vector<weld_edge_list> closed = loops.split(open);
    std::erase_if(closed, [&](const weld_edge_list& loop) { return broken[loop[0]]; });
    return closed;
}

/// An edge as it lies in one shape. Spec: WELD-29.
struct weld_strand {
    weld_corners points{};
    std::uint32_t mesh = 0;
    std::array<weld_position, 3> samples{};  ///< the places of its ends, then their midpoint
    weld_box box;
    wide_vector normal{}, outward{};

    weld_strand(const weld_nodes& nodes, const weld_edge& edge, std::size_t shape)
        : points(edge.points), mesh(edge.mesh) {
        for (std::size_t end = 0; end < 2; ++end) box.add(samples[end] = nodes.place(shape, points[end]));
        samples[2] = midpoint(samples[0], samples[1]);
        const weld_triangle triangle = nodes.positions(shape, points);
        normal = normal_of(triangle);
        outward = edge_outward(triangle, normal);
    }

    [[nodiscard]] std::int64_t squared_length() const noexcept {
        return squared_distance(samples[0], samples[1]);
    }
};

/// A loop as it lies in one shape. Areas are doubled, and in units of 2^10. Spec: WELD-31.
struct weld_loop {
    weld_edge_list edges;
    bool cap = false;
    std::vector<weld_strand> strands;   ///< none if it is too large to take part
    std::vector<std::uint32_t> meshes;  ///< ascending
    weld_box box;
    wide_vector axis{};
    std::int64_t area = 0;
    std::int64_t covered = 0;  ///< how much of that its own surface fills: negative for a hole

    weld_loop(const weld_nodes& nodes, const weld_edges& all, weld_edge_list own, std::size_t shape)
        : edges(std::move(own)), cap(edges[0] >= all.border_starts.back()) {
        for (const std::uint32_t e : edges) {
            const weld_edge& edge = all.all[e];
            for (std::size_t end = 0; end < 2; ++end) box.add(nodes.place(shape, edge.points[end]));
            if (meshes.empty() || meshes.back() != edge.mesh) meshes.push_back(edge.mesh);
        }
        if (edges.size() > max_weld_loop_edges || box.extent() >= weld_extent_limit) return;

        const weld_position centre = midpoint(box.low, box.high);
        wide_vector sum{};
        strands.reserve(edges.size());
        for (const std::uint32_t e : edges) {
            const weld_strand& s = strands.emplace_back(nodes, all.all[e], shape);
            wide_vector sector =
                wide_cross(wide_difference(s.samples[0], centre), wide_difference(s.samples[1], centre));
            for (std::size_t k = 0; k < 3; ++k) sum[k] += sector[k] >>= 10;
            covered += along(sector, s.normal);
        }
        axis = wide_unit(sum);
        area = along(sum, axis);
    }

    /// Large for the end of a tube or for a hole, and about 0 or less for the outline of a card.
    [[nodiscard]] std::int64_t opening() const noexcept { return area - covered; }
};

}  // namespace rigcoat::inline v1::detail
