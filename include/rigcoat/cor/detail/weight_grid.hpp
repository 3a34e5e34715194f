#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "../../core/detail/simd.hpp"

// Moments laid out over two weights (u, v), and their sum under the similarity's kernel.
namespace rigcoat::inline v1::detail {

/// Each node holds a first moment and, last, a mass. Node (1, 1) is at u = v = 0.
struct weight_grid {
    std::size_t rows = 0, columns = 0;
    std::vector<simd::f32x4> nodes = std::vector<simd::f32x4>(rows * columns);

    /// The grid with cells twice as long in u, or in v. The binomial filter keeps the mass and its mean, adds
    /// a variance of one old cell squared, and unlike an interpolating one never goes negative.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE weight_grid halved(bool in_u) const {
        weight_grid out{in_u ? rows / 2 + 2 : rows, in_u ? columns : columns / 2 + 2};
        const std::size_t step = in_u ? out.columns : 1;
        for (std::size_t row = 0; row < rows; ++row) {
            const simd::f32x4* from = &nodes[row * columns];
            simd::f32x4* line = &out.nodes[(in_u ? row / 2 : row) * out.columns];
            for (std::size_t column = 0; column < columns; ++column) {
                const simd::f32x4 node = from[column];
                if (node[3] == 0) continue;
                simd::f32x4* to = line + (in_u ? column : column / 2);
                if ((in_u ? row : column) % 2 == 0) {
                    to[0] += node * 0.5F;
                    to[step] += node * 0.5F;
                } else {
                    to[0] += node * 0.125F;
                    to[step] += node * 0.75F;
                    to[2 * step] += node * 0.125F;
                }
            }
        }
        return out;
    }
};

/// 2^-x for x >= 0, to 5 parts in a million. It levels out at 2^-50, which keeps products normal.
RIGCOAT_DETAIL_INLINE simd::f32xn exp2_negated(simd::f32xn x) noexcept {
    x = simd::lesser(x, simd::splat<simd::f32xn>(50.0F));
    const auto whole = simd::convert<simd::i32xn>(x + 0.5F);
    const simd::f32xn f = simd::convert<simd::f32xn>(whole) - x;
    const simd::f32xn power = 1.0F + f * (0.6931210F + f * (0.2402235F + f * (0.0559220F + f * 0.0096664F)));
    return std::bit_cast<simd::f32xn>(std::bit_cast<simd::i32xn>(power) - (whole << 23));
}

/// Masses at scattered (u, v), side by side in vectors.
class weight_nodes {
public:
    void add(float u, float v, simd::f32x4 moments) {
        const std::size_t lane = count_++ % simd::width;
        if (lane == 0) blocks_.emplace_back();
        block& last = blocks_.back();
        last.u[lane] = u;
        last.v[lane] = v;
        last.x[lane] = moments[0];
        last.y[lane] = moments[1];
        last.z[lane] = moments[2];
        last.mass[lane] = moments[3];
    }

    void add(const weight_grid& grid) {
        blocks_.reserve(grid.nodes.size() / simd::width + 1);
        for (std::size_t row = 0; row < grid.rows; ++row) {
            for (std::size_t column = 0; column < grid.columns; ++column) {
                const simd::f32x4 node = grid.nodes[row * grid.columns + column];
                if (node[3] > 0) add(static_cast<float>(row) - 1, static_cast<float>(column) - 1, node);
            }
        }
    }

    /// The sum of the moments times exp(-(per_v v - per_u u)^2).
    [[nodiscard]] simd::f32x4 sum(float per_v, float per_u) const noexcept {
        constexpr float to_base_two = 1.20112241F;  // sqrt(log2(e))
        const auto a = simd::splat<simd::f32xn>(per_v * to_base_two),
                   b = simd::splat<simd::f32xn>(per_u * to_base_two);
        simd::f32xn x{}, y{}, z{}, mass{};
        for (const block& nodes : blocks_) {
            const simd::f32xn distance = nodes.v * a - nodes.u * b;
            const simd::f32xn kernel = exp2_negated(distance * distance);
            x += kernel * nodes.x;
            y += kernel * nodes.y;
            z += kernel * nodes.z;
            mass += kernel * nodes.mass;
        }
        simd::f32x4 total{};
        simd::scatter_transposed({x, y, z, mass}, [&](std::size_t, simd::f32x4 lane) { total += lane; });
        return total;
    }

private:
    struct block {
        simd::f32xn u, v, x, y, z, mass;
    };
    std::vector<block> blocks_;
    std::size_t count_ = 0;
};

}  // namespace rigcoat::inline v1::detail
