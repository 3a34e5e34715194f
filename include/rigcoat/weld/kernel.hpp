#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/simd.hpp"
#include "../skin/streams.hpp"
#include "plan.hpp"

// The loops over one run of a plan. Spec: WELD-16, WELD-17.
namespace rigcoat::inline v1::detail {

/// Normals whose sum has a squared length below this have cancelled, and are left alone. Spec: WELD-17.
inline constexpr float least_normal_sum = 0x1p-12F;

// Twelve bytes move as eight and four. Copied at once they go through the stack, and the load stalls.
RIGCOAT_DETAIL_INLINE simd::f32x4 load_xyz(const std::byte* from) noexcept {
    using halves = simd::vec<std::uint64_t, 2>;
    const auto xy = std::bit_cast<simd::f32x4>(halves{simd::load<std::uint64_t>(from), 0});
    return simd::shuffle<0, 1, 4, 5>(xy, simd::f32x4{simd::load<float>(from + 8), 0.0F, 0.0F, 0.0F});
}

RIGCOAT_DETAIL_INLINE void store_xyz(std::byte* to, simd::f32x4 v) noexcept {
    simd::store(to, std::bit_cast<simd::vec<std::uint64_t, 2>>(v)[0]);
    simd::store(to + 8, v[2]);
}

/// One stream of a run's two meshes. It is empty if the run does not weld it.
struct seam_stream {
    strided<glm::vec3> lower, upper;
};

/// Two leaders and the sum of their values.
struct leader_sum {
    std::byte *lower, *upper;
    simd::f32x4 sum;

    RIGCOAT_DETAIL_INLINE void write(float scale) const noexcept {
        store_xyz(lower, sum * scale);
        store_xyz(upper, sum * scale);
    }
};

RIGCOAT_DETAIL_INLINE leader_sum sum_of(weld_leaders pair, const seam_stream& stream) noexcept {
    std::byte *const a = stream.lower.data(pair.lower), *const b = stream.upper.data(pair.upper);
    return {a, b, load_xyz(a) + load_xyz(b)};
}

/// Four groups, all read before any is written, so that no load waits behind a store and a group may repeat.
template <bool Normals>
RIGCOAT_DETAIL_INLINE void weld_four(const weld_leaders* four, const seam_stream& stream) noexcept {
    const leader_sum a = sum_of(four[0], stream), b = sum_of(four[1], stream);
    const leader_sum c = sum_of(four[2], stream), d = sum_of(four[3], stream);
    auto scale = simd::splat<simd::f32x4>(0.5F);
    if constexpr (Normals) {
        simd::f32x4 x = a.sum, y = b.sum, z = c.sum, w = d.sum;
        simd::transpose_quads(x, y, z, w);
        const simd::f32x4 squared = x * x + y * y + z * z;
        const auto least = simd::splat<simd::f32x4>(least_normal_sum);
        scale = 1.0F / simd::sqrt(simd::greater(squared, least));
        if (const auto sound = squared >= least; simd::any(~sound)) [[unlikely]] {
            if (sound[0] != 0) a.write(scale[0]);
            if (sound[1] != 0) b.write(scale[1]);
            if (sound[2] != 0) c.write(scale[2]);
            if (sound[3] != 0) d.write(scale[3]);
            return;
        }
    }
    a.write(scale[0]);
    b.write(scale[1]);
    c.write(scale[2]);
    d.write(scale[3]);
}

template <bool Normals>
void follow_leaders(std::span<const weld_follower> followers, seam_stream stream) noexcept {
    if (stream.lower.empty()) return;
    for (const weld_follower& follower : followers) {
        if constexpr (Normals) {
            // Leaders that were welded now sum to length 2, while those that cancelled are as they were.
            const simd::f32x4 sum = sum_of(follower.leaders, stream).sum, squares = sum * sum;
            if (!(squares[0] + squares[1] + squares[2] >= 1.0F)) continue;
        }
        store_xyz(follower.in_upper ? stream.upper.data(follower.vertex) : stream.lower.data(follower.vertex),
                  load_xyz(stream.lower.data(follower.leaders.lower)));
    }
}

template <class = void>
void apply_run(const weld_plan& plan, const weld_run& run, const skin_output& lower,
               const skin_output& upper) noexcept {
    const auto stream = [&](std::uint16_t flag, strided<glm::vec3> skin_output::* which) {
        return (run.welds & flag) != 0 ? seam_stream{lower.*which, upper.*which} : seam_stream{};
    };
    const seam_stream positions = stream(weld_group::positions, &skin_output::positions);
    const seam_stream previous = stream(weld_group::positions, &skin_output::previous_positions);
    const seam_stream normals = stream(weld_group::normals, &skin_output::normals);

    // The streams share one loop so that their cache misses overlap.
    const auto leaders = std::span(plan.leaders).subspan(run.first_leaders, run.leaders);
    for (std::size_t i = 0; i < leaders.size(); i += 4) {
        if (!positions.lower.empty()) weld_four<false>(&leaders[i], positions);
        if (!previous.lower.empty()) weld_four<false>(&leaders[i], previous);
        if (!normals.lower.empty()) weld_four<true>(&leaders[i], normals);
    }
    if (run.followers == 0) return;
    const auto followers = std::span(plan.followers).subspan(run.first_follower, run.followers);
    follow_leaders<false>(followers, positions);
    follow_leaders<false>(followers, previous);
    follow_leaders<true>(followers, normals);
}

}  // namespace rigcoat::inline v1::detail
