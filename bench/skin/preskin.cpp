#include <rigcoat/weights/second_life.hpp>

#include "skin/preskin_crowd.hpp"

namespace rigcoat::conformance {
namespace {

void preskin(benchmark::State& state, std::uint32_t avatars, normal_rule rule = normal_rule::per_joint) {
    const preskin_crowd* crowd = preskin_crowd::of(state, avatars);
    if (crowd == nullptr) return;
    crowd->time(state, preskin_crowd::vertex_bytes, [&](vulkan::commands& record) {
        record.dispatch(
            preskin_pass(crowd->streams, {.batch_count = crowd->constants.batch_count, .normals = rule}));
    });
}

void preskin_floats(benchmark::State& state) {
    const preskin_crowd* crowd = preskin_crowd::of(state, 62);
    if (crowd == nullptr) return;
    std::vector<glm::vec4> floats(crowd->part.weights.size());
    if (const status done = write_second_life_floats(floats, crowd->part.weights); !done)
        return state.SkipWithError(done.message);
    const auto pass = detail::preskin_dispatch("bench_preskin_float", crowd->streams, crowd->constants,
                                               crowd->repeated(floats));
    crowd->time(state, preskin_crowd::vertex_bytes + 6,
                [&](vulkan::commands& record) { record.dispatch(pass); });
}

/// Moves as many bytes as the pass does, half read and half written, by a shader or by a transfer.
void copy(benchmark::State& state, bool by_shader) {
    const preskin_crowd* crowd = preskin_crowd::of(state, 62);
    if (crowd == nullptr) return;
    const std::size_t size = preskin_crowd::vertex_bytes * preskin_crowd::each * crowd->avatars / 2;
    const auto from = crowd->repeated(crowd->part.tangents, size / 16 / crowd->avatars),
               to = crowd->gpu.create_buffer(size);
    const auto count = static_cast<std::uint32_t>(size / 16);
    crowd->time(state, preskin_crowd::vertex_bytes, [&](vulkan::commands& record) {
        by_shader ? record.dispatch("bench_copy", {from, to}, count, {count / 2})
                  : record.copy(to, from, size);
    });
}

BENCHMARK_CAPTURE(preskin, , 62)->Name("gpu/skin/preskin")->UseManualTime();
BENCHMARK_CAPTURE(preskin, , 6)->Name("gpu/skin/preskin_tenth")->UseManualTime();
BENCHMARK_CAPTURE(preskin, , 62, normal_rule::blended)->Name("gpu/skin/preskin_blended")->UseManualTime();
BENCHMARK(preskin_floats)->Name("gpu/skin/float_baseline")->UseManualTime();
BENCHMARK_CAPTURE(copy, , true)->Name("gpu/skin/copy_baseline")->UseManualTime();
BENCHMARK_CAPTURE(copy, , false)->Name("gpu/skin/transfer_baseline")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
