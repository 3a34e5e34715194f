#include <rigcoat/skin.hpp>

#include "skin/by_count.hpp"
#include "skin/run_work.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance {
namespace {

void time_runs(benchmark::State& state, const mesh& part, matrix_palette palette, skin_options options = {}) {
    run_work work(part);
    time_skinning(state, work.rest.size(), [&] {
        return skin_linear({work.positions, work.normals}, work.input(), palette, options);
    });
    state.counters["bytes"] =
        4.0 * static_cast<double>(work.runs.words.size()) / static_cast<double>(work.rest.size());
}

void from_runs(benchmark::State& state, skin_options options) {
    const mesh part = bench_mesh();
    time_runs(state, part, bench_palette(part), options);
}

void from_runs_shaped(benchmark::State& state, skin_options options) {
    const mesh part = bench_mesh();
    time_runs(state, part, shaped(bench_palette(part)), options);
}

void from_runs_x10(benchmark::State& state) {
    const mesh part = bench_mesh(10);
    time_runs(state, part, bench_palette(part));
}

void from_runs_all_streams(benchmark::State& state, skin_options options) {
    const mesh part = bench_mesh();
    const auto palette = bench_palette(part), previous = bench_palette(part, 20);
    run_work work(part);
    time_skinning(state, work.rest.size(), [&] {
        return skin_linear({work.positions, work.normals, work.tangents, work.previous_positions},
                           work.input(), palette, previous, options);
    });
}

void from_runs_interleaved(benchmark::State& state, skin_options options) {
    const mesh part = bench_mesh();
    const auto palette = bench_palette(part);
    const run_work work(part);
    std::vector<skin_vertex> rest, posed(work.rest.size());
    for (std::size_t i = 0; i < posed.size(); ++i) rest.push_back({work.rest[i], work.rest_normals[i]});
    const auto view = [&](glm::vec3& first) {
        return strided<glm::vec3>(&first, posed.size(), sizeof(skin_vertex));
    };
    time_skinning(state, posed.size(), [&] {
        return skin_linear(
            {view(posed[0].position), view(posed[0].normal)},
            {.positions = view(rest[0].position), .normals = view(rest[0].normal), .runs = work.runs.words},
            palette, options);
    });
}

/// The worst mesh for runs: every vertex has four joints, and no two have the same four.
void no_shared_sets(benchmark::State& state, bool by_runs) {
    mesh part = bench_mesh();
    const auto some = bench_palette(part);
    std::vector<glm::mat4> palette;
    for (std::size_t i = 0; i < 4 * 32; ++i) palette.push_back(some[i % some.size()]);
    generator random(1);
    for (std::size_t i = 0; i < part.weights.size(); ++i) {
        const std::size_t digits = i * 0x9E3B5;  // an odd factor, so that 2^20 vertices differ
        for (std::size_t k = 0; k < 4; ++k)
            part.weights[i].joints[k] = static_cast<std::uint8_t>(32 * k + (digits >> 5 * k) % 32);
        part.weights[i].weights = {static_cast<std::uint16_t>(25000 + random.below(5000)), 18000, 12000};
    }
    if (by_runs) return time_runs(state, part, palette);
    std::vector<glm::vec3> positions(part.positions.size()), normals(positions.size());
    time_skinning(state, positions.size(),
                  [&] { return skin_linear({positions, normals}, part.input(), palette); });
}

/// A face of 713 joints, in which each vertex follows twelve that lie close together, and sixteen vertices
/// share a set at most.
void face_from_runs(benchmark::State& state, skin_options options) {
    const mesh part = bench_mesh();
    const auto some = bench_palette(part);
    std::vector<glm::mat4> palette;
    for (std::size_t i = 0; i < 713; ++i) palette.push_back(some[i % some.size()]);
    const std::size_t count = part.positions.size();
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    generator random(1);
    while (joints.size() < 12 * count) {
        const std::size_t first = joints.size() / 12 * (713 - 36) / count;
        std::array<std::uint16_t, 12> set{};
        for (std::size_t k = 0; k < 12; ++k)
            set[k] = static_cast<std::uint16_t>(first + 3 * k + random.below(3));
        for (int left = random.between(1, 16); left > 0; --left)
            joints.insert(joints.end(), set.begin(), set.end());
    }
    while (weights.size() < joints.size()) weights.push_back(random.real(0.1, 1));
    const auto runs = value_or_throw(encode_weight_runs(
        influences<std::uint16_t, float>{{joints.data(), count, 24}, {weights.data(), count, 48}, 12}));
    std::vector<glm::vec3> positions(count), normals(count);
    time_skinning(state, count, [&] {
        return skin_linear({positions, normals},
                           {.positions = part.positions, .normals = part.normals, .runs = runs.words},
                           palette, options);
    });
}

void by_count_baseline(benchmark::State& state) {
    const mesh part = bench_mesh();
    const auto palette = bench_palette(part);
    const by_count_mesh parts(part.input());
    std::vector<glm::vec3> positions(part.positions.size()), normals(positions.size());
    time_skinning(state, positions.size(), [&] {
        parts.skin(positions, normals, palette);
        return status{};
    });
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const std::size_t from = parts.order()[i];
        const skin_vertex right = *skin_linear_vertex({part.positions[from], part.normals[from]},
                                                      part.weights[from], palette, {normal_rule::blended});
        if (glm::distance(right.position, positions[i]) > 1e-4F ||
            glm::distance(right.normal, detail::unit(normals[i])) > 1e-4F)
            return state.SkipWithError("the baseline skins wrongly");
    }
}

[[maybe_unused]] const bool runs_added = add_at_each_level("skin/runs", from_runs) &&
                                         add_at_each_level("skin/runs_shaped", from_runs_shaped) &&
                                         add_at_each_level("skin/runs_all_streams", from_runs_all_streams) &&
                                         add_at_each_level("skin/runs_interleaved", from_runs_interleaved) &&
                                         add_at_each_level("skin/runs_face", face_from_runs);
BENCHMARK(by_count_baseline)->Name("skin/by_count_baseline");
BENCHMARK(from_runs_x10)->Name("skin/runs_x10");

BENCHMARK_CAPTURE(no_shared_sets, , true)->Name("skin/runs_no_shared_sets");
BENCHMARK_CAPTURE(no_shared_sets, , false)->Name("skin/linear_no_shared_sets");

}  // namespace
}  // namespace rigcoat::conformance
