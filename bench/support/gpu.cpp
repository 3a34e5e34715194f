#include "support/gpu.hpp"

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
    gpu->submit(record);
    for ([[maybe_unused]] auto iteration : state) {
        const double seconds = gpu->submit([&](vulkan::commands& commands) {
            for (int i = 0; i < repeats; ++i) {
                record(commands);
                constexpr VkPipelineStageFlags stages =
                    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
                commands.barrier(stages, stages);
            }
        });
        state.SetIterationTime(seconds / repeats);
    }
}

}  // namespace rigcoat::conformance
