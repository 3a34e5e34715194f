#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "loops.hpp"

// How well borders fit each other, and whether that makes them a butt joint.
namespace rigcoat::inline v1::detail {

/// How much of a point's weight none of some others accounts for. Spec: WELD-32.
inline std::int64_t excess_weight(const weld_nodes& nodes, std::uint32_t point,
                                  std::span<const std::uint32_t> others) noexcept {
    const skeleton_weights& own = nodes.weights(point);
    std::int64_t excess = 0;
    for (std::size_t i = 0; i < own.joints.size(); ++i) {
        std::uint16_t most = 0;
        for (const std::uint32_t other : others) {
            const skeleton_weights& w = nodes.weights(other);
            for (std::size_t k = 0; k < w.joints.size(); ++k)
                most = w.joints[k] == own.joints[i] ? (std::max)(most, w.weights[k]) : most;
        }
        excess += (std::max)(own.weights[i] - most, 0);
    }
    return excess;
}

/// The gap that borders may have however short their edges are: 2 mm by default. Spec: WELD-24.
constexpr std::int64_t weld_slack(const weld_rule& rule) noexcept {
    return (std::min)(std::int64_t{10} * rule.max_distance, weld_reach);
}

/// Sums over the samples of some edges, each against its mate on another mesh. Spec: WELD-32.
struct weld_fit {
    std::int64_t edges = 0;
    std::int64_t distance = 0, facing = 0;                    ///< over three samples an edge
    std::int64_t end_distance = 0, excess = 0, touching = 0;  ///< over two
    std::int64_t lowest = INT64_MAX, highest = INT64_MIN, least_ahead = INT64_MAX;

    void add_height(std::int64_t height) noexcept {
        lowest = (std::min)(lowest, height);
        highest = (std::max)(highest, height);
    }

    [[nodiscard]] bool crosses(const weld_rule& rule) const noexcept {
        return lowest <= rule.max_distance && highest >= -rule.max_distance;
    }
    [[nodiscard]] std::int64_t mean_end_distance() const noexcept { return end_distance / (2 * edges); }
    [[nodiscard]] bool snug() const noexcept { return touching >= edges; }
    [[nodiscard]] bool opposed() const noexcept { return 2 * facing <= -3 * edges * weld_dot_one; }
    [[nodiscard]] bool layered(const weld_rule& rule) const noexcept {
        return facing >= 3 * edges * rule.layer_dot;
    }
    [[nodiscard]] bool weights_differ(const weld_rule& rule) const noexcept {
        return excess > 4 * edges * rule.max_weight_distance;
    }

    /// The sums of both.
    [[nodiscard]] weld_fit with(const weld_fit& other) const noexcept {
        return {
            .edges = edges + other.edges, .facing = facing + other.facing, .excess = excess + other.excess};
    }
};

/// The nearest place on another mesh's edges. It has no strand if there is none within reach.
struct weld_mate {
    const weld_strand* strand = nullptr;
    weld_position foot{};
    std::int64_t squared = 0;
};

inline weld_mate find_mate(const weld_position& p, std::uint32_t mesh, std::span<const weld_strand> others,
                           std::int64_t reach) noexcept {
    weld_mate best{.squared = reach * reach + 1};
    for (const weld_strand& other : others) {
        if (other.mesh == mesh || other.box.squared_distance_to(p) >= best.squared) continue;
        const weld_position foot = foot_on_edge(p, other.samples[0], other.samples[1]);
        if (const std::int64_t squared = squared_distance(p, foot); squared < best.squared)
            best = {&other, foot, squared};
    }
    return best;
}

inline void add_sample(weld_fit& fit, const weld_nodes& nodes, const weld_strand& own, std::size_t sample,
                       const weld_mate& mate, const weld_rule& rule) noexcept {
    const wide_vector offset = wide_difference(own.samples[sample], mate.foot);
    fit.facing += wide_dot(own.outward, mate.strand->outward);
    fit.add_height(along(offset, mate.strand->normal));
    fit.least_ahead = (std::min)(fit.least_ahead, along(offset, mate.strand->outward));
    if (sample == 2) return;
    fit.end_distance += wide_root(mate.squared);
    fit.excess += excess_weight(nodes, own.points[sample], {mate.strand->points.data(), 2});
    fit.touching += mate.squared <= std::int64_t{rule.max_distance} * rule.max_distance ? 1 : 0;
}

/// The fit of edges that run along others. It has no edges if they do not. Spec: WELD-32.
inline weld_fit fit_along(const weld_nodes& nodes, std::span<const weld_strand> own,
                          std::span<const weld_strand> others, const weld_rule& rule) noexcept {
    weld_fit fit;
    for (const weld_strand& strand : own) {
        for (std::size_t sample = 0; sample < 3; ++sample) {
            const weld_mate mate = find_mate(strand.samples[sample], strand.mesh, others, 2 * weld_reach);
            if (mate.strand == nullptr) return {};
            // A coarser edge cuts a wider corner: a gap may be its length, or past the reach half of that.
            const std::int64_t times = mate.squared <= weld_reach * weld_reach ? 1 : 4;
            if (mate.squared > weld_slack(rule) * weld_slack(rule) &&
                times * mate.squared > (std::max)(strand.squared_length(), mate.strand->squared_length()))
                return {};
            add_sample(fit, nodes, strand, sample, mate, rule);
        }
        ++fit.edges;
    }
    return fit;
}

/// What a test makes of a would-be seam.
struct weld_finding {
    bool seam = false;
    bool close = false;  ///< they lie so that `reason` is worth reporting
    weld_open_reason reason = weld_open_reason::too_far;
    std::int64_t distance = 0;  ///< which decides between rivals

    static weld_finding refused(weld_open_reason why) noexcept { return {false, true, why}; }

    /// The last test of every seam.
    static weld_finding by_weights(const weld_fit& fit, const weld_rule& rule,
                                   std::int64_t distance = 0) noexcept {
        if (fit.weights_differ(rule)) return refused(weld_open_reason::weights_differ);
        return {true, true, weld_open_reason::taken, distance};
    }
};

/// Whether a loop is a thin gap between its meshes. Spec: WELD-33.
inline weld_finding test_slit(const weld_nodes& nodes, const weld_loop& loop, std::size_t shape,
                              const weld_rule& rule) noexcept {
    const weld_fit fit = fit_along(nodes, loop.strands, loop.strands, rule);
    if (fit.edges == 0) return {};
    // The outline of two narrow strips is thin too, but it holds their triangles.
    std::int64_t triangles = 0;
    for (const weld_strand& s : loop.strands) {
        const weld_triangle t = nodes.positions(shape, s.points);
        const std::int64_t height =
            (std::min)(along(wide_difference(t[0], t[2]), s.outward), weld_extent_limit);
        triangles += height * wide_root(s.squared_length()) >> 10;
    }
    if (5 * loop.covered > 2 * triangles) return {};
    if (fit.layered(rule)) return weld_finding::refused(weld_open_reason::layered);
    return weld_finding::by_weights(fit, rule);
}

/// Whether two loops meet end to end. Spec: WELD-36.
inline weld_finding test_ring(const weld_nodes& nodes, const weld_loop& a, const weld_loop& b,
                              const weld_rule& rule) noexcept {
    const weld_fit there = fit_along(nodes, a.strands, b.strands, rule);
    if (there.edges == 0) return {};
    const weld_fit back = fit_along(nodes, b.strands, a.strands, rule), both = there.with(back);
    if (back.edges == 0) return {};
    const auto meets = [&](const weld_fit& fit) {
        return fit.crosses(rule) && fit.least_ahead <= weld_slack(rule);
    };
    const bool snug = there.snug() || back.snug(), cap = a.cap || b.cap;
    if (both.layered(rule)) return weld_finding::refused(weld_open_reason::layered);
    if (!both.opposed() && (cap || !snug)) return weld_finding::refused(weld_open_reason::angled);
    if (!snug && (cap || !(meets(there) || meets(back))))
        return weld_finding::refused(weld_open_reason::too_far);
    return weld_finding::by_weights(both, rule,
                                    (std::min)(there.mean_end_distance(), back.mean_end_distance()));
}

}  // namespace rigcoat::inline v1::detail
