#pragma once

#include <algorithm>
#include <cmath>

#include "characters/scenes/snow.hpp"
#include "operations/snow/cases.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {

/// The scene of a surface given as metres above the feet at (u, v), or a negative number where there is none.
template <class Height>
snow_scene scene_of(shelter_grid grid, Height height_at) {
    snow_scene scene;
    const auto centre = [grid](std::uint32_t i) {
        return (i + 0.5 - grid.size / 2.0) * double{grid.texel_width_m()};
    };
    for (std::uint32_t k = 0; k < grid.texel_count(); ++k) {
        const double height = height_at(centre(k % grid.size), centre(k / grid.size));
        scene.raster.push_back(
            height < 0 ? 0 : static_cast<std::uint32_t>(std::lround((height + 1) * 8192)) << 16);
    }
    return scene;
}

/// A level disc 1.5 m up.
inline snow_scene disc_scene(shelter_grid grid, double diameter) {
    return scene_of(grid, [=](double u, double v) { return std::hypot(u, v) <= diameter / 2 ? 1.5 : -1.0; });
}

/// Snow whose mesh has 65,535 vertices, which is all that 16-bit indices reach, or else 5 more.
inline snow_store scattered_snow(bool too_much) {
    snow_store store{{256}};
    for (std::size_t k = 0; k < (too_much ? 13108U : 13107U); ++k)
        store.texels[2 * k + k / 128 % 2] = {9000, 900};
    return store;
}

/// Snows for `seconds` in one step, and then for two more a tick at a time.
inline void snow_for(snow_avatar& avatar, std::uint64_t seconds = 240) {
    avatar.wait(seconds * 1'000'000);
    avatar.stand(2);
}

/// A random sample anywhere on any grid, often against the map's border.
inline snow_samples::sample draw_snow_sample(bool any_bits) {
    generator random(draw_bits());
    const shelter_grid grid{draw(0, 4) == 0 ? 256U : 128U, draw(0U, 4U)};
    snow_window window{0, 0, draw(1, 24), draw(1, 24)};
    const int size = static_cast<int>(grid.size);
    window.i = std::clamp(draw(-size / 4, size + size / 4), 0, size - window.width);
    window.j = std::clamp(draw(-size / 4, size + size / 4), 0, size - window.height);
    return any_bits ? snow_samples::noise(random, grid, window) : snow_samples::hills(random, grid, window);
}

inline snow_avatar avatar_of(const snow_samples::sample& s) {
    snow_avatar avatar(s.grid, s.options);
    avatar.store = {s.grid, s.window.paste(s.state, s.grid), s.window.paste(s.support, s.grid)};
    return avatar;
}

inline snow_scene scene_of(const snow_samples::sample& s) {
    return {s.window.paste(s.raster, s.grid), s.motions};
}

}  // namespace rigcoat::conformance
