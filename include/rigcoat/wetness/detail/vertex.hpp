#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <glm/vec3.hpp>

#include "../../shelter/query.hpp"
#include "../clock.hpp"
#include "../mesh.hpp"
#include "../state.hpp"

// One vertex's step, in the order of the specification. Nothing here branches on a vertex but the sample, so
// compilers turn a loop over the rest into vector code.
namespace rigcoat::inline v1::detail {

/// A step whose values are inside their limits. Spec: WETNESS-8.
constexpr wetness_step limited(wetness_step step) noexcept {
    step.ticks = (std::min)(step.ticks, max_wetness_ticks);
    step.phase &= 255;
    step.guessed = step.sample != 0 ? (std::min)(step.guessed, full_wetness) : 0;
    step.rain = (std::min)(step.rain, 256U);
    for (std::uint32_t* rate :
         {&step.wetting, &step.level_drying, &step.steep_drying, &step.fall, &step.melt, &step.under_melt})
        *rate = (std::min)(*rate, max_wetness_rate);
    return step;
}

/// The state's top byte: what covers a vertex, and which snow lies on it. Spec: WETNESS-9.
inline std::uint32_t sample_wetness(const shelter_view& view, const wetness_point& point,
                                    glm::ivec3 normal) noexcept {
    if (!point.usable) return 0;
    const glm::ivec3 p = point.at;
    const auto width = static_cast<std::int32_t>(view.grid.texel_width());
    const std::int32_t cover = cover_at(view, p + ((normal * width) >> 14) + glm::ivec3(0, 0, width / 2));

    const std::int32_t half = width * static_cast<std::int32_t>(view.grid.size / 2);
    const auto cell = [&](std::int32_t x) { return x < -half ? -1 : (x + half) / width; };
    const shelter_texel texel = texel_at(view.grid, view.texels, cell(p.x), cell(p.y));
    const auto lies = [&](std::int32_t height, std::int32_t depth) {
        return height != 0 && depth != 0 && std::abs(height - origin_height(view.grid) - p.z) <= 2 * width;
    };
    const std::uint32_t snow = (lies(texel.height, texel.depth) ? under_top_snow : 0) |
                               (lies(texel.under_height, texel.under_depth) ? under_buried_snow : 0);
    return static_cast<std::uint32_t>(cover + 1024) >> 11 | snow << 6;
}

/// Moves a value towards a limit, by `rise` from below and by `fall` from above.
constexpr std::int32_t approach(std::int32_t value, std::int32_t limit, std::int32_t rise,
                                std::int32_t fall) noexcept {
    return (std::max)((std::min)(value + rise, limit), value - fall);
}

/// A word after a `limited` step's ticks, for a normal that faces the rain by `facing` and is `level`, both
/// from 0 to 4096. Spec: WETNESS-10 to WETNESS-12.
constexpr std::uint32_t weather_vertex(std::uint32_t word, std::uint32_t facing, std::uint32_t level,
                                       const wetness_step& step) noexcept {
    const auto amount = [&step](std::uint32_t rate) {
        return static_cast<std::int32_t>(wetness_amount(rate, step.phase, step.ticks));
    };
    const auto at_most_full = [](std::uint32_t x) {
        return static_cast<std::int32_t>(x < full_wetness ? x : full_wetness);
    };
    const std::uint32_t stored = word >> 24 & 63;
    const std::uint32_t cover = stored < full_wetness_cover ? stored : full_wetness_cover;
    const std::uint32_t open = full_wetness_cover - cover, exposure = open * facing >> 5;
    const auto guessed = static_cast<std::int32_t>(step.guessed);
    const std::int32_t water = approach(at_most_full(word & 4095), at_most_full(1024 * open), 0, guessed);
    const std::int32_t dust = approach(at_most_full(word >> 12 & 4095), at_most_full(256 * open), 0, guessed);

    const std::int32_t dusted =
        approach(dust, at_most_full(step.fall != 0 ? 2 * exposure : 0), amount(step.fall * exposure >> 12),
                 amount((step.melt * open + step.under_melt * cover) >> 5));
    const std::int32_t from_top = (word >> 30 & under_top_snow) != 0 ? amount(step.melt) : 0;
    const std::int32_t from_buried = (word >> 30 & under_buried_snow) != 0 ? amount(step.under_melt) : 0;
    const std::int32_t melted = (std::max)((std::max)(from_top, from_buried), dust - dusted);

    const std::int32_t wetted =
        approach(water + 2 * at_most_full(static_cast<std::uint32_t>(melted)),
                 at_most_full(exposure * step.rain >> 5), amount(step.wetting * exposure >> 12),
                 amount((step.level_drying * level + step.steep_drying * (4096 - level)) >> 12));
    return (word & 0xFF000000U) |
           static_cast<std::uint32_t>(dusted << 12 | at_most_full(static_cast<std::uint32_t>(wetted)));
}

/// How far a normal faces the rain, from 0 to 4096. Spec: SHELTER-23.
inline std::uint32_t facing_rain(glm::ivec3 n, glm::ivec3 slant) noexcept {
    return static_cast<std::uint32_t>(std::clamp(n.z - ((slant.x * n.x + slant.y * n.y) >> 12), 0, 4096));
}

}  // namespace rigcoat::inline v1::detail
