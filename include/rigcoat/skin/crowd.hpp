#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "streams.hpp"

// The host's side of the pre-skin passes, which skin a whole crowd in one dispatch.
namespace rigcoat::inline v1 {

/// A run of vertices in a crowd's shared buffers. Avatars that wear one mesh share its input. Spec: SKIN-9.
struct skin_batch {
    std::uint32_t first_input = 0;   ///< in the weights and the rest streams
    std::uint32_t first_output = 0;  ///< in the skinned streams
    std::uint32_t vertex_count = 0;
    std::uint32_t first_joint = 0;  ///< where the mesh's palette starts among all palettes
};
static_assert(sizeof(skin_batch) == 16);

/// The bits of `preskin_constants::streams` and `weld_apply_constants::streams`. Positions are always
/// written.
inline constexpr std::uint32_t preskin_normals = 1, preskin_tangents = 2, preskin_previous_positions = 4;

/// The push constants of a pre-skin pass. Spec: SKIN-10.
struct preskin_constants {
    std::uint32_t batch_count = 0;
    std::uint32_t streams = preskin_normals;
    normal_rule normals = normal_rule::blended;
};
static_assert(sizeof(preskin_constants) == 12);

namespace detail {
/// The pass is right for batches of any size; this one keeps a large GPU busy.
inline constexpr std::uint32_t batch_vertices = 512;
}  // namespace detail

/// How many batches `write_skin_batches` makes of these meshes.
[[nodiscard]] constexpr std::size_t skin_batch_count(std::span<const skin_batch> meshes) noexcept {
    std::size_t count = 0;
    for (const skin_batch& mesh : meshes) {
        count += (std::size_t{mesh.vertex_count} + detail::batch_vertices - 1) / detail::batch_vertices;
    }
    return count;
}

/// Cuts whole meshes into batches of a workgroup's size. The table only changes when the crowd's meshes do.
/// Fails, writing nothing, unless `out` holds `skin_batch_count` entries and the vertices end by 2^28.
inline status write_skin_batches(std::span<skin_batch> out, std::span<const skin_batch> meshes) noexcept {
    if (out.size() != skin_batch_count(meshes))
        return {errc::size_mismatch, "the table must hold skin_batch_count entries"};
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        // A storage buffer holds at most 2^32 bytes, and a tangent takes 16.
        const std::uint64_t first =
            meshes[i].first_input > meshes[i].first_output ? meshes[i].first_input : meshes[i].first_output;
        if (first + meshes[i].vertex_count > 1U << 28)
            return {errc::out_of_range, "a mesh ends past vertex 2^28", i};
    }
    std::size_t written = 0;
    for (const skin_batch& mesh : meshes) {
        for (std::uint32_t done = 0; done < mesh.vertex_count; done += detail::batch_vertices) {
            const std::uint32_t left = mesh.vertex_count - done;
            out[written++] = {mesh.first_input + done, mesh.first_output + done,
                              left < detail::batch_vertices ? left : detail::batch_vertices,
                              mesh.first_joint};
        }
    }
    return {};
}

}  // namespace rigcoat::inline v1
