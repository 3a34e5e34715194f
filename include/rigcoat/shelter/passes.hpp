#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "../core/pass.hpp"
#include "draw.hpp"
#include "export.hpp"

// The host's side of shelter's passes, each of which serves a whole crowd. The functions take the host's copy
// of the maps or draws that the buffers hold, and work out the constants and workgroups from it.
namespace rigcoat::inline v1 {

/// The push constants of the `shelter_raster` pass, which is dispatched as rows of `batches_per_row`
/// workgroups.
struct shelter_raster_constants {
    std::uint32_t draw_count = 0;
    std::uint32_t batch_count = 0;      ///< from `plan_shelter_draws`
    std::uint32_t batches_per_row = 0;  ///< at most 65535
    std::uint32_t caster_mask = ~0U;
    std::uint32_t has_tags = 0;
    std::uint32_t gap = 0;  ///< 0 for the top surface
};
static_assert(sizeof(shelter_raster_constants) == 24);

/// The push constants of the `shelter_export` pass.
struct shelter_export_constants {
    shelter_channel channel = shelter_channel::snow_depth;
    std::uint32_t halves = 0;  ///< 0 for pairs of floats, 1 for two planes of halves
};
static_assert(sizeof(shelter_export_constants) == 8);

/// A crowd's shared buffers. A pass needs only those that it binds; `shelter_memory_for` gives the sizes.
template <class Buffer>
struct shelter_buffers {
    Buffer maps{};                      ///< the `shelter_map`s to draw
    Buffer draws{};                     ///< `shelter_draw`s, after `plan_shelter_draws`
    Buffer positions{}, indices{};      ///< three floats a vertex, and 32-bit indices
    std::optional<Buffer> indices16{};  ///< in place of `indices`, padded to whole words
    std::optional<Buffer> tags{};       ///< 16 bits a vertex, padded to whole words; snow needs them
    Buffer scratch{};                   ///< a word a texel
    std::optional<Buffer> second{};     ///< another scratch, for the second surface
    Buffer state{};                     ///< a `shelter_texel` a texel
};

namespace detail {
/// How many workgroups `plan_shelter_draws` has shared among the draws.
constexpr std::uint32_t planned_batches(std::span<const shelter_draw> draws) noexcept {
    std::uint32_t batches = 0;
    for (const shelter_draw& draw : draws) {
        assert(draw.first_batch == batches && "call plan_shelter_draws before uploading the draws");
        assert(check_transform(draw.transform, draw.triangle_count != 0) &&
               "a draw needs make_shelter_transform");
        batches += shelter_batches(draw);
    }
    return batches;
}

/// x is a run of `texels_each` texels, and y the map.
constexpr std::array<std::uint32_t, 3> over_maps(std::span<const shelter_map> maps,
                                                 std::uint32_t texels_each = 1) noexcept {
    const std::uint32_t size = largest_map_size(maps, [](const shelter_map& map) { return map; });
    return {size * size / texels_each, static_cast<std::uint32_t>(maps.size()), 1};
}

template <class Buffer>
pass_dispatch<Buffer> export_dispatch(const shelter_buffers<Buffer>& b, std::span<const shelter_map> maps,
                                      const Buffer& first, const Buffer& green,
                                      const shelter_export_constants& constants) noexcept {
    const bool halves = constants.halves != 0;
    return {"shelter_export",
            {reads(b.maps), reads(b.state), writes(first, !halves, first), writes(first, halves, first),
             writes(green, halves, first)},
            constants,
            over_maps(maps, 2),
            {128, 1, 1}};
}
}  // namespace detail

/// Draws into `scratch`, which must be zero in the draws' maps. With a `gap`, for which 640 is 78 mm, it
/// draws into a zeroed `second` the surface that far under the finished top one. Spec: SHELTER-13,
/// SHELTER-16.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> shelter_raster_pass(const shelter_buffers<Buffer>& buffers,
                                                        std::span<const shelter_draw> draws,
                                                        std::uint32_t caster_mask = ~0U,
                                                        std::uint16_t gap = 0) noexcept {
    using detail::reads, detail::writes;
    const shelter_buffers<Buffer>& b = buffers;
    assert((gap == 0 || b.second) && "the second surface needs a buffer");
    const std::uint32_t batches = detail::planned_batches(draws);
    const std::uint32_t rows = batches / 65535 + 1, per_row = (batches + rows - 1) / rows;
    return {b.indices16 ? "shelter_raster16" : "shelter_raster",
            {reads(b.maps), reads(b.draws), reads(b.positions), reads(b.indices16.value_or(b.indices)),
             reads(b.tags.value_or(b.maps), b.tags.has_value(), b.maps), reads(b.scratch, gap != 0, b.maps),
             writes(gap != 0 ? *b.second : b.scratch)},
            shelter_raster_constants{static_cast<std::uint32_t>(draws.size()), batches, per_row, caster_mask,
                                     b.tags ? 1U : 0U, gap},
            {per_row, rows, 1}};
}

/// Makes the maps' snowless `state` from `scratch`, and from `second` if there is one. Spec: SHELTER-14.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> shelter_resolve_pass(const shelter_buffers<Buffer>& buffers,
                                                         std::span<const shelter_map> maps) noexcept {
    using detail::reads, detail::writes;
    const shelter_buffers<Buffer>& b = buffers;
    return {"shelter_resolve",
            {reads(b.maps), reads(b.scratch),
             reads(b.second.value_or(b.scratch), b.second.has_value(), b.scratch), writes(b.state)},
            std::uint32_t{b.second ? 1U : 0U},
            detail::over_maps(maps),
            {128, 1, 1}};
}

/// Exports the maps' `state` as RG32F, into 8 bytes a texel. Spec: SHELTER-19.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> shelter_export_pass(
    const shelter_buffers<Buffer>& buffers, std::span<const shelter_map> maps, const Buffer& pairs,
    shelter_channel channel = shelter_channel::snow_depth) noexcept {
    return detail::export_dispatch(buffers, maps, pairs, pairs, {channel, 0});
}

/// The same as two planes of R16F, of 2 bytes a texel each.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> shelter_export_pass(
    const shelter_buffers<Buffer>& buffers, std::span<const shelter_map> maps, const Buffer& red,
    const Buffer& green, shelter_channel channel = shelter_channel::snow_depth) noexcept {
    return detail::export_dispatch(buffers, maps, red, green, {channel, 1});
}

/// The hardware path, in place of `shelter_raster_pass`: one depth-only indirect draw with a layer for each
/// map. Draw into a D32_SFLOAT array that is cleared to 0, with the test GREATER and no culling, copy the
/// array to a buffer, and dispatch `resolve`. Spec: SHELTER-17.
template <class Buffer>
class shelter_layers_pass {
public:
    /// x, y, width, height, and the least and greatest depth.
    static constexpr std::array<float, 6> viewport{-2048, -2048, 4096, 4096, 0, 1};

    shelter_layers_pass(const shelter_buffers<Buffer>& buffers, std::span<const shelter_map> maps) noexcept
        : buffers_(buffers), items_(detail::over_maps(maps)) {}

    /// The shader is `passes/NAME.vert`. It has no vertex inputs and no push constants.
    [[nodiscard]] const char* name() const noexcept {
        return buffers_.indices16 ? "shelter_layers16" : "shelter_layers";
    }

    /// The storage buffers of set 0, from binding 0, all of which it only reads.
    [[nodiscard]] std::array<Buffer, 3> bindings() const noexcept {
        return {buffers_.draws, buffers_.positions, buffers_.indices16.value_or(buffers_.indices)};
    }

    /// The array's width, height and layers. Its copy takes 4 bytes for each of their texels. Even one map
    /// gets two layers, since Vulkan's validation takes a write of `gl_Layer` to a single layer for
    /// undefined.
    [[nodiscard]] std::array<std::uint32_t, 3> target() const noexcept {
        return {256, 256, (std::max)(items_[1], 2U)};
    }

    /// The command for `draws[number]`, as Vulkan and Direct3D lay out an indirect draw without indices.
    [[nodiscard]] static constexpr std::array<std::uint32_t, 4> command(
        std::span<const shelter_draw> draws, std::uint32_t number, std::uint32_t caster_mask = ~0U) noexcept {
        const shelter_draw& draw = draws[number];
        assert(detail::check_transform(draw.transform, draw.triangle_count != 0) &&
               "a draw needs make_shelter_transform");
        return {3 * draw.triangle_count, (draw.casters & caster_mask) != 0 ? 1U : 0U, 0, number};
    }

    /// Turns the copy into `scratch`, with tags of 0.
    [[nodiscard]] pass_dispatch<Buffer> resolve(const Buffer& depths) const noexcept {
        return {"shelter_layers_resolve",
                {detail::reads(buffers_.maps), detail::reads(depths), detail::writes(buffers_.scratch)},
                std::uint32_t{0},
                items_,
                {128, 1, 1}};
    }

private:
    shelter_buffers<Buffer> buffers_;
    std::array<std::uint32_t, 3> items_;
};

}  // namespace rigcoat::inline v1
