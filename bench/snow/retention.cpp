// The figures of the snow guide: how much snow an animated character shows, against the same poses held
// still.
#include <cstdlib>
#include <filesystem>

#include <benchmark/benchmark.h>

#include "characters/gltf.hpp"
#include "characters/scenes/snow_retention.hpp"

namespace rigcoat::conformance {
namespace {

/// Without a clip's name, it plays the model's first. The argument is the rasters a second.
void kept(benchmark::State& state, const char* model, const char* clip_name) {
    const char* const corpus = std::getenv("RIGCOAT_CORPUS");
    if (corpus == nullptr || *corpus == 0) return state.SkipWithError("RIGCOAT_CORPUS is not set");
    const character who = load_character(std::filesystem::path(corpus) / "real" / model);
    const clip& motion = clip_name != nullptr ? find_clip(who, clip_name) : who.clips.at(0);
    retention sums;
    for ([[maybe_unused]] auto iteration : state)
        sums = measure_retention(who, motion, {}, static_cast<std::size_t>(state.range(0)));
    state.counters["kept_percent"] = 100 * sums.moving / sums.still;
    state.counters["within_cap_percent"] = 100 * (sums.moving - sums.over_cap) / sums.still;
}

void at_both_rates(benchmark::internal::Benchmark* run) {
    run->Arg(16)->Arg(60)->Iterations(1)->Repetitions(1)->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(kept, , "M2M_Mannequin_Clips.glb", "Idle_Loop")
    ->Name("snow/kept_idle")
    ->Apply(at_both_rates);
BENCHMARK_CAPTURE(kept, , "M2M_Mannequin_Clips.glb", "Walk_Loop")
    ->Name("snow/kept_walk")
    ->Apply(at_both_rates);
BENCHMARK_CAPTURE(kept, , "Khronos_CesiumMan.glb", nullptr)
    ->Name("snow/kept_cesium_man")
    ->Apply(at_both_rates);

}  // namespace
}  // namespace rigcoat::conformance
