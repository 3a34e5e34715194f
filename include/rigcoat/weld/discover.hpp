#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "boundary.hpp"
#include "detail/groups.hpp"
#include "detail/joiner.hpp"
#include "detail/make_list.hpp"
#include "detail/pairs.hpp"
#include "detail/report.hpp"
#include "list.hpp"
#include "open_border.hpp"

namespace rigcoat::inline v1 {

/// What discovery found for one avatar. No groups at all is a normal result.
struct weld_seams {
    weld_list list;
    std::vector<weld_pair> pairs;                  ///< at rest: every near pair and crowded point
    std::size_t position_groups = 0;               ///< those of the list that average positions
    std::size_t boundary_vertices = 0;             ///< in all the meshes, welded or not
    std::size_t skipped_vertices = 0;              ///< in crowded cells, or in points with too many vertices
    std::size_t pins = 0;                          ///< the groups that pin a point on another mesh's triangle
    std::vector<weld_open_border> open_borders{};  ///< those that lie near another mesh, by mesh
    std::size_t unexamined_borders = 0;  ///< those past a limit on work, so not tried or not measured
    bool without_bind_shape = false;     ///< the meshes did not give it, so only the rest pose was searched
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

inline status check_boundaries(std::span<const weld_boundary> meshes) noexcept {
    std::uint64_t vertices = 0, triangles = 0;
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        const weld_surface* surface = meshes[m].surface.get();
        if (surface == nullptr && !meshes[m].points.empty())
            return {errc::invalid_data, "a boundary was not made by find_weld_boundary", no_index, m};
        if (surface == nullptr) continue;
        vertices += surface->rest.size();
        triangles += surface->triangles.size();
    }
    if (vertices >= 1U << 28 || triangles >= 1U << 28)
        return {errc::out_of_range, "an avatar has 2^28 vertices or triangles, or more"};
    return {};
}

/// Spec: WELD-14.
inline void write_groups(weld_seams& seams, weld_sections& sections, const weld_nodes& nodes,
                         const weld_joiner& joiner, const weld_rule& rule) {
    std::vector<std::uint32_t> order;
    for (const weld_node& node : nodes.nodes()) {
        if (!node.leaders.empty()) order.push_back(node.lowest);
    }
    std::sort(order.begin(), order.end());
    weld_group_writer writer(nodes, joiner.seams, rule);
    auto carried = joiner.carried.begin();
    for (const std::uint32_t lowest : order) {
        const auto first = carried;
        while (carried != joiner.carried.end() && carried->node == lowest) ++carried;
        writer.add_node(nodes.node(lowest), {first, carried});
    }
    for (const weld_pin& pin : joiner.pins) writer.add_pin(pin);
    sections = std::move(writer.sections);
    seams.position_groups = order.size();
    seams.pins = joiner.pins.size();
}

/// The seams from the pairs at rest, in any order, and from a bind shape, which may be empty.
inline result<weld_seams> build_seams(std::span<const weld_boundary> meshes, const weld_shape& bind,
                                      std::vector<weld_pair> pairs, const weld_options& options) {
    auto points = gather_weld_points(meshes, 0);
    if (!points) return points.error();
    const auto rule = make_weld_rule(options);
    if (!rule) return rule.error();
    if (const status sound = check_boundaries(meshes); !sound) return sound;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].first >= points->size() || pairs[i].second >= points->size())
            return status{errc::index_out_of_range, "a pair names a point that the meshes do not have", i};
    }
    if (!std::is_sorted(pairs.begin(), pairs.end(), pair_before))
        std::sort(pairs.begin(), pairs.end(), pair_before);

    weld_seams seams;
    std::vector<std::size_t> copies;
    for (const weld_boundary& mesh : meshes) {
        for (std::size_t p = 0; p < mesh.points.size(); ++p) copies.push_back(mesh.copies_of(p).size());
        seams.boundary_vertices += mesh.copies.size() + mesh.skipped_vertices;
        seams.skipped_vertices += mesh.skipped_vertices;
    }
    for (const auto& [first, second, verdict] : pairs) {
        if (verdict == weld_verdict::crowded) seams.skipped_vertices += copies[first];
        const status known = check_joints_known(
            meshes, (*points)[first].mesh, (*points)[second].mesh,
            verdict == weld_verdict::weights_differ || verdict == weld_verdict::dominant_differs);
        if (!known) return known;
    }

    weld_nodes nodes(meshes, bind);
    join_pairs(nodes, meshes, *std::move(points), pairs, *rule);
    weld_joiner joiner(nodes, *rule);
    joiner.run();
    for (const auto& [first, second] : joiner.meet) {
        if (const status known = check_joints_known(meshes, first, second, false); !known) return known;
    }

    weld_sections sections;
    write_groups(seams, sections, nodes, joiner, *rule);
    for (const weld_boundary& mesh : meshes) sections.meshes.push_back({mesh.generation, mesh.vertex_count});
    auto list = make_weld_list(std::move(sections));
    if (!list) return list.error();
    weld_reporter report(nodes, joiner.edges, joiner.rest_surfaces, *rule);
    seams.list = *std::move(list);
    seams.pairs = std::move(pairs);
    seams.open_borders = std::move(report.borders);
    seams.unexamined_borders = report.unexamined;
    seams.without_bind_shape = bind.size() != meshes.size();
    return seams;
}

inline result<weld_seams> discover_seams(std::span<const weld_boundary> meshes, const weld_shape& bind,
                                         const weld_options& options) {
    const auto points = gather_weld_points(meshes, 0);
    if (!points) return points.error();
    auto pairs = find_weld_pairs(*points, options);
    if (!pairs) return pairs.error();
    return build_seams(meshes, bind, *std::move(pairs), options);
}

}  // namespace detail

/// Finds the seams between one avatar's meshes, in the bind shape and at rest. The list numbers the meshes as
/// they are here, and an empty boundary holds a place for an absent one. Fails if the seams depend on a
/// skeleton map that is missing. Spec: WELD-8 to WELD-14, WELD-23 to WELD-42.
inline result<weld_seams> discover_weld_seams(std::span<const weld_boundary> meshes,
                                              const weld_options& options = {}) {
    return detail::discover_seams(meshes, detail::find_bind_shape(meshes), options);
}

/// The same seams from the pairs of a search that ran elsewhere, in any order and with ids counted from this
/// avatar's first point. Fails if a pair names no such point.
inline result<weld_seams> group_weld_pairs(std::span<const weld_boundary> meshes,
                                           std::vector<weld_pair> pairs, const weld_options& options = {}) {
    return detail::build_seams(meshes, detail::find_bind_shape(meshes), std::move(pairs), options);
}

}  // namespace rigcoat::inline v1
