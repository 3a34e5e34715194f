#include <rigcoat/wetness.hpp>

#include "characters/scenes/wetness.hpp"
#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

enum class wetness_work : std::uint8_t { tick, sample, match, carry };

void wetness_on_cpu(benchmark::State& state, wetness_work work) {
    const character& who = bench_character();
    const posed_surface body = pose_surface(who, node_pose(who)), bent = pose_surface(who, bent_pose(who, 1));
    const std::vector<shelter_texel> map = bare_map(body, {}, who.up);
    const wetness_transform transform = *make_wetness_transform(who.up);
    const wetness_mesh mesh{body.positions, body.normals, transform},
        other{bent.positions, bent.normals, transform};
    std::vector<vertex_wetness> words(body.positions.size()), carried(words.size());
    std::vector<wetness_source> sources(words.size());
    status done = match_wetness(sources, other, mesh);

    wetness_clock clock{.started = true};
    const wetness_step step = advance_wetness_clock(clock, 62500, {.rain = 1, .snowfall = 1},
                                                    work == wetness_work::sample, *make_wetness_rules());
    for (auto _ : state) {
        if (work == wetness_work::match) {
            done = match_wetness(sources, other, mesh);
        } else if (work == wetness_work::carry) {
            done = carry_wetness(carried, words, sources);
        } else {
            done = tick_wetness(words, mesh, step, {map, {}});
        }
        benchmark::DoNotOptimize(done);
        benchmark::ClobberMemory();
    }
    if (!done) state.SkipWithError(done.message);
    report_time_per(state, "vertex", words.size());
}

BENCHMARK_CAPTURE(wetness_on_cpu, , wetness_work::tick)->Name("wetness/tick");
BENCHMARK_CAPTURE(wetness_on_cpu, , wetness_work::sample)->Name("wetness/tick_with_map");
BENCHMARK_CAPTURE(wetness_on_cpu, , wetness_work::match)->Name("wetness/match");
BENCHMARK_CAPTURE(wetness_on_cpu, , wetness_work::carry)->Name("wetness/carry");

}  // namespace
}  // namespace rigcoat::conformance
