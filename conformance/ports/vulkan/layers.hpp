#pragma once

#include "gpu/shelter_layers.hpp"
#include "ports/shaders/shelter/casters.hpp"

namespace rigcoat::conformance::vulkan {

/// Answers `shelter.raster_layers`, the one operation that draws, and so is Vulkan's alone.
inline reply raster_layers(device& gpu, const buffers& in) {
    if (!gpu.can_draw_layers()) return {};
    const shelter_ops::raster_request request(in);
    const buffers drawn = trials::in_every_way(gpu, in, "SHELTER-17", [&](trials::trial& t) {
        trials::casters crowd(t, request, true);
        // Not zeros: the resolve must write every texel.
        const trials::shared_buffer scratch = crowd.scratch(t, "the scratch", false);
        crowd.memory.scratch = scratch;
        const shelter_layers layers(gpu, {crowd.memory, crowd.maps}, crowd.draws, request.caster_mask);
        gpu.submit([&](commands& list) {
            layers.record_draw(list);
            layers.record_resolve(list);
        });
        crowd.answer(t, request, "scratch", scratch);
    });
    const auto words = drawn.get<std::uint32_t>("scratch");
    if (std::ranges::any_of(words, [](std::uint32_t word) { return word % 65536 != 0; }))
        throw std::runtime_error("SHELTER-17: the hardware path's tags must be 0");
    return request.layered_outputs(words);
}

}  // namespace rigcoat::conformance::vulkan
