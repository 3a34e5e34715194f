#pragma once

#include "gpu/shelter.hpp"
#include "gpu/shelter_layers.hpp"
#include "protocol/port.hpp"
#include "protocol/shelter.hpp"

namespace rigcoat::conformance::vulkan {

/// Answers `shelter.raster_layers`, the one operation that draws, and so is Vulkan's alone.
inline reply raster_layers(device& gpu, const buffers& inputs) {
    if (!gpu.can_draw_layers()) return {};
    shelter_ops::raster_request in(inputs);
    if (in.maps.empty()) return in.layered_outputs({});
    shelter_buffers<buffer> crowd = upload_casters(gpu, in);
    crowd.scratch = gpu.create_buffer(crowd.scratch.size);  // not zeros: the resolve must write every texel
    const shelter_layers layers(gpu, {crowd, in.maps}, in.draws, in.caster_mask);
    gpu.submit([&](commands& list) {
        layers.record_draw(list);
        layers.record_resolve(list);
    });
    return in.layered_outputs(gpu.read<std::uint32_t>(crowd.scratch, in.texel_count()));
}

}  // namespace rigcoat::conformance::vulkan
