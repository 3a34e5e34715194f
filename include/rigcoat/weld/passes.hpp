#pragma once

#include <cstdint>

#include "../skin/passes.hpp"
#include "rule.hpp"

// The push constants of the weld's passes. The specification's "Passes" says how they are dispatched.
namespace rigcoat::inline v1 {

struct weld_rest_constants {
    std::uint32_t batch_count = 0;
    std::uint32_t has_normals = 1;
};
static_assert(sizeof(weld_rest_constants) == 8);

/// For both `weld_bin` and `weld_search`.
struct weld_search_constants {
    weld_rule rule{};
    std::uint32_t point_count = 0;
    std::uint32_t cell_count = 0;  ///< a power of two, at least twice the points
    std::uint32_t pair_capacity = 0;
};
static_assert(sizeof(weld_search_constants) == 32);

struct weld_apply_constants {
    std::uint32_t group_count = 0;            ///< `list.groups().size()`
    std::uint32_t mesh_count = 0;             ///< `list.meshes().size()`
    std::uint32_t streams = preskin_normals;  ///< as the pre-skin pass's; tangents are never welded
};
static_assert(sizeof(weld_apply_constants) == 12);

}  // namespace rigcoat::inline v1
