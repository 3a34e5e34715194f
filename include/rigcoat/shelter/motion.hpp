#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "../core/axes.hpp"
#include "../core/detail/bits.hpp"
#include "frame.hpp"

namespace rigcoat::inline v1 {

namespace detail {

/// An affine transform of map space, row by row, in 65536ths.
using motion_rows = std::array<std::int32_t, 12>;
inline constexpr motion_rows no_motion{65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 65536, 0};

/// From one transform in avatar space to another. Spec: SHELTER-34.
[[nodiscard]] inline motion_rows motion_between(const glm::mat4& before, const glm::mat4& now,
                                                up_axis up) noexcept {
    if (!is_finite(before) || !is_finite(now)) return no_motion;
    // Both transforms are taken to map space, whose axes are a signed permutation of the avatar's.
    const auto entry = [up](const glm::mat4& m, glm::length_t row, glm::length_t column) {
        return double{to_map_axes(glm::vec3(m[column]), up)[row]};
    };
    const auto cofactor = [&](glm::length_t row, glm::length_t column) {
        const glm::length_t r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3,
                            c2 = (column + 2) % 3;
        return entry(before, r1, c1) * entry(before, r2, c2) - entry(before, r1, c2) * entry(before, r2, c1);
    };
    double determinant = 0;
    for (glm::length_t k = 0; k < 3; ++k) determinant += entry(before, 0, k) * cofactor(0, k);
    if (std::abs(determinant) < 0x1p-100) return no_motion;

    const auto fixed = [](double x) {
        return to_fixed(static_cast<float>(std::fmin(std::fmax(x, -32768.0), 32768.0)), 16);
    };
    motion_rows rows{};
    std::size_t next = 0;
    for (glm::length_t row = 0; row < 3; ++row) {
        double translation = entry(now, row, 3);
        for (glm::length_t column = 0; column < 3; ++column) {
            double linear = 0;
            for (glm::length_t k = 0; k < 3; ++k)
                linear += entry(now, row, k) * cofactor(column, k) / determinant;
            translation -= linear * entry(before, column, 3);
            rows[next++] = fixed(linear);
        }
        rows[next++] = fixed(translation);
    }
    return rows;
}

/// One coordinate of a moved point, in height units. The sum wraps, which cancels its large terms exactly.
/// Spec: SHELTER-35.
[[nodiscard]] inline std::int32_t moved_along(const motion_rows& way, const glm::ivec3& point,
                                              std::size_t axis) noexcept {
    const auto bits = [](std::int32_t x) { return static_cast<std::uint32_t>(x); };
    const std::int32_t own = point[static_cast<glm::length_t>(axis)];
    const std::uint32_t sum = bits(way[4 * axis]) * bits(point.x) + bits(way[4 * axis + 1]) * bits(point.y) +
                              bits(way[4 * axis + 2]) * bits(point.z) + bits(way[4 * axis + 3]) * 8192U;
    return own + (static_cast<std::int32_t>(sum - bits(own) * 65536U + 32768U) >> 16);
}

[[nodiscard]] inline glm::ivec3 moved_point(const motion_rows& way, const glm::ivec3& point) noexcept {
    return {moved_along(way, point, 0), moved_along(way, point, 1), moved_along(way, point, 2)};
}

}  // namespace detail

/// How the surfaces with one tag have moved since their map was drawn. A list of these, indexed by tag, lets
/// queries and the snow's mesh follow the body between rasters. Any bit pattern is safe. Spec: SHELTER-34.
struct shelter_motion {
    /// From where a point was to where it is: an affine transform of map space, row by row, in 65536ths.
    std::array<std::int32_t, 12> forward = detail::no_motion;
    /// From where it is to where it was.
    std::array<std::int32_t, 12> back = detail::no_motion;

    friend constexpr bool operator==(const shelter_motion&, const shelter_motion&) = default;
};
static_assert(sizeof(shelter_motion) == 96);

/// A tag's motion from its transforms in avatar space at the map's last raster and now: the joint's own or
/// its skinning matrix, which give the same. A way that starts from a singular transform, or meets one that
/// is not finite, stands still. Spec: SHELTER-34.
[[nodiscard]] inline shelter_motion make_shelter_motion(const glm::mat4& at_raster, const glm::mat4& now,
                                                        up_axis up) noexcept {
    return {detail::motion_between(at_raster, now, up), detail::motion_between(now, at_raster, up)};
}

}  // namespace rigcoat::inline v1
