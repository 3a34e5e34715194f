#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "../core/simd.hpp"
#include "../weights/record.hpp"

// Each term of the similarity (COR-8) sees only two of a point's weights, (u, v). So the surface that a pair
// of joints shares can be summed into one small table over (u, v), and a vertex then visits that table's
// nodes instead of the triangles.
namespace rigcoat::inline v1::detail {

inline constexpr double cor_sigma = 0.1;

struct cor_triangle {
    std::array<glm::dvec3, 3> corners;  ///< in avatar space
    double area;
};

/// A triangle, with one pair of joints' weights at its corners.
struct cor_patch {
    std::uint32_t triangle;
    std::array<std::uint16_t, 3> u, v;
};

/// ∫ f dA and ∫ f x dA for some f.
struct cor_moments {
    double mass = 0;
    glm::dvec3 moment{0.0};
};

/// The most that either weight changes across a patch, in units of 1/65535.
[[nodiscard]] inline std::uint32_t weight_range(const cor_patch& patch) noexcept {
    int most = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const int du = std::abs(patch.u[i] - patch.u[(i + 1) % 3]);
        const int dv = std::abs(patch.v[i] - patch.v[(i + 1) % 3]);
        most = du > most ? du : most;
        most = dv > most ? dv : most;
    }
    return static_cast<std::uint32_t>(most);
}

/// Quadrature points as coordinates along a triangle's two edges from corner 0, with shares of its area.
struct triangle_rule {
    simd::f32x4 s, t, share;
};

/// Four points that integrate cubics exactly, all of positive weight: the product of a Gauss-Jacobi and a
/// Gauss-Legendre pair on the square that collapses onto the triangle.
inline constexpr triangle_rule cubic_rule{{0.15505103F, 0.15505103F, 0.64494897F, 0.64494897F},
                                          {0.17855873F, 0.66639025F, 0.07503111F, 0.28001992F},
                                          {0.31804138F, 0.31804138F, 0.18195862F, 0.18195862F}};

/// Cuts a triangle into `cuts`² equal ones and visits the rule's points in each.
template <class Visit>
RIGCOAT_DETAIL_INLINE void for_each_cell(std::uint32_t cuts, Visit&& visit) {
    const float size = 1.0F / static_cast<float>(cuts);
    const simd::f32x4 share = cubic_rule.share * (size * size);
    for (std::uint32_t i = 0; i < cuts; ++i) {
        // Along a row, upright and upturned cells alternate.
        for (std::uint32_t k = 0; k < 2 * (cuts - i) - 1; ++k) {
            const std::uint32_t upturned = k & 1, column = (k + 1) / 2;
            const float edge = upturned != 0 ? -size : size;
            visit(triangle_rule{static_cast<float>(i + upturned) * size + cubic_rule.s * edge,
                                static_cast<float>(column) * size + cubic_rule.t * edge, share});
        }
    }
}

/// One weight of a patch at a rule's points.
RIGCOAT_DETAIL_INLINE simd::f32x4 weight_at(const std::array<std::uint16_t, 3>& corner,
                                            const triangle_rule& at) noexcept {
    const auto first = static_cast<float>(corner[0]);
    return (first + at.s * (corner[1] - first) + at.t * (corner[2] - first)) * weight_unit;
}

/// 2^−x for x ≥ 0, to 5 parts in a million. It levels out at 2⁻⁵⁰, which keeps products normal.
RIGCOAT_DETAIL_INLINE simd::f32xn exp2_negated(simd::f32xn x) noexcept {
    x = simd::lesser(x, simd::splat<simd::f32xn>(50.0F));
    const auto whole = simd::convert<simd::i32xn>(x + 0.5F);
    const simd::f32xn f = simd::convert<simd::f32xn>(whole) - x;
    const simd::f32xn power = 1.0F + f * (0.6931210F + f * (0.2402235F + f * (0.0559220F + f * 0.0096664F)));
    return std::bit_cast<simd::f32xn>(std::bit_cast<simd::i32xn>(power) - (whole << 23));
}

/// The surface on which two joints both have weight.
class cor_pair_table {
public:
    std::vector<cor_patch> patches;

    /// Fills the table once every patch is there.
    void build(std::span<const cor_triangle> triangles) {
        // Nodes are floats, so they hold positions and areas relative to the pair's own.
        origin_ = triangles[patches[0].triangle].corners[0];
        for (const cor_patch& patch : patches) {
            area_ += triangles[patch.triangle].area;
            for (const glm::dvec3& corner : triangles[patch.triangle].corners) {
                const glm::dvec3 d = corner - origin_;
                const double distance = std::abs(d.x) + std::abs(d.y) + std::abs(d.z);
                reach_ = distance > reach_ ? distance : reach_;
            }
        }
        std::array<simd::f32x4, side * side> grid{};
        for (const cor_patch& patch : patches) spread(grid, patch, triangles[patch.triangle]);
        keep_used(grid);
    }

    /// ∫ u v dA: what `integrate` would give if every weight were equally similar.
    [[nodiscard]] double mass() const noexcept { return mass_ * area_; }

    /// The moments of u v exp(−(a v − b u)² / σ²), from the table.
    [[nodiscard]] cor_moments integrate(double a, double b) const noexcept {
        // Spreading blurred the surface by a variance of a third of a cell squared along each axis. A kernel
        // that is narrower by as much undoes the blur, up to a term in the fourth power of the cell.
        const double variance = cor_sigma * cor_sigma - 2 * (a * a + b * b) / (3.0 * cells * cells);
        const double inverse_width = 1 / std::sqrt(variance);
        const double slope = inverse_width * 1.2011224087864498 / cells;  // √(log₂ e)
        const auto per_v = static_cast<float>(a * slope), per_u = static_cast<float>(b * slope);
        simd::f32xn mass{}, x{}, y{}, z{};
        for (const node_block& nodes : blocks_) {
            const simd::f32xn distance = nodes.v * per_v - nodes.u * per_u;
            const simd::f32xn kernel = exp2_negated(distance * distance);
            mass += kernel * nodes.mass;
            x += kernel * nodes.x;
            y += kernel * nodes.y;
            z += kernel * nodes.z;
        }
        const double scale = cor_sigma * inverse_width * area_;
        const double total = sum(mass) * scale;
        return {total, origin_ * total + glm::dvec3(sum(x), sum(y), sum(z)) * (scale * reach_)};
    }

    /// The same from the triangles, which stays accurate far out in the kernel's tail.
    [[nodiscard]] cor_moments integrate_directly(double a, double b,
                                                 std::span<const cor_triangle> triangles) const noexcept {
        cor_moments out;
        for (const cor_patch& patch : patches) {
            const auto& [corners, area] = triangles[patch.triangle];
            for_each_cell(1 + weight_range(patch) / fine_range, [&](const triangle_rule& at) {
                const simd::f32x4 u = weight_at(patch.u, at), v = weight_at(patch.v, at);
                for (std::size_t i = 0; i < 4; ++i) {
                    const double distance = (a * v[i] - b * u[i]) / cor_sigma;
                    const double mass = area * at.share[i] * u[i] * v[i] * std::exp(-distance * distance);
                    out.mass += mass;
                    out.moment += mass * (corners[0] + (corners[1] - corners[0]) * double{at.s[i]} +
                                          (corners[2] - corners[0]) * double{at.t[i]});
                }
            });
        }
        return out;
    }

private:
#ifndef CELLS
#define CELLS 24
#define RANGE 4096
#endif
    static constexpr std::size_t cells = CELLS;     ///< across the weights from 0 to 1
    static constexpr std::size_t side = cells + 4;  ///< with the spline's margins
    /// How far a weight may change across one quadrature cell, for the table and for the direct sum.
    static constexpr std::uint32_t coarse_range = RANGE, fine_range = 1024;

    struct node_block {
        simd::f32xn u, v;  ///< in cells
        simd::f32xn mass, x, y, z;
    };

    static double sum(simd::f32xn lanes) noexcept {
        float total = 0;
        for (std::size_t i = 0; i < simd::width; ++i) total += lanes[i];
        return total;
    }

    /// Six times the cubic B-spline at the four nodes round each fraction. Unlike interpolating cubics it is
    /// never negative, so a centre always stays inside the surface's hull.
    RIGCOAT_DETAIL_INLINE static std::array<simd::f32x4, 4> spline(simd::f32x4 f) noexcept {
        const simd::f32x4 g = 1.0F - f, ff = f * f, gg = g * g;
        return {gg * g, 4.0F + ff * (3.0F * f - 6.0F), 4.0F + gg * (3.0F * g - 6.0F), ff * f};
    }

    void spread(std::span<simd::f32x4> grid, const cor_patch& patch,
                const cor_triangle& triangle) const noexcept {
        using simd::f32x4;
        const auto lanes = [scale = 1 / reach_](const glm::dvec3& d, float last) {
            const glm::vec3 scaled(d * scale);
            return f32x4{scaled.x, scaled.y, scaled.z, last};
        };
        const f32x4 corner = lanes(triangle.corners[0] - origin_, 1);
        const f32x4 edge_s = lanes(triangle.corners[1] - triangle.corners[0], 0);
        const f32x4 edge_t = lanes(triangle.corners[2] - triangle.corners[0], 0);
        const auto area = static_cast<float>(triangle.area / (36 * area_));
        for_each_cell(1 + weight_range(patch) / coarse_range, [&](const triangle_rule& at) {
            const f32x4 u = weight_at(patch.u, at), v = weight_at(patch.v, at);
            const f32x4 mass = u * v * at.share * area;
            const auto row = simd::convert<simd::i32x4>(u * float{cells});
            const auto column = simd::convert<simd::i32x4>(v * float{cells});
            const auto along_u = spline(u * float{cells} - simd::convert<f32x4>(row));
            const auto along_v = spline(v * float{cells} - simd::convert<f32x4>(column));
            for (std::size_t i = 0; i < 4; ++i) {
                const f32x4 point = (corner + edge_s * at.s[i] + edge_t * at.t[i]) * mass[i];
                const f32x4 p0 = point * along_v[0][i], p1 = point * along_v[1][i];
                const f32x4 p2 = point * along_v[2][i], p3 = point * along_v[3][i];
                f32x4* node =
                    &grid[static_cast<std::size_t>(row[i]) * side + static_cast<std::size_t>(column[i])];
                for (const f32x4& share : along_u) {
                    const auto part = simd::splat<f32x4>(share[i]);
                    node[0] += p0 * part;
                    node[1] += p1 * part;
                    node[2] += p2 * part;
                    node[3] += p3 * part;
                    node += side;
                }
            }
        });
    }

    void keep_used(std::span<const simd::f32x4> grid) {
        std::size_t used = 0;
        for (std::size_t i = 0; i < grid.size(); ++i) {
            if (!(grid[i][3] > 0)) continue;
            const std::size_t lane = used++ % simd::width, row = i / side, column = i % side;
            if (lane == 0) blocks_.emplace_back();
            node_block& nodes = blocks_.back();
            nodes.u[lane] = static_cast<float>(row) - 1;
            nodes.v[lane] = static_cast<float>(column) - 1;
            nodes.x[lane] = grid[i][0];
            nodes.y[lane] = grid[i][1];
            nodes.z[lane] = grid[i][2];
            nodes.mass[lane] = grid[i][3];
            mass_ += grid[i][3];
        }
    }

    std::vector<node_block> blocks_;
    glm::dvec3 origin_{0.0};
    double reach_ = 0, area_ = 0, mass_ = 0;
};

}  // namespace rigcoat::inline v1::detail
