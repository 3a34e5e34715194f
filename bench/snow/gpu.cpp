#include "support/gpu.hpp"

#include "characters/scenes/snow.hpp"
#include "gpu/shelter.hpp"
#include "gpu/snow.hpp"
#include "shelter/crowd.hpp"
#include "wetness/crowd.hpp"

namespace rigcoat::conformance {
namespace {

enum class snow_work : std::uint8_t { weather, frame, update, tick, mesh, ride, resample };

/// The passes that build both layers of every map's mesh, and then move them.
struct snow_meshing {
    std::array<pass_dispatch<vulkan::buffer>, 3> passes;
    vulkan::buffer draws;

    snow_meshing(vulkan::device& gpu, const snow_buffers<vulkan::buffer>& crowd,
                 std::span<const shelter_map> maps) {
        std::vector<snow_mesh_job> jobs;
        std::vector<snow_ride_job> rides;
        for (std::uint32_t n = 0; n < 2 * maps.size(); ++n) {
            jobs.push_back({maps[n / 2], up_axis::y, n * 20000, 20000, n * 100000, 100000,
                            n % 2 == 0 ? snow_layer::top : snow_layer::under});
            rides.push_back({jobs.back(), 0, 8});
        }
        const auto meshes = compute::make_snow_mesh_buffers(gpu, jobs);
        const auto ridden = compute::make_snow_ride_buffers(gpu, rides, std::vector<shelter_motion>(8));
        const auto [count, emit] = snow_mesh_passes(crowd, meshes, jobs);
        passes = {count, emit, snow_ride_pass(crowd, meshes, ridden, rides)};
        draws = meshes.draws;
    }
};

/// Every avatar has an umbrella deep in snow, and every part sways by a third of a texel each frame.
void snow_on_gpu(benchmark::State& state, snow_work work, std::uint32_t avatars) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    sheltered_crowd casters(avatars);
    const auto shelter = compute::upload_casters(*gpu, casters);
    auto crowd = compute::make_snow_buffers(*gpu, *make_snow_rules(), casters.texel_count());
    crowd.scratch = shelter.scratch;
    crowd.ledgers = gpu->upload(std::vector<stored_ledger>(avatars));
    const auto frame_of = [&](bool rebase, const snow_step& step, std::int32_t sway) {
        std::vector<snow_job> jobs;
        for (const shelter_map& map : casters.maps) jobs.push_back({map, rebase ? 1U : 0U, 0, 8, step});
        crowd.jobs = gpu->upload(jobs);
        crowd.motions = gpu->upload(
            std::vector<snow_motion>(8, {{65536, 0, 0, sway, 0, 65536, 0, sway, 0, 0, 65536, 0}}));
        return snow_update_passes(crowd, jobs);
    };
    const auto record_raster = [&](vulkan::commands& list) {
        list.fill(shelter.scratch, 0);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.dispatch(shelter_raster_pass(shelter, casters.draws));
        list.barrier();
    };
    const auto deep = frame_of(true, {.ticks = 1, .deposit = 8192}, 0);
    gpu->submit([&](vulkan::commands& list) {
        record_raster(list);
        dispatch_in_turn(list, deep);
    });

    constexpr snow_step step{.ticks = 1, .deposit = 4, .under_melt = 4, .creep = 1, .slide = 512};
    const std::array frames{frame_of(work != snow_work::tick, step, 213),
                            frame_of(work != snow_work::tick, step, -213)};
    std::size_t count = 0;
    if (work == snow_work::weather || work == snow_work::mesh || work == snow_work::ride) {
        const snow_meshing meshing(*gpu, crowd, casters.maps);
        const wet_crowd wet(*gpu, casters, shelter.positions, crowd.state);
        const std::span passes(meshing.passes);
        gpu->submit([&](vulkan::commands& list) { dispatch_in_turn(list, passes); });
        time_on_gpu(state, [&](vulkan::commands& list) {
            if (work == snow_work::mesh) return dispatch_in_turn(list, passes.first(2));
            if (work == snow_work::ride) return list.dispatch(passes[2]);
            record_raster(list);
            dispatch_in_turn(list, frames[count++ % 2]);
            list.barrier();
            list.dispatch(wet.pass());
            dispatch_in_turn(list, passes);
        });
        if (gpu->read<snow_mesh_draw>(meshing.draws, 1)[0].index_count < 60000)
            state.SkipWithError("the umbrella has lost its mesh");
    } else if (work == snow_work::resample) {
        std::vector<snow_resample_job> jobs;
        for (std::uint32_t n = 0; n < avatars; ++n) jobs.push_back({{n * 16384, {128}}, casters.maps[n]});
        auto coarse = compute::make_snow_buffers(*gpu, *make_snow_rules(), casters.texel_count() / 4);
        coarse.resample_jobs = gpu->upload(jobs);
        coarse.old_state = crowd.state;
        coarse.old_support = crowd.support;
        time_on_gpu(state, [&](vulkan::commands& list) { list.dispatch(snow_resample_pass(coarse, jobs)); });
    } else {
        time_on_gpu(state, [&](vulkan::commands& list) {
            if (work == snow_work::frame) record_raster(list);
            dispatch_in_turn(list, frames[count++ % 2]);
        });
    }
}

BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::weather, 16)->Name("gpu/weather/frame")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::weather, 160)->Name("gpu/weather/frame_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::frame, 16)->Name("gpu/snow/frame")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::frame, 160)->Name("gpu/snow/frame_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::update, 16)->Name("gpu/snow/update")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::tick, 16)->Name("gpu/snow/tick")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::tick, 160)->Name("gpu/snow/tick_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::mesh, 16)->Name("gpu/snow/mesh")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::mesh, 160)->Name("gpu/snow/mesh_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::ride, 16)->Name("gpu/snow/ride")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::ride, 160)->Name("gpu/snow/ride_x10")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::resample, 16)->Name("gpu/snow/resample")->UseManualTime();
BENCHMARK_CAPTURE(snow_on_gpu, , snow_work::resample, 160)->Name("gpu/snow/resample_x10")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
