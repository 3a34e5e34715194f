#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "../core/pass.hpp"
#include "../shelter/map.hpp"
#include "carry.hpp"
#include "clock.hpp"
#include "mesh.hpp"

// The host's side of wetness's passes, each of which serves a list of jobs whose vertices do not overlap. The
// functions take the host's copy of the jobs that the buffers hold, and work out the workgroups from it.
namespace rigcoat::inline v1 {

/// One mesh's `tick_wetness`. Leave out those whose step is not `due()`. Spec: WETNESS-16.
struct wetness_job {
    std::uint32_t first_vertex = 0, vertex_count = 0;  ///< in `wetness`, and in the positions and normals
    /// Where the positions and normals start instead, for a rigid mesh that its wearers share.
    std::uint32_t first_input = ~0U;
    shelter_map map{.grid = {.size = 0}};  ///< needed if the step was made with `map_drawn`
    std::array<float, 2> slant{};          ///< what the map was drawn with
    wetness_transform transform{};         ///< from `make_wetness_transform`
    wetness_step step{};
};
static_assert(sizeof(wetness_job) == 176);

/// One mesh's `carry_wetness`. Spec: WETNESS-17.
struct wetness_carry_job {
    std::uint32_t first_vertex = 0, vertex_count = 0;  ///< in `wetness`
    std::uint32_t first_old = 0;                       ///< in `old_wetness`
    std::uint32_t first_source = 0;                    ///< in `sources`
};
static_assert(sizeof(wetness_carry_job) == 16);

/// A crowd's wetness.
template <class Buffer>
struct wetness_buffers {
    Buffer jobs{};                  ///< `wetness_job`s
    Buffer positions{}, normals{};  ///< three floats a vertex
    std::optional<Buffer> state{};  ///< the shelter maps', if anyone has one
    Buffer wetness{};               ///< a `vertex_wetness` a vertex, which persists; zero a new mesh's part
    /// Only for `wetness_carry_pass`: its jobs, the `wetness_source`s, and a copy of the old meshes' wetness.
    Buffer carry_jobs{}, sources{}, old_wetness{};
};

namespace detail {
/// Workgroups along x stride through one job, and y and z count the jobs. There are enough for two vertices
/// an invocation in the mean job, so small meshes leave few idle, and for at most 16 in the largest.
template <class Job>
constexpr std::array<std::uint32_t, 3> over_vertices(std::span<const Job> jobs) noexcept {
    if (jobs.empty()) return {};
    std::uint64_t total = 0, largest = 0;
    for (const Job& job : jobs) {
        total += job.vertex_count;
        largest = (std::max)(largest, std::uint64_t{job.vertex_count});
    }
    const auto count = static_cast<std::uint32_t>(jobs.size());
    const std::uint32_t layers = (count - 1) / 65535 + 1;
    const std::uint64_t for_mean = (total / count + 255) / 256, for_largest = (largest + 2047) / 2048;
    // A small crowd leaves the device room to give every job what the largest could use.
    const std::uint64_t spare = (std::min)((largest + 255) / 256, std::uint64_t{8192} / count);
    return {static_cast<std::uint32_t>((std::max)({for_mean, for_largest, spare})),
            (count + layers - 1) / layers, layers};
}
}  // namespace detail

/// Steps a whole crowd. It follows the skinning and whichever pass writes the maps' `state`, after a barrier.
/// Spec: WETNESS-16.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> wetness_pass(const wetness_buffers<Buffer>& buffers,
                                                 std::span<const wetness_job> jobs) noexcept {
    using detail::reads, detail::writes;
    const wetness_buffers<Buffer>& b = buffers;
    for ([[maybe_unused]] const wetness_job& job : jobs) {
        assert(detail::check_transform(job.transform) && "a job needs make_wetness_transform");
        assert((job.step.sample == 0 || (b.state && job.map.grid.valid())) &&
               "a step that was made with map_drawn needs the job's map and the buffers' state");
    }
    return {"wetness_tick",
            {reads(b.jobs), reads(b.positions), reads(b.normals),
             reads(b.state.value_or(b.jobs), b.state.has_value(), b.jobs), writes(b.wetness)},
            static_cast<std::uint32_t>(jobs.size()),
            detail::over_vertices(jobs)};
}

/// Gives meshes the weather of those that they replace. Spec: WETNESS-17.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> wetness_carry_pass(const wetness_buffers<Buffer>& buffers,
                                                       std::span<const wetness_carry_job> jobs) noexcept {
    using detail::reads, detail::writes;
    const wetness_buffers<Buffer>& b = buffers;
    return {"wetness_carry",
            {reads(b.carry_jobs), reads(b.sources), reads(b.old_wetness), writes(b.wetness)},
            static_cast<std::uint32_t>(jobs.size()),
            detail::over_vertices(jobs)};
}

}  // namespace rigcoat::inline v1
