#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/pass.hpp"
#include "../core/status.hpp"
#include "detail/normal_matrices.hpp"
#include "streams.hpp"

// The host's side of the pre-skin passes, which skin a whole crowd in one dispatch.
namespace rigcoat::inline v1 {

/// A range of vertices in a crowd's shared buffers. Avatars that wear one mesh share its input. Spec: SKIN-9.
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

/// Where one stream lies in the buffer of rest vertices, which may interleave its streams or hold them one
/// after another. Both numbers are multiples of 4.
struct rest_stream {
    std::uint32_t first_byte = 0;
    std::uint32_t stride_bytes = 0;
};

/// The push constants of a pre-skin pass. Spec: SKIN-10.
struct preskin_constants {
    std::uint32_t batch_count = 0;
    std::uint32_t streams = preskin_normals;
    normal_rule normals = normal_rule::per_joint;
    /// Where this frame's palettes and the previous frame's start in their buffer, in matrices or bones.
    /// Previous positions need the second to be set.
    std::uint32_t palettes_start = 0, previous_palettes_start = 0xFFFFFFFFU;
    /// Set the positions, those that `streams` asks for, and to skin about centres the offsets.
    rest_stream rest_positions{}, rest_normals{}, rest_tangents{}, rest_offsets{};
};
static_assert(sizeof(preskin_constants) == 52);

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

/// A crowd's shared buffers. Leave out the outputs that `streams` does not ask for. Spec: SKIN-10.
template <class Buffer>
struct preskin_buffers {
    Buffer batches{};   ///< from `write_skin_batches`
    Buffer weights{};   ///< every mesh's records
    Buffer rest{};      ///< every mesh's rest vertices, in the order of the records
    Buffer palettes{};  ///< from `write_matrix_rows`, for both frames
    Buffer positions{}, normals{}, tangents{}, previous_positions{};
};

namespace detail {
constexpr bool holds_elements(rest_stream stream, std::uint32_t element_bytes) noexcept {
    return stream.stride_bytes >= element_bytes && (stream.first_byte | stream.stride_bytes) % 4 == 0;
}

template <class Buffer>
result<pass_dispatch<Buffer>> preskin_dispatch(const char* name, const preskin_buffers<Buffer>& b,
                                               const preskin_constants& constants,
                                               std::uint32_t workgroups_per_batch = 1) noexcept {
    const bool normals = (constants.streams & preskin_normals) != 0;
    const bool tangents = (constants.streams & preskin_tangents) != 0;
    const bool previous = (constants.streams & preskin_previous_positions) != 0;
    if (!holds_elements(constants.rest_positions, 12))
        return status{errc::invalid_option,
                      "rest_positions needs a stride of 12 or more, and multiples of 4"};
    if (normals && !holds_elements(constants.rest_normals, 12))
        return status{errc::invalid_option, "rest_normals needs a stride of 12 or more, and multiples of 4"};
    if (tangents && !holds_elements(constants.rest_tangents, 16))
        return status{errc::invalid_option, "rest_tangents needs a stride of 16 or more, and multiples of 4"};
    if (previous && constants.previous_palettes_start == preskin_constants{}.previous_palettes_start)
        return status{errc::invalid_option, "previous positions need previous_palettes_start"};
    return pass_dispatch<Buffer>(
        name,
        {reads(b.batches), reads(b.weights), reads(b.rest), reads(b.palettes), writes(b.positions),
         writes(b.normals, normals, b.positions), writes(b.tangents, tangents, b.positions),
         writes(b.previous_positions, previous, b.positions)},
        constants, {constants.batch_count * workgroups_per_batch, 1, 1});
}

inline namespace RIGCOAT_DETAIL_TARGET {
/// Blended normals are those of the rule per joint if no joint is stretched. Spec: SKIN-12.
inline normal_rule quickest_rule(normal_rule asked, matrix_palette palettes) noexcept {
    const bool same = asked == normal_rule::per_joint && !palettes.empty() && !any_stretched(palettes);
    return same ? normal_rule::blended : asked;
}
}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace detail

inline namespace RIGCOAT_DETAIL_TARGET {

/// Skins a whole crowd linearly, from records. Given all of this frame's `palettes`, it takes a quicker way
/// to the same normals if no joint is stretched. Fails if the constants do not say where an input lies.
/// Spec: SKIN-10, SKIN-12.
template <class Buffer>
result<pass_dispatch<Buffer>> preskin_pass(const preskin_buffers<Buffer>& buffers,
                                           preskin_constants constants,
                                           matrix_palette palettes = {}) noexcept {
    constants.normals = detail::quickest_rule(constants.normals, palettes);
    return detail::preskin_dispatch("preskin_records", buffers, constants);
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
