#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "../../core/detail/lanes.hpp"
#include "weight_grid.hpp"

namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Four quadrature points: their two weights, and each one's first moment and mass.
struct four_points {
    stored_quad u, v;
    std::array<stored_quad, 4> moments;
};

/// Shares points between the nine nearest nodes of a grid.
class point_spreader {
public:
    /// The most that `spread` takes. Points go in batches, since finding a point's nodes is a long chain that
    /// only overlaps with the same step of others.
    static constexpr std::size_t batch = 32;

    /// For a grid that has `cells` cells from weight 0 to 1, and weights up to those given.
    point_spreader(std::uint32_t cells, std::uint32_t most_u, std::uint32_t most_v)
        : grid_{most_u * cells / weight_total + 4, most_v * cells / weight_total + 4},
          hits_(grid_.nodes.size()),
          cells_(static_cast<float>(cells)) {}

    RIGCOAT_DETAIL_INLINE void spread(std::span<const four_points> points) {
        using simd::f32x4;
        // The node nearest to each weight, and the quadratic B-spline there and at its two neighbours. Unlike
        // a linear one, it adds the same variance wherever in a cell the weight falls.
        struct spline {
            f32x4 node, before, at, after;
        };
        const auto spline_of = [cells = cells_](const stored_quad& weight) RIGCOAT_DETAIL_LAMBDA {
            const f32x4 shifted = vector_from(weight) * cells + 0.5F;
            const auto node = simd::convert<f32x4>(simd::convert<simd::i32x4>(shifted));
            const f32x4 f = shifted - node, before = 0.5F * (1.0F - f) * (1.0F - f), after = 0.5F * f * f;
            return spline{node, before, 1.0F - before - after, after};
        };
        struct four_places {
            spline down, along;
            std::array<std::uint32_t, 4> first;
        };

        stored_quad* const nodes = grid_.nodes.data();
        std::uint16_t* const hits = hits_.data();
        const std::size_t columns = grid_.columns;
        std::array<four_places, batch> places;  // the first loop fills what the second reads
        for (std::size_t n = 0; n < points.size(); ++n) {
            const spline down = spline_of(points[n].u), along = spline_of(points[n].v);
            const auto first =
                simd::convert<simd::i32x4>(down.node * static_cast<float>(columns) + along.node);
            places[n] = {down, along, std::bit_cast<std::array<std::uint32_t, 4>>(first)};
        }
        for (std::size_t n = 0; n < points.size(); ++n) {
            const four_places& place = places[n];
            simd::unrolled<4>([&](auto lane) RIGCOAT_DETAIL_LAMBDA {
                const auto own = [](f32x4 v) RIGCOAT_DETAIL_LAMBDA {
                    return simd::spread<int{decltype(lane)::value}>(v);
                };
                const f32x4 moments = vector_from(points[n].moments[lane]);
                const f32x4 left = moments * own(place.along.before), middle = moments * own(place.along.at),
                            right = moments * own(place.along.after);
                const auto add_row = [&](stored_quad* row, f32x4 share) RIGCOAT_DETAIL_LAMBDA {
                    row[0] = quad_from(vector_from(row[0]) + left * share);
                    row[1] = quad_from(vector_from(row[1]) + middle * share);
                    row[2] = quad_from(vector_from(row[2]) + right * share);
                };
                stored_quad* const first = nodes + place.first[lane];
                add_row(first, own(place.down.before));
                add_row(first + columns, own(place.down.at));
                add_row(first + 2 * columns, own(place.down.after));
                if (++hits[place.first[lane]] == most_hits) spill(place.first[lane]);
            });
        }
    }

    [[nodiscard]] weight_grid finish() && {
        for (const auto& [first, sums] : spilt_) {
            for (std::size_t i = 0; i < sums.size(); ++i)
                one_of_nine(first, i / 4).lanes[i % 4] += static_cast<float>(sums[i]);
        }
        return std::move(grid_);
    }

private:
    static constexpr std::uint16_t most_hits = 128;

    stored_quad& one_of_nine(std::size_t first, std::size_t n) noexcept {
        return grid_.nodes[first + n / 3 * grid_.columns + n % 3];
    }

    /// A float drifts when it takes thousands of like terms, so busy nodes are emptied into doubles.
    RIGCOAT_DETAIL_FLATTEN void spill(std::uint32_t first) {
        hits_[first] = 0;
        std::array<double, 36>& sums = spilt_[first];
        for (std::size_t n = 0; n < 9; ++n) {
            const stored_quad moments = std::exchange(one_of_nine(first, n), {});
            for (std::size_t i = 0; i < 4; ++i) sums[4 * n + i] += double{moments.lanes[i]};
        }
    }

    weight_grid grid_;
    std::vector<std::uint16_t> hits_;
    std::map<std::uint32_t, std::array<double, 36>> spilt_;  ///< nine nodes' moments, by the first of them
    float cells_;
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
