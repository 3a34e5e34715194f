// The host's side of the shelter maps and the snow.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <rigcoat/shelter.hpp>
#include <rigcoat/snow.hpp>

#include "bodies.hpp"

namespace rigcoat::example {

class weather {
public:
    weather(const snow_options& snow, std::uint32_t large_pixels);

    /// Works out this frame's tables. It touches the device only to make or free `memory`.
    void plan(vulkan::device& gpu, const world& now, const bodies& skinned);
    /// Sends them and clears what must be zero, as transfers.
    void record_uploads(vulkan::commands& cmd) const;

    /// The avatar that has this map.
    [[nodiscard]] std::uint32_t wearer(shelter_map map) const;

    snow_rules rules;
    /// A map that an avatar loses is parked in spare texels, in case it comes back.
    std::array<shelter_slot, max_avatars> slots{}, parked{};

    struct tables {
        std::vector<snow_resample_job> moves;  ///< maps that have a new place or grid
        std::vector<shelter_map> fresh;        ///< maps of avatars that had none
        std::vector<shelter_map> due;          ///< maps to draw
        std::vector<shelter_draw> draws;
        std::vector<snow_motion> motions;  ///< for the rebases
        std::vector<snow_job> jobs;
        std::vector<snow_mesh_job> meshes;  ///< both layers of every map
        std::vector<shelter_motion> since;  ///< for the maps that are not drawn
        std::vector<snow_ride_job> rides;   ///< one for each mesh
    } frame;

    struct buffers {
        shelter_buffers<vulkan::buffer> shelter;
        snow_buffers<vulkan::buffer> snow;
        snow_mesh_buffers<vulkan::buffer> meshes;
        snow_ride_buffers<vulkan::buffer> ridden;
    };
    /// Empty while nobody has a map, in use or parked.
    std::optional<buffers> memory;

private:
    /// What an avatar keeps, with or without a map.
    struct tracked {
        snow_clock clock{};
        std::vector<glm::mat4> joints_at_raster{};
    };

    shelter_schedule schedule(const world& now);
    void plan_avatar(std::uint32_t id, const world& now, const bodies& skinned);
    void plan_meshes(const shelter_slot& slot, const tracked& state, const avatar& who);
    void plan_raster(const shelter_slot& slot, tracked& state, const avatar& who, const bodies& skinned);
    [[nodiscard]] buffers allocate(vulkan::device& gpu, const bodies& skinned) const;

    std::uint32_t large_pixels_;
    std::array<tracked, max_avatars> tracked_{};
};

}  // namespace rigcoat::example
