#pragma once

#include <cstddef>
#include <span>

#include "../../skin/palette.hpp"
#include "../../skin/run_passes.hpp"
#include "state.hpp"

namespace rigcoat::inline v1::detail {

struct skin_job;

/// Skinning about centres, as the planner reaches it without including it.
struct crowd_method {
    static constexpr std::size_t bone_bytes = 64;

    void (*write_bones)(void* out, matrix_palette palette) noexcept;
    result<pass_dispatch<crowd_buffer>> (*pass)(const preskin_runs_buffers<crowd_buffer>&,
                                                const preskin_runs_constants&) noexcept;
    /// Gives offsets to the `rests` whose geometry has none. A failure's `part` is the mesh's place there.
    status (*bake)(crowd_centres& outfit);
    /// Skins one mesh on the CPU.
    void (*skin)(const skin_job& job, std::span<const std::byte> bones) noexcept;
};

}  // namespace rigcoat::inline v1::detail
