#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec4.hpp>

#include "../../core/detail/lanes.hpp"
#include "point_spreader.hpp"
#include "quadrature.hpp"
#include "weight_grid.hpp"

namespace rigcoat::inline v1::detail {

/// The surface on which two joints both have weight.
///
/// Each term of the similarity (COR-8) sees only two of a point's weights, (u, v). So this surface can be
/// summed into a small grid over (u, v), and a vertex then visits the grid's nodes instead of the triangles.
/// A vertex with light weights has a wide kernel, so the grid is kept at several cell sizes along each axis.
class cor_pair_table {
public:
    void add(const cor_patch& patch, double area) {
        patches_.push_back(patch);
        area_ += area;
        most_u_ = most_of(patch.u) > most_u_ ? most_of(patch.u) : most_u_;
        most_v_ = most_of(patch.v) > most_v_ ? most_of(patch.v) : most_v_;
    }

    /// Fills the grids once every patch is there.
    void build(std::span<const cor_triangle> triangles) {
        weight_grid grid{most_u_ * fine_cells / weight_total + 4, most_v_ * fine_cells / weight_total + 4};
        spread(grid, triangles);
        fine_nodes_.add(grid);
        grid = grid.halved(true).halved(false);
        for (const simd::f32x4& node : grid.nodes) mass_ += node[3] * area_;
        for (std::size_t level_u = 0; level_u < levels; ++level_u) {
            if (level_u > 0) grid = grid.halved(true);
            weight_grid coarser;
            for (std::size_t level_v = 0; level_v < levels; ++level_v) {
                if (level_v > 0) coarser = (level_v == 1 ? grid : coarser).halved(false);
                // Only a weight above a half needs level 0, and a vertex has at most one.
                if (level_u + level_v > 0) nodes_[level_u][level_v].add(level_v == 0 ? grid : coarser);
            }
        }
    }

    /// The integral of u v dA: what `integrate` would give if every weight were equally similar.
    [[nodiscard]] double mass() const noexcept { return mass_; }

    /// The integral of u v exp(-(a v - b u)^2 / sigma^2) (x, 1) dA, from a grid. `in_tail` asks for the
    /// finest one if the kernel is narrow.
    [[nodiscard]] glm::dvec4 integrate(float a, float b, bool in_tail) const noexcept {
        const std::size_t level_u = level_for(b), level_v = level_for(a);
        const bool fine = in_tail && a * a + b * b > 0.25F;
        const float per_u = b * (fine ? 1.0F / fine_cells : cell_size(level_u));
        const float per_v = a * (fine ? 1.0F / fine_cells : cell_size(level_v));
        // Spreading and halving blurred the surface by a known variance. A kernel that is narrower by as much
        // undoes the blur, up to a term in the fourth power of the cell.
        const float blur =
            (per_u * per_u + per_v * per_v) / 3 - (a * a + b * b) / (12 * fine_cells * fine_cells);
        const float inverse_width = 1 / std::sqrt(sigma * sigma - 2 * blur);
        const simd::f32x4 sum =
            (fine ? fine_nodes_ : nodes_[level_u][level_v]).sum(per_v * inverse_width, per_u * inverse_width);
        return glm::dvec4(sum[0], sum[1], sum[2], sum[3]) * (sigma * inverse_width * area_);
    }

    /// The same from the triangles, which stays accurate far out in the kernel's tail.
    [[nodiscard]] glm::dvec4 integrate_directly(float a, float b,
                                                std::span<const cor_triangle> triangles) const noexcept {
        glm::dvec4 sum(0.0);
        for (const cor_patch& patch : patches_) {
            const cor_triangle& triangle = triangles[patch.triangle];
            for_each_cell(1 + weight_range(patch) / direct_range, [&](const triangle_rule& at) {
                const simd::f32x4 u = weight_at(patch.u, at), v = weight_at(patch.v, at);
                const simd::f32x4 distance = (a * v - b * u) / sigma, mass = at.share * u * v;
                for (std::size_t i = 0; i < 4; ++i) {
                    const simd::f32x4 x =
                        triangle.corner + triangle.edge_s * at.s[i] + triangle.edge_t * at.t[i];
                    sum += glm::dvec4(x[0], x[1], x[2], 1) *
                           (triangle.area * mass[i] * std::exp(-double{distance[i] * distance[i]}));
                }
            });
        }
        return sum;
    }

private:
    static constexpr float sigma = 0.1F;
    static constexpr std::uint32_t fine_cells = 48;  ///< from weight 0 to 1, before any halving
    static constexpr std::size_t levels = 4;
    /// How far a weight may change across one quadrature cell of the direct sum.
    static constexpr std::uint32_t direct_range = 768;

    /// The same for the grids. An error moves a centre by a share of the triangle's size, so large ones get
    /// more cuts.
    static constexpr std::uint32_t grid_cuts(std::uint32_t range, float size) noexcept {
        return 1 + range / (size < 0.006F  ? 8192
                            : size < 0.02F ? 6144
                            : size < 0.05F ? 4096
                            : size < 0.1F  ? 3072
                                           : 2048);
    }

    static constexpr float cell_size(std::size_t level) noexcept {
        return static_cast<float>(2 << level) / fine_cells;
    }

    /// The coarsest level at which a cell moves the kernel's argument by at most 1/24.
    static constexpr std::size_t level_for(float slope) noexcept {
        const auto fits = [slope](std::size_t level) {
            return std::size_t{slope * cell_size(level) <= 1.0F / 24};
        };
        return fits(1) + fits(2) + fits(3);
    }

    /// Spreads each patch's quadrature points. Areas are relative to the pair's, so floats hold them.
    RIGCOAT_DETAIL_FLATTEN void spread(weight_grid& grid,
                                       std::span<const cor_triangle> triangles) const noexcept {
        using simd::f32x4;
        point_spreader<fine_cells> points(grid);
        const double per_area = 1 / area_;
        for (const cor_patch& patch : patches_) {
            const cor_triangle triangle = triangles[patch.triangle];
            const auto area = static_cast<float>(triangle.area * per_area);
            const std::uint32_t range = weight_range(patch);
            if (range < 1024 && static_cast<float>(range) * triangle.size < 4) {
                // The kernel hardly changes across this patch, so its points can go in as one, at their mean.
                const triangle_rule& at = cubic_rule;
                const f32x4 u = weight_at(patch.u, at), v = weight_at(patch.v, at), mass = u * v * at.share;
                f32x4 mu = mass * u, mv = mass * v, ms = mass * at.s, mt = mass * at.t;
                simd::transpose_quads(mu, mv, ms, mt);
                const f32x4 pairs = mass + simd::permute_quads<2, 3, 0, 1>(mass);
                const f32x4 total = pairs + simd::permute_quads<1, 0, 3, 2>(pairs),
                            sums = (mu + mv) + (ms + mt);
                const f32x4 moments = triangle.corner * total + triangle.edge_s * simd::spread<2>(sums) +
                                      triangle.edge_t * simd::spread<3>(sums);
                const f32x4 means = sums / total;
                points.add_one(means[0], means[1], moments * area);
                continue;
            }
            for_each_cell(grid_cuts(range, triangle.size), [&](const triangle_rule& at) {
                auto& four = points.next_four();
                four.u = weight_at(patch.u, at);
                four.v = weight_at(patch.v, at);
                const f32x4 mass = four.u * four.v * (at.share * area);
                simd::unrolled<4>([&](auto lane) {
                    constexpr int i = lane;
                    four.moments[lane] = (triangle.corner + triangle.edge_s * simd::spread<i>(at.s) +
                                          triangle.edge_t * simd::spread<i>(at.t)) *
                                         simd::spread<i>(mass);
                });
            });
        }
        points.finish();
    }

    std::vector<cor_patch> patches_;
    std::array<std::array<weight_nodes, levels>, levels> nodes_;  ///< by level in u, then in v
    weight_nodes fine_nodes_;
    std::uint32_t most_u_ = 0, most_v_ = 0;
    double area_ = 0, mass_ = 0;
};

}  // namespace rigcoat::inline v1::detail
