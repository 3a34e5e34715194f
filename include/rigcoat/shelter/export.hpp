#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <glm/vec2.hpp>

#include "../core/status.hpp"
#include "map.hpp"

// Forms of the state that a texture unit can sample. They are too coarse to simulate in: at 144 Hz a half's
// snow depth stops growing at 4 mm.
namespace rigcoat::inline v1 {

/// What an export holds beside the top height.
enum class shelter_channel : std::uint32_t { snow_depth, second_surface };

namespace detail {
/// A count of 2^-24, below 2^28, as the nearest half float, with ties to even.
[[nodiscard]] constexpr std::uint16_t half_of_count(std::uint32_t count) noexcept {
    const auto shift = static_cast<std::uint32_t>(std::bit_width(count >> 11));
    if (shift == 0) return static_cast<std::uint16_t>(count);
    const std::uint32_t rounded = (count + (1U << (shift - 1)) - 1 + ((count >> shift) & 1U)) >> shift;
    return static_cast<std::uint16_t>((shift << 10) + rounded);
}
}  // namespace detail

/// Writes metres, exactly: heights count from the map's floor, and 0 is empty. Fails if the sizes differ.
/// Spec: SHELTER-19.
inline status export_shelter_rg32f(std::span<glm::vec2> out, std::span<const shelter_texel> state,
                                   shelter_channel channel = shelter_channel::snow_depth) noexcept {
    if (out.size() != state.size())
        return detail::sizes_differ("the export and the state differ in size", out.size(), state.size());
    for (std::size_t i = 0; i < state.size(); ++i) {
        const shelter_texel texel = state[i];
        out[i] = {static_cast<float>(texel.height) * detail::shelter_height_unit,
                  channel == shelter_channel::snow_depth
                      ? static_cast<float>(texel.depth) * detail::shelter_depth_unit
                      : static_cast<float>(texel.under_height) * detail::shelter_height_unit};
    }
    return {};
}

/// The same values as two planes of half floats, rounded to nearest even. Spec: SHELTER-19.
inline status export_shelter_r16f(std::span<std::uint16_t> red, std::span<std::uint16_t> green,
                                  std::span<const shelter_texel> state,
                                  shelter_channel channel = shelter_channel::snow_depth) noexcept {
    for (const std::size_t size : {red.size(), green.size()}) {
        if (size != state.size())
            return detail::sizes_differ("a plane and the state differ in size", size, state.size());
    }
    for (std::size_t i = 0; i < state.size(); ++i) {
        const shelter_texel texel = state[i];
        red[i] = detail::half_of_count(std::uint32_t{texel.height} << 11);
        green[i] = detail::half_of_count(channel == shelter_channel::snow_depth
                                             ? std::uint32_t{texel.depth} << 6
                                             : std::uint32_t{texel.under_height} << 11);
    }
    return {};
}

}  // namespace rigcoat::inline v1
