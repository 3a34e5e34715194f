#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../core/detail/lanes.hpp"
#include "detail/decompose.hpp"

namespace rigcoat::inline v1 {

/// The bones that their rows do not hold: those that are not finite, which get the default bone, and in three
/// rows those with shear, which lose it. Spec: COR-20.
struct cor_bone_losses {
    std::size_t count = 0;
    std::size_t first = no_index;  ///< a palette index
};

namespace detail {

inline void count_loss(cor_bone_losses& losses, std::size_t bone) noexcept {
    if (losses.count++ == 0) losses.first = bone;
}

RIGCOAT_DETAIL_FLATTEN inline void write_bone_plain(cor_bone& out, const glm::mat4& matrix, std::size_t index,
                                                    cor_bone_losses& losses) noexcept {
    out = to_bone(matrix);
    if (!fits_three_rows(matrix)) count_loss(losses, index);
}

/// As many bones as a wide vector has lanes, written as if each were a rotation and a scale. The two steps
/// are apart because each is a long chain, which the processor can only overlap with the same step of other
/// groups.
class bone_group {
public:
    /// Writes the scales and translations.
    RIGCOAT_DETAIL_INLINE void start(cor_bone* out, const glm::mat4* matrices) noexcept {
        const auto column = [&](glm::length_t c) RIGCOAT_DETAIL_LAMBDA {
            const auto v =
                simd::gather_transposed([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return &matrices[i][c]; });
            return simd::vec3xn{v[0], v[1], v[2]};
        };
        const simd::vec3xn x = column(0), y = column(1), z = column(2);
        const f32xn xx = dot(x, x), yy = dot(y, y), zz = dot(z, z);
        const simd::vec3xn scale{simd::sqrt(xx), simd::sqrt(yy),
                                 with_sign(simd::sqrt(zz), dot(cross(x, y), z))};
        write(out, &cor_bone::scale, {scale.x, scale.y, scale.z, f32xn{}});
        axes_ = {x * (1.0F / scale.x), y * (1.0F / scale.y), z * (1.0F / scale.z)};

        simd::i32x4 not_finite{};
        simd::unrolled<simd::width>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
            const auto translation = simd::load<simd::i32x4>(&matrices[i][3]) & simd::i32x4{-1, -1, -1, 0};
            not_finite |= (translation & 0x7F800000) == 0x7F800000;
            simd::store(&out[i].translation, translation);
        });
        unusual_ =
            above(xx + yy + zz, 0x1p60F) | (simd::lesser(simd::lesser(xx, yy), zz) < 2 * least_squared_scale);
        if (simd::any(not_finite)) unusual_ = ~i32xn{};
    }

    /// Writes the rotations. Returns the lanes that need the plain path.
    RIGCOAT_DETAIL_INLINE simd::i32xn finish(cor_bone* out) const noexcept {
        const auto& [x, y, z] = axes_;
        const std::array<std::array<f32xn, 3>, 3> m{{{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}}};
        const auto q = quaternion_multiple<f32xn>(
            m, [](f32xn a, f32xn b) RIGCOAT_DETAIL_LAMBDA { return with_sign(a, b); });
        const f32xn inverse = 1.0F / simd::sqrt(q[0] * q[0] + q[1] * q[1] + (q[2] * q[2] + q[3] * q[3]));
        write(out, &cor_bone::rotation,
              {q[0] * inverse, q[1] * inverse, q[2] * inverse, with_sign(q[3], q[3]) * inverse});
        const simd::vec3xn cosines{dot(x, y), dot(y, z), dot(z, x)};
        return unusual_ | above(dot(cosines, cosines), 0.99F * most_skew * most_skew);
    }

private:
    using f32xn = simd::f32xn;
    using i32xn = simd::i32xn;

    RIGCOAT_DETAIL_INLINE static f32xn with_sign(f32xn a, f32xn b) noexcept {
        return simd::negated_where(std::bit_cast<i32xn>(b), a);
    }

    /// On bits, so that NaN is above any limit under any compiler flags.
    RIGCOAT_DETAIL_INLINE static i32xn above(f32xn v, float limit) noexcept {
        return (std::bit_cast<i32xn>(v) & INT32_MAX) > std::bit_cast<std::int32_t>(limit);
    }

    RIGCOAT_DETAIL_INLINE static void write(cor_bone* out, std::array<float, 4> cor_bone::* row,
                                            const std::array<f32xn, 4>& lanes) noexcept {
        simd::scatter_transposed(lanes, [&](std::size_t i, simd::f32x4 v)
                                            RIGCOAT_DETAIL_LAMBDA { simd::store(&(out[i].*row), v); });
    }

    std::array<simd::vec3xn, 3> axes_;
    i32xn unusual_;
};

/// Writes whole groups of bones, which lie from `first_index` in the palette.
RIGCOAT_DETAIL_FLATTEN inline void write_bone_groups(cor_bone* out, const glm::mat4* matrices,
                                                     std::size_t count, std::size_t first_index,
                                                     cor_bone_losses& losses) noexcept {
    std::array<bone_group, 8> groups;  // `start` fills them
    for (std::size_t start = 0; start < count; start += groups.size() * simd::width) {
        const std::size_t end =
            count - start < groups.size() * simd::width ? count : start + groups.size() * simd::width;
        for (std::size_t i = start; i < end; i += simd::width)
            groups[(i - start) / simd::width].start(out + i, matrices + i);
        for (std::size_t i = start; i < end; i += simd::width) {
            const simd::i32xn unusual = groups[(i - start) / simd::width].finish(out + i);
            if (!simd::any(unusual)) [[likely]]
                continue;
            for (std::size_t k = i; k < i + simd::width; ++k) {
                if (unusual[k - i] != 0) write_bone_plain(out[k], matrices[k], first_index + k, losses);
            }
        }
    }
}

inline constexpr status bones_differ{errc::size_mismatch, "the bones and the palette differ in size"};

}  // namespace detail

/// Decomposes a palette into three rows a bone, and tells which bones need the sheared form instead. Fails,
/// writing nothing, if the sizes differ. It never allocates. Spec: COR-18 to COR-20.
inline result<cor_bone_losses> write_cor_bones(std::span<cor_bone> out, matrix_palette palette) noexcept {
    if (out.size() != palette.size()) return detail::bones_differ;
    constexpr std::size_t width = detail::simd::width;
    cor_bone_losses losses;
    const std::size_t whole = out.size() / width * width, left = out.size() - whole;
    detail::write_bone_groups(out.data(), palette.data(), whole, 0, losses);
    if (left == 0) return losses;
    // The rest go through the same code, so that a matrix gives the same bits in every mesh's palette.
    std::array<glm::mat4, width> padded;
    std::array<cor_bone, width> bones;
    for (std::size_t i = 0; i < width; ++i) padded[i] = i < left ? palette[whole + i] : glm::mat4(1.0F);
    detail::write_bone_groups(bones.data(), padded.data(), width, whole, losses);
    for (std::size_t i = 0; i < left; ++i) out[whole + i] = bones[i];
    return losses;
}

/// The same into four rows a bone, which hold every finite matrix.
inline result<cor_bone_losses> write_cor_bones(std::span<cor_sheared_bone> out,
                                               matrix_palette palette) noexcept {
    if (out.size() != palette.size()) return detail::bones_differ;
    cor_bone_losses losses;
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = detail::to_sheared_bone(palette[i]);
        if (!detail::is_finite(palette[i])) detail::count_loss(losses, i);
    }
    return losses;
}

/// One mesh's bones for this frame and the last, so that a palette is decomposed once however many passes and
/// frames read it. `Bone` is `cor_bone` or `cor_sheared_bone`. Only the constructor allocates. Spec: COR-26.
template <class Bone = cor_bone>
class cor_bone_history {
public:
    explicit cor_bone_history(std::size_t palette_size = 0)
        : current_(palette_size), previous_(palette_size) {}

    /// Starts a frame. Fails, changing nothing, if the palette's size is not the constructor's.
    result<cor_bone_losses> advance(matrix_palette palette) noexcept {
        const auto losses = write_cor_bones(previous_, palette);
        if (!losses) return losses;
        current_.swap(previous_);
        frames_ = frames_ == 0 ? 1 : 2;
        return losses;
    }

    /// Forgets the past, after a cut or a teleport: the next frame will show no motion.
    void reset() noexcept { frames_ = 0; }

    [[nodiscard]] std::span<const Bone> current() const noexcept { return current_; }
    /// The frame before `current`, or `current` itself if there was none.
    [[nodiscard]] std::span<const Bone> previous() const noexcept {
        return frames_ < 2 ? current_ : previous_;
    }

private:
    std::vector<Bone> current_, previous_;
    int frames_ = 0;  ///< how many of the two are filled
};

}  // namespace rigcoat::inline v1
