// WELD-29 to WELD-31, and WELD-34.

#include <tuple>

#include "operations/weld/avatar_oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

std::set<std::size_t> node_pair(const avatar& whole, std::size_t edge) {
    const auto [a, b] = whole.nodes_of(whole.edges[edge]);
    return {a, b};
}

/// Those of the edges whose ends are in two nodes that no edge of another side has.
id_list unmatched(const avatar& whole, const std::map<std::size_t, std::size_t>& sides) {
    std::map<std::set<std::size_t>, std::set<std::size_t>> sides_between;
    for (const auto& [edge, side] : sides) sides_between[node_pair(whole, edge)].insert(side);
    id_list found;
    for (const auto& entry : sides) {
        const std::set<std::size_t> between = node_pair(whole, entry.first);
        if (between.size() == 2 && sides_between[between].size() == 1) found.push_back(entry.first);
    }
    return found;
}

linked_sets sites_of(const avatar& whole) {
    linked_sets sites;
    std::map<std::pair<std::uint32_t, triple>, std::size_t> first_node;
    for (const avatar::edge& edge : whole.edges) {
        for (const std::size_t p : edge.ends) {
            const avatar::point& end = whole.points[p];
            if (!edge.of_cap)
                sites.link(
                    end.node,
                    first_node.try_emplace({end.mesh, end.position[bind_shape]}, end.node).first->second);
        }
    }
    return sites;
}

using node_sides = std::map<std::size_t, std::set<std::size_t>>;

node_sides sides_of_nodes(const avatar& whole, const std::map<std::size_t, std::size_t>& sides) {
    node_sides found;
    for (const auto& [edge, side] : sides) {
        for (const std::size_t number : whole.nodes_of(whole.edges[edge])) found[number].insert(side);
    }
    return found;
}

void merge_choices(avatar& whole, const node_sides& own, shape in) {
    std::map<std::size_t, std::pair<wide, std::size_t>> choices;
    for (const auto& [number, has] : own) {
        for (const auto& [other, offers] : own) {
            if (std::ranges::includes(has, offers)) continue;
            const std::pair offer(squared(whole.place(number, in), whole.place(other, in)), other);
            choices[number] = choices.contains(number) ? std::min(choices[number], offer) : offer;
        }
    }
    for (const auto& [number, choice] : choices) {
        const auto [apart, other] = choice;
        const std::set<std::size_t>&mine = own.at(number), &theirs = own.at(other);
        const bool mutual = choices.contains(other) && choices.at(other).second == number;
        if (apart <= whole.rule.distance * whole.rule.distance ||
            (mutual && std::ranges::find_first_of(mine, theirs) == mine.end()))
            whole.merge(number, other);
    }
}

/// The ends of the shortest of these edges whose nodes can merge.
std::optional<std::array<std::size_t, 2>> shortest_to_merge(const avatar& whole, const id_list& edges,
                                                            shape in) {
    std::set<std::pair<wide, std::size_t>> order;
    for (const std::size_t edge : edges) {
        const auto [a, b] = whole.edges[edge].ends;
        order.emplace(squared(whole.place(a, in), whole.place(b, in)), edge);
    }
    for (const auto& entry : order) {
        const auto [a, b] = whole.edges[entry.second].ends;
        if (whole.can_merge(a, b)) return std::array{a, b};
    }
    return std::nullopt;
}

}  // namespace

std::vector<id_list> trace(const avatar& whole, shape in, bool across) {
    std::map<std::size_t, std::size_t> borders;
    for (std::size_t edge = 0; edge < whole.edges.size(); ++edge) {
        if (!whole.edges[edge].of_cap) borders[edge] = whole.mesh_of(whole.edges[edge]);
    }
    id_list open = unmatched(whole, borders);
    std::erase_if(open, [&](std::size_t edge) { return whole.edges[edge].used; });

    // End 2 e + k is end k of edge e.
    const auto point_at = [&](std::size_t end) { return whole.edges[end / 2].ends[end % 2]; };
    const auto direction = [&](std::size_t end) {
        return unit(whole.place(point_at(end ^ 1), in) - whole.place(point_at(end), in));
    };
    linked_sets sites = sites_of(whole);
    std::map<std::size_t, id_list> ends_in;
    for (const std::size_t edge : open) {
        for (const std::size_t end : {2 * edge, 2 * edge + 1})
            ends_in[sites.least(whole.points[point_at(end)].node)].push_back(end);
    }
    std::set<std::size_t> paired;
    linked_sets chains;
    for (const auto& entry : ends_in) {
        if (entry.second.size() > 16) continue;
        std::set<std::tuple<bool, wide, std::size_t, std::size_t>> order;
        for (const std::size_t i : entry.second) {
            for (const std::size_t j : entry.second) {
                const bool same_mesh = borders[i / 2] == borders[j / 2];
                if (i < j) order.emplace(same_mesh == across, -dot(direction(i), direction(j)), i, j);
            }
        }
        for (const auto& [later, rank, i, j] : order) {
            if (paired.contains(i) || paired.contains(j)) continue;
            paired.insert({i, j});
            chains.link(i / 2, j / 2);
        }
    }
    std::map<std::size_t, id_list> by_first;
    for (const std::size_t edge : open) by_first[chains.least(edge)].push_back(edge);
    std::vector<id_list> loops;
    for (const auto& entry : by_first) {
        if (std::ranges::all_of(entry.second, [&](std::size_t e) {
                return paired.contains(2 * e) && paired.contains(2 * e + 1);
            }))
            loops.push_back(entry.second);
    }
    return loops;
}

std::optional<loop> measure_loop(const avatar& whole, const id_list& edges, shape in) {
    const avatar::edge& first = whole.edges[edges[0]];
    loop found{edges, {}, first.of_cap, bounds(whole.place(first.ends[0], in))};
    for (const std::size_t edge : edges) {
        found.meshes.insert(whole.mesh_of(whole.edges[edge]));
        for (const std::size_t end : whole.edges[edge].ends) found.box.add(whole.place(end, in));
    }
    if (edges.size() > 2048 || found.box.extent() >= too_large) return std::nullopt;
    const triple middle = (found.box.low + found.box.high) / 2;
    triple sum{};
    for (const std::size_t edge : edges) {
        const auto [from, to] = whole.edges[edge].ends;
        const triple x = cross(whole.place(from, in) - middle, whole.place(to, in) - middle) / 1024;
        const auto [a, b, c] = whole.positions(whole.edges[edge], in);
        sum = sum + x;
        found.cover += along(x, normal_of(a, b, c));
    }
    found.axis = unit(sum);
    found.area = along(sum, found.axis);
    return found;
}

void zip(avatar& whole, const std::map<std::size_t, std::size_t>& sides, shape in) {
    for (int round = 0; round < 2; ++round) merge_choices(whole, sides_of_nodes(whole, sides), in);
    for (;;) {
        const node_sides own = sides_of_nodes(whole, sides);
        const auto in_knot = [&](std::size_t p) { return own.at(whole.points[p].node).size() > 1; };
        id_list from_knots;
        for (const auto& entry : sides) {
            if (std::ranges::count_if(whole.edges[entry.first].ends, in_knot) == 1)
                from_knots.push_back(entry.first);
        }
        const auto ends = shortest_to_merge(whole, from_knots, in);
        if (!ends) break;
        const std::size_t knot = in_knot((*ends)[0]) ? 0 : 1;
        whole.absorb((*ends)[knot], (*ends)[1 - knot]);
    }
    for (;;) {
        id_list loose = unmatched(whole, sides);
        std::erase_if(loose, [&](std::size_t edge) {
            return !whole.is_joined(whole.edges[edge].ends[0]) && !whole.is_joined(whole.edges[edge].ends[1]);
        });
        const auto ends = shortest_to_merge(whole, loose, in);
        if (!ends) break;
        whole.merge((*ends)[0], (*ends)[1]);
    }
    for (const auto& entry : sides) whole.edges[entry.first].used = true;
}

}  // namespace rigcoat::conformance::weld_oracle
