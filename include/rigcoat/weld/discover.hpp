#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "boundary.hpp"
#include "detail/groups.hpp"
#include "detail/make_list.hpp"
#include "detail/search.hpp"
#include "list.hpp"

namespace rigcoat::inline v1 {

/// What discovery found for one avatar. No groups at all is a normal result.
struct weld_seams {
    weld_list list;
    std::vector<weld_pair> pairs;       ///< every near pair and crowded point; `similar` ones are welded
    std::size_t position_groups = 0;    ///< those of the list that weld positions
    std::size_t boundary_vertices = 0;  ///< in all the meshes, welded or not
    std::size_t skipped_vertices = 0;   ///< in crowded cells, or in points with too many vertices
};

/// An avatar's border points, mesh after mesh. Give each avatar of one search its own number. A point's place
/// here is its id. Spec: WELD-7.
inline result<std::vector<weld_point>> gather_weld_points(std::span<const weld_boundary> meshes,
                                                          std::uint16_t avatar) {
    if (meshes.size() > 65536) return status{errc::out_of_range, "an avatar has over 65536 meshes"};
    std::vector<weld_point> points;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        for (weld_point point : meshes[mesh].points) {
            point.mesh = static_cast<std::uint16_t>(mesh);
            point.avatar = avatar;
            points.push_back(point);
        }
    }
    return points;
}

namespace detail {

inline result<weld_seams> build_seams(std::span<const weld_boundary> meshes,
                                      std::span<const weld_point> points, std::vector<weld_pair> pairs,
                                      const weld_rule& rule) {
    if (const status known = check_joints_known(pairs, points, meshes); !known) return known;
    weld_seams seams;
    std::vector<weld_stamp> stamps;
    std::vector<std::span<const weld_boundary::copy>> copies;
    for (const weld_boundary& mesh : meshes) {
        stamps.push_back({mesh.generation, mesh.vertex_count});
        for (std::size_t p = 0; p < mesh.points.size(); ++p) copies.push_back(mesh.copies_of(p));
        seams.boundary_vertices += mesh.copies.size() + mesh.skipped_vertices;
        seams.skipped_vertices += mesh.skipped_vertices;
    }
    for (const weld_pair& pair : pairs) {
        if (pair.verdict == weld_verdict::crowded) seams.skipped_vertices += copies[pair.first].size();
    }

    const weld_sets sets = merge_pairs(pairs, points, rule);
    weld_group_writer writer;
    for (std::uint32_t lowest = 0; lowest < points.size(); ++lowest) {
        if (!sets.leads(lowest)) continue;
        for (std::uint32_t p = lowest; p != no_element; p = sets.next(p))
            writer.add_point(points[p].mesh, copies[p]);
        writer.finish_set(rule.smooth_dot);
        ++seams.position_groups;
    }
    auto list = make_weld_list(std::move(writer.groups), std::move(stamps), std::move(writer.members));
    if (!list) return list.error();
    seams.list = *std::move(list);
    seams.pairs = std::move(pairs);
    return seams;
}

}  // namespace detail

/// Finds the seams between one avatar's meshes, which the list numbers as they are here. An empty boundary
/// holds a place for an absent mesh. Fails if the seams depend on a skeleton map that is missing. Spec:
/// WELD-8 to WELD-14, WELD-23.
inline result<weld_seams> discover_weld_seams(std::span<const weld_boundary> meshes,
                                              const weld_options& options = {}) {
    const auto points = gather_weld_points(meshes, 0);
    if (!points) return points.error();
    auto pairs = detail::find_weld_pairs(*points, options);
    if (!pairs) return pairs.error();
    return detail::build_seams(meshes, *points, *std::move(pairs), *detail::make_weld_rule(options));
}

/// The same seams from the pairs of a search that ran elsewhere, in any order and with ids counted from this
/// avatar's first point. Fails if a pair names no such point. Spec: WELD-12 to WELD-14.
inline result<weld_seams> group_weld_pairs(std::span<const weld_boundary> meshes,
                                           std::vector<weld_pair> pairs, const weld_options& options = {}) {
    const auto points = gather_weld_points(meshes, 0);
    if (!points) return points.error();
    const auto rule = detail::make_weld_rule(options);
    if (!rule) return rule.error();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].first >= points->size() || pairs[i].second >= points->size())
            return status{errc::index_out_of_range, "a pair names a point that the meshes do not have", i};
    }
    std::sort(pairs.begin(), pairs.end(), detail::pair_before);
    return detail::build_seams(meshes, *points, std::move(pairs), *rule);
}

}  // namespace rigcoat::inline v1
