#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../../core/detail/number_table.hpp"
#include "../mesh.hpp"
#include "outward.hpp"

// Finds a mesh's open borders among its rest vertices.
namespace rigcoat::inline v1::detail {

/// A border point with more vertices than this is skipped, which bounds a group's work. Spec: WELD-5.
inline constexpr std::size_t max_weld_point_vertices = 64;

/// For each vertex, the lowest one with the same position and weights, which stands for their point.
/// Spec: WELD-3.
inline std::vector<std::uint32_t> merge_points(std::span<const weld_vertex> rest,
                                               std::span<const skeleton_weights> weights) {
    std::vector<std::uint32_t> point(rest.size());
    number_table<> table(rest.size(), 2);
    for (std::uint32_t v = 0; v < rest.size(); ++v) {
        const std::uint64_t mixed = std::bit_cast<std::uint64_t>(weights[v].joints) * 0xD6E8FEB86659FD93U +
                                    std::bit_cast<std::uint64_t>(weights[v].weights);
        std::uint32_t& first = table.slot(hash_position(rest[v].position, mixed), [&](std::uint32_t other) {
            return rest[other].position == rest[v].position && weights[other] == weights[v];
        });
        if (first == no_element) first = v;
        point[v] = first;
    }
    return point;
}

/// Calls `visit(a, b, opposite)` with a < b for each edge of each triangle that has three different points.
template <class Index, class Visit>
void each_edge(std::span<const Index> indices, std::span<const std::uint32_t> point, Visit visit) {
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::uint32_t a = point[indices[i]], b = point[indices[i + 1]], c = point[indices[i + 2]];
        if (b < a) std::swap(a, b);
        if (c < b) std::swap(b, c);
        if (b < a) std::swap(a, b);
        if (a == b || b == c) continue;
        visit(a, b, c);
        visit(a, c, b);
        visit(b, c, a);
    }
}

/// The edges with one opposite corner, as {a, b, opposite}. A repeated triangle repeats its corner, so it
/// counts once. Edges are bucketed by their lower end, which takes linear time at any valence. Spec: WELD-4.
template <class Index>
std::vector<std::array<std::uint32_t, 3>> border_edges(std::span<const Index> indices,
                                                       std::span<const std::uint32_t> point) {
    struct edge_end {
        std::uint32_t point = no_element, opposite = no_element;
    };
    std::vector<std::uint32_t> ends(point.size() + 1);
    each_edge(indices, point, [&](std::uint32_t a, std::uint32_t, std::uint32_t) { ++ends[a + 1]; });
    for (std::size_t a = 1; a < ends.size(); ++a) ends[a] += ends[a - 1];
    std::vector<edge_end> upper(ends.back());
    each_edge(indices, point,
              [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) { upper[ends[a]++] = {b, c}; });

    std::vector<std::array<std::uint32_t, 3>> border;
    std::vector<edge_end> lower(point.size());  // by upper end: its latest edge, and that edge's only corner
    for (std::uint32_t a = 0, first = 0; a < point.size(); first = ends[a++]) {
        const auto bucket = std::span(upper).subspan(first, ends[a] - first);
        for (const auto& [b, c] : bucket)
            lower[b] = {a, lower[b].point != a || lower[b].opposite == c ? c : no_element};
        for (const auto& [b, c] : bucket) {
            if (std::exchange(lower[b].opposite, no_element) != no_element) border.push_back({a, b, c});
        }
    }
    return border;
}

/// Spec: WELD-5 to WELD-7.
inline weld_boundary collect_border(std::span<const std::array<std::uint32_t, 3>> edges,
                                    std::span<const std::uint32_t> point, std::span<const weld_vertex> rest,
                                    std::span<const skeleton_weights> weights) {
    struct tally {
        wide_vector outward{};
        std::uint32_t vertices = 0, next_copy = 0;
    };
    std::vector<tally> tallies;
    std::vector<std::uint32_t> tally_of(point.size(), no_element);
    for (const auto& [a, b, c] : edges) {
        const wide_vector outward = edge_outward(rest[a].position, rest[b].position, rest[c].position);
        for (const std::uint32_t end : {a, b}) {
            if (tally_of[end] == no_element) {
                tally_of[end] = static_cast<std::uint32_t>(tallies.size());
                tallies.emplace_back();
            }
            for (std::size_t k = 0; k < 3; ++k) tallies[tally_of[end]].outward[k] += outward[k];
        }
    }
    for (const std::uint32_t p : point) {
        if (tally_of[p] != no_element) ++tallies[tally_of[p]].vertices;
    }

    weld_boundary out;
    out.vertex_count = static_cast<std::uint32_t>(point.size());
    for (std::uint32_t v = 0; v < point.size(); ++v) {
        if (tally_of[point[v]] == no_element) continue;
        tally& sum = tallies[tally_of[point[v]]];
        if (sum.vertices > max_weld_point_vertices) {
            ++out.skipped_vertices;
            continue;
        }
        if (point[v] == v) {
            const wide_vector unit = wide_unit(sum.outward);
            const auto narrow = [&](std::size_t k) { return static_cast<std::int16_t>(unit[k]); };
            out.points.push_back({rest[v].position, {narrow(0), narrow(1), narrow(2), 0}, weights[v]});
            sum.next_copy = static_cast<std::uint32_t>(out.copies.size());
            out.copy_ends.push_back(sum.next_copy + sum.vertices);
            out.copies.resize(out.copy_ends.back());
        }
        out.copies[sum.next_copy++] = {v, rest[v].normal};
    }
    return out;
}

template <class Index>
result<weld_boundary> find_boundary(const weld_mesh& mesh, std::span<const Index> indices,
                                    std::span<const weld_vertex> rest) {
    if (rest.size() != mesh.vertices.weights.size())
        return sizes_differ("the rest vertices and the weights differ in size", rest.size(),
                            mesh.vertices.weights.size());
    if (indices.size() % 3 != 0)
        return status{errc::truncated, "the indices end inside a triangle", indices.size() / 3 * 3};
    if (indices.empty() && !rest.empty())
        return status{errc::truncated, "the mesh has no indices; for loose triangles, give 0, 1, 2 and so on",
                      0};
    if (rest.size() >= no_element || indices.size() >= no_element)
        return status{errc::out_of_range, "the mesh has too many vertices or indices for 32 bits"};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= rest.size())
            return status{errc::index_out_of_range, "an index is past the vertices", i};
    }
    std::vector<skeleton_weights> weights(rest.size());
    for (std::size_t v = 0; v < rest.size(); ++v) {
        const auto restated = to_skeleton_weights(mesh.vertices.weights[v], mesh.skeleton);
        if (!restated) return status{restated.error().code, restated.error().message, v};
        weights[v] = *restated;
    }
    for (std::size_t v = 0; v < rest.size(); ++v) {
        for (const std::int32_t x : rest[v].position) {
            if (x <= -(1 << 30) || x >= 1 << 30)
                return status{errc::out_of_range,
                              "a rest position is not a number within 1024 m of the avatar", v};
        }
    }
    const std::vector<std::uint32_t> point = merge_points(rest, weights);
    weld_boundary found = collect_border(border_edges(indices, point), point, rest, weights);
    found.unmapped_palette = mesh.skeleton.empty() && !mesh.shared_palette ? 1 : 0;
    return found;
}

}  // namespace rigcoat::inline v1::detail
