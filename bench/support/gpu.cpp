#include "support/gpu.hpp"

#include <rigcoat/weld/passes.hpp>

namespace rigcoat::conformance {

vulkan::device* bench_device(benchmark::State& state) {
    try {
        static vulkan::device gpu;
        state.SetLabel(gpu.name());
        return &gpu;
    } catch (const vulkan::no_device& error) {
        state.SkipWithError(error.what());
        return nullptr;
    }
}

void time_on_gpu(benchmark::State& state, const std::function<void(vulkan::commands&)>& record, int repeats) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    if (gpu->submit(record) == 0) return state.SkipWithError("this device has no timestamps");
    const auto time_once = [&] {
        return gpu->submit([&](vulkan::commands& commands) {
            for (int i = 0; i < repeats; ++i) {
                record(commands);
                constexpr VkPipelineStageFlags stages =
                    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
                commands.barrier(stages, stages);
            }
        });
    };
    // A GPU that stood idle while the subject was made takes a while to raise its clocks.
    for (double busy = 0; busy < 0.2;) busy += time_once();
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(time_once() / repeats);
}

namespace {

/// What any pass costs before it does anything: one workgroup with no work, and its barrier.
void empty_dispatch(benchmark::State& state) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    const std::vector bindings(5, gpu->create_buffer(16));
    time_on_gpu(state, [&](vulkan::commands& cmd) {
        cmd.dispatch("weld_apply", bindings, weld_apply_constants{}, {1});
    });
}
BENCHMARK(empty_dispatch)->Name("gpu/empty_dispatch")->UseManualTime()->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace rigcoat::conformance
