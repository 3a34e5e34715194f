#include <rigcoat/skin.hpp>

#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

void linear(benchmark::State& state, std::size_t copies) {
    const mesh part = bench_mesh(copies);
    const auto matrices = bench_palette(part);
    std::vector<glm::vec3> positions(part.positions.size()), normals(positions.size());
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(skin_linear({positions, normals}, part.input(), matrices));
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", positions.size());
}

BENCHMARK_CAPTURE(linear, , 1)->Name("skin/linear");
BENCHMARK_CAPTURE(linear, , 10)->Name("skin/linear_x10");

}  // namespace
}  // namespace rigcoat::conformance
