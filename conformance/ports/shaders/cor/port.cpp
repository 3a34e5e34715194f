#include <rigcoat/cor/passes.hpp>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/skin/preskin_job.hpp"
#include "ports/shaders/skin/preskin_runs_job.hpp"

namespace rigcoat::conformance {
namespace {

reply run_decode(compute::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.get<std::uint32_t>("offsets").size());
    const std::size_t size = std::size_t{12} * count;
    const std::vector bindings{gpu.upload(in.raw("offsets")), gpu.create_buffer(size),
                               gpu.create_buffer(size)};
    gpu.submit([&](compute::commands& record) { record.dispatch("cor_decode", bindings, count, {count}); });
    return buffers{{"vectors", gpu.download(bindings[1], size)},
                   {"from_bgra", gpu.download(bindings[2], size)}};
}

template <class Bone>
reply run_skin(compute::device& gpu, const buffers& in) {
    const compute::preskin_job job(gpu, in, "bones", sizeof(Bone));
    return job.results_of(cor_preskin_pass<Bone>(job.streams, job.constants));
}

template <class Bone>
reply skin_from_runs(compute::device& gpu, const buffers& in) {
    const compute::preskin_runs_job job(gpu, in, "bones", sizeof(Bone));
    return job.results_of(cor_preskin_runs_pass<Bone>(job.streams, job.constants));
}

}  // namespace

handlers cor_shaders(compute::device& gpu) {
    return {{"cor.decode", [&gpu](const buffers& in) { return run_decode(gpu, in); }},
            {"cor.skin", [&gpu](const buffers& in) { return run_skin<cor_bone>(gpu, in); }},
            {"cor.skin_sheared", [&gpu](const buffers& in) { return run_skin<cor_sheared_bone>(gpu, in); }},
            {"cor.skin_runs", [&gpu](const buffers& in) { return skin_from_runs<cor_bone>(gpu, in); }},
            {"cor.skin_sheared_runs",
             [&gpu](const buffers& in) { return skin_from_runs<cor_sheared_bone>(gpu, in); }}};
}

}  // namespace rigcoat::conformance
