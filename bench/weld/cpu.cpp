#include "weld/crowd.hpp"
#include "weld/hash_baseline.hpp"

namespace rigcoat::conformance::weld_bench {
namespace {

void apply(benchmark::State& state, std::size_t scale) {
    crowd people(scale * usual_avatars);
    const std::vector<weld_target> targets = targets_of(people.frame);
    for ([[maybe_unused]] auto iteration : state) {
        if (const status welded = apply_weld(targets, people.list); !welded)
            state.SkipWithError(welded.message);
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", people.boundary.size());
    state.counters["vertices"] = static_cast<double>(people.boundary.size());
}

void hash_baseline(benchmark::State& state, std::size_t scale) {
    crowd people(scale * usual_avatars);
    hash_weld baseline(people.boundary);
    for ([[maybe_unused]] auto iteration : state) {
        if (baseline.run(people.frame.positions, people.frame.normals) != people.list.members().size())
            state.SkipWithError("the baseline and the list weld different vertices");
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", people.boundary.size());
}

/// The least that any weld does: one write to each cache line that holds a boundary vertex, in address order.
void touch_baseline(benchmark::State& state, std::size_t scale) {
    crowd people(scale * usual_avatars);
    std::vector<std::uint32_t> touched;
    for (const boundary_vertex& v : people.boundary) touched.push_back(v.vertex);
    std::ranges::sort(touched);
    const auto line = [](std::uint32_t vertex) { return std::size_t{vertex} * 12 / 64; };
    touched.erase(std::ranges::unique(touched, {}, line).begin(), touched.end());
    for ([[maybe_unused]] auto iteration : state) {
        for (const std::uint32_t vertex : touched) {
            people.frame.positions[vertex].x += 1;
            people.frame.normals[vertex].x += 1;
        }
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", people.boundary.size());
}

/// The whole crowd's seams from borders that are known, as after a change of options.
void discover(benchmark::State& state, std::size_t scale) {
    const crowd people(scale * usual_avatars);
    for ([[maybe_unused]] auto iteration : state) {
        for (const outfit* avatar : people.worn)
            benchmark::DoNotOptimize(discover_weld_seams(avatar->boundaries));
    }
    report_time_per(state, "vertex", people.boundary.size());
}

/// One search of the whole crowd's points, which shows how a single call grows.
void search(benchmark::State& state, std::size_t scale) {
    const std::vector<weld_point> points = crowd(scale * usual_avatars).points();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(detail::find_weld_pairs(points));
    report_time_per(state, "point", points.size());
}

/// One avatar from its stored meshes: rest skinning, borders and seams. Detail 6 has nine times the vertices
/// of 2.
void discover_avatar(benchmark::State& state, int detail) {
    const character who = make_mannequin({.hat = false, .detail = detail});
    const pose rest = node_pose(who);
    std::vector<std::vector<glm::mat4>> palettes;
    std::size_t vertices = 0;
    for (const mesh& part : who.meshes) {
        palettes.push_back(palette(part, rest));
        vertices += part.positions.size();
    }
    for ([[maybe_unused]] auto iteration : state) {
        std::vector<weld_boundary> boundaries;
        for (const mesh& part : who.meshes)
            boundaries.push_back(*find_weld_boundary(
                {part.input(), palettes[boundaries.size()], part.skeleton, part.indices}));
        benchmark::DoNotOptimize(discover_weld_seams(boundaries));
    }
    report_time_per(state, "vertex", vertices);
}

/// The worst input: one place holds every vertex, each with weights of its own.
void coincident(benchmark::State& state, std::uint32_t count) {
    std::vector<grid_mesh> heap(1);
    for (std::uint32_t n = 0; n < count; ++n) {
        heap[0].vertices.emplace_back();
        heap[0].weights.push_back(
            {{0, 1, 2, 0},
             {static_cast<std::uint16_t>(n % 1000), static_cast<std::uint16_t>(n / 1000), 30000}});
        heap[0].indices.insert(heap[0].indices.end(), {n, (n + 1) % count, 0});
    }
    for ([[maybe_unused]] auto iteration : state) {
        if (seams_of(heap)->skipped_vertices != count)
            state.SkipWithError("the vertices were not all skipped");
    }
    report_time_per(state, "vertex", count);
}

[[maybe_unused]] const bool registered = [] {
    for (const std::size_t scale : {1U, 10U}) {
        const auto add = [&](const std::string& name, auto run, auto size) {
            benchmark::RegisterBenchmark((name + (scale == 1 ? "" : "_x10")).c_str(), run, size)
                ->Unit(benchmark::kMicrosecond);
        };
        add("weld/apply", apply, scale);
        add("weld/hash_baseline", hash_baseline, scale);
        add("weld/touch_baseline", touch_baseline, scale);
        add("weld/discover", discover, scale);
        add("weld/search", search, scale);
        add("weld/discover_avatar", discover_avatar, scale == 1 ? 2 : 6);
        add("weld/coincident", coincident, static_cast<std::uint32_t>(100000 * scale));
    }
    return true;
}();

}  // namespace
}  // namespace rigcoat::conformance::weld_bench
