#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <glm/vec3.hpp>

#include "../core/detail/bits.hpp"
#include "rules.hpp"

namespace rigcoat::inline v1 {

/// What is happening to one avatar this frame.
struct snow_weather {
    float snowfall = 1.0F;  ///< from 0 to 1
    float open_sky = 1.0F;  ///< 0 under the world's roofs and trees, 1 in the open
    /// A point of the avatar as it is drawn, in world space. Take the chest, so that a shaking body counts.
    /// A sudden jump, as when the world's origin shifts, does not.
    glm::vec3 position{0.0F};
    bool indoors = false;
    bool teleported = false;  ///< since the last frame
    float thaw = 0.0F;        ///< warm air: from 0 to 1 of the indoor rate, wherever the avatar is
};

/// What the ticks that have fallen due do to a field, as amounts. Any bit pattern is safe. Spec: SNOW-18.
struct snow_step {
    std::uint32_t ticks = 0;
    std::uint32_t clear = 0;       ///< not 0 after a teleport
    std::uint32_t deposit = 0;     ///< depth units
    std::uint32_t melt = 0;        ///< depth units
    std::uint32_t under_melt = 0;  ///< depth units
    std::uint32_t creep = 0;       ///< depth units
    std::uint32_t slide = 0;       ///< 65536ths
    std::uint32_t shed = 0;        ///< 65536ths

    /// Whether there is anything to do.
    [[nodiscard]] constexpr bool due() const noexcept { return ticks != 0 || clear != 0; }

    friend constexpr bool operator==(const snow_step&, const snow_step&) = default;
};

/// One avatar's time, place and speed at its last tick, and the weather that it has been through. Start from
/// the default, and keep it whether or not the avatar has a map. Spec: SNOW-15.
struct snow_clock {
    std::uint64_t microseconds = 0;
    std::array<std::int32_t, 3> position{};  ///< 2^-12 m
    std::array<std::int32_t, 3> velocity{};  ///< 2^-12 m/s
    /// Clear `has_position` in a copy that is for another avatar, so that the way between them is no move.
    bool has_position = false, has_velocity = false;
    std::uint32_t melt_left = 0;  ///< depth units of melting that would clear the deepest snow there can be
    std::array<std::int32_t, 3> seen_velocity{};  ///< what the positions gave, believed or not
    std::array<std::uint16_t, 8> gauges{};        ///< the depths on surfaces that hold 1/8 to 8/8 of the most
    snow_step missed{};                           ///< the steps that no map has had
    std::uint32_t held_back = 0;                  ///< depth units that a walker's new map is still to get
    std::uint32_t fallen_since = 0;               ///< depth units that fell after `missed` first lost snow

    /// Whether the steps have melted all that they let fall, so that the map can be freed without reading it
    /// back. Snow that goes on piling up as it melts may leave a trace.
    [[nodiscard]] constexpr bool melted() const noexcept { return melt_left == 0; }
};

namespace detail {

/// Snow ticks at 16 Hz, whatever the frame rate. Spec: SNOW-15.
inline constexpr std::uint64_t snow_tick_microseconds = 62500;

[[nodiscard]] constexpr std::uint64_t length_between(const std::array<std::int32_t, 3>& a,
                                                     const std::array<std::int32_t, 3>& b) noexcept {
    std::uint64_t square = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::int64_t apart = std::int64_t{a[k]} - b[k];
        square += static_cast<std::uint64_t>(apart) * static_cast<std::uint64_t>(apart);
    }
    return isqrt(square);
}

/// Updates the clock's velocity, and returns the share that one tick sheds. Spec: SNOW-17, SNOW-41.
inline std::uint64_t snow_shedding(snow_clock& clock, const std::array<std::int32_t, 3>& position,
                                   std::uint64_t elapsed, std::uint64_t ticks,
                                   const snow_rules& rules) noexcept {
    std::array<std::int32_t, 3> seen{};
    for (std::size_t k = 0; k < 3; ++k) {
        const std::int64_t moved = std::int64_t{position[k]} - clock.position[k];
        const auto speed = static_cast<std::int32_t>(
            (std::min)(static_cast<std::uint64_t>(moved < 0 ? -moved : moved) * 1'000'000 / elapsed,
                       std::uint64_t{1} << 20));
        seen[k] = moved < 0 ? -speed : speed;
    }
    // No body gains 16 m/s at once, or strays 32 m from its course, unless the next tick bears it out.
    const std::uint64_t most =
        (std::min)(std::uint64_t{16} << 12, (std::uint64_t{32'000'000} << 12) / elapsed);
    const std::uint64_t change = length_between(seen, clock.velocity);
    const bool jumped = change > most && length_between(seen, clock.seen_velocity) > most;
    const std::uint64_t acceleration = clock.has_velocity && !jumped ? change * 16 / ticks : 0;
    // A runner whose game was paused has strayed from its course too, but it has not been running.
    if (!jumped || length_between(seen, {}) < length_between(clock.velocity, {})) clock.velocity = seen;
    clock.seen_velocity = seen;
    clock.has_velocity = !jumped;

    const auto ramp = [&rules](std::uint64_t x, std::uint64_t start, std::uint64_t full) -> std::uint64_t {
        if (x <= start) return 0;
        return x >= full ? rules.shed_rate : rules.shed_rate * (x - start) / (full - start);
    };
    return (std::max)(ramp(length_between(clock.velocity, {}), rules.shed_speed_start, rules.shed_speed_full),
                      ramp(acceleration, rules.shed_acceleration_start, rules.shed_acceleration_full));
}

[[nodiscard]] constexpr std::uint32_t gauge_cap(const snow_rules& rules, std::size_t gauge) noexcept {
    return rules.max_depth * static_cast<std::uint32_t>(gauge + 1) / 8;
}

/// What a step leaves of a depth on a still surface. Spec: SNOW-42.
[[nodiscard]] constexpr std::uint32_t gauge_after(std::uint32_t depth, std::uint32_t cap,
                                                  const snow_step& step) noexcept {
    const std::uint32_t fallen = (std::min)(depth + step.deposit, cap);
    return (fallen - (std::min)(fallen, step.melt)) * (65536 - step.shed) >> 16;
}

}  // namespace detail

/// Call this every frame, or less often, with a steady clock's time. However many ticks have fallen due, they
/// come back as one step, so a long pause costs no more than a frame. The first call only starts the clock,
/// and so does one that goes back in time. Spec: SNOW-15 to SNOW-17.
[[nodiscard]] inline snow_step advance_snow_clock(snow_clock& clock, std::uint64_t microseconds,
                                                  const snow_weather& weather,
                                                  const snow_rules& rules) noexcept {
    if (!detail::check_rules(rules)) return {};
    const glm::vec3& p = weather.position;
    const std::array position{detail::to_fixed(p.x, 12), detail::to_fixed(p.y, 12),
                              detail::to_fixed(p.z, 12)};
    if (weather.teleported || !clock.has_position || microseconds < clock.microseconds) {
        const snow_clock kept = weather.teleported ? snow_clock{} : clock;
        clock = {.microseconds = microseconds,
                 .position = position,
                 .has_position = true,
                 .melt_left = kept.melt_left,
                 .gauges = kept.gauges,
                 .missed = kept.missed,
                 .held_back = kept.held_back,
                 .fallen_since = kept.fallen_since};
        return {.clear = weather.teleported ? 1U : 0U};
    }
    const std::uint64_t last_tick = clock.microseconds / detail::snow_tick_microseconds;
    const std::uint64_t ticks =
        (std::min)(microseconds / detail::snow_tick_microseconds - last_tick, std::uint64_t{1} << 24);
    if (ticks == 0) return {};

    const std::uint64_t shed =
        detail::snow_shedding(clock, position, microseconds - clock.microseconds, ticks, rules);
    clock.microseconds = microseconds;
    clock.position = position;

    const auto in_256ths = [](float x) {
        return static_cast<std::uint64_t>(std::clamp(detail::to_fixed(x, 8), 0, 256));
    };
    const std::uint64_t sky = weather.indoors ? 0 : in_256ths(weather.open_sky);
    const std::uint64_t covered = weather.indoors ? rules.indoor_melt_rate : rules.cover_melt_rate;
    const std::uint64_t thaw = rules.indoor_melt_rate * in_256ths(weather.thaw) >> 8;
    const std::uint64_t fall = rules.fall_rate * in_256ths(weather.snowfall) * sky >> 16;
    const std::uint64_t melt = (std::max)(covered * (256 - sky) >> 8, thaw);

    const auto limit = [](std::uint64_t x) {
        return static_cast<std::uint32_t>((std::min)(x, std::uint64_t{65536}));
    };
    // Rates are in 256ths of a unit, and the tick's number says when a fraction has added up to one.
    const auto amount = [&](std::uint64_t rate) {
        const std::uint64_t phase = last_tick % 256;
        return limit(((phase + ticks) * rate >> 8) - (phase * rate >> 8));
    };
    const snow_step step{.ticks = static_cast<std::uint32_t>(ticks),
                         .deposit = amount(fall > melt ? fall - melt : 0),
                         .melt = amount(melt > fall ? melt - fall : 0),
                         .under_melt = amount((std::max)(covered, thaw)),
                         .creep = amount(rules.creep_rate),
                         .slide = limit(ticks * rules.slide_rate),
                         .shed = limit(ticks * shed)};
    // Moving snow piles up to twice max_depth, and covered snow melts no slower than the rest.
    if (step.deposit != 0) clock.melt_left = 2 * rules.max_depth;
    if (step.deposit == 0) clock.melt_left -= (std::min)(clock.melt_left, step.melt);
    for (std::size_t k = 0; k < clock.gauges.size(); ++k)
        clock.gauges[k] = static_cast<std::uint16_t>(
            detail::gauge_after(clock.gauges[k], detail::gauge_cap(rules, k), step));
    return step;
}

}  // namespace rigcoat::inline v1
