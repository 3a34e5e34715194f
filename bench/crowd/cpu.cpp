#include <algorithm>
#include <atomic>
#include <barrier>
#include <thread>

#include <rigcoat/crowd/cpu.hpp>
#include <rigcoat/weights/encode_runs.hpp>

#include "crowd/walkers.hpp"
#include "support/subjects.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// Every avatar's `pose`, and the `plan`.
void plan_frames(benchmark::State& state, std::size_t avatars, bool every_node) {
    walkers crowd(avatars, {.up = up_axis::y}, every_node);
    for (int frame = 0; frame < walkers::settling_frames; ++frame) crowd.next();
    std::size_t uploaded = 0;
    for ([[maybe_unused]] auto iteration : state) uploaded += crowd.next().upload_bytes;
    state.counters["upload_bytes"] = {static_cast<double>(uploaded), benchmark::Counter::kAvgIterations};
    state.counters["joints"] = static_cast<double>(crowd.joints(0, 0).size());
    state.SetLabel(dressed_character().name);
}

/// What an engine without the planner does for the same frame, and no more: each joint that a mesh weights,
/// times its inverse bind matrix, as rows. Meshes share the entries that are equal.
void write_palettes(benchmark::State& state, std::size_t avatars) {
    const walkers crowd(0);
    std::vector<std::pair<std::uint16_t, glm::mat4>> entries;
    for (const mesh& part : dressed_character().meshes) {
        const std::vector<std::uint16_t> skeleton = crowd.skeleton_of(part);
        for (std::size_t j = 0; j < part.skeleton.size(); ++j) {
            const std::pair entry(skeleton[j], glm::mat4(part.inverse_bind[j]));
            if (part.weighs(j) && std::ranges::find(entries, entry) == entries.end())
                entries.push_back(entry);
        }
    }
    std::vector<matrix_rows> rows(avatars * entries.size());
    std::size_t frame = 0;
    for ([[maybe_unused]] auto iteration : state) {
        matrix_rows* out = rows.data();
        for (std::size_t n = 0; n < avatars; ++n) {
            const std::span<const glm::mat4> joints = crowd.joints(n, frame);
            for (const auto& [joint, inverse_bind] : entries)
                *out++ = to_matrix_rows(joints[joint] * inverse_bind);
        }
        ++frame;
        benchmark::DoNotOptimize(rows.data());
        benchmark::ClobberMemory();
    }
    state.counters["upload_bytes"] = static_cast<double>(rows.size() * sizeof(matrix_rows));
}

/// Threads that stay, as an engine's do.
class crowd_workers {
public:
    explicit crowd_workers(unsigned count) : meeting_(count) {
        for (unsigned i = 1; i < count; ++i) {
            threads_.emplace_back([this] {
                while (meeting_.arrive_and_wait(), task_ != nullptr) work();
            });
        }
    }
    ~crowd_workers() {
        task_ = nullptr;
        meeting_.arrive_and_wait();
        for (std::thread& each : threads_) each.join();
    }

    void operator()(std::size_t count, const std::function<void(std::size_t)>& task) {
        task_ = &task;
        count_ = count;
        next_ = 0;
        meeting_.arrive_and_wait();
        work();
    }

private:
    void work() {
        for (std::size_t i = 0; (i = next_++) < count_;) (*task_)(i);
        meeting_.arrive_and_wait();
    }

    std::barrier<> meeting_;
    std::vector<std::thread> threads_;
    const std::function<void(std::size_t)>* task_ = nullptr;
    std::size_t count_ = 0;
    std::atomic<std::size_t> next_ = 0;
};

constexpr std::size_t crowd_size = 62;

std::size_t crowd_vertices() {
    return crowd_size * skinned_vertices(dressed_character());
}

/// Planning a frame and running it.
void run_frames(benchmark::State& state, bool only_skinning, bool threaded) {
    crowd_options options{.up = up_axis::y};
    if (only_skinning) {
        options.tangents = options.motion_vectors = options.weld = false;
        options.shelter = options.wind = options.snow = options.wetness = false;
    }
    walkers crowd(crowd_size, options);
    const unsigned threads = threaded ? std::max(std::thread::hardware_concurrency(), 1U) : 1;
    crowd_workers workers(threads);
    crowd_cpu cpu = threaded ? make_crowd_cpu({std::ref(workers)}) : make_crowd_cpu();
    for (int frame = 0; frame < walkers::settling_frames; ++frame) throw_if_failed(cpu.run(crowd.next()));
    for ([[maybe_unused]] auto iteration : state) throw_if_failed(cpu.run(crowd.next()));
    report_time_per(state, "vertex", crowd_vertices());
    state.counters["threads"] = threads;
}

/// The same skinning by `skin_linear`, from the same runs.
void skin_without_planner(benchmark::State& state) {
    const std::vector<mesh>& meshes = dressed_character().meshes;
    std::vector<std::vector<std::uint32_t>> runs;
    std::vector<std::vector<glm::mat4>> inverse_binds;
    std::vector<std::vector<std::uint16_t>> skeletons;
    const walkers crowd(0);
    std::size_t vertices = 0;
    for (const mesh& part : meshes) {
        runs.push_back(value_or_throw(encode_weight_runs(part.weights, {.keep_order = true})).words);
        inverse_binds.emplace_back(part.inverse_bind.begin(), part.inverse_bind.end());
        skeletons.push_back(crowd.skeleton_of(part));
        vertices += crowd_size * part.positions.size();
    }
    std::vector<glm::vec3> positions(vertices), normals(vertices);
    std::vector<glm::mat4> matrices;
    for ([[maybe_unused]] auto iteration : state) {
        for (std::size_t n = 0, first = 0; n < crowd_size; ++n) {
            for (std::size_t m = 0; m < meshes.size(); first += meshes[m++].positions.size()) {
                const mesh& part = meshes[m];
                matrices.resize(part.skeleton.size());
                for (std::size_t j = 0; j < matrices.size(); ++j)
                    matrices[j] = crowd.joints(n, 0)[skeletons[m][j]] * inverse_binds[m][j];
                throw_if_failed(skin_linear(
                    skin_output{positions, normals}.subview(first, part.positions.size()),
                    {.positions = part.positions, .normals = part.normals, .runs = runs[m]}, matrices));
            }
        }
    }
    report_time_per(state, "vertex", crowd_vertices());
}

constexpr auto in_us = benchmark::kMicrosecond, in_ms = benchmark::kMillisecond;
BENCHMARK_CAPTURE(plan_frames, , 62, false)->Name("crowd/plan")->Unit(in_us);
BENCHMARK_CAPTURE(plan_frames, , 620, false)->Name("crowd/plan_x10")->Unit(in_us);
BENCHMARK_CAPTURE(plan_frames, , 62, true)->Name("crowd/plan_every_node")->Unit(in_us);
BENCHMARK_CAPTURE(write_palettes, , 62)->Name("crowd/palettes_baseline")->Unit(in_us);
BENCHMARK_CAPTURE(write_palettes, , 620)->Name("crowd/palettes_baseline_x10")->Unit(in_us);
BENCHMARK_CAPTURE(run_frames, , false, false)->Name("crowd/cpu")->Unit(in_ms);
BENCHMARK_CAPTURE(run_frames, , false, true)->Name("crowd/cpu_threads")->UseRealTime()->Unit(in_ms);
BENCHMARK_CAPTURE(run_frames, , true, false)->Name("crowd/cpu_skin")->Unit(in_ms);
BENCHMARK(skin_without_planner)->Name("crowd/cpu_skin_baseline")->Unit(in_ms);

}  // namespace
}  // namespace rigcoat::conformance
