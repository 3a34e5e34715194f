#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <glm/mat4x4.hpp>

#include "../core/simd.hpp"

// One affine transform in as few vector registers as the build allows. `from` always points at three floats,
// and the last lane of a resulting quad is of no use.
namespace rigcoat::inline v1::detail::simd {

/// One lane of each quad in all four. As integers, since SSE2 shuffles those without first copying them.
template <int Lane>
RIGCOAT_DETAIL_INLINE f32xn spread(f32xn v) noexcept {
    const auto bits = std::bit_cast<i32xn>(v);
    return std::bit_cast<f32xn>(shuffle_quads<Lane, Lane, Lane, Lane>(bits, bits));
}

#if RIGCOAT_DETAIL_SIMD && defined(__AVX2__)

/// Two columns to a register.
struct alignas(64) blend_matrix {
    f32xn xy, zt;

    RIGCOAT_DETAIL_INLINE static blend_matrix of(const glm::mat4& m) noexcept {
        return {load<f32xn>(&m[0]), load<f32xn>(&m[2])};
    }
    RIGCOAT_DETAIL_INLINE blend_matrix operator*(f32xn weight) const noexcept {
        return {xy * weight, zt * weight};
    }
    RIGCOAT_DETAIL_INLINE blend_matrix operator+(const blend_matrix& b) const noexcept {
        return {xy + b.xy, zt + b.zt};
    }

    [[nodiscard]] RIGCOAT_DETAIL_INLINE std::array<f32x4, 3> columns() const noexcept {
        return {low(xy), high(xy), low(zt)};
    }

    RIGCOAT_DETAIL_INLINE f32x4 direction(const std::byte* from) const noexcept {
        const f32xn sum = xy * spread_xy(from);
        return (low(sum) + low(zt) * load<float>(from + 8)) + high(sum);
    }

    RIGCOAT_DETAIL_INLINE f32x4 position(const std::byte* from) const noexcept {
        const f32xn z1 =
            shuffle<0, 1, 2, 3, 12, 13, 14, 15>(splat<f32xn>(load<float>(from + 8)), splat<f32xn>(1.0F));
        const f32xn sum = xy * spread_xy(from) + zt * z1;
        return low(sum) + high(sum);
    }

private:
    RIGCOAT_DETAIL_INLINE static f32x4 low(f32xn v) noexcept { return shuffle<0, 1, 2, 3>(v, v); }
    RIGCOAT_DETAIL_INLINE static f32x4 high(f32xn v) noexcept { return shuffle<4, 5, 6, 7>(v, v); }
    RIGCOAT_DETAIL_INLINE static f32xn spread_xy(const std::byte* from) noexcept {
        const auto pairs = std::bit_cast<f32xn>(splat<vec<std::uint64_t, 4>>(load<std::uint64_t>(from)));
        return shuffle<0, 0, 0, 0, 5, 5, 5, 5>(pairs, pairs);
    }
};

#else

/// The three columns of the linear part, each with a component of the translation in its last lane: a quarter
/// less to blend than four columns.
struct alignas(64) blend_matrix {
    f32x4 x, y, z;

    RIGCOAT_DETAIL_INLINE static blend_matrix of(const glm::mat4& m) noexcept {
        const auto t = load<f32x4>(&m[3]);
        return {shuffle<0, 1, 2, 4>(load<f32x4>(&m[0]), t), shuffle<0, 1, 2, 5>(load<f32x4>(&m[1]), t),
                shuffle<0, 1, 2, 6>(load<f32x4>(&m[2]), t)};
    }
    RIGCOAT_DETAIL_INLINE blend_matrix operator*(f32x4 weight) const noexcept {
        return {x * weight, y * weight, z * weight};
    }
    RIGCOAT_DETAIL_INLINE blend_matrix operator+(const blend_matrix& b) const noexcept {
        return {x + b.x, y + b.y, z + b.z};
    }

    [[nodiscard]] RIGCOAT_DETAIL_INLINE std::array<f32x4, 3> columns() const noexcept { return {x, y, z}; }

    RIGCOAT_DETAIL_INLINE f32x4 direction(const std::byte* from) const noexcept {
        return across(from) + z * load<float>(from + 8);
    }

    RIGCOAT_DETAIL_INLINE f32x4 position(const std::byte* from) const noexcept {
        return across(from) + (z * load<float>(from + 8) + shuffle<2, 3, 7, 7>(shuffle<2, 6, 3, 7>(x, y), z));
    }

private:
    RIGCOAT_DETAIL_INLINE f32x4 across(const std::byte* from) const noexcept {
        const auto pair = std::bit_cast<f32x4>(vec<std::uint64_t, 2>{load<std::uint64_t>(from), 0});
        return x * spread<0>(pair) + y * spread<1>(pair);
    }
};

#endif

}  // namespace rigcoat::inline v1::detail::simd
