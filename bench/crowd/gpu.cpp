#include "support/gpu.hpp"

#include <algorithm>
#include <map>

#include <rigcoat/snow/passes.hpp>

#include "crowd/walkers.hpp"
#include "gpu/crowd_backend.hpp"

namespace rigcoat::conformance {
namespace {

/// Frames differ in which maps they draw and what ticks, so a time is the mean of so many in a row.
constexpr std::size_t frames_timed = 30;

/// The walkers on the example back end, settled.
struct walkers_on_gpu {
    explicit walkers_on_gpu(vulkan::device& on) : gpu(on), backend(with_frames(vulkan::backend_options(on))) {
        for (int frame = 0; frame < walkers::settling_frames; ++frame) run_frames(1);
    }

    static example::vulkan_backend_options with_frames(example::vulkan_backend_options options) {
        options.frames_in_flight = frames_timed;
        return options;
    }

    /// Runs the next frames back to back, and gives the device's time for one.
    double run_frames(std::size_t count) {
        const double seconds = gpu.submit([&](vulkan::commands& list) {
            for (std::size_t frame = 0; frame < count; ++frame)
                vulkan::record_plan(backend, list, *(last = &crowd.next()));
        });
        return seconds / static_cast<double>(count);
    }

    /// Gives the back end some of a plan's commands, ten times with a barrier after each, as the passes' own
    /// benchmarks do, and returns the time for once.
    double run_alone(const std::vector<crowd_command>& commands) {
        const bool passes = commands[0].what == crowd_command::kind::dispatch;
        const std::uint32_t uses = passes ? crowd_use::compute_read | crowd_use::compute_write
                                          : crowd_use::transfer_read | crowd_use::transfer_write;
        piece.commands.clear();
        piece.upload_bytes = 0;
        for (int repeat = 0; repeat < 10; ++repeat) {
            piece.commands.insert(piece.commands.end(), commands.begin(), commands.end());
            piece.commands.push_back({.before = uses, .after = uses});
        }
        for (const crowd_command& each : piece.commands)
            piece.upload_bytes += each.what == crowd_command::kind::upload ? each.size : 0;
        piece.number = std::max(piece.number, last->number - 1) + 1;
        piece.planner = last->planner;
        const double seconds =
            gpu.submit([&](vulkan::commands& list) { vulkan::record_plan(backend, list, piece); });
        piece.made.clear();
        return seconds / 10;
    }

    /// Runs the next frame piece by piece, and adds up each pass's time. No whole frame can follow it.
    void run_apart(std::map<std::string, double>& seconds) {
        last = &crowd.next();
        piece.made = last->made;
        std::vector<crowd_command> transfers;
        for (const crowd_command& each : last->commands) {
            if (each.what == crowd_command::kind::dispatch) {
                seconds[each.pass] += run_alone({each});
            } else if (each.what != crowd_command::kind::barrier) {
                transfers.push_back(each);
            } else if (!transfers.empty()) {
                seconds["transfers"] += run_alone(std::exchange(transfers, {}));
            }
        }
    }

    /// Also shows that there is still snow to work on.
    void report(benchmark::State& state) {
        const vulkan::buffer draws = vulkan::buffer_of(backend, last->weather.snow_draws);
        const vulkan::buffer copy = gpu.create_buffer(draws.size);
        gpu.submit([&](vulkan::commands& list) { list.copy(copy, draws, draws.size); });
        const auto all = gpu.read<snow_mesh_draw>(copy, draws.size / sizeof(snow_mesh_draw));
        double indices = 0;
        for (const crowd_body& body : last->bodies) {
            for (std::size_t i = 0; i < body.weather.snow_draw_count; ++i)
                indices += all[body.weather.first_snow_draw + i].index_count;
        }
        state.counters["snow_triangles"] = indices / 3;
        state.counters["bytes"] = static_cast<double>(last->bytes);
        state.SetLabel(dressed_character().name + " on " + gpu.name());
    }

    vulkan::device& gpu;
    walkers crowd{62};
    example::vulkan_backend backend;
    const crowd_plan* last = nullptr;
    crowd_plan piece;
};

void crowd_on_gpu(benchmark::State& state, bool apart) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    walkers_on_gpu subject(*gpu);
    if (subject.run_frames(1) == 0) return state.SkipWithError("this device has no timestamps");
    // An idle GPU lowers its clock.
    for (double busy = 0; busy < 0.2;) busy += frames_timed * subject.run_frames(frames_timed);

    for ([[maybe_unused]] auto iteration : state) {
        std::map<std::string, double> seconds;
        for (std::size_t frame = 0; apart && frame < frames_timed; ++frame) subject.run_apart(seconds);
        double sum = 0;
        for (const auto& [pass, time] : seconds) {
            sum += time / frames_timed;
            state.counters[pass].value += time / frames_timed;
            state.counters[pass].flags = benchmark::Counter::kAvgIterations;
        }
        state.SetIterationTime(apart ? sum : subject.run_frames(frames_timed));
    }
    subject.report(state);
}

BENCHMARK_CAPTURE(crowd_on_gpu, , false)
    ->Name("gpu/crowd/frame")
    ->UseManualTime()
    ->Iterations(4)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(crowd_on_gpu, , true)
    ->Name("gpu/crowd/passes_alone")
    ->UseManualTime()
    ->Iterations(1)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace rigcoat::conformance
