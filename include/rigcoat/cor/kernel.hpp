#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "../skin/lanes.hpp"
#include "vertex.hpp"

// The batch path. Bones are blended a row at a time, and everything after that has a vertex in each lane.
namespace rigcoat::inline v1::detail {

template <class Bone>
class cor_kernel {
public:
    /// Turning four vectors for each vertex would cost far more than expanding each bone's matrix once.
    explicit cor_kernel(std::span<const Bone> bones) noexcept {  // NOLINT(*-member-init): see `table_`
        for (std::size_t i = 0; i < bones.size() && i < max_palette_size; ++i) {
            const cor_sheared_bone bone = widened(bones[i]);
            const auto& p = bone.stretch.rows;
            const auto kind = static_cast<float>(bone_kind(bone));
            entry& e = table_[i];
            const matrix_rows matrix = to_matrix_rows(to_matrix(bone));
            for (std::size_t row = 0; row < 3; ++row) e.rows[row] = simd::load<f32x4>(&matrix.rows[row]);
            e.rows[3] = f32x4{p[0][0], p[1][1], p[2][2], kind};
            if constexpr (sheared) {
                e.rows[4] = f32x4{p[0][1], p[0][2], p[1][2], 0};
                e.rows[5] = f32x4{p[1][0], p[2][0], p[2][1], 0};
            }
            e.rotation = simd::load<f32x4>(&bone.rotation);
        }
    }

    /// Skins checked input, but for its previous positions.
    void run(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
             normal_rule rule) const noexcept {
        const std::size_t whole = in.weights.size() / simd::width * simd::width;
        run_groups(out, in, offsets, rule, whole);
        // Each vertex that is left fills every lane, so its bits do not depend on where in a mesh it is, and
        // duplicates along a seam cannot part.
        for (std::size_t i = whole; i < in.weights.size(); ++i) {
            const auto one = [i]<class T>(strided<T> all) {
                return all.size() > i ? strided<T>(all.data(i), simd::width, 0) : strided<T>();
            };
            run_groups({one(out.positions), one(out.normals), one(out.tangents)},
                       {one(in.weights), one(in.positions), one(in.normals), one(in.tangents)}, one(offsets),
                       rule, simd::width);
        }
    }

private:
    using f32x4 = simd::f32x4;
    using f32xn = simd::f32xn;
    using i32xn = simd::i32xn;
    using vec3xn = simd::vec3xn;
    using mat3xn = simd::mat3xn;
    using quad = std::array<f32xn, 4>;

    static constexpr bool sheared = std::is_same_v<Bone, cor_sheared_bone>;
    static constexpr std::size_t row_count = sheared ? 6 : 4;

    struct entry {
        /// The matrix's three rows; P's diagonal with the bone's kind; if sheared, the rest of P.
        std::array<f32x4, row_count> rows;
        f32x4 rotation;
    };

    struct slots {
        quad weights;
        std::array<std::array<std::uint32_t, simd::width>, 4> places;  ///< byte offsets into the table
        bool four;                                                     ///< some lane weights slot 2 or 3
    };

    struct blend {
        std::array<quad, row_count> rows;
        quad rotation;
    };

    /// Spec: WEIGHTS-2, COR-21. A slot without weight takes the leader's bone.
    RIGCOAT_DETAIL_INLINE static void load_slots(slots& out, const std::byte* records,
                                                 std::size_t stride) noexcept {
        const auto words = simd::load_pairs(records, stride);
        const auto joints = std::bit_cast<i32xn>(words[0]), pair = std::bit_cast<i32xn>(words[1]);
        const auto third = simd::generate<i32xn>(
            [&](std::size_t i) { return std::int32_t{simd::load<std::uint16_t>(records + i * stride + 8)}; });
        quad q;
        q[0] = simd::convert<f32xn>(pair & 0xFFFF);
        q[1] = simd::lesser(simd::convert<f32xn>((pair >> 16) & 0xFFFF), float{weight_total} - q[0]);
        const f32xn left = float{weight_total} - q[0] - q[1];
        q[2] = simd::lesser(simd::convert<f32xn>(third), left);
        q[3] = left - q[2];
        out.four = simd::any(left > 0.0F);

        i32xn leader = joints;
        if (simd::any(q[0] == 0.0F)) [[unlikely]] {
            leader = simd::select(q[2] > 0.0F, joints >> 16, joints >> 24);
            leader = simd::select(q[0] > 0.0F, joints, simd::select(q[1] > 0.0F, joints >> 8, leader));
        }
        simd::unrolled<4>([&](auto slot) {
            const i32xn joint =
                slot == 0 ? leader : simd::select(q[slot] > 0.0F, joints >> int{8 * slot}, leader);
            simd::store(&out.places[slot], (joint & 0xFF) * int{sizeof(entry)});
            out.weights[slot] = q[slot] * weight_unit;
        });
    }

    template <std::size_t Slots>
    RIGCOAT_DETAIL_INLINE void blend_bones(blend& out, const slots& in) const noexcept {
        const auto bone = [&](std::size_t slot, std::size_t lane) {
            return reinterpret_cast<const entry*>(reinterpret_cast<const std::byte*>(&table_) +
                                                  in.places[slot][lane]);
        };
        simd::unrolled<4>([&](auto lane) {
            constexpr int i = lane;
            simd::unrolled<Slots>([&](auto slot) {
                const f32xn weight = simd::shuffle_quads<i, i, i, i>(in.weights[slot], in.weights[slot]);
                simd::unrolled<row_count>([&](auto row) {
                    const f32xn term =
                        simd::join_quads(lane, [&](std::size_t k) { return bone(slot, k)->rows[row]; });
                    out.rows[row][lane] = slot == 0 ? term * weight : out.rows[row][lane] + term * weight;
                });
            });
        });
        const auto rotation = [&](std::size_t slot) {
            return simd::gather_transposed([&](std::size_t lane) { return &bone(slot, lane)->rotation; });
        };
        const quad leader = rotation(0);
        simd::unrolled<4>([&](auto i) { out.rotation[i] = leader[i] * in.weights[0]; });
        simd::unrolled<Slots - 1>([&](auto before) {
            const quad q = rotation(before + 1);
            const f32xn agreement =
                (q[0] * leader[0] + q[1] * leader[1]) + (q[2] * leader[2] + q[3] * leader[3]);
            const f32xn weight = simd::negated_where(agreement < 0.0F, in.weights[before + 1]);
            simd::unrolled<4>([&](auto i) { out.rotation[i] += q[i] * weight; });
        });
    }

    /// A of COR-22.
    RIGCOAT_DETAIL_INLINE static mat3xn turning(const blend& b) noexcept {
        const f32xn x = b.rotation[0], y = b.rotation[1], z = b.rotation[2], w = b.rotation[3];
        const f32xn two = 2.0F / ((x * x + y * y) + (z * z + w * w));
        const f32xn x2 = x * two, y2 = y * two, z2 = z * two;
        const f32xn xx = x2 * x, yy = y2 * y, zz = z2 * z, xy = x2 * y, xz = x2 * z, yz = y2 * z;
        const f32xn wx = x2 * w, wy = y2 * w, wz = z2 * w;
        const auto stretched = [&b](const vec3xn& r) -> vec3xn {
            const quad& diagonal = b.rows[3];
            if constexpr (sheared) {
                const quad &upper = b.rows[4], &lower = b.rows[5];
                return mat3xn{{diagonal[0], lower[0], lower[1]},
                              {upper[0], diagonal[1], lower[2]},
                              {upper[1], upper[2], diagonal[2]}} *
                       r;
            } else {
                return {r.x * diagonal[0], r.y * diagonal[1], r.z * diagonal[2]};
            }
        };
        return {stretched({1.0F - yy - zz, xy - wz, xz + wy}), stretched({xy + wz, 1.0F - xx - zz, yz - wx}),
                stretched({xz - wy, yz + wx, 1.0F - xx - yy})};
    }

    RIGCOAT_DETAIL_INLINE static vec3xn load_offsets(const std::byte* first, std::size_t stride) noexcept {
        const auto words = simd::generate<simd::u32xn>(
            [&](std::size_t i) { return simd::load<std::uint32_t>(first + i * stride); });
        const auto steps = simd::generate<f32xn>(
            [&](std::size_t i) { return cor_steps[simd::load<std::uint8_t>(first + i * stride + 3)]; });
        const auto axis = [&](int shift) {
            return simd::convert<f32xn>(std::bit_cast<i32xn>(words << shift) >> 24);
        };
        return vec3xn{axis(24), axis(16), axis(8)} * steps;
    }

    // The views come by value, so that no store can seem to change them.
    RIGCOAT_DETAIL_FLATTEN void run_groups(const skin_output out, const skin_input in,
                                           const strided<const cor_offset> offsets, normal_rule rule,
                                           std::size_t count) const noexcept {
        for (std::size_t first = 0; first < count; first += simd::width) {
            slots used;  // NOLINT(*-member-init): filled whole, like `b`
            blend b;     // NOLINT(*-member-init)
            load_slots(used, in.weights.data(first), in.weights.stride());
            used.four ? blend_bones<4>(b, used) : blend_bones<2>(b, used);
            simd::unrolled<row_count>([&](auto i) {
                simd::transpose_quads(b.rows[i][0], b.rows[i][1], b.rows[i][2], b.rows[i][3]);
            });
            const auto row = [&b](std::size_t i) { return vec3xn{b.rows[i][0], b.rows[i][1], b.rows[i][2]}; };
            const mat3xn linear{row(0), row(1), row(2)};

            // The blend of the kinds falls short of ±1 by at least the lightest weight unless they all agree.
            mat3xn a = turning(b);
            const i32xn mixed = b.rows[3][3] * b.rows[3][3] < 1 - weight_unit;
            if (simd::any(mixed)) [[unlikely]] {
                const auto pick = [mixed](const vec3xn& m, const vec3xn& r) {
                    return vec3xn{simd::select(mixed, m.x, r.x), simd::select(mixed, m.y, r.y),
                                  simd::select(mixed, m.z, r.z)};
                };
                a = {pick(linear.x, a.x), pick(linear.y, a.y), pick(linear.z, a.z)};
            }

            const vec3xn offset = load_offsets(offsets.data(first), offsets.stride());
            const vec3xn centre = simd::load_vec3(in.positions.data(first), in.positions.stride()) + offset;
            const vec3xn moved = linear * centre, arm = a * offset;
            simd::store_vec3(out.positions.data(first), out.positions.stride(),
                             {moved.x - arm.x + b.rows[0][3], moved.y - arm.y + b.rows[1][3],
                              moved.z - arm.z + b.rows[2][3]});
            write_directions(out, in, first, a, rule);
        }
    }

    /// Spec: COR-25.
    RIGCOAT_DETAIL_INLINE static void write_directions(const skin_output& out, const skin_input& in,
                                                       std::size_t first, const mat3xn& a,
                                                       normal_rule rule) noexcept {
        const auto handed = [&a](f32xn v) {
            return simd::negated_where(dot(a.x, cross(a.y, a.z)) < 0.0F, v);
        };
        if (!out.normals.empty()) {
            const vec3xn n = simd::load_vec3(in.normals.data(first), in.normals.stride());
            const vec3xn turned = rule == normal_rule::blended
                                      ? a * n
                                      : mat3xn{cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)} * n *
                                            handed(simd::splat<f32xn>(1.0F));
            simd::store_vec3(out.normals.data(first), out.normals.stride(), simd::unit(turned));
        }
        if (!out.tangents.empty()) {
            const quad t =
                simd::gather_transposed([&](std::size_t i) { return in.tangents.data(first + i); });
            const vec3xn turned = simd::unit(a * vec3xn{t[0], t[1], t[2]});
            simd::scatter_transposed(
                {turned.x, turned.y, turned.z, handed(t[3])},
                [&](std::size_t i, f32x4 v) { simd::store(out.tangents.data(first + i), v); });
        }
    }

    std::array<entry, max_palette_size> table_;  ///< entries past the bones are never read
};

}  // namespace rigcoat::inline v1::detail
