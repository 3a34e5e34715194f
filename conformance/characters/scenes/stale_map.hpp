#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <rigcoat/shelter/query.hpp>

#include "characters/scenes/shelter.hpp"
#include "characters/scenes/snow.hpp"

namespace rigcoat::conformance {

/// A character at a time in a looping clip, with a map under full snow that was drawn `age_s` before.
struct stale_map {
    stale_map(const character& who, const clip& motion, double seconds, double age_s, shelter_grid grid)
        : snow(grid) {
        const pose drawn =
            clip_pose(who, motion, std::fmod(seconds + motion.seconds - age_s, motion.seconds));
        const pose now = clip_pose(who, motion, seconds);
        const snow_scene scene = make_snow_scene(who, grid, drawn, drawn);
        snow.rebase(scene);
        snow.wait(240'000'000);
        scratch = scene.raster;
        motions = motions_since(who, drawn, now);
        body = pose_casters(who, now);
        tags = snow_tags(who);
    }

    [[nodiscard]] shelter_view as_drawn() const { return {snow.store.texels, snow.store.grid}; }
    [[nodiscard]] shelter_view view() const {
        return {.texels = snow.store.texels, .grid = snow.store.grid, .scratch = scratch, .motions = motions};
    }

    snow_avatar snow;
    std::vector<std::uint32_t> scratch;
    std::vector<shelter_motion> motions;
    posed_casters body;
    std::vector<std::uint16_t> tags;  ///< of the body's vertices
};

}  // namespace rigcoat::conformance
