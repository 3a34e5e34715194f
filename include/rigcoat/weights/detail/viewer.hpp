#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "masses.hpp"

// How the Second Life viewer reads weights.
namespace rigcoat::inline v1::detail {

/// The most joints that the viewer gives one mesh.
inline constexpr std::size_t second_life_max_joints = 110;

/// Reads one vertex of an asset stream and moves `rest` past it. False if the stream ends first.
inline bool read_asset_vertex(std::span<const std::uint8_t>& rest,
                              std::array<influence, 4>& masses) noexcept {
    masses = {};
    for (influence& entry : masses) {
        if (!rest.empty() && rest[0] == 0xFF) {
            rest = rest.subspan(1);
            break;
        }
        if (rest.size() < 3) return false;
        // The viewer's clamp to 0.001 and 0.999, in units of 1 / (200 * 65535).
        entry = {rest[0], std::clamp(200U * (rest[1] + 256U * rest[2]), 13107U, 13093893U)};
        rest = rest.subspan(3);
    }
    return true;
}

struct whole_and_fraction {
    std::uint32_t whole = 0;
    float fraction = 0;
};

/// Splits a finite float that is not negative, exactly. From 2^23 on there is no fraction.
inline whole_and_fraction split_float(float x) noexcept {
    if (bits_of(x) >= bits_of(0x1p23F)) return {1U << 23, 0.0F};
    const auto whole = static_cast<std::uint32_t>(x);
    return {whole, x - static_cast<float>(whole)};
}

}  // namespace rigcoat::inline v1::detail
