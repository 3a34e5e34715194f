#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "compare.hpp"

// The integer geometry behind a border's outward direction. Coordinates are below 2^30 in magnitude, so every
// cross product fits 64 bits.
namespace rigcoat::inline v1::detail {

using wide_vector = std::array<std::int64_t, 3>;

constexpr wide_vector wide_difference(const weld_position& a, const weld_position& b) noexcept {
    return {std::int64_t{a[0]} - b[0], std::int64_t{a[1]} - b[1], std::int64_t{a[2]} - b[2]};
}

constexpr wide_vector wide_cross(const wide_vector& a, const wide_vector& b) noexcept {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Scales a vector to length 2^14; zero stays zero. Working on magnitudes makes -v give the exact opposite,
/// so winding does not matter. Spec: WELD-6.
constexpr wide_vector wide_unit(const wide_vector& v) noexcept {
    std::array<std::uint64_t, 3> size{};
    for (std::size_t k = 0; k < 3; ++k) size[k] = static_cast<std::uint64_t>(v[k] < 0 ? -v[k] : v[k]);
    const int excess = static_cast<int>(std::bit_width(size[0] | size[1] | size[2])) - 20;
    for (std::uint64_t& s : size) s = excess > 0 ? s >> excess : s << -excess;

    const std::uint64_t length = isqrt(size[0] * size[0] + size[1] * size[1] + size[2] * size[2]);
    wide_vector unit{};
    for (std::size_t k = 0; k < 3 && length != 0; ++k) {
        const auto rounded =
            static_cast<std::int64_t>(((size[k] << weld_direction_bits) + length / 2) / length);
        unit[k] = v[k] < 0 ? -rounded : rounded;
    }
    return unit;
}

/// The direction in the plane of triangle abc that leaves it squarely through edge ab. Spec: WELD-6.
constexpr wide_vector edge_outward(const weld_position& a, const weld_position& b,
                                   const weld_position& c) noexcept {
    const wide_vector edge = wide_difference(b, a);
    return wide_unit(wide_cross(edge, wide_unit(wide_cross(edge, wide_difference(c, a)))));
}

}  // namespace rigcoat::inline v1::detail
