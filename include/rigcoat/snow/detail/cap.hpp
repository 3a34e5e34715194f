#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "../../core/detail/simd.hpp"
#include "../field.hpp"

// How much snow each texel of a freshly rasterised map can hold. `rebase_snow` is the way in.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// isqrt for n below 2^31, where a double's root is exact enough to truncate.
inline std::uint32_t quick_isqrt(std::uint32_t n) noexcept {
    return static_cast<std::uint32_t>(std::sqrt(static_cast<double>(n) + 0.5));
}

/// What the slope alone allows at a texel that is not empty. Spec: SNOW-7.
inline std::uint32_t snow_slope_cap(shelter_grid grid, std::span<const std::uint32_t> scratch, int i, int j,
                                    const snow_rules& rules) noexcept {
    const std::uint32_t height = scratch[texel_index(grid, i, j)] >> 16;
    // The smaller one-sided difference, since a central one would read a ledge as a slope.
    const auto tangent = [&](int di, int dj) {
        std::uint32_t least = 65536;
        for (const int side : {-1, 1}) {
            const std::uint32_t other = texel_at(grid, scratch, i + side * di, j + side * dj) >> 16;
            if (other != 0) least = (std::min)(least, height > other ? height - other : other - height);
        }
        return (std::min)((least % 65536 * 256 >> snow_scale(grid)) / 80, 4095U);
    };
    const std::uint32_t u = tangent(1, 0), v = tangent(0, 1);
    const std::uint32_t slope = quick_isqrt(u * u + v * v);
    if (slope >= rules.slide_end) return 0;
    if (slope <= rules.slide_start) return rules.max_depth;
    return rules.max_depth * ((rules.slide_end - slope) * 256 / (rules.slide_end - rules.slide_start)) >> 8;
}

inline std::span<const snow_ring> snow_rings(shelter_grid grid, const snow_rules& rules) noexcept {
    const std::uint32_t first = rules.first_ring[snow_scale(grid)];
    return std::span(rules.rings).subspan(first, rules.first_ring[snow_scale(grid) + 1] - first);
}

/// Calls `visit(di, dj)` for a ring's eight offsets, which repeat on the axes and diagonals.
template <class Visit>
RIGCOAT_DETAIL_INLINE void around(snow_ring ring, Visit visit) noexcept {
    const int a = ring.i, b = ring.j;
    visit(a, b), visit(-a, -b), visit(-b, a), visit(b, -a);
    visit(a, -b), visit(-a, b), visit(b, a), visit(-b, -a);
}

/// One texel's cap. Spec: SNOW-6 to SNOW-8.
inline std::uint32_t snow_cap(shelter_grid grid, std::span<const std::uint32_t> scratch, int i, int j,
                              const snow_rules& rules) noexcept {
    const std::uint32_t height = scratch[texel_index(grid, i, j)] >> 16;
    if (height == 0) return 0;
    const std::uint32_t cap = snow_slope_cap(grid, scratch, i, j, rules);
    for (const snow_ring ring : snow_rings(grid, rules)) {
        if (ring.edge >= cap) break;
        std::uint32_t lowest = height;
        around(ring, [&](int di, int dj) {
            lowest = (std::min)(lowest, texel_at(grid, scratch, i + di, j + dj) >> 16);
        });
        if (lowest == 0 || height - lowest > ring.drop) return ring.edge;
    }
    return cap;
}

/// The caps of `simd::width` texels along a row from (i, j).
inline simd::i32xn snow_caps(shelter_grid grid, std::span<const std::uint32_t> scratch, int i, int j,
                             const snow_rules& rules) noexcept {
    using namespace simd;
    constexpr int count = width, widest_ring = 12;
    const bool inside = on_grid(grid, i - widest_ring, j - widest_ring) &&
                        on_grid(grid, i + count - 1 + widest_ring, j + widest_ring);
    const std::uint32_t* const centre = &scratch[texel_index(grid, i, j)];
    std::array<std::uint32_t, width> start{};
    for (std::size_t k = 0; k < width; ++k) {
        if (centre[k] >> 16 == 0) continue;
        const int at = i + static_cast<int>(k);
        start[k] =
            inside ? snow_slope_cap(grid, scratch, at, j, rules) : snow_cap(grid, scratch, at, j, rules);
    }
    auto cap = load<i32xn>(start.data());
    if (!inside) return cap;

    const auto heights = [&](int di, int dj) {
        return std::bit_cast<i32xn>(load<u32xn>(centre + (dj * static_cast<int>(grid.size) + di)) >> 16U);
    };
    const i32xn height = heights(0, 0);
    for (const snow_ring ring : snow_rings(grid, rules)) {
        const auto edge = splat<i32xn>(ring.edge);
        if (!any(cap > edge)) break;
        const i32xn least = greater(height - static_cast<std::int32_t>(ring.drop), splat<i32xn>(1));
        i32xn unsupported{};
        around(ring, [&](int di, int dj) { unsupported = unsupported | (heights(di, dj) < least); });
        cap = select(unsupported, lesser(cap, edge), cap);
    }
    return cap;
}

/// Snow spreads between moving texels until its depth goes as the square of their grips, so this root keeps
/// the dome's shape. Spec: SNOW-8.
inline std::uint16_t snow_grip(std::uint32_t cap) noexcept {
    return static_cast<std::uint16_t>(quick_isqrt(cap + 4));
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
