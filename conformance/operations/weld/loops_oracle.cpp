// WELD-32, WELD-33, WELD-35 to WELD-37, and WELD-40.

#include <numeric>
#include <span>
#include <tuple>

#include "operations/weld/avatar_oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

/// An edge in a shape. WELD-29.
struct shaped_edge {
    avatar::edge edge;
    corner_triples samples;
    triple normal, outward;

    [[nodiscard]] wide squared_length() const { return squared(samples[0], samples[1]); }
};
using shaped_edges = std::vector<shaped_edge>;

shaped_edges shape_edges(const avatar& whole, const id_list& edges, shape in) {
    shaped_edges all;
    for (const std::size_t id : edges) {
        const avatar::edge& edge = whole.edges[id];
        const triple from = whole.place(edge.ends[0], in), to = whole.place(edge.ends[1], in);
        const auto [a, b, c] = whole.positions(edge, in);
        all.push_back({edge, {from, to, (from + to) / 2}, normal_of(a, b, c), outward_of(a, b, c)});
    }
    return all;
}

struct mate {
    const shaped_edge* edge;
    triple foot;
};

/// Nothing if it is further than 2R, which no rule tells apart.
std::optional<mate> mate_of(const avatar& whole, const shaped_edge& own, const triple& p,
                            const shaped_edges& among) {
    std::optional<mate> best;
    for (const shaped_edge& other : among) {
        if (whole.mesh_of(other.edge) == whole.mesh_of(own.edge) ||
            bounds(other.samples[0]).add(other.samples[1]).apart_from(bounds(p)) > 2 * reach)
            continue;
        const triple foot = place_with(foot_on_edge(p, other.samples, 0), other.samples);
        if (squared(p, foot) < (best ? squared(p, best->foot) : 4 * reach * reach + 1)) best = {&other, foot};
    }
    return best;
}

wide excess_of(const avatar& whole, std::size_t p, std::span<const std::size_t> over) {
    wide sum = 0;
    for (const auto& [joint, weight] : whole.points[p].weights) {
        wide left = weight;
        for (const std::size_t other : over) {
            const auto& theirs = whole.points[other].weights;
            if (theirs.contains(joint)) left = std::min(left, wide{weight} - theirs.at(joint));
        }
        sum += std::max<wide>(left, 0);
    }
    return sum;
}

struct crossing {
    bool under = false, over = false;

    void add(wide height, const thresholds& rule) {
        under = under || height <= rule.distance;
        over = over || height >= -rule.distance;
    }
    explicit operator bool() const { return under && over; }
};

/// The sums of WELD-32.
struct run {
    wide count = 0, facing = 0, excess = 0, touching = 0, end_distances = 0;
    crossing crosses{};
    bool reaches = false;

    [[nodiscard]] bool is_snug() const { return touching >= count; }
    [[nodiscard]] bool is_opposed() const { return 2 * facing <= -3 * count * unit_dot; }
    [[nodiscard]] bool is_layered_or_differs(const thresholds& rule) const {
        return facing >= 3 * count * rule.layer || excess > 4 * count * rule.weights;
    }
    [[nodiscard]] wide distance() const { return end_distances / (2 * count); }
};

std::optional<run> run_along(const avatar& whole, const shaped_edges& edges, const shaped_edges& others) {
    const thresholds& rule = whole.rule;
    run sums{.count = std::ssize(edges)};
    for (const shaped_edge& own : edges) {
        for (std::size_t k = 0; k < 3; ++k) {
            const triple& p = own.samples[k];
            const std::optional<mate> found = mate_of(whole, own, p, others);
            if (!found) return std::nullopt;
            const wide gap = squared(p, found->foot),
                       length = std::max(own.squared_length(), found->edge->squared_length());
            if (gap > rule.slack() * rule.slack() && (gap > reach * reach || gap > length) &&
                4 * gap > length)
                return std::nullopt;
            sums.facing += dot(own.outward, found->edge->outward);
            sums.crosses.add(along(p - found->foot, found->edge->normal), rule);
            sums.reaches = sums.reaches || along(p - found->foot, found->edge->outward) <= rule.slack();
            if (k == 2) continue;
            sums.excess += excess_of(whole, own.edge.ends[k], found->edge->edge.ends);
            sums.touching += gap <= rule.distance * rule.distance ? 1 : 0;
            sums.end_distances += root(gap);
        }
    }
    return sums;
}

/// WELD-33.
bool is_slit(const avatar& whole, const loop& candidate, shape in) {
    const shaped_edges edges = shape_edges(whole, candidate.edges, in);
    const std::optional<run> sums = run_along(whole, edges, edges);
    if (!sums || sums->is_layered_or_differs(whole.rule)) return false;
    wide beside = 0;
    for (const shaped_edge& one : edges) {
        const corner_triples at = whole.positions(one.edge, in);
        beside += std::min(along(at[0] - at[2], one.outward), too_large) * root(one.squared_length()) >> 10;
    }
    return 5 * candidate.cover <= 2 * beside;
}

/// WELD-35.
std::set<std::pair<std::size_t, std::size_t>> couples_among(const std::vector<loop>& loops) {
    std::set<std::tuple<bool, wide, std::size_t>> seekers;
    for (std::size_t n = 0; n < loops.size(); ++n) {
        const wide opening = loops[n].area - loops[n].cover;
        if (8 * opening > loops[n].area) seekers.emplace(loops[n].is_cap, -opening, n);
    }
    while (seekers.size() > 256) seekers.erase(std::prev(seekers.end()));
    std::set<std::pair<std::size_t, std::size_t>> couples;
    for (const auto& ranked : seekers) {
        const std::size_t seeker = std::get<2>(ranked);
        const loop& own = loops[seeker];
        std::size_t alike = 0;
        std::set<std::pair<wide, std::size_t>> partners;
        for (std::size_t n = 0; n < loops.size(); ++n) {
            const bounds& box = loops[n].box;
            std::vector<wide> offsets;
            for (const triple& difference : {box.low - own.box.low, box.high - own.box.high}) {
                for (const wide x : difference) offsets.push_back(std::abs(x));
            }
            alike += std::ranges::max(offsets) <= reach ? 1U : 0U;
            if (std::ranges::find_first_of(own.meshes, loops[n].meshes) == own.meshes.end() &&
                box.apart_from(own.box) <= std::max(reach, std::min(box.extent(), own.box.extent())))
                partners.emplace(std::accumulate(offsets.begin(), offsets.end(), wide{0}), n);
        }
        while (partners.size() > (alike > 16 ? 0 : 8)) partners.erase(std::prev(partners.end()));
        for (const auto& partner : partners) couples.insert(std::minmax(seeker, partner.second));
    }
    return couples;
}

/// A couple that is a ring or a lap.
struct meeting {
    wide distance = 0;
    const loop *first, *second;
    bool is_lap = false;
    std::vector<avatar::proposal> landings{};  ///< of the guest's ends
    id_list touched{};                         ///< a corner for each, if it is on points
};

/// WELD-36.
std::optional<meeting> as_ring(const avatar& whole, const loop& first, const loop& second, shape in) {
    const shaped_edges a = shape_edges(whole, first.edges, in), b = shape_edges(whole, second.edges, in);
    const std::optional<run> there = run_along(whole, a, b), back = there ? run_along(whole, b, a) : there;
    if (!there || !back) return std::nullopt;
    const run both{there->count + back->count, there->facing + back->facing, there->excess + back->excess};
    const bool snug = there->is_snug() || back->is_snug();
    const bool meets = (there->crosses && there->reaches) || (back->crosses && back->reaches);
    const bool fits =
        first.is_cap || second.is_cap ? both.is_opposed() && snug : snug || (both.is_opposed() && meets);
    if (!fits || both.is_layered_or_differs(whole.rule)) return std::nullopt;
    return meeting{std::min(there->distance(), back->distance()), &first, &second};
}

struct landing {
    std::size_t triangle;
    triple shares, foot;
    wide gap;  ///< squared
};

/// One for each sample of each edge, or none at all if any is beyond reach.
std::vector<landing> landings_of(const avatar& whole, const loop& own, const loop& other, shape in) {
    std::vector<std::pair<std::size_t, bounds>> close;
    for (std::size_t t = 0; t < whole.triangles.size(); ++t) {
        if (!other.meshes.contains(whole.points[whole.triangles[t].points[0]].mesh)) continue;
        const auto [a, b, c] = whole.positions(whole.triangles[t].points, in);
        const bounds box = bounds(a).add(b).add(c);
        if (box.extent() < too_large && box.apart_from(own.box) <= reach) close.emplace_back(t, box);
    }
    std::vector<landing> all;
    for (const shaped_edge& edge : shape_edges(whole, own.edges, in)) {
        for (const triple& p : edge.samples) {
            landing best{0, {}, {}, reach * reach + 1};
            for (const auto& [t, box] : close) {
                if (box.apart_from(bounds(p)) > reach) continue;
                const corner_triples at = whole.positions(whole.triangles[t].points, in);
                const triple shares = foot_on_triangle(p, at), foot = place_with(shares, at);
                if (squared(p, foot) < best.gap) best = {t, shares, foot, squared(p, foot)};
            }
            if (best.gap > reach * reach) return {};
            all.push_back(best);
        }
    }
    return all;
}

wide summed_distance(const std::vector<landing>& landings) {
    return std::accumulate(landings.begin(), landings.end(), wide{0},
                           [](wide sum, const landing& one) { return sum + root(one.gap); });
}

/// WELD-37.
std::optional<meeting> as_lap(const avatar& whole, const loop& first, const loop& second, shape in) {
    const thresholds& rule = whole.rule;
    const wide axes = dot(first.axis, second.axis);
    if (first.is_cap || second.is_cap || std::abs(axes) < unit_dot / 2) return std::nullopt;
    const std::vector<landing> of_first = landings_of(whole, first, second, in),
                               of_second =
                                   of_first.empty() ? of_first : landings_of(whole, second, first, in);
    if (of_second.empty()) return std::nullopt;
    const bool second_is_guest = summed_distance(of_second) * std::ssize(first.edges) <
                                 summed_distance(of_first) * std::ssize(second.edges);
    const std::vector<landing>& landings = second_is_guest ? of_second : of_first;
    const shaped_edges guest = shape_edges(whole, (second_is_guest ? second : first).edges, in),
                       host = shape_edges(whole, (second_is_guest ? first : second).edges, in);

    meeting lap{0, &first, &second, true};
    wide overlap = 0, normals = 0, excess = 0, end_distances = 0;
    crossing crosses;
    for (std::size_t s = 0; s < landings.size(); ++s) {
        const shaped_edge& edge = guest[s / 3];
        const triple& p = edge.samples[s % 3];
        const std::optional<mate> across = mate_of(whole, edge, p, host);
        overlap += across ? root(squared(p, across->foot)) : 2 * reach;
        const std::array<std::size_t, 3>& corners = whole.triangles[landings[s].triangle].points;
        const auto [a, b, c] = whole.positions(corners, in);
        normals += dot(edge.normal, normal_of(a, b, c));
        crosses.add(along(p - landings[s].foot, normal_of(a, b, c)), rule);
        if (s % 3 == 2) continue;
        excess += excess_of(whole, edge.edge.ends[s % 3], corners);
        end_distances += root(landings[s].gap);
        lap.landings.push_back({edge.edge.ends[s % 3], landings[s].triangle, landings[s].shares});
        const auto to_corner = [&](std::size_t corner) {
            return squared(p, whole.points[corner].position[in]);
        };
        const std::size_t nearest = std::ranges::min(corners, {}, to_corner);
        if (to_corner(nearest) <= rule.distance * rule.distance) lap.touched.push_back(nearest);
    }
    const wide n = std::ssize(guest), distances = summed_distance(landings);
    const bool on_points = lap.touched.size() == lap.landings.size(),
               wound_apart = 2 * normals <= -3 * n * unit_dot;
    if (overlap <= 3 * distances + 3 * n * rule.distance || (axes > 0) != wound_apart || !crosses ||
        (!wound_apart && 2 * normals < 3 * n * unit_dot && !on_points) || excess > 4 * n * rule.weights)
        return std::nullopt;
    if (!on_points) lap.touched.clear();
    lap.distance = on_points ? end_distances / (2 * n) : distances / (3 * n);
    return lap;
}

void take(avatar& whole, const meeting& found, shape in) {
    std::map<std::size_t, std::size_t> sides;
    for (const loop* one : {found.first, found.second}) {
        if (whole.edges[one->edges[0]].used) return;
        for (const std::size_t edge : one->edges) sides[edge] = one == found.first ? 0 : 1;
    }
    if (!found.is_lap) return zip(whole, sides, in);
    for (const auto& entry : sides) whole.edges[entry.first].used = true;
    if (found.touched.empty()) whole.proposals.push_back(found.landings);
    for (std::size_t n = 0; n < found.touched.size(); ++n) {
        if (whole.merge(found.landings[n].point, found.touched[n]))
            whole.nodes[whole.points[found.touched[n]].node].lapped = true;
    }
}

}  // namespace

void close_loops(avatar& whole, shape in) {
    for (const id_list& edges : trace(whole, in, true)) {
        const std::optional<loop> measured = measure_loop(whole, edges, in);
        if (!measured || !is_slit(whole, *measured, in)) continue;
        std::map<std::size_t, std::size_t> sides;
        for (const std::size_t edge : edges) sides[edge] = whole.mesh_of(whole.edges[edge]);
        zip(whole, sides, in);
    }

    std::vector<loop> candidates;
    for (const std::vector<id_list>& kind : {trace(whole, in, false), whole.caps}) {
        for (const id_list& edges : kind) {
            const std::optional<loop> measured = measure_loop(whole, edges, in);
            if (measured && !whole.edges[edges[0]].used) candidates.push_back(*measured);
        }
    }
    std::vector<meeting> meetings;
    for (const auto& [first, second] : couples_among(candidates)) {
        std::optional<meeting> found = as_lap(whole, candidates[first], candidates[second], in);
        if (!found) found = as_ring(whole, candidates[first], candidates[second], in);
        if (found) meetings.push_back(*found);
    }
    std::ranges::stable_sort(meetings, {}, &meeting::distance);
    for (const meeting& found : meetings) take(whole, found, in);
}

}  // namespace rigcoat::conformance::weld_oracle
