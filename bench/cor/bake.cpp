#include "characters/scenes/cor.hpp"
#include "cor/grouped_baseline.hpp"
#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

/// The character `copies` times over. Each copy has joints of its own, so that no work is shared.
std::vector<cor::surface_part> crowded_surface(std::size_t copies) {
    std::vector<cor::surface_part> all;
    for (std::size_t copy = 0; copy < copies; ++copy) {
        for (cor::surface_part& part : cor::surface_parts(bench_character())) {
            for (std::uint16_t& joint : part.skeleton)
                joint += static_cast<std::uint16_t>(copy * bench_character().nodes.size());
            all.push_back(std::move(part));
        }
    }
    return all;
}

template <class Bake>
void time_bake(benchmark::State& state, std::size_t copies, Bake bake) {
    const auto surface = crowded_surface(copies);
    const auto parts = cor::bake_parts(surface);
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(bake(parts));
    report_time_per(state, "vertex", copies * skinned_vertices(bench_character()));
}

auto bake_by_tables(std::span<const cor_part> parts) {
    return bake_cor_offsets(parts);
}

BENCHMARK_CAPTURE(time_bake, , 1, bake_by_tables)->Name("cor/bake")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_bake, , 10, bake_by_tables)->Name("cor/bake_x10")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_bake, , 1, bake_by_groups<scalar_terms>)
    ->Name("cor/grouped_baseline")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_bake, , 1, bake_by_groups<vector_terms>)
    ->Name("cor/grouped_vectorised")
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rigcoat::conformance
