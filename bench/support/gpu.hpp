#pragma once

#include <functional>

#include <benchmark/benchmark.h>

#include "gpu/host/device.hpp"

// GPU benchmarks are named `gpu/...` and registered with `->UseManualTime()`.
namespace rigcoat::conformance {

/// The device that the benchmarks share. If there is none, this skips the benchmark and returns null.
vulkan::device* bench_device(benchmark::State& state);

/// Times what `record` records, by timestamps. Each submission holds it `repeats` times with a barrier after
/// each, as in a frame, and the time reported is for one.
void time_on_gpu(benchmark::State& state, const std::function<void(vulkan::commands&)>& record,
                 int repeats = 10);

}  // namespace rigcoat::conformance
