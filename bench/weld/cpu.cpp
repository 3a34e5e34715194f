#include <cstdlib>
#include <numbers>

#include "characters/gltf.hpp"
#include "system/generator.hpp"
#include "weld/crowd.hpp"
#include "weld/hash_baseline.hpp"

namespace rigcoat::conformance::weld_bench {
namespace {

template <seams_of_crowd Kind>
void apply(benchmark::State& state, std::size_t scale) {
    crowd people(scale * usual_avatars, Kind);
    const std::vector<weld_target> targets = targets_of(people.frame);
    for ([[maybe_unused]] auto iteration : state) {
        if (const status welded = apply_weld(targets, people.list); !welded)
            state.SkipWithError(welded.message);
        benchmark::ClobberMemory();
    }
    const std::size_t vertices = people.seam_vertices().size();
    report_time_per(state, "vertex", vertices);
    state.counters["vertices"] = static_cast<double>(vertices);
}

void hash_baseline(benchmark::State& state, std::size_t scale) {
    crowd people(scale * usual_avatars, seams_of_crowd::matched);
    hash_weld baseline(people.boundary);
    for ([[maybe_unused]] auto iteration : state) {
        if (baseline.run(people.frame.positions, people.frame.normals) != people.list.members().size())
            state.SkipWithError("the baseline and the list weld different vertices");
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", people.boundary.size());
}

/// The least that any weld does: one write to each cache line that holds a seam vertex, in address order.
void touch_baseline(benchmark::State& state, std::size_t scale) {
    crowd people(scale * usual_avatars);
    std::vector<std::uint32_t> touched = people.seam_vertices();
    const std::size_t vertices = touched.size();
    const auto line = [](std::uint32_t vertex) { return std::size_t{vertex} * 12 / 64; };
    touched.erase(std::ranges::unique(touched, {}, line).begin(), touched.end());
    for ([[maybe_unused]] auto iteration : state) {
        for (const std::uint32_t vertex : touched) {
            people.frame.positions[vertex].x += 1;
            people.frame.normals[vertex].x += 1;
        }
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", vertices);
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

/// One avatar from its stored meshes: rest skinning, borders, seams and the report.
void time_discovery(benchmark::State& state, const character& who) {
    const rest_meshes meshes(who);
    weld_seams seams;
    for ([[maybe_unused]] auto iteration : state)
        seams = value_or_throw(discover_weld_seams(meshes.boundaries()));
    report_time_per(state, "vertex", meshes.vertices);
    state.counters["vertices"] = static_cast<double>(meshes.vertices);
    state.counters["groups"] = static_cast<double>(seams.position_groups + seams.pins);
    state.counters["unexamined"] = static_cast<double>(seams.unexamined_borders);
}

/// With 13 segments it has ten times the vertices of 4.
void discover_avatar(benchmark::State& state, int segments) {
    modular_options options = mixed_seams();
    options.segments = segments;
    options.other_segments = 3 * segments / 4;
    time_discovery(state, make_modular_body(options).who);
}

void discover_ruth2(benchmark::State& state, const std::filesystem::path& corpus) {
    time_discovery(state, load_character(corpus / "second_life/ruth2_default.glb"));
}

/// Adds two meshes that share `count` ribbons of 8 quads, weighted as the head's first vertex is. `corner`
/// gives a ribbon's vertices in turn, from that one.
template <class Corner>
character with_ribbons(std::uint32_t count, Corner corner) {
    character who = make_modular_body(mixed_seams()).who;
    const mesh head = who.meshes[1];
    for (int half = 0; half < 2; ++half) {
        mesh& part = who.meshes.emplace_back();
        part.skeleton = head.skeleton;
        part.inverse_bind = head.inverse_bind;
        for (std::uint32_t v = 0; v < count / 2 * 18; ++v) {
            part.positions.push_back(head.positions[0] + corner(v % 18));
            part.normals.emplace_back(0, 0, 1);
            part.weights.push_back(head.weights[0]);
            if (v % 2 == 0 && v % 18 < 16)
                part.indices.insert(part.indices.end(), {v, v + 1, v + 2, v + 2, v + 1, v + 3});
        }
    }
    return who;
}

/// Cards 20 cm long, which hang through each other and past the neck.
void hair_cards(benchmark::State& state, std::uint32_t count) {
    generator random(1);
    const auto within = [&](double size) {
        return glm::vec3{random.real(-size, size), random.real(-size, size), random.real(-size, size)};
    };
    glm::vec3 root{}, across{}, drift{};
    time_discovery(
        state, with_ribbons(count, [&](std::uint32_t v) {
            if (v == 0) std::tie(root, across, drift) = std::tuple{within(0.1), within(0.01), within(0.005)};
            const auto row = static_cast<float>(v >> 1);
            return root + across * static_cast<float>(v % 2) + (drift - glm::vec3(0, 0.025F, 0)) * row;
        }));
}

/// Open tubes, all within 2 mm of one place.
void coincident_loops(benchmark::State& state, std::uint32_t count) {
    generator random(1);
    glm::vec3 centre{};
    time_discovery(state, with_ribbons(count, [&](std::uint32_t v) {
                       if (v == 0)
                           centre = {random.real(0, 0.002), random.real(0, 0.002), random.real(0, 0.002)};
                       const float angle = static_cast<float>(v >> 1 & 7) * std::numbers::pi_v<float> / 4;
                       return centre +
                              0.03F * glm::vec3(std::cos(angle), static_cast<float>(v % 2), std::sin(angle));
                   }));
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
        add("weld/apply", apply<seams_of_crowd::every_kind>, scale);
        add("weld/apply_matched", apply<seams_of_crowd::matched>, scale);
        add("weld/hash_baseline", hash_baseline, scale);
        add("weld/touch_baseline", touch_baseline, scale);
        add("weld/discover", discover, scale);
        add("weld/search", search, scale);
        add("weld/discover_avatar", discover_avatar, scale == 1 ? 4 : 13);
        add("weld/hair_cards", hair_cards, static_cast<std::uint32_t>(2000 * scale));
        add("weld/coincident_loops", coincident_loops, static_cast<std::uint32_t>(2000 * scale));
        add("weld/coincident", coincident, static_cast<std::uint32_t>(100000 * scale));
    }
    if (const char* corpus = std::getenv("RIGCOAT_CORPUS"))
        benchmark::RegisterBenchmark("weld/discover_ruth2", discover_ruth2, std::filesystem::path(corpus))
            ->Unit(benchmark::kMicrosecond);
    return true;
}();

}  // namespace
}  // namespace rigcoat::conformance::weld_bench
