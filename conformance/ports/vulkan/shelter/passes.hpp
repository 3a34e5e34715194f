#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <rigcoat/shelter/draw.hpp>
#include <rigcoat/shelter/export.hpp>

#include "gpu/host/device.hpp"

// Records shelter's compute passes. The barriers between them are the caller's.
namespace rigcoat::conformance::vulkan {

/// What a raster pass draws, on the device.
struct shelter_scene {
    buffer maps, draws, positions, indices;
    buffer tags{};  ///< u16 a vertex; none if it has no handle
    std::uint32_t map_count = 0, draw_count = 0, batch_count = 0;
    std::uint32_t caster_mask = ~0U;
};

/// Plans and uploads the draws over geometry that is on the device already.
inline shelter_scene make_shelter_scene(device& gpu, const std::vector<shelter_map>& maps,
                                        std::vector<shelter_draw> draws, const buffer& positions,
                                        const buffer& indices, const buffer& tags = {}) {
    const std::uint32_t batches = plan_shelter_draws(draws);
    return {gpu.upload(maps),
            gpu.upload(draws),
            positions,
            indices,
            tags,
            static_cast<std::uint32_t>(maps.size()),
            static_cast<std::uint32_t>(draws.size()),
            batches};
}

/// Draws into a zeroed scratch. With a `gap`, it draws the second surface under the finished `top_scratch`.
inline void record_shelter_raster(commands& list, const shelter_scene& scene, const buffer& scratch,
                                  const buffer& top_scratch = {}, std::uint32_t gap = 0) {
    if (scene.batch_count == 0) return;
    const std::uint32_t rows = (scene.batch_count - 1) / 65535 + 1;
    const std::uint32_t per_row = (scene.batch_count - 1) / rows + 1;
    const bool has_tags = scene.tags.handle != VK_NULL_HANDLE;
    list.dispatch_groups("shelter_raster",
                         {scene.maps, scene.draws, scene.positions, scene.indices,
                          has_tags ? scene.tags : scene.maps, gap != 0 ? top_scratch : scene.maps, scratch},
                         shelter_raster_constants{scene.draw_count, scene.batch_count, per_row,
                                                  scene.caster_mask, has_tags ? 1U : 0U, gap},
                         {per_row, rows, 1});
}

/// Makes the snowless state of the listed maps. `second` is optional.
inline void record_shelter_resolve(commands& list, const buffer& maps, std::uint32_t map_count,
                                   const buffer& state, const buffer& scratch, const buffer& second = {}) {
    const bool has_second = second.handle != VK_NULL_HANDLE;
    list.dispatch("shelter_resolve", {maps, scratch, has_second ? second : scratch, state},
                  has_second ? 1U : 0U, {256 * 256, map_count, 1});
}

inline void record_shelter_rg32f(commands& list, const buffer& maps, std::uint32_t map_count,
                                 const buffer& state, shelter_channel channel, const buffer& pairs) {
    list.dispatch("shelter_export", {maps, state, pairs, pairs, pairs}, shelter_export_constants{channel, 0U},
                  {128 * 256, map_count, 1});
}

inline void record_shelter_r16f(commands& list, const buffer& maps, std::uint32_t map_count,
                                const buffer& state, shelter_channel channel, const buffer& red,
                                const buffer& green) {
    list.dispatch("shelter_export", {maps, state, red, red, green}, shelter_export_constants{channel, 1U},
                  {128 * 256, map_count, 1});
}

}  // namespace rigcoat::conformance::vulkan
