#pragma once

#include <cstdint>

#include "../shelter/map.hpp"
#include "clock.hpp"
#include "mesh.hpp"

// The elements of the reference passes' job and draw buffers. The specification's "Passes" says how they are
// bound.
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
    up_axis up = up_axis::y;
    std::uint32_t first_vertex = 0, max_vertices = 0;
    std::uint32_t first_index = 0, max_indices = 0;
    snow_layer layer = snow_layer::top;
};
static_assert(sizeof(snow_mesh_job) == 36);

/// What the passes write for a `snow_mesh_job`: an indexed indirect draw, as Vulkan and Direct3D lay it out,
/// and the room that the mesh needs.
struct snow_mesh_draw {
    std::uint32_t index_count = 0, instance_count = 0, first_index = 0;
    std::int32_t vertex_offset = 0;
    std::uint32_t first_instance = 0;
    snow_mesh_size needed{};

    /// False if the mesh outgrew its job's room. It was then not written, and this draws nothing.
    [[nodiscard]] constexpr bool fits() const noexcept { return index_count == needed.indices; }
};
static_assert(sizeof(snow_mesh_draw) == 28);

}  // namespace rigcoat::inline v1
