#include <rigcoat/weights/second_life.hpp>

#include "skin/runs_crowd.hpp"

namespace rigcoat::conformance {
namespace {

void preskin(benchmark::State& state, std::uint32_t avatars, bool with_sliders = false) {
    const preskin_crowd* crowd = preskin_crowd::of(state, avatars);
    if (crowd == nullptr) return;
    const std::vector<glm::mat4> palette = with_sliders ? shaped(crowd->palette) : crowd->palette;
    auto streams = crowd->streams;
    streams.palettes = crowd->rows_of(palette);
    crowd->time(state, preskin_crowd::vertex_bytes, preskin_pass(streams, crowd->constants, palette));
}

void preskin_every_stream(benchmark::State& state) {
    const preskin_crowd* crowd = preskin_crowd::of(state, 62);
    if (crowd == nullptr) return;
    preskin_constants constants = crowd->constants;
    constants.streams = preskin_crowd::every_stream;
    crowd->time(state, preskin_crowd::vertex_bytes + 16 + 16 + 12,
                preskin_pass(crowd->streams, constants, crowd->palette));
}

void preskin_runs(benchmark::State& state, std::uint32_t avatars, bool with_sliders = false,
                  std::uint32_t streams = preskin_normals) {
    const preskin_crowd* crowd = preskin_crowd::of(state, avatars);
    if (crowd == nullptr) return;
    const std::vector<glm::mat4> palette = with_sliders ? shaped(crowd->palette) : crowd->palette;
    runs_crowd by_runs = runs_crowd::of(*crowd);
    by_runs.streams.palettes = crowd->rows_of(palette);
    by_runs.constants.streams = streams;
    runs_crowd::time(state, preskin_runs_pass(by_runs.streams, by_runs.constants, palette));
}

void preskin_floats(benchmark::State& state) {
    const preskin_crowd* crowd = preskin_crowd::of(state, 62);
    if (crowd == nullptr) return;
    std::vector<glm::vec4> floats(crowd->part.weights.size());
    if (const status done = write_second_life_floats(floats, crowd->part.weights); !done)
        return state.SkipWithError(done.message);
    preskin_constants as_the_viewer = crowd->constants;
    as_the_viewer.normals = normal_rule::blended;
    auto streams = crowd->streams;
    streams.weights = crowd->repeated(floats);
    crowd->time(state, preskin_crowd::vertex_bytes + 6,
                detail::preskin_dispatch("bench_preskin_float", streams, as_the_viewer));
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
BENCHMARK_CAPTURE(preskin, , 62, true)->Name("gpu/skin/preskin_shaped")->UseManualTime();
BENCHMARK(preskin_every_stream)->Name("gpu/skin/preskin_all")->UseManualTime();
BENCHMARK_CAPTURE(preskin_runs, , 62)->Name("gpu/skin/preskin_runs")->UseManualTime();
BENCHMARK_CAPTURE(preskin_runs, , 6)->Name("gpu/skin/preskin_runs_tenth")->UseManualTime();
BENCHMARK_CAPTURE(preskin_runs, , 62, true)->Name("gpu/skin/preskin_runs_shaped")->UseManualTime();
BENCHMARK_CAPTURE(preskin_runs, , 62, false, preskin_crowd::every_stream)
    ->Name("gpu/skin/preskin_runs_all")
    ->UseManualTime();
BENCHMARK(preskin_floats)->Name("gpu/skin/float_baseline")->UseManualTime();
BENCHMARK_CAPTURE(copy, , true)->Name("gpu/skin/copy_baseline")->UseManualTime();
BENCHMARK_CAPTURE(copy, , false)->Name("gpu/skin/transfer_baseline")->UseManualTime();

}  // namespace
}  // namespace rigcoat::conformance
