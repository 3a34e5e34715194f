#include <iostream>

#include <benchmark/benchmark.h>
#include <rigcoat/core/detail/simd.hpp>

#include "support/subjects.hpp"

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    benchmark::AddCustomContext("character", rigcoat::conformance::bench_character().name);
    benchmark::AddCustomContext(
        "vector lanes", RIGCOAT_DETAIL_SIMD ? std::to_string(rigcoat::detail::simd::width) : "portable");
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "rigcoat-bench: " << error.what() << '\n';
    return 2;
}
