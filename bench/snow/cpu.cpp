#include <map>

#include <benchmark/benchmark.h>

#include "characters/mannequin.hpp"
#include "characters/scenes/snow.hpp"
#include "support/subjects.hpp"

namespace rigcoat::conformance {
namespace {

/// Snowy mannequins at 256² that sway between two frames of a walk.
struct snowy_walkers {
    std::array<snow_scene, 2> scenes;
    std::vector<snow_avatar> avatars;

    snowy_walkers(std::size_t count, bool umbrella) {
        const character who = make_mannequin({.umbrella = umbrella});
        const std::array poses{clip_pose(who, find_clip(who, "walk"), 0),
                               clip_pose(who, find_clip(who, "walk"), 1 / 60.0)};
        scenes = {make_snow_scene(who, {}, poses[1], poses[0]), make_snow_scene(who, {}, poses[0], poses[1])};
        snow_avatar avatar;
        avatar.rebase(scenes[1]);
        avatar.wait(240'000'000);
        avatars.assign(count, avatar);
    }
};

constexpr snow_step bench_step{.ticks = 1, .deposit = 4, .under_melt = 4, .creep = 1, .slide = 512};

struct snow_load {
    std::size_t avatars = 1;
    bool umbrella = false;
};

template <class Work>
void time_snow(benchmark::State& state, snow_load load, Work work) {
    snowy_walkers crowd(load.avatars, load.umbrella);
    std::size_t frame = 0;
    for ([[maybe_unused]] auto iteration : state) {
        for (snow_avatar& avatar : crowd.avatars) work(avatar, crowd.scenes[frame % 2]);
        ++frame;
        benchmark::ClobberMemory();
    }
    report_time_per(state, "map", crowd.avatars.size());
}

void tick(benchmark::State& state, snow_load load) {
    time_snow(state, load, [](snow_avatar& a, const snow_scene&) {
        benchmark::DoNotOptimize(tick_snow(a.store.field(), bench_step, a.rules));
    });
}

/// The per-texel function over the texels that are not empty, into a second map.
void tick_plain(benchmark::State& state, snow_load load) {
    std::vector<shelter_texel> next(65536);
    time_snow(state, load, [&](snow_avatar& a, const snow_scene&) {
        const detail::snow_tick step({}, bench_step, a.rules);
        for (std::size_t k = 0; k < next.size(); ++k) {
            next[k] = a.store.texels[k];
            if (next[k] == shelter_texel{}) continue;
            next[k] =
                detail::tick_snow_texel({}, a.store.texels, static_cast<int>(k % 256),
                                        static_cast<int>(k / 256), a.store.support[k].cap, step, a.ledger);
        }
        next.swap(a.store.texels);
    });
}

void copy_state(benchmark::State& state, snow_load load) {
    std::vector<shelter_texel> copy;
    time_snow(state, load, [&](snow_avatar& a, const snow_scene&) {
        benchmark::DoNotOptimize((copy = a.store.texels).data());
    });
}

void rebase(benchmark::State& state, snow_load load) {
    time_snow(state, load, [](snow_avatar& a, const snow_scene& scene) { a.rebase(scene); });
}

void resample(benchmark::State& state, snow_load load) {
    snow_store coarse{{128}};
    time_snow(state, load, [&](snow_avatar& a, const snow_scene&) {
        benchmark::DoNotOptimize(resample_snow(coarse.field(), a.store.field(), a.rules));
    });
}

void build_mesh(benchmark::State& state, snow_load load) {
    std::vector<glm::vec3> positions(65536), normals(65536);
    std::vector<std::uint32_t> indices(262144);
    time_snow(state, load, [&](snow_avatar& a, const snow_scene&) {
        if (!build_snow_mesh({positions, normals, indices}, {}, a.store.texels, a.rules, up_axis::y))
            state.SkipWithError("the mesh does not fit");
    });
}

void ride_mesh(benchmark::State& state, snow_load load) {
    std::map<const snow_avatar*, snow_triangles> meshes;
    std::vector<glm::vec3> positions(65536), normals(65536);
    const std::vector<shelter_motion> since(256);
    time_snow(state, load, [&](snow_avatar& a, const snow_scene&) {
        snow_triangles& built = meshes[&a];
        if (built.indices.empty()) built = make_snow_triangles(a.store, a.rules, up_axis::y);
        if (!ride_snow_mesh({positions, normals}, {built.positions, built.normals}, {}, a.store.support,
                            since, up_axis::y))
            state.SkipWithError("the mesh does not fit");
    });
}

/// 4096 look-ups at the height of the hat.
void depths(benchmark::State& state, snow_load load) {
    time_snow(state, load, [](snow_avatar& a, const snow_scene&) {
        for (int k = 0; k < 4096; ++k) {
            const glm::vec3 point = 0.01F * glm::vec3(k % 64 - 32, k / 64 - 32, 180);
            benchmark::DoNotOptimize(snow_depth_at({a.store.texels}, point, a.rules));
        }
    });
}

BENCHMARK_CAPTURE(tick, , snow_load{})->Name("snow/tick");
BENCHMARK_CAPTURE(tick, , snow_load{10})->Name("snow/tick_x10");
BENCHMARK_CAPTURE(tick, , snow_load{.umbrella = true})->Name("snow/tick_umbrella");
BENCHMARK_CAPTURE(tick_plain, , snow_load{})->Name("snow/tick_plain");
BENCHMARK_CAPTURE(tick_plain, , snow_load{.umbrella = true})->Name("snow/tick_plain_umbrella");
BENCHMARK_CAPTURE(copy_state, , snow_load{})->Name("snow/copy_baseline");
BENCHMARK_CAPTURE(rebase, , snow_load{})->Name("snow/rebase");
BENCHMARK_CAPTURE(rebase, , snow_load{10})->Name("snow/rebase_x10");
BENCHMARK_CAPTURE(rebase, , snow_load{.umbrella = true})->Name("snow/rebase_umbrella");
BENCHMARK_CAPTURE(resample, , snow_load{})->Name("snow/resample");
BENCHMARK_CAPTURE(resample, , snow_load{10})->Name("snow/resample_x10");
BENCHMARK_CAPTURE(build_mesh, , snow_load{})->Name("snow/mesh");
BENCHMARK_CAPTURE(build_mesh, , snow_load{10})->Name("snow/mesh_x10");
BENCHMARK_CAPTURE(build_mesh, , snow_load{.umbrella = true})->Name("snow/mesh_umbrella");
BENCHMARK_CAPTURE(ride_mesh, , snow_load{})->Name("snow/ride");
BENCHMARK_CAPTURE(ride_mesh, , snow_load{10})->Name("snow/ride_x10");
BENCHMARK_CAPTURE(depths, , snow_load{})->Name("snow/depth");
BENCHMARK_CAPTURE(depths, , snow_load{10})->Name("snow/depth_x10");

}  // namespace
}  // namespace rigcoat::conformance
