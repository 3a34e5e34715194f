#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "carry.hpp"
#include "cluster.hpp"

// From nodes and pins to a list's groups.
namespace rigcoat::inline v1::detail {

/// Which pairs of meshes meet smoothly along each seam. Spec: WELD-41.
class weld_smooth_seams {
public:
    weld_smooth_seams(const weld_nodes& nodes, std::span<const std::uint32_t> seams, const weld_rule& rule)
        : nodes_(nodes), seams_(seams) {
        struct meeting {
            std::uint64_t key;
            std::int32_t dot;
            bool lapped;
        };
        std::vector<meeting> all;
        for (const weld_node& node : nodes.nodes()) {
            for (const std::uint32_t a : node.leaders) {
                for (const std::uint32_t b : node.leaders) {
                    if (a < b && nodes.has_one_facet(a) && nodes.has_one_facet(b))
                        all.push_back(
                            {key(a, b), direction_dot(nodes.normal(a), nodes.normal(b)), node.lapped});
                }
            }
        }
        std::sort(all.begin(), all.end(), [](const meeting& a, const meeting& b) { return a.key < b.key; });
        for (std::size_t first = 0, last = 0; first < all.size(); first = last) {
            std::int64_t sum = 0, least = rule.smooth_dot;
            for (; last < all.size() && all[last].key == all[first].key; ++last) {
                sum += all[last].dot;
                if (all[last].lapped) least = loose_smooth_dot(rule);
            }
            if (sum >= static_cast<std::int64_t>(last - first) * least) smooth_.push_back(all[first].key);
        }
    }

    /// For two leaders of one node.
    [[nodiscard]] bool smooth(std::uint32_t a, std::uint32_t b) const {
        return nodes_.has_one_facet(a) && nodes_.has_one_facet(b) &&
               std::binary_search(smooth_.begin(), smooth_.end(), key((std::min)(a, b), (std::max)(a, b)));
    }

private:
    [[nodiscard]] std::uint64_t key(std::uint32_t a, std::uint32_t b) const {
        return std::uint64_t{seams_[nodes_.slot(a)]} << 32 | nodes_.mesh_of(a) << 16 | nodes_.mesh_of(b);
    }

    const weld_nodes& nodes_;
    std::span<const std::uint32_t> seams_;
    std::vector<std::uint64_t> smooth_;
};

/// Spec: WELD-13, WELD-14.
class weld_group_writer {
public:
    weld_sections sections;

    weld_group_writer(const weld_nodes& nodes, std::span<const std::uint32_t> seams, const weld_rule& rule)
        : nodes_(nodes), rule_(rule), seams_(nodes, seams, rule) {}

    void add_node(const weld_node& node, std::span<const weld_carry> carried) {
        facets_.clear();
        vertices_.clear();
        for (const std::uint32_t point : node.leaders) add_point(point);
        const auto leading = static_cast<std::uint32_t>(facets_.size());
        match_facets(node.lapped);
        for (const std::uint32_t point : node.followers) add_point(point);
        for (std::size_t f = leading; f < facets_.size(); ++f)
            facets_[f].set = followed_set(facets_[f], leading);

        const bool smooth =
            std::all_of(facets_.begin(), facets_.end(), [](const facet& f) { return f.set == 0; });
        add_group(no_element, smooth ? weld_group::positions | weld_group::normals : weld_group::positions);
        for (const weld_carry& carry : carried) add_carried(carry);
        for (std::uint32_t lowest = 0; lowest < leading && !smooth; ++lowest) {
            if (sets_.leads(lowest)) add_group(lowest, weld_group::normals);
        }
    }

    void add_pin(const weld_pin& pin) {
        const std::size_t first = sections.members.size();
        for (const std::uint32_t v : nodes_.surface(pin.landing.mesh).triangles[pin.landing.triangle])
            sections.members.push_back({pin.landing.mesh, v});
        const auto [mesh, lowest] = nodes_.member(pin.point);
        for (std::uint32_t v = lowest; v != no_element; v = nodes_.surface(mesh).next_copy[v])
            sections.members.push_back({mesh, v});
        close_group(first, weld_group::pinned_positions | (pin.smooth ? weld_group::pinned_normals : 0));
        add_extra({pin.landing.shares[1], pin.landing.shares[2]});
    }

private:
    /// The vertices of one point that have the same rest normal.
    struct facet {
        std::uint32_t point;
        weld_direction normal;
        std::uint32_t set;  ///< the lowest facet of its set
    };
    struct facet_vertex {
        weld_member member;
        std::uint32_t facet;
    };

    void add_point(std::uint32_t point) {
        const std::size_t first = facets_.size();
        const auto [mesh, lowest] = nodes_.member(point);
        const weld_surface& s = nodes_.surface(mesh);
        for (std::uint32_t v = lowest; v != no_element; v = s.next_copy[v]) {
            std::size_t at = first;
            while (at < facets_.size() && !same_direction(facets_[at].normal, s.rest[v].normal)) ++at;
            if (at == facets_.size()) facets_.push_back({point, s.rest[v].normal, no_element});
            vertices_.push_back({{mesh, v}, static_cast<std::uint32_t>(at)});
        }
    }

    void match_facets(bool lapped) {
        const auto dot = [&](std::uint32_t a, std::uint32_t b) {
            return direction_dot(facets_[a].normal, facets_[b].normal);
        };
        const auto agree = [&](std::uint32_t a, std::uint32_t b) {
            const std::uint32_t p = facets_[a].point, q = facets_[b].point;
            return p != q && (dot(a, b) >= rule_.smooth_dot ||
                              ((lapped || dot(a, b) >= loose_smooth_dot(rule_)) && seams_.smooth(p, q)));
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
        for (std::uint32_t f = 0; f < facets_.size(); ++f) facets_[f].set = sets_.lowest(f);
    }

    /// A follower's facet goes with the facet of its mesh's leader that is most like it.
    [[nodiscard]] std::uint32_t followed_set(const facet& own, std::size_t leading) const {
        std::uint32_t set = no_element;
        std::int64_t most = loose_smooth_dot(rule_) - 1;
        for (const facet& other : std::span(facets_).first(leading)) {
            const std::int32_t dot = direction_dot(own.normal, other.normal);
            if (nodes_.mesh_of(other.point) != nodes_.mesh_of(own.point) || dot <= most) continue;
            most = dot;
            set = other.set;
        }
        return set;
    }

    /// The vertices of one set, or of all. A leader's were added first, so each mesh's first is its leader's.
    void add_group(std::uint32_t set, int welds) {
        std::vector<weld_member>& members = sections.members;
        const std::size_t first = members.size();
        order_.clear();
        std::uint32_t led = no_element;
        for (const auto& [member, f] : vertices_) {
            if (set != no_element && facets_[f].set != set) continue;
            const bool leads = led == no_element || member.mesh > led;
            if (leads) led = member.mesh;
            order_.push_back({member.mesh, leads ? 0U : 1U, member.vertex});
        }
        std::sort(order_.begin(), order_.end());
        for (const auto& [mesh, follows, vertex] : order_) members.push_back({mesh, vertex});
        close_group(first, welds);
    }

    void close_group(std::size_t first, int welds) {
        sections.groups.push_back({static_cast<std::uint32_t>(first),
                                   static_cast<std::uint16_t>(sections.members.size() - first),
                                   static_cast<std::uint16_t>(welds)});
        sections.extra_ends.push_back(static_cast<std::uint32_t>(sections.extras.size()));
    }

    void add_extra(const weld_extra& extra) {
        sections.extras.push_back(extra);
        ++sections.extra_ends.back();
    }

    void add_carried(const weld_carry& carry) {
        const auto [mesh, lowest] = nodes_.member(carry.point);
        const std::span<const weld_member> members = sections.members_of(sections.groups.size() - 1);
        std::uint32_t leader = 0;
        while (members[leader].mesh != mesh) ++leader;
        for (std::uint32_t v = lowest; v != no_element; v = nodes_.surface(mesh).next_copy[v])
            add_extra({leader | carry.share << 16, v});
    }

    const weld_nodes& nodes_;
    weld_rule rule_;
    weld_smooth_seams seams_;
    std::vector<facet> facets_;
    std::vector<facet_vertex> vertices_;
    std::vector<weld_link> links_;
    std::vector<std::array<std::uint32_t, 3>> order_;
    weld_sets sets_;
};

}  // namespace rigcoat::inline v1::detail
