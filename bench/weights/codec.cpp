
#include <rigcoat/weights.hpp>

#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

struct weight_streams {
    std::vector<packed_weights> records;
    std::vector<std::array<std::uint8_t, 4>> joints;
    std::vector<glm::vec4> floats;

    explicit weight_streams(std::size_t copies) : records(bench_mesh(copies).weights) {
        for (const packed_weights& record : records) {
            joints.push_back(record.joints);
            floats.push_back(decode_weights(record));
        }
    }
};

template <class Work>
void time_weights(benchmark::State& state, std::size_t copies, Work work) {
    weight_streams streams(copies);
    for ([[maybe_unused]] auto iteration : state) {
        work(streams);
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", streams.records.size());
}

void encode(benchmark::State& state, std::size_t copies) {
    time_weights(state, copies, [](weight_streams& s) {
        benchmark::DoNotOptimize(encode_weights(s.records, s.joints, s.floats));
    });
}

void encode_runs(benchmark::State& state, std::size_t copies) {
    time_weights(state, copies,
                 [](weight_streams& s) { benchmark::DoNotOptimize(encode_weight_runs(s.joints, s.floats)); });
    const weight_streams s(copies);
    state.counters["bytes_a_vertex"] = 4.0 *
                                       static_cast<double>(encode_weight_runs(s.records)->words.size()) /
                                       static_cast<double>(s.records.size());
}

void decode(benchmark::State& state, std::size_t copies) {
    time_weights(state, copies, [](weight_streams& s) {
        for (std::size_t i = 0; i < s.records.size(); ++i) s.floats[i] = decode_weights(s.records[i]);
    });
}

/// A copy of the float stream: the least that either direction could cost.
void copy_baseline(benchmark::State& state) {
    std::vector<glm::vec4> copy;
    time_weights(state, 1, [&](weight_streams& s) { benchmark::DoNotOptimize((copy = s.floats).data()); });
}

BENCHMARK_CAPTURE(encode, , 1)->Name("weights/encode");
BENCHMARK_CAPTURE(encode, , 10)->Name("weights/encode_x10");
BENCHMARK_CAPTURE(encode_runs, , 1)->Name("weights/encode_runs");
BENCHMARK_CAPTURE(encode_runs, , 10)->Name("weights/encode_runs_x10");
BENCHMARK_CAPTURE(decode, , 1)->Name("weights/decode");
BENCHMARK_CAPTURE(decode, , 10)->Name("weights/decode_x10");
BENCHMARK(copy_baseline)->Name("weights/copy_baseline");

}  // namespace
}  // namespace rigcoat::conformance
