#pragma once

#include <array>
#include <cstdint>

#include "../../core/detail/simd.hpp"
#include "../../weights/record.hpp"

// Integrating over the bake's triangles.
namespace rigcoat::inline v1::detail {

/// A triangle in the box round the whole surface, whose longest side is 1. The fourth lanes are 1, 0 and 0,
/// so that a point times a mass carries the mass along.
struct cor_triangle {
    simd::f32x4 corner, edge_s, edge_t;
    double area;
    float size;  ///< the longer of the two edges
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

/// Quadrature points as coordinates along a triangle's two edges from corner 0, with shares of its area.
struct triangle_rule {
    simd::f32x4 s, t, share;
};

/// Four points that integrate cubics exactly, all of positive weight: the product of a Gauss-Jacobi and a
/// Gauss-Legendre pair on the square that collapses onto the triangle.
inline constexpr triangle_rule cubic_rule{{0.15505103F, 0.15505103F, 0.64494897F, 0.64494897F},
                                          {0.17855873F, 0.66639025F, 0.07503111F, 0.28001992F},
                                          {0.31804138F, 0.31804138F, 0.18195862F, 0.18195862F}};

/// Cuts a triangle into `cuts` x `cuts` equal ones and visits the rule's points in each.
template <class Visit>
RIGCOAT_DETAIL_INLINE void for_each_cell(std::uint32_t cuts, Visit&& visit) {
    const float size = 1.0F / static_cast<float>(cuts);
    const simd::f32x4 share = cubic_rule.share * (size * size);
    for (std::uint32_t i = 0; i < cuts; ++i) {
        // Along a row, upright and upturned cells alternate.
        for (std::uint32_t k = 0; k < 2 * (cuts - i) - 1; ++k) {
            const std::uint32_t upturned = k & 1, column = (k + 1) / 2;
            const float edge = upturned != 0 ? -size : size;
            visit(triangle_rule{static_cast<float>(i + upturned) * size + cubic_rule.s * edge,
                                static_cast<float>(column) * size + cubic_rule.t * edge, share});
        }
    }
}

/// One weight of a patch at a rule's points.
RIGCOAT_DETAIL_INLINE simd::f32x4 weight_at(const std::array<std::uint16_t, 3>& corner,
                                            const triangle_rule& at) noexcept {
    const auto first = static_cast<float>(corner[0]);
    return (first + at.s * (corner[1] - first) + at.t * (corner[2] - first)) * weight_unit;
}

}  // namespace rigcoat::inline v1::detail
