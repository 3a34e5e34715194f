#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../core/detail/lanes.hpp"
#include "quadrature.hpp"

// Moments laid out over two weights (u, v), and their sum under the similarity's kernel.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Each node holds a first moment and, last, a mass. Node (1, 1) is at u = v = 0.
struct weight_grid {
    std::size_t rows = 0, columns = 0;
    std::vector<stored_quad> nodes = std::vector<stored_quad>(rows * columns);

    /// The grid with cells twice as long in u, or in v. The binomial filter keeps the mass and its mean, adds
    /// a variance of one old cell squared, and unlike an interpolating one never goes negative.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE weight_grid halved(bool in_u) const {
        weight_grid out{in_u ? rows / 2 + 2 : rows, in_u ? columns : columns / 2 + 2};
        const std::size_t lines = in_u ? columns : rows, length = in_u ? rows : columns,
                          step = in_u ? columns : 1;
        for (std::size_t line = 0; line < lines; ++line) {
            const stored_quad* const from = &nodes[in_u ? line : line * columns];
            stored_quad* const to = &out.nodes[in_u ? line : line * out.columns];
            // What the nodes so far have given to the next two of the result.
            simd::f32x4 next{}, after{};
            const auto take = [&](std::size_t i, simd::f32x4 even, simd::f32x4 odd) RIGCOAT_DETAIL_LAMBDA {
                const simd::f32x4 half = even * 0.5F, eighth = odd * 0.125F;
                to[i * step] = quad_from(next + half + eighth);
                next = after + half + odd * 0.75F;
                after = eighth;
            };
            std::size_t i = 0;
            for (; 2 * i + 1 < length; ++i)
                take(i, vector_from(from[2 * i * step]), vector_from(from[(2 * i + 1) * step]));
            take(i, 2 * i < length ? vector_from(from[2 * i * step]) : simd::f32x4{}, simd::f32x4{});
            to[(i + 1) * step] = quad_from(next);
        }
        return out;
    }
};

struct kernel_sum {
    std::array<float, 4> moments{};
    float tail =
        0;  ///< the mass again, times the exponent to the fourth: how much came from far off the peak
};

/// Masses at scattered (u, v), side by side for vectors of any width.
class weight_nodes {
public:
    weight_nodes() = default;

    /// The nodes that have mass, with u and v in cells.
    explicit weight_nodes(const weight_grid& grid) {
        std::size_t filled = 0;
        for (const stored_quad& node : grid.nodes) filled += node.lanes[3] > 0 ? 1 : 0;
        blocks_.resize((filled + block_size - 1) / block_size);
        for (std::size_t row = 0; row < grid.rows; ++row) {
            for (std::size_t column = 0; column < grid.columns; ++column) {
                const stored_quad& node = grid.nodes[row * grid.columns + column];
                if (node.lanes[3] > 0)
                    put(static_cast<float>(static_cast<int>(row) - 1),
                        static_cast<float>(static_cast<int>(column) - 1), node);
            }
        }
    }

    void add(float u, float v, const stored_quad& moments) {
        if (count_ % block_size == 0) blocks_.emplace_back();
        put(u, v, moments);
    }

    [[nodiscard]] std::size_t size() const noexcept { return count_; }
    [[nodiscard]] std::size_t bytes() const noexcept { return blocks_.capacity() * sizeof(block); }

    /// The sum of the moments times exp(-d^2 + lift d^4), where d = per_v v - per_u u and `lift` is slight.
    /// The kernel levels out near 2^-50, which keeps products normal.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE kernel_sum sum(float per_v, float per_u, float lift) const noexcept {
        using simd::f32xn;
        constexpr float to_base_two = 1.20112241F;  // sqrt(log2(e))
        const auto a = simd::splat<f32xn>(per_v * to_base_two), b = simd::splat<f32xn>(per_u * to_base_two);
        const auto c = simd::splat<f32xn>(lift * (1 / (to_base_two * to_base_two)));
        constexpr std::size_t per_block = block_size / simd::width;
        f32xn x{}, y{}, z{}, mass{}, tail{};
        // In one loop, each node's long chain of steps would hardly overlap with the next one's.
        constexpr std::size_t run = 32;
        std::array<std::array<f32xn, per_block>, run> powers, fourths;  // one loop fills what the next reads
        const auto of = [](const channel& all, std::size_t part)
                            RIGCOAT_DETAIL_LAMBDA { return simd::load<f32xn>(&all[part * simd::width]); };
        for (std::size_t first = 0; first < blocks_.size(); first += run) {
            const std::size_t count = (std::min)(run, blocks_.size() - first);
            const block* const nodes = &blocks_[first];
            for (std::size_t n = 0; n < count; ++n) {
                simd::unrolled<per_block>([&](auto part) RIGCOAT_DETAIL_LAMBDA {
                    const f32xn distance = of(nodes[n].v, part) * a - of(nodes[n].u, part) * b;
                    const f32xn exponent = simd::lesser(distance * distance, simd::splat<f32xn>(50.0F));
                    const f32xn squared = exponent * exponent;
                    powers[n][part] = exponent - c * squared;
                    fourths[n][part] = squared * squared;
                });
            }
            for (std::size_t n = 0; n < count; ++n) {
                simd::unrolled<per_block>([&](auto part) RIGCOAT_DETAIL_LAMBDA {
                    const f32xn kernel = simd::exp2_negated(powers[n][part]);
                    const f32xn similar = kernel * of(nodes[n].mass, part);
                    x += kernel * of(nodes[n].x, part);
                    y += kernel * of(nodes[n].y, part);
                    z += kernel * of(nodes[n].z, part);
                    mass += similar;
                    tail += similar * fourths[n][part];
                });
            }
        }
        simd::f32x4 total{};
        kernel_sum out;
        simd::scatter_transposed({x, y, z, mass},
                                 [&](std::size_t lane, simd::f32x4 moments) RIGCOAT_DETAIL_LAMBDA {
                                     total += moments;
                                     out.tail += tail[lane];
                                 });
        out.moments = quad_from(total).lanes;
        return out;
    }

private:
    static constexpr std::size_t block_size = 8;
    static_assert(block_size % simd::width == 0);
    using channel = std::array<float, block_size>;
    struct alignas(16) block {
        channel u, v, x, y, z, mass;
    };

    RIGCOAT_DETAIL_INLINE void put(float u, float v, const stored_quad& moments) noexcept {
        block& last = blocks_[count_ / block_size];
        const std::size_t lane = count_++ % block_size;
        last.u[lane] = u;
        last.v[lane] = v;
        last.x[lane] = moments.lanes[0];
        last.y[lane] = moments.lanes[1];
        last.z[lane] = moments.lanes[2];
        last.mass[lane] = moments.lanes[3];
    }

    std::vector<block> blocks_;
    std::size_t count_ = 0;
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
