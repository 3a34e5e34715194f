#include "characters/scenes/cor.hpp"
#include "characters/scenes/cor_tubes.hpp"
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

/// A garment against the field of a body that is weighted quite differently.
void time_coat(benchmark::State& state, std::uint32_t rings) {
    const std::vector body{cor::stiff_body(rings)}, coat{cor::loose_coat(rings)};
    for ([[maybe_unused]] auto iteration : state)
        benchmark::DoNotOptimize(
            bake_cor_offsets(*bake_cor_field(cor::bake_parts(body)), cor::bake_parts(coat)));
    report_time_per(state, "vertex", coat[0].weights.size());
}

void time_alone(benchmark::State& state, const cor::surface_part& part) {
    const std::vector surface{part};
    for ([[maybe_unused]] auto iteration : state)
        benchmark::DoNotOptimize(bake_cor_offsets(cor::bake_parts(surface)));
    report_time_per(state, "vertex", part.positions.size());
}

BENCHMARK_CAPTURE(time_coat, , 100)->Name("cor/bake_coat")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_coat, , 1000)->Name("cor/bake_coat_x10")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_alone, , cor::densely_weighted(64))
    ->Name("cor/bake_dense_weights")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_alone, , cor::densely_weighted(640))
    ->Name("cor/bake_dense_weights_x10")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_alone, , cor::facial_tube(160, 150))
    ->Name("cor/bake_runs")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(time_alone, , cor::facial_tube(500, 480))
    ->Name("cor/bake_runs_x10")
    ->Unit(benchmark::kMillisecond);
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
