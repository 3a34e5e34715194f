#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "characters/scenes/snow.hpp"

// How much snow stays on a character that plays a clip, for the tests and the benchmarks.
namespace rigcoat::conformance {

/// The uncovered snow's depths added up, and what of that is over the cap.
inline std::pair<double, double> lying_snow(const snow_store& store) {
    std::uint64_t all = 0, over = 0;
    for (std::size_t k = 0; k < store.texels.size(); ++k) {
        all += store.texels[k].depth;
        over += static_cast<std::uint64_t>(std::max(store.texels[k].depth - store.support[k].cap, 0));
    }
    return {static_cast<double>(all), static_cast<double>(over)};
}

/// Sums of depths over one loop of a clip.
struct retention {
    double still = 0;     ///< the most that its poses hold when still
    double moving = 0;    ///< what shows after 240 s of it
    double over_cap = 0;  ///< what of that is over the cap
    bool ledger_closes = false;
};

inline retention measure_retention(const character& who, const clip& motion, shelter_grid grid,
                                   std::size_t rasters_per_s) {
    const auto count =
        static_cast<std::size_t>(std::lround(static_cast<double>(rasters_per_s) * motion.seconds));
    std::vector<snow_scene> scenes;
    retention sums;
    for (std::size_t k = 0; k < count; ++k) {
        scenes.push_back(make_snow_scene(who, grid, motion, k, count));
        snow_avatar statue(grid);
        statue.rebase(scenes.back());
        statue.wait(240'000'000);
        sums.still += lying_snow(statue.store).first;
    }
    snow_avatar avatar(grid);
    const std::size_t frames = 240 * rasters_per_s;
    const auto time_of = [&](std::uint64_t frame) { return frame * 1'000'000 / rasters_per_s; };
    for (std::size_t frame = 0; frame < frames; ++frame) {
        avatar.rebase(scenes[frame % count]);
        avatar.wait(time_of(frame + 1) - time_of(frame));
        if (frame + count < frames) continue;
        const auto [all, over_cap] = lying_snow(avatar.store);
        sums.moving += all;
        sums.over_cap += over_cap;
    }
    sums.ledger_closes = static_cast<std::int64_t>(avatar.volume()) == avatar.ledger.balance();
    return sums;
}

}  // namespace rigcoat::conformance
