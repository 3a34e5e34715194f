#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "../core/axes.hpp"
#include "../core/detail/bits.hpp"
#include "../core/status.hpp"
#include "map.hpp"

// Map space is (u, v, h): metres from the avatar's origin, right-handed, with h up. It moves and turns with
// the avatar.
namespace rigcoat::inline v1 {

namespace detail {
/// What a frame holds until it is given an axis.
inline constexpr auto no_up_axis = static_cast<up_axis>(2);

[[nodiscard]] inline bool is_z_up(up_axis up) noexcept {
    assert((up == up_axis::y || up == up_axis::z) && "say which axis is up, as make_shelter_frame does");
    return up == up_axis::z;
}
}  // namespace detail

/// A vector of a Y-up or Z-up space along the map's axes. Spec: SHELTER-5.
[[nodiscard]] inline glm::vec3 to_map_axes(const glm::vec3& v, up_axis up) noexcept {
    return detail::is_z_up(up) ? v : glm::vec3(v.x, -v.z, v.y);
}

[[nodiscard]] inline glm::vec3 from_map_axes(const glm::vec3& v, up_axis up) noexcept {
    return detail::is_z_up(up) ? v : glm::vec3(v.x, v.z, -v.y);
}

/// Where an avatar stands in some outer space, usually the world. Spec: SHELTER-5.
struct shelter_frame {
    glm::vec3 position{0.0F};         ///< of the avatar's origin
    glm::vec2 heading{1.0F, 0.0F};    ///< the cosine and sine of the yaw, counter-clockwise seen from above
    up_axis up = detail::no_up_axis;  ///< must be given; using a frame without it asserts
};

[[nodiscard]] inline shelter_frame make_shelter_frame(const glm::vec3& position, float yaw_radians,
                                                      up_axis up) noexcept {
    return {position, {std::cos(yaw_radians), std::sin(yaw_radians)}, up};
}

/// A direction, such as a normal or the rain's velocity, in map space.
[[nodiscard]] inline glm::vec3 to_map_direction(const shelter_frame& frame, const glm::vec3& v) noexcept {
    const glm::vec3 a = to_map_axes(v, frame.up);
    const glm::vec2 h = frame.heading;
    return {h.x * a.x + h.y * a.y, h.x * a.y - h.y * a.x, a.z};
}

/// A point in map space. The position is subtracted first, so precision does not fall far from the origin.
[[nodiscard]] inline glm::vec3 to_map_point(const shelter_frame& frame, const glm::vec3& p) noexcept {
    return to_map_direction(frame, p - frame.position);
}

[[nodiscard]] inline glm::vec3 from_map_direction(const shelter_frame& frame, const glm::vec3& v) noexcept {
    const glm::vec2 h = frame.heading;
    return from_map_axes({h.x * v.x - h.y * v.y, h.y * v.x + h.x * v.y, v.z}, frame.up);
}

[[nodiscard]] inline glm::vec3 from_map_point(const shelter_frame& frame, const glm::vec3& p) noexcept {
    return from_map_direction(frame, p) + frame.position;
}

/// The slant of a map for rain with this velocity in map space: how far a drop drifts along u and v while it
/// falls a metre, limited to 1 (45 degrees). Rain that is not falling gives no slant. Spec: SHELTER-6.
[[nodiscard]] inline glm::vec2 shelter_slant(const glm::vec3& velocity) noexcept {
    if (!detail::is_finite(velocity) || velocity.z >= 0.0F) return {0.0F, 0.0F};
    const double u = velocity.x, v = velocity.y;
    const double fall = (std::max)({-double{velocity.z}, std::sqrt(u * u + v * v), 0x1p-149});
    return {static_cast<float>(u / fall), static_cast<float>(v / fall)};
}

struct shelter_coverage_options {
    float margin_m = 0.1F;        ///< kept free round the bounds
    std::uint32_t max_level = 2;  ///< the cap on the side, from 0 to 3: 10 m
    /// For a wind map, whose slant spreads the avatar sideways.
    glm::vec2 slant{0.0F};
};

struct shelter_coverage {
    std::uint32_t level = 0;
    /// Part of the avatar is outside the capped map or its height range. What is beside or below the map
    /// shelters nothing, and what is above it is flattened against its top.
    bool clipped = false;
    /// The remedy: 1, or the scale that would make the avatar fit an upright map.
    float fitting_scale = 1.0F;
};

namespace detail {
/// How many metres to lower the floor by, for bounds in height units. The top matters more than the bottom.
[[nodiscard]] constexpr std::uint32_t lowering_for(std::int64_t bottom, std::int64_t top,
                                                   std::uint32_t current) noexcept {
    const auto origin = [](std::uint32_t metres) { return origin_height({.level = 4 * metres}); };
    const auto holds_bottom = [&](std::uint32_t metres) { return bottom + origin(metres) >= 1; };
    const auto holds_top = [&](std::uint32_t metres) { return top + origin(metres) <= 65535; };
    constexpr std::uint32_t most = max_shelter_level / 4;
    if (current <= most && holds_bottom(current) && holds_top(current)) return current;
    std::uint32_t metres = 0;
    while (metres < most && !holds_bottom(metres) && holds_top(metres + 1)) ++metres;
    return metres;
}
}  // namespace detail

/// The least level that holds an avatar's bounds in avatar space, attachments included, wherever its origin
/// is. Given the `current` level, the side shrinks only once the bounds fit with a fifth to spare, and the
/// floor stays while they fit, so a swinging prop does not resample the map. Fails on bounds that are not
/// finite or options out of range. Spec: SHELTER-7.
[[nodiscard]] inline result<shelter_coverage> fit_shelter_coverage(
    const glm::vec3& low, const glm::vec3& high, up_axis up, std::uint32_t current = 0,
    const shelter_coverage_options& options = {}) noexcept {
    if (!detail::is_finite(options.margin_m) || options.margin_m < 0.0F || options.margin_m > 1.0F)
        return status{errc::invalid_option, "margin_m must be from 0 to 1"};
    if (options.max_level > 3) return status{errc::invalid_option, "max_level must be 0 to 3"};
    const glm::vec2 slant = options.slant;
    if (!detail::is_finite(glm::vec3(slant, 0.0F)) ||
        (std::max)(std::abs(slant.x), std::abs(slant.y)) >= 2.0F)
        return status{errc::invalid_option, "slant must be within 2 along each axis"};
    if (!detail::is_finite(low) || !detail::is_finite(high))
        return status{errc::not_finite, "the avatar's bounds are not finite"};

    const glm::vec3 a = to_map_axes(low, up), b = to_map_axes(high, up);
    const float reach = (std::max)({std::abs(a.x), std::abs(a.y), std::abs(b.x), std::abs(b.y)});
    const float top = (std::max)(a.z, b.z), bottom = (std::min)(a.z, b.z);

    const std::int64_t margin = detail::to_fixed(options.margin_m, 13);
    // The slant's length is taken, so that turning does not change the level.
    const std::int64_t su = detail::to_fixed(slant.x, 12), sv = detail::to_fixed(slant.y, 12);
    const auto from_pivot = [](float h) { return std::abs(std::int64_t{detail::to_fixed(h, 13)} - 8192); };
    const std::int64_t drift = detail::isqrt(static_cast<std::uint64_t>(su * su + sv * sv)) *
                                   (std::max)(from_pivot(top), from_pivot(bottom)) >>
                               12;
    const std::int64_t need = detail::to_fixed(reach, 13) + margin + drift;
    const auto half_side = [](std::uint32_t level) { return std::int64_t{10240} << level; };
    shelter_coverage out;
    while (out.level < options.max_level &&
           (out.level < current % 4 ? 5 * need > 4 * half_side(out.level) : need > half_side(out.level)))
        ++out.level;
    out.clipped = need > half_side(out.level);

    const auto limit = [&out](float extent, std::int64_t room) {
        if (detail::to_fixed(extent, 13) <= room) return;
        out.clipped = true;
        const double scale = static_cast<double>(room) * 0x1p-13 / double{extent};
        out.fitting_scale = (std::min)(out.fitting_scale, static_cast<float>(scale));
    };
    limit(reach, half_side(out.level) - margin);
    out.level +=
        4 * detail::lowering_for(detail::to_fixed(bottom, 13), detail::to_fixed(top, 13), current / 4);
    const std::int32_t origin = detail::origin_height({.level = out.level});
    limit(top, 65535 - origin);
    limit(-bottom, origin - 1);
    return out;
}

}  // namespace rigcoat::inline v1
