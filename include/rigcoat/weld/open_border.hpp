#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "../core/version.hpp"

namespace rigcoat::inline v1 {

/// Why a border that lies near another mesh is not joined to it. Spec: WELD-42.
enum class weld_open_reason : std::uint8_t {
    no_border,       ///< it lies over the other surface, which goes on under it, as skin does under clothes
    layered,         ///< the other border runs beside it, and its surface lies on the same side
    weights_differ,  ///< by more than twice `max_weight_distance`, on average
    taken,           ///< the other border is joined to a nearer one
    too_far,         ///< they never touch or cross, or the gap between them is too wide
    angled,          ///< the surfaces do not continue each other, and touch too little for a hard edge
    partial,         ///< they run together for a stretch that does not end on shared vertices
    crowded,         ///< it is one of too many loops in one place, or too large a loop
    blocked,         ///< it is on a seam, which here would need too large a group or turn a triangle over
};

[[nodiscard]] constexpr const char* name_of(weld_open_reason reason) noexcept {
    constexpr std::array names{"no_border", "layered", "weights_differ", "taken",  "too_far",
                               "angled",    "partial", "crowded",        "blocked"};
    const auto at = static_cast<std::size_t>(reason);
    return at < names.size() ? names[at] : "unknown";
}

/// A connected stretch of one mesh's border that stays open near another mesh. Spec: WELD-42.
struct weld_open_border {
    std::uint32_t mesh = 0;
    std::uint32_t vertex = 0;      ///< where the gap is widest
    std::uint32_t other_mesh = 0;  ///< the nearest along most of it
    std::uint32_t edges = 0;       ///< how many of its edges lie near another mesh
    float gap_m = 0;               ///< their greatest distance from another surface, at rest
    float least_gap_m = 0;
    weld_open_reason reason = weld_open_reason::no_border;

    friend constexpr bool operator==(const weld_open_border&, const weld_open_border&) = default;
};

}  // namespace rigcoat::inline v1
