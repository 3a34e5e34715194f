#include "support/gpu.hpp"

#include <algorithm>
#include <map>
#include <string_view>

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

    /// Gives the back end some of a plan's commands, so many times with a barrier after each, as the passes'
    /// own benchmarks do, and returns the time for once.
    double run_alone(const std::vector<crowd_command>& commands, int repeats = 10) {
        const bool passes = commands[0].what == crowd_command::kind::dispatch;
        const std::uint32_t uses = passes ? crowd_use::compute_read | crowd_use::compute_write
                                          : crowd_use::transfer_read | crowd_use::transfer_write;
        piece.commands.clear();
        piece.upload_bytes = 0;
        for (int repeat = 0; repeat < repeats; ++repeat) {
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
        return seconds / repeats;
    }

    /// Runs the next frame piece by piece, and adds up each pass's time. No whole frame can follow it.
    void run_apart(std::map<std::string, double>& seconds) {
        last = &crowd.next();
        piece.made = last->made;
        std::vector<crowd_command> transfers;
        crowd_command cap;
        for (const crowd_command& each : last->commands) {
            if (each.what == crowd_command::kind::dispatch) {
                seconds[each.pass] += run_alone({each});
                // Carrying snow ten times makes ten times as much, so that is done again from the start.
                if (each.pass == std::string_view("snow_cap")) cap = each;
                if (each.pass != std::string_view("snow_carry")) continue;
                run_alone({cap}, 1);
                run_alone({each}, 1);
            } else if (each.what != crowd_command::kind::barrier) {
                transfers.push_back(each);
            } else if (!transfers.empty()) {
                seconds["transfers"] += run_alone(std::exchange(transfers, {}));
            }
        }
    }

    /// In the last frame's meshes.
    double snow_triangles() {
        const vulkan::buffer draws = vulkan::buffer_of(backend, last->weather.snow_draws);
        const vulkan::buffer copy = gpu.create_buffer(draws.size);
        gpu.submit([&](vulkan::commands& list) { list.copy(copy, draws, draws.size); });
        const auto all = gpu.read<snow_mesh_draw>(copy, draws.size / sizeof(snow_mesh_draw));
        double indices = 0;
        for (const crowd_body& body : last->bodies) {
            for (std::size_t i = 0; i < body.weather.snow_draw_count; ++i)
                indices += all[body.weather.first_snow_draw + i].index_count;
        }
        return indices / 3;
    }

    vulkan::device& gpu;
    walkers crowd{62};
    example::vulkan_backend backend;
    const crowd_plan* last = nullptr;
    crowd_plan piece;
};

/// The time is the whole frame's. The counters are each pass's time alone and their `sum`, from a second
/// crowd that takes turns with the first, so that both meet the same clocks.
void crowd_on_gpu(benchmark::State& state) {
    vulkan::device* gpu = bench_device(state);
    if (gpu == nullptr) return;
    walkers_on_gpu whole(*gpu), apart(*gpu);
    // An idle GPU lowers its clock.
    for (double busy = 0; busy < 0.2;) {
        const double seconds = whole.run_frames(frames_timed) + apart.run_frames(frames_timed);
        if (seconds == 0) return state.SkipWithError("this device has no timestamps");
        busy += frames_timed * seconds;
    }
    std::map<std::string, double> seconds;
    for ([[maybe_unused]] auto iteration : state) {
        state.SetIterationTime(whole.run_frames(frames_timed));
        for (std::size_t frame = 0; frame < frames_timed; ++frame) apart.run_apart(seconds);
    }
    for (const auto& [pass, time] : seconds) {
        state.counters[pass] =
            time / static_cast<double>(frames_timed) / static_cast<double>(state.iterations());
        state.counters["sum"].value += state.counters[pass].value;
    }
    state.counters["snow_triangles"] = whole.snow_triangles();
    state.counters["snow_triangles_apart"] = apart.snow_triangles();
    state.counters["bytes"] = static_cast<double>(whole.last->bytes);
    state.SetLabel(dressed_character().name + " on " + gpu->name());
}
BENCHMARK(crowd_on_gpu)
    ->Name("gpu/crowd/frame")
    ->UseManualTime()
    ->Iterations(8)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace rigcoat::conformance
