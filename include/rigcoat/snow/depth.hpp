#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include <glm/vec3.hpp>

#include "../core/detail/bits.hpp"
#include "../shelter/query.hpp"
#include "field.hpp"

namespace rigcoat::inline v1 {

namespace detail {

/// The four texels round a point, which is `x` and `y` 256ths of a texel from the first one's centre.
struct snow_corners {
    std::array<shelter_texel, 4> texels;
    int x, y;

    [[nodiscard]] int across(std::size_t k) const noexcept { return k % 2 == 0 ? x : 256 - x; }
    [[nodiscard]] int along(std::size_t k) const noexcept { return k < 2 ? y : 256 - y; }
    [[nodiscard]] int area(std::size_t k) const noexcept { return (256 - across(k)) * (256 - along(k)); }

    /// Whether one layer of surfaces lies over the point, instead of holding it. `shelter_cover` moves a
    /// point a quarter of a texel along its normal, or 76 with rounding. This must hold for any normal, and
    /// yet spare a slope, whose uphill texels are above the point too. Spec: SNOW-27.
    [[nodiscard]] bool lie_over(std::uint16_t shelter_texel::* layer, int height, int width,
                                int reach) const noexcept {
        int share = 0, rise = 0;
        for (std::size_t k = 0; k < 4; ++k) {
            if (texels[k].*layer == 0) continue;
            const int above = texels[k].*layer - height;
            const bool close = across(k) * across(k) + along(k) * along(k) <= 76 * 76;
            if (above >= width / 2) share += close ? 65536 : area(k);
            if (above >= -reach) rise += area(k) * (std::min)(above, 4 * width);
        }
        return share >= 180 * 256 || (share > 32768 && rise > 16384 * width);
    }
};

}  // namespace detail

/// The depth in metres of the snow that lies on a point of the body, for tinting or displacing the body's own
/// surface. Under cover it is 0, unless snow is buried there. The point is in map space; multiply by a facing
/// term to keep thin things' undersides bare. Snow lies on upright maps, so a view with a slant asserts.
/// A view with motions needs the point's `tag`, and asserts without it. Spec: SNOW-27, SNOW-40.
[[nodiscard]] inline float snow_depth_at(const shelter_view& view, const glm::vec3& point,
                                         const snow_rules& rules,
                                         std::uint32_t tag = detail::no_tag) noexcept {
    assert((view.motions.empty() || tag != detail::no_tag) && "between rasters, give the point's tag");
    if (!detail::check_rules(rules) || !detail::is_usable_upright(view)) return 0.0F;
    const shelter_grid grid = view.grid;
    const auto fixed = [](float x) { return std::clamp(detail::to_fixed(x, 13), -(1 << 20), 1 << 20); };
    glm::ivec3 p(fixed(point.x), fixed(point.y), fixed(point.z));
    if (tag < view.motions.size()) p = detail::moved_point(view.motions[tag].back, p);
    const int width = static_cast<int>(grid.texel_width());
    // In 256ths of a texel from the centre of texel -1, so that nothing on the map is negative.
    const auto along = [&](int x) {
        return (std::max)(x + (static_cast<int>(grid.size) + 1) * width / 2, 0) * 256 / width;
    };
    const int x = along(p.x), y = along(p.y);
    const int height = (std::max)(p.z + detail::origin_height(grid), 0);
    const std::uint32_t reach = detail::snow_reach(rules, grid.texel_width());

    const auto at = [&](int a, int b) {
        return detail::texel_at(grid, view.texels, (x >> 8) - 1 + a, (y >> 8) - 1 + b);
    };
    const detail::snow_corners corners{{at(0, 0), at(1, 0), at(0, 1), at(1, 1)}, x & 255, y & 255};
    std::uint32_t any_snow = 0;
    int highest = 0;
    for (const shelter_texel& texel : corners.texels) {
        any_snow |= std::uint32_t{texel.depth} | texel.under_depth;
        highest = (std::max)(highest, int{texel.height});
    }
    if (any_snow == 0) return 0.0F;
    const auto lies_over = [&](std::uint16_t shelter_texel::* layer) {
        return corners.lie_over(layer, height, width, static_cast<int>(reach));
    };
    const auto matches = [&](std::uint32_t surface) {
        return detail::heights_match(surface, static_cast<std::uint32_t>(height), reach);
    };

    const bool covered = highest - height >= width / 2 && lies_over(&shelter_texel::height);
    std::uint32_t open = 0, buried = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        const shelter_texel& texel = corners.texels[k];
        const auto area = static_cast<std::uint32_t>(corners.area(k));
        if (matches(texel.height) && !(covered && texel.height - height >= width / 2)) {
            open += area * texel.depth;
        } else if (matches(texel.under_height)) {
            buried += area * texel.under_depth;
        }
    }
    if (buried != 0 && lies_over(&shelter_texel::under_height)) buried = 0;
    return static_cast<float>((covered && buried == 0 ? 0 : open + buried) >> 16) *
           detail::shelter_depth_unit;
}

}  // namespace rigcoat::inline v1
