#include <cstdlib>
#include <iostream>

#include <benchmark/benchmark.h>
#include <rigcoat/core/detail/simd.hpp>

#include "support/subjects.hpp"
#include "system/outputs.hpp"
#include "system/streams.hpp"

namespace {

/// Google Benchmark would empty whatever file it is given. Every format of its results names the context's
/// keys.
void check_results_path(int argc, char** argv) {
    using namespace rigcoat::conformance;
    constexpr std::string_view flag = "--benchmark_out=";
    const char* file = std::getenv("BENCHMARK_OUT");
    for (int i = 1; i < argc; ++i) {
        if (std::string_view(argv[i]).starts_with(flag)) file = argv[i] + flag.size();
    }
    if (file == nullptr || *file == '\0') return;
    check_output(file, {"a file of benchmark results", [](std::istream& in) {
                            const std::string start = read_up_to(in, 1 << 14);
                            return start.find("\nvector lanes: ") != std::string::npos ||
                                   start.find("\n    \"vector lanes\": ") != std::string::npos;
                        }});
}

}  // namespace

int main(int argc, char** argv) try {
    rigcoat::conformance::reserve_standard_streams();
    check_results_path(argc, argv);
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    benchmark::AddCustomContext("character", rigcoat::conformance::bench_character().name);
    benchmark::AddCustomContext(
        "vector lanes", RIGCOAT_DETAIL_SIMD ? std::to_string(rigcoat::detail::simd::width) : "portable");
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    rigcoat::conformance::finish_standard_output();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "rigcoat-bench: " << error.what() << '\n';
    return 2;
}
