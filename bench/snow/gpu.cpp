#include "support/gpu.hpp"

#include "characters/scenes/snow.hpp"
#include "ports/vulkan/shelter/passes.hpp"
#include "ports/vulkan/snow/passes.hpp"
#include "shelter/crowd.hpp"

namespace rigcoat::conformance {
namespace {

enum class snow_work : std::uint8_t { frame, update, tick, mesh, resample };

/// Every avatar has an umbrella deep in snow, and every part sways by a third of a texel each frame.
void snow_on_gpu(benchmark::State& state, snow_work work, std::uint32_t avatars) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    const sheltered_crowd casters(avatars);
    const auto scene =
        vulkan::make_shelter_scene(*gpu, casters.maps, casters.draws, gpu->upload(casters.positions),
                                   gpu->upload(casters.indices), gpu->upload(casters.tags));
    const auto crowd = vulkan::make_snow_crowd(*gpu, *make_snow_rules(), casters.texel_count());
    const vulkan::buffer raster = gpu->create_buffer(4 * casters.texel_count());
    const auto frame_of = [&](bool rebase, const snow_step& step, std::int32_t sway) {
        const std::vector<snow_motion> motions(8, {{65536, 0, 0, sway, 0, 65536, 0, sway, 0, 0, 65536, 0}});
        std::vector<snow_job> jobs;
        for (const shelter_map& map : casters.maps) jobs.push_back({map, rebase ? 1U : 0U, 0, 8, step});
        return vulkan::snow_frame{gpu->upload(jobs), avatars, gpu->upload(motions), raster,
                                  gpu->upload(std::vector<stored_ledger>(avatars))};
    };
    const auto record_raster = [&](vulkan::commands& list) {
        list.fill(raster, 0);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        record_shelter_raster(list, scene, raster);
        list.barrier();
    };
    const vulkan::snow_frame deep = frame_of(true, {.ticks = 1, .deposit = 8192}, 0);
    gpu->submit([&](vulkan::commands& list) {
        record_raster(list);
        record_snow_update(list, crowd, deep);
    });

    if (work == snow_work::mesh) {
        std::vector<snow_mesh_job> jobs;
        for (std::uint32_t n = 0; n < avatars; ++n)
            jobs.push_back({casters.maps[n], up_axis::y, n * 20000, 20000, n * 100000, 100000});
        const vulkan::snow_meshes meshes = vulkan::make_snow_meshes(*gpu, jobs);
        time_on_gpu(state, [&](vulkan::commands& list) { record_snow_meshes(list, crowd, meshes); });
        if (gpu->read<snow_mesh_draw>(meshes.draws, 1)[0].index_count == 0)
            state.SkipWithError("the mesh does not fit");
    } else if (work == snow_work::resample) {
        std::vector<snow_resample_job> list_of_jobs;
        for (std::uint32_t n = 0; n < avatars; ++n)
            list_of_jobs.push_back({{n * 16384, {128}}, casters.maps[n]});
        const vulkan::buffer jobs = gpu->upload(list_of_jobs);
        const auto coarse = vulkan::make_snow_crowd(*gpu, *make_snow_rules(), casters.texel_count() / 4);
        time_on_gpu(
            state, [&](vulkan::commands& list) { record_snow_resample(list, coarse, crowd, jobs, avatars); });
    } else {
        constexpr snow_step step{.ticks = 1, .deposit = 4, .under_melt = 4, .creep = 1, .slide = 512};
        const std::array frames{frame_of(work != snow_work::tick, step, 213),
                                frame_of(work != snow_work::tick, step, -213)};
        std::size_t count = 0;
        time_on_gpu(state, [&](vulkan::commands& list) {
            if (work == snow_work::frame) record_raster(list);
            record_snow_update(list, crowd, frames[count++ % 2]);
        });
    }
}

BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::frame, 16)->Name("gpu/snow/frame")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::frame, 160)->Name("gpu/snow/frame_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::update, 16)->Name("gpu/snow/update")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::tick, 16)->Name("gpu/snow/tick")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::tick, 160)->Name("gpu/snow/tick_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::mesh, 16)->Name("gpu/snow/mesh")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::mesh, 160)->Name("gpu/snow/mesh_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::resample, 16)->Name("gpu/snow/resample")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::resample, 160)->Name("gpu/snow/resample_x10")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
