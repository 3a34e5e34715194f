#pragma once

#include <algorithm>
#include <cstdint>

#include <glm/vec3.hpp>

#include "../core/detail/bits.hpp"
#include "../shelter/query.hpp"
#include "field.hpp"

namespace rigcoat::inline v1 {

/// The depth in metres of the snow that lies on a point of the body, covered snow included, for tinting or
/// displacing the body's own surface. The point is in map space; multiply by a facing term to keep thin
/// things' undersides bare. It is 0 off the map, and for a bad grid or too few texels. Snow lies on
/// upright maps, so the view's slant is ignored. Spec: SNOW-27.
[[nodiscard]] inline float snow_depth_at(const shelter_view& view, const glm::vec3& point,
                                         const snow_rules& rules) noexcept {
    if (!detail::is_usable(view)) return 0.0F;
    const shelter_grid grid = view.grid;
    const auto fixed = [](float x) { return std::clamp(detail::to_fixed(x, 13), -(1 << 20), 1 << 20); };
    const int width = static_cast<int>(grid.texel_width());
    // In 256ths of a texel from the centre of texel -1, so that nothing on the map is negative.
    const auto along = [&](float x) {
        return (std::max)(fixed(x) + (static_cast<int>(grid.size) + 1) * width / 2, 0) * 256 / width;
    };
    const int x = along(point.x), y = along(point.y);
    const auto height =
        static_cast<std::uint32_t>((std::max)(fixed(point.z) + int{detail::shelter_feet_height}, 0));
    const std::uint32_t reach = detail::snow_reach(rules, grid.texel_width());

    std::uint32_t sum = 0;
    for (int k = 0; k < 4; ++k) {
        const shelter_texel texel =
            detail::texel_at(grid, view.texels, (x >> 8) - 1 + k % 2, (y >> 8) - 1 + k / 2);
        const int area = (k % 2 != 0 ? x & 255 : 256 - (x & 255)) * (k > 1 ? y & 255 : 256 - (y & 255));
        if (detail::heights_match(texel.height, height, reach)) {
            sum += static_cast<std::uint32_t>(area) * texel.depth;
        } else if (detail::heights_match(texel.under_height, height, reach)) {
            sum += static_cast<std::uint32_t>(area) * texel.under_depth;
        }
    }
    return static_cast<float>(sum >> 16) * detail::shelter_depth_unit;
}

}  // namespace rigcoat::inline v1
