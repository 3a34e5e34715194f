#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include <glm/vec3.hpp>

#include "../core/detail/bits.hpp"
#include "../shelter/query.hpp"
#include "field.hpp"

namespace rigcoat::inline v1 {

namespace detail {

/// One of the four texels round a point.
struct snow_corner {
    shelter_texel texel{};
    int area = 0;        ///< in 65536ths
    bool close = false;  ///< within a quarter of a texel, and the rounding of a look-up
};

/// Whether one layer of surfaces lies over a point, instead of holding it. `shelter_cover` moves a point up
/// to a quarter of a texel along its normal, so this must hold for any normal and yet spare a slope, whose
/// uphill texels are above the point too. Spec: SNOW-27.
inline bool lies_over(const std::array<snow_corner, 4>& corners, std::uint16_t shelter_texel::* layer,
                      int height, int width, int reach) noexcept {
    int share = 0, rise = 0;
    for (const snow_corner& corner : corners) {
        const int above = corner.texel.*layer - height;
        if (corner.texel.*layer == 0) continue;
        if (above >= width / 2) share += corner.close ? 65536 : corner.area;
        if (above >= -reach) rise += corner.area * (std::min)(above, 4 * width);
    }
    return share >= 180 * 256 || (share > 32768 && rise > 16384 * width);
}

}  // namespace detail

/// The depth in metres of the snow that lies on a point of the body, for tinting or displacing the body's own
/// surface. Under cover it is 0, unless snow is buried there. The point is in map space; multiply by a facing
/// term to keep thin things' undersides bare. Snow lies on upright maps, so a view with a slant asserts.
/// Spec: SNOW-27.
[[nodiscard]] inline float snow_depth_at(const shelter_view& view, const glm::vec3& point,
                                         const snow_rules& rules) noexcept {
    if (!detail::check_rules(rules) || !detail::is_usable_upright(view)) return 0.0F;
    const shelter_grid grid = view.grid;
    const auto fixed = [](float x) { return std::clamp(detail::to_fixed(x, 13), -(1 << 20), 1 << 20); };
    const int width = static_cast<int>(grid.texel_width());
    // In 256ths of a texel from the centre of texel -1, so that nothing on the map is negative.
    const auto along = [&](float x) {
        return (std::max)(fixed(x) + (static_cast<int>(grid.size) + 1) * width / 2, 0) * 256 / width;
    };
    const int x = along(point.x), y = along(point.y);
    const int height = (std::max)(fixed(point.z) + int{detail::shelter_feet_height}, 0);
    const std::uint32_t reach = detail::snow_reach(rules, grid.texel_width());

    std::array<detail::snow_corner, 4> corners;
    std::uint32_t any_snow = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        const int a = static_cast<int>(k % 2), b = static_cast<int>(k / 2);
        const int du = std::abs(256 * a - (x & 255)), dv = std::abs(256 * b - (y & 255));
        corners[k] = {detail::texel_at(grid, view.texels, (x >> 8) - 1 + a, (y >> 8) - 1 + b),
                      (256 - du) * (256 - dv), du * du + dv * dv <= 76 * 76};
        any_snow |= std::uint32_t{corners[k].texel.depth} | corners[k].texel.under_depth;
    }
    if (any_snow == 0) return 0.0F;
    const auto lies_over = [&](std::uint16_t shelter_texel::* layer) {
        return detail::lies_over(corners, layer, height, width, static_cast<int>(reach));
    };
    const auto matches = [&](std::uint32_t surface) {
        return detail::heights_match(surface, static_cast<std::uint32_t>(height), reach);
    };

    const bool covered = lies_over(&shelter_texel::height);
    std::uint32_t open = 0, buried = 0;
    for (const auto& [texel, area, close] : corners) {
        if (matches(texel.height) && !(covered && texel.height - height >= width / 2)) {
            open += static_cast<std::uint32_t>(area) * texel.depth;
        } else if (matches(texel.under_height)) {
            buried += static_cast<std::uint32_t>(area) * texel.under_depth;
        }
    }
    if (buried != 0 && lies_over(&shelter_texel::under_height)) buried = 0;
    return static_cast<float>((covered && buried == 0 ? 0 : open + buried) >> 16) *
           detail::shelter_depth_unit;
}

}  // namespace rigcoat::inline v1
