#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "../../core/detail/lanes.hpp"
#include "point_spreader.hpp"
#include "quadrature.hpp"
#include "weight_grid.hpp"

namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// The surface on which two joints both have weight, u and v.
struct cor_pair {
    std::vector<cor_patch> patches;
    stored_quad low{{1, 1, 1, 1}},
        high{{-1, -1, -1, -1}};  ///< the box round it, in the space of `cor_triangle`
    double mass = 0;             ///< the integral of u v dA
};

/// Each term of the similarity (COR-8) sees only two of a point's weights. So a pair's surface can be summed
/// into a small grid over (u, v), and a vertex then visits the grid's nodes instead of the triangles. A
/// vertex with light weights has a wide kernel, so the grid is kept at several cell sizes along each axis.
class cor_pair_table {
public:
    /// It is never inlined, so that a table has the same bits each time that it is made.
    RIGCOAT_DETAIL_FLATTEN cor_pair_table(const cor_pair& pair, std::span<const cor_triangle> triangles,
                                          cor_reach reach)
        : cells_(reach == cor_reach::peak ? 64 : 256) {
        // A few points are quicker to visit than a grid, and stay as they are.
        std::vector<four_points> waiting(cells_ * cells_ / 128);
        four_points *const begin = waiting.data(), *const end = begin + waiting.size(), *next = begin;
        std::optional<point_spreader> spreader;
        const auto flush = [&] {
            if (!spreader) spreader = spreader_for(pair);
            spread_all(*spreader, {begin, std::exchange(next, begin)});
        };
        for_each_four(pair, triangles, reach, [&]() -> four_points& {
            if (next == end) flush();
            return *next++;
        });
        if (spreader) {
            flush();
            fill_levels(std::move(*spreader).finish());
        }
        for (const four_points& four : std::span(begin, next)) {
            for (std::size_t i = 0; i < 4; ++i)
                points_.add(four.u.lanes[i], four.v.lanes[i], four.moments[i]);
        }
    }

    /// The integral of u v exp(-(a v - b u)^2 / sigma^2) (x, 1) dA, over the pair's mass. Its `tail` is the
    /// same integral of the square of the kernel's likely relative error. It is never inlined, so that equal
    /// weights give equal bits under any compiler flags.
    [[nodiscard]] RIGCOAT_DETAIL_FLATTEN kernel_sum integrate(float a, float b) const noexcept {
        float per_u = b * per_sigma, per_v = a * per_sigma, lift = 0, scale = 1;
        float error = 4e-5F;  // of the quadrature, for each unit of the exponent squared
        const weight_nodes* nodes = &points_;
        if (points_.size() == 0) {
            const std::size_t level_u = level_for(b), level_v = level_for(a);
            nodes = &nodes_[level_u][level_v];
            const float cell = 1 / static_cast<float>(cells_), fine_u = per_u * cell, fine_v = per_v * cell;
            per_u = fine_u * static_cast<float>(2 << level_u);
            per_v = fine_v * static_cast<float>(2 << level_v);
            // Spreading and halving blurred the surface, with a known variance and fourth cumulant. A kernel
            // that is narrower by as much, times a Hermite polynomial, undoes the blur on average. What is
            // left depends on where in its cell a point fell, and grows with the fourth power of the
            // distance.
            const float uu = per_u * per_u, vv = per_v * per_v;
            const float narrowing =
                1 / (1 - (uu + vv) * (2.0F / 3) + (fine_u * fine_u + fine_v * fine_v) * (1.0F / 6));
            const float hermite = (uu * uu + vv * vv) * narrowing * narrowing * (1.0F / 720);
            scale = std::sqrt(narrowing);
            per_u *= scale * (1 + 24 * hermite);
            per_v *= scale * (1 + 24 * hermite);
            scale *= 1 + 12 * hermite;
            lift = 16 * hermite;
            error += 2.2F * hermite;
        }
        kernel_sum sum = nodes->sum(per_v, per_u, lift);
        for (float& moment : sum.moments) moment *= scale;
        sum.tail *= error * error;
        return sum;
    }

    [[nodiscard]] std::size_t bytes() const noexcept {
        std::size_t total = sizeof *this + points_.bytes();
        for (const auto& row : nodes_) {
            for (const weight_nodes& level : row) total += level.bytes();
        }
        return total;
    }

private:
    static constexpr float per_sigma = 10;
    static constexpr std::size_t levels = 5;  ///< level n has cells 2^(n + 1) times as long as the finest

    /// The coarsest level at which a cell moves the kernel's argument no more than level 0 does at a slope
    /// of 1.
    static constexpr std::size_t level_for(float slope) noexcept {
        return std::size_t{slope <= 0.5F} + std::size_t{slope <= 0.25F} + std::size_t{slope <= 0.125F} +
               std::size_t{slope <= 0.0625F};
    }

    /// Writes each patch's quadrature points into the room that `next` gives. Masses are relative to the
    /// pair's, so floats hold them.
    template <class Next>
    RIGCOAT_DETAIL_INLINE static void for_each_four(const cor_pair& pair,
                                                    std::span<const cor_triangle> triangles, cor_reach reach,
                                                    Next&& next) {
        using simd::f32x4;
        four_points loose{};
        std::size_t loose_count = 0;
        const double per_mass = 1 / pair.mass;
        for (std::size_t n = 0; n < pair.patches.size(); ++n) {
            if (n + 4 < pair.patches.size()) simd::prefetch(&triangles[pair.patches[n + 4].triangle]);
            const cor_patch& patch = pair.patches[n];
            const cor_triangle& triangle = triangles[patch.triangle];
            const f32x4 corner = vector_from(triangle.corner), edge_s = vector_from(triangle.edge_s),
                        edge_t = vector_from(triangle.edge_t);
            const auto area = static_cast<float>(triangle.area * per_mass);
            const std::uint32_t range = weight_range(patch);
            const auto u_at = weight_across(patch.u), v_at = weight_across(patch.v);
            if (is_one_point(range, triangle.size_m, reach)) {
                const rule_points& at = product_rule<2>[0];
                const f32x4 s = vector_from(at.s), t = vector_from(at.t);
                const f32x4 u = u_at(s, t), v = v_at(s, t), mass = u * v * vector_from(at.share);
                f32x4 mu = mass * u, mv = mass * v, ms = mass * s, mt = mass * t;
                simd::transpose_quads(mu, mv, ms, mt);
                const f32x4 pairs = mass + simd::permute_quads<2, 3, 0, 1>(mass);
                const f32x4 total = pairs + simd::permute_quads<1, 0, 3, 2>(pairs),
                            sums = (mu + mv) + (ms + mt);
                const f32x4 means = sums / total;
                loose.u.lanes[loose_count] = means[0];
                loose.v.lanes[loose_count] = means[1];
                loose.moments[loose_count] = quad_from(
                    (corner * total + edge_s * simd::spread<2>(sums) + edge_t * simd::spread<3>(sums)) *
                    area);
                loose_count = (loose_count + 1) % 4;
                if (loose_count == 0) next() = loose;
                continue;
            }
            for_each_point(
                range, triangle.size_m, reach, [&](f32x4 s, f32x4 t, f32x4 share) RIGCOAT_DETAIL_LAMBDA {
                    four_points& four = next();
                    const f32x4 u = u_at(s, t), v = v_at(s, t), mass = u * v * (share * area);
                    four.u = quad_from(u);
                    four.v = quad_from(v);
                    simd::unrolled<4>([&](auto lane) RIGCOAT_DETAIL_LAMBDA {
                        constexpr int i = lane;
                        four.moments[lane] =
                            quad_from((corner + edge_s * simd::spread<i>(s) + edge_t * simd::spread<i>(t)) *
                                      simd::spread<i>(mass));
                    });
                });
        }
        if (loose_count == 0) return;
        while (loose_count < 4) loose.moments[loose_count++] = {};
        next() = loose;
    }

    [[nodiscard]] RIGCOAT_DETAIL_FLATTEN point_spreader spreader_for(const cor_pair& pair) const {
        std::uint32_t most_u = 0, most_v = 0;
        for (const cor_patch& patch : pair.patches) {
            most_u = (std::max)(most_u, most_of(patch.u));
            most_v = (std::max)(most_v, most_of(patch.v));
        }
        return {cells_, most_u, most_v};
    }

    RIGCOAT_DETAIL_FLATTEN static void spread_all(point_spreader& spreader,
                                                  std::span<const four_points> points) {
        for (std::size_t first = 0; first < points.size(); first += point_spreader::batch)
            spreader.spread(points.subspan(first, (std::min)(point_spreader::batch, points.size() - first)));
    }

    RIGCOAT_DETAIL_FLATTEN void fill_levels(weight_grid grid) {
        grid = grid.halved(true).halved(false);
        for (std::size_t level_u = 0; level_u < levels; ++level_u) {
            if (level_u > 0) grid = grid.halved(true);
            weight_grid coarser;
            for (std::size_t level_v = 0; level_v < levels; ++level_v) {
                if (level_v > 0) coarser = (level_v == 1 ? grid : coarser).halved(false);
                // Only a weight above a half needs level 0, and a vertex has at most one.
                if (level_u + level_v > 0)
                    nodes_[level_u][level_v] = weight_nodes(level_v == 0 ? grid : coarser);
            }
        }
    }

    std::uint32_t cells_;                                         ///< from weight 0 to 1, before any halving
    weight_nodes points_;                                         ///< empty if there are grids
    std::array<std::array<weight_nodes, levels>, levels> nodes_;  ///< by level in u, then in v
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
