#include <cstdlib>
#include <iostream>
#include <random>

#include <benchmark/benchmark.h>
#include <rigcoat/core/detail/simd.hpp>

#include "support/subjects.hpp"
#include "system/files.hpp"
#include "system/outputs.hpp"
#include "system/streams.hpp"
#include "system/vector_levels.hpp"

namespace {

/// Google Benchmark would empty whatever file it is given. Every format of its results names the context's
/// keys.
std::filesystem::path checked_results_path(int argc, char** argv) {
    using namespace rigcoat::conformance;
    constexpr std::string_view flag = "--benchmark_out=";
    const char* file = std::getenv("BENCHMARK_OUT");
    for (int i = 1; i < argc; ++i) {
        if (std::string_view(argv[i]).starts_with(flag)) file = argv[i] + flag.size();
    }
    if (file == nullptr || *file == '\0') return {};
    check_output(file, {"a file of benchmark results", [](std::istream& in) {
                            const std::string start = read_up_to(in, 1 << 14);
                            return start.find("\nvector lanes: ") != std::string::npos ||
                                   start.find("\n    \"vector lanes\": ") != std::string::npos;
                        }});
    return file;
}

}  // namespace

int main(int argc, char** argv) try {
    rigcoat::conformance::reserve_standard_streams();
    // Google Benchmark ignores a failed write, so it writes a draft, which is then copied.
    const std::filesystem::path results = checked_results_path(argc, argv);
    const std::filesystem::path draft = results.empty()
                                            ? results
                                            : std::filesystem::temp_directory_path() /
                                                  ("rigcoat-bench-" + std::to_string(std::random_device()()));
    std::string to_draft = "--benchmark_out=" + draft.string();
    std::vector<char*> arguments(argv, argv + argc);
    arguments.push_back(to_draft.data());
    int count = argc + 1;
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
    benchmark::AddCustomContext("character", rigcoat::conformance::bench_character().name);
    benchmark::AddCustomContext("vector lanes", RIGCOAT_DETAIL_X86 || RIGCOAT_DETAIL_NEON
                                                    ? std::to_string(rigcoat::detail::simd::width)
                                                    : "portable");
    benchmark::AddCustomContext("vector level",
                                rigcoat::conformance::name_of(rigcoat::supported_vector_level()));
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    if (std::filesystem::exists(draft)) {
        const std::string text = rigcoat::conformance::read_file(draft);
        std::filesystem::remove(draft);
        rigcoat::conformance::write_file(results, text);
    }
    rigcoat::conformance::finish_standard_output();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "rigcoat-bench: " << error.what() << '\n';
    return 2;
}
