#pragma once

#include <cstdint>

#include "../../core/pass.hpp"
#include "../../skin/passes.hpp"
#include "../../weld/target.hpp"

// The host's side of `weld_crowd`, which is `weld_apply` for avatars that share their lists.
namespace rigcoat::inline v1::detail {

/// One avatar's weld.
struct weld_crowd_job {
    std::uint32_t first_entry = 0;  ///< where its encoded list starts among the lists, in pairs of words
    std::uint32_t group_count = 0, mesh_count = 0;  ///< the list's
    std::uint32_t first_slot = 0;                   ///< of the list's mesh 0
};
static_assert(sizeof(weld_crowd_job) == 16);

struct weld_crowd_constants {
    std::uint32_t job_count = 0;
    std::uint32_t streams = preskin_normals;  ///< normals, and with them tangents
};

template <class Buffer>
struct weld_crowd_buffers {
    Buffer lists{}, slots{}, positions{}, normals{}, jobs{}, tangents{};
};

/// Workgroups stride through a job's groups along x, and through the jobs along z. Along y, 0 welds positions
/// and 1 normals. `most_groups` is the largest job's count.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> weld_crowd_pass(const weld_crowd_buffers<Buffer>& b,
                                                    const weld_crowd_constants& constants,
                                                    std::uint32_t most_groups) noexcept {
    const bool normals = (constants.streams & preskin_normals) != 0;
    const bool tangents = normals && (constants.streams & preskin_tangents) != 0;
    return {"weld_crowd",
            {reads(b.lists), reads(b.slots), writes(b.positions), writes(b.normals, normals, b.positions),
             reads(b.jobs), writes(b.tangents, tangents, b.positions)},
            constants,
            {most_groups, normals ? 2U : 1U, constants.job_count < 65535 ? constants.job_count : 65535},
            {64, 1, 1}};
}

}  // namespace rigcoat::inline v1::detail
