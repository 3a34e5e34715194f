#pragma once

#include <array>
#include <cmath>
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

/// Makes a vertex's tangent perpendicular to its new unit normal, if there are tangents. Spec: WELD-44.
inline void square_tangent(strided<glm::vec4> tangents, std::uint32_t vertex, const glm::vec3& n) noexcept {
    if (tangents.empty()) return;
    const glm::vec4 t = tangents[vertex];
    const glm::vec3 flat = glm::vec3(t) - n * (n.x * t.x + n.y * t.y + n.z * t.z);
    const float squared = flat.x * flat.x + flat.y * flat.y + flat.z * flat.z;
    if (squared >= least_normal_sum) tangents.set(vertex, glm::vec4(flat * (1.0F / std::sqrt(squared)), t.w));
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

/// Leaders whose normals were welded now sum to length 2, while those that cancelled are as they were.
RIGCOAT_DETAIL_INLINE bool normals_welded(weld_leaders pair, const seam_stream& normals) noexcept {
    const simd::f32x4 sum = sum_of(pair, normals).sum, squares = sum * sum;
    return squares[0] + squares[1] + squares[3] >= 1.0F;
}

template <bool Normals>
void follow_leaders(std::span<const weld_follower> followers, seam_stream stream) noexcept {
    if (stream.lower.empty()) return;
    for (const weld_follower& follower : followers) {
        if (Normals && !normals_welded(follower.leaders, stream)) continue;
        simd::store_xyz((follower.in_upper ? stream.upper : stream.lower).data(follower.vertex),
                        simd::load_xyz(stream.lower.data(follower.leaders.lower)));
    }
}

/// Runs before the leaders move. Spec: WELD-46.
inline void carry_vertices(std::span<const weld_carried> carried, seam_stream stream) noexcept {
    if (stream.lower.empty()) return;
    for (const auto& [who, share] : carried) {
        const simd::f32x4 apart = simd::load_xyz(stream.upper.data(who.leaders.upper)) -
                                  simd::load_xyz(stream.lower.data(who.leaders.lower));
        std::byte* const at = (who.in_upper ? stream.upper : stream.lower).data(who.vertex);
        simd::store_xyz(at, simd::load_xyz(at) + apart * (share * (who.in_upper ? -0.5F : 0.5F)));
    }
}

/// Spec: WELD-43.
template <bool Normals>
void place_pins(std::span<const weld_pinned> pins, seam_stream stream, strided<glm::vec4> tangents) noexcept {
    if (stream.lower.empty()) return;
    for (const weld_pinned& pin : pins) {
        const auto part = [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
            return simd::load_xyz(stream.lower.data(pin.sources[i])) * pin.weights[i];
        };
        simd::f32x4 sum = part(0) + part(1) + part(2);
        if constexpr (Normals) {
            const simd::f32x4 squares = sum * sum;
            const float squared = squares[0] + squares[1] + squares[3];
            if (!(squared >= least_normal_sum)) continue;
            sum = sum * (1.0F / std::sqrt(squared));
            square_tangent(tangents, pin.vertex, {sum[0], sum[1], sum[3]});
        }
        simd::store_xyz(stream.upper.data(pin.vertex), sum);
    }
}

/// A run with its meshes' streams. The default is an empty one.
struct bound_run {
    seam_stream positions, previous, normals;
    std::span<const weld_leaders> leaders;
    std::span<const weld_follower> followers;
    std::span<const weld_pinned> pins;
    std::span<const weld_carried> carried;
    strided<glm::vec4> lower_tangents, upper_tangents;
};

inline bound_run bind_run(const weld_plan& plan, const weld_run& run, const skin_output& lower,
                          const skin_output& upper) noexcept {
    const auto stream = [&](std::uint16_t flag, strided<glm::vec3> skin_output::* which) {
        return ((run.welds | run.welds / 4) & flag) != 0 ? seam_stream{lower.*which, upper.*which}
                                                         : seam_stream{};
    };
    return {stream(weld_group::positions, &skin_output::positions),
            stream(weld_group::positions, &skin_output::previous_positions),
            stream(weld_group::normals, &skin_output::normals),
            {plan.leaders.data() + run.first_leaders, run.leaders},
            {plan.followers.data() + run.first_follower, run.followers},
            {plan.pins.data() + run.first_pin, run.pins},
            {plan.carried.data() + run.first_carried, run.carried},
            lower.tangents,
            upper.tangents};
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

inline void square_tangents(const bound_run& run) noexcept {
    if (run.normals.lower.empty() || (run.lower_tangents.empty() && run.upper_tangents.empty())) return;
    for (const weld_leaders& pair : run.leaders) {
        const bool repeated = &pair != run.leaders.data() && (&pair - 1)->lower == pair.lower;
        if (repeated || !normals_welded(pair, run.normals)) continue;
        const glm::vec3 normal = run.normals.lower[pair.lower];
        square_tangent(run.lower_tangents, pair.lower, normal);
        square_tangent(run.upper_tangents, pair.upper, normal);
    }
    for (const weld_follower& follower : run.followers) {
        if (normals_welded(follower.leaders, run.normals))
            square_tangent(follower.in_upper ? run.upper_tangents : run.lower_tangents, follower.vertex,
                           run.normals.lower[follower.leaders.lower]);
    }
}

inline void apply_run(const bound_run& run, const bound_run& next) noexcept {
    if (!run.pins.empty()) {
        place_pins<false>(run.pins, run.positions, {});
        place_pins<false>(run.pins, run.previous, {});
        place_pins<true>(run.pins, run.normals, run.upper_tangents);
        return;
    }
    carry_vertices(run.carried, run.positions);
    carry_vertices(run.carried, run.previous);
    weld_stream<false>(run, next, &bound_run::positions);
    weld_stream<false>(run, next, &bound_run::previous);
    weld_stream<true>(run, next, &bound_run::normals);
    square_tangents(run);
    if (run.followers.empty()) return;
    follow_leaders<false>(run.followers, run.positions);
    follow_leaders<false>(run.followers, run.previous);
    follow_leaders<true>(run.followers, run.normals);
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
