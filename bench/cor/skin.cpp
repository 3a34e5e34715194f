#include "cor/baked_mesh.hpp"
#include "skin/run_work.hpp"

namespace rigcoat::conformance {
namespace {

template <class Bone>
void time_cor_skin(benchmark::State& state, std::size_t copies, Bone /*form*/, bool with_sliders = false,
                   skin_options options = {}) {
    const mesh part = bench_mesh(copies);
    const auto offsets = bench_offsets(part);
    const auto bones = cor::bones_of<Bone>(with_sliders ? shaped(bench_palette(part)) : bench_palette(part));
    std::vector<glm::vec3> positions(part.positions.size()), normals(positions.size());
    time_skinning(state, positions.size(),
                  [&] { return skin_cor({positions, normals}, part.input(), offsets, bones, options); });
}

template <class Rows>
void time_rows(benchmark::State& state, std::size_t copies, Rows /*form*/, bool with_sliders = false) {
    const auto one = with_sliders ? shaped(bench_palette(bench_mesh())) : bench_palette(bench_mesh());
    std::vector<glm::mat4> matrices;
    for (std::size_t i = 0; i < copies; ++i) matrices.insert(matrices.end(), one.begin(), one.end());
    std::vector<Rows> rows(matrices.size());
    for ([[maybe_unused]] auto iteration : state) {
        if constexpr (std::is_same_v<Rows, matrix_rows>) {
            benchmark::DoNotOptimize(write_matrix_rows(rows, matrices));
        } else {
            benchmark::DoNotOptimize(write_cor_bones(rows, matrices));
        }
        benchmark::DoNotOptimize(rows.data());
        benchmark::ClobberMemory();
    }
    report_time_per(state, "bone", rows.size());
}

template <bool Shaped>
void cor_from_records(benchmark::State& state, skin_options options) {
    time_cor_skin(state, 1, cor_sheared_bone{}, Shaped, options);
}

[[maybe_unused]] const bool cor_skin_added = add_at_each_level("cor/skin", cor_from_records<false>) &&
                                             add_at_each_level("cor/skin_shaped", cor_from_records<true>);
BENCHMARK_CAPTURE(time_cor_skin, , 10, cor_sheared_bone{})->Name("cor/skin_x10");
BENCHMARK_CAPTURE(time_cor_skin, , 1, cor_bone{})->Name("cor/skin_three_rows");
BENCHMARK_CAPTURE(time_rows, , 1, cor_bone{})->Name("cor/bone_rows");
BENCHMARK_CAPTURE(time_rows, , 10, cor_bone{})->Name("cor/bone_rows_x10");
BENCHMARK_CAPTURE(time_rows, , 1, cor_sheared_bone{})->Name("cor/sheared_bone_rows");
BENCHMARK_CAPTURE(time_rows, , 1, cor_sheared_bone{}, true)->Name("cor/sheared_bone_rows_shaped");
BENCHMARK_CAPTURE(time_rows, , 1, matrix_rows{})->Name("cor/matrix_rows_baseline");

}  // namespace
}  // namespace rigcoat::conformance
