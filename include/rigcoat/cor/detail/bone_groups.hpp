#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "../../core/detail/lanes.hpp"
#include "decompose.hpp"

// From matrices to bones, a bone in each lane. Each form has two steps, which are apart because each is a
// long chain that the processor can only overlap with the same step of other groups. `finish` returns the
// lanes that need the plain path.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Writes the quaternions of rotations, which are given by columns.
template <class Bone>
RIGCOAT_DETAIL_INLINE void write_rotations(Bone* out, const simd::mat3xn& r) noexcept {
    using simd::f32xn;
    const std::array<std::array<f32xn, 3>, 3> m{
        {{r.x.x, r.x.y, r.x.z}, {r.y.x, r.y.y, r.y.z}, {r.z.x, r.z.y, r.z.z}}};
    const auto q = quaternion_multiple<f32xn>(
        m, [](f32xn a, f32xn b) RIGCOAT_DETAIL_LAMBDA { return simd::with_sign(a, b); });
    const f32xn inverse =
        simd::with_sign(1.0F / simd::sqrt(q[0] * q[0] + q[1] * q[1] + (q[2] * q[2] + q[3] * q[3])), q[3]);
    simd::scatter_transposed({q[0] * inverse, q[1] * inverse, q[2] * inverse, q[3] * inverse},
                             [&](std::size_t i, simd::f32x4 v)
                                 RIGCOAT_DETAIL_LAMBDA { simd::store(&out[i].rotation, v); });
}

RIGCOAT_DETAIL_INLINE simd::mat3xn columns_of(const glm::mat4* matrices) noexcept {
    return simd::load_columns([&](std::size_t i)
                                  RIGCOAT_DETAIL_LAMBDA -> const glm::mat4& { return matrices[i]; });
}

template <class Bone>
class bone_group;

/// Three rows, written as if each bone were a rotation and a scale.
template <>
class bone_group<cor_bone> {
public:
    RIGCOAT_DETAIL_INLINE void start(cor_bone* out, const glm::mat4* matrices) noexcept {
        const auto [x, y, z] = columns_of(matrices);
        const simd::f32xn xx = dot(x, x), yy = dot(y, y), zz = dot(z, z);
        const simd::vec3xn scale{simd::sqrt(xx), simd::sqrt(yy),
                                 simd::with_sign(simd::sqrt(zz), dot(cross(x, y), z))};
        simd::scatter_transposed({scale.x, scale.y, scale.z, simd::f32xn{}},
                                 [&](std::size_t i, simd::f32x4 v)
                                     RIGCOAT_DETAIL_LAMBDA { simd::store(&out[i].scale, v); });
        axes_ = {x * (1.0F / scale.x), y * (1.0F / scale.y), z * (1.0F / scale.z)};

        simd::i32x4 not_finite{};
        simd::unrolled<simd::width>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
            const auto translation = simd::load<simd::i32x4>(&matrices[i][3]) & simd::i32x4{-1, -1, -1, 0};
            not_finite |= (translation & 0x7F800000) == 0x7F800000;
            simd::store(&out[i].translation, translation);
        });
        unusual_ = simd::above(xx + yy + zz, 0x1p60F) |
                   (simd::lesser(simd::lesser(xx, yy), zz) < 2 * least_squared_scale);
        if (simd::any(not_finite)) unusual_ = ~simd::i32xn{};
    }

    RIGCOAT_DETAIL_INLINE simd::i32xn finish(cor_bone* out) const noexcept {
        write_rotations(out, axes_);
        const simd::vec3xn cosines{dot(axes_.x, axes_.y), dot(axes_.y, axes_.z), dot(axes_.z, axes_.x)};
        return unusual_ | simd::above(dot(cosines, cosines), 0.99F * most_skew * most_skew);
    }

private:
    simd::mat3xn axes_;
    simd::i32xn unusual_;
};

/// Four rows, by the iteration of `nearest_rotation`. A rotation with a uniform scale takes one step.
template <>
class bone_group<cor_sheared_bone> {
public:
    RIGCOAT_DETAIL_INLINE void start(cor_sheared_bone* out, const glm::mat4* matrices) noexcept {
        using simd::f32xn;
        const simd::mat3xn m = columns_of(matrices);
        const auto t =
            simd::gather_transposed([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return &matrices[i][3]; });
        const f32xn determinant = dot(cross(m.x, m.y), m.z), size = squared_norm(m);
        simd::mat3xn r{m.x, m.y, m.z * simd::with_sign(simd::splat<f32xn>(1.0F), determinant)};

        // Floats do for moderate scales, and while the matrix is far from flat.
        constexpr float greatest = 0x1.FFFFFEp127F;
        unusual_ = simd::above(size, 0x1p30F) | ~simd::above(size, 0x1p-30F) | simd::above(t[0], greatest) |
                   simd::above(t[1], greatest) | simd::above(t[2], greatest) |
                   (determinant * determinant < size * size * size * 0x1p-28F);
        simd::i32xn done = unusual_;
        for (int step = 0; step < 12 && simd::any(~done); ++step) {
            const simd::mat3xn c = cofactors(r);
            const f32xn a = simd::sqrt(0.75F / squared_norm(r)), b = simd::sqrt(0.75F / squared_norm(c));
            const simd::mat3xn own{r.x * a, r.y * a, r.z * a}, other{c.x * b, c.y * b, c.z * b};
            // A lane that is done stays as it is, so that its bits do not depend on its neighbours.
            r = {select(done, r.x, own.x + other.x), select(done, r.y, own.y + other.y),
                 select(done, r.z, own.z + other.z)};
            done |= squared_norm(simd::mat3xn{own.x - other.x, own.y - other.y, own.z - other.z}) < 0x1p-24F;
        }
        unusual_ |= ~done;
        rotation_ = r;

        const auto put = [&](std::size_t row, const simd::vec3xn& axis) RIGCOAT_DETAIL_LAMBDA {
            const simd::vec3xn p = m * axis;
            simd::scatter_transposed({p.x, p.y, p.z, t[row]},
                                     [&](std::size_t i, simd::f32x4 v) RIGCOAT_DETAIL_LAMBDA {
                                         simd::store(&out[i].stretch.rows[row], v);
                                     });
        };
        put(0, r.x);
        put(1, r.y);
        put(2, r.z);
    }

    RIGCOAT_DETAIL_INLINE simd::i32xn finish(cor_sheared_bone* out) const noexcept {
        write_rotations(out, rotation_);
        return unusual_;
    }

private:
    simd::mat3xn rotation_;
    simd::i32xn unusual_;
};

/// The plain path. Returns whether the bone holds the matrix.
RIGCOAT_DETAIL_FLATTEN inline bool write_bone_plain(cor_bone& out, const glm::mat4& matrix) noexcept {
    out = to_bone(matrix);
    return fits_three_rows(matrix);
}

RIGCOAT_DETAIL_FLATTEN inline bool write_bone_plain(cor_sheared_bone& out, const glm::mat4& matrix) noexcept {
    out = to_sheared_bone(matrix);
    return is_finite(matrix);
}

/// Writes whole groups of bones, which lie from `first_index` in the palette.
template <class Bone>
RIGCOAT_DETAIL_FLATTEN void write_bone_groups(Bone* out, const glm::mat4* matrices, std::size_t count,
                                              std::size_t first_index, cor_bone_losses& losses) noexcept {
    std::array<bone_group<Bone>, 8> groups;  // `start` fills them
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
                if (unusual[k - i] == 0 || write_bone_plain(out[k], matrices[k])) continue;
                if (losses.count++ == 0) losses.first = first_index + k;
            }
        }
    }
}

template <class Bone>
result<cor_bone_losses> write_bones(std::span<Bone> out, matrix_palette palette) noexcept {
    if (out.size() != palette.size())
        return status{errc::size_mismatch, "the bones and the palette differ in size"};
    cor_bone_losses losses;
    const std::size_t whole = out.size() / simd::width * simd::width, left = out.size() - whole;
    write_bone_groups(out.data(), palette.data(), whole, 0, losses);
    if (left == 0) return losses;
    // The rest go through the same code, so that a matrix gives the same bits in every mesh's palette.
    std::array<glm::mat4, simd::width> padded;
    std::array<Bone, simd::width> bones;
    for (std::size_t i = 0; i < simd::width; ++i) padded[i] = i < left ? palette[whole + i] : glm::mat4(1.0F);
    write_bone_groups(bones.data(), padded.data(), simd::width, whole, losses);
    for (std::size_t i = 0; i < left; ++i) out[whole + i] = bones[i];
    return losses;
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
