#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "../../../core/detail/lanes.hpp"
#include "../../../shelter/motion.hpp"
#include "../../../snow/motion.hpp"

// `make_shelter_motion`, `make_snow_motion` and an avatar's bounds, for all of its tags side by side.
namespace rigcoat::inline v1::detail {

struct sky_box {
    glm::vec3 low{0x1p100F}, high{-0x1p100F};

    [[nodiscard]] bool empty() const noexcept { return low.x > high.x; }
    [[nodiscard]] glm::vec3 centre() const noexcept { return 0.5F * (low + high); }
    [[nodiscard]] glm::vec3 half() const noexcept { return 0.5F * (high - low); }

    void add(const sky_box& other) noexcept {
        for (glm::length_t k = 0; k < 3; ++k) {
            low[k] = (std::min)(low[k], other.low[k]);
            high[k] = (std::max)(high[k], other.high[k]);
        }
    }
};

/// Lists of tags are padded to a multiple of this, which the widest vector divides.
inline constexpr std::size_t sky_lanes = 8;

/// An avatar's tags in one pose. Lists with several values a tag hold all of the first, then all of the next.
struct sky_pose {
    std::span<const glm::mat4> joints;
    std::span<const std::uint32_t> tag_joints;
    glm::mat4 to_map;  ///< from avatar space to map space
};

/// The vector code, which the planner reaches through pointers so that its type is the same under any flags.
struct sky_kernels {
    /// `boxes` has the centre and half the size of each tag's box in its joint's space.
    sky_box (*bounds)(const sky_pose&, const float* boxes) noexcept = nullptr;
    /// Writes each tag's `snow_motion` but for its object, unless `out` is null, and then replaces the
    /// `snapshot`, which has twelve floats a tag.
    void (*raster)(const sky_pose&, float* snapshot, std::byte* out) noexcept = nullptr;
    /// Writes each tag's `shelter_motion` since the snapshot.
    void (*since)(const sky_pose&, const float* snapshot, std::byte* out) noexcept = nullptr;
};

inline namespace RIGCOAT_DETAIL_TARGET {
namespace sky_vectors {

using simd::f32xn, simd::i32xn, simd::mat3xn, simd::vec3xn;
static_assert(sky_lanes % simd::width == 0);

struct affine {
    mat3xn rows;
    vec3xn shift;
};

RIGCOAT_DETAIL_INLINE affine in_every_lane(const glm::mat4& m) noexcept {
    const auto all = [](float x, float y, float z) RIGCOAT_DETAIL_LAMBDA {
        return vec3xn{simd::splat<f32xn>(x), simd::splat<f32xn>(y), simd::splat<f32xn>(z)};
    };
    return {{all(m[0].x, m[1].x, m[2].x), all(m[0].y, m[1].y, m[2].y), all(m[0].z, m[1].z, m[2].z)},
            all(m[3].x, m[3].y, m[3].z)};
}

RIGCOAT_DETAIL_INLINE vec3xn apply(const affine& a, const vec3xn& p) noexcept {
    return {dot(a.rows.x, p, a.shift.x), dot(a.rows.y, p, a.shift.y), dot(a.rows.z, p, a.shift.z)};
}

RIGCOAT_DETAIL_INLINE affine product(const affine& a, const affine& b) noexcept {
    const auto row = [&b](const vec3xn& r)
                         RIGCOAT_DETAIL_LAMBDA { return b.rows.x * r.x + b.rows.y * r.y + b.rows.z * r.z; };
    return {{row(a.rows.x), row(a.rows.y), row(a.rows.z)}, apply(a, b.shift)};
}

/// The transforms in map space of the tags from `first`.
RIGCOAT_DETAIL_INLINE affine tags_at(const sky_pose& pose, const affine& to_map, std::size_t first) noexcept {
    const auto column = [&](glm::length_t c) RIGCOAT_DETAIL_LAMBDA {
        const auto v = simd::gather_transposed(
            [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return &pose.joints[pose.tag_joints[first + i]][c]; });
        return vec3xn{v[0], v[1], v[2]};
    };
    const vec3xn x = to_map.rows * column(0), y = to_map.rows * column(1), z = to_map.rows * column(2);
    return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, apply(to_map, column(3))};
}

/// All zeros where there is no inverse.
RIGCOAT_DETAIL_INLINE affine inverse_of(const affine& a) noexcept {
    const mat3xn c = cofactors(a.rows);
    const f32xn determinant = dot(a.rows.x, c.x);
    const i32xn usable = simd::above(determinant, 0x1p-100F);
    const f32xn scale = simd::masked(usable, 1.0F / select(usable, determinant, simd::splat<f32xn>(1.0F)));
    const vec3xn x = c.x * scale, y = c.y * scale, z = c.z * scale;
    const mat3xn rows{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    const vec3xn shift = rows * a.shift;
    return {rows, {-shift.x, -shift.y, -shift.z}};
}

/// Writes each lane's rows in 65536ths. Adding 192 leaves a float with that unit, if it was within 64.
RIGCOAT_DETAIL_INLINE void put_rows(const affine& a, std::byte* out, std::size_t stride) noexcept {
    const auto put = [&](const vec3xn& row, f32xn shift, std::size_t offset) RIGCOAT_DETAIL_LAMBDA {
        const auto fixed = [](f32xn x) RIGCOAT_DETAIL_LAMBDA {
            return simd::as<f32xn>(simd::as<simd::u32xn>(x + 192.0F) - 0x43400000U);
        };
        simd::scatter_transposed({fixed(row.x), fixed(row.y), fixed(row.z), fixed(shift)},
                                 [&](std::size_t i, simd::f32x4 four)
                                     RIGCOAT_DETAIL_LAMBDA { simd::store(out + i * stride + offset, four); });
    };
    put(a.rows.x, a.shift.x, 0);
    put(a.rows.y, a.shift.y, 16);
    put(a.rows.z, a.shift.z, 32);
}

RIGCOAT_DETAIL_INLINE vec3xn load_three(const float* from, std::size_t apart) noexcept {
    return {simd::load<f32xn>(from), simd::load<f32xn>(from + apart), simd::load<f32xn>(from + 2 * apart)};
}

RIGCOAT_DETAIL_INLINE affine load_snapshot(const float* from) noexcept {
    constexpr std::size_t w = simd::width;
    return {{load_three(from, w), load_three(from + 3 * w, w), load_three(from + 6 * w, w)},
            load_three(from + 9 * w, w)};
}

RIGCOAT_DETAIL_INLINE void store_snapshot(float* to, const affine& a) noexcept {
    for (const vec3xn* v : {&a.rows.x, &a.rows.y, &a.rows.z, &a.shift}) {
        simd::store(to, v->x);
        simd::store(to + simd::width, v->y);
        simd::store(to + 2 * simd::width, v->z);
        to += 3 * simd::width;
    }
}

inline sky_box bounds(const sky_pose& pose, const float* boxes) noexcept {
    const affine to_map = in_every_lane(pose.to_map);
    const std::size_t count = pose.tag_joints.size();
    const f32xn most = simd::splat<f32xn>(0x1p100F);
    vec3xn low{most, most, most}, high{-most, -most, -most};
    for (std::size_t first = 0; first < count; first += simd::width) {
        const affine now = tags_at(pose, to_map, first);
        const vec3xn centre = apply(now, load_three(boxes + first, count));
        const vec3xn half = load_three(boxes + 3 * count + first, count);
        const auto grow = [&](f32xn& least, f32xn& greatest, f32xn middle,
                              const vec3xn& row) RIGCOAT_DETAIL_LAMBDA {
            const auto size = [](f32xn x) RIGCOAT_DETAIL_LAMBDA { return simd::with_sign(x, x); };
            const f32xn reach = dot(vec3xn{size(row.x), size(row.y), size(row.z)}, half);
            least = lesser(least, middle - reach);
            greatest = greater(greatest, middle + reach);
        };
        grow(low.x, high.x, centre.x, now.rows.x);
        grow(low.y, high.y, centre.y, now.rows.y);
        grow(low.z, high.z, centre.z, now.rows.z);
    }
    sky_box all;
    for (std::size_t i = 0; i < simd::width; ++i)
        all.add({{low.x[i], low.y[i], low.z[i]}, {high.x[i], high.y[i], high.z[i]}});
    return all;
}

inline void raster(const sky_pose& pose, float* snapshot, std::byte* out) noexcept {
    const affine to_map = in_every_lane(pose.to_map);
    for (std::size_t first = 0; first < pose.tag_joints.size(); first += simd::width) {
        const affine now = tags_at(pose, to_map, first);
        if (out != nullptr) {
            put_rows(product(now, load_snapshot(snapshot + 12 * first)), out + first * sizeof(snow_motion),
                     sizeof(snow_motion));
        }
        store_snapshot(snapshot + 12 * first, inverse_of(now));
    }
}

inline void since(const sky_pose& pose, const float* snapshot, std::byte* out) noexcept {
    const affine to_map = in_every_lane(pose.to_map);
    for (std::size_t first = 0; first < pose.tag_joints.size(); first += simd::width) {
        const affine forward = product(tags_at(pose, to_map, first), load_snapshot(snapshot + 12 * first));
        std::byte* const motions = out + first * sizeof(shelter_motion);
        put_rows(forward, motions, sizeof(shelter_motion));
        put_rows(inverse_of(forward), motions + sizeof(motion_rows), sizeof(shelter_motion));
    }
}

}  // namespace sky_vectors

inline sky_kernels make_sky_kernels() noexcept {
    return {sky_vectors::bounds, sky_vectors::raster, sky_vectors::since};
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1::detail
