#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "blend_matrix.hpp"
#include "groups.hpp"
#include "normal_matrices.hpp"

// The batch path of linear skinning. It always blends four slots: real meshes change their count of
// influences every few vertices, so a branch on it costs more than it saves.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Gives the transforms of records whose four joints are all in the palette. Spec: SKIN-1.
class packed_blender {
public:
    static constexpr std::size_t record_size = sizeof(packed_weights);
    using group = std::array<simd::f32xn, 4>;

    /// The palette has at most `max_palette_size` joints.
    explicit packed_blender(matrix_palette palette) noexcept : size_(palette.size()) {
        for (std::size_t i = 0; i < size_; ++i) table_[i] = simd::folded_matrix::of(palette[i], weight_unit);
    }

    /// From now on it blends the same palette's normal matrices. Spec: SKIN-11.
    void take_normal_matrices(matrix_palette palette) noexcept {
        for (std::size_t first = 0; first < size_; first += simd::width) {
            const simd::mat3xn n = normal_columns(joint_columns(palette, first));
            const auto put = [&](std::size_t column, const simd::vec3xn& v) RIGCOAT_DETAIL_LAMBDA {
                simd::scatter_transposed({v.x, v.y, simd::f32xn{}, v.z},
                                         [&](std::size_t i, simd::f32x4 entry) RIGCOAT_DETAIL_LAMBDA {
                                             table_[first + i].columns[column] = entry * weight_unit;
                                         });
            };
            put(0, n.x);
            put(1, n.y);
            put(2, n.z);
        }
    }

    [[nodiscard]] bool is_finite() const noexcept {
        simd::i32x4 not_finite{};
        for (std::size_t i = 0; i < size_; ++i) {
            simd::unrolled<3>([&](auto column) RIGCOAT_DETAIL_LAMBDA {
                not_finite |=
                    (simd::load<simd::i32x4>(&table_[i].columns[column]) & 0x7F800000) == 0x7F800000;
            });
        }
        return !simd::any(not_finite);
    }

    RIGCOAT_DETAIL_INLINE static group decode(const std::byte* records, std::size_t stride) noexcept {
        return load_weights(records, stride);
    }

    template <int I>
    RIGCOAT_DETAIL_INLINE simd::blend_matrix blend(const group& weights, const std::byte* records,
                                                   std::size_t stride) const noexcept {
        return simd::blend_matrix::of<I>(weights, [&](std::size_t slot, std::size_t i) RIGCOAT_DETAIL_LAMBDA {
            return &table_[std::to_integer<std::size_t>(records[i * stride + slot])];
        });
    }

private:
    /// Scaled by one unit of weight, so that the weights need not be. Entries past the palette are never
    /// read.
    std::array<simd::folded_matrix, max_palette_size> table_;
    std::size_t size_;
};

/// What the loop over vertices keeps for the directions, which are finished a group at a time. With
/// `only_normal` it writes no positions.
enum class kept : std::uint8_t { nothing, normal, only_normal, columns };

/// Skins up to 64 vertices in three loops: weights, transforms and directions. The first and last have a
/// vertex in each lane, and being apart keeps the square root off the end of every vertex's chain. `Tight`
/// says that every stream's elements touch, which makes the strides constants.
template <kept Kept, bool Tight, class Blender>
class skin_chunk {
public:
    static constexpr std::size_t most_groups = 64 / simd::width;

    RIGCOAT_DETAIL_INLINE void run(const Blender& blender, const skin_output& out, const skin_input& in,
                                   normal_rule rule, std::size_t first, std::size_t groups) noexcept {
        const std::size_t step = Tight ? Blender::record_size : in.weights.stride();
        const auto records = [&](std::size_t g) RIGCOAT_DETAIL_LAMBDA {
            return in.weights.data() + (first + g * simd::width) * step;
        };
        for (std::size_t g = 0; g < groups; ++g) decoded_[g] = Blender::decode(records(g), step);
        for (std::size_t g = 0; g < groups; ++g) {
            simd::unrolled<4>([&](auto i) RIGCOAT_DETAIL_LAMBDA {
                transform<i>(blender.template blend<i>(decoded_[g], records(g), step), out, in,
                             first + g * simd::width, held_[g]);
            });
        }
        for (std::size_t g = 0; g < groups && Kept != kept::nothing; ++g)
            finish(out, in, rule, first + g * simd::width, held_[g]);
    }

private:
    using held = std::array<std::array<simd::f32xn, 4>, Kept == kept::columns ? 3 : 1>;

    template <class View>
    RIGCOAT_DETAIL_INLINE static std::size_t stride(const View& view) noexcept {
        return Tight ? 12 : view.stride();
    }
    template <class View>
    RIGCOAT_DETAIL_INLINE static auto at(const View& view, std::size_t vertex) noexcept {
        return view.data() + vertex * stride(view);
    }

    template <std::size_t I>
    RIGCOAT_DETAIL_INLINE static void transform(const simd::blend_matrix& m, const skin_output& out,
                                                const skin_input& in, std::size_t first,
                                                held& kept_here) noexcept {
        if constexpr (Kept == kept::normal || Kept == kept::only_normal) {
            const auto normal =
                m.direction(simd::load_spread<I, Tight>(at(in.normals, first), stride(in.normals)));
            if constexpr (Tight) {
                simd::store_result(reinterpret_cast<std::byte*>(&kept_here), 12, I, normal);
            } else {
                kept_here[0][I] = normal;
            }
        } else if constexpr (Kept == kept::columns) {
            kept_here[0][I] = m.x;
            kept_here[1][I] = m.y;
            kept_here[2][I] = m.z;
        }
        if constexpr (Kept != kept::only_normal) {
            simd::store_result(
                at(out.positions, first), stride(out.positions), I,
                m.position(simd::load_spread<I, Tight>(at(in.positions, first), stride(in.positions))));
        }
    }

    RIGCOAT_DETAIL_INLINE static void finish(const skin_output& out, const skin_input& in, normal_rule rule,
                                             std::size_t first, const held& kept_here) noexcept {
        using simd::side_by_side;
        if constexpr (Kept == kept::columns) {
            const simd::vec3xn x = side_by_side(kept_here[0]), y = side_by_side(kept_here[1]),
                               z = side_by_side(kept_here[2]);
            write_directions(out, in, first, {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, rule);
        } else if constexpr (Tight) {
            simd::packed_vec3xn::at(reinterpret_cast<const std::byte*>(&kept_here))
                .unit()
                .put(at(out.normals, first));
        } else {
            simd::store_vec3(at(out.normals, first), stride(out.normals),
                             simd::unit(side_by_side(kept_here[0])));
        }
    }

    std::array<typename Blender::group, most_groups> decoded_;
    std::array<held, most_groups> held_;
};

/// Skins `count` vertices in whole groups. The views come by value, so that no store can seem to change them.
template <kept Kept, bool Tight, class Blender>
RIGCOAT_DETAIL_FLATTEN void skin_groups(const Blender& blender, const skin_output out, const skin_input in,
                                        normal_rule rule, std::size_t count) noexcept {
    skin_chunk<Kept, Tight, Blender> chunk;  // each loop fills what the next reads
    for (std::size_t first = 0; first < count; first += chunk.most_groups * simd::width) {
        const std::size_t left = (count - first) / simd::width;
        chunk.run(blender, out, in, rule, first, left < chunk.most_groups ? left : chunk.most_groups);
    }
}

/// The form of `skin_groups` for these streams.
inline auto choose_skin_loop(const skin_output& out, const skin_input& in, normal_rule rule) noexcept {
    const bool positions = !out.positions.empty(), normals = !out.normals.empty();
    if (!out.tangents.empty() || (normals && rule != normal_rule::blended))
        return skin_groups<kept::columns, false, packed_blender>;
    const bool tight = in.weights.stride() == sizeof(packed_weights) &&
                       (!positions || (in.positions.stride() == 12 && out.positions.stride() == 12)) &&
                       (!normals || (in.normals.stride() == 12 && out.normals.stride() == 12));
    if (!normals)
        return tight ? skin_groups<kept::nothing, true, packed_blender>
                     : skin_groups<kept::nothing, false, packed_blender>;
    if (!positions)
        return tight ? skin_groups<kept::only_normal, true, packed_blender>
                     : skin_groups<kept::only_normal, false, packed_blender>;
    return tight ? skin_groups<kept::normal, true, packed_blender>
                 : skin_groups<kept::normal, false, packed_blender>;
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

/// Writes the streams of `out` that are not empty. The rule is not `per_joint`.
inline void skin_blended(const skin_output& out, const skin_input& in, const packed_blender& blender,
                         bool joints_in_range, normal_rule rule) noexcept {
    const auto loop = choose_skin_loop(out, in, rule);
    const auto run = [&](const skin_output& to, const skin_input& from, std::size_t /*first*/,
                         std::size_t count) { loop(blender, to, from, rule, count); };
    if (joints_in_range && blender.is_finite()) return in_groups(out, in, run);
    // A slot without weight could read past the table or meet a NaN, so the kernel gets copies that cannot.
    std::array<packed_weights, 256> copies;
    for (std::size_t first = 0; first < in.weights.size(); first += copies.size()) {
        const std::size_t size =
            in.weights.size() - first < copies.size() ? in.weights.size() - first : copies.size();
        for (std::size_t i = 0; i < size; ++i) copies[i] = without_stray_joints(in.weights[first + i]);
        const auto part = [&](auto all) {
            return all.size() == in.weights.size() ? all.subview(first, size) : decltype(all)();
        };
        in_groups(out.subview(first, size),
                  {std::span(copies).first(size), part(in.positions), part(in.normals), part(in.tangents)},
                  run);
    }
}

/// Skins checked input with one palette, but for its previous positions. `joints_in_range` is what
/// `all_joints_in_range` said.
inline void skin_packed(const skin_output& out, const skin_input& in, matrix_palette palette,
                        bool joints_in_range, normal_rule rule) noexcept {
    if (palette.size() > max_palette_size) palette = palette.first(max_palette_size);
    packed_blender blender(palette);
    if (rule != normal_rule::per_joint) return skin_blended(out, in, blender, joints_in_range, rule);
    if (out.normals.empty() || !any_stretched(palette))
        return skin_blended(out, in, blender, joints_in_range, normal_rule::blended);
    skin_blended({.positions = out.positions, .tangents = out.tangents}, in, blender, joints_in_range,
                 normal_rule::blended);
    blender.take_normal_matrices(palette);
    skin_blended({.normals = out.normals}, in, blender, joints_in_range, normal_rule::blended);
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
