#include "support/gpu.hpp"

#include "gpu/shelter.hpp"
#include "wetness/crowd.hpp"

namespace rigcoat::conformance {
namespace {

void wetness_on_gpu(benchmark::State& state, bool map_drawn, std::uint32_t avatars) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    sheltered_crowd casters(avatars);
    auto shelter = compute::upload_casters(*gpu, casters);
    shelter.state = gpu->create_buffer(casters.texel_count() * sizeof(shelter_texel));
    gpu->submit([&](vulkan::commands& list) {
        list.fill(shelter.scratch, 0);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.dispatch(shelter_raster_pass(shelter, casters.draws));
        list.barrier();
        list.dispatch(shelter_resolve_pass(shelter, casters.maps));
    });
    const wet_crowd crowd(*gpu, casters, shelter.positions, shelter.state, map_drawn);
    time_on_gpu(state, [&](vulkan::commands& list) { list.dispatch(crowd.pass()); });
    state.counters["vertices"] = static_cast<double>(casters.positions.size());
}

BENCHMARK_CAPTURE(wetness_on_gpu, , false, 16)->Name("gpu/wetness/tick")->UseManualTime();
BENCHMARK_CAPTURE(wetness_on_gpu, , false, 160)->Name("gpu/wetness/tick_x10")->UseManualTime();
BENCHMARK_CAPTURE(wetness_on_gpu, , true, 16)->Name("gpu/wetness/tick_with_map")->UseManualTime();
BENCHMARK_CAPTURE(wetness_on_gpu, , true, 160)->Name("gpu/wetness/tick_with_map_x10")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
