#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/detail/simd.hpp"
#include "../core/status.hpp"
#include "../core/strided.hpp"
#include "detail/triangle.hpp"
#include "map.hpp"
#include "transform.hpp"

namespace rigcoat::inline v1 {

/// Triangles that give shelter.
struct shelter_mesh {
    strided<const glm::vec3> positions;        ///< already skinned, or a rigid attachment's own
    std::span<const std::uint32_t> indices{};  ///< a triangle list; either winding counts
    /// Optional, one a vertex. A triangle marks its texels with its first corner's tag.
    strided<const std::uint16_t> tags{};
    std::span<const std::uint16_t> indices16{};  ///< used when `indices` is empty
};

struct shelter_raster_options {
    /// Optional room for one element a vertex. With it each vertex is snapped once, which is faster.
    std::span<shelter_vertex> workspace{};
    /// Added to every tag, modulo 2^16.
    std::uint16_t tag_offset = 0;
    /// To draw the second surface, the finished scratch of the top one. Spec: SHELTER-13.
    std::span<const std::uint32_t> top_scratch{};
    /// How far under the top the second surface must be, in height units from 1; 640 is 78 mm.
    std::uint16_t gap = 640;
};

namespace detail::inline RIGCOAT_DETAIL_TARGET {

/// Calls `use` with whichever indices the mesh has.
template <class Use>
auto with_indices(const shelter_mesh& mesh, Use use) noexcept {
    return mesh.indices.empty() ? use(mesh.indices16) : use(mesh.indices);
}

/// Checks that each index is below `vertices`.
template <class Index>
status check_shelter_indices(std::span<const Index> indices, std::size_t vertices) noexcept {
    simd::i32xn top{};
    std::size_t i = 0;
    if (vertices <= 0x7FFFFFFFU) {
        // An index or a difference that is out of range sets a sign bit.
        const auto last = simd::splat<simd::u32xn>(static_cast<std::uint32_t>(vertices) - 1);
        const auto sift = [&](simd::u32xn some) {
            top = top | std::bit_cast<simd::i32xn>(some | (last - some));
        };
        constexpr std::size_t count = sizeof(simd::u32xn) / sizeof(Index);
        for (; i + count <= indices.size(); i += count) {
            const auto words = simd::load<simd::u32xn>(&indices[i]);
            if constexpr (sizeof(Index) == 2) {
                sift(words >> 16U);
                sift(words & 0xFFFFU);
            } else {
                sift(words);
            }
        }
    }
    for (i = simd::any(top < 0) ? 0 : i; i < indices.size(); ++i) {
        if (indices[i] >= vertices) return {errc::index_out_of_range, "an index is past the vertices", i};
    }
    return {};
}

inline status check_shelter_streams(const shelter_mesh& mesh, std::size_t texels,
                                    const shelter_raster_options& options) noexcept {
    const std::size_t vertices = mesh.positions.size();
    if (!mesh.tags.empty() && mesh.tags.size() != vertices)
        return sizes_differ("there must be one tag a vertex, or none", mesh.tags.size(), vertices);
    if (!options.workspace.empty() && options.workspace.size() < vertices)
        return sizes_differ("the workspace is smaller than the mesh", options.workspace.size(), vertices);
    if (!options.top_scratch.empty() && options.top_scratch.size() != texels)
        return sizes_differ("the top surface and the scratch differ in size", options.top_scratch.size(),
                            texels);
    if (!options.top_scratch.empty() && options.gap == 0)
        return {errc::invalid_option, "gap must be at least 1"};
    return {};
}

/// Keeps each texel's greatest word. Height 0 changes nothing. Spec: SHELTER-12, SHELTER-13.
template <bool Second>
struct scratch_writer {
    std::uint32_t* scratch;
    const std::uint32_t* top_scratch;
    std::uint32_t gap, tag;

    RIGCOAT_DETAIL_INLINE void operator()(std::size_t texel, std::uint32_t height) const noexcept {
        std::uint32_t keep = height != 0 ? 1 : 0;
        if constexpr (Second) keep &= height + gap <= top_scratch[texel] >> 16 ? 1U : 0U;
        scratch[texel] = (std::max)(scratch[texel], (height << 16 | tag) & (0 - keep));
    }
};

/// Draws from snapped vertices. Triangles that hold no texel centre's row or column, often most of them, are
/// sifted out first without a branch.
template <class Index, class WriterOf>
void raster_snapped(std::int32_t size, const shelter_vertex* vertices, std::span<const Index> indices,
                    WriterOf writer_of) noexcept {
    constexpr std::size_t run = 256;
    std::array<const Index*, run> kept;  // written before it is read
    for (std::size_t first = 0; first < indices.size(); first += 3 * run) {
        const std::size_t end = (std::min)(first + 3 * run, indices.size());
        std::size_t count = 0;
        for (std::size_t i = first; i < end; i += 3) {
            const auto cell = [&](std::size_t k) {
                return simd::load<simd::i32x4>(&vertices[indices[i + k]]);
            };
            // Above bit 5, these differ only if a line of texel centres touches or parts the corners.
            const simd::i32x4 a = cell(0), b = cell(1), c = cell(2), from = a + 31;
            const simd::i32x4 differ = (from ^ (a + 32)) | (from ^ (b + 31)) | (from ^ (b + 32)) |
                                       (from ^ (c + 31)) | (from ^ (c + 32));
            const auto crosses = std::bit_cast<std::array<std::uint32_t, 4>>(differ);
            kept[count] = &indices[i];
            count += static_cast<std::size_t>(crosses[0] > 63) & static_cast<std::size_t>(crosses[1] > 63);
        }
        for (const Index* corner : std::span(kept).first(count)) {
            const shelter_vertex &a = vertices[corner[0]], &b = vertices[corner[1]], &c = vertices[corner[2]];
            const texel_range columns(a.x, b.x, c.x, size), rows(a.y, b.y, c.y, size);
            if (((columns.last - columns.first) | (rows.last - rows.first)) < 0) continue;
            // Every corner is within 128 texels of the first.
            const auto reach = static_cast<std::uint32_t>((b.x - a.x + 8192) | (b.y - a.y + 8192) |
                                                          (c.x - a.x + 8192) | (c.y - a.y + 8192));
            if (reach < 16384 && (a.usable & b.usable & c.usable) != 0) {
                narrow_triangle(a, b, c, columns, rows).raster(size, writer_of(corner[0]));
            } else {
                raster_triangle_plain(size, a, b, c, writer_of(corner[0]));
            }
        }
    }
}

/// Draws `indices`, and not the mesh's own.
template <bool Second, class Index>
void raster_checked(std::uint32_t* scratch, shelter_grid grid, const shelter_mesh& mesh,
                    std::span<const Index> indices, const shelter_transform& transform,
                    const shelter_raster_options& options, std::size_t first_used) noexcept {
    const auto size = static_cast<std::int32_t>(grid.size);
    const auto writer_of = [scratch, tags = mesh.tags, options](std::uint32_t vertex) {
        const std::uint32_t tag = (tags.empty() ? 0U : tags[vertex]) + options.tag_offset;
        return scratch_writer<Second>{scratch, options.top_scratch.data(), options.gap, tag & 0xFFFFU};
    };
    const auto snap = [transform, positions = mesh.positions](std::size_t vertex) {
        return snap_shelter_vertex(transform, positions[vertex]);
    };
    if (options.workspace.empty()) {
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            raster_triangle_plain(size, snap(indices[i]), snap(indices[i + 1]), snap(indices[i + 2]),
                                  writer_of(indices[i]));
        }
        return;
    }
    for (std::size_t i = first_used; i < mesh.positions.size(); ++i) options.workspace[i] = snap(i);
    raster_snapped(size, options.workspace.data(), indices, writer_of);
}

template <class Index>
void raster_checked(std::span<std::uint32_t> scratch, shelter_grid grid, const shelter_mesh& mesh,
                    std::span<const Index> indices, const shelter_transform& transform,
                    const shelter_raster_options& options, std::size_t first_used) noexcept {
    if (options.top_scratch.empty()) {
        raster_checked<false>(scratch.data(), grid, mesh, indices, transform, options, first_used);
    } else {
        raster_checked<true>(scratch.data(), grid, mesh, indices, transform, options, first_used);
    }
}

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {

/// Draws a mesh into one map's scratch, keeping each texel's greatest word, so the order of meshes and
/// triangles does not matter. Zero the scratch before an avatar's first mesh. Any positions are safe: a
/// triangle with a corner that is not finite is left out, and none costs more than the map's texels.
/// Fails, writing nothing, on a bad grid, transform, size or index. Spec: SHELTER-9 to SHELTER-13.
inline status raster_shelter(std::span<std::uint32_t> scratch, shelter_grid grid, const shelter_mesh& mesh,
                             const shelter_transform& transform,
                             const shelter_raster_options& options = {}) noexcept {
    if (const status s = detail::check_grid(grid, scratch.size()); !s) return s;
    if (const status s = detail::check_shelter_streams(mesh, scratch.size(), options); !s) return s;
    if (const status s = detail::check_transform(transform); !s) return s;
    return detail::with_indices(mesh, [&](auto indices) -> status {
        if (indices.size() % 3 != 0)
            return {errc::truncated, "the indices end inside a triangle", indices.size() / 3 * 3};
        if (const status s = detail::check_shelter_indices(indices, mesh.positions.size()); !s) return s;
        detail::raster_checked(scratch, grid, mesh, indices, transform, options, 0);
        return {};
    });
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
