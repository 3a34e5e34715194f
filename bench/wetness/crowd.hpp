#pragma once

#include <vector>

#include "characters/scenes/wetness.hpp"
#include "gpu/host/device.hpp"
#include "shelter/crowd.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance {

/// A tick of sleet for every vertex of a `sheltered_crowd`, with a job for each mesh.
struct wet_crowd {
    std::vector<wetness_job> jobs;
    wetness_buffers<vulkan::buffer> buffers;

    /// `positions` and `state` are the crowd's on the device.
    wet_crowd(vulkan::device& gpu, const sheltered_crowd& casters, const vulkan::buffer& positions,
              const vulkan::buffer& state, bool map_drawn = true) {
        const character who = make_mannequin({.umbrella = true, .detail = 3});
        const posed_surface avatar = pose_surface(who, node_pose(who));
        wetness_clock clock{.started = true};
        const wetness_step step =
            advance_wetness_clock(clock, 62500, {.rain = 1, .snowfall = 1}, map_drawn, *make_wetness_rules());
        std::vector<glm::vec3> normals;
        std::uint32_t first = 0;
        for (const shelter_map& map : casters.maps) {
            append(normals, avatar.normals);
            for (const mesh& part : who.meshes) {
                jobs.push_back({.first_vertex = first,
                                .vertex_count = static_cast<std::uint32_t>(part.positions.size()),
                                .map = map,
                                .transform = *make_wetness_transform(up_axis::y),
                                .step = step});
                first += jobs.back().vertex_count;
            }
        }
        if (first != casters.positions.size()) throw std::logic_error("the crowd is not of this mannequin");
        buffers = {.jobs = gpu.upload(jobs),
                   .positions = positions,
                   .normals = gpu.upload(normals),
                   .state = state,
                   .wetness = gpu.upload(std::vector<vertex_wetness>(first))};
    }

    [[nodiscard]] pass_dispatch<vulkan::buffer> pass() const { return wetness_pass(buffers, jobs); }
};

}  // namespace rigcoat::conformance
