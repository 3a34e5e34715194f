#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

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

}  // namespace rigcoat::inline v1::detail
