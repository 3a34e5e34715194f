#include "support/gpu.hpp"

#include "gpu/shelter.hpp"
#include "gpu/shelter_layers.hpp"
#include "shelter/crowd.hpp"

namespace rigcoat::conformance {
namespace {

enum class shelter_work : std::uint8_t { raster, whole_frame, layers, huge_triangles };

void on_gpu(benchmark::State& state, shelter_work work, std::uint32_t avatars) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    if (work == shelter_work::layers && !gpu->can_draw_layers()) {
        state.SkipWithError("the device cannot draw into layers");
        return;
    }
    sheltered_crowd crowd(avatars);
    if (work == shelter_work::huge_triangles) {
        // The worst cost of a triangle: one in each avatar covers its whole map, and needs 64-bit weights.
        for (const shelter_draw& draw : crowd.draws) {
            const auto first = static_cast<std::uint32_t>(crowd.positions.size()) - draw.first_vertex;
            crowd.positions.insert(crowd.positions.end(), {{-900, 3, -900}, {900, 4, -900}, {0, 5, 900}});
            for (std::uint32_t k = 0; k < 3; ++k) crowd.indices[draw.first_index + k] = first + k;
        }
        crowd.tags.resize(crowd.positions.size());
    }
    shelter_buffers<vulkan::buffer> memory = compute::upload_casters(*gpu, crowd);
    if (work == shelter_work::layers) {
        const vulkan::shelter_layers layers(*gpu, {memory, crowd.maps}, crowd.draws);
        time_on_gpu(state, [&](vulkan::commands& list) { layers.record_draw(list); });
        return;
    }
    memory.state = gpu->create_buffer(sizeof(shelter_texel) * crowd.texel_count());
    time_on_gpu(state, [&](vulkan::commands& list) {
        if (work != shelter_work::whole_frame) return list.dispatch(shelter_raster_pass(memory, crowd.draws));
        list.fill(memory.scratch, 0);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.dispatch(shelter_raster_pass(memory, crowd.draws));
        list.barrier();
        list.dispatch(shelter_resolve_pass(memory, crowd.maps));
    });
}

BENCHMARK_CAPTURE(on_gpu, , shelter_work::raster, 16)->Name("gpu/shelter/raster")->UseManualTime();
BENCHMARK_CAPTURE(on_gpu, , shelter_work::raster, 160)->Name("gpu/shelter/raster_x10")->UseManualTime();
BENCHMARK_CAPTURE(on_gpu, , shelter_work::huge_triangles, 16)
    ->Name("gpu/shelter/raster_huge")
    ->UseManualTime();
BENCHMARK_CAPTURE(on_gpu, , shelter_work::whole_frame, 16)->Name("gpu/shelter/frame")->UseManualTime();
BENCHMARK_CAPTURE(on_gpu, , shelter_work::whole_frame, 160)->Name("gpu/shelter/frame_x10")->UseManualTime();
BENCHMARK_CAPTURE(on_gpu, , shelter_work::layers, 16)->Name("gpu/shelter/layers")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
