#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/detail/bits.hpp"
#include "../rule.hpp"

// The rule that decides whether two points weld.
namespace rigcoat::inline v1::detail {

/// The options as the integers that decide, and as the shaders take them. Spec: WELD-8.
struct weld_rule {
    std::int32_t max_distance = 0;         ///< grid units
    std::int32_t max_weight_distance = 0;  ///< weight units
    std::int32_t dominant_margin = 0;      ///< weight units
    std::int32_t layer_dot = 0;            ///< 2^-28
    std::int32_t smooth_dot = 0;           ///< 2^-28
};

inline constexpr int weld_grid_bits = 20;
inline constexpr int weld_direction_bits = 14;
inline constexpr std::int32_t weld_direction_one = 1 << weld_direction_bits;
inline constexpr std::int32_t weld_distance_limit = 1 << 14;

constexpr std::int32_t limit_direction(std::int32_t x) noexcept {
    return x < -weld_direction_one ? -weld_direction_one : x > weld_direction_one ? weld_direction_one : x;
}

/// Limiting the components keeps the sum within 32 bits for every bit pattern. Spec: WELD-1.
constexpr std::int32_t direction_dot(const weld_direction& a, const weld_direction& b) noexcept {
    std::int32_t sum = 0;
    for (std::size_t k = 0; k < 3; ++k) sum += limit_direction(a[k]) * limit_direction(b[k]);
    return sum;
}

constexpr bool same_direction(const weld_direction& a, const weld_direction& b) noexcept {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/// How alike normals must be where more than they say that a seam is smooth: 79 degrees by default.
/// Spec: WELD-24.
constexpr std::int64_t loose_smooth_dot(const weld_rule& rule) noexcept {
    const std::int64_t dot = (1 << 28) - std::int64_t{6} * ((1 << 28) - rule.smooth_dot);
    return dot < 1 << 14 ? 1 << 14 : dot;
}

/// Mixes a grid position and one more word, so that the high bits depend on all of them.
constexpr std::uint64_t hash_position(const weld_position& p, std::uint64_t extra) noexcept {
    const auto word = [](std::int32_t x) { return std::uint64_t{static_cast<std::uint32_t>(x)}; };
    const std::uint64_t sum = word(p[0]) * 0x9E3779B97F4A7C15U + word(p[1]) * 0xC2B2AE3D27D4EB4FU +
                              word(p[2]) * 0x165667B19E3779F9U + extra;
    return (sum ^ (sum >> 29)) * 0xBF58476D1CE4E5B9U;
}

/// The squared distance, or more than any rule allows where that would not fit 32 bits.
constexpr std::int32_t squared_gap(const weld_position& a, const weld_position& b) noexcept {
    std::int64_t sum = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::int64_t gap = std::int64_t{a[k]} - b[k];
        if (gap > weld_distance_limit || gap < -weld_distance_limit) return 0x7FFFFFFF;
        sum += gap * gap;
    }
    return static_cast<std::int32_t>(sum);
}

/// The least weight of a dominant joint. It is at least 1, since unused slots name joint 0.
constexpr std::int32_t dominant_floor(const skeleton_weights& w, std::int32_t margin) noexcept {
    std::int32_t least = 1;
    for (const std::int32_t weight : w.weights) least = weight - margin > least ? weight - margin : least;
    return least;
}

constexpr bool share_dominant_joint(const skeleton_weights& a, const skeleton_weights& b,
                                    std::int32_t margin) noexcept {
    const std::int32_t floor_a = dominant_floor(a, margin), floor_b = dominant_floor(b, margin);
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t k = 0; k < 4; ++k) {
            if (a.joints[i] == b.joints[k] && a.weights[i] >= floor_a && b.weights[k] >= floor_b) return true;
        }
    }
    return false;
}

/// Fails with `invalid_option`, naming the option that is outside its range. Spec: WELD-8.
constexpr result<weld_rule> make_weld_rule(const weld_options& options = {}) noexcept {
    const weld_rule rule{to_fixed(options.max_distance_m, weld_grid_bits),
                         to_fixed(options.max_weight_distance, 16), to_fixed(options.dominant_margin, 16),
                         to_fixed(options.layer_cosine, 28), to_fixed(options.smooth_cosine, 28)};
    const struct {
        std::int32_t value, low, high;
        const char* message;
    } ranges[] = {
        {rule.max_distance, 0, weld_distance_limit, "max_distance_m must be from 0 to 1/64"},
        {rule.max_weight_distance, 0, 1 << 16, "max_weight_distance must be from 0 to 1"},
        {rule.dominant_margin, 0, 1 << 16, "dominant_margin must be from 0 to 1"},
        {rule.layer_dot, -(1 << 28), 1 << 29, "layer_cosine must be from -1 to 2"},
        {rule.smooth_dot, 1 << 14, 1 << 29, "smooth_cosine must be from 2^-14 to 2"},
    };
    for (const auto& range : ranges) {
        if (range.value < range.low || range.value > range.high)
            return status{errc::invalid_option, range.message};
    }
    return rule;
}

/// The similarity rule, for a rule from `make_weld_rule`. It is symmetric and exact. Spec: WELD-9.
[[nodiscard]] constexpr weld_verdict compare_weld_points(const weld_point& a, const weld_point& b,
                                                         const weld_rule& rule) noexcept {
    if (a.avatar != b.avatar) return weld_verdict::other_avatar;
    if (a.mesh == b.mesh) return weld_verdict::same_mesh;
    if (squared_gap(a.position, b.position) > rule.max_distance * rule.max_distance)
        return weld_verdict::too_far;
    if (weight_distance(a.weights, b.weights) > static_cast<std::uint32_t>(rule.max_weight_distance))
        return weld_verdict::weights_differ;
    if (!share_dominant_joint(a.weights, b.weights, rule.dominant_margin))
        return weld_verdict::dominant_differs;
    if (direction_dot(a.outward, b.outward) >= rule.layer_dot) return weld_verdict::layered;
    return weld_verdict::similar;
}

}  // namespace rigcoat::inline v1::detail
