#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "../skin/palette.hpp"
#include "../skin/streams.hpp"
#include "rule.hpp"

// A mesh at each step of discovery.
namespace rigcoat::inline v1 {

namespace detail {
struct weld_surface;
}

/// One mesh of an avatar, as views of the engine's own data.
struct weld_mesh {
    skin_input vertices{};                       ///< as stored; normals may be empty, and tangents are unused
    matrix_palette rest_palette{};               ///< the rest pose in avatar space, with the avatar's shape
    skeleton_map skeleton{};                     ///< needed unless `shared_palette` is set
    std::span<const std::uint32_t> indices{};    ///< a triangle list
    std::span<const std::uint16_t> indices16{};  ///< used when `indices` is empty
    bool shared_palette = false;  ///< says that palette indices are skeleton joints. Spec: WELD-23
};

/// A vertex at the avatar's rest pose, in 20 bytes. Discovery is exact from here on. Spec: WELD-1.
struct weld_vertex {
    detail::weld_position position{};
    detail::weld_direction normal{};

    friend constexpr bool operator==(const weld_vertex&, const weld_vertex&) = default;
};
static_assert(sizeof(weld_vertex) == 20);

/// A mesh's open borders at rest, and a copy of its surface, which other borders may lie on. It depends on no
/// other mesh and on no option, so keep it while they change.
struct weld_boundary {
    struct copy {
        std::uint32_t vertex = 0;
        detail::weld_direction normal{};
    };

    std::vector<weld_point> points;        ///< by lowest vertex; `mesh` and `avatar` are 0
    std::vector<copy> copies;              ///< the vertices of each point in turn, ascending
    std::vector<std::uint32_t> copy_ends;  ///< where each point's run of `copies` ends
    std::uint32_t skipped_vertices = 0;    ///< those of points with too many
    std::uint32_t vertex_count = 0;        ///< the whole mesh's
    std::uint32_t generation = 0;          ///< the caller's, to be stamped on the list; see `weld_target`
    std::uint64_t unmapped_palette = 0;    ///< 0, or without a skeleton map a hash of the palette; WELD-23
    std::shared_ptr<const detail::weld_surface> surface{};  ///< shared, so a boundary is cheap to copy

    [[nodiscard]] std::span<const copy> copies_of(std::size_t point) const noexcept {
        const std::uint32_t first = point == 0 ? 0 : copy_ends[point - 1];
        return {copies.data() + first, copy_ends[point] - first};
    }
};

}  // namespace rigcoat::inline v1
