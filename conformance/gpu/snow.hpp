#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <rigcoat/snow/passes.hpp>

#include "gpu/compute.hpp"

// Makes the buffers that snow's passes ask for.
namespace rigcoat::conformance::compute {

static_assert(offsetof(snow_mesh_draw, needed) == 20, "every API's indexed indirect draw is five words");

/// The rules, the landings, and fields with no surfaces and no snow. The other buffers are the caller's.
inline snow_buffers<buffer> make_snow_buffers(device& gpu, const snow_rules& rules, std::size_t texels) {
    const snow_buffers<std::size_t> sizes = snow_buffer_sizes(texels, 0, 0);
    return {.rules = gpu.upload(rules),
            .state = gpu.upload(bytes(sizes.state)),
            .support = gpu.upload(bytes(sizes.support)),
            .landings = gpu.create_buffer(sizes.landings)};
}

inline snow_mesh_buffers<buffer> make_snow_mesh_buffers(device& gpu, const std::vector<snow_mesh_job>& jobs) {
    const snow_mesh_buffers<std::size_t> sizes = snow_buffer_sizes(jobs);
    return {.jobs = gpu.upload(jobs),
            .rows = gpu.create_buffer(sizes.rows),
            .positions = gpu.create_buffer(sizes.positions),
            .normals = gpu.create_buffer(sizes.normals),
            .indices = gpu.create_buffer(sizes.indices),
            .draws = gpu.create_buffer(sizes.draws)};
}

inline snow_ride_buffers<buffer> make_snow_ride_buffers(device& gpu, const std::vector<snow_ride_job>& jobs,
                                                        const std::vector<shelter_motion>& motions) {
    const snow_ride_buffers<std::size_t> sizes = snow_buffer_sizes(jobs, motions.size());
    return {.jobs = gpu.upload(jobs),
            .motions = gpu.upload(motions),
            .positions = gpu.create_buffer(sizes.positions),
            .normals = gpu.create_buffer(sizes.normals)};
}

/// Dispatches passes in order, with a barrier between any two.
inline void dispatch_in_turn(commands& list, std::span<const pass_dispatch<buffer>> passes) {
    for (const pass_dispatch<buffer>& pass : passes) {
        if (&pass != passes.data()) list.barrier();
        list.dispatch(pass);
    }
}

}  // namespace rigcoat::conformance::compute
