// Which joints need normal matrices of their own, a joint in each lane.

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
