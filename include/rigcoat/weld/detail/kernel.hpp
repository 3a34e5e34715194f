#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../../core/detail/lanes.hpp"
#include "../../skin/streams.hpp"
#include "plan.hpp"

// The loops over one run of a plan. Spec: WELD-16, WELD-17.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Normals whose sum has a squared length below this have cancelled, and are left alone. Spec: WELD-17.
inline constexpr float least_normal_sum = 0x1p-12F;

/// One stream of a run's two meshes. It is empty if the run does not weld it.
struct seam_stream {
    strided<glm::vec3> lower, upper;
};

/// Two leaders and the sum of their values.
struct leader_sum {
    std::byte *lower, *upper;
    simd::f32x4 sum;

    RIGCOAT_DETAIL_INLINE void write(float scale) const noexcept {
        simd::store_xyz(lower, sum * scale);
        simd::store_xyz(upper, sum * scale);
    }
};

RIGCOAT_DETAIL_INLINE leader_sum sum_of(weld_leaders pair, const seam_stream& stream) noexcept {
    std::byte *const a = stream.lower.data(pair.lower), *const b = stream.upper.data(pair.upper);
    return {a, b, simd::load_xyz(a) + simd::load_xyz(b)};
}

/// Four groups, all read before any is written, so that no load waits behind a store and a group may repeat.
template <bool Normals>
RIGCOAT_DETAIL_INLINE void weld_four(const weld_leaders* four, const seam_stream& stream) noexcept {
    const leader_sum a = sum_of(four[0], stream), b = sum_of(four[1], stream);
    const leader_sum c = sum_of(four[2], stream), d = sum_of(four[3], stream);
    auto scale = simd::splat<simd::f32x4>(0.5F);
    if constexpr (Normals) {
        simd::f32x4 x = a.sum, y = b.sum, y_again = c.sum, z = d.sum;
        simd::transpose_quads(x, y, y_again, z);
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
            if (!(squares[0] + squares[1] + squares[3] >= 1.0F)) continue;
        }
        simd::store_xyz(
            follower.in_upper ? stream.upper.data(follower.vertex) : stream.lower.data(follower.vertex),
            simd::load_xyz(stream.lower.data(follower.leaders.lower)));
    }
}

/// A run with its meshes' streams. The default is an empty one.
struct bound_run {
    seam_stream positions, previous, normals;
    std::span<const weld_leaders> leaders;
    std::span<const weld_follower> followers;
};

inline bound_run bind_run(const weld_plan& plan, const weld_run& run, const skin_output& lower,
                          const skin_output& upper) noexcept {
    const auto stream = [&](std::uint16_t flag, strided<glm::vec3> skin_output::* which) {
        return (run.welds & flag) != 0 ? seam_stream{lower.*which, upper.*which} : seam_stream{};
    };
    return {stream(weld_group::positions, &skin_output::positions),
            stream(weld_group::positions, &skin_output::previous_positions),
            stream(weld_group::normals, &skin_output::normals),
            {plan.leaders.data() + run.first_leaders, run.leaders},
            {plan.followers.data() + run.first_follower, run.followers}};
}

/// One stream of a run. Seams lie scattered and out of the cache, so it also fetches every other group of the
/// next run: neighbours mostly share a cache line.
template <bool Normals>
RIGCOAT_DETAIL_FLATTEN void weld_stream(const bound_run& run, const bound_run& next,
                                        seam_stream bound_run::* which) noexcept {
    const seam_stream now = run.*which, then = next.*which;
    if (now.lower.empty()) return;
    const auto leaders = run.leaders, ahead = next.leaders;
    const std::size_t fetched = then.lower.empty() ? 0 : ahead.size();
    const auto fetch = [&](weld_leaders pair) RIGCOAT_DETAIL_LAMBDA {
        simd::prefetch(then.lower.data(pair.lower));
        simd::prefetch(then.upper.data(pair.upper));
    };
    for (std::size_t i = 0; i < leaders.size(); i += 4) {
        if (i < fetched) {
            fetch(ahead[i]);
            fetch(ahead[i + 2]);
        }
        weld_four<Normals>(&leaders[i], now);
    }
}

inline void apply_run(const bound_run& run, const bound_run& next) noexcept {
    weld_stream<false>(run, next, &bound_run::positions);
    weld_stream<false>(run, next, &bound_run::previous);
    weld_stream<true>(run, next, &bound_run::normals);
    if (run.followers.empty()) return;
    follow_leaders<false>(run.followers, run.positions);
    follow_leaders<false>(run.followers, run.previous);
    follow_leaders<true>(run.followers, run.normals);
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
