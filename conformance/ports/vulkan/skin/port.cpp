#include "ports/vulkan/shaders.hpp"
#include "ports/vulkan/skin/preskin_job.hpp"

namespace rigcoat::conformance {

handlers skin_shaders(vulkan::device& gpu) {
    const auto preskin = [&gpu](const buffers& in) -> reply {
        const vulkan::preskin_job job(gpu, in, "palette");
        gpu.submit(
            [&](vulkan::commands& record) { record.dispatch(preskin_pass(job.streams, job.constants)); });
        return job.results();
    };
    return {{"skin.linear", preskin}, {"skin.crowd", preskin}};
}

}  // namespace rigcoat::conformance
