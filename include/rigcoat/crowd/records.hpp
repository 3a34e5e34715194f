#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/version.hpp"

// A frame's work as plain records, which is all that a back end reads.
namespace rigcoat::inline v1 {

/// One of the planner's buffers. The numbers are small, so keep your own handles in a vector. 0 is none.
using crowd_buffer = std::uint32_t;

/// A buffer to make, for storage, transfers, vertices, indices and indirect commands. Its contents do not
/// matter. A buffer grows or shrinks by being replaced: the commands copy what must be kept.
struct crowd_allocation {
    crowd_buffer buffer = 0;
    std::size_t size = 0;   ///< in bytes; a multiple of 16, and never 0
    const char* name = "";  ///< for debuggers
};

/// The bits that say how a buffer is used.
struct crowd_use {
    static constexpr std::uint32_t transfer_read = 1, transfer_write = 2, compute_read = 4, compute_write = 8;
    /// Whatever your engine reads after a plan: vertices, indices, indirect commands, storage in any shader,
    /// the input of an acceleration structure, or a copy.
    static constexpr std::uint32_t draw = 16;
};

/// A buffer whose use changes at a barrier.
struct crowd_hazard {
    crowd_buffer buffer = 0;
    std::uint32_t before = 0, after = 0;  ///< `crowd_use` bits
};

/// A whole buffer, bound as storage. No buffer is bound twice to a dispatch that writes it.
struct crowd_binding {
    crowd_buffer buffer = 0;
    bool written = false;
    bool used = true;  ///< if not, it is a spare that only fills its place
};

/// Offsets and sizes are in bytes, and multiples of 4. Commands between two barriers may run in any order.
struct crowd_command {
    enum class kind : std::uint8_t {
        upload,    ///< write `data` at `to_offset` in `to`
        clear,     ///< write `size` zeros there
        copy,      ///< copy `size` bytes there from `from_offset` in `from`, which is another buffer
        dispatch,  ///< run `workgroups` of `pass` on `bindings`, with `data` as its constants
        barrier,   ///< finish the uses `before`, and make their writes visible to the uses `after`
    };
    kind what = kind::barrier;

    crowd_buffer to = 0, from = 0;
    std::size_t to_offset = 0, from_offset = 0;
    std::size_t size = 0;  ///< never 0 in a transfer
    std::span<const std::byte> data{};

    const char* pass = "";                      ///< the shader is `passes/NAME.comp`
    std::span<const crowd_binding> bindings{};  ///< at most 8, from binding 0
    std::array<std::uint32_t, 3> workgroups{};  ///< each from 1 to 65,535

    std::uint32_t before = 0, after = 0;       ///< those of all that it protects, for one global barrier
    std::span<const crowd_hazard> protects{};  ///< for an API with a barrier for each buffer
};

}  // namespace rigcoat::inline v1
