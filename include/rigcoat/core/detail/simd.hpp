#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "../version.hpp"
#include "inlining.hpp"
#include "target.hpp"

// The vector types behind the batch paths.
#if RIGCOAT_DETAIL_SIMD
#ifdef __aarch64__
#include <arm_neon.h>
#elif defined(__AVX2__)
#include <immintrin.h>
#else
#include <emmintrin.h>  // a tenth of the time that <immintrin.h> takes to compile
#endif
#else
#include "simd_portable.hpp"
#endif

namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd {

/// As a default template argument, it gives each target its own copy of a member function.
struct this_target;

/// Lanes in the widest float vector. A wide vector is one or two quads: groups of four lanes.
#if RIGCOAT_DETAIL_SIMD && defined(__AVX2__)
inline constexpr std::size_t width = 8;
#else
inline constexpr std::size_t width = 4;
#endif

#if RIGCOAT_DETAIL_SIMD
template <class T, std::size_t N>
struct vector_of {
    typedef T type __attribute__((vector_size(N * sizeof(T))));  // g++ ignores it on an alias
};
template <class T, std::size_t N>
using vec = typename vector_of<T, N>::type;
#else
template <class T, std::size_t N>
using vec = portable_vector<T, N>;
#endif

// Arithmetic, bitwise, shift and comparison operators work lane by lane, between vectors or with a scalar of
// the lane's type. A comparison gives a signed mask: all bits set where it holds.
using f32x4 = vec<float, 4>;
using i32x4 = vec<std::int32_t, 4>;
using u32x4 = vec<std::uint32_t, 4>;
using f32xn = vec<float, width>;
using i32xn = vec<std::int32_t, width>;
using u32xn = vec<std::uint32_t, width>;

template <class V>
using lane_of = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
template <class V>
inline constexpr std::size_t lanes = sizeof(V) / sizeof(lane_of<V>);

template <class V>
RIGCOAT_DETAIL_INLINE V load(const void* from) noexcept {
    V v;
    std::memcpy(&v, from, sizeof v);
    return v;
}

template <class V>
RIGCOAT_DETAIL_INLINE void store(void* to, V v) noexcept {
    std::memcpy(to, &v, sizeof v);
}

/// Writes (x, y, anything, z) as three floats. The two stores overlap, which takes no shuffle.
RIGCOAT_DETAIL_INLINE void store_xyz(std::byte* to, f32x4 v) noexcept {
    const auto halves = std::bit_cast<vec<double, 2>>(v);
    store(to + 4, halves[1]);
    store(to, halves[0]);
}

/// A hint that the cache line will soon be written.
RIGCOAT_DETAIL_INLINE void prefetch([[maybe_unused]] const void* at) noexcept {
#if RIGCOAT_DETAIL_SIMD
    __builtin_prefetch(at, 1);
#endif
}

template <class V>
RIGCOAT_DETAIL_INLINE V splat(lane_of<V> x) noexcept {
    return x - V{};  // unlike a sum, this keeps -0, so it compiles to a bare broadcast
}

/// Picks lanes by index from `a` followed by `b`.
template <int... I, class V>
RIGCOAT_DETAIL_INLINE auto shuffle(V a, V b) noexcept {
#if RIGCOAT_DETAIL_SIMD
    return __builtin_shufflevector(a, b, I...);
#else
    return vec<lane_of<V>, sizeof...(I)>{(std::size_t{I} < lanes<V> ? a : b)[std::size_t{I} % lanes<V>]...};
#endif
}

/// The same shuffle in each quad: 0 to 3 pick from `a`'s quad, 4 to 7 from `b`'s.
template <int I, int J, int K, int L, class V>
RIGCOAT_DETAIL_INLINE V shuffle_quads(V a, V b) noexcept {
    if constexpr (lanes<V> == 4) {
        return shuffle<I, J, K, L>(a, b);
    } else {
        constexpr int i = I + (I & 4), j = J + (J & 4), k = K + (K & 4), l = L + (L & 4);
        return shuffle<i, j, k, l, i + 4, j + 4, k + 4, l + 4>(a, b);
    }
}

/// A shuffle of one vector's quads. As integers, since SSE2 shuffles those without first copying them.
template <int I, int J, int K, int L, class V>
RIGCOAT_DETAIL_INLINE V permute_quads(V v) noexcept {
    const auto bits = std::bit_cast<vec<std::int32_t, lanes<V>>>(v);
    return std::bit_cast<V>(shuffle_quads<I, J, K, L>(bits, bits));
}

/// One lane of each quad in all four.
template <int Lane, class V>
RIGCOAT_DETAIL_INLINE V spread(V v) noexcept {
    return permute_quads<Lane, Lane, Lane, Lane>(v);
}

/// Transposes each quad of the four vectors as a 4 x 4 matrix.
template <class V>
RIGCOAT_DETAIL_INLINE void transpose_quads(V& a, V& b, V& c, V& d) noexcept {
    const V ab_low = shuffle_quads<0, 4, 1, 5>(a, b), ab_high = shuffle_quads<2, 6, 3, 7>(a, b);
    const V cd_low = shuffle_quads<0, 4, 1, 5>(c, d), cd_high = shuffle_quads<2, 6, 3, 7>(c, d);
    a = shuffle_quads<0, 1, 4, 5>(ab_low, cd_low);
    b = shuffle_quads<2, 3, 6, 7>(ab_low, cd_low);
    c = shuffle_quads<0, 1, 4, 5>(ab_high, cd_high);
    d = shuffle_quads<2, 3, 6, 7>(ab_high, cd_high);
}

/// A wide vector whose first quad is `quad(i)` and whose second, if it has one, is `quad(i + 4)`.
template <class Quad>
RIGCOAT_DETAIL_INLINE f32xn join_quads(std::size_t i, Quad&& quad) noexcept {
#if RIGCOAT_DETAIL_SIMD && defined(__AVX2__)
    return shuffle<0, 1, 2, 3, 4, 5, 6, 7>(quad(i), quad(i + 4));
#else
    return quad(i);
#endif
}

/// The four floats at `address(i)` for each lane i, as one wide vector for each of the four.
template <class Address>
RIGCOAT_DETAIL_INLINE std::array<f32xn, 4> gather_transposed(Address&& address) noexcept {
    const auto quad = [&](std::size_t i) { return load<f32x4>(address(i)); };
    std::array<f32xn, 4> v{join_quads(0, quad), join_quads(1, quad), join_quads(2, quad),
                           join_quads(3, quad)};
    transpose_quads(v[0], v[1], v[2], v[3]);
    return v;
}

/// The reverse: calls `put(i, quad)` with each lane's four floats.
template <class Put>
RIGCOAT_DETAIL_INLINE void scatter_transposed(std::array<f32xn, 4> v, Put&& put) noexcept {
    transpose_quads(v[0], v[1], v[2], v[3]);
    const auto put_quads = [&](std::size_t i) {
        put(i, shuffle<0, 1, 2, 3>(v[i], v[i]));
        if constexpr (width == 8) put(i + 4, shuffle<4, 5, 6, 7>(v[i], v[i]));
    };
    put_quads(0);
    put_quads(1);
    put_quads(2);
    put_quads(3);
}

/// Converts each lane as `static_cast` would.
template <class To, class V>
RIGCOAT_DETAIL_INLINE To convert(V v) noexcept {
#if RIGCOAT_DETAIL_SIMD
    return __builtin_convertvector(v, To);
#else
    return from_lanes<lane_of<To>, lanes<V>>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return v[i]; });
#endif
}

/// `a` where the mask is set, else `b`.
template <class Mask, class V>
RIGCOAT_DETAIL_INLINE V select(Mask mask, V a, V b) noexcept {
#if RIGCOAT_DETAIL_SIMD
    return mask ? a : b;
#else
    return from_lanes<lane_of<V>, lanes<V>>([&](std::size_t i)
                                                RIGCOAT_DETAIL_LAMBDA { return mask[i] ? a[i] : b[i]; });
#endif
}

// Not `min` and `max`, which <windows.h> defines as macros.
template <class V>
RIGCOAT_DETAIL_INLINE V lesser(V a, V b) noexcept {
#if RIGCOAT_DETAIL_SIMD && defined(__SSE2__) && !defined(__clang__)
    if constexpr (std::is_same_v<V, f32x4>) return _mm_min_ps(a, b);  // missed when b is a constant
#endif
#if RIGCOAT_DETAIL_SIMD
    return a < b ? a : b;  // spelt out, or g++ misses the single instruction
#else
    return select(a < b, a, b);
#endif
}

template <class V>
RIGCOAT_DETAIL_INLINE V greater(V a, V b) noexcept {
#if RIGCOAT_DETAIL_SIMD
    return a > b ? a : b;
#else
    return select(a > b, a, b);
#endif
}

/// Whether any lane of a comparison's mask is set.
template <class Mask>
RIGCOAT_DETAIL_INLINE bool any(Mask mask) noexcept {
#if RIGCOAT_DETAIL_SIMD && defined(__SSE2__)
    if constexpr (sizeof mask == 16) return _mm_movemask_epi8(std::bit_cast<__m128i>(mask)) != 0;
#ifdef __AVX2__
    if constexpr (sizeof mask == 32) return _mm256_movemask_epi8(std::bit_cast<__m256i>(mask)) != 0;
#endif
#endif
    lane_of<Mask> all = 0;
    for (std::size_t i = 0; i < lanes<Mask>; ++i) all |= mask[i];
    return all != 0;
}

template <class V>
RIGCOAT_DETAIL_INLINE V sqrt(V v) noexcept {
#if !RIGCOAT_DETAIL_SIMD
    return from_lanes<float, lanes<V>>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return std::sqrt(v[i]); });
#elif defined(__aarch64__)
    return vsqrtq_f32(v);
#else
#ifdef __AVX2__
    if constexpr (lanes<V> == 8) return _mm256_sqrt_ps(v);
#endif
    if constexpr (lanes<V> == 4) return _mm_sqrt_ps(v);
#endif
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd
