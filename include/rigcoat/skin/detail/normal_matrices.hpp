#pragma once

#include <bit>
#include <cstddef>

#include "../../core/detail/lanes.hpp"
#include "../palette.hpp"

// The joints' normal matrices of SKIN-11, a joint in each lane.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// The columns of the joints from `first` on. Lanes past the palette repeat its last joint.
RIGCOAT_DETAIL_INLINE simd::mat3xn joint_columns(matrix_palette palette, std::size_t first) noexcept {
    return simd::load_columns([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA -> const glm::mat4& {
        return palette[first + i < palette.size() ? first + i : palette.size() - 1];
    });
}

/// The joints that may not stand in for their normal matrices. The rest are a rotation or a mirror with a
/// uniform scale, but for an exporter's rounding. Spec: SKIN-12.
RIGCOAT_DETAIL_INLINE simd::i32xn stretched(const simd::mat3xn& a) noexcept {
    using simd::f32xn;
    const simd::vec3xn squares{dot(a.x, a.x), dot(a.y, a.y), dot(a.z, a.z)};
    const f32xn mean = (squares.x + squares.y + squares.z) * (1.0F / 3);
    const f32xn inverse = 1.0F / simd::greater(mean, simd::splat<f32xn>(0x1p-60F));
    const simd::vec3xn uneven = (squares - simd::vec3xn{mean, mean, mean}) * inverse;
    const simd::vec3xn skew = simd::vec3xn{dot(a.x, a.y), dot(a.y, a.z), dot(a.z, a.x)} * inverse;
    return simd::above(dot(uneven, uneven) + 2.0F * dot(skew, skew), 0x1p-22F) |
           ((mean > 0.0F) & (mean < 0x1p-60F));
}

inline bool any_stretched(matrix_palette palette) noexcept {
    simd::i32xn found{};
    for (std::size_t i = 0; i < palette.size(); i += simd::width)
        found |= stretched(joint_columns(palette, i));
    return simd::any(found);
}

/// The columns of N. A joint that is not stretched keeps its own, so that a vertex's bits do not depend on
/// what else the palette holds.
RIGCOAT_DETAIL_INLINE simd::mat3xn normal_columns(const simd::mat3xn& a) noexcept {
    using simd::f32xn;
    const simd::mat3xn c = cofactors(a);
    const f32xn determinant = dot(a.x, c.x), squared = squared_norm(a);
    const f32xn least = simd::greater(squared * simd::sqrt(squared) * 0x1p-12F, simd::splat<f32xn>(0x1p-90F));
    const f32xn scale = simd::negated_where(
        determinant < 0.0F,
        simd::inverse_cube_root(simd::greater(simd::with_sign(determinant, determinant), least)));
    const simd::i32xn own = stretched(a);
    return {select(own, c.x * scale, a.x), select(own, c.y * scale, a.y), select(own, c.z * scale, a.z)};
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
