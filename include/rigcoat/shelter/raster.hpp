#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "../core/strided.hpp"
#include "map.hpp"
#include "transform.hpp"
#include "triangle.hpp"

namespace rigcoat::inline v1 {

/// Triangles that give shelter.
struct shelter_mesh {
    strided<const glm::vec3> positions;      ///< already skinned, or a rigid attachment's own
    std::span<const std::uint32_t> indices;  ///< a triangle list; either winding counts
    /// Optional, one a vertex. A triangle marks its texels with its first corner's tag.
    strided<const std::uint16_t> tags{};
};

struct shelter_raster_options {
    /// Optional room for one element a vertex. With it each vertex is snapped once, which is faster.
    std::span<shelter_vertex> workspace{};
    /// Added to every tag, modulo 2¹⁶.
    std::uint16_t tag_offset = 0;
    /// To draw the second surface, the finished scratch of the top one. Spec: SHELTER-13.
    std::span<const std::uint32_t> below{};
    /// How far under the top the second surface must be, in height units: 78 mm.
    std::uint16_t gap = 640;
};

namespace detail {

inline status check_shelter_mesh(const shelter_mesh& mesh) noexcept {
    const std::size_t vertices = mesh.positions.size();
    if (!mesh.tags.empty() && mesh.tags.size() != vertices)
        return sizes_differ("there must be one tag a vertex, or none", mesh.tags.size(), vertices);
    if (mesh.indices.size() % 3 != 0)
        return {errc::truncated, "the indices end inside a triangle", mesh.indices.size() / 3};
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        if (mesh.indices[i] >= vertices)
            return {errc::index_out_of_range, "an index is past the vertices", i};
    }
    return {};
}

}  // namespace detail

/// Draws a mesh into one map's scratch, keeping each texel's greatest word, so the order of meshes and
/// triangles does not matter. Zero the scratch before an avatar's first mesh. Any positions are safe: a
/// triangle with a corner that is not finite is left out, and none costs more than the map's texels.
/// Fails, writing nothing, on a bad grid, transform, size or index. Spec: SHELTER-9 to SHELTER-13.
inline status raster_shelter(std::span<std::uint32_t> scratch, shelter_grid grid, const shelter_mesh& mesh,
                             const shelter_transform& transform,
                             const shelter_raster_options& options = {}) noexcept {
    if (const status checked = detail::check_grid(grid, scratch.size()); !checked) return checked;
    if (!detail::is_valid(transform)) return {errc::invalid_data, "the transform is outside its limits"};
    if (const status checked = detail::check_shelter_mesh(mesh); !checked) return checked;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) {
            return snap_shelter_vertex(transform, mesh.positions[mesh.indices[i + k]]);
        };
        const std::uint32_t tag =
            ((mesh.tags.empty() ? 0U : mesh.tags[mesh.indices[i]]) + options.tag_offset) & 0xFFFFU;
        detail::raster_triangle_plain(
            static_cast<std::int32_t>(grid.size), corner(0), corner(1), corner(2),
            [&](std::size_t texel, std::uint32_t height) {
                if (height == 0) return;
                if (!options.below.empty() && height + options.gap > options.below[texel] >> 16) return;
                scratch[texel] = (std::max)(scratch[texel], height << 16 | tag);
            });
    }
    return {};
}

}  // namespace rigcoat::inline v1
