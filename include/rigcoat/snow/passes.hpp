#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "../core/detail/must_be_given.hpp"
#include "../core/pass.hpp"
#include "../shelter/map.hpp"
#include "../shelter/motion.hpp"
#include "clock.hpp"
#include "mesh.hpp"
#include "rebase.hpp"

// The host's side of snow's passes, each of which serves a list of jobs whose maps do not overlap. The
// functions take the host's copy of the jobs that the buffers hold, and work out the workgroups from it.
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
    detail::must_be_given<up_axis> up;
    std::uint32_t first_vertex = 0, max_vertices = 0;
    std::uint32_t first_index = 0, max_indices = 0;
    snow_layer layer = snow_layer::top;
};
static_assert(sizeof(snow_mesh_job) == 36);

namespace detail {
constexpr bool can_share_a_list(const snow_mesh_job& a, const snow_mesh_job& b) noexcept {
    if (a.map == b.map) return a.layer != b.layer;
    const std::array maps{a.map, b.map};
    return are_apart<shelter_map>(maps, [](shelter_map map) { return map; });
}
}  // namespace detail

/// One mesh's `ride_snow_mesh`.
struct snow_ride_job {
    snow_mesh_job mesh;                                ///< as it was built
    std::uint32_t first_motion = 0, motion_count = 0;  ///< its tags' place in the crowd's `shelter_motion`s
};
static_assert(sizeof(snow_ride_job) == 44);

/// What the passes write for a `snow_mesh_job`: an indexed indirect draw, as Vulkan and Direct3D lay it out,
/// and the room that the mesh needs.
struct snow_mesh_draw {
    std::uint32_t index_count = 0, instance_count = 0, first_index = 0;
    std::int32_t vertex_offset = 0;
    std::uint32_t first_instance = 0;
    snow_mesh_size needed{};

    /// False if the mesh outgrew its job's room or its 16-bit indices. It was then not written, and this
    /// draws nothing.
    [[nodiscard]] constexpr bool fits() const noexcept { return index_count == needed.indices; }
};
static_assert(sizeof(snow_mesh_draw) == 28);

/// A crowd's snow. Spec: SNOW-28.
template <class Buffer>
struct snow_buffers {
    Buffer rules{};             ///< a `snow_rules`
    Buffer state{}, support{};  ///< the fields, which persist; zero a new map's part
    Buffer scratch{};           ///< the shelter raster's
    Buffer landings{};          ///< working memory, which needs no clearing
    Buffer jobs{}, motions{};   ///< `snow_job`s and `snow_motion`s
    /// Six words a job, in the order of `snow_ledger`, which the passes add to modulo 2^32.
    std::optional<Buffer> ledgers{};
    /// Only for `snow_resample_pass`: its jobs, and copies of `state` and `support` that hold their old maps.
    Buffer resample_jobs{}, old_state{}, old_support{};
};

/// The meshes of a list of `snow_mesh_job`s.
template <class Buffer>
struct snow_mesh_buffers {
    Buffer jobs{};
    Buffer rows{};                  ///< working memory, which needs no clearing
    Buffer positions{}, normals{};  ///< three floats a vertex
    Buffer indices{};               ///< 32 bits each
    /// In place of `indices`. A mesh of more than 65,535 vertices then does not fit.
    std::optional<Buffer> indices16{};
    Buffer draws{};  ///< a `snow_mesh_draw` a job
};

/// The same meshes where the body is now.
template <class Buffer>
struct snow_ride_buffers {
    Buffer jobs{};                  ///< a `snow_ride_job` for each mesh job, in the same order
    Buffer motions{};               ///< `shelter_motion`s
    Buffer positions{}, normals{};  ///< to draw, laid out like the meshes' own and apart from them
};

/// The bytes of each buffer, for a crowd with at most this many texels, maps and motions.
[[nodiscard]] constexpr snow_buffers<std::size_t> snow_buffer_sizes(std::size_t texels, std::size_t maps,
                                                                    std::size_t motions) noexcept {
    return {.rules = sizeof(snow_rules),
            .state = texels * sizeof(shelter_texel),
            .support = texels * sizeof(snow_support),
            .scratch = texels * 4,
            .landings = texels * sizeof(snow_landing),
            .jobs = maps * sizeof(snow_job),
            .motions = motions * sizeof(snow_motion),
            .ledgers = maps * 6 * 4,
            .resample_jobs = maps * sizeof(snow_resample_job),
            .old_state = texels * sizeof(shelter_texel),
            .old_support = texels * sizeof(snow_support)};
}

/// The bytes of each buffer, for these jobs and the room that they are given.
[[nodiscard]] constexpr snow_mesh_buffers<std::size_t> snow_buffer_sizes(
    std::span<const snow_mesh_job> jobs) noexcept {
    std::size_t vertices = 0, indices = 0;
    for (const snow_mesh_job& job : jobs) {
        vertices = (std::max)(vertices, std::size_t{job.first_vertex} + job.max_vertices);
        indices = (std::max)(indices, std::size_t{job.first_index} + job.max_indices);
    }
    return {.jobs = jobs.size_bytes(),
            .rows = jobs.size() * 256 * 4,
            .positions = vertices * 12,
            .normals = vertices * 12,
            .indices = indices * 4,
            .indices16 = (indices + 1) / 2 * 4,
            .draws = jobs.size() * sizeof(snow_mesh_draw)};
}

/// The bytes of each buffer, for these jobs and at most this many motions.
[[nodiscard]] constexpr snow_ride_buffers<std::size_t> snow_buffer_sizes(std::span<const snow_ride_job> jobs,
                                                                         std::size_t motions) noexcept {
    std::size_t vertices = 0;
    for (const snow_ride_job& job : jobs)
        vertices = (std::max)(vertices, std::size_t{job.mesh.first_vertex} + job.mesh.max_vertices);
    return {.jobs = jobs.size_bytes(),
            .motions = motions * sizeof(shelter_motion),
            .positions = vertices * 12,
            .normals = vertices * 12};
}

/// Rebases and steps the jobs' maps. Dispatch the three in order, with a barrier after each. Spec: SNOW-28.
template <class Buffer>
[[nodiscard]] std::array<pass_dispatch<Buffer>, 3> snow_update_passes(
    const snow_buffers<Buffer>& buffers, std::span<const snow_job> jobs) noexcept {
    using detail::reads;
    const snow_buffers<Buffer>& b = buffers;
    const std::uint32_t size = detail::largest_map_size(jobs, [](const snow_job& job) { return job.map; });
    const auto pass = [&](const char* name, bool state, bool support, bool landings, bool ledgers) {
        return pass_dispatch<Buffer>(
            name,
            {reads(b.jobs),
             reads(b.rules),
             reads(b.motions),
             reads(b.scratch),
             {b.state, state},
             {b.support, support},
             {b.landings, landings},
             {b.ledgers.value_or(b.landings), ledgers && b.ledgers, ledgers && b.ledgers}},
            std::uint32_t{b.ledgers ? 1U : 0U}, {size / 2, size / 2, static_cast<std::uint32_t>(jobs.size())},
            {16, 8, 1});
    };
    return {pass("snow_cap", false, true, true, false), pass("snow_carry", false, false, true, true),
            pass("snow_settle", true, true, false, true)};
}

/// Carries snow from the old maps to the new ones. Spec: SNOW-23.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> snow_resample_pass(const snow_buffers<Buffer>& buffers,
                                                       std::span<const snow_resample_job> jobs) noexcept {
    using detail::reads, detail::writes;
    const snow_buffers<Buffer>& b = buffers;
    const std::uint32_t size =
        detail::largest_map_size(jobs, [](const snow_resample_job& job) { return job.to; });
    return {"snow_resample",
            {reads(b.resample_jobs), reads(b.rules), reads(b.old_state), reads(b.old_support),
             writes(b.state), writes(b.support)},
            std::uint32_t{0},
            {size, size, static_cast<std::uint32_t>(jobs.size())},
            {16, 8, 1}};
}

/// Builds the jobs' meshes, working in the crowd's `landings`. A map may have a job for each layer. Dispatch
/// the two in order, with a barrier after each. Spec: SNOW-34.
template <class Buffer>
[[nodiscard]] std::array<pass_dispatch<Buffer>, 2> snow_mesh_passes(
    const snow_buffers<Buffer>& buffers, const snow_mesh_buffers<Buffer>& meshes,
    std::span<const snow_mesh_job> jobs) noexcept {
    using detail::reads, detail::writes;
    const snow_buffers<Buffer>& b = buffers;
    const snow_mesh_buffers<Buffer>& m = meshes;
    std::uint32_t size = 0;
    for (std::size_t n = 0; n < jobs.size(); ++n) {
        assert(jobs[n].map.grid.valid() && "a pass's maps must be in use");
        assert(jobs[n].max_vertices != 0 && jobs[n].max_indices != 0 &&
               "give a snow_mesh_job room for its mesh");
        for ([[maybe_unused]] const snow_mesh_job& earlier : jobs.first(n))
            assert(detail::can_share_a_list(earlier, jobs[n]) && "only a map's two layers may overlap");
        size = (std::max)(size, jobs[n].map.grid.size);
    }
    const auto count = static_cast<std::uint32_t>(jobs.size());
    return {pass_dispatch<Buffer>(
                "snow_mesh_count",
                {reads(m.jobs), reads(b.rules), reads(b.state), writes(b.landings), writes(m.rows)},
                std::uint32_t{0}, {1, size / 4, count}),
            pass_dispatch<Buffer>(
                m.indices16 ? "snow_mesh_write16" : "snow_mesh_write",
                {reads(m.jobs), reads(b.state), reads(b.landings), reads(m.rows), writes(m.positions),
                 writes(m.normals), writes(m.indices16.value_or(m.indices)), writes(m.draws)},
                std::uint32_t{0}, {1, size * size / 1024, count})};
}

/// Moves the built meshes to where the body is now. Dispatch it every frame, with a barrier after the passes
/// that built them. Spec: SNOW-35.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> snow_ride_pass(const snow_buffers<Buffer>& buffers,
                                                   const snow_mesh_buffers<Buffer>& meshes,
                                                   const snow_ride_buffers<Buffer>& ridden,
                                                   std::span<const snow_ride_job> jobs) noexcept {
    using detail::reads, detail::writes;
    // A job's room is mostly spare, and the shader loops.
    std::uint32_t vertices = 0;
    for (const snow_ride_job& job : jobs)
        vertices = (std::max)(vertices, (std::min)(job.mesh.max_vertices, 8192U));
    return {
        "snow_mesh_ride",
        {reads(ridden.jobs), reads(meshes.draws), reads(buffers.support), reads(ridden.motions),
         reads(meshes.positions), reads(meshes.normals), writes(ridden.positions), writes(ridden.normals)},
        std::uint32_t{0},
        {vertices, static_cast<std::uint32_t>(jobs.size()), 1},
        {128, 1, 1}};
}

}  // namespace rigcoat::inline v1
