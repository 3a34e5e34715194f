#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../version.hpp"
#include "inlining.hpp"
#include "target.hpp"

namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd {

/// Stands in for a compiler vector type, with the same operators.
template <class T, std::size_t N>
struct portable_vector {
    T lane[N];

    RIGCOAT_DETAIL_INLINE constexpr T& operator[](std::size_t i) noexcept { return lane[i]; }
    RIGCOAT_DETAIL_INLINE constexpr T operator[](std::size_t i) const noexcept { return lane[i]; }
};

template <class T, class Lane, std::size_t... I>
RIGCOAT_DETAIL_INLINE constexpr portable_vector<T, sizeof...(I)> from_lanes(
    const Lane& lane, std::index_sequence<I...> /*lanes*/) {
    return {static_cast<T>(lane(I))...};
}

/// The vector whose lane i is `lane(i)`. With a loop, the lanes would stay in memory.
template <class T, std::size_t N, class Lane>
RIGCOAT_DETAIL_INLINE constexpr portable_vector<T, N> from_lanes(const Lane& lane) {
    return from_lanes<T>(lane, std::make_index_sequence<N>{});
}

template <class Out, class T, std::size_t N, class Operator>
RIGCOAT_DETAIL_INLINE constexpr portable_vector<Out, N> each_lane(portable_vector<T, N> a,
                                                                  portable_vector<T, N> b, Operator op) {
    return from_lanes<Out, N>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return op(a[i], b[i]); });
}

template <class T, std::size_t N, class Scalar>
RIGCOAT_DETAIL_INLINE constexpr portable_vector<T, N> all_lanes(Scalar x) {
    return from_lanes<T, N>([x](std::size_t /*lane*/) RIGCOAT_DETAIL_LAMBDA { return x; });
}

/// g++ would fuse a product into a sum in some lanes and not in others, and equal vertices would part. So
/// products are hidden from it.
template <char Operator, class V>
RIGCOAT_DETAIL_INLINE constexpr V unfused(V v) {
#if defined(__GNUC__) && defined(__FP_FAST_FMAF)
    if (Operator == '*' && !std::is_constant_evaluated()) __asm__("" : "+m"(v));
#endif
    return v;
}

template <class T>
using mask_lane = std::make_signed_t<std::conditional_t<std::is_floating_point_v<T>, int, T>>;

// Operators cannot be template arguments, so a macro writes each one's three operand forms.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIGCOAT_DETAIL_OPERATOR(op, Out, expression)                                                     \
    template <class T, std::size_t N>                                                                    \
    RIGCOAT_DETAIL_INLINE constexpr auto operator op(portable_vector<T, N> a, portable_vector<T, N> b) { \
        return unfused<#op[0]>(each_lane<Out>(a, b, [](T x, T y) { return expression; }));               \
    }                                                                                                    \
    template <class T, std::size_t N, class Scalar>                                                      \
        requires std::is_arithmetic_v<Scalar>                                                            \
    RIGCOAT_DETAIL_INLINE constexpr auto operator op(portable_vector<T, N> a, Scalar b) {                \
        return a op all_lanes<T, N>(b);                                                                  \
    }                                                                                                    \
    template <class T, std::size_t N, class Scalar>                                                      \
        requires std::is_arithmetic_v<Scalar>                                                            \
    RIGCOAT_DETAIL_INLINE constexpr auto operator op(Scalar a, portable_vector<T, N> b) {                \
        return all_lanes<T, N>(a) op b;                                                                  \
    }
#define RIGCOAT_DETAIL_ARITHMETIC(op)                                                         \
    RIGCOAT_DETAIL_OPERATOR(op, T, x op y)                                                    \
    template <class T, std::size_t N, class Other>                                            \
    RIGCOAT_DETAIL_INLINE constexpr auto& operator op##=(portable_vector<T, N>& a, Other b) { \
        return a = a op b;                                                                    \
    }
#define RIGCOAT_DETAIL_COMPARISON(op) RIGCOAT_DETAIL_OPERATOR(op, mask_lane<T>, x op y ? -1 : 0)
// NOLINTEND(bugprone-macro-parentheses)

RIGCOAT_DETAIL_ARITHMETIC(+)
RIGCOAT_DETAIL_ARITHMETIC(-)
RIGCOAT_DETAIL_ARITHMETIC(*)
RIGCOAT_DETAIL_ARITHMETIC(/)
RIGCOAT_DETAIL_ARITHMETIC(&)
RIGCOAT_DETAIL_ARITHMETIC(|)
RIGCOAT_DETAIL_ARITHMETIC(^)
RIGCOAT_DETAIL_ARITHMETIC(<<)
RIGCOAT_DETAIL_ARITHMETIC(>>)
RIGCOAT_DETAIL_COMPARISON(==)
RIGCOAT_DETAIL_COMPARISON(!=)
RIGCOAT_DETAIL_COMPARISON(<)
RIGCOAT_DETAIL_COMPARISON(<=)
RIGCOAT_DETAIL_COMPARISON(>)
RIGCOAT_DETAIL_COMPARISON(>=)

#undef RIGCOAT_DETAIL_COMPARISON
#undef RIGCOAT_DETAIL_ARITHMETIC
#undef RIGCOAT_DETAIL_OPERATOR

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE constexpr portable_vector<T, N> operator-(portable_vector<T, N> a) {
    return each_lane<T>(a, a, [](T x, T) { return -x; });
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE constexpr portable_vector<T, N> operator~(portable_vector<T, N> a) {
    return each_lane<T>(a, a, [](T x, T) { return ~x; });
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd
