#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "compare.hpp"

// The weld's integer geometry. Coordinates are below 2^30 in magnitude, so every cross product fits 64 bits.
namespace rigcoat::inline v1::detail {

using wide_vector = std::array<std::int64_t, 3>;
using weld_triangle = std::array<weld_position, 3>;

/// How far a seam reaches, 15.6 mm. Spec: WELD-24.
inline constexpr std::int64_t weld_reach = 1 << 14;
/// A loop or a triangle this large takes no part, which keeps projections within 64 bits. Spec: WELD-24.
inline constexpr std::int64_t weld_extent_limit = 1 << 22;
/// The dot product of a direction with itself.
inline constexpr std::int64_t weld_dot_one = 1 << 28;

constexpr wide_vector wide_difference(const weld_position& a, const weld_position& b) noexcept {
    return {std::int64_t{a[0]} - b[0], std::int64_t{a[1]} - b[1], std::int64_t{a[2]} - b[2]};
}

constexpr wide_vector wide_cross(const wide_vector& a, const wide_vector& b) noexcept {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr std::int64_t wide_dot(const wide_vector& a, const wide_vector& b) noexcept {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// `isqrt` for values below 2^62, several times as fast. The float is only a first guess.
inline std::int64_t wide_root(std::int64_t n) noexcept {
    auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(n)));
    while (root * root > n) --root;
    while ((root + 1) * (root + 1) <= n) ++root;
    return root;
}

/// The squared distance, with each difference limited to 2^24. Spec: WELD-24.
constexpr std::int64_t squared_distance(const weld_position& a, const weld_position& b) noexcept {
    std::int64_t sum = 0;
    for (const std::int64_t gap : wide_difference(a, b)) {
        const std::int64_t limited = (std::min)(gap < 0 ? -gap : gap, std::int64_t{1} << 24);
        sum += limited * limited;
    }
    return sum;
}

/// Scales a vector to length 2^14; zero stays zero. Working on magnitudes makes -v give the exact opposite,
/// so winding does not matter. Spec: WELD-6.
inline wide_vector wide_unit(const wide_vector& v) noexcept {
    wide_vector size{};
    for (std::size_t k = 0; k < 3; ++k) size[k] = (std::max)(v[k], -v[k]);
    const int excess =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size[0] | size[1] | size[2]))) - 20;
    for (std::int64_t& s : size) s = excess > 0 ? s >> excess : s << -excess;

    const std::int64_t length = wide_root(wide_dot(size, size));
    if (length == 0) return {};
    // An exact division: the half keeps each quotient 2^-22 from any integer, far beyond a double's error.
    const double inverse = 1 / static_cast<double>(length);
    wide_vector unit{};
    for (std::size_t k = 0; k < 3; ++k) {
        const std::int64_t scaled = (size[k] << weld_direction_bits) + length / 2, sign = v[k] >> 63;
        unit[k] = (static_cast<std::int64_t>((static_cast<double>(scaled) + 0.5) * inverse) ^ sign) - sign;
    }
    return unit;
}

/// The component of `v` along a unit direction. Spec: WELD-24.
constexpr std::int64_t along(const wide_vector& v, const wide_vector& direction) noexcept {
    return wide_dot(v, direction) >> weld_direction_bits;
}

inline wide_vector normal_of(const weld_triangle& t) noexcept {
    return wide_unit(wide_cross(wide_difference(t[1], t[0]), wide_difference(t[2], t[0])));
}

/// The direction in the triangle's plane that leaves it squarely through its first edge. Spec: WELD-6.
inline wide_vector edge_outward(const weld_triangle& t, const wide_vector& normal) noexcept {
    return wide_unit(wide_cross(wide_difference(t[1], t[0]), normal));
}

constexpr weld_position midpoint(const weld_position& a, const weld_position& b) noexcept {
    return {(a[0] + b[0]) >> 1, (a[1] + b[1]) >> 1, (a[2] + b[2]) >> 1};
}

/// Empty until something is added.
struct weld_box {
    weld_position low{INT32_MAX, INT32_MAX, INT32_MAX}, high{-INT32_MAX, -INT32_MAX, -INT32_MAX};

    constexpr void add(const weld_box& other) noexcept {
        for (std::size_t k = 0; k < 3; ++k) {
            low[k] = (std::min)(low[k], other.low[k]);
            high[k] = (std::max)(high[k], other.high[k]);
        }
    }
    constexpr void add(const weld_position& p) noexcept { add(weld_box{p, p}); }

    /// Its longest side.
    [[nodiscard]] constexpr std::int64_t extent() const noexcept {
        const wide_vector size = wide_difference(high, low);
        return (std::max)({size[0], size[1], size[2]});
    }

    /// The widest gap to another box along an axis. It is negative if they overlap.
    [[nodiscard]] constexpr std::int64_t gap(const weld_box& other) const noexcept {
        const wide_vector a = wide_difference(low, other.high), b = wide_difference(other.low, high);
        return (std::max)({a[0], a[1], a[2], b[0], b[1], b[2]});
    }

    /// No point of the box is nearer than this.
    [[nodiscard]] constexpr std::int64_t squared_distance_to(const weld_position& p) const noexcept {
        const auto within = [&](std::size_t k) { return (std::max)(low[k], (std::min)(p[k], high[k])); };
        return squared_distance(p, {within(0), within(1), within(2)});
    }
};

/// Barycentric weights, which sum to `weld_share_one`.
using weld_shares = std::array<std::uint32_t, 3>;
inline constexpr std::uint32_t weld_share_one = 1 << 16;

/// The place in a triangle that has these shares. Spec: WELD-25.
constexpr weld_position place_in(const weld_triangle& t, const weld_shares& shares) noexcept {
    weld_position place{};
    for (std::size_t k = 0; k < 3; ++k) {
        std::int64_t sum = weld_share_one / 2;
        for (std::size_t i = 0; i < 3; ++i) sum += std::int64_t{t[i][k]} * shares[i];
        place[k] = static_cast<std::int32_t>(sum >> 16);
    }
    return place;
}

/// The share of `b` at the foot of `p` on the edge from `a`. They lie within 2^23 of each other.
constexpr std::uint32_t share_on_edge(const weld_position& p, const weld_position& a,
                                      const weld_position& b) noexcept {
    const wide_vector edge = wide_difference(b, a);
    const std::int64_t whole = wide_dot(edge, edge), part = wide_dot(wide_difference(p, a), edge);
    if (part <= 0) return 0;
    return part >= whole ? weld_share_one : static_cast<std::uint32_t>((part << 16) / whole);
}

/// Spec: WELD-25.
constexpr weld_position foot_on_edge(const weld_position& p, const weld_position& a,
                                     const weld_position& b) noexcept {
    const std::uint32_t share = share_on_edge(p, a, b);
    return place_in({a, b, b}, {weld_share_one - share, share, 0});
}

/// The shares of the foot of `p`, which is within twice the reach of the triangle's box. Spec: WELD-25.
inline weld_shares shares_on_triangle(const weld_position& p, const weld_triangle& t) noexcept {
    const wide_vector normal = normal_of(t);
    wide_vector area{};
    for (std::size_t i = 0; i < 3; ++i)
        area[i] =
            along(wide_cross(wide_difference(t[(i + 1) % 3], p), wide_difference(t[(i + 2) % 3], p)), normal);
    if (const std::int64_t sum = area[0] + area[1] + area[2];
        area[0] >= 0 && area[1] >= 0 && area[2] >= 0 && sum > 0) {
        const auto second = static_cast<std::uint32_t>((area[1] << 16) / sum);
        const auto third = static_cast<std::uint32_t>((area[2] << 16) / sum);
        return {weld_share_one - second - third, second, third};
    }
    weld_shares best{};
    std::int64_t least = INT64_MAX;
    for (std::size_t i = 0; i < 3; ++i) {
        weld_shares shares{};
        shares[(i + 1) % 3] = share_on_edge(p, t[i], t[(i + 1) % 3]);
        shares[i] = weld_share_one - shares[(i + 1) % 3];
        if (const std::int64_t squared = squared_distance(p, place_in(t, shares)); squared < least) {
            least = squared;
            best = shares;
        }
    }
    return best;
}

}  // namespace rigcoat::inline v1::detail
