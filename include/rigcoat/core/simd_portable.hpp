#pragma once

#include <cstddef>
#include <type_traits>

#include "version.hpp"

namespace rigcoat::inline v1::detail::simd {

/// Stands in for a compiler vector type, with the same operators.
template <class T, std::size_t N>
struct portable_vector {
    T lane[N];

    constexpr T& operator[](std::size_t i) noexcept { return lane[i]; }
    constexpr T operator[](std::size_t i) const noexcept { return lane[i]; }
};

template <class Out, class T, std::size_t N, class Operator>
constexpr portable_vector<Out, N> each_lane(portable_vector<T, N> a, portable_vector<T, N> b, Operator op) {
    portable_vector<Out, N> out{};
    for (std::size_t i = 0; i < N; ++i) out[i] = static_cast<Out>(op(a[i], b[i]));
    return out;
}

template <class T, std::size_t N, class Scalar>
constexpr portable_vector<T, N> all_lanes(Scalar x) {
    portable_vector<T, N> out{};
    for (T& lane : out.lane) lane = static_cast<T>(x);
    return out;
}

template <class T>
using mask_lane = std::make_signed_t<std::conditional_t<std::is_floating_point_v<T>, int, T>>;

// Operators cannot be template arguments, so a macro writes each one's three operand forms.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIGCOAT_DETAIL_OPERATOR(op, Out, expression)                               \
    template <class T, std::size_t N>                                              \
    constexpr auto operator op(portable_vector<T, N> a, portable_vector<T, N> b) { \
        return each_lane<Out>(a, b, [](T x, T y) { return expression; });          \
    }                                                                              \
    template <class T, std::size_t N, class Scalar>                                \
        requires std::is_arithmetic_v<Scalar>                                      \
    constexpr auto operator op(portable_vector<T, N> a, Scalar b) {                \
        return a op all_lanes<T, N>(b);                                            \
    }                                                                              \
    template <class T, std::size_t N, class Scalar>                                \
        requires std::is_arithmetic_v<Scalar>                                      \
    constexpr auto operator op(Scalar a, portable_vector<T, N> b) {                \
        return all_lanes<T, N>(a) op b;                                            \
    }
#define RIGCOAT_DETAIL_ARITHMETIC(op)                                   \
    RIGCOAT_DETAIL_OPERATOR(op, T, x op y)                              \
    template <class T, std::size_t N, class Other>                      \
    constexpr auto& operator op##=(portable_vector<T, N>& a, Other b) { \
        return a = a op b;                                              \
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
constexpr portable_vector<T, N> operator-(portable_vector<T, N> a) {
    return each_lane<T>(a, a, [](T x, T) { return -x; });
}

template <class T, std::size_t N>
constexpr portable_vector<T, N> operator~(portable_vector<T, N> a) {
    return each_lane<T>(a, a, [](T x, T) { return ~x; });
}

}  // namespace rigcoat::inline v1::detail::simd
