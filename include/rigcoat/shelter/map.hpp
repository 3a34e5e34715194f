#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "../core/status.hpp"

namespace rigcoat::inline v1 {

namespace detail {
/// Heights count steps of 2^-13 m from the map's floor, and depths steps of 2^-18 m. Spec: SHELTER-2.
inline constexpr float shelter_height_unit = 0x1p-13F, shelter_depth_unit = 0x1p-18F;
/// The widest side on the lowest floor.
inline constexpr std::uint32_t max_shelter_level = 27;
}  // namespace detail

/// A map's tier and coverage. It is centred on the avatar's origin, and texel (i, j) is element `j * size +
/// i`, with i along u and j along v. Spec: SHELTER-1.
struct shelter_grid {
    std::uint32_t size = 256;  ///< texels along a side: 128 or 256
    /// From `fit_shelter_coverage`, 0 to 27. A side is 2.5 m * 2^(level % 4), and the floor is 1 + level / 4
    /// metres under the origin.
    std::uint32_t level = 0;

    [[nodiscard]] constexpr bool valid() const noexcept {
        return (size == 128 || size == 256) && level <= detail::max_shelter_level;
    }
    [[nodiscard]] constexpr std::uint32_t texel_count() const noexcept { return size * size; }
    /// A texel's width in height units: 80 at size 256 and level 0.
    [[nodiscard]] constexpr std::uint32_t texel_width() const noexcept {
        return (size == 128 ? 160U : 80U) << level % 4;
    }
    [[nodiscard]] constexpr float texel_width_m() const noexcept {
        return static_cast<float>(texel_width()) * detail::shelter_height_unit;
    }
    [[nodiscard]] constexpr float side_m() const noexcept {
        return texel_width_m() * static_cast<float>(size);
    }
    /// Where heights count from, in metres above the origin: -1 to -7. The map ends 8 m higher.
    [[nodiscard]] constexpr float floor_m() const noexcept {
        const std::uint32_t metres = 1 + level / 4;
        return -static_cast<float>(metres);
    }

    friend constexpr bool operator==(const shelter_grid&, const shelter_grid&) = default;
};

/// One texel of a map's state. Heights count steps of 2^-13 m from the map's floor, and 0 means empty.
/// Depths count steps of 2^-18 m. Spec: SHELTER-2.
///
///     byte  0    1    2    3    4    5    6    7
///         | height  |  depth  | under_h | under_d |
struct shelter_texel {
    std::uint16_t height = 0;        ///< of the top surface, without its snow
    std::uint16_t depth = 0;         ///< of the snow on it
    std::uint16_t under_height = 0;  ///< of a covered surface
    std::uint16_t under_depth = 0;

    friend constexpr bool operator==(const shelter_texel&, const shelter_texel&) = default;
};
static_assert(sizeof(shelter_texel) == 8);

/// Where one map lies in a crowd's shared buffers, which may mix tiers. The state, the scratch and every
/// other buffer with an element a texel use the same texel numbers. Spec: SHELTER-3.
struct shelter_map {
    std::uint32_t first_texel = 0;  ///< a multiple of 4
    shelter_grid grid{};

    /// This map's part of a crowd's buffer, which must hold it.
    template <class T>
    [[nodiscard]] constexpr std::span<T> in(std::span<T> crowd) const noexcept {
        assert(std::size_t{first_texel} + grid.texel_count() <= crowd.size() &&
               "the buffer ends before the map");
        return crowd.subspan(first_texel, grid.texel_count());
    }

    friend constexpr bool operator==(const shelter_map&, const shelter_map&) = default;
};
static_assert(sizeof(shelter_map) == 12);

namespace detail {

/// The height of the avatar's origin.
[[nodiscard]] constexpr std::int32_t origin_height(shelter_grid grid) noexcept {
    return static_cast<std::int32_t>(8192 * (1 + grid.level / 4));
}

/// A stored height as metres above the origin.
[[nodiscard]] constexpr float shelter_height_m(shelter_grid grid, std::uint32_t height) noexcept {
    return static_cast<float>(height) * shelter_height_unit + grid.floor_m();
}

/// Checks a grid, and that a buffer has one element for each of its texels.
constexpr status check_grid(shelter_grid grid, std::size_t elements) noexcept {
    if (!grid.valid())
        return {errc::invalid_option, "a map's size must be 128 or 256, and its level 0 to 27"};
    if (elements != grid.texel_count())
        return sizes_differ("a map's buffer must have one element a texel", elements, grid.texel_count());
    return {};
}

/// Whether the maps that `map_of` finds in a list are valid, and no two overlap.
template <class T, class MapOf>
constexpr bool are_apart(std::span<const T> all, MapOf map_of) noexcept {
    const auto end = [](shelter_map map) { return std::uint64_t{map.first_texel} + map.grid.texel_count(); };
    for (std::size_t i = 0; i < all.size(); ++i) {
        const shelter_map map = map_of(all[i]);
        if (!map.grid.valid()) return false;
        for (const T& earlier : all.first(i)) {
            if (map.first_texel < end(map_of(earlier)) && map_of(earlier).first_texel < end(map))
                return false;
        }
    }
    return true;
}

/// The greatest size among the maps that a pass serves.
template <class T, class MapOf>
constexpr std::uint32_t largest_map_size(std::span<const T> all, MapOf map_of) noexcept {
    assert(are_apart(all, map_of) && "a pass's maps must be in use, and must not overlap");
    std::uint32_t largest = 0;
    for (const T& each : all) largest = (std::max)(largest, map_of(each).grid.size);
    return largest;
}

/// For a valid grid, whose size is a power of two.
constexpr bool on_grid(shelter_grid grid, int i, int j) noexcept {
    return (static_cast<std::uint32_t>(i) | static_cast<std::uint32_t>(j)) < grid.size;
}

constexpr std::size_t texel_index(shelter_grid grid, int i, int j) noexcept {
    return static_cast<std::size_t>(j) * grid.size + static_cast<std::size_t>(i);
}

/// Element (i, j) of a map's buffer, or zeros off the map.
template <class T>
constexpr std::remove_const_t<T> texel_at(shelter_grid grid, std::span<T> all, int i, int j) noexcept {
    return on_grid(grid, i, j) ? all[texel_index(grid, i, j)] : std::remove_const_t<T>{};
}

}  // namespace detail

/// Makes a snowless state from the rasteriser's scratch, whose words are `height << 16 | tag`. `under_height`
/// takes the second surface, if one is given. With snow, its rebase takes this function's place. Fails if the
/// sizes differ. Spec: SHELTER-4, SHELTER-14.
inline status resolve_shelter(std::span<shelter_texel> state, std::span<const std::uint32_t> scratch,
                              std::span<const std::uint32_t> second = {}) noexcept {
    if (scratch.size() != state.size())
        return detail::sizes_differ("the scratch and the state differ in size", scratch.size(), state.size());
    if (!second.empty() && second.size() != state.size())
        return detail::sizes_differ("the second surface and the state differ in size", second.size(),
                                    state.size());
    for (std::size_t i = 0; i < state.size(); ++i) {
        state[i] = {.height = static_cast<std::uint16_t>(scratch[i] >> 16),
                    .under_height = static_cast<std::uint16_t>(second.empty() ? 0 : second[i] >> 16)};
    }
    return {};
}

}  // namespace rigcoat::inline v1
