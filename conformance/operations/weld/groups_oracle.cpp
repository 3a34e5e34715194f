// WELD-38, WELD-39, WELD-41 and WELD-45, and the groups of WELD-13 and WELD-14.

#include <tuple>
#include <utility>

#include "operations/weld/avatar_oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

// WELD-38.

bool is_moved(const avatar& whole, std::size_t p, shape in) {
    return squared(whole.points[p].position[in], whole.place(p, in)) >
           whole.rule.distance * whole.rule.distance;
}

bool has_turned(const avatar& whole, const avatar::triangle& one, shape in) {
    const corner_triples from = whole.positions(one.points, in);
    corner_triples to{};
    std::set<std::size_t> numbers;
    bool moves = false;
    for (std::size_t k = 0; k < 3; ++k) {
        to[k] = whole.place(one.points[k], in);
        numbers.insert(whole.points[one.points[k]].node);
        moves = moves || is_moved(whole, one.points[k], in);
    }
    if (numbers.size() < 3 || !moves) return false;
    const triple before = normal_of(from[0], from[1], from[2]);
    return before != triple{} && dot(before, normal_of(to[0], to[1], to[2])) < unit_dot / 2;
}

bool unturn_first(avatar& whole) {
    const auto is_joined = [&](std::size_t p) { return whole.is_joined(p); };
    for (const avatar::triangle& one : whole.triangles) {
        if (std::ranges::none_of(one.points, is_joined)) continue;
        const shape in = has_turned(whole, one, bind_shape) ? bind_shape : rest_shape;
        if (!has_turned(whole, one, in)) continue;
        std::set<std::tuple<std::ptrdiff_t, wide, std::size_t>> order;
        for (std::size_t k = 0; k < 3; ++k) {
            const std::array ends{one.points[k], one.points[(k + 1) % 3]};
            const std::ptrdiff_t joined = std::ranges::count_if(ends, is_joined);
            const wide length = squared(whole.place(ends[0], in), whole.place(ends[1], in));
            if (joined > 0 && length <= 4 * reach * reach) order.emplace(joined, length, k);
        }
        if (order.empty()) continue;
        const std::size_t offered = std::get<2>(*order.begin());
        if (whole.merge(one.points[offered], one.points[(offered + 1) % 3])) return true;
    }
    return false;
}

// WELD-39.

bool is_free(const avatar& whole, std::size_t p) {
    return !whole.is_joined(p) && !whole.points[p].shifted && !whole.points[p].source;
}

template <class Place>
bool shift(avatar& whole, std::size_t p, Place place_in) {
    whole.points[p].shifted = {place_in(bind_shape), place_in(rest_shape)};
    for (const std::size_t t : whole.points[p].triangles) {
        if (std::ranges::none_of(both_shapes,
                                 [&](shape in) { return has_turned(whole, whole.triangles[t], in); }))
            continue;
        whole.points[p].shifted.reset();
        return false;
    }
    return true;
}

wide likeness_of(const avatar& whole, const avatar::proposal& one) {
    const avatar::triangle& host = whole.triangles[one.triangle];
    const auto k = static_cast<std::size_t>(std::ranges::max_element(one.shares) - one.shares.begin());
    const auto facet =
        std::ranges::find_if(whole.points[host.points[k]].facets, [&](const avatar::facet& candidate) {
            return std::ranges::count(candidate.vertices, host.vertices[k]) != 0;
        });
    return dot(whole.points[one.point].facets[0].normal, facet->normal);
}

/// By point.
std::map<std::size_t, loose_group> try_proposals(avatar& whole) {
    std::map<std::size_t, loose_group> pins;
    for (const std::vector<avatar::proposal>& lap : whole.proposals) {
        wide likeness = 0;
        for (const avatar::proposal& one : lap) likeness += likeness_of(whole, one);
        for (const avatar::proposal& one : lap) {
            const avatar::triangle& host = whole.triangles[one.triangle];
            const auto is_written = [&](std::size_t p) {
                return whole.is_joined(p) || whole.points[p].shifted;
            };
            if (!is_free(whole, one.point) || std::ranges::any_of(host.points, is_written) ||
                !shift(whole, one.point,
                       [&](shape in) { return place_with(one.shares, whole.positions(host.points, in)); }))
                continue;
            const avatar::point& guest = whole.points[one.point];
            const bool smooth =
                guest.facets.size() == 1 && likeness >= whole.rule.loosely_smooth() * std::ssize(lap);
            loose_group& pin = pins[one.point];
            pin.welds = smooth ? 12 : 4;
            for (std::size_t k = 0; k < 3; ++k) {
                whole.points[host.points[k]].source = true;
                pin.members.push_back({whole.points[host.points[k]].mesh, host.vertices[k]});
            }
            for (const std::uint32_t vertex : guest.vertices) pin.members.push_back({guest.mesh, vertex});
            pin.extras = {
                {static_cast<std::uint32_t>(one.shares[1]), static_cast<std::uint32_t>(one.shares[2])}};
        }
    }
    return pins;
}

// WELD-41.

/// Each seam's nodes.
std::vector<id_list> seams_in(const avatar& whole) {
    linked_sets connected;
    for (const avatar::edge& one : whole.edges) {
        const auto [a, b] = whole.nodes_of(one);
        if (whole.is_joined(a) && whole.is_joined(b)) connected.link(a, b);
    }
    std::map<std::size_t, id_list> by_first;
    for (std::size_t number = 0; number < whole.nodes.size(); ++number) {
        if (whole.nodes[number].points.size() > 1) by_first[connected.least(number)].push_back(number);
    }
    std::vector<id_list> seams;
    for (const auto& entry : by_first) seams.push_back(entry.second);
    return seams;
}

using point_pairs = std::set<std::pair<std::size_t, std::size_t>>;  ///< the lower first

point_pairs leaders_meeting_smoothly(const avatar& whole) {
    struct along_seam {
        point_pairs pairs;
        wide sum = 0;
        bool lapped = false;
    };
    point_pairs smooth;
    for (const id_list& seam : seams_in(whole)) {
        std::map<std::pair<std::uint32_t, std::uint32_t>, along_seam> by_meshes;
        for (const std::size_t number : seam) {
            for (const auto& [m, p] : whole.nodes[number].leaders) {
                for (const auto& [n, q] : whole.nodes[number].leaders) {
                    const auto &first = whole.points[p].facets, &second = whole.points[q].facets;
                    if (m >= n || first.size() != 1 || second.size() != 1) continue;
                    along_seam& found = by_meshes[{m, n}];
                    found.pairs.emplace(p, q);
                    found.sum += dot(first[0].normal, second[0].normal);
                    found.lapped = found.lapped || whole.nodes[number].lapped;
                }
            }
        }
        for (auto& [meshes, found] : by_meshes) {
            if (found.sum >=
                (found.lapped ? whole.rule.loosely_smooth() : whole.rule.smooth) * std::ssize(found.pairs))
                smooth.merge(found.pairs);
        }
    }
    return smooth;
}

// WELD-45.

wide weight_distance_of(const avatar::point& a, const avatar::point& b) {
    wide distance = 65535;
    for (const auto& [joint, weight] : a.weights)
        distance -= b.weights.contains(joint) ? std::min(weight, b.weights.at(joint)) : 0;
    return distance;
}

/// By node.
std::map<std::size_t, wide> carrying_radii(const avatar& whole) {
    std::map<std::size_t, wide> radii;
    for (const id_list& seam : seams_in(whole)) {
        bounds box(whole.place(seam[0], rest_shape));
        bool parts = false;
        for (const std::size_t number : seam) {
            box.add(whole.place(number, rest_shape));
            for (const auto& leader : whole.nodes[number].leaders) {
                for (const shape in : both_shapes) parts = parts || is_moved(whole, leader.second, in);
            }
        }
        for (const std::size_t number : seam) {
            wide most = 0;
            for (const auto& a : whole.nodes[number].leaders) {
                for (const auto& b : whole.nodes[number].leaders)
                    most = std::max(most, weight_distance_of(whole.points[a.second], whole.points[b.second]));
            }
            radii[number] = std::min(most * (parts ? box.extent() : 0) >> 16, 2 * reach);
        }
    }
    return radii;
}

using point_shares = std::map<std::size_t, wide>;

/// What each node carries.
std::map<std::size_t, point_shares> carry_points(avatar& whole) {
    const std::map<std::size_t, wide> radii = carrying_radii(whole);
    std::map<std::size_t, std::size_t> front;  // each point's carrier
    for (const auto& [number, radius] : radii) {
        for (const auto& leader : whole.nodes[number].leaders) {
            if (radius >= 1024) front[leader.second] = leader.second;
        }
    }
    std::map<std::size_t, point_shares> carried;
    std::set<std::size_t> tried;
    while (!front.empty()) {
        std::map<std::size_t, std::set<std::pair<wide, std::size_t>>>
            offers;  // the share negated, and the carrier
        for (const auto& [p, c] : std::exchange(front, {})) {
            const wide radius = radii.at(whole.points[c].node);
            for (const std::size_t t : whole.points[p].triangles) {
                for (const std::size_t x : whole.triangles[t].points) {
                    const wide apart =
                        squared(whole.points[x].position[rest_shape], whole.points[c].position[rest_shape]);
                    if (is_free(whole, x) && !tried.contains(x) && apart < radius * radius)
                        offers[x].emplace(65535 * root(apart) / radius - 65535, c);
                }
            }
        }
        for (const auto& offer : offers) {
            const std::size_t x = offer.first, c = offer.second.begin()->second;
            const wide share = -offer.second.begin()->first;
            tried.insert(x);
            point_shares& own = carried[whole.points[c].node];
            std::size_t vertices = whole.points[x].vertices.size();
            for (const auto& earlier : own) vertices += whole.points[earlier.first].vertices.size();
            const auto place_in = [&](shape in) {
                const triple to = whole.points[x].position[in] +
                                  share * (whole.place(c, in) - whole.points[c].position[in]) / 65536;
                return triple::of(
                    [&](std::size_t k) { return std::clamp<wide>(to[k], 1 - (1 << 30), (1 << 30) - 1); });
            };
            if (vertices > 64 || !shift(whole, x, place_in)) continue;
            own[x] = share;
            front[x] = c;
        }
    }
    return carried;
}

// WELD-13 and WELD-14.

using point_facet = std::pair<std::size_t, const avatar::facet*>;

std::vector<std::vector<point_facet>> smooth_sets(const avatar& whole, const avatar::node& node,
                                                  const point_pairs& meeting_smoothly) {
    std::vector<point_facet> facets;
    for (const auto& leader : node.leaders) {
        for (const avatar::facet& one : whole.points[leader.second].facets)
            facets.emplace_back(leader.second, &one);
    }
    const auto alike = [&](std::size_t i, std::size_t j) {
        return dot(facets[i].second->normal, facets[j].second->normal);
    };
    const auto agree = [&](std::size_t i, std::size_t j) {
        const bool on_smooth_seam = meeting_smoothly.contains(std::minmax(facets[i].first, facets[j].first));
        return facets[i].first != facets[j].first &&
               (alike(i, j) >= whole.rule.smooth ||
                (on_smooth_seam && (node.lapped || alike(i, j) >= whole.rule.loosely_smooth())));
    };
    std::set<std::tuple<wide, std::size_t, std::size_t>> order;
    for (std::size_t j = 0; j < facets.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            if (agree(i, j)) order.emplace(-alike(i, j), i, j);
        }
    }
    spelled_sets sets(facets.size());
    for (const auto& [rank, i, j] : order) {
        if (sets.of[i] != sets.of[j]) sets.merge_if_all(i, j, agree);
    }
    std::vector<std::vector<point_facet>> found;
    for (const std::set<std::size_t>& set : sets.shared()) {
        found.emplace_back();
        for (const std::size_t i : set) found.back().push_back(facets[i]);
    }
    for (const std::size_t p : node.points) {
        const std::size_t leader = node.leaders.at(whole.points[p].mesh);
        for (const avatar::facet& own : whole.points[p].facets) {
            const auto to_own = [&](const avatar::facet& other) { return dot(own.normal, other.normal); };
            const avatar::facet& best = *std::ranges::max_element(whole.points[leader].facets, {}, to_own);
            if (p == leader || to_own(best) < whole.rule.loosely_smooth()) continue;
            for (std::vector<point_facet>& set : found) {
                if (std::ranges::count(set, point_facet(leader, &best)) != 0) set.emplace_back(p, &own);
            }
        }
    }
    return found;
}

loose_group group_of(const avatar& whole, const avatar::node& node, std::uint16_t welds,
                     const std::vector<point_facet>& facets) {
    loose_group group{welds, {}};
    for (const auto& [mesh, leader] : node.leaders) {
        std::set<std::uint32_t> leading, all;
        for (const auto& [p, facet] : facets) {
            if (whole.points[p].mesh == mesh) all.insert(facet->vertices.begin(), facet->vertices.end());
            if (p == leader) leading.insert(facet->vertices.begin(), facet->vertices.end());
        }
        if (leading.empty()) continue;
        all.erase(*leading.begin());
        group.members.push_back({mesh, *leading.begin()});
        for (const std::uint32_t vertex : all) group.members.push_back({mesh, vertex});
    }
    return group;
}

std::vector<loose_group> groups_of_node(const avatar& whole, const avatar::node& node,
                                        const point_pairs& meeting_smoothly, const point_shares& carried) {
    std::vector<point_facet> facets;
    for (const std::size_t p : node.points) {
        for (const avatar::facet& one : whole.points[p].facets) facets.emplace_back(p, &one);
    }
    const auto sets = smooth_sets(whole, node, meeting_smoothly);
    const bool all_smooth = !sets.empty() && sets[0].size() == facets.size();
    std::vector<loose_group> groups{group_of(whole, node, all_smooth ? 3 : 1, facets)};
    for (const auto& [p, share] : carried) {
        const std::vector<weld_member>& members = groups[0].members;
        const auto place =
            std::ranges::find(members, whole.points[p].mesh, &weld_member::mesh) - members.begin();
        for (const std::uint32_t vertex : whole.points[p].vertices)
            groups[0].extras.push_back({static_cast<std::uint32_t>(place + 65536 * share), vertex});
    }
    for (std::size_t n = 0; !all_smooth && n < sets.size(); ++n)
        groups.push_back(group_of(whole, node, 2, sets[n]));
    return groups;
}

}  // namespace

std::vector<loose_group> finish_groups(avatar& whole) {
    while (unturn_first(whole)) {
    }
    const std::map<std::size_t, loose_group> pins = try_proposals(whole);
    std::map<std::size_t, point_shares> carried = carry_points(whole);
    const point_pairs meeting_smoothly = leaders_meeting_smoothly(whole);
    std::vector<loose_group> groups;
    for (std::size_t number = 0; number < whole.nodes.size(); ++number) {
        if (whole.nodes[number].points.size() > 1)
            append(groups, groups_of_node(whole, whole.nodes[number], meeting_smoothly, carried[number]));
    }
    for (const auto& pin : pins) groups.push_back(pin.second);
    return groups;
}

}  // namespace rigcoat::conformance::weld_oracle
