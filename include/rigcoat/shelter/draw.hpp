#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "map.hpp"
#include "raster.hpp"
#include "transform.hpp"

namespace rigcoat::inline v1 {

/// One mesh of one avatar in a crowd's shared buffers, as the passes read it. Spec: SHELTER-15.
struct shelter_draw {
    std::uint32_t first_index = 0;
    std::uint32_t triangle_count = 0;
    std::uint32_t first_vertex = 0;  ///< added to each index, so that avatars can share indices
    std::uint32_t map = 0;           ///< its place in the list of maps
    std::uint32_t casters = 1;     ///< the engine's own classes, a bit each; see `shelter_crowd::caster_mask`
    std::uint32_t tag_offset = 0;  ///< added to every tag, modulo 2^16
    std::uint32_t first_batch = 0;  ///< set by `plan_shelter_draws`
    shelter_transform transform{};  ///< from `make_shelter_transform`

    friend constexpr bool operator==(const shelter_draw&, const shelter_draw&) = default;
};
static_assert(sizeof(shelter_draw) == 80);

namespace detail {
/// A short draw gets more workgroups than its triangles would fill, since those tend to be large.
constexpr std::uint32_t shelter_batches(const shelter_draw& draw) noexcept {
    const std::uint32_t count = draw.triangle_count;
    return count > 4096 ? (count - 1) / 128 + 1 : (std::min)(count, 32U);
}
}  // namespace detail

/// Shares the compute pass's workgroups among the draws, and returns how many there are. Spec: SHELTER-16.
constexpr std::uint32_t plan_shelter_draws(std::span<shelter_draw> draws) noexcept {
    std::uint32_t batches = 0;
    for (shelter_draw& draw : draws) {
        draw.first_batch = batches;
        batches += detail::shelter_batches(draw);
    }
    return batches;
}

/// What one raster pass draws.
struct shelter_crowd {
    std::span<const shelter_map> maps;
    std::span<const shelter_draw> draws;
    shelter_mesh geometry;            ///< the shared positions, indices and tags
    std::uint32_t caster_mask = ~0U;  ///< a draw whose `casters` has none of these bits is left out
};

namespace detail::inline RIGCOAT_DETAIL_TARGET {
template <class Index>
status check_draw(const shelter_crowd& crowd, const shelter_draw& draw,
                  std::span<const Index> shared) noexcept {
    const std::size_t vertices = crowd.geometry.positions.size();
    if (const status s = check_transform(draw.transform, draw.triangle_count != 0); !s) return s;
    if (draw.map >= crowd.maps.size()) return {errc::index_out_of_range, "a draw names a missing map"};
    if (draw.first_index + std::uint64_t{3} * draw.triangle_count > shared.size())
        return {errc::index_out_of_range, "a draw ends past the indices"};
    return check_shelter_indices(shared.subspan(draw.first_index, std::size_t{3} * draw.triangle_count),
                                 vertices - (std::min)(vertices, std::size_t{draw.first_vertex}));
}

/// Draws one checked draw that has triangles.
template <class Index>
void raster_draw(std::span<std::uint32_t> scratch, const shelter_crowd& crowd, const shelter_draw& draw,
                 std::span<const Index> shared, shelter_raster_options options) noexcept {
    const shelter_map& map = crowd.maps[draw.map];
    const std::span<const Index> indices =
        shared.subspan(draw.first_index, std::size_t{3} * draw.triangle_count);
    std::uint32_t lowest = ~0U, highest = 0;
    for (const std::uint32_t index : indices) {
        lowest = (std::min)(lowest, index);
        highest = (std::max)(highest, index);
    }
    const std::size_t vertices = std::size_t{highest} + 1;
    const shelter_mesh mesh{.positions = crowd.geometry.positions.subview(draw.first_vertex, vertices),
                            .tags = crowd.geometry.tags.subview(draw.first_vertex, vertices)};
    options.tag_offset = static_cast<std::uint16_t>(options.tag_offset + draw.tag_offset);
    if (!options.top_scratch.empty()) options.top_scratch = map.in(options.top_scratch);
    // A draw that picks a few triangles from many vertices is cheaper without snapping them all.
    if (highest - lowest > indices.size()) options.workspace = {};
    raster_checked(map.in(scratch), map.grid, mesh, indices, draw.transform, options, lowest);
}
}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {

/// Checks the ranges that the passes take on trust, for buffers of `texels` elements. A failure's `part` is
/// the draw, or its `index` the map. Spec: SHELTER-15.
inline status check_shelter_crowd(const shelter_crowd& crowd, std::size_t texels) noexcept {
    for (std::size_t i = 0; i < crowd.maps.size(); ++i) {
        const shelter_map& map = crowd.maps[i];
        if (status s = detail::check_grid(map.grid, map.grid.texel_count()); !s)
            return {s.code, s.message, i};
        if (map.first_texel % 4 != 0) return {errc::invalid_option, "a map must start at a multiple of 4", i};
        if (std::uint64_t{map.first_texel} + map.grid.texel_count() > texels)
            return {errc::index_out_of_range, "a map ends past the texels", i};
    }
    if (const status s = detail::check_shelter_streams(crowd.geometry, texels, {}); !s) return s;

    for (std::size_t i = 0; i < crowd.draws.size(); ++i) {
        const status s = detail::with_indices(
            crowd.geometry, [&](auto shared) { return detail::check_draw(crowd, crowd.draws[i], shared); });
        if (!s) return {s.code, s.message, s.index, i};
    }
    return {};
}

/// The compute pass on the CPU: draws a crowd into its shared scratch, which the caller has zeroed. A
/// workspace has an element for each shared vertex. Fails, writing nothing, as `check_shelter_crowd` and the
/// single mesh's form do. Spec: SHELTER-15.
inline status raster_shelter(std::span<std::uint32_t> scratch, const shelter_crowd& crowd,
                             const shelter_raster_options& options = {}) noexcept {
    if (const status s = check_shelter_crowd(crowd, scratch.size()); !s) return s;
    if (const status s = detail::check_shelter_streams(crowd.geometry, scratch.size(), options); !s) return s;
    for (const shelter_draw& draw : crowd.draws) {
        if ((draw.casters & crowd.caster_mask) == 0 || draw.triangle_count == 0) continue;
        detail::with_indices(
            crowd.geometry, [&](auto shared) { detail::raster_draw(scratch, crowd, draw, shared, options); });
    }
    return {};
}

}  // namespace RIGCOAT_DETAIL_TARGET

}  // namespace rigcoat::inline v1
