#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "../weights/distance.hpp"

namespace rigcoat::inline v1 {

namespace detail {
/// A position on the weld's grid, in units of 2^-20 m. Spec: WELD-1.
using weld_position = std::array<std::int32_t, 3>;
/// A direction in units of 2^-14. The fourth element is zero. Spec: WELD-1.
using weld_direction = std::array<std::int16_t, 4>;
}  // namespace detail

/// The thresholds of the weld. Spec: WELD-8.
struct weld_options {
    float max_distance_m = 0.0002F;      ///< at rest; 0 to 1/64
    float max_weight_distance = 0.125F;  ///< half the L1 difference by skeleton joint; 0 to 1
    float dominant_margin = 0.0625F;     ///< a joint this close to the heaviest is dominant too; 0 to 1
    float layer_cosine = 0.707F;         ///< borders that face alike from here up are layers; -1 to 2
    float smooth_cosine = 0.866F;        ///< rest normals that agree from here up are averaged; 2^-14 to 2

    friend constexpr bool operator==(const weld_options&, const weld_options&) = default;
};

/// A place on a mesh's open border, in 40 bytes. Spec: WELD-7.
struct weld_point {
    detail::weld_position position{};
    detail::weld_direction outward{};  ///< along the surface, away from it
    skeleton_weights weights{};
    std::uint16_t mesh = 0;
    std::uint16_t avatar = 0;

    friend constexpr bool operator==(const weld_point&, const weld_point&) = default;
};
static_assert(sizeof(weld_point) == 40);

/// Whether two points weld, or the first reason why not. Spec: WELD-9, WELD-10, WELD-12.
enum class weld_verdict : std::uint32_t {  // stored as a word
    similar,
    other_avatar,
    same_mesh,
    too_far,
    weights_differ,
    dominant_differs,  ///< they share no dominant joint
    layered,           ///< their surfaces lie on the same side of the border
    crowded,           ///< the point's cell holds too many points to search
    group_full,        ///< similar, but their groups together would be too large
    group_conflict,    ///< similar, but other points of their groups are not
};

/// The verdict as the specification spells it.
[[nodiscard]] constexpr const char* name_of(weld_verdict verdict) noexcept {
    constexpr std::array names{"similar",        "other_avatar",     "same_mesh", "too_far",
                               "weights_differ", "dominant_differs", "layered",   "crowded",
                               "group_full",     "group_conflict"};
    const auto at = static_cast<std::size_t>(verdict);
    return at < names.size() ? names[at] : "unknown";
}

/// Two near points by their ids, `first` the lower, or a crowded point named twice. Spec: WELD-11.
struct weld_pair {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    weld_verdict verdict = weld_verdict::similar;

    friend constexpr bool operator==(const weld_pair&, const weld_pair&) = default;
};
static_assert(sizeof(weld_pair) == 12);

}  // namespace rigcoat::inline v1
