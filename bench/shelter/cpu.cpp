#include <rigcoat/shelter.hpp>

#include "characters/scenes/stale_map.hpp"
#include "shelter/crowd.hpp"
#include "support/subjects.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance {
namespace {

void raster(benchmark::State& state, std::size_t copies, bool fast) {
    const posed_casters avatar = pose_casters(bench_character(), node_pose(bench_character()));
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices, scratch(65536);
    for (std::size_t copy = 0; copy < copies; ++copy) {
        for (const std::uint32_t index : avatar.indices)
            indices.push_back(index + static_cast<std::uint32_t>(positions.size()));
        positions.insert(positions.end(), avatar.positions.begin(), avatar.positions.end());
    }
    std::vector<shelter_vertex> workspace(fast ? positions.size() : 0);
    const shelter_transform transform = *make_shelter_transform({}, up_axis::y);
    for ([[maybe_unused]] auto iteration : state) {
        std::ranges::fill(scratch, 0U);
        benchmark::DoNotOptimize(
            raster_shelter(scratch, {}, {positions, indices}, transform, {.workspace = workspace}));
        benchmark::ClobberMemory();
    }
    report_time_per(state, "triangle", indices.size() / 3);
}

/// Times `query(view, point)` at points round an avatar under its umbrella.
template <class Query>
void time_queries(benchmark::State& state, std::size_t count, Query query) {
    const sheltered_crowd crowd(1);
    std::vector<std::uint32_t> scratch(crowd.texel_count());
    std::vector<shelter_texel> texels(scratch.size());
    if (!raster_shelter(scratch, {crowd.maps, crowd.draws, {crowd.positions, crowd.indices}}) ||
        !resolve_shelter(texels, scratch))
        state.SkipWithError("the avatar could not be drawn");
    generator random(1);
    std::vector<glm::vec3> points;
    while (points.size() < count)
        points.push_back({random.real(-1, 1), random.real(-1, 1), random.real(0, 2.5)});
    shelter_view view{texels};
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(view);
        for (const glm::vec3& point : points) benchmark::DoNotOptimize(query(view, point));
    }
    report_time_per(state, "query", count);
}

void exposure(benchmark::State& state, std::size_t count) {
    time_queries(state, count, [](const shelter_view& view, const glm::vec3& p) {
        return shelter_exposure(view, p, p * 0.4F);
    });
}

/// At the vertices of a runner whose map is three frames old at 30 Hz, with its motions or without.
void exposure_on_runner(benchmark::State& state, bool moved) {
    const character who = make_mannequin();
    const stale_map map(who, find_clip(who, "run"), 0.3, 0.1, {});
    shelter_view view = moved ? map.view() : map.as_drawn();
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(view);
        for (std::size_t v = 0; v < map.tags.size(); ++v)
            benchmark::DoNotOptimize(
                shelter_exposure(view, to_map_axes(map.body.positions[v], who.up), {0, 0, 1}, map.tags[v]));
    }
    report_time_per(state, "query", map.tags.size());
}

void drop(benchmark::State& state, std::size_t count) {
    time_queries(state, count, [](const shelter_view& view, const glm::vec3& p) {
        return trace_shelter_drop(view, p, p + glm::vec3(2, 1, -9) / 30.0F);
    });
}

void schedule(benchmark::State& state, std::uint32_t count) {
    generator random(2);
    std::vector<shelter_candidate> crowd;
    for (std::uint32_t id = 0; id < count; ++id) crowd.push_back({id, random.below(450)});
    std::array<shelter_slot, default_shelter_slots> slots{};
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(schedule_shelter(slots, crowd));
    report_time_per(state, "candidate", count);
}

BENCHMARK_CAPTURE(raster, , 1, true)->Name("shelter/raster");
BENCHMARK_CAPTURE(raster, , 10, true)->Name("shelter/raster_x10");
BENCHMARK_CAPTURE(raster, , 1, false)->Name("shelter/raster_plain");
BENCHMARK_CAPTURE(exposure, , 10000)->Name("shelter/exposure");
BENCHMARK_CAPTURE(exposure, , 100000)->Name("shelter/exposure_x10");
BENCHMARK_CAPTURE(exposure_on_runner, , false)->Name("shelter/exposure_at_raster");
BENCHMARK_CAPTURE(exposure_on_runner, , true)->Name("shelter/exposure_between_rasters");
BENCHMARK_CAPTURE(drop, , 10000)->Name("shelter/drop");
BENCHMARK_CAPTURE(drop, , 100000)->Name("shelter/drop_x10");
BENCHMARK_CAPTURE(schedule, , 100)->Name("shelter/schedule");
BENCHMARK_CAPTURE(schedule, , 1000)->Name("shelter/schedule_x10");

}  // namespace
}  // namespace rigcoat::conformance
