#pragma once

#include <cstdint>

#include "../skin/streams.hpp"

namespace rigcoat::inline v1 {

/// One mesh of a list as it is this frame. Its `generation` is the cache's, or else that of its
/// `weld_boundary`. Leaving it at 0 when the list has another is an error. Spec: WELD-18, WELD-19.
struct weld_target {
    skin_output vertices{};        ///< just skinned; normals and previous positions may be empty
    std::uint32_t generation = 0;  ///< changes whenever the mesh's vertex numbers do
    bool hidden = false;           ///< not skinned this frame, so neither read nor written
};

/// The same for the `weld_apply` pass, whose meshes lie in shared buffers. Spec: WELD-18.
struct weld_slot {
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t generation = 0;
    std::uint32_t hidden = 0;
};
static_assert(sizeof(weld_slot) == 16);

}  // namespace rigcoat::inline v1
