#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "../../core/detail/lanes.hpp"
#include "weight_grid.hpp"

namespace rigcoat::inline v1::detail {

/// Shares points between the nine nearest nodes of a grid that has `Cells` cells from weight 0 to 1. They
/// wait in a batch, since finding a point's nodes is a long chain that only overlaps with the same step of
/// others.
template <std::uint32_t Cells>
class point_spreader {
    using f32x4 = simd::f32x4;

public:
    struct four_points {
        f32x4 u, v;
        std::array<f32x4, 4> moments;
    };

    explicit point_spreader(weight_grid& grid) noexcept : nodes_(grid.nodes.data()), columns_(grid.columns) {}

    /// Room that the caller must fill before its next call.
    RIGCOAT_DETAIL_INLINE four_points& next_four() noexcept {
        if (count_ == batch) flush();
        return waiting_[count_++];
    }

    RIGCOAT_DETAIL_INLINE void add_one(float u, float v, f32x4 moments) noexcept {
        loose_.u[loose_count_] = u;
        loose_.v[loose_count_] = v;
        loose_.moments[loose_count_] = moments;
        if (++loose_count_ < 4) return;
        next_four() = loose_;
        loose_count_ = 0;
    }

    void finish() noexcept {
        while (loose_count_ != 0) add_one(0, 0, f32x4{});
        flush();
    }

private:
    static constexpr std::size_t batch = 32;

    /// The node nearest to each weight, and the quadratic B-spline there and at its two neighbours. Unlike a
    /// linear one, it adds the same variance wherever in a cell the weight falls.
    struct spline {
        f32x4 node, before, at, after;

        RIGCOAT_DETAIL_INLINE static spline of(f32x4 weight) noexcept {
            const f32x4 shifted = weight * float{Cells} + 0.5F;
            const auto node = simd::convert<f32x4>(simd::convert<simd::i32x4>(shifted));
            const f32x4 f = shifted - node, before = 0.5F * (1.0F - f) * (1.0F - f), after = 0.5F * f * f;
            return {node, before, 1.0F - before - after, after};
        }
    };

    struct four_places {
        spline down, along;
        std::array<std::uint32_t, 4> first;
    };

    RIGCOAT_DETAIL_FLATTEN void flush() noexcept {
        f32x4* const nodes = nodes_;
        const std::size_t columns = columns_, count = count_;
        std::array<four_places, batch> places;  // the first loop fills what the second reads
        for (std::size_t n = 0; n < count; ++n) {
            const spline down = spline::of(waiting_[n].u), along = spline::of(waiting_[n].v);
            const auto first =
                simd::convert<simd::i32x4>(down.node * static_cast<float>(columns) + along.node);
            places[n] = {down, along, std::bit_cast<std::array<std::uint32_t, 4>>(first)};
        }
        for (std::size_t n = 0; n < count; ++n) {
            simd::unrolled<4>([&](auto lane) {
                const auto own = [](f32x4 v) { return simd::spread<int{decltype(lane)::value}>(v); };
                const four_places& place = places[n];
                const f32x4 moments = waiting_[n].moments[lane];
                const f32x4 left = moments * own(place.along.before), middle = moments * own(place.along.at),
                            right = moments * own(place.along.after);
                const auto add_row = [&](f32x4* row, f32x4 share) {
                    row[0] += left * share;
                    row[1] += middle * share;
                    row[2] += right * share;
                };
                f32x4* const first = nodes + place.first[lane];
                add_row(first, own(place.down.before));
                add_row(first + columns, own(place.down.at));
                add_row(first + 2 * columns, own(place.down.after));
            });
        }
        count_ = 0;
    }

    f32x4* nodes_;
    std::size_t columns_, count_ = 0, loose_count_ = 0;
    four_points loose_{};
    std::array<four_points, batch> waiting_;  ///< `count_` guards it
};

}  // namespace rigcoat::inline v1::detail
