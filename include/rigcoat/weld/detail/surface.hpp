#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../mesh.hpp"
#include "geometry.hpp"
#include "partition.hpp"

// One mesh's points, triangles, border edges and caps.
namespace rigcoat::inline v1::detail {

using weld_corners = std::array<std::uint32_t, 3>;

/// A skeleton joint that a mesh weights.
struct weld_joint {
    std::uint32_t joint = 0;
    std::uint64_t weight = 0;  ///< over all the vertices, with those on a border counting for more
    matrix_rows rest{};
};

/// All that discovery keeps of a mesh. A point goes by the number of its lowest vertex.
struct weld_surface {
    std::vector<weld_vertex> rest;
    std::vector<skeleton_weights> weights;
    std::vector<std::uint32_t> point;      ///< of each vertex
    std::vector<std::uint32_t> next_copy;  ///< the next vertex of the same point
    std::vector<weld_corners> triangles;   ///< the vertices of those that count

    /// An edge is the points of its triangle, starting with the edge's two.
    std::vector<weld_corners> border;
    std::vector<std::vector<weld_corners>> caps;

    /// What the bind shape comes from. Both are empty if the mesh did not give them.
    std::vector<std::array<float, 3>> stored;
    std::vector<weld_joint> joints;

    [[nodiscard]] std::uint32_t copies(std::uint32_t of) const noexcept {
        std::uint32_t count = 0;
        for (; of != no_element; of = next_copy[of]) ++count;
        return count;
    }

    /// The edge that starts at a corner, which is counted three to a triangle.
    [[nodiscard]] weld_corners edge(std::uint32_t corner) const noexcept {
        const weld_corners& t = triangles[corner / 3];
        return {point[t[corner % 3]], point[t[(corner + 1) % 3]], point[t[(corner + 2) % 3]]};
    }

    [[nodiscard]] weld_triangle at_rest(const weld_corners& c) const noexcept {
        return {rest[c[0]].position, rest[c[1]].position, rest[c[2]].position};
    }
};

/// Spec: WELD-3.
inline void merge_points(weld_surface& s) {
    s.point.resize(s.rest.size());
    s.next_copy.assign(s.rest.size(), no_element);
    number_table<> table(s.rest.size(), 2);
    for (std::uint32_t v = 0; v < s.rest.size(); ++v) {
        const std::uint64_t mixed = std::bit_cast<std::uint64_t>(s.weights[v].joints) * 0xD6E8FEB86659FD93U +
                                    std::bit_cast<std::uint64_t>(s.weights[v].weights);
        std::uint32_t& last = table.slot(hash_position(s.rest[v].position, mixed), [&](std::uint32_t other) {
            return s.rest[other].position == s.rest[v].position && s.weights[other] == s.weights[v];
        });
        s.point[v] = last == no_element ? v : s.point[last];
        if (last != no_element) s.next_copy[last] = v;
        last = v;
    }
}

/// Keeps the first of each triangle that has three different points. Spec: WELD-4.
template <class Index>
void keep_triangles(weld_surface& s, std::span<const Index> indices) {
    const auto sorted_points = [&](const weld_corners& t) {
        const std::uint32_t a = s.point[t[0]], b = s.point[t[1]], c = s.point[t[2]];
        const std::uint32_t low = (std::min)({a, b, c}), high = (std::max)({a, b, c});
        return weld_corners{low, a ^ b ^ c ^ low ^ high, high};
    };
    s.triangles.reserve(indices.size() / 3);
    number_table<> table(indices.size() / 3, 4);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const weld_corners t{indices[i], indices[i + 1], indices[i + 2]}, key = sorted_points(t);
        if (key[0] == key[1] || key[1] == key[2]) continue;
        std::uint32_t& first =
            table.slot(hash_position(std::bit_cast<weld_position>(key), 0),
                       [&](std::uint32_t other) { return sorted_points(s.triangles[other]) == key; });
        if (first != no_element) continue;
        first = static_cast<std::uint32_t>(s.triangles.size());
        s.triangles.push_back(t);
    }
}

/// The twin of an edge that three triangles or more have.
inline constexpr std::uint32_t many_twins = no_element - 1;

/// For each corner, the other corner that starts the same edge, or `no_element` on a border. Edges are
/// bucketed by their lower end, which takes linear time at any valence.
inline std::vector<std::uint32_t> find_twins(const weld_surface& s) {
    struct edge_end {
        std::uint32_t point = no_element, corner = no_element;
    };
    const auto each_edge = [&](auto visit) {
        std::uint32_t corner = 0;
        for (const weld_corners& t : s.triangles) {
            const std::uint32_t a = s.point[t[0]], b = s.point[t[1]], c = s.point[t[2]];
            visit((std::min)(a, b), edge_end{(std::max)(a, b), corner++});
            visit((std::min)(b, c), edge_end{(std::max)(b, c), corner++});
            visit((std::min)(c, a), edge_end{(std::max)(c, a), corner++});
        }
    };
    std::vector<std::uint32_t> ends(s.point.size() + 1);
    each_edge([&](std::uint32_t low, edge_end) { ++ends[low + 1]; });
    for (std::size_t a = 1; a < ends.size(); ++a) ends[a] += ends[a - 1];
    std::vector<edge_end> upper(ends.back());
    each_edge([&](std::uint32_t low, edge_end high) { upper[ends[low]++] = high; });

    std::vector<std::uint32_t> twins(upper.size(), no_element);
    std::vector<edge_end> lower(
        s.point.size());  // by upper end: its latest edge, and that edge's first corner
    for (std::uint32_t a = 0, at = 0; a < s.point.size(); ++a) {
        for (; at < ends[a]; ++at) {
            const auto [b, corner] = upper[at];
            const std::uint32_t first = lower[b].corner;
            if (lower[b].point != a) {
                lower[b] = {a, corner};
            } else if (twins[first] == no_element) {
                twins[first] = corner;
                twins[corner] = first;
            } else {
                if (twins[first] != many_twins) twins[twins[first]] = many_twins;
                twins[first] = twins[corner] = many_twins;
            }
        }
    }
    return twins;
}

/// Triangles that meet at over 51 degrees have a crease between them. Spec: WELD-26.
inline constexpr std::int64_t weld_crease_dot = 5 << 25;

/// The rims of the smooth regions that creases enclose. Spec: WELD-26.
inline std::vector<std::vector<weld_corners>> find_caps(const weld_surface& s,
                                                        std::span<const std::uint32_t> twins) {
    std::vector<weld_direction> normals;
    normals.reserve(s.triangles.size());
    for (const weld_corners& t : s.triangles) {
        const wide_vector n = normal_of(s.at_rest(t));
        normals.push_back({static_cast<std::int16_t>(n[0]), static_cast<std::int16_t>(n[1]),
                           static_cast<std::int16_t>(n[2]), 0});
    }
    const auto start = [&](std::uint32_t corner) { return s.point[s.triangles[corner / 3][corner % 3]]; };
    weld_partition regions(s.triangles.size());
    std::vector<std::uint32_t> creases, unpaired;
    for (std::uint32_t corner = 0; corner < twins.size(); ++corner) {
        const std::uint32_t twin = twins[corner];
        if (twin >= many_twins) unpaired.push_back(corner);
        if (twin >= corner) continue;
        const weld_direction &a = normals[corner / 3], &b = normals[twin / 3];
        const std::int32_t dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        if ((start(corner) == start(twin) ? -dot : dot) >= weld_crease_dot) {
            regions.unite(corner / 3, twin / 3);
        } else {
            creases.insert(creases.end(), {twin, corner});
        }
    }
    std::vector<bool> open(s.triangles.size());
    for (const std::uint32_t corner : unpaired) open[regions.lowest(corner / 3)] = true;
    std::sort(creases.begin(), creases.end());

    std::vector<weld_corners> rim;
    std::vector<weld_corners> ends;  // the region, a point, and the edge of the rim that ends there
    for (const std::uint32_t corner : creases) {
        const std::uint32_t region = regions.lowest(twins[corner] / 3);
        if (open[region] || region == regions.lowest(corner / 3)) continue;
        const weld_corners edge = s.edge(corner);
        for (const std::uint32_t end : {edge[0], edge[1]})
            ends.push_back({region, end, static_cast<std::uint32_t>(rim.size())});
        rim.push_back(edge);
    }
    std::sort(ends.begin(), ends.end());
    weld_partition loops(rim.size());
    for (std::size_t i = 1; i < ends.size(); ++i) {
        if (ends[i][0] == ends[i - 1][0] && ends[i][1] == ends[i - 1][1])
            loops.unite(ends[i][2], ends[i - 1][2]);
    }
    return loops.split(rim);
}

/// Fills in all that follows from the rest vertices, the weights and the indices.
template <class Index>
void connect_surface(weld_surface& s, std::span<const Index> indices) {
    merge_points(s);
    keep_triangles(s, indices);
    const std::vector<std::uint32_t> twins = find_twins(s);
    for (std::uint32_t corner = 0; corner < twins.size(); ++corner) {
        if (twins[corner] == no_element) s.border.push_back(s.edge(corner));
    }
    s.caps = find_caps(s, twins);
}

}  // namespace rigcoat::inline v1::detail
