#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../../shelter/passes.hpp"
#include "../../snow/passes.hpp"
#include "../../snow/resample.hpp"
#include "../../snow/ride.hpp"
#include "../../snow/tick.hpp"
#include "../../wetness/passes.hpp"
#include "../../wetness/tick.hpp"
#include "cpu_pass.hpp"

// The weather's passes on a CPU, with the bindings that each feature's `passes.hpp` gives them. What persists
// or is drawn is what the shaders write. Working memory is not.
namespace rigcoat::inline v1::detail {

/// What they keep from frame to frame.
struct cpu_weather {
    snow_ledger ledger;
    // Working memory.
    std::vector<snow_ledger> ledgers;
    std::vector<shelter_vertex> snapped;
};

inline namespace RIGCOAT_DETAIL_TARGET {

template <class T>
std::span<T> texels_of(cpu_pass& pass, std::size_t binding, const shelter_map& map) noexcept {
    return pass.part<T>(binding, map.first_texel, map.grid.texel_count());
}

inline snow_field field_of(cpu_pass& pass, std::size_t state_binding, const shelter_map& map) noexcept {
    return {map.grid, texels_of<shelter_texel>(pass, state_binding, map),
            texels_of<snow_support>(pass, state_binding + 1, map)};
}

inline status raster_one_draw(cpu_pass& pass, const shelter_draw& draw, std::span<shelter_vertex> workspace) {
    const auto constants = pass.constants<shelter_raster_constants>();
    const auto map = pass.part<const shelter_map>(0, draw.map, 1);
    const auto indices =
        pass.part<const std::uint32_t>(3, draw.first_index, std::uint64_t{3} * draw.triangle_count);
    if (!pass.inside || indices.empty() || (draw.casters & constants.caster_mask) == 0) return {};
    std::uint32_t highest = 0;
    for (const std::uint32_t index : indices) highest = (std::max)(highest, index);
    const std::uint64_t vertices = std::uint64_t{highest} + 1;

    shelter_mesh mesh{pass.stream(2, draw.first_vertex, vertices), indices};
    if (constants.has_tags != 0) mesh.tags = pass.part<const std::uint16_t>(4, draw.first_vertex, vertices);
    shelter_raster_options options{.tag_offset = static_cast<std::uint16_t>(draw.tag_offset),
                                   .gap = static_cast<std::uint16_t>(constants.gap)};
    if (vertices <= workspace.size()) options.workspace = workspace;
    if (constants.gap != 0) options.top_scratch = texels_of<std::uint32_t>(pass, 5, map[0]);
    const auto scratch = texels_of<std::uint32_t>(pass, 6, map[0]);
    return pass.inside ? raster_shelter(scratch, map[0].grid, mesh, draw.transform, options) : status{};
}

/// One task draws all of a map. Each has room to snap a mesh of `largest_mesh` vertices, and that room does
/// not depend on how many maps a frame draws.
inline status run_shelter_raster(cpu_pass& pass, std::vector<shelter_vertex>& workspace,
                                 std::size_t largest_mesh) {
    const auto draws =
        pass.part<const shelter_draw>(1, 0, pass.constants<shelter_raster_constants>().draw_count);
    const std::size_t lanes = *pass.parallel_for ? 16 : 1;
    if (workspace.size() < lanes * largest_mesh) workspace.resize(lanes * largest_mesh);
    std::size_t used = 0;
    for (const shelter_draw& draw : draws) used = (std::max)(used, draw.map % lanes + 1);
    return pass.for_each(used, [&](cpu_pass& own, std::size_t lane) -> status {
        const auto room = std::span(workspace).subspan(lane * largest_mesh, largest_mesh);
        for (const shelter_draw& draw : draws) {
            if (draw.map % lanes != lane) continue;
            if (const status drawn = raster_one_draw(own, draw, room); !drawn) return drawn;
        }
        return {};
    });
}

inline status run_shelter_resolve(cpu_pass& pass) {
    return pass.for_jobs<shelter_map>(pass.workgroups[1], [](cpu_pass& own, const shelter_map& map) {
        const bool has_second = own.constants<std::uint32_t>() != 0;
        return resolve_shelter(
            texels_of<shelter_texel>(own, 3, map), texels_of<std::uint32_t>(own, 1, map),
            has_second ? texels_of<std::uint32_t>(own, 2, map) : std::span<std::uint32_t>{});
    });
}

/// Runs a pass's jobs, each of which gives a `result<snow_ledger>`.
template <class Job, class Task>
status for_snow_jobs(cpu_pass& pass, cpu_weather& kept, const Task& task) {
    const auto rules = pass.part<const snow_rules>(1, 0, 1);
    const auto jobs = pass.part<const Job>(0, 0, pass.workgroups[2]);
    kept.ledgers.reserve(pass.all<Job>(0).size());
    kept.ledgers.assign(jobs.size(), {});
    const status done = pass.for_each(jobs.size(), [&](cpu_pass& own, std::size_t i) {
        const result<snow_ledger> ledger = task(own, jobs[i], rules[0]);
        if (ledger) kept.ledgers[i] = *ledger;
        return ledger.error();
    });
    for (const snow_ledger& each : kept.ledgers) kept.ledger += each;
    return done;
}

inline status run_snow_resample(cpu_pass& pass, cpu_weather& kept) {
    return for_snow_jobs<snow_resample_job>(
        pass, kept, [](cpu_pass& own, const auto& job, const auto& rules) {
            return resample_snow(field_of(own, 4, job.to), field_of(own, 2, job.from), rules);
        });
}

/// Does the work of `snow_cap` and `snow_carry` too, which come just before it.
inline status run_snow_settle(cpu_pass& pass, cpu_weather& kept) {
    return for_snow_jobs<snow_job>(
        pass, kept, [](cpu_pass& own, const snow_job& job, const snow_rules& rules) {
            const snow_field field = field_of(own, 4, job.map);
            result<snow_ledger> rebased = snow_ledger{};
            if (job.rebase != 0)
                rebased =
                    rebase_snow(field, texels_of<snow_landing>(own, 6, job.map),
                                texels_of<std::uint32_t>(own, 3, job.map),
                                own.part<const snow_motion>(2, job.first_motion, job.motion_count), rules);
            result<snow_ledger> ticked = rebased ? tick_snow(field, job.step, rules) : rebased;
            if (ticked) *ticked += *rebased;
            return ticked;
        });
}

/// `snow_mesh_write` does the work here. It does not bind the rules, so they go to it in the rows.
inline status run_snow_mesh_count(cpu_pass& pass) {
    const auto rules = pass.part<const snow_rules>(1, 0, 1);
    const auto rows = pass.part<snow_rules>(4, 0, 1);
    if (pass.inside) rows[0] = rules[0];
    return pass.inside;
}

inline status run_snow_mesh_write(cpu_pass& pass) {
    const auto jobs = pass.part<const snow_mesh_job>(0, 0, pass.workgroups[2]);
    const auto rules = pass.part<const snow_rules>(3, 0, 1);
    const auto draws = pass.part<snow_mesh_draw>(7, 0, jobs.size());
    return pass.for_each(jobs.size(), [&](cpu_pass& own, std::size_t i) {
        const snow_mesh_job& job = jobs[i];
        const auto texels = texels_of<const shelter_texel>(own, 1, job.map);
        const snow_mesh_output room{own.stream(4, job.first_vertex, job.max_vertices),
                                    own.stream(5, job.first_vertex, job.max_vertices),
                                    own.part<std::uint32_t>(6, job.first_index, job.max_indices)};
        const result<snow_mesh_size> built =
            build_snow_mesh(room, job.map.grid, texels, rules[0], job.up, job.layer);
        const result<snow_mesh_size> needed =
            built ? built : measure_snow_mesh(job.map.grid, texels, rules[0], job.layer);
        if (needed)
            draws[i] = {built ? needed->indices : 0,
                        1,
                        job.first_index,
                        static_cast<std::int32_t>(job.first_vertex),
                        0,
                        *needed};
        return needed.error();
    });
}

inline status run_snow_mesh_ride(cpu_pass& pass) {
    const auto jobs = pass.part<const snow_ride_job>(0, 0, pass.workgroups[1]);
    const auto draws = pass.part<const snow_mesh_draw>(1, 0, jobs.size());
    return pass.for_each(jobs.size(), [&](cpu_pass& own, std::size_t i) {
        const snow_mesh_job& mesh = jobs[i].mesh;
        const std::uint32_t count =
            draws[i].index_count == 0 ? 0 : (std::min)(draws[i].needed.vertices, mesh.max_vertices);
        const auto stream = [&](std::size_t binding) {
            return own.stream(binding, mesh.first_vertex, count);
        };
        return ride_snow_mesh({stream(6), stream(7)}, {stream(4), stream(5)}, mesh.map.grid,
                              texels_of<const snow_support>(own, 2, mesh.map),
                              own.part<const shelter_motion>(3, jobs[i].first_motion, jobs[i].motion_count),
                              mesh.up, mesh.layer);
    });
}

inline status run_wetness_tick(cpu_pass& pass) {
    return pass.for_jobs<wetness_job>(pass.constants<std::uint32_t>(), [](cpu_pass& own, const auto& job) {
        const std::uint32_t input = job.first_input == ~0U ? job.first_vertex : job.first_input;
        shelter_view view{{}, job.map.grid, {job.slant[0], job.slant[1]}};
        if (job.step.sample != 0) view.texels = texels_of<const shelter_texel>(own, 3, job.map);
        return tick_wetness(
            own.part<vertex_wetness>(4, job.first_vertex, job.vertex_count),
            {own.stream(1, input, job.vertex_count), own.stream(2, input, job.vertex_count), job.transform},
            job.step, view);
    });
}

inline status run_wetness_carry(cpu_pass& pass) {
    const auto old = pass.all<const vertex_wetness>(2);
    return pass.for_jobs<wetness_carry_job>(
        pass.constants<std::uint32_t>(), [old](cpu_pass& own, const wetness_carry_job& job) {
            return carry_wetness(own.part<vertex_wetness>(3, job.first_vertex, job.vertex_count),
                                 old.subspan((std::min)(std::size_t{job.first_old}, old.size())),
                                 own.part<const wetness_source>(1, job.first_source, job.vertex_count));
        });
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1::detail
