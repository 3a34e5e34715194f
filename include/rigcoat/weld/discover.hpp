#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "boundary.hpp"
#include "detail/cluster.hpp"
#include "list.hpp"
#include "search.hpp"

namespace rigcoat::inline v1 {

/// The most meshes of one avatar, since a point names its mesh in 16 bits.
inline constexpr std::size_t max_weld_meshes = 65536;

/// What discovery found for one avatar. No groups at all is a normal result.
struct weld_seams {
    weld_list list;
    std::vector<weld_pair> pairs;       ///< every near pair and crowded point; `similar` ones are welded
    std::size_t position_groups = 0;    ///< those of the list that weld positions
    std::size_t boundary_vertices = 0;  ///< in all the meshes, welded or not
    std::size_t skipped_vertices = 0;   ///< in crowded cells, or in points with too many vertices
};

/// An avatar's border points, mesh after mesh. A point's place here is its id. Spec: WELD-7.
template <class = void>
result<std::vector<weld_point>> gather_weld_points(std::span<const weld_boundary> meshes,
                                                   std::uint16_t avatar = 0) {
    if (meshes.size() > max_weld_meshes) return status{errc::out_of_range, "an avatar has over 65536 meshes"};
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

/// Turns each set of points into its groups. Spec: WELD-13, WELD-14.
template <class = void>
class weld_group_writer {
public:
    std::vector<weld_group> groups;
    std::vector<weld_member> members;

    /// Adds the next point of the current set.
    void add_point(std::uint32_t mesh, std::span<const weld_boundary::copy> copies) {
        const std::size_t first = facets_.size();
        for (const weld_boundary::copy& copy : copies) {
            const weld_direction normal{copy.normal[0], copy.normal[1], copy.normal[2], 0};
            std::size_t at = first;
            while (at < facets_.size() && facets_[at].normal != normal) ++at;
            if (at == facets_.size()) facets_.push_back({mesh, normal});
            vertices_.push_back({{mesh, copy.vertex}, static_cast<std::uint32_t>(at)});
        }
    }

    void finish_set(std::int32_t smooth_dot) {
        match_facets(smooth_dot);
        const bool smooth = sets_.size(0) == facets_.size();
        const std::size_t first = members.size();
        for (const facet_vertex& v : vertices_) members.push_back(v.member);
        close_group(first, smooth ? weld_group::positions | weld_group::normals : weld_group::positions);
        for (std::uint32_t lowest = 0; lowest < facets_.size() && !smooth; ++lowest) {
            if (sets_.leads(lowest)) add_normal_group(lowest);
        }
        facets_.clear();
        vertices_.clear();
    }

private:
    /// The vertices of one point that have the same rest normal.
    struct facet {
        std::uint32_t mesh;
        weld_direction normal;
    };
    struct facet_vertex {
        weld_member member;
        std::uint32_t facet;
    };

    void match_facets(std::int32_t smooth_dot) {
        const auto dot = [&](std::uint32_t a, std::uint32_t b) {
            return direction_dot(facets_[a].normal, facets_[b].normal);
        };
        const auto agree = [&](std::uint32_t a, std::uint32_t b) {
            return facets_[a].mesh != facets_[b].mesh && dot(a, b) >= smooth_dot;
        };
        links_.clear();
        for (std::uint32_t a = 0; a < facets_.size(); ++a) {
            for (std::uint32_t b = a + 1; b < facets_.size(); ++b) {
                if (agree(a, b)) links_.push_back({static_cast<std::uint64_t>(0x7FFFFFFF - dot(a, b)), a, b});
            }
        }
        sort_from(links_, 0);
        sets_.reset(facets_.size());
        for (const weld_link& link : links_) sets_.merge(link.first, link.second, agree);
    }

    void add_normal_group(std::uint32_t lowest) {
        const std::size_t first = members.size();
        for (std::uint32_t f = lowest; f != no_element; f = sets_.next(f)) {
            for (const facet_vertex& v : vertices_) {
                if (v.facet == f) members.push_back(v.member);
            }
        }
        close_group(first, weld_group::normals);
    }

    void close_group(std::size_t first, int welds) {
        groups.push_back({static_cast<std::uint32_t>(first),
                          static_cast<std::uint16_t>(members.size() - first),
                          static_cast<std::uint16_t>(welds)});
    }

    std::vector<facet> facets_;
    std::vector<facet_vertex> vertices_;
    std::vector<weld_link> links_;
    weld_sets sets_;
};

/// Merges nearest first, and gives each similar pair its final verdict. Spec: WELD-12.
template <class = void>
weld_sets merge_pairs(std::span<weld_pair> pairs, std::span<const weld_point> points, const weld_rule& rule) {
    std::vector<weld_link> links;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].verdict != weld_verdict::similar) continue;
        const weld_point &a = points[pairs[i].first], &b = points[pairs[i].second];
        const auto gap = static_cast<std::uint64_t>(squared_gap(a.position, b.position));
        links.push_back(
            {gap << 32 | weight_distance(a.weights, b.weights), pairs[i].first, pairs[i].second, i});
    }
    sort_from(links, 0);
    weld_sets sets;
    sets.reset(points.size());
    for (const weld_link& link : links) {
        pairs[link.source].verdict =
            sets.merge(link.first, link.second, [&](std::uint32_t a, std::uint32_t b) {
                return compare_weld_points(points[a], points[b], rule) == weld_verdict::similar;
            });
    }
    return sets;
}

template <class = void>
result<weld_seams> build_seams(std::span<const weld_boundary> meshes, std::span<const weld_point> points,
                               std::vector<weld_pair> pairs, const weld_rule& rule) {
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

    const weld_sets sets = merge_pairs({pairs.data(), pairs.size()}, points, rule);
    weld_group_writer<> writer;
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
/// holds a place for an absent mesh. Spec: WELD-8 to WELD-14.
template <class = void>
result<weld_seams> discover_weld_seams(std::span<const weld_boundary> meshes,
                                       const weld_options& options = {}) {
    const auto points = gather_weld_points(meshes);
    if (!points) return points.error();
    auto pairs = find_weld_pairs(detail::view_of(*points), options);
    if (!pairs) return pairs.error();
    return detail::build_seams(meshes, detail::view_of(*points), *std::move(pairs), *make_weld_rule(options));
}

/// The same seams from the pairs of a search that ran elsewhere, in any order and with ids counted from this
/// avatar's first point. Fails if a pair names no such point. Spec: WELD-12 to WELD-14.
template <class = void>
result<weld_seams> group_weld_pairs(std::span<const weld_boundary> meshes, std::vector<weld_pair> pairs,
                                    const weld_options& options = {}) {
    const auto points = gather_weld_points(meshes);
    if (!points) return points.error();
    const result<weld_rule> rule = make_weld_rule(options);
    if (!rule) return rule.error();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].first >= points->size() || pairs[i].second >= points->size())
            return status{errc::index_out_of_range, "a pair names a point that the meshes do not have", i};
    }
    detail::sort_from(pairs, 0, detail::pair_before);
    return detail::build_seams(meshes, detail::view_of(*points), std::move(pairs), *rule);
}

}  // namespace rigcoat::inline v1
