#pragma once

#include <cstdint>

#include "../shelter/map.hpp"
#include "clock.hpp"

// The elements of the reference passes' job buffers. The specification's "Passes" says how they are bound.
namespace rigcoat::inline v1 {

/// One map's `rebase_snow`, if it was rasterised this frame, and then its `tick_snow`.
struct snow_job {
    shelter_map map{};
    std::uint32_t rebase = 0;                          ///< not 0 if the rasteriser's scratch holds this map
    std::uint32_t first_motion = 0, motion_count = 0;  ///< its tags' place in the crowd's motions
    snow_step step{};
};
static_assert(sizeof(snow_job) == 56);

/// One map's `resample_snow`.
struct snow_resample_job {
    shelter_map to{}, from{};
};
static_assert(sizeof(snow_resample_job) == 24);

/// One map's `build_snow_mesh`, and its room in the crowd's vertex and index buffers.
struct snow_mesh_job {
    shelter_map map{};
    std::uint32_t z_up = 0;  ///< 0 to write the mesh for `up_axis::y`, 1 for `up_axis::z`
    std::uint32_t first_vertex = 0, max_vertices = 0;
    std::uint32_t first_index = 0, max_indices = 0;
    std::uint32_t layer = 0;  ///< 0 for `snow_layer::top`, 1 for `snow_layer::under`
};
static_assert(sizeof(snow_mesh_job) == 36);

}  // namespace rigcoat::inline v1
