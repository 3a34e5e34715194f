#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <rigcoat/snow.hpp>

#include "gpu/host/device.hpp"

// Records snow's compute passes, with the barriers between them. Those before and after are the caller's.
namespace rigcoat::conformance::vulkan {

/// A crowd's snow on the device, with an element for each texel in all but the rules.
struct snow_crowd {
    buffer rules, state, support, landings;
};

/// A crowd with no surfaces and no snow.
inline snow_crowd make_snow_crowd(device& gpu, const snow_rules& rules, std::size_t texels) {
    return {gpu.upload(rules), gpu.upload(std::vector<shelter_texel>(texels)),
            gpu.upload(std::vector<snow_support>(texels)), gpu.create_buffer(texels * sizeof(snow_landing))};
}

/// One frame's `snow_job`s and what they read.
struct snow_frame {
    buffer jobs;
    std::uint32_t job_count = 0;
    buffer motions, scratch;
    buffer ledgers{};                  ///< six u32 a job, which the passes add to; none if it has no handle
    std::uint32_t largest_size = 256;  ///< of the jobs' maps
};

/// Rebases and steps the jobs' maps.
inline void record_snow_update(commands& list, const snow_crowd& crowd, const snow_frame& frame) {
    const bool keep_ledgers = frame.ledgers.handle != VK_NULL_HANDLE;
    const std::vector bindings{
        frame.jobs,  crowd.rules,   frame.motions,  frame.scratch,
        crowd.state, crowd.support, crowd.landings, keep_ledgers ? frame.ledgers : crowd.landings};
    const extent texels{frame.largest_size, frame.largest_size, frame.job_count};
    list.dispatch("snow_cap", bindings, keep_ledgers ? 1U : 0U, texels);
    list.barrier();
    list.dispatch("snow_carry", bindings, keep_ledgers ? 1U : 0U, texels);
    list.barrier();
    list.dispatch("snow_settle", bindings, keep_ledgers ? 1U : 0U, texels);
}

/// Runs `snow_resample_job`s. The crowds may be the same if no new map overlaps an old one.
inline void record_snow_resample(commands& list, const snow_crowd& to, const snow_crowd& from,
                                 const buffer& jobs, std::uint32_t job_count) {
    list.dispatch("snow_resample", {jobs, to.rules, from.state, from.support, to.state, to.support}, 0U,
                  {256, 256, job_count});
}

static_assert(offsetof(snow_mesh_draw, needed) == sizeof(VkDrawIndexedIndirectCommand));

/// A crowd's snow meshes on the device.
struct snow_meshes {
    buffer jobs;
    std::uint32_t job_count = 0;
    buffer rows, positions, normals, indices;
    buffer draws;  ///< a `snow_mesh_draw` for each job
};

inline snow_meshes make_snow_meshes(device& gpu, const std::vector<snow_mesh_job>& jobs) {
    std::size_t vertices = 0, indices = 0;
    for (const snow_mesh_job& job : jobs) {
        vertices = std::max(vertices, std::size_t{job.first_vertex} + job.max_vertices);
        indices = std::max(indices, std::size_t{job.first_index} + job.max_indices);
    }
    return {gpu.upload(jobs),
            static_cast<std::uint32_t>(jobs.size()),
            gpu.create_buffer(jobs.size() * 256 * 4),
            gpu.create_buffer(vertices * 12),
            gpu.create_buffer(vertices * 12),
            gpu.create_buffer(indices * 4),
            gpu.create_buffer(jobs.size() * sizeof(snow_mesh_draw))};
}

/// Builds the meshes. The crowd's landings are free by now, so they hold the numbering.
inline void record_snow_meshes(commands& list, const snow_crowd& crowd, const snow_meshes& meshes) {
    const std::vector bindings{meshes.jobs,      crowd.rules,    crowd.state,    crowd.landings, meshes.rows,
                               meshes.positions, meshes.normals, meshes.indices, meshes.draws};
    list.dispatch_groups("snow_mesh_count", bindings, 0U, {1, 256, meshes.job_count});
    list.barrier();
    list.dispatch_groups("snow_mesh_emit", bindings, 0U, {1, 256, meshes.job_count});
}

}  // namespace rigcoat::conformance::vulkan
