#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>

#include "../core/status.hpp"
#include "../shelter/map.hpp"
#include "rules.hpp"

namespace rigcoat::inline v1 {

/// What snow keeps beside each texel of the shelter map. Spec: SNOW-1.
///
///     byte  0    1    2    3    4    5    6    7
///         |   cap   |  grip   |   tag   | under_t |
struct snow_support {
    std::uint16_t cap = 0;        ///< the depth that the top surface holds
    std::uint16_t grip = 0;       ///< how strongly it takes moving snow
    std::uint16_t tag = 0;        ///< the top surface's, from the rasteriser
    std::uint16_t under_tag = 0;  ///< the covered surface's

    friend constexpr bool operator==(const snow_support&, const snow_support&) = default;
};
static_assert(sizeof(snow_support) == 8);

/// One avatar's snow, in the caller's memory: one element a texel in each span. All zeros is a new field, and
/// any bit pattern is a safe one. Spec: SNOW-1.
struct snow_field {
    shelter_grid grid{};
    std::span<shelter_texel> texels{};
    std::span<snow_support> support{};
};

/// Where snow came from and went, in the units of `snow_volume`. Spec: SNOW-2.
struct snow_ledger {
    std::uint64_t deposited = 0;
    std::uint64_t melted = 0;
    std::uint64_t shed = 0;     ///< by speed and shaking
    std::uint64_t spilled = 0;  ///< over the cap
    std::uint64_t rebased = 0;  ///< left without a surface
    std::uint64_t cleared = 0;  ///< by teleports

    /// The change in volume that the entries add up to.
    [[nodiscard]] constexpr std::int64_t balance() const noexcept {
        return static_cast<std::int64_t>(deposited - melted - shed - spilled - rebased - cleared);
    }

    constexpr snow_ledger& operator+=(const snow_ledger& more) noexcept {
        deposited += more.deposited;
        melted += more.melted;
        shed += more.shed;
        spilled += more.spilled;
        rebased += more.rebased;
        cleared += more.cleared;
        return *this;
    }

    friend constexpr bool operator==(const snow_ledger&, const snow_ledger&) = default;
};

/// One depth unit on one texel of the finest grid, in millilitres. Spec: SNOW-2.
inline constexpr double snow_volume_unit_ml = 80.0 * 80.0 * 0x1p-44 * 1e6;

/// All the snow in a map, covered snow included, in units of `snow_volume_unit_ml`. Spec: SNOW-2.
[[nodiscard]] constexpr std::uint64_t snow_volume(shelter_grid grid,
                                                  std::span<const shelter_texel> texels) noexcept {
    assert((grid.valid() || texels.empty()) && "a volume needs the grid that the texels lie on");
    std::uint64_t sum = 0;
    for (const shelter_texel& texel : texels) sum += std::uint64_t{texel.depth} + texel.under_depth;
    return grid.valid() ? sum << (2 * detail::snow_scale(grid)) : 0;
}

namespace detail {

constexpr status check_field(const snow_field& field, const snow_rules& rules) noexcept {
    if (const status made = check_rules(rules); !made) return made;
    if (const status texels = check_grid(field.grid, field.texels.size()); !texels) return texels;
    return check_grid(field.grid, field.support.size());
}

/// Turns sums of depths into volumes.
constexpr snow_ledger as_volumes(const snow_ledger& depths, shelter_grid grid) noexcept {
    const std::uint32_t shift = 2 * snow_scale(grid);
    return {depths.deposited << shift, depths.melted << shift,  depths.shed << shift,
            depths.spilled << shift,   depths.rebased << shift, depths.cleared << shift};
}

/// Whether `count` elements are all zero bytes. Most of a map is, and the batch paths skip it in blocks.
template <std::size_t Count, class T>
bool all_zero(const T* first) noexcept {
    std::array<std::uint64_t, Count * sizeof(T) / 8> words;
    std::memcpy(words.data(), first, sizeof words);
    std::uint64_t bits = 0;
    for (const std::uint64_t word : words) bits |= word;
    return bits == 0;
}

}  // namespace detail

}  // namespace rigcoat::inline v1
