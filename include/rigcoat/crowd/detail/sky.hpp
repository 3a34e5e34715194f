#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "../inputs.hpp"
#include "recorder.hpp"
#include "state.hpp"

namespace rigcoat::inline v1::detail {

/// One frame's bodies, whose skinning and weld have been recorded.
struct crowd_scene {
    const crowd_options& options;
    std::span<crowd_mesh_state* const> meshes;
    std::span<crowd_avatar_state* const> avatars;  ///< in the order of the plan's `bodies`
    std::span<crowd_draw> draws;    ///< those bodies', in turn: one for each part that is `shown()`
    bool laid_out;                  ///< a mesh or an avatar has come, gone or `changed`
    std::uint32_t vertex_capacity;  ///< of the vertex streams; a multiple of 4
    std::size_t budget_bytes;       ///< what the bodies have left; all bits set without a budget
};

/// Plans the weather.
class crowd_sky {
public:
    /// Checks the weather's options. Nothing else is called after a failure.
    status start(const crowd_options&) { return {}; }
    status accepts(const crowd_place&) const noexcept { return {}; }
    status accepts(const crowd_weather&) const noexcept { return {}; }

    /// Records the frame's weather and fills in that of `plan` and of its bodies. The plan has its vertex
    /// streams already. Returns the most bytes that it allows itself in such a frame, within the scene's
    /// budget.
    std::size_t plan(crowd_recorder&, crowd_queue&, const crowd_scene&, std::uint64_t /*microseconds*/,
                     const crowd_weather&, crowd_plan&) {
        return 0;
    }
};

}  // namespace rigcoat::inline v1::detail
