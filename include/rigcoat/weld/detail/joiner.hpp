#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "carry.hpp"
#include "lap.hpp"
#include "turns.hpp"
#include "zip.hpp"

// Finds seams by loop, among the borders that pairs of points left open.
namespace rigcoat::inline v1::detail {

/// How many loops look for a partner, how many each tries, and how many may lie in its place. Spec: WELD-35.
inline constexpr std::size_t max_weld_seekers = 256;
inline constexpr std::size_t max_weld_partners = 8;
inline constexpr std::size_t max_weld_loops_alike = 16;

using weld_loop_pair = std::pair<std::uint32_t, std::uint32_t>;

/// Adds the pairs that one loop tries. False if it is crowded. Spec: WELD-35.
inline bool choose_partners(std::vector<weld_loop_pair>& pairs, std::span<const weld_loop> loops,
                            std::span<const weld_box> boxes, std::uint32_t seeker) {
    const weld_box& box = boxes[seeker];
    const std::vector<std::uint32_t>& meshes = loops[seeker].meshes;
    const std::int64_t farthest = (std::max)(weld_reach, box.extent());
    std::vector<std::pair<std::int64_t, std::uint32_t>> others;
    std::size_t alike = 0;
    for (std::uint32_t i = 0; i < loops.size(); ++i) {
        const std::int64_t gap = box.gap(boxes[i]);
        if (gap > farthest || gap > (std::max)(weld_reach, boxes[i].extent())) continue;
        std::int64_t sum = 0, most = 0;
        for (const wide_vector& side :
             {wide_difference(box.low, boxes[i].low), wide_difference(box.high, boxes[i].high)}) {
            for (const std::int64_t x : side) {
                sum += x < 0 ? -x : x;
                most = (std::max)({most, x, -x});
            }
        }
        if (most <= weld_reach && ++alike > max_weld_loops_alike) return false;
        const auto shared = [&](std::uint32_t m) {
            return std::binary_search(meshes.begin(), meshes.end(), m);
        };
        if (std::none_of(loops[i].meshes.begin(), loops[i].meshes.end(), shared)) others.emplace_back(sum, i);
    }
    const auto tried = static_cast<std::ptrdiff_t>((std::min)(others.size(), max_weld_partners));
    std::partial_sort(others.begin(), others.begin() + tried, others.end());
    for (auto other = others.begin(); other != others.begin() + tried; ++other)
        pairs.emplace_back((std::min)(seeker, other->second), (std::max)(seeker, other->second));
    return true;
}

class weld_joiner {
public:
    weld_edges edges;
    std::vector<weld_pin> pins;        ///< by point, once it has run
    std::vector<std::uint32_t> seams;  ///< of each node
    std::vector<weld_carry> carried;   ///< by node, then point
    std::vector<weld_loop_pair> meet;  ///< meshes that lie as a seam's do, whatever their weights
    weld_surfaces rest_surfaces;

    weld_joiner(weld_nodes& nodes, const weld_rule& rule)
        : edges(nodes), rest_surfaces(nodes, at_rest_pose), nodes_(nodes), rule_(rule) {}

    /// Spec: WELD-40.
    void run() {
        weld_surfaces bind_surfaces(nodes_, in_bind_shape);
        for (const std::size_t shape : {in_bind_shape, at_rest_pose}) {
            weld_edge_list open = open_edges(nodes_, edges);
            if (close_slits(open, shape)) open = open_edges(nodes_, edges);
            join_loops(open, shape, shape == in_bind_shape ? bind_surfaces : rest_surfaces);
        }
        weld_turn_guard guard(nodes_, rule_);
        guard.collapse_turned();
        for (lap_rim& lap : laps_) admit_pins(guard, lap);
        seams = connect_seams(nodes_, edges);
        carried = find_carried(nodes_, seams, guard);
        std::sort(pins.begin(), pins.end(),
                  [](const weld_pin& a, const weld_pin& b) { return a.point < b.point; });
    }

private:
    struct lap_rim {
        weld_edge_list edges;
        std::vector<weld_pin> pins;
    };
    struct candidate {
        weld_loop_pair loops;
        weld_lap lap;  ///< without pins for a ring
    };

    /// Whether it closed any.
    bool close_slits(const weld_edge_list& open, std::size_t shape) {
        bool closed = false;
        for (weld_edge_list& own : trace_loops(nodes_, edges, open, shape, true)) {
            if (edges.all[own.front()].mesh == edges.all[own.back()].mesh) continue;
            const weld_loop loop(nodes_, edges, std::move(own), shape);
            const weld_finding finding = test_slit(nodes_, loop, shape, rule_);
            note(finding, loop.meshes.front(), loop.meshes.back());
            if (!finding.seam) continue;
            std::vector<std::uint32_t> sides;
            for (const weld_strand& strand : loop.strands) sides.push_back(strand.mesh);
            weld_zipper(nodes_, edges, loop.edges, std::move(sides), shape, rule_).close();
            closed = true;
        }
        return closed;
    }

    void note(const weld_finding& finding, std::uint32_t a, std::uint32_t b) {
        if (finding.close && (finding.seam || finding.reason == weld_open_reason::weights_differ))
            meet.emplace_back(a, b);
    }

    /// Spec: WELD-35.
    std::vector<weld_loop_pair> choose_pairs(std::span<const weld_loop> loops) {
        std::vector<std::uint32_t> seekers;
        std::vector<weld_box> boxes;
        for (std::uint32_t i = 0; i < loops.size(); ++i) {
            boxes.push_back(loops[i].box);
            if (8 * loops[i].opening() > loops[i].area) seekers.push_back(i);
        }
        std::sort(seekers.begin(), seekers.end(), [&](std::uint32_t a, std::uint32_t b) {
            if (loops[a].cap != loops[b].cap) return loops[b].cap;
            return std::pair(-loops[a].opening(), a) < std::pair(-loops[b].opening(), b);
        });
        std::vector<weld_loop_pair> pairs;
        for (std::size_t rank = 0; rank < seekers.size(); ++rank) {
            if (rank >= max_weld_seekers || !choose_partners(pairs, loops, boxes, seekers[rank]))
                edges.refuse(loops[seekers[rank]].edges, weld_open_reason::crowded, no_element);
        }
        std::sort(pairs.begin(), pairs.end());
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
        return pairs;
    }

    void join_loops(const weld_edge_list& open, std::size_t shape, weld_surfaces& surfaces) {
        std::vector<weld_loop> loops;
        const auto add = [&](weld_edge_list own) {
            if (!loops.emplace_back(nodes_, edges, std::move(own), shape).strands.empty()) return;
            edges.refuse(loops.back().edges, weld_open_reason::crowded, no_element);
            loops.pop_back();
        };
        for (weld_edge_list& own : trace_loops(nodes_, edges, open, shape, false)) add(std::move(own));
        for (const weld_edge_list& cap : edges.caps) {
            if (!edges.all[cap[0]].used) add(cap);
        }

        std::vector<candidate> found;
        for (const weld_loop_pair& pair : choose_pairs(loops)) {
            const weld_loop &a = loops[pair.first], &b = loops[pair.second];
            weld_lap lap = test_lap(nodes_, surfaces, a, b, shape, rule_);
            if (!lap.finding.seam) {
                const weld_finding ring = test_ring(nodes_, a, b, rule_);
                if (ring.seam || !lap.finding.close) lap = {ring};
            }
            note(lap.finding, a.meshes[0], b.meshes[0]);
            if (lap.finding.close) remember(a, b, lap.finding.reason);
            if (lap.finding.seam) found.push_back({pair, std::move(lap)});
        }
        std::sort(found.begin(), found.end(), [](const candidate& a, const candidate& b) {
            return std::pair(a.lap.finding.distance, a.loops) < std::pair(b.lap.finding.distance, b.loops);
        });
        for (candidate& seam : found) {
            const weld_loop &a = loops[seam.loops.first], &b = loops[seam.loops.second];
            if (edges.all[a.edges[0]].used || edges.all[b.edges[0]].used) continue;
            for (const weld_loop* loop : {&a, &b})
                edges.refuse(loop->edges, weld_open_reason::no_border, no_element);
            if (seam.lap.pins.empty()) {
                zip_ring(a, b, shape);
            } else {
                take_lap(a, b, std::move(seam.lap));
            }
        }
    }

    /// Keeps a reason for the report. Another layer says least, so it replaces none.
    void remember(const weld_loop& a, const weld_loop& b, weld_open_reason reason) {
        for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
            if (reason != weld_open_reason::layered || edges.all[own->edges[0]].refused_by == no_element)
                edges.refuse(own->edges, reason, other->meshes[0]);
        }
    }

    void zip_ring(const weld_loop& a, const weld_loop& b, std::size_t shape) {
        weld_edge_list both(a.edges.size() + b.edges.size());
        std::merge(a.edges.begin(), a.edges.end(), b.edges.begin(), b.edges.end(), both.begin());
        std::vector<std::uint32_t> sides;
        for (const std::uint32_t e : both)
            sides.push_back(std::binary_search(a.edges.begin(), a.edges.end(), e) ? 0 : 1);
        weld_zipper(nodes_, edges, std::move(both), std::move(sides), shape, rule_).close();
    }

    /// Spec: WELD-37.
    void take_lap(const weld_loop& a, const weld_loop& b, weld_lap lap) {
        for (const weld_loop* loop : {&a, &b}) {
            for (const std::uint32_t e : loop->edges) edges.all[e].used = true;
        }
        if (!lap.on_points) {
            laps_.push_back({(lap.second_is_guest ? b : a).edges, std::move(lap.pins)});
            return;
        }
        for (const weld_pin& pin : lap.pins) {
            if (nodes_.merge(pin.touched, pin.point)) nodes_.mark_lapped(pin.point);
        }
    }

    /// Spec: WELD-39.
    void admit_pins(weld_turn_guard& guard, lap_rim& lap) {
        const auto dot = [&](const weld_pin& pin) {
            const weld_landing& at = pin.landing;
            const auto most = std::max_element(at.shares.begin(), at.shares.end()) - at.shares.begin();
            const weld_surface& host = nodes_.surface(at.mesh);
            return direction_dot(
                nodes_.normal(pin.point),
                host.rest[host.triangles[at.triangle][static_cast<std::size_t>(most)]].normal);
        };
        std::int64_t sum = 0;
        for (const weld_pin& pin : lap.pins) sum += dot(pin);
        const bool smooth = sum >= static_cast<std::int64_t>(lap.pins.size()) * loose_smooth_dot(rule_);
        for (weld_pin& pin : lap.pins) {
            if (!guard.admit(pin)) continue;
            pin.smooth = smooth && nodes_.has_one_facet(pin.point);
            pins.push_back(pin);
        }
        std::erase_if(lap.edges, [&](std::uint32_t e) {
            return guard.shifted(edges.all[e].points[0]) || guard.shifted(edges.all[e].points[1]);
        });
        edges.refuse(lap.edges, weld_open_reason::blocked, no_element);
    }

    weld_nodes& nodes_;
    weld_rule rule_;
    std::vector<lap_rim> laps_;
};

}  // namespace rigcoat::inline v1::detail
