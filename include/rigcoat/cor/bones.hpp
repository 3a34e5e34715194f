#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../core/simd.hpp"
#include "decompose.hpp"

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

inline void write_bone_plain(cor_bone& out, const glm::mat4& matrix, std::size_t index,
                             cor_bone_losses& losses) noexcept {
    out = to_bone(matrix);
    if (!fits_three_rows(matrix)) count_loss(losses, index);
}

/// Writes `simd::width` bones as if each were a rotation and a scale. Returns the lanes that are not.
RIGCOAT_DETAIL_FLATTEN inline simd::i32xn write_bone_group(cor_bone* out,
                                                           const glm::mat4* matrices) noexcept {
    using simd::f32xn, simd::i32xn;
    using triple = std::array<f32xn, 3>;
    const auto bits = [](f32xn x) { return std::bit_cast<i32xn>(x); };
    const auto dot = [](const triple& a, const triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; };
    const auto with_sign = [&](f32xn a, f32xn b) {
        return std::bit_cast<f32xn>(bits(a) ^ (bits(b) & INT32_MIN));
    };
    const auto column = [&](glm::length_t c) {
        return simd::gather_transposed([&](std::size_t i) { return &matrices[i][c]; });
    };
    const auto write = [&](std::array<float, 4> cor_bone::* row, const std::array<f32xn, 4>& lanes) {
        simd::scatter_transposed(lanes,
                                 [&](std::size_t i, simd::f32x4 v) { simd::store(&(out[i].*row), v); });
    };

    const auto x = column(0), y = column(1), z = column(2);
    std::array<triple, 3> m{{{x[0], x[1], x[2]}, {y[0], y[1], y[2]}, {z[0], z[1], z[2]}}};
    const triple squared{dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2])};
    const triple normal{x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]};
    const triple scale{simd::sqrt(squared[0]), simd::sqrt(squared[1]),
                       with_sign(simd::sqrt(squared[2]), dot(normal, m[2]))};
    const auto normalise = [](triple& v, f32xn inverse) {
        v = {v[0] * inverse, v[1] * inverse, v[2] * inverse};
    };
    normalise(m[0], 1.0F / scale[0]);
    normalise(m[1], 1.0F / scale[1]);
    normalise(m[2], 1.0F / scale[2]);
    write(&cor_bone::scale, {scale[0], scale[1], scale[2], f32xn{}});

    // These tests are on bits, so that NaN fails them under any compiler flags.
    const auto above = [&](f32xn v, float limit) {
        return (bits(v) & INT32_MAX) > std::bit_cast<std::int32_t>(limit);
    };
    const f32xn xy = dot(m[0], m[1]), yz = dot(m[1], m[2]), zx = dot(m[2], m[0]);
    const i32xn unusual =
        above(xy * xy + yz * yz + zx * zx, most_skew * most_skew / 2) |
        above(squared[0] + squared[1] + squared[2], 0x1p60F) |
        (simd::lesser(simd::lesser(squared[0], squared[1]), squared[2]) < 2 * least_squared_scale);

    const auto q = quaternion_multiple<f32xn>(m, with_sign);
    const f32xn inverse = 1.0F / simd::sqrt(q[0] * q[0] + q[1] * q[1] + (q[2] * q[2] + q[3] * q[3]));
    write(&cor_bone::rotation,
          {q[0] * inverse, q[1] * inverse, q[2] * inverse, with_sign(q[3], q[3]) * inverse});

    simd::i32x4 not_finite{};
    for (std::size_t i = 0; i < simd::width; ++i) {
        const simd::i32x4 translation = simd::load<simd::i32x4>(&matrices[i][3]) & simd::i32x4{-1, -1, -1, 0};
        not_finite |= (translation & 0x7F800000) == 0x7F800000;
        simd::store(&out[i].translation, translation);
    }
    return simd::any(not_finite) ? ~i32xn{} : unusual;
}

inline constexpr status bones_differ{errc::size_mismatch, "the bones and the palette differ in size"};

}  // namespace detail

/// Decomposes a palette into three rows a bone, and tells which bones need the sheared form instead. Fails,
/// writing nothing, if the sizes differ. It never allocates. Spec: COR-18 to COR-20.
inline result<cor_bone_losses> write_cor_bones(std::span<cor_bone> out, matrix_palette palette) noexcept {
    if (out.size() != palette.size()) return detail::bones_differ;
    constexpr std::size_t width = detail::simd::width;
    cor_bone_losses losses;
    std::size_t done = 0;
    while (out.size() >= width && done < out.size()) {
        // The last group steps back over bones that are done, whose losses must not count twice.
        const std::size_t first = done + width <= out.size() ? done : out.size() - width;
        const auto unusual = detail::write_bone_group(&out[first], &palette[first]);
        for (std::size_t i = first; detail::simd::any(unusual) && i < first + width; ++i) {
            if (unusual[i - first] == 0) continue;
            cor_bone_losses counted_before;
            detail::write_bone_plain(out[i], palette[i], i, i < done ? counted_before : losses);
        }
        done = first + width;
    }
    for (; done < out.size(); ++done) detail::write_bone_plain(out[done], palette[done], done, losses);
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
