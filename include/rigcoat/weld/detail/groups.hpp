#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../mesh.hpp"
#include "cluster.hpp"

// From near pairs to a list's groups.
namespace rigcoat::inline v1::detail {

/// Turns each set of points into its groups. Spec: WELD-13, WELD-14.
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
        std::sort(links_.begin(), links_.end());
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

/// Refuses a verdict that compared the palette indices of meshes which may not share them. Spec: WELD-23.
inline status check_joints_known(std::span<const weld_pair> pairs, std::span<const weld_point> points,
                                 std::span<const weld_boundary> meshes) noexcept {
    for (const weld_pair& pair : pairs) {
        const std::size_t first = points[pair.first].mesh, second = points[pair.second].mesh;
        const std::uint64_t a = meshes[first].unmapped_palette, b = meshes[second].unmapped_palette;
        const bool joints_differ =
            pair.verdict == weld_verdict::weights_differ || pair.verdict == weld_verdict::dominant_differs;
        if ((joints_differ && (a != 0 || b != 0)) || (a != 0 && b != 0 && a != b))
            return {errc::invalid_option,
                    "meshes that meet may order their joints differently; give each a skeleton, or set "
                    "shared_palette",
                    no_index, a != 0 ? first : second};
    }
    return {};
}

/// Merges nearest first, and gives each similar pair its final verdict. Spec: WELD-12.
inline weld_sets merge_pairs(std::span<weld_pair> pairs, std::span<const weld_point> points,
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

}  // namespace rigcoat::inline v1::detail
