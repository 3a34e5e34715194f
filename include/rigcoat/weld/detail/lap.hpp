#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "fit.hpp"
#include "nearest.hpp"

// Laps, where each of two meshes ends on the other's surface.
namespace rigcoat::inline v1::detail {

/// A point of a guest's rim, and where it lands on its host.
struct weld_pin {
    std::uint32_t point = 0;
    weld_landing landing;
    std::uint32_t touched = no_element;  ///< the host's point that it lies on, if any
    bool smooth = false;                 ///< it takes the host's normal too
};

/// A loop measured against another's meshes. It has no edges if some sample is out of reach.
struct weld_rim {
    weld_fit fit;  ///< whose `facing` is that of the normals, and `touching` is of the host's points
    std::vector<weld_pin> pins;  ///< two to an edge
};

inline weld_rim land_rim(const weld_nodes& nodes, weld_surfaces& surfaces, const weld_loop& loop,
                         const weld_loop& other, std::size_t shape, const weld_rule& rule) {
    weld_rim rim;
    for (const weld_strand& strand : loop.strands) {
        for (std::size_t sample = 0; sample < 3; ++sample) {
            const weld_position& p = strand.samples[sample];
            const weld_landing at = surfaces.land(p, other.meshes, weld_reach);
            if (!at.found()) return {};
            const weld_corners points = nodes.points(at.mesh, nodes.surface(at.mesh).triangles[at.triangle]);
            const weld_triangle host = nodes.positions(shape, points);
            const wide_vector normal = normal_of(host);
            rim.fit.distance += wide_root(at.squared);
            rim.fit.facing += wide_dot(strand.normal, normal);
            rim.fit.add_height(along(wide_difference(p, place_in(host, at.shares)), normal));
            if (sample == 2) continue;

            rim.fit.end_distance += wide_root(at.squared);
            rim.fit.excess += excess_weight(nodes, strand.points[sample], points);
            weld_pin& pin = rim.pins.emplace_back(weld_pin{strand.points[sample], at});
            std::int64_t least = std::int64_t{rule.max_distance} * rule.max_distance + 1;
            for (std::size_t i = 0; i < 3; ++i) {
                if (squared_distance(p, host[i]) >= least) continue;
                least = squared_distance(p, host[i]);
                pin.touched = points[i];
            }
            rim.fit.touching += pin.touched != no_element ? 1 : 0;
        }
        ++rim.fit.edges;
    }
    return rim;
}

struct weld_lap {
    weld_finding finding;
    bool second_is_guest = false;
    bool on_points = false;  ///< the guest's points all lie on the host's
    std::vector<weld_pin> pins{};
};

/// Whether two loops' meshes overlap. Spec: WELD-37.
inline weld_lap test_lap(const weld_nodes& nodes, weld_surfaces& surfaces, const weld_loop& a,
                         const weld_loop& b, std::size_t shape, const weld_rule& rule) {
    const std::int64_t turn = wide_dot(a.axis, b.axis);
    if (a.cap || b.cap || 2 * (turn < 0 ? -turn : turn) < weld_dot_one) return {};
    weld_rim first = land_rim(nodes, surfaces, a, b, shape, rule);
    if (first.fit.edges == 0) return {};
    weld_rim second = land_rim(nodes, surfaces, b, a, shape, rule);
    if (second.fit.edges == 0) return {};
    const bool swapped = second.fit.distance * first.fit.edges < first.fit.distance * second.fit.edges;
    weld_rim& guest = swapped ? second : first;
    const weld_fit& fit = guest.fit;

    std::int64_t overlap = 0;
    for (const weld_strand& strand : (swapped ? b : a).strands) {
        for (const weld_position& p : strand.samples)
            overlap +=
                wide_root(find_mate(p, strand.mesh, (swapped ? a : b).strands, 2 * weld_reach).squared);
    }
    if (overlap <= 3 * fit.distance + 3 * fit.edges * rule.max_distance) return {};

    // Opposite normals mean that one mesh is wound the other way, and its axis with it.
    const bool on_points = fit.touching == 2 * fit.edges, inverted = fit.opposed();
    if (inverted != (turn > 0)) return {weld_finding::refused(weld_open_reason::layered)};
    if (!inverted && !on_points && 2 * fit.facing < 3 * fit.edges * weld_dot_one)
        return {weld_finding::refused(weld_open_reason::angled)};
    if (!fit.crosses(rule)) return {weld_finding::refused(weld_open_reason::too_far)};
    const std::int64_t distance = on_points ? fit.mean_end_distance() : fit.distance / (3 * fit.edges);
    return {weld_finding::by_weights(fit, rule, distance), swapped, on_points, std::move(guest.pins)};
}

}  // namespace rigcoat::inline v1::detail
