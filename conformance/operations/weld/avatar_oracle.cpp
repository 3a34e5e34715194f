#include "operations/weld/avatar_oracle.hpp"

#include <utility>

#include "operations/weights/oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

/// WELD-3, WELD-13 and WELD-27.
void add_points(avatar& whole, std::uint32_t m) {
    const grid_mesh& mesh = whole.meshes[m];
    std::map<std::pair<weld_position, std::map<std::uint32_t, std::uint32_t>>, std::size_t> known;
    id_list& point_of = whole.point_of.emplace_back();
    for (std::uint32_t v = 0; v < mesh.vertices.size(); ++v) {
        const weld_position& rest = mesh.vertices[v].position;
        const auto weights = *weights_oracle::by_skeleton(mesh.weights[v], mesh.skeleton);
        const auto [found, is_new] = known.try_emplace({rest, weights}, whole.points.size());
        const std::size_t p = point_of.emplace_back(found->second);
        if (is_new) {
            whole.points.push_back(
                {.mesh = m,
                 .position = {triple::from(mesh.bind.empty() ? rest : mesh.bind[v]), triple::from(rest)},
                 .weights = weights,
                 .node = p});
            whole.nodes.push_back({{p}, {{m, p}}});
        }
        avatar::point& own = whole.points[p];
        own.vertices.push_back(v);
        const triple normal = triple::from(mesh.vertices[v].normal);
        auto facet = std::ranges::find(own.facets, normal, [&](const avatar::facet& one) {
            return triple::from(mesh.vertices[one.vertices[0]].normal);
        });
        if (facet == own.facets.end())
            facet = own.facets.insert(
                facet,
                {triple::of([&](std::size_t k) { return std::clamp<wide>(normal[k], -16384, 16384); }), {}});
        facet->vertices.push_back(v);
    }
}

/// WELD-4.
void add_triangles(avatar& whole, std::uint32_t m) {
    const std::vector<std::uint32_t>& indices = whole.meshes[m].indices;
    std::set<std::set<std::size_t>> seen;
    for (std::size_t n = 0; n < indices.size(); n += 3) {
        avatar::triangle one{{}, {indices[n], indices[n + 1], indices[n + 2]}};
        for (std::size_t k = 0; k < 3; ++k) one.points[k] = whole.point_of[m][one.vertices[k]];
        const std::set<std::size_t> corners(one.points.begin(), one.points.end());
        if (corners.size() < 3 || !seen.insert(corners).second) continue;
        for (const std::size_t p : corners) whole.points[p].triangles.push_back(whole.triangles.size());
        whole.triangles.push_back(one);
    }
}

/// Edge 3 t + k is the one that triangle t has from its corner k.
avatar::edge edge_at(const avatar& whole, std::size_t n) {
    const std::array<std::size_t, 3>& corners = whole.triangles[n / 3].points;
    return {{corners[n % 3], corners[(n + 1) % 3]}, corners[(n + 2) % 3]};
}

/// For each of those, the others between the same two points.
std::vector<id_list> twins_of(const avatar& whole) {
    std::vector<id_list> twins(3 * whole.triangles.size());
    for (std::size_t n = 0; n < twins.size(); ++n) {
        const auto [a, b] = edge_at(whole, n).ends;
        for (const std::size_t t : whole.points[a].triangles) {
            for (std::size_t other = 3 * t; t != n / 3 && other < 3 * t + 3; ++other) {
                const auto ends = edge_at(whole, other).ends;
                if (ends == std::array{a, b} || ends == std::array{b, a}) twins[n].push_back(other);
            }
        }
    }
    return twins;
}

/// WELD-26.
std::vector<id_list> caps_of(const avatar& whole, const std::vector<id_list>& twins) {
    std::vector<triple> normals;
    for (const avatar::triangle& one : whole.triangles) {
        const auto [a, b, c] = whole.positions(one.points, rest_shape);
        normals.push_back(normal_of(a, b, c));
    }
    linked_sets regions, rims;
    for (std::size_t n = 0; n < twins.size(); ++n) {
        if (twins[n].size() != 1) continue;
        const wide sign = edge_at(whole, n).ends == edge_at(whole, twins[n][0]).ends ? -1 : 1;
        if (sign * dot(normals[n / 3], normals[twins[n][0] / 3]) >= 5 << 25)
            regions.link(n / 3, twins[n][0] / 3);
    }
    std::set<std::size_t> not_closed;
    for (std::size_t n = 0; n < twins.size(); ++n) {
        if (twins[n].size() != 1) not_closed.insert(regions.least(n / 3));
    }
    id_list on_rims;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> first_at;  // by region and point
    for (std::size_t n = 0; n < twins.size(); ++n) {
        if (twins[n].size() != 1) continue;
        const std::size_t region = regions.least(twins[n][0] / 3);
        if (region == regions.least(n / 3) || not_closed.contains(region)) continue;
        on_rims.push_back(n);
        for (const std::size_t end : edge_at(whole, n).ends)
            rims.link(n, first_at.try_emplace({region, end}, n).first->second);
    }
    std::map<std::size_t, id_list> by_first;
    for (const std::size_t n : on_rims) by_first[rims.least(n)].push_back(n);
    std::vector<id_list> caps;
    for (const auto& entry : by_first) caps.push_back(entry.second);
    return caps;
}

/// WELD-29.
void leave_out_cracks(avatar& whole) {
    const auto span_of = [&](const avatar::edge& one) {
        const corner_triples at = whole.positions(one, bind_shape);
        return std::pair(whole.mesh_of(one), std::set{at[0], at[1]});
    };
    std::map<std::pair<std::uint32_t, std::set<triple>>, int> counts;
    for (const avatar::edge& one : whole.edges) ++counts[span_of(one)];
    for (const avatar::edge& one : std::exchange(whole.edges, {})) {
        const bool is_crack = span_of(one).second.size() == 1 || counts[span_of(one)] > 1;
        (is_crack ? whole.left_out : whole.edges).push_back(one);
    }
}

}  // namespace

std::size_t linked_sets::least(std::size_t element) {
    id_list path;
    for (; lower_.contains(element); element = lower_[element]) path.push_back(element);
    for (const std::size_t passed : path) lower_[passed] = element;
    return element;
}

void linked_sets::link(std::size_t a, std::size_t b) {
    const std::size_t first = least(a), second = least(b);
    if (first != second) lower_[std::max(first, second)] = std::min(first, second);
}

avatar::avatar(const std::vector<grid_mesh>& valid_meshes, const thresholds& given_rule)
    : rule(given_rule), meshes(valid_meshes) {
    for (std::uint32_t m = 0; m < meshes.size(); ++m) {
        add_points(*this, m);
        add_triangles(*this, m);
    }
    const std::vector<id_list> twins = twins_of(*this);
    for (std::size_t n = 0; n < twins.size(); ++n) {
        const edge one = edge_at(*this, n);
        const bool skipped =
            std::ranges::any_of(one.ends, [&](std::size_t p) { return points[p].vertices.size() > 64; });
        if (twins[n].empty()) (skipped ? left_out : edges).push_back(one);
    }
    leave_out_cracks(*this);
    for (const id_list& cap : caps_of(*this, twins)) {
        caps.emplace_back();
        for (const std::size_t n : cap) {
            caps.back().push_back(edges.size());
            edges.emplace_back(edge_at(*this, n)).of_cap = true;
        }
    }
}

corner_triples avatar::positions(const std::array<std::size_t, 3>& corners, shape in) const {
    return {points[corners[0]].position[in], points[corners[1]].position[in],
            points[corners[2]].position[in]};
}

triple avatar::place(std::size_t p, shape in) const {
    if (points[p].shifted) return (*points[p].shifted)[in];
    const auto& leaders = nodes[points[p].node].leaders;
    triple sum{};
    for (const auto& entry : leaders) sum = sum + points[entry.second].position[in];
    return sum / std::ssize(leaders);
}

bool avatar::can_merge(std::size_t p, std::size_t q) const {
    if (points[p].node == points[q].node) return true;
    std::set<std::uint32_t> together;
    std::size_t vertices = 0;
    for (const std::size_t number : {points[p].node, points[q].node}) {
        for (const std::size_t member : nodes[number].points) {
            together.insert(points[member].mesh);
            vertices += points[member].vertices.size();
        }
    }
    return together.size() <= 8 && vertices <= 512;
}

bool avatar::absorb(std::size_t p, std::size_t q) {
    if (!can_merge(p, q)) return false;
    if (points[p].node == points[q].node) return true;
    node both = std::exchange(nodes[points[p].node], {}), other = std::exchange(nodes[points[q].node], {});
    both.points.merge(other.points);
    both.leaders.merge(other.leaders);
    both.lapped = both.lapped || other.lapped;
    const std::size_t number = *both.points.begin();
    for (const std::size_t member : both.points) points[member].node = number;
    nodes[number] = std::move(both);
    return true;
}

bool avatar::merge(std::size_t p, std::size_t q) {
    const auto rank = [&](std::size_t at) {
        return std::pair(-std::ssize(nodes[points[at].node].leaders), points[at].node);
    };
    return rank(p) < rank(q) ? absorb(p, q) : absorb(q, p);
}

}  // namespace rigcoat::conformance::weld_oracle
