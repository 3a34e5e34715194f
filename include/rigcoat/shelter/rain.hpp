#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <glm/vec3.hpp>

#include "query.hpp"

namespace rigcoat::inline v1 {

/// Where a drop lands, in map space. A miss is all zeros.
struct shelter_splash {
    bool hit = false;
    glm::vec3 position{0.0F};  ///< on the top surface, or on its snow
    glm::vec3 normal{0.0F};    ///< of unit length
};

namespace detail {

/// The height of a texel's snow, or 0 if it is empty.
[[nodiscard]] constexpr std::int32_t rain_surface(const shelter_view& view, std::int32_t i,
                                                  std::int32_t j) noexcept {
    const shelter_texel texel = texel_at(view.grid, view.texels, i, j);
    return texel.height == 0 ? 0 : texel.height + (texel.depth >> 5);
}

/// Whether a neighbour continues a surface, instead of being past a rim or a ledge. Spec: SHELTER-25.
[[nodiscard]] constexpr bool continues(std::int32_t surface, std::int32_t other,
                                       std::int32_t width) noexcept {
    return other != 0 && other - surface <= 4 * width && surface - other <= 4 * width;
}

/// Spec: SHELTER-27.
[[nodiscard]] inline glm::vec3 splash_normal(const shelter_view& view, std::int32_t i,
                                             std::int32_t j) noexcept {
    const auto width = static_cast<std::int32_t>(view.grid.texel_width());
    const std::int32_t centre = rain_surface(view, i, j);
    const auto fall = [&](std::int32_t di, std::int32_t dj) {
        const std::int32_t back = rain_surface(view, i - di, j - dj), on = rain_surface(view, i + di, j + dj);
        const bool has_back = continues(centre, back, width), has_on = continues(centre, on, width);
        return static_cast<float>(((has_back ? back : centre) - (has_on ? on : centre)) *
                                  (has_back && has_on ? 1 : 2));
    };
    const glm::vec3 n(fall(1, 0), fall(0, 1), static_cast<float>(2 * width));
    return n / std::sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
}

}  // namespace detail

/// Follows a drop's movement in one frame across an upright map; a view with a slant asserts. The drop
/// splashes only where it comes down through the surface, so one blown in under a rim misses. It costs a step
/// for each texel of sideways travel. Spec: SHELTER-25 to SHELTER-27.
[[nodiscard]] inline shelter_splash trace_shelter_drop(const shelter_view& view, const glm::vec3& from,
                                                       const glm::vec3& to) noexcept {
    using detail::shelter_reach;
    if (!detail::is_usable_upright(view) || !detail::is_within(from, shelter_reach) ||
        !detail::is_within(to, shelter_reach))
        return {};
    const auto width = static_cast<std::int32_t>(view.grid.texel_width());
    const std::int32_t half = width * static_cast<std::int32_t>(view.grid.size) / 2;
    const glm::ivec3 origin(half, half, detail::origin_height(view.grid));
    const glm::ivec3 a = detail::cut_point(from) + origin, b = detail::cut_point(to) + origin;
    for (glm::length_t k = 0; k < 2; ++k) {
        if ((std::max)(a[k], b[k]) < 0 || (std::min)(a[k], b[k]) >= 2 * half) return {};
    }

    const auto cell = [width](std::int32_t x) { return x < 0 ? -1 : x / width; };
    const std::int32_t steps = (std::max)(std::abs(b.x - a.x), std::abs(b.y - a.y)) / width + 1;
    std::int32_t last_height = a.z, last_surface = detail::rain_surface(view, cell(a.x), cell(a.y));
    for (std::int32_t step = 1; step <= steps; ++step) {
        glm::ivec3 p = a;
        for (glm::length_t k = 0; k < 3; ++k)
            p[k] += static_cast<std::int32_t>(std::int64_t{b[k] - a[k]} * step / steps);
        const std::int32_t i = cell(p.x), j = cell(p.y), surface = detail::rain_surface(view, i, j);
        const bool from_above = last_height >= surface || (last_height >= last_surface &&
                                                           detail::continues(surface, last_surface, width));
        if (surface != 0 && p.z < surface && from_above) {
            return {true, glm::vec3(glm::ivec3(p.x, p.y, surface) - origin) * detail::shelter_height_unit,
                    detail::splash_normal(view, i, j)};
        }
        last_height = p.z;
        last_surface = surface;
    }
    return {};
}

}  // namespace rigcoat::inline v1
