#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "../core/detail/bits.hpp"
#include "../core/status.hpp"
#include "../snow/clock.hpp"
#include "../snow/rules.hpp"
#include "state.hpp"

namespace rigcoat::inline v1 {

/// How quickly vertices get wet and dry. Rates are shares of a soaking. Spec: WETNESS-2.
struct wetness_options {
    float wetting_per_s = 0.25F;           ///< of a level surface in full rain
    float level_drying_per_s = 0.015625F;  ///< of a level surface, from which nothing drains
    float steep_drying_per_s = 0.03125F;   ///< of a vertical one
    float indoor_drying = 3.0F;            ///< how many times faster both are indoors
};

/// The options in integers, with the snow's that concern the dusting. Get it from `make_wetness_rules`:
/// using the default asserts. Spec: WETNESS-2.
struct wetness_rules {
    std::uint32_t wetting = 0, level_drying = 0, steep_drying = 0, indoor_drying = 0;
    std::uint32_t max_depth = 0, fall_rate = 0, cover_melt_rate = 0, indoor_melt_rate = 0;
};

/// Converts the options, once. Give it the snow's options too if you have changed them, so that the dusting
/// comes and goes with the snow. Fails, naming the first option that is out of range. Spec: WETNESS-2.
[[nodiscard]] inline result<wetness_rules> make_wetness_rules(const wetness_options& options = {},
                                                              const snow_options& snow = {}) noexcept {
    // NaN and infinity saturate, so they are out of every range.
    const auto rate = [](float x) { return static_cast<std::uint32_t>(detail::to_fixed(x, 16)); };
    const std::uint32_t wetting = rate(options.wetting_per_s), level = rate(options.level_drying_per_s);
    const std::uint32_t steep = rate(options.steep_drying_per_s);
    const auto indoor = static_cast<std::uint32_t>(detail::to_fixed(options.indoor_drying, 8));
    if (wetting > 8U << 16) return status{errc::invalid_option, "wetting_per_s must be from 0 to 8"};
    if (level > 8U << 16) return status{errc::invalid_option, "level_drying_per_s must be from 0 to 8"};
    if (steep > 8U << 16) return status{errc::invalid_option, "steep_drying_per_s must be from 0 to 8"};
    if (indoor < 256 || indoor > 64 * 256)
        return status{errc::invalid_option, "indoor_drying must be from 1 to 64"};
    const result<snow_rules> s = make_snow_rules(snow);
    if (!s) return s.error();
    return wetness_rules{
        wetting, level, steep, indoor, s->max_depth, s->fall_rate, s->cover_melt_rate, s->indoor_melt_rate};
}

/// What is happening to one avatar this frame. The default is a dry day. Spec: WETNESS-5.
struct wetness_weather {
    float rain = 0.0F;      ///< from 0 to 1
    float snowfall = 0.0F;  ///< this and the next four are as in `snow_weather`
    float open_sky = 1.0F;
    bool indoors = false;
    bool teleported = false;  ///< which takes the dusting away, as it does the snow
    float thaw = 0.0F;
    /// The height of the surface of a sea or a pool in map space, which is above the avatar's origin.
    float water_level_m = -1000.0F;
    /// No vertex is lower than this, so water below it costs nothing. Give the bottom of the avatar's bounds.
    float lowest_m = -32.0F;
};

/// What is due to happen to an avatar's vertices. Rates are in 256ths of a unit a tick, where a soaking or a
/// full dusting is 4095 units. Any bit pattern is safe. Spec: WETNESS-8.
struct wetness_step {
    std::uint32_t ticks = 0;
    std::uint32_t phase = 0;    ///< the number of the tick before the first, modulo 256
    std::uint32_t sample = 0;   ///< not 0 if the map has just been drawn, and is to be read
    std::uint32_t clear = 0;    ///< 1 for the snow, and more for everything
    std::uint32_t guessed = 0;  ///< how much fell before there was a map to say what is covered
    std::uint32_t rain = 0;     ///< in 256ths
    std::uint32_t wetting = 0, level_drying = 0, steep_drying = 0;
    std::uint32_t fall = 0, melt = 0, under_melt = 0;
    std::uint32_t soak = 0;        ///< not 0 if there is water
    std::int32_t water_level = 0;  ///< 2^-13 m

    /// Whether there is anything to do.
    [[nodiscard]] constexpr bool due() const noexcept { return (ticks | sample | clear) != 0; }

    friend constexpr bool operator==(const wetness_step&, const wetness_step&) = default;
};
static_assert(sizeof(wetness_step) == 56);

/// One avatar's time, and the most water and snow that any of its vertices can hold. Start from the default,
/// with a state of zeros, and save the two together. Spec: WETNESS-5.
struct wetness_clock {
    std::uint64_t microseconds = 0;
    std::uint32_t water_left = 0, melt_left = 0, guessed = 0;
    bool started = false, sampled = false;

    /// Whether the steps have left every vertex at zero. No step is then due until the weather turns, and the
    /// state can be freed without reading it back.
    [[nodiscard]] constexpr bool dry() const noexcept { return water_left == 0 && melt_left == 0; }
};

namespace detail {

inline constexpr std::uint32_t max_wetness_rate = (1U << 20) - 1, max_wetness_ticks = 1U << 16;

/// What a rate adds up to over some ticks. Their numbers say when a fraction has become a unit, so it does
/// not matter how ticks are grouped into steps. Spec: WETNESS-8.
constexpr std::uint32_t wetness_amount(std::uint32_t rate, std::uint32_t phase,
                                       std::uint32_t ticks) noexcept {
    return (ticks >> 8) * rate + (((phase * rate & 255) + (ticks & 255) * rate) >> 8);
}

/// The step's values that follow from the weather alone. Spec: WETNESS-6.
inline wetness_step wetness_rates(const wetness_weather& weather, const wetness_rules& rules) noexcept {
    const auto in_256ths = [](float x) {
        return static_cast<std::uint64_t>(std::clamp(to_fixed(x, 8), 0, 256));
    };
    const auto rate = [](std::uint64_t x) {
        return static_cast<std::uint32_t>((std::min)(x, std::uint64_t{max_wetness_rate}));
    };
    const std::uint64_t sky = weather.indoors ? 0 : in_256ths(weather.open_sky);
    const std::uint64_t rain = (in_256ths(weather.rain) * sky + 255) >> 8;
    const std::uint64_t warmth = weather.indoors ? rules.indoor_drying : 256;
    const std::uint64_t covered = weather.indoors ? rules.indoor_melt_rate : rules.cover_melt_rate;
    const std::uint64_t thaw = rules.indoor_melt_rate * in_256ths(weather.thaw) >> 8;
    const std::uint64_t gain = rules.fall_rate * in_256ths(weather.snowfall) * sky >> 16;
    const std::uint64_t loss = (std::max)(covered * (256 - sky) >> 8, thaw);
    const std::int32_t level = to_fixed(weather.water_level_m, 13);
    const bool soak = is_finite(weather.water_level_m) && level >= to_fixed(weather.lowest_m, 13);
    return {.rain = rate(rain),
            .wetting = rate(rules.wetting * rain >> 8),
            .level_drying = rate(rules.level_drying * warmth >> 8),
            .steep_drying = rate(rules.steep_drying * warmth >> 8),
            .fall = rate(gain > loss ? 8 * (gain - loss) : 0),
            .melt = rate(loss > gain ? 2 * (loss - gain) : 0),
            .under_melt = rate(2 * (std::max)(covered, thaw)),
            .soak = soak ? 1U : 0U,
            .water_level = soak ? level : 0};
}

}  // namespace detail

/// Call this every frame for each avatar, with or without a map, and give the step to all of its meshes. The
/// time is the one that the snow's clock gets, and the two tick together. `map_drawn` says that the avatar's
/// map has been drawn in this frame's pose. The first call only starts the clock, and so does one that goes
/// back in time. Spec: WETNESS-5 to WETNESS-7.
[[nodiscard]] inline wetness_step advance_wetness_clock(wetness_clock& clock, std::uint64_t microseconds,
                                                        const wetness_weather& weather, bool map_drawn,
                                                        const wetness_rules& rules) noexcept {
    using detail::full_wetness, detail::snow_tick_microseconds;
    assert(rules.indoor_drying != 0 && "get wetness_rules from make_wetness_rules");
    wetness_step step = detail::wetness_rates(weather, rules);
    if (clock.started && microseconds >= clock.microseconds) {
        const std::uint64_t last = clock.microseconds / snow_tick_microseconds;
        step.ticks = static_cast<std::uint32_t>((std::min)(microseconds / snow_tick_microseconds - last,
                                                           std::uint64_t{detail::max_wetness_ticks}));
        step.phase = static_cast<std::uint32_t>(last % 256);
    }
    clock.microseconds = microseconds;
    clock.started = true;

    const bool calm = (step.wetting | step.fall | step.soak) == 0;
    if (calm && clock.dry()) {
        clock.sampled = false;  // the avatar may change its hat while nothing reads the map
        return {};
    }
    if (weather.teleported) {
        step.clear = 1;
        clock.melt_left = 0;
    }
    const auto amount = [&step](std::uint32_t rate) {
        return detail::wetness_amount(rate, step.phase, step.ticks);
    };
    // A map cannot tell a soaking from rain that it would have kept off, so a wader keeps both.
    if (step.water_level > 0) {
        clock.guessed = 0;
        clock.sampled = true;
    }
    if (map_drawn) {
        step.sample = 1;
        step.guessed = clock.guessed;
        clock.guessed = 0;
        clock.sampled = true;
    } else if (!clock.sampled) {
        clock.guessed = (std::min)(clock.guessed + amount((std::max)(step.wetting, step.fall)), full_wetness);
    }

    // Moving snow piles up to twice max_depth, and covered snow melts no slower than the rest.
    if (step.fall != 0) clock.melt_left = (std::max)(4 * rules.max_depth, full_wetness);
    if (clock.melt_left == 0) step.melt = step.under_melt = 0;
    if (!calm || step.under_melt != 0) {
        clock.water_left = full_wetness;
    } else {
        clock.water_left -=
            (std::min)(clock.water_left, amount((std::min)(step.level_drying, step.steep_drying)));
    }
    clock.melt_left -= (std::min)(clock.melt_left, amount(step.melt));
    if (clock.dry()) {
        clock = {.microseconds = microseconds, .started = true};
        return {.clear = 2};
    }
    return step.due() ? step : wetness_step{};
}

}  // namespace rigcoat::inline v1
