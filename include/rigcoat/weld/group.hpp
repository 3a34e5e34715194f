#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/version.hpp"

// The entries of a weld list.
namespace rigcoat::inline v1 {

namespace detail {
/// The most meshes that one group joins, and the most members that it has. Spec: WELD-12, WELD-15.
inline constexpr std::size_t max_weld_group_meshes = 8;
inline constexpr std::size_t max_weld_group_members = 512;
}  // namespace detail

/// A run of members that end up with the same position, the same normal, or both. Spec: WELD-14.
struct weld_group {
    static constexpr std::uint16_t positions = 1;  ///< and previous positions
    static constexpr std::uint16_t normals = 2;

    std::uint32_t first = 0;
    std::uint16_t count = 0;
    std::uint16_t welds = 0;

    friend constexpr bool operator==(const weld_group&, const weld_group&) = default;
};

/// What a mesh was when the list was made. Spec: WELD-14, WELD-18.
struct weld_stamp {
    std::uint32_t generation = 0;
    std::uint32_t vertex_count = 0;

    friend constexpr bool operator==(const weld_stamp&, const weld_stamp&) = default;
};

struct weld_member {
    std::uint32_t mesh = 0;
    std::uint32_t vertex = 0;

    friend constexpr bool operator==(const weld_member&, const weld_member&) = default;
};

}  // namespace rigcoat::inline v1
