#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "../../skin/detail/groups.hpp"
#include "../vertex.hpp"

// The batch path. Bones are blended a row at a time, and everything after that has a vertex in each lane.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// The sum of the squares of P's diagonal, and of its other entries.
inline std::array<float, 2> stretch_squares(const cor_sheared_bone& bone) noexcept {
    const auto& p = bone.stretch.rows;
    return {p[0][0] * p[0][0] + p[1][1] * p[1][1] + p[2][2] * p[2][2],
            (p[0][1] * p[0][1] + p[1][0] * p[1][0]) + (p[0][2] * p[0][2] + p[2][0] * p[2][0]) +
                (p[1][2] * p[1][2] + p[2][1] * p[2][1])};
}

/// Whether P is further from diagonal than a quarter of what the bounds allow for rounding.
inline bool has_shear(const cor_sheared_bone& bone) noexcept {
    const auto [diagonal, others] = stretch_squares(bone);
    return others > diagonal * 0x1p-38F;
}

/// Whether a bone is a rotation with a positive uniform scale, but for an exporter's rounding. Spec: COR-25.
inline bool is_uniform(const cor_sheared_bone& bone) noexcept {
    const auto& p = bone.stretch.rows;
    const float mean = (p[0][0] + p[1][1] + p[2][2]) * (1.0F / 3);
    const glm::vec3 uneven(p[0][0] - mean, p[1][1] - mean, p[2][2] - mean);
    return mean > 0x1p-30F && glm::dot(uneven, uneven) + stretch_squares(bone)[1] < mean * mean * 0x1p-24F;
}

/// Without `Sheared` it takes only bones for which `has_shear` is false, and gives the same positions for
/// them.
template <bool Sheared>
class cor_kernel {
public:
    /// Turning four vectors for each vertex would cost far more than expanding each bone's matrix once.
    template <class Bone>
    explicit cor_kernel(std::span<const Bone> bones) noexcept {
        for (std::size_t i = 0; i < bones.size() && i < max_palette_size; ++i) {
            const cor_sheared_bone bone = widened(bones[i]);
            const auto& p = bone.stretch.rows;
            entry& e = table_[i];
            const matrix_rows matrix = to_matrix_rows(cor_bone_matrix(bone));
            for (std::size_t row = 0; row < 3; ++row) e.rows[row] = simd::load<f32x4>(&matrix.rows[row]);
            e.rows[3] = f32x4{p[0][0], p[1][1], p[2][2], static_cast<float>(bone_kind(bone))};
            if constexpr (Sheared) {
                const bool kept = has_shear(bone);
                e.rows[4] = kept ? f32x4{p[0][1], p[0][2], p[1][2], 0} : f32x4{};
                e.rows[5] = kept ? f32x4{p[1][0], p[2][0], p[2][1], 0} : f32x4{};
            }
            e.rotation = simd::load<f32x4>(&bone.rotation);
        }
    }

    /// Skins checked input, but for its previous positions.
    void run(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
             normal_rule rule) const noexcept {
        in_groups(out, in,
                  [&](const skin_output& to, const skin_input& from, std::size_t first, std::size_t count) {
                      if (first + count <= offsets.size()) return run_groups(to, from, offsets, rule, count);
                      run_groups(to, from, last_group<cor_offset>(offsets, first).view(), rule, count);
                  });
    }

private:
    using f32x4 = simd::f32x4;
    using f32xn = simd::f32xn;
    using i32xn = simd::i32xn;
    using vec3xn = simd::vec3xn;
    using mat3xn = simd::mat3xn;
    using quad = std::array<f32xn, 4>;

    static constexpr std::size_t row_count = Sheared ? 6 : 4;
    /// Groups that go through each stage together. One group alone is a long chain of dependent steps.
    static constexpr std::size_t stage_groups = 4;

    struct entry {
        /// The matrix's three rows; P's diagonal with the bone's kind; if sheared, the rest of P.
        std::array<f32x4, row_count> rows;
        f32x4 rotation;
    };

    /// A group between the stages.
    struct group {
        quad weights;
        std::array<std::array<std::uint32_t, simd::width>, 4> places;  ///< byte offsets into the table
        std::array<quad, row_count> rows;
        quad rotation;
        bool four;
    };

    /// Spec: WEIGHTS-2, COR-21. A slot without weight takes the leader's bone.
    RIGCOAT_DETAIL_INLINE static void find_bones(group& out, const std::byte* records,
                                                 std::size_t stride) noexcept {
        const auto joints = std::bit_cast<i32xn>(simd::load_pairs(records, stride)[0]);
        const quad q = load_weights(records, stride);
        i32xn leader = joints;
        if (simd::any(q[0] == 0.0F)) [[unlikely]] {
            leader = simd::select(q[2] > 0.0F, joints >> 16, joints >> 24);
            leader = simd::select(q[0] > 0.0F, joints, simd::select(q[1] > 0.0F, joints >> 8, leader));
        }
        simd::unrolled<4>([&](auto slot) RIGCOAT_DETAIL_LAMBDA {
            const i32xn joint =
                slot == 0 ? leader : simd::select(q[slot] > 0.0F, joints >> int{8 * slot}, leader);
            simd::store(&out.places[slot], (joint & 0xFF) * int{sizeof(entry)});
            out.weights[slot] = q[slot] * weight_unit;
        });
        out.four = simd::any(q[2] + q[3] > 0.0F);
    }

    template <std::size_t Slots>
    RIGCOAT_DETAIL_INLINE void blend_bones(group& g) const noexcept {
        const auto bone = [&](std::size_t slot, std::size_t lane) RIGCOAT_DETAIL_LAMBDA {
            return reinterpret_cast<const entry*>(reinterpret_cast<const std::byte*>(&table_) +
                                                  g.places[slot][lane]);
        };
        simd::unrolled<4>([&](auto lane) RIGCOAT_DETAIL_LAMBDA {
            constexpr int i = lane;
            std::array<f32xn, row_count> sum{};
            simd::unrolled<Slots>([&](auto slot) RIGCOAT_DETAIL_LAMBDA {
                const f32xn weight = simd::shuffle_quads<i, i, i, i>(g.weights[slot], g.weights[slot]);
                simd::unrolled<row_count>([&](auto row) RIGCOAT_DETAIL_LAMBDA {
                    const f32xn term = simd::join_quads(
                        lane, [&](std::size_t k) RIGCOAT_DETAIL_LAMBDA { return bone(slot, k)->rows[row]; });
                    sum[row] = slot == 0 ? term * weight : sum[row] + term * weight;
                });
            });
            simd::unrolled<row_count>([&](auto row) RIGCOAT_DETAIL_LAMBDA { g.rows[row][lane] = sum[row]; });
        });
        const auto rotation = [&](std::size_t slot) RIGCOAT_DETAIL_LAMBDA {
            return simd::gather_transposed([&](std::size_t lane)
                                               RIGCOAT_DETAIL_LAMBDA { return &bone(slot, lane)->rotation; });
        };
        const quad leader = rotation(0);
        quad sum{leader[0] * g.weights[0], leader[1] * g.weights[0], leader[2] * g.weights[0],
                 leader[3] * g.weights[0]};
        simd::unrolled<Slots - 1>([&](auto before) RIGCOAT_DETAIL_LAMBDA {
            const quad q = rotation(before + 1);
            const f32xn agreement =
                (q[0] * leader[0] + q[1] * leader[1]) + (q[2] * leader[2] + q[3] * leader[3]);
            const f32xn weight = simd::negated_where(agreement < 0.0F, g.weights[before + 1]);
            simd::unrolled<4>([&](auto i) RIGCOAT_DETAIL_LAMBDA { sum[i] += q[i] * weight; });
        });
        simd::unrolled<4>([&](auto i) RIGCOAT_DETAIL_LAMBDA { g.rotation[i] = sum[i]; });
    }

    /// One blended row, with a vertex in each lane.
    RIGCOAT_DETAIL_INLINE static quad row_of(const group& g, std::size_t row) noexcept {
        quad v{g.rows[row][0], g.rows[row][1], g.rows[row][2], g.rows[row][3]};
        simd::transpose_quads(v[0], v[1], v[2], v[3]);
        return v;
    }

    /// A of COR-22 and COR-24.
    RIGCOAT_DETAIL_INLINE static mat3xn turning(const group& g) noexcept {
        const f32xn x = g.rotation[0], y = g.rotation[1], z = g.rotation[2], w = g.rotation[3];
        const f32xn two = 2.0F / ((x * x + y * y) + (z * z + w * w));
        const f32xn x2 = x * two, y2 = y * two, z2 = z * two;
        const f32xn xx = x2 * x, yy = y2 * y, zz = z2 * z, xy = x2 * y, xz = x2 * z, yz = y2 * z;
        const f32xn wx = x2 * w, wy = y2 * w, wz = z2 * w;
        const quad diagonal = row_of(g, 3);
        const auto stretched = [&](const vec3xn& r) RIGCOAT_DETAIL_LAMBDA {
            if constexpr (Sheared) {
                const quad upper = row_of(g, 4), lower = row_of(g, 5);
                return mat3xn{{diagonal[0], lower[0], lower[1]},
                              {upper[0], diagonal[1], lower[2]},
                              {upper[1], upper[2], diagonal[2]}} *
                       r;
            } else {
                return vec3xn{r.x * diagonal[0], r.y * diagonal[1], r.z * diagonal[2]};
            }
        };
        const mat3xn a{stretched({1.0F - yy - zz, xy - wz, xz + wy}),
                       stretched({xy + wz, 1.0F - xx - zz, yz - wx}),
                       stretched({xz - wy, yz + wx, 1.0F - xx - yy})};

        // The blend of the kinds falls short of +-1 by at least the lightest weight unless they all agree.
        const i32xn mixed = diagonal[3] * diagonal[3] < 1 - weight_unit;
        if (!simd::any(mixed)) [[likely]]
            return a;
        const auto pick = [mixed](const quad& m, const vec3xn& r) RIGCOAT_DETAIL_LAMBDA {
            return vec3xn{simd::select(mixed, m[0], r.x), simd::select(mixed, m[1], r.y),
                          simd::select(mixed, m[2], r.z)};
        };
        return {pick(row_of(g, 0), a.x), pick(row_of(g, 1), a.y), pick(row_of(g, 2), a.z)};
    }

    RIGCOAT_DETAIL_INLINE static vec3xn load_offsets(const std::byte* first, std::size_t stride) noexcept {
        const auto words = simd::generate<simd::u32xn>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
            return simd::load<std::uint32_t>(first + i * stride);
        });
        const auto steps = simd::generate<f32xn>([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
            return cor_steps[simd::load<std::uint8_t>(first + i * stride + 3)];
        });
        const auto axis = [&](int shift) RIGCOAT_DETAIL_LAMBDA {
            return simd::convert<f32xn>(std::bit_cast<i32xn>(words << shift) >> 24);
        };
        return vec3xn{axis(24), axis(16), axis(8)} * steps;
    }

    // The views come by value, so that no store can seem to change them.
    RIGCOAT_DETAIL_FLATTEN void run_groups(const skin_output out, const skin_input in,
                                           const strided<const cor_offset> offsets, normal_rule rule,
                                           std::size_t count) const noexcept {
        std::array<group, stage_groups> groups;  // each stage fills what the next reads
        std::array<mat3xn, stage_groups> turns;
        for (std::size_t start = 0; start < count; start += stage_groups * simd::width) {
            const std::size_t left = (count - start) / simd::width,
                              used = left < stage_groups ? left : stage_groups;
            for (std::size_t i = 0; i < used; ++i) {
                find_bones(groups[i], in.weights.data(start + i * simd::width), in.weights.stride());
            }
            for (std::size_t i = 0; i < used; ++i)
                groups[i].four ? blend_bones<4>(groups[i]) : blend_bones<2>(groups[i]);
            for (std::size_t i = 0; i < used; ++i) turns[i] = turning(groups[i]);
            for (std::size_t i = 0, first = start; i < used; ++i, first += simd::width) {
                const vec3xn offset = load_offsets(offsets.data(first), offsets.stride());
                const vec3xn centre =
                    simd::load_vec3(in.positions.data(first), in.positions.stride()) + offset;
                const auto axis = [&](const quad& m, const vec3xn& a) RIGCOAT_DETAIL_LAMBDA {
                    return dot(vec3xn{m[0], m[1], m[2]}, centre) + (m[3] - dot(a, offset));
                };
                simd::store_vec3(
                    out.positions.data(first), out.positions.stride(),
                    {axis(row_of(groups[i], 0), turns[i].x), axis(row_of(groups[i], 1), turns[i].y),
                     axis(row_of(groups[i], 2), turns[i].z)});
            }
            for (std::size_t i = 0; i < used; ++i)
                write_directions(out, in, start + i * simd::width, turns[i], rule);
        }
    }

    std::array<entry, max_palette_size> table_;  ///< entries past the bones are never read
};

/// Skins checked input, but for its previous positions, by the cheapest code that is right for these bones.
template <class Bone>
void skin_with_bones(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                     std::span<const Bone> bones, normal_rule rule) noexcept {
    bool sheared = false, uniform = rule == normal_rule::per_joint;
    for (const Bone& bone : bones) {
        sheared = sheared || has_shear(widened(bone));
        uniform = uniform && is_uniform(widened(bone));
    }
    if (uniform) rule = normal_rule::blended;
    if constexpr (std::is_same_v<Bone, cor_sheared_bone>) {
        if (sheared) return cor_kernel<true>(bones).run(out, in, offsets, rule);
    }
    cor_kernel<false>(bones).run(out, in, offsets, rule);
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
