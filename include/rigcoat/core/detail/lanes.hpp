#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "bits.hpp"
#include "simd.hpp"

// Vertices side by side, one in each lane of a wide vector.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd {

/// Calls `body` with 0 to N - 1 as constants, since g++ unrolls no loop at -O2.
template <std::size_t N, class Body>
RIGCOAT_DETAIL_INLINE void unrolled(Body&& body) noexcept {
    [&]<std::size_t... I>(std::index_sequence<I...>) RIGCOAT_DETAIL_LAMBDA {
        (body(std::integral_constant<std::size_t, I>{}), ...);
    }(std::make_index_sequence<N>{});
}

/// The vector whose lane i is `lane(i)`.
template <class V, class Lane>
RIGCOAT_DETAIL_INLINE V generate(Lane&& lane) noexcept {
    return [&]<std::size_t... I>(std::index_sequence<I...>)
               RIGCOAT_DETAIL_LAMBDA { return V{lane(I)...}; }(std::make_index_sequence<lanes<V>>{});
}

struct vec3xn {
    f32xn x, y, z;
};

RIGCOAT_DETAIL_INLINE f32xn dot(const vec3xn& a, const vec3xn& b) noexcept {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

RIGCOAT_DETAIL_INLINE vec3xn cross(const vec3xn& a, const vec3xn& b) noexcept {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

RIGCOAT_DETAIL_INLINE vec3xn operator*(const vec3xn& a, f32xn b) noexcept {
    return {a.x * b, a.y * b, a.z * b};
}

RIGCOAT_DETAIL_INLINE vec3xn operator+(const vec3xn& a, const vec3xn& b) noexcept {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

RIGCOAT_DETAIL_INLINE vec3xn operator-(const vec3xn& a, const vec3xn& b) noexcept {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

RIGCOAT_DETAIL_INLINE vec3xn select(i32xn mask, const vec3xn& a, const vec3xn& b) noexcept {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// A 3 x 3 matrix, by rows.
struct mat3xn {
    vec3xn x, y, z;
};

RIGCOAT_DETAIL_INLINE vec3xn operator*(const mat3xn& m, const vec3xn& v) noexcept {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

RIGCOAT_DETAIL_INLINE mat3xn cofactors(const mat3xn& m) noexcept {
    return {cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
}

/// The square of the Frobenius norm.
RIGCOAT_DETAIL_INLINE f32xn squared_norm(const mat3xn& m) noexcept {
    return dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z);
}

/// The transposed 3 x 3 part of `matrix(i)` in each lane i: its rows are the matrices' columns.
template <class Matrix>
RIGCOAT_DETAIL_INLINE mat3xn load_columns(Matrix&& matrix) noexcept {
    const auto column = [&](glm::length_t c) RIGCOAT_DETAIL_LAMBDA {
        const auto v = gather_transposed([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return &matrix(i)[c]; });
        return vec3xn{v[0], v[1], v[2]};
    };
    return {column(0), column(1), column(2)};
}

/// Where a magnitude is above the limit. On bits, so that NaN is above any under any compiler flags.
RIGCOAT_DETAIL_INLINE i32xn above(f32xn v, float limit) noexcept {
    return (std::bit_cast<i32xn>(v) & INT32_MAX) > std::bit_cast<std::int32_t>(limit);
}

/// `a` where the mask is set, else 0.
RIGCOAT_DETAIL_INLINE f32xn masked(i32xn mask, f32xn a) noexcept {
    return std::bit_cast<f32xn>(std::bit_cast<i32xn>(a) & mask);
}

RIGCOAT_DETAIL_INLINE f32xn negated_where(i32xn mask, f32xn a) noexcept {
    return std::bit_cast<f32xn>(std::bit_cast<i32xn>(a) ^ (mask & INT32_MIN));
}

/// `a`, negated where `b` has its sign bit.
RIGCOAT_DETAIL_INLINE f32xn with_sign(f32xn a, f32xn b) noexcept {
    return negated_where(std::bit_cast<i32xn>(b), a);
}

/// What takes a vector of this squared length to unit length. Spec: SKIN-6.
RIGCOAT_DETAIL_INLINE f32xn unit_scale(f32xn squared) noexcept {
    return masked(squared >= least_squared_length, 1.0F / sqrt(squared));
}

RIGCOAT_DETAIL_INLINE vec3xn unit(const vec3xn& v) noexcept {
    return v * unit_scale(dot(v, v));
}

/// Three floats as (x, y, y, z), which takes no shuffle and suits `store_xyz`.
RIGCOAT_DETAIL_INLINE f32x4 load_xyz(const std::byte* from) noexcept {
    return std::bit_cast<f32x4>(vec<double, 2>{load<double>(from), load<double>(from + 4)});
}

/// 2^-x for x from 0 to 50, to 8 parts in 100,000.
RIGCOAT_DETAIL_INLINE f32xn exp2_negated(f32xn x) noexcept {
    const auto whole = convert<i32xn>(x);
    const f32xn f = x - convert<f32xn>(whole);
    const f32xn power = 0.9999253F + f * (-0.6910211F + f * (0.2300708F + f * -0.0390123F));
    return std::bit_cast<f32xn>(std::bit_cast<i32xn>(power) - (whole << 23));
}

/// x^(-1/3) for a positive x: a guess from its bits, within 4%, and then Newton's method.
RIGCOAT_DETAIL_INLINE f32xn inverse_cube_root(f32xn x) noexcept {
    const auto third = convert<i32xn>(convert<f32xn>(std::bit_cast<i32xn>(x)) * (1.0F / 3));
    auto y = std::bit_cast<f32xn>(0x54A23000 - third);
    unrolled<3>([&](auto) RIGCOAT_DETAIL_LAMBDA { y += y * (1.0F - (x * y) * (y * y)) * (1.0F / 3); });
    return y;
}

/// A group's vectors as they lie when tightly packed. Four vertices are three quads: xyzx yzxy zxyz.
struct packed_vec3xn {
    f32xn a, b, c;

    RIGCOAT_DETAIL_INLINE static packed_vec3xn at(const std::byte* first) noexcept {
        const auto quads = [first](std::size_t offset) RIGCOAT_DETAIL_LAMBDA {
            return join_quads(
                0, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return load<f32x4>(first + 12 * i + offset); });
        };
        return {quads(0), quads(16), quads(32)};
    }

    RIGCOAT_DETAIL_INLINE void put(std::byte* first) const noexcept {
        const auto quads = [first](std::size_t offset, f32xn v) RIGCOAT_DETAIL_LAMBDA {
            store(first + offset, shuffle<0, 1, 2, 3>(v, v));
            if constexpr (width == 8) store(first + 48 + offset, shuffle<4, 5, 6, 7>(v, v));
        };
        quads(0, a);
        quads(16, b);
        quads(32, c);
    }

    [[nodiscard]] RIGCOAT_DETAIL_INLINE vec3xn unpacked() const noexcept {
        const f32xn yzyz = shuffle_quads<1, 2, 4, 5>(a, b), xyxy = shuffle_quads<2, 3, 5, 6>(b, c);
        return {shuffle_quads<0, 3, 4, 6>(a, xyxy), shuffle_quads<0, 2, 5, 7>(yzyz, xyxy),
                shuffle_quads<1, 3, 4, 7>(yzyz, c)};
    }

    /// Scaling them where they lie takes half the shuffles of packing them again.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE packed_vec3xn unit() const noexcept {
        const vec3xn v = unpacked();
        const f32xn scale = unit_scale(dot(v, v));
        return {a * permute_quads<0, 0, 0, 1>(scale), b * permute_quads<1, 1, 2, 2>(scale),
                c * permute_quads<2, 3, 3, 3>(scale)};
    }
};

/// The first 8 bytes of each lane's element, as two words.
RIGCOAT_DETAIL_INLINE std::array<f32xn, 2> load_pairs(const std::byte* first, std::size_t stride) noexcept {
    const auto two = [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
        return std::bit_cast<f32x4>(vec<std::uint64_t, 2>{load<std::uint64_t>(first + i * stride),
                                                          load<std::uint64_t>(first + (i + 1) * stride)});
    };
    const f32xn low = join_quads(0, two), high = join_quads(2, two);
    return {shuffle_quads<0, 2, 4, 6>(low, high), shuffle_quads<1, 3, 5, 7>(low, high)};
}

RIGCOAT_DETAIL_INLINE vec3xn load_vec3(const std::byte* first, std::size_t stride) noexcept {
    if (stride == 12) return packed_vec3xn::at(first).unpacked();
    const auto xy = load_pairs(first, stride);
    return {xy[0], xy[1], generate<f32xn>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                return load<float>(first + i * stride + 8);
            })};
}

RIGCOAT_DETAIL_INLINE void store_vec3(std::byte* first, std::size_t stride, const vec3xn& v) noexcept {
    if (stride == 12) {
        const f32xn xxyy = shuffle_quads<0, 2, 4, 6>(v.x, v.y), yyzz = shuffle_quads<1, 3, 5, 7>(v.y, v.z);
        const f32xn zzxx = shuffle_quads<0, 2, 5, 7>(v.z, v.x);
        return packed_vec3xn{shuffle_quads<0, 2, 4, 6>(xxyy, zzxx), shuffle_quads<0, 2, 5, 7>(yyzz, xxyy),
                             shuffle_quads<1, 3, 5, 7>(zzxx, yyzz)}
            .put(first);
    }
    using pairs = vec<std::uint64_t, width / 2>;
    const std::array<pairs, 2> xy{std::bit_cast<pairs>(shuffle_quads<0, 4, 1, 5>(v.x, v.y)),
                                  std::bit_cast<pairs>(shuffle_quads<2, 6, 3, 7>(v.x, v.y))};
    unrolled<width>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
        store<std::uint64_t>(first + i * stride, xy[i / 2 % 2][i / 4 * 2 + i % 2]);
        store<float>(first + i * stride + 8, v.z[i]);
    });
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd
