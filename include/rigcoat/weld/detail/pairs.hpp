#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "border.hpp"
#include "cluster.hpp"
#include "nodes.hpp"
#include "search.hpp"

// From near pairs to the first nodes.
namespace rigcoat::inline v1::detail {

/// Refuses two meshes that meet, if their palette indices may not be the same joints. Spec: WELD-23.
inline status check_joints_known(std::span<const weld_boundary> meshes, std::size_t first, std::size_t second,
                                 bool joints_differ) noexcept {
    const std::uint64_t a = meshes[first].unmapped_palette, b = meshes[second].unmapped_palette;
    if (!(joints_differ && (a != 0 || b != 0)) && (a == 0 || b == 0 || a == b)) return {};
    return {
        errc::invalid_option,
        "meshes that meet may order their joints differently; give each a skeleton, or set shared_palette",
        no_index, a != 0 ? first : second};
}

/// Merges nearest first, and gives each similar pair its final verdict. Spec: WELD-12.
inline void merge_pairs(weld_sets& sets, std::span<weld_pair> pairs, std::span<const weld_point> points,
                        const weld_rule& rule) {
    std::vector<weld_link> links;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].verdict != weld_verdict::similar) continue;
        const weld_point &a = points[pairs[i].first], &b = points[pairs[i].second];
        const auto gap = static_cast<std::uint64_t>(squared_gap(a.position, b.position));
        links.push_back(
            {gap << 32 | weight_distance(a.weights, b.weights), pairs[i].first, pairs[i].second, i});
    }
    std::sort(links.begin(), links.end());
    for (const weld_link& link : links) {
        pairs[link.source].verdict =
            sets.merge(link.first, link.second, [&](std::uint32_t a, std::uint32_t b) {
                return compare_weld_points(points[a], points[b], rule) == weld_verdict::similar;
            });
    }
}

/// Joins the border points that pair at rest, and then those that pair in the bind shape. Spec: WELD-12.
inline void join_pairs(weld_nodes& nodes, std::span<const weld_boundary> meshes,
                       std::vector<weld_point> points, std::span<weld_pair> pairs, const weld_rule& rule) {
    weld_sets sets;
    sets.reset(points.size());
    merge_pairs(sets, pairs, points, rule);

    std::vector<std::uint32_t> numbers;  // of the points among the nodes
    for (std::uint32_t m = 0; m < meshes.size(); ++m) {
        const auto place = [&](std::uint32_t v) {
            return nodes.position(in_bind_shape, nodes.first_of(m) + v);
        };
        std::size_t next = 0;
        each_border_point(nodes.surface(m), place, [&](std::uint32_t v, const weld_direction& outward) {
            if (next == meshes[m].points.size() || meshes[m].copies_of(next)[0].vertex != v) return;
            points[numbers.size()].position = place(v);
            points[numbers.size()].outward = outward;
            numbers.push_back(nodes.first_of(m) + v);
            ++next;
        });
    }
    std::vector<weld_pair> bind_pairs;
    add_pairs(bind_pairs, points, 0, rule);
    merge_pairs(sets, bind_pairs, points, rule);

    for (std::uint32_t i = 0; i < numbers.size(); ++i) nodes.absorb(numbers[sets.lowest(i)], numbers[i]);
}

}  // namespace rigcoat::inline v1::detail
