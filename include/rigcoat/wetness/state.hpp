#pragma once

#include <cstdint>

#include "../core/version.hpp"

namespace rigcoat::inline v1 {

namespace detail {
inline constexpr std::uint32_t full_wetness = 4095, full_wetness_cover = 32;
}  // namespace detail

/// One vertex's weather. Zero is dry and in the open, and any bit pattern is safe. Spec: WETNESS-1.
///
///     bit  0          12         24      30     32
///          |  water   | dusting  | cover | snow |
struct vertex_wetness {
    std::uint32_t bits = 0;

    /// From 0 when dry to 1 when soaked.
    [[nodiscard]] constexpr float water() const noexcept { return share(bits); }
    /// From 0 when bare to 1 when white.
    [[nodiscard]] constexpr float dusting() const noexcept { return share(bits >> 12); }

    friend constexpr bool operator==(const vertex_wetness&, const vertex_wetness&) = default;

private:
    static constexpr float share(std::uint32_t field) noexcept {
        return static_cast<float>(field & detail::full_wetness) / 4095.0F;
    }
};
static_assert(sizeof(vertex_wetness) == 4);

}  // namespace rigcoat::inline v1
