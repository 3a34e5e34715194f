#include "support/gpu.hpp"

#include "gpu/weld_search.hpp"
#include "weld/crowd.hpp"

namespace rigcoat::conformance::weld_bench {
namespace {

template <seams_of_crowd Kind, bool Tangents = false>
void gpu_apply(benchmark::State& state, std::size_t scale) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    const crowd people(scale * usual_avatars, Kind);
    const weld_frame& frame = people.frame;
    weld_apply_buffers<vulkan::buffer> memory{gpu->upload(encode_weld_list(people.list)),
                                              gpu->upload(frame.slots), gpu->upload(frame.positions),
                                              gpu->upload(frame.normals)};
    if (Tangents) memory.tangents = gpu->upload(std::vector(frame.positions.size(), glm::vec4(1, 0, 0, 1)));
    const auto pass = *weld_apply_pass(memory, people.list, frame.slots, frame.positions.size(),
                                       preskin_normals | (Tangents ? preskin_tangents : 0));
    time_on_gpu(state, [&](vulkan::commands& cmd) { cmd.dispatch(pass); });
}

void gpu_hash_baseline(benchmark::State& state, std::size_t scale) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    crowd people(scale * usual_avatars, seams_of_crowd::matched);
    // Each mesh is moved a little, so that the check below can tell that the search closed the seams.
    for (const boundary_vertex& v : people.boundary)
        people.frame.positions[v.vertex].x += 1e-5F * static_cast<float>(v.mesh);
    const auto count = static_cast<std::uint32_t>(people.boundary.size());
    const std::uint32_t buckets = std::bit_ceil(4 * count);
    const auto shift = static_cast<std::uint32_t>(32 - std::countr_zero(buckets));
    const std::vector bindings{gpu->upload(people.boundary), gpu->create_buffer(std::size_t{4} * buckets),
                               gpu->create_buffer(std::size_t{32} * count),
                               gpu->upload(people.frame.positions), gpu->upload(people.frame.normals)};
    time_on_gpu(state, [&](vulkan::commands& cmd) {
        cmd.fill(bindings[1], 0, 0, bindings[1].size);
        cmd.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        cmd.dispatch("bench_weld_hash", bindings, std::array{count, shift, 0U}, {count});
        cmd.barrier();
        cmd.dispatch("bench_weld_hash", bindings, std::array{count, shift, 1U}, {count});
    });
    people.frame.positions = gpu->read<glm::vec3>(bindings[3], people.frame.positions.size());
    const auto open = [&](const weld_group& group) {
        return group_gap(people.frame, people.list.members(group)) > 1e-6;
    };
    if (std::ranges::any_of(people.list.groups(), open)) state.SkipWithError("the baseline left a seam open");
}

void gpu_search(benchmark::State& state, std::size_t scale) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    const std::vector<weld_point> points = crowd(scale * usual_avatars).points();
    const auto count = static_cast<std::uint32_t>(points.size());
    const auto memory = make_weld_search(*gpu, points, count);
    const auto passes = *weld_search_passes(memory, count, count);
    time_on_gpu(state, [&](vulkan::commands& cmd) { record_weld_search(cmd, memory, passes); });
}

[[maybe_unused]] const bool gpu_registered = [] {
    for (const std::size_t scale : {1U, 10U}) {
        const auto add = [&](const std::string& name, auto run) {
            benchmark::RegisterBenchmark((name + (scale == 1 ? "" : "_x10")).c_str(), run, scale)
                ->UseManualTime()
                ->Unit(benchmark::kMicrosecond);
        };
        add("gpu/weld/apply", gpu_apply<seams_of_crowd::every_kind>);
        add("gpu/weld/apply_tangents", gpu_apply<seams_of_crowd::every_kind, true>);
        add("gpu/weld/apply_matched", gpu_apply<seams_of_crowd::matched>);
        add("gpu/weld/hash_baseline", gpu_hash_baseline);
        add("gpu/weld/search", gpu_search);
    }
    return true;
}();

}  // namespace
}  // namespace rigcoat::conformance::weld_bench
