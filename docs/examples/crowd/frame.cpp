// One frame of a crowd, in one command buffer. Each pass serves every avatar, and nothing is read back.
#include "frame.hpp"

namespace rigcoat::example {
namespace {

constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags graphics = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;

/// Carries the snow of maps that the scheduler has moved or resized. A new map may overlap any old one, so
/// the old ones are copied out first.
void record_moves(vulkan::commands& cmd, const weather& sky) {
    const snow_buffers<vulkan::buffer>& snow = sky.memory->snow;
    cmd.update(snow.resample_jobs, sky.frame.moves);
    for (const snow_resample_job& move : sky.frame.moves) {
        static_assert(sizeof(shelter_texel) == sizeof(snow_support));
        const std::size_t first = move.from.first_texel * sizeof(shelter_texel);
        const std::size_t size = move.from.grid.texel_count() * sizeof(shelter_texel);
        cmd.copy(snow.old_state, snow.state, size, first, first);
        cmd.copy(snow.old_support, snow.support, size, first, first);
    }
    cmd.barrier(transfer, compute);  // the resample reads the copies, and overwrites what they were made from
    cmd.dispatch(snow_resample_pass(snow, sky.frame.moves));
    cmd.barrier(compute, transfer);  // fresh maps are cleared in the buffers that it wrote
}

/// Takes each mesh's water and dusting to its new place, or to its new LOD.
void record_outfits(vulkan::commands& cmd, const wetness& wet) {
    const wetness_buffers<vulkan::buffer>& memory = wet.memory;
    constexpr std::size_t word = sizeof(vertex_wetness);
    cmd.update(memory.carry_jobs, wet.frame.carries);
    cmd.copy(memory.old_wetness, memory.wetness, word * max_vertices);
    cmd.barrier(transfer, transfer);
    cmd.fill(memory.wetness, 0);
    cmd.barrier(transfer, transfer);
    for (const wetness::move& move : wet.frame.moves)
        cmd.copy(memory.wetness, memory.old_wetness, word * move.count, word * move.to, word * move.from);
    cmd.barrier(transfer, compute);
    cmd.dispatch(wetness_carry_pass(memory, wet.frame.carries));
    cmd.barrier(compute, transfer | compute);
}

/// For a pass that reads what the one before it wrote, or reuses its working memory.
void after_barrier(vulkan::commands& cmd, const pass_dispatch<vulkan::buffer>& pass) {
    cmd.barrier(compute, compute);
    cmd.dispatch(pass);
}

void record_weather(vulkan::commands& cmd, const weather::buffers& memory, const weather::tables& frame) {
    // The raster reads welded positions, so no snow falls through a seam.
    after_barrier(cmd, shelter_raster_pass(memory.shelter, frame.draws));
    for (const auto& pass : snow_update_passes(memory.snow, frame.jobs)) after_barrier(cmd, pass);
    for (const auto& pass : snow_mesh_passes(memory.snow, memory.meshes, frame.meshes))
        after_barrier(cmd, pass);
    after_barrier(cmd, snow_ride_pass(memory.snow, memory.meshes, memory.ridden, frame.rides));
}

}  // namespace

void record_frame(vulkan::commands& cmd, const bodies& skinned, const weather& sky, const wetness& wet) {
    // The last frame must be done with the buffers that this one overwrites, and its snow must be visible.
    cmd.barrier(transfer | compute | graphics, transfer | compute);

    if (!sky.frame.moves.empty()) record_moves(cmd, sky);
    if (wet.frame.laid_out) record_outfits(cmd, wet);
    skinned.record_uploads(cmd);
    cmd.update(wet.memory.jobs, wet.frame.jobs);
    if (sky.memory) sky.record_uploads(cmd);
    cmd.barrier(transfer, compute);  // the passes read the tables, and the raster needs its scratch zeroed

    cmd.dispatch(must(preskin_pass(
        skinned.streams,
        {.batch_count = count(skinned.batches), .rest_positions = {0, 24}, .rest_normals = {12, 24}})));
    cmd.barrier(compute, compute);  // the weld reads and rewrites skinned vertices

    cmd.dispatch(skinned.weld_pass);

    if (sky.memory) record_weather(cmd, *sky.memory, sky.frame);
    after_barrier(cmd,
                  wetness_pass(wet.memory, wet.frame.jobs));  // it reads the maps that have just been drawn
    cmd.barrier(compute, graphics);  // draws read vertices, their wetness, indices and indirect commands
}

}  // namespace rigcoat::example
