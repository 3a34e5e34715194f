#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "blend_matrix.hpp"
#include "groups.hpp"

// The batch path of linear skinning. It always blends four slots: real meshes change their count of
// influences every few vertices, so a branch on it costs more than it saves.
namespace rigcoat::inline v1::detail {

/// Gives the transform of a record whose four joints are all in the palette. Spec: SKIN-1.
class packed_blender {
public:
    explicit packed_blender(matrix_palette palette) noexcept {
        for (std::size_t i = 0; i < palette.size() && i < max_palette_size; ++i) {
            table_[i] = simd::blend_matrix::of(palette[i]) * simd::splat<simd::f32xn>(weight_unit);
        }
    }

    RIGCOAT_DETAIL_INLINE simd::blend_matrix operator()(const std::byte* record) const noexcept {
        using simd::f32xn;
        // WEIGHTS-2, in floats, which hold these integers exactly.
        const f32xn stored = widen(simd::load<std::uint64_t>(record + 2));
        const f32xn q0 = simd::spread<1>(stored), rest = float{weight_total} - q0;
        const f32xn q1 = simd::lesser(simd::spread<2>(stored), rest), left = rest - q1;
        const f32xn q2 = simd::lesser(simd::spread<3>(stored), left);
        const auto joint = [&](std::size_t slot) -> const auto& {
            return table_[std::to_integer<std::size_t>(record[slot])];
        };
        return joint(0) * q0 + joint(1) * q1 + joint(2) * q2 + joint(3) * (left - q2);
    }

private:
    /// Four u16 as floats, in each quad.
    RIGCOAT_DETAIL_INLINE static simd::f32xn widen(std::uint64_t halves) noexcept {
        using namespace simd;
        using u16xn = vec<std::uint16_t, 2 * width>;
#if RIGCOAT_DETAIL_SIMD && defined(__AVX2__)
        const auto v = std::bit_cast<u16xn>(splat<vec<std::uint64_t, 4>>(halves));
        return convert<f32xn>(std::bit_cast<i32xn>(
            shuffle<0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9, 25, 10, 26, 11, 27>(v, u16xn{})));
#else
        const auto v = std::bit_cast<u16xn>(vec<std::uint64_t, 2>{halves, 0});
        return convert<f32xn>(std::bit_cast<i32xn>(shuffle<0, 8, 1, 9, 2, 10, 3, 11>(v, u16xn{})));
#endif
    }

    /// Scaled by one unit of weight, so that the weights need not be. Entries past the palette are never
    /// read.
    std::array<simd::blend_matrix, max_palette_size> table_;
};

/// What the loop over vertices keeps for the directions, which are finished a group at a time.
enum class kept : std::uint8_t { nothing, normal, columns };

// The views come by value, so that no store can seem to change them.
template <kept Kept, class Blender>
RIGCOAT_DETAIL_FLATTEN void skin_groups(const Blender& blend, const skin_output out, const skin_input in,
                                        normal_rule rule, std::size_t count) noexcept {
    using simd::f32x4;
    // Finishing directions in a loop of their own keeps the square root off the end of every vertex's chain.
    constexpr std::size_t chunk = 64;
    std::array<std::array<f32x4, Kept == kept::columns ? 3 : 1>, chunk> held;
    for (std::size_t first = 0; first < count; first += chunk) {
        const std::size_t size = count - first < chunk ? count - first : chunk;
        for (std::size_t i = 0; i < size; ++i) {
            const simd::blend_matrix m = blend(in.weights.data(first + i));
            const f32x4 posed = m.position(in.positions.data(first + i));
            if constexpr (Kept == kept::normal) held[i][0] = m.direction(in.normals.data(first + i));
            if constexpr (Kept == kept::columns) held[i] = m.columns();
            simd::store(out.positions.data(first + i), std::bit_cast<simd::vec<std::uint64_t, 2>>(posed)[0]);
            simd::store(out.positions.data(first + i) + 8, posed[2]);
        }
        for (std::size_t i = 0; i < size && Kept != kept::nothing; i += simd::width) {
            const auto lanes_of = [&](std::size_t which) RIGCOAT_DETAIL_LAMBDA {
                return simd::gather_transposed([&](std::size_t lane) { return &held[i + lane][which]; });
            };
            const auto x = lanes_of(0);
            if constexpr (Kept == kept::columns) {
                const auto y = lanes_of(1), z = lanes_of(2);
                write_directions(out, in, first + i,
                                 {{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}}, rule);
            } else {
                simd::store_vec3(out.normals.data(first + i), out.normals.stride(),
                                 simd::unit({x[0], x[1], x[2]}));
            }
        }
    }
}

/// Skins checked input, but for its previous positions.
template <class Blender>
void skin_batched(const Blender& blend, const skin_output& out, const skin_input& in,
                  normal_rule rule) noexcept {
    const bool general = !out.tangents.empty() || (!out.normals.empty() && rule != normal_rule::blended);
    const auto run = general               ? skin_groups<kept::columns, Blender>
                     : out.normals.empty() ? skin_groups<kept::nothing, Blender>
                                           : skin_groups<kept::normal, Blender>;
    in_groups(out, in, [&](const skin_output& to, const skin_input& from, auto /*view*/, std::size_t count) {
        run(blend, to, from, rule, count);
    });
}

inline bool is_finite(matrix_palette palette) noexcept {
    simd::i32x4 not_finite{};
    for (const glm::mat4& m : palette) {
        simd::unrolled<4>([&](auto column) {
            not_finite |= (simd::load<simd::i32x4>(&m[glm::length_t{column}]) & 0x7F800000) == 0x7F800000;
        });
    }
    return !simd::any(not_finite);
}

/// The same record with every slot on a weighted joint.
inline packed_weights without_stray_joints(packed_weights record) noexcept {
    const auto q = integer_weights(record);
    const std::uint8_t weighted = record.joints[q[0] != 0 ? 0 : q[1] != 0 ? 1 : q[2] != 0 ? 2 : 3];
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] == 0) record.joints[slot] = weighted;
    }
    return record;
}

/// Skins checked input with one palette. `joints_in_range` is what `all_joints_in_range` said.
inline void skin_packed(const skin_output& out, const skin_input& in, matrix_palette palette,
                        bool joints_in_range, normal_rule rule) noexcept {
    const packed_blender blend(palette);
    if (joints_in_range && is_finite(palette)) return skin_batched(blend, out, in, rule);
    // A slot without weight could read past the table or meet a NaN, so the kernel gets copies that cannot.
    std::array<packed_weights, 256> copies;
    for (std::size_t first = 0; first < in.weights.size(); first += copies.size()) {
        const std::size_t size =
            in.weights.size() - first < copies.size() ? in.weights.size() - first : copies.size();
        for (std::size_t i = 0; i < size; ++i) copies[i] = without_stray_joints(in.weights[first + i]);
        const auto part = [&](auto all) {
            return all.size() == in.weights.size() ? all.subview(first, size) : decltype(all)();
        };
        skin_batched(blend, out.subview(first, size),
                     {std::span(copies).first(size), part(in.positions), part(in.normals), part(in.tangents)},
                     rule);
    }
}

}  // namespace rigcoat::inline v1::detail
