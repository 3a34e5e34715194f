#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "../../core/detail/simd.hpp"
#include "../transform.hpp"

// One triangle on a map's grid: the plain rule, and the fast one. Both call `write(texel, height)`.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Twice the signed area of a, b and the point. Coordinates are within +-2^29, so it fits.
[[nodiscard]] constexpr std::int64_t edge_weight(const shelter_vertex& a, const shelter_vertex& b,
                                                 std::int64_t x, std::int64_t y) noexcept {
    return (std::int64_t{b.x} - a.x) * (y - a.y) - (std::int64_t{b.y} - a.y) * (x - a.x);
}

/// How far a value must be shifted right to fall below 2^16.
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

/// A triangle at most 256 texels across, whose weights fit in 32 bits and can be stepped from texel to texel.
class narrow_triangle {
public:
    RIGCOAT_DETAIL_INLINE narrow_triangle(const shelter_vertex& a, const shelter_vertex& b,
                                          const shelter_vertex& c, texel_range columns,
                                          texel_range rows) noexcept
        : columns_(columns),
          rows_(rows),
          area_((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)),
          plane_(a.z, b.z, c.z, area_ < 0 ? -area_ : area_) {
        const std::int32_t sign = area_ >> 31 | 1, x = 64 * columns.first + 32, y = 64 * rows.first + 32;
        const auto edge = [=](const shelter_vertex& from, const shelter_vertex& to) {
            const std::int32_t dx = sign * (to.x - from.x), dy = sign * (to.y - from.y);
            return stepped_weight{dx * (y - from.y) - dy * (x - from.x), -64 * dy, 64 * dx};
        };
        a_ = edge(b, c);
        b_ = edge(c, a);
        area_ *= sign;
    }

    template <class Write>
    RIGCOAT_DETAIL_INLINE void raster(std::int32_t size, Write write) const noexcept {
        if (area_ == 0) return;
        if (columns_.count() * rows_.count() <= 8) {
            raster_box(size, write);
        } else {
            raster_spans(size, write);
        }
    }

private:
    struct stepped_weight {
        std::int32_t first, right, up;  ///< at the box's first texel, and the change for a step along u or v
    };

    /// Most of an avatar's triangles cover a texel or none, where branches cost more than arithmetic. So this
    /// is one flat loop that writes every sample, with height 0 if it is outside.
    template <class Write>
    RIGCOAT_DETAIL_INLINE void raster_box(std::int32_t size, Write write) const noexcept {
        std::int32_t i = 0, j = 0;
        for (std::int32_t left = columns_.count() * rows_.count(); left > 0; --left) {
            const std::int32_t wa = a_.first + i * a_.right + j * a_.up,
                               wb = b_.first + i * b_.right + j * b_.up;
            const std::int32_t wc = area_ - wa - wb, inside = ~((wa | wb | wc) >> 31);
            const std::uint32_t height =
                plane_.at(wa & inside, wb & inside, (wc & inside) | (area_ & ~inside));
            write(texel(size, i, j), height & static_cast<std::uint32_t>(inside));
            const std::int32_t same_row = -static_cast<std::int32_t>(i + 1 < columns_.count());
            i = (i + 1) & same_row;
            j += 1 + same_row;
        }
    }

    /// A row's covered texels are one run, so the search stops at its end.
    template <class Write>
    void raster_spans(std::int32_t size, Write write) const noexcept {
        for (std::int32_t j = 0; j < rows_.count(); ++j) {
            std::int32_t i = 0, wa = a_.first + j * a_.up, wb = b_.first + j * b_.up;
            const auto inside = [&] { return (wa | wb | (area_ - wa - wb)) >= 0; };
            for (; i < columns_.count() && !inside(); ++i, wa += a_.right, wb += b_.right) {
            }
            for (; i < columns_.count() && inside(); ++i, wa += a_.right, wb += b_.right)
                write(texel(size, i, j), plane_.at(wa, wb, area_ - wa - wb));
        }
    }

    [[nodiscard]] std::size_t texel(std::int32_t size, std::int32_t i, std::int32_t j) const noexcept {
        return static_cast<std::size_t>((rows_.first + j) * size + columns_.first + i);
    }

    texel_range columns_, rows_;
    std::int32_t area_;
    height_plane plane_;
    stepped_weight a_{}, b_{};
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
