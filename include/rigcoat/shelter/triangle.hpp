#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "../core/simd.hpp"
#include "transform.hpp"

// One triangle on a map's grid: the plain rule, and the fast one. Both call `write(texel, height)`.
namespace rigcoat::inline v1::detail {

/// Twice the signed area of a, b and the point. Coordinates are within ±2²⁹, so it fits.
[[nodiscard]] constexpr std::int64_t edge_weight(const shelter_vertex& a, const shelter_vertex& b,
                                                 std::int64_t x, std::int64_t y) noexcept {
    return (std::int64_t{b.x} - a.x) * (y - a.y) - (std::int64_t{b.y} - a.y) * (x - a.x);
}

/// How far a value must be shifted right to fall below 2¹⁶.
[[nodiscard]] constexpr int excess_bits(std::uint64_t value) noexcept {
    return static_cast<int>(std::bit_width(value >> 16));
}

/// The texels along one axis whose centres lie between three coordinates. Empty if `last` is below `first`.
struct texel_range {
    std::int32_t first, last;

    constexpr texel_range(std::int32_t a, std::int32_t b, std::int32_t c, std::int32_t size) noexcept
        : first((std::max)(((std::min)((std::min)(a, b), c) + 31) >> 6, 0)),
          last((std::min)(((std::max)((std::max)(a, b), c) - 32) >> 6, size - 1)) {}

    [[nodiscard]] constexpr std::int32_t count() const noexcept { return last - first + 1; }
};

/// A triangle's heights, ready for interpolation in 32 bits. Spec: SHELTER-11.
class height_plane {
public:
    constexpr height_plane(std::int32_t a, std::int32_t b, std::int32_t c, std::int64_t area) noexcept
        : base_((std::min)((std::min)(a, b), c)),
          weight_shift_(excess_bits(static_cast<std::uint64_t>(area))),
          rise_shift_(excess_bits(static_cast<std::uint64_t>((std::max)((std::max)(a, b), c) - base_))),
          a_(rise(a)),
          b_(rise(b)),
          c_(rise(c)) {}

    /// The height at a covered point with these edge weights; 0 below the range. Spec: SHELTER-12.
    [[nodiscard]] constexpr std::uint32_t at(std::int64_t wa, std::int64_t wb,
                                             std::int64_t wc) const noexcept {
        const auto a = static_cast<std::uint32_t>(wa >> weight_shift_);
        const auto b = static_cast<std::uint32_t>(wb >> weight_shift_);
        const auto c = static_cast<std::uint32_t>(wc >> weight_shift_);
        const std::uint32_t sum = a + b + c;
        const std::uint32_t mean = (a * a_ + b * b_ + c * c_ + sum / 2) / sum;
        return static_cast<std::uint32_t>(
            std::clamp(base_ + static_cast<std::int32_t>(mean << rise_shift_), 0, 65535));
    }

private:
    [[nodiscard]] constexpr std::uint32_t rise(std::int32_t z) const noexcept {
        return static_cast<std::uint32_t>(z - base_) >> rise_shift_;
    }

    std::int32_t base_;
    int weight_shift_, rise_shift_;
    std::uint32_t a_, b_, c_;
};

/// Spec: SHELTER-10.
template <class Write>
void raster_triangle_plain(std::int32_t size, const shelter_vertex& a, const shelter_vertex& b,
                           const shelter_vertex& c, Write write) noexcept {
    const std::int64_t area = edge_weight(a, b, c.x, c.y);
    if (a.usable == 0 || b.usable == 0 || c.usable == 0 || area == 0) return;
    const std::int64_t sign = area < 0 ? -1 : 1;
    const height_plane plane(a.z, b.z, c.z, sign * area);
    const texel_range columns(a.x, b.x, c.x, size), rows(a.y, b.y, c.y, size);
    for (std::int32_t j = rows.first; j <= rows.last; ++j) {
        for (std::int32_t i = columns.first; i <= columns.last; ++i) {
            const std::int32_t x = 64 * i + 32, y = 64 * j + 32;
            const std::int64_t wa = sign * edge_weight(b, c, x, y);
            const std::int64_t wb = sign * edge_weight(c, a, x, y);
            const std::int64_t wc = sign * edge_weight(a, b, x, y);
            if (wa >= 0 && wb >= 0 && wc >= 0)
                write(static_cast<std::size_t>(j * size + i), plane.at(wa, wb, wc));
        }
    }
}

/// The same for a triangle at most 256 texels across, whose weights fit in 32 bits and can be stepped. Most
/// of an avatar's triangles cover a texel or none, where branches cost more than arithmetic, so every sample
/// is written, with height 0 if it is outside.
template <class Write>
RIGCOAT_DETAIL_INLINE void raster_triangle_narrow(std::int32_t size, const shelter_vertex& a,
                                                  const shelter_vertex& b, const shelter_vertex& c,
                                                  texel_range columns, texel_range rows,
                                                  Write write) noexcept {
    const std::int32_t x = 64 * columns.first + 32, y = 64 * rows.first + 32;
    const std::int32_t ax = a.x - x, ay = a.y - y, bx = b.x - x, by = b.y - y, cx = c.x - x, cy = c.y - y;
    std::int32_t row_a = bx * cy - by * cx, row_b = cx * ay - cy * ax;
    const std::int32_t signed_area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    if (signed_area == 0) return;
    const std::int32_t sign = signed_area >> 31 | 1, area = sign * signed_area;
    const height_plane plane(a.z, b.z, c.z, area);
    const std::int32_t right_a = 64 * sign * (by - cy), up_a = 64 * sign * (cx - bx);
    const std::int32_t right_b = 64 * sign * (cy - ay), up_b = 64 * sign * (ax - cx);
    row_a *= sign;
    row_b *= sign;

    // One flat loop: its exit is then the only branch that can be mispredicted.
    std::int32_t wa = row_a, wb = row_b, i = columns.first, row = rows.first * size;
    for (std::int32_t left = columns.count() * rows.count(); left > 0; --left) {
        const auto wc = static_cast<std::int32_t>(std::int64_t{area} - wa - wb);
        const std::int32_t outside = (wa | wb | wc) >> 31;
        const std::uint32_t height =
            plane.at(wa & ~outside, wb & ~outside, (wc & ~outside) | (area & outside));
        write(static_cast<std::size_t>(row + i), height & ~static_cast<std::uint32_t>(outside));

        const std::int32_t wrap = -static_cast<std::int32_t>(i == columns.last);
        row_a += up_a & wrap;
        row_b += up_b & wrap;
        row += size & wrap;
        wa = (row_a & wrap) | ((wa + right_a) & ~wrap);
        wb = (row_b & wrap) | ((wb + right_b) & ~wrap);
        i = (columns.first & wrap) | ((i + 1) & ~wrap);
    }
}

}  // namespace rigcoat::inline v1::detail
