#include "ports/vulkan/shaders.hpp"
#include "ports/vulkan/skin/preskin_job.hpp"
#include "ports/vulkan/skin/preskin_runs_job.hpp"

namespace rigcoat::conformance {

handlers skin_shaders(vulkan::device& gpu) {
    const auto preskin = [&gpu](const buffers& in) -> reply {
        const vulkan::preskin_job job(gpu, in, "palette");
        gpu.submit(
            [&](vulkan::commands& record) { record.dispatch(preskin_pass(job.streams, job.constants)); });
        return job.results();
    };
    const auto from_runs = [&gpu](const buffers& in) -> reply {
        const vulkan::preskin_runs_job job(gpu, in, "palette", 48);
        return job.results_of(preskin_runs_pass(job.streams, job.constants));
    };
    return {{"skin.linear", preskin}, {"skin.crowd", preskin}, {"skin.linear_runs", from_runs}};
}

}  // namespace rigcoat::conformance
