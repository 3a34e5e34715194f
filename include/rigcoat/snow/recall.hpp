#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../shelter/slot.hpp"
#include "clock.hpp"

// Snow for avatars whose maps come and go.
namespace rigcoat::inline v1 {

namespace detail {

/// One step that stands for two in turn. After a clearing, it holds what came since. Spec: SNOW-44.
[[nodiscard]] constexpr snow_step both_steps(const snow_step& a, const snow_step& b) noexcept {
    if (b.clear != 0) return b;
    const auto sum = [](std::uint32_t x, std::uint32_t y, std::uint64_t most = 65536) {
        return static_cast<std::uint32_t>((std::min)(std::uint64_t{x} + y, most));
    };
    const auto spared = [](std::uint32_t shed) { return std::uint64_t{65536 - (std::min)(shed, 65536U)}; };
    return {.ticks = sum(a.ticks, b.ticks, 1U << 24),
            .clear = a.clear,
            .deposit = sum(a.deposit, b.deposit),
            .melt = sum(a.melt, b.melt),
            .under_melt = sum(a.under_melt, b.under_melt),
            .creep = sum(a.creep, b.creep),
            .slide = sum(a.slide, b.slide),
            .shed = static_cast<std::uint32_t>(65536 - (spared(a.shed) * spared(b.shed) >> 16))};
}

/// A step lets snow fall before it takes any away. So what falls after a missed loss is kept apart, and only
/// later losses take from it. Returns what is left of the step. Spec: SNOW-44.
[[nodiscard]] constexpr snow_step without_late_fall(snow_clock& clock, snow_step step) noexcept {
    if ((clock.missed.melt | clock.missed.shed) == 0) return step;
    const std::uint32_t fallen = (std::min)(clock.fallen_since + step.deposit, 65535U);
    const std::uint32_t melted = (std::min)(fallen, step.melt);
    clock.fallen_since = (fallen - melted) * (65536 - step.shed) >> 16;
    step.deposit = 0;
    step.melt -= melted;
    return step;
}

/// The step that takes bare surfaces closest to the clock's gauges. Snow that fell leaves every surface as
/// deep as it can be, a thaw bares those that hold least, and a run takes a share from each. Spec: SNOW-43.
[[nodiscard]] constexpr snow_step recalled_snow(const snow_clock& clock, const snow_rules& rules) noexcept {
    const std::uint32_t deepest = clock.gauges.back();
    snow_step best;
    std::uint32_t least = ~0U;
    for (std::uint32_t shed = 0; deepest != 0 && shed < 16; ++shed) {
        for (std::uint32_t part = 0; part < 32 && least != 0; ++part) {
            const std::uint32_t melt = rules.max_depth * part / 32;
            const snow_step step{.ticks = 1,
                                 .deposit = (std::min)(melt + deepest * 16 / (16 - shed), 65536U),
                                 .melt = melt,
                                 .shed = 4096 * shed};
            std::uint32_t error = 0;
            for (std::size_t k = 0; k < clock.gauges.size(); ++k) {
                const std::uint32_t depth = gauge_after(0, gauge_cap(rules, k), step),
                                    wanted = clock.gauges[k];
                error += (std::max)(depth, wanted) - (std::min)(depth, wanted);
            }
            if (error >= least) continue;
            least = error;
            best = step;
        }
    }
    return best;
}

/// A new map cannot tell shoulders from swinging limbs, which will have dropped their snow in a second. So a
/// walker gets part of it late, unless a thaw has bared its limbs. Spec: SNOW-43.
[[nodiscard]] constexpr snow_step first_step(snow_clock& clock, const snow_rules& rules) noexcept {
    snow_step step = recalled_snow(clock, rules);
    const bool walks = length_between(clock.velocity, {}) > 1024;
    clock.held_back = walks && step.melt == 0 ? clock.gauges.back() * 11U / 64 : 0;
    clock.fallen_since = 0;
    step.melt += clock.held_back;
    return step;
}

}  // namespace detail

/// The clock of an avatar in a crowd. Call it after the scheduler, for every avatar, with what
/// `find_shelter_slot` gives. Without a map the step is empty, and the clock remembers the weather. A map
/// that is `fresh()` gets the snow that the avatar would have had, and one that was parked gets what it
/// missed. Apply the step after the frame's rebase. Spec: SNOW-42 to SNOW-44.
[[nodiscard]] inline snow_step advance_snow_clock(snow_clock& clock, std::uint64_t microseconds,
                                                  const snow_weather& weather, const snow_rules& rules,
                                                  const shelter_slot& slot) noexcept {
    const snow_step step = advance_snow_clock(clock, microseconds, weather, rules);
    snow_step owed = detail::both_steps(clock.missed, detail::without_late_fall(clock, step));
    clock.missed = slot.in_use() ? snow_step{} : owed;
    if (!slot.in_use()) return {};
    if (slot.fresh()) return detail::first_step(clock, rules);
    if (owed.clear != 0) {
        // A step that clears does nothing else, so the rest waits for the next frame.
        owed.clear = 0;
        clock.missed = owed;
        return {.clear = 1};
    }
    if (clock.fallen_since != 0) clock.missed = {.ticks = 1, .deposit = clock.fallen_since};
    clock.fallen_since = 0;
    const std::uint32_t late = (std::min)(clock.held_back, owed.ticks * (rules.max_depth / 512 + 1));
    clock.held_back -= late;
    return detail::both_steps(owed, {.deposit = late});
}

}  // namespace rigcoat::inline v1
