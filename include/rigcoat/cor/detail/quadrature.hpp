#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../../core/detail/simd.hpp"
#include "../../weights/record.hpp"

// Integrating over the bake's triangles.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Four floats as the bake stores them, which is the same under any vector flags.
struct alignas(16) stored_quad {
    std::array<float, 4> lanes{};
};

RIGCOAT_DETAIL_INLINE simd::f32x4 vector_from(const stored_quad& stored) noexcept {
    return std::bit_cast<simd::f32x4>(stored);
}

RIGCOAT_DETAIL_INLINE stored_quad quad_from(simd::f32x4 lanes) noexcept {
    return std::bit_cast<stored_quad>(lanes);
}

/// A triangle in the box round the whole surface, whose longest side is 1. The fourth lanes are 1, 0 and 0,
/// so that a point times a mass carries the mass along.
struct cor_triangle {
    stored_quad corner, edge_s, edge_t;
    double area;
    float size_m;  ///< the longest edge
};

/// A triangle, with one pair of joints' weights at its corners.
struct cor_patch {
    std::uint32_t triangle;
    std::array<std::uint16_t, 3> u, v;
};

[[nodiscard]] constexpr std::uint32_t most_of(const std::array<std::uint16_t, 3>& w) noexcept {
    const std::uint32_t two = w[0] > w[1] ? w[0] : w[1];
    return two > w[2] ? two : w[2];
}

/// The most that either weight changes across a patch, in units of 1/65535.
[[nodiscard]] constexpr std::uint32_t weight_range(const cor_patch& patch) noexcept {
    const auto range = [](const std::array<std::uint16_t, 3>& w) {
        const std::uint32_t two = w[0] < w[1] ? w[0] : w[1];
        return most_of(w) - (two < w[2] ? two : w[2]);
    };
    const std::uint32_t u = range(patch.u), v = range(patch.v);
    return u > v ? u : v;
}

/// The mean of u v over a patch.
[[nodiscard]] constexpr double mean_product(const cor_patch& patch) noexcept {
    const auto &u = patch.u, &v = patch.v;
    const std::int64_t twelve_times = std::int64_t{u[0]} * v[0] + std::int64_t{u[1]} * v[1] +
                                      std::int64_t{u[2]} * v[2] +
                                      std::int64_t{u[0] + u[1] + u[2]} * (v[0] + v[1] + v[2]);
    return static_cast<double>(twelve_times) * (1.0 / 12 / weight_total / weight_total);
}

/// Four quadrature points, as coordinates along a triangle's two edges from corner 0, with shares of its
/// area. A rule is a list of these, padded with points that have no share.
struct rule_points {
    stored_quad s, t, share;
};

struct gauss_point {
    double at = 0, share = 0;
};

/// Gauss's rule on [0, 1], under a density that is even or that falls linearly to 0 at 1. Its points are the
/// roots of the Legendre or Jacobi polynomial, found from the largest down by Newton's method.
template <std::size_t Order>
constexpr std::array<gauss_point, Order> gauss_rule(bool falling) noexcept {
    std::array<gauss_point, Order> rule{};
    double x = 1;
    for (std::size_t root = 0; root < Order; ++root) {
        for (double step = 1; step > 1e-12;) {
            double value = 1, slope = 0, value_before = 0, slope_before = 0, norm = 1, squares = 0;
            for (std::size_t degree = 0; degree < Order; ++degree) {
                const auto n = static_cast<double>(degree);
                const double a = x - (falling ? 0.5 - 0.5 / ((2 * n + 1) * (2 * n + 3)) : 0.5);
                const double b =
                    (falling ? n * (n + 1) / ((2 * n + 1) * (2 * n + 1)) : n * n / (4 * n * n - 1)) / 4;
                if (degree > 0) norm *= b;
                squares += value * value / norm;
                const double next = a * value - b * value_before;
                const double next_slope = value + a * slope - b * slope_before;
                value_before = value;
                slope_before = slope;
                value = next;
                slope = next_slope;
            }
            rule[root] = {x, 1 / squares};
            for (std::size_t found = 0; found < root; ++found) slope -= value / (x - rule[found].at);
            step = value / slope;
            x -= step;
        }
        x -= 0.01;
    }
    return rule;
}

/// Exact to degree 2 Order - 1: the product of two Gauss rules on the square that collapses onto the
/// triangle.
template <std::size_t Order>
inline constexpr auto product_rule = [] {
    const auto down = gauss_rule<Order>(true), across = gauss_rule<Order>(false);
    std::array<rule_points, (Order * Order + 3) / 4> rule{};
    for (std::size_t i = 0; i < Order * Order; ++i) {
        const gauss_point s = down[i / Order], t = across[i % Order];
        rule[i / 4].s.lanes[i % 4] = static_cast<float>(s.at);
        rule[i / 4].t.lanes[i % 4] = static_cast<float>((1 - s.at) * t.at);
        rule[i / 4].share.lanes[i % 4] = static_cast<float>(s.share * t.share);
    }
    return rule;
}();

/// Radon's rule, which is exact to degree 5 with seven points where the product takes nine.
inline constexpr auto radon_rule = [] {
    constexpr float root = 3.87298335F;  // of 15
    constexpr float a = (6 - root) / 21, b = (6 + root) / 21, of_a = (155 - root) / 1200,
                    of_b = (155 + root) / 1200;
    return std::array{
        rule_points{
            {{a, a, 1 - 2 * a, 1.0F / 3}}, {{a, 1 - 2 * a, a, 1.0F / 3}}, {{of_a, of_a, of_a, 0.225F}}},
        rule_points{{{b, b, 1 - 2 * b, 0}}, {{b, 1 - 2 * b, b, 0}}, {{of_b, of_b, of_b, 0}}}};
}();

/// Where on the similarity's kernel a sum is accurate: about its peak, or as far out as COR-11 looks.
enum class cor_reach : std::uint8_t { peak, tail };

/// A rule, and by reach the weight range up to which it integrates a patch to about a part in 2,000.
struct graded_rule {
    std::span<const rule_points> points;
    std::array<float, 2> most_range;
    /// Part of the error is a share of the triangle's own size, so each metre of that adds this share to its
    /// range.
    float per_m;
};

inline constexpr std::array<graded_rule, 6> graded_rules{{{product_rule<2>, {1400, 400}, 8},
                                                          {radon_rule, {7000, 1800}, 1.5F},
                                                          {product_rule<4>, {13000, 3800}, 1},
                                                          {product_rule<5>, {19000, 6500}, 1},
                                                          {product_rule<6>, {25000, 10000}, 1},
                                                          {product_rule<8>, {35000, 17000}, 1}}};

/// Whether the kernel changes so little across a patch that its points can go in as one, at their mean.
[[nodiscard]] constexpr bool is_one_point(std::uint32_t range, float size_m, cor_reach reach) noexcept {
    const float steepness = static_cast<float>(range) * (reach == cor_reach::peak ? 1.0F : 5.0F);
    return steepness < 400 && steepness * size_m < 3;
}

/// Visits (s, t, share) for the points of the cheapest rule that will do, four at a time. Past the finest
/// rule's range, the triangle is cut into equal cells.
template <class Visit>
RIGCOAT_DETAIL_INLINE void for_each_point(std::uint32_t range, float size_m, cor_reach reach, Visit&& visit) {
    const auto column = static_cast<std::size_t>(reach);
    const float counted_m = size_m < 0.6F ? size_m : 0.6F;
    std::uint32_t cuts = 1;
    std::size_t grade = 0;
    while (static_cast<float>(range) * (1 + graded_rules[grade].per_m * counted_m) >
           graded_rules[grade].most_range[column] * static_cast<float>(cuts)) {
        if (++grade < graded_rules.size()) continue;
        grade = 0;
        ++cuts;
    }
    const std::span<const rule_points> rule = graded_rules[grade].points;
    if (cuts == 1) {
        for (const rule_points& at : rule) visit(vector_from(at.s), vector_from(at.t), vector_from(at.share));
        return;
    }
    const float size = 1.0F / static_cast<float>(cuts);
    for (std::uint32_t i = 0; i < cuts; ++i) {
        // Along a row, upright and upturned cells alternate.
        for (std::uint32_t k = 0; k < 2 * (cuts - i) - 1; ++k) {
            const std::uint32_t upturned = k & 1, along = (k + 1) / 2;
            const float edge = upturned != 0 ? -size : size;
            for (const rule_points& at : rule) {
                visit(static_cast<float>(i + upturned) * size + vector_from(at.s) * edge,
                      static_cast<float>(along) * size + vector_from(at.t) * edge,
                      vector_from(at.share) * (size * size));
            }
        }
    }
}

/// One weight of a patch, as a function of four points' (s, t).
RIGCOAT_DETAIL_INLINE auto weight_across(const std::array<std::uint16_t, 3>& corner) noexcept {
    const auto lanes = [](int units) RIGCOAT_DETAIL_LAMBDA {
        return simd::splat<simd::f32x4>(static_cast<float>(units) * weight_unit);
    };
    return [first = lanes(corner[0]), per_s = lanes(corner[1] - corner[0]),
            per_t = lanes(corner[2] - corner[0])](simd::f32x4 s, simd::f32x4 t)
               RIGCOAT_DETAIL_LAMBDA { return first + s * per_s + t * per_t; };
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
