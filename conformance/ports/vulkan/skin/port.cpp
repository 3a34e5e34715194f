#include "ports/vulkan/shaders.hpp"
#include "ports/vulkan/skin/preskin_job.hpp"

namespace rigcoat::conformance {

handlers skin_shaders(vulkan::device& gpu) {
    const auto preskin = [&gpu](const buffers& in) -> reply {
        const vulkan::preskin_job job(gpu, in, !in.raw("previous_palette").empty());
        const auto palettes = gpu.upload(in.raw("palette")),
                   previous = gpu.upload(in.raw("previous_palette"));
        gpu.submit([&](vulkan::commands& record) {
            record_preskin(record, job.streams, palettes, previous, job.constants);
        });
        return job.results();
    };
    return {{"skin.linear", preskin}, {"skin.crowd", preskin}};
}

}  // namespace rigcoat::conformance
