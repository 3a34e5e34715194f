// The game: who stands where, in which pose and in what weather. Nothing here is for an engine to copy.
#pragma once

#include <rigcoat/wetness/clock.hpp>

#include "avatars.hpp"
#include "gpu/render/scene.hpp"

namespace rigcoat::example {

class story {
public:
    /// The avatars' ids.
    static constexpr std::size_t holder = 0, runner = 1, walker = 2, bystander = 3, visitor = 4;

    /// The frames at which things happen.
    static constexpr int frames_per_second = 10;
    static constexpr int walk_starts = 4, umbrella_opens = 12, umbrella_is_open = 19, lod_changes = 20;
    static constexpr int run_starts = 22, run_ends = 44, rain_starts = 45, weather_stops = 56, frames = 69;
    static constexpr int visitor_comes = 14, visitor_leaves = 28, visitor_returns = 38;

    /// An avatar's height on the screen, which sets its map's tier, is for this picture.
    static constexpr std::uint32_t width = 1280, height = 720, large_pixels = 330;
    static conformance::render::view camera();

    /// Snow that lies and melts in seconds, and water that dries in one, where the defaults take minutes.
    static snow_options quick_snow();
    static wetness_rules quick_wetness();

    /// Adds the cast's meshes.
    explicit story(wardrobe& assets);

    [[nodiscard]] world at(int frame) const;
    /// What begins in this frame, or null.
    static const char* caption(int frame);

private:
    conformance::character with_hat_, with_umbrella_;
    outfit high_lod_, low_lod_, umbrella_;
};

}  // namespace rigcoat::example
