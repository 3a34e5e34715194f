#include "ports/shaders/shaders.hpp"
#include "ports/shaders/skin/preskin_job.hpp"
#include "ports/shaders/skin/preskin_runs_job.hpp"

namespace rigcoat::conformance {

handlers skin_shaders(compute::device& gpu) {
    const auto preskin = [&gpu](const buffers& in) -> reply {
        const compute::preskin_job job(gpu, in, "palette", 48);
        return job.results_of(preskin_pass(job.streams, job.constants));
    };
    const auto from_runs = [&gpu](const buffers& in) -> reply {
        const compute::preskin_runs_job job(gpu, in, "palette", 48);
        return job.results_of(preskin_runs_pass(job.streams, job.constants));
    };
    return {{"skin.linear", preskin}, {"skin.crowd", preskin}, {"skin.linear_runs", from_runs}};
}

}  // namespace rigcoat::conformance
