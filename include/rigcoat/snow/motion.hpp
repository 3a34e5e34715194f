#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include <glm/mat4x4.hpp>

#include "../core/axes.hpp"
#include "../core/detail/bits.hpp"
#include "../shelter/frame.hpp"

namespace rigcoat::inline v1 {

/// How the surfaces with one tag moved between two rasters of their map. A tag names whatever moves as
/// one: a vertex's heaviest joint, or a rigid attachment. Any bit pattern is safe. Spec: SNOW-9.
struct snow_motion {
    /// An affine transform of map space, row by row, in 65536ths.
    std::array<std::int32_t, 12> rows{65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 65536, 0};
    /// Snow passes only between tags of one object, so a hat's leaves with the hat. Give the body 0 and each
    /// attachment that can come off a number of its own.
    std::uint32_t object = 0;

    friend constexpr bool operator==(const snow_motion&, const snow_motion&) = default;
};
static_assert(sizeof(snow_motion) == 52);

/// A tag's motion from its transforms in avatar space at the map's last raster and at this one: the joint's
/// own or its skinning matrix, which give the same. If `before` is singular or either is not finite, the tag
/// stands still. Spec: SNOW-9.
[[nodiscard]] inline snow_motion make_snow_motion(const glm::mat4& before, const glm::mat4& now, up_axis up,
                                                  std::uint32_t object = 0) noexcept {
    snow_motion motion{.object = object};
    if (!detail::is_finite(before) || !detail::is_finite(now)) return motion;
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
    if (std::abs(determinant) < 0x1p-100) return motion;

    const auto fixed = [](double x) {
        return detail::to_fixed(static_cast<float>(std::fmin(std::fmax(x, -32768.0), 32768.0)), 16);
    };
    std::size_t next = 0;
    for (glm::length_t row = 0; row < 3; ++row) {
        double translation = entry(now, row, 3);
        for (glm::length_t column = 0; column < 3; ++column) {
            double linear = 0;
            for (glm::length_t k = 0; k < 3; ++k)
                linear += entry(now, row, k) * cofactor(column, k) / determinant;
            translation -= linear * entry(before, column, 3);
            motion.rows[next++] = fixed(linear);
        }
        motion.rows[next++] = fixed(translation);
    }
    return motion;
}

}  // namespace rigcoat::inline v1
