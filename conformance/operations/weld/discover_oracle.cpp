#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "operations/weld/avatar_oracle.hpp"
#include "operations/weld/oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

/// WELD-8.
std::optional<thresholds> read_rule(const buffers& inputs) {
    const auto x = inputs.one<std::array<float, 5>>("options");
    const thresholds r{fixed(x[0], 20), fixed(x[1], 16), fixed(x[2], 16), fixed(x[3], 28), fixed(x[4], 28)};
    const auto within = [](std::int64_t value, std::int64_t low, std::int64_t high) {
        return low <= value && value <= high;
    };
    if (within(r.distance, 0, 1 << 14) && within(r.weights, 0, 1 << 16) && within(r.margin, 0, 1 << 16) &&
        within(r.layer, -(1 << 28), 1 << 29) && within(r.smooth, 1 << 14, 1 << 29))
        return r;
    return std::nullopt;
}

std::int64_t stored_dot(const weld_direction& a, const weld_direction& b) {
    std::int64_t sum = 0;
    for (std::size_t k = 0; k < 3; ++k)
        sum += std::clamp<std::int64_t>(a[k], -16384, 16384) * std::clamp<std::int64_t>(b[k], -16384, 16384);
    return sum;
}

/// Exact wherever it is small enough to matter.
double squared_distance(const weld_point& a, const weld_point& b) {
    double sum = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const double gap = static_cast<double>(a.position[k]) - b.position[k];
        sum += gap * gap;
    }
    return sum;
}

std::int64_t weight_on(const weld_point& p, std::uint16_t joint) {
    std::int64_t sum = 0;
    for (std::size_t slot = 0; slot < 4; ++slot)
        sum += p.weights.joints[slot] == joint ? p.weights.weights[slot] : 0;
    return sum;
}

std::set<std::uint16_t> joints_of(const weld_point& p) {
    return {p.weights.joints.begin(), p.weights.joints.end()};
}

std::int64_t weight_gap(const weld_point& a, const weld_point& b) {
    std::int64_t gap = 65535;
    for (const std::uint16_t joint : joints_of(a)) gap -= std::min(weight_on(a, joint), weight_on(b, joint));
    return gap;
}

/// WELD-9.
weld_verdict verdict_on(const weld_point& a, const weld_point& b, const thresholds& rule) {
    if (a.avatar != b.avatar) return weld_verdict{1};
    if (a.mesh == b.mesh) return weld_verdict{2};
    if (squared_distance(a, b) > static_cast<double>(rule.distance * rule.distance)) return weld_verdict{3};
    if (weight_gap(a, b) > rule.weights) return weld_verdict{4};
    const auto dominant = [&](const weld_point& p, std::uint16_t joint) {
        return weight_on(p, joint) > 0 &&
               weight_on(p, joint) >= std::ranges::max(p.weights.weights) - rule.margin;
    };
    if (std::ranges::none_of(joints_of(a),
                             [&](std::uint16_t joint) { return dominant(a, joint) && dominant(b, joint); }))
        return weld_verdict{5};
    return weld_verdict{stored_dot(a.outward, b.outward) >= rule.layer ? 6U : 0U};
}

/// WELD-10, WELD-11.
std::vector<weld_pair> all_pairs(const std::vector<weld_point>& points, const thresholds& rule) {
    double width = 256;
    while (width < static_cast<double>(rule.distance)) width *= 2;
    const auto cell = [&](const weld_point& p) {
        return std::tuple(p.avatar, std::floor(p.position[0] / width), std::floor(p.position[1] / width),
                          std::floor(p.position[2] / width));
    };
    std::map<decltype(cell(weld_point{})), int> population;
    for (const weld_point& p : points) ++population[cell(p)];
    std::multimap<std::int64_t, std::uint32_t> by_x;
    std::map<std::pair<std::uint32_t, std::uint32_t>, weld_verdict> verdicts;
    for (std::uint32_t j = 0; j < points.size(); ++j) {
        if (population[cell(points[j])] > 32) {
            verdicts[{j, j}] = weld_verdict{7};
            continue;
        }
        const std::int64_t x = points[j].position[0];
        for (auto i = by_x.lower_bound(x - rule.distance); i != by_x.end() && i->first <= x + rule.distance;
             ++i) {
            const weld_verdict verdict = verdict_on(points[i->second], points[j], rule);
            if (verdict == weld_verdict{0} || verdict >= weld_verdict{4}) verdicts[{i->second, j}] = verdict;
        }
        by_x.emplace(x, j);
    }
    std::vector<weld_pair> found;
    for (const auto& [ids, verdict] : verdicts) found.push_back({ids.first, ids.second, verdict});
    return found;
}

/// WELD-12.
void merge_seam_sets(spelled_sets& sets, std::vector<weld_pair>& found, const std::vector<weld_point>& points,
                     const thresholds& rule) {
    std::map<std::tuple<double, std::int64_t, std::uint32_t, std::uint32_t>, weld_pair*> order;
    for (weld_pair& pair : found) {
        const weld_point &a = points[pair.first], &b = points[pair.second];
        if (pair.verdict == weld_verdict{0})
            order[{squared_distance(a, b), weight_gap(a, b), pair.first, pair.second}] = &pair;
    }
    const auto similar = [&](std::size_t i, std::size_t k) {
        return verdict_on(points[i], points[k], rule) == weld_verdict{0};
    };
    for (const auto& [key, pair] : order) {
        if (sets.of[pair->first] == sets.of[pair->second]) continue;
        if (sets.of[pair->first].size() + sets.of[pair->second].size() > 8) {
            pair->verdict = weld_verdict{8};
        } else if (!sets.merge_if_all(pair->first, pair->second, similar)) {
            pair->verdict = weld_verdict{9};
        }
    }
}

/// The border points as the bind shape has them. `ids` are their places among all points.
std::vector<weld_point> in_bind_shape(std::vector<weld_point> points, const id_list& ids,
                                      const avatar& whole) {
    std::map<std::size_t, triple> sums;
    for (const auto* edges : {&whole.edges, &whole.left_out}) {
        for (const avatar::edge& edge : *edges) {
            if (edge.of_cap) continue;
            const auto [a, b, c] = whole.positions(edge, bind_shape);
            for (const std::size_t end : edge.ends) sums[end] = sums[end] + outward_of(a, b, c);
        }
    }
    for (std::size_t n = 0; n < points.size(); ++n) {
        for (std::size_t k = 0; k < 3; ++k) {
            points[n].position[k] = static_cast<std::int32_t>(whole.points[ids[n]].position[bind_shape][k]);
            points[n].outward[k] = static_cast<std::int16_t>(unit(sums[ids[n]])[k]);
        }
    }
    return points;
}

}  // namespace

expectation compare(const buffers& inputs) {
    const auto rule = read_rule(inputs);
    if (!rule) return errc::invalid_option;
    const auto first = inputs.get<weld_point>("first"), second = inputs.get<weld_point>("second");
    std::vector<weld_verdict> verdicts;
    for (std::size_t i = 0; i < first.size(); ++i)
        verdicts.push_back(verdict_on(first[i], second.at(i), *rule));
    return expectation().exact("verdicts", verdicts);
}

expectation pairs(const buffers& inputs) {
    const auto rule = read_rule(inputs);
    if (!rule) return errc::invalid_option;
    return expectation().exact("pairs", all_pairs(inputs.get<weld_point>("points"), *rule));
}

expectation discover(const buffers& inputs) {
    const std::vector<grid_mesh> meshes = requested_meshes(inputs);
    std::vector<weld_point> points;
    std::vector<std::uint32_t> lowest_vertices;
    std::vector<weld_stamp> stamps;
    for (const grid_mesh& mesh : meshes) {
        const border found = find_border(mesh);
        if (found.error != errc::ok) return found.error;
        for (const border_point& p : found.points) {
            points.push_back(p.point);
            points.back().mesh = static_cast<std::uint16_t>(stamps.size());
            lowest_vertices.push_back(p.vertices[0]);
        }
        stamps.push_back({mesh.generation, static_cast<std::uint32_t>(mesh.vertices.size())});
    }
    for (const wide x : inputs.get<std::int32_t>("bind")) {
        if (std::abs(x) >= 1 << 30) return errc::out_of_range;
    }
    const auto rule = read_rule(inputs);
    if (!rule) return errc::invalid_option;

    avatar whole(meshes, *rule);
    id_list ids;
    for (std::size_t n = 0; n < points.size(); ++n)
        ids.push_back(whole.point_of[points[n].mesh][lowest_vertices[n]]);
    const std::vector<weld_point> at_bind = in_bind_shape(points, ids, whole);
    std::vector<weld_pair> found = all_pairs(points, *rule), unreported = all_pairs(at_bind, *rule);
    spelled_sets sets(points.size());
    merge_seam_sets(sets, found, points, *rule);
    merge_seam_sets(sets, unreported, at_bind, *rule);
    for (const std::set<std::size_t>& set : sets.shared()) {
        for (const std::size_t n : set) whole.absorb(ids[*set.begin()], ids[n]);
    }
    for (const shape in : both_shapes) close_loops(whole, in);
    return expectation().exact("list", list_words(finish_groups(whole), stamps)).exact("pairs", found);
}

}  // namespace rigcoat::conformance::weld_oracle
