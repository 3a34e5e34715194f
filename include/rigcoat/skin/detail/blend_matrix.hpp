#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <glm/mat4x4.hpp>

#include "../../core/detail/lanes.hpp"

// One vertex in each quad of a wide vector: vertex i of a group, and i + 4 if the group has eight. A result
// is (x, y, anything, z), as `store_xyz` takes it.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd {

/// Vertex I's x, y and z, each in every lane of its quad. It reads nothing outside the group's elements.
template <std::size_t I, bool Tight>
RIGCOAT_DETAIL_INLINE vec3xn load_spread(const std::byte* first, std::size_t stride) noexcept {
    const auto at = [&](auto read) RIGCOAT_DETAIL_LAMBDA {
        return join_quads(I, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return read(first + i * stride); });
    };
    if constexpr (Tight) {
        constexpr int x = I == 3 ? 1 : 0;
        const f32xn v = at([](const std::byte* from) { return load<f32x4>(from - 4 * x); });
        return {spread<x>(v), spread<x + 1>(v), spread<x + 2>(v)};
    } else {
        const f32xn xy = at([](const std::byte* from) {
            return std::bit_cast<f32x4>(vec<std::uint64_t, 2>{load<std::uint64_t>(from), 0});
        });
        const f32xn z = at([](const std::byte* from) { return splat<f32x4>(load<float>(from + 8)); });
        return {spread<0>(xy), spread<1>(xy), z};
    }
}

/// Writes the result for vertex `i` of a group.
RIGCOAT_DETAIL_INLINE void store_result(std::byte* first, std::size_t stride, std::size_t i,
                                        f32xn v) noexcept {
    store_xyz(first + i * stride, shuffle<0, 1, 2, 3>(v, v));
    if constexpr (width == 8)
        store_xyz(first + (i + 4) * stride, shuffle<width - 4, width - 3, width - 2, width - 1>(v, v));
}

/// Four results as one vertex in each lane.
RIGCOAT_DETAIL_INLINE vec3xn side_by_side(std::array<f32xn, 4> v) noexcept {
    transpose_quads(v[0], v[1], v[2], v[3]);
    return {v[0], v[1], v[3]};
}

/// The three columns of a transform's linear part, each with a component of the translation in its spare
/// lane: a quarter less to blend than four columns.
struct alignas(64) folded_matrix {
    std::array<f32x4, 3> columns;

    RIGCOAT_DETAIL_INLINE static folded_matrix of(const glm::mat4& m, float scale) noexcept {
        const auto t = load<f32x4>(&m[3]);
        return {{shuffle<0, 1, 4, 2>(load<f32x4>(&m[0]), t) * scale,
                 shuffle<0, 1, 5, 2>(load<f32x4>(&m[1]), t) * scale,
                 shuffle<0, 1, 6, 2>(load<f32x4>(&m[2]), t) * scale}};
    }
};

/// A folded matrix in each quad.
struct blend_matrix {
    f32xn x, y, z;

    /// The sum over four slots of `*matrix(slot, vertex)` times the slot's weight. Spec: SKIN-1.
    template <int I, class Matrix>
    RIGCOAT_DETAIL_INLINE static blend_matrix of(const std::array<f32xn, 4>& weights,
                                                 Matrix matrix) noexcept {
        blend_matrix sum;
        unrolled<4>([&](auto slot) RIGCOAT_DETAIL_LAMBDA {
            const auto term = [&](std::size_t column) RIGCOAT_DETAIL_LAMBDA {
                return spread<I>(weights[slot]) * join_quads(I, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                           return matrix(slot, i)->columns[column];
                       });
            };
            if constexpr (slot == 0) {
                sum = {term(0), term(1), term(2)};
            } else {
                sum = {sum.x + term(0), sum.y + term(1), sum.z + term(2)};
            }
        });
        return sum;
    }

    [[nodiscard]] RIGCOAT_DETAIL_INLINE f32xn direction(const vec3xn& v) const noexcept {
        return x * v.x + y * v.y + z * v.z;
    }

    [[nodiscard]] RIGCOAT_DETAIL_INLINE f32xn position(const vec3xn& v) const noexcept {
        return (x * v.x + y * v.y) +
               (z * v.z + shuffle_quads<0, 1, 6, 6>(shuffle_quads<2, 6, 3, 7>(x, y), z));
    }
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd
