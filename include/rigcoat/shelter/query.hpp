#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "../core/detail/bits.hpp"
#include "detail/moved_map.hpp"
#include "map.hpp"
#include "motion.hpp"

// Points and normals are in map space. Queries decide in integers, and are defined for every bit pattern.
namespace rigcoat::inline v1 {

/// One map's state, for queries. A view with no texels, for an avatar without a map, shelters nothing. One
/// whose grid is invalid or whose texels are too few is a mistake, which asserts.
struct shelter_view {
    std::span<const shelter_texel> texels;
    shelter_grid grid{};
    glm::vec2 slant{0.0F};  ///< what a wind map was drawn with
    /// Between rasters, cover, exposure and snow depth answer for the body as it is now if they have the
    /// map's scratch as it was drawn, which holds the tags, and each tag's motion since.
    std::span<const std::uint32_t> scratch{};
    std::span<const shelter_motion> motions{};
};

namespace detail {

[[nodiscard]] constexpr bool is_usable(const shelter_view& view) noexcept {
    const bool usable = view.grid.valid() && view.texels.size() >= view.grid.texel_count();
    assert((usable || view.texels.empty()) && "give a shelter_view the grid that its texels were drawn on");
    return usable;
}

/// The tag of a point that is not on the avatar.
inline constexpr std::uint32_t no_tag = ~0U;

/// Whether each coordinate is a number smaller than `limit`.
[[nodiscard]] inline bool is_within(const glm::vec3& v, float limit) noexcept {
    const auto size = [](float x) { return bits_of(x) & 0x7FFFFFFFU; };
    return (std::max)((std::max)(size(v.x), size(v.y)), size(v.z)) < bits_of(limit);
}

/// How far a query's point may be from the avatar along each axis, in metres. Spec: SHELTER-20.
inline constexpr float shelter_reach = 32.0F;

[[nodiscard]] inline glm::ivec3 cut_point(const glm::vec3& point) noexcept {
    return glm::ivec3(point * 8192.0F);
}

/// A normal or a slant in 1/4096, or zero if it is not within +-2.
[[nodiscard]] inline glm::ivec3 cut_direction(const glm::vec3& v) noexcept {
    return is_within(v, 2.0F) ? glm::ivec3(v * 4096.0F) : glm::ivec3(0);
}

[[nodiscard]] inline glm::ivec3 cut_slant(const shelter_view& view) noexcept {
    return cut_direction(glm::vec3(view.slant.x, view.slant.y, 0.0F));
}

/// For the queries that know nothing of wind.
[[nodiscard]] inline bool is_usable_upright(const shelter_view& view) noexcept {
    assert(cut_slant(view) == glm::ivec3(0) && "snow and drops need the upright map, not a wind map");
    return is_usable(view);
}

/// The share, in 1/65536, of the four texels round a point that lie above it. Spec: SHELTER-21.
[[nodiscard]] inline std::int32_t cover_at(const shelter_view& view, glm::ivec3 p) noexcept {
    const auto width = static_cast<std::int32_t>(view.grid.texel_width());
    const std::int32_t border = width * (static_cast<std::int32_t>(view.grid.size) / 2 + 1);
    const std::int32_t origin = origin_height(view.grid), height = (std::max)(p.z + origin, 0);
    if (height >= 65535) return 0;
    const glm::ivec3 slant = cut_slant(view);
    const std::int32_t u = p.x + ((slant.x * (height - origin - 8192)) >> 12) + border;
    const std::int32_t v = p.y + ((slant.y * (height - origin - 8192)) >> 12) + border;
    if (u < 0 || v < 0) return 0;

    const std::int32_t x = u * 256 / width - 384, y = v * 256 / width - 384;
    const auto row = [&](std::int32_t j) {
        const auto above = [&](std::int32_t i) {
            return texel_at(view.grid, view.texels, i, j).height > height ? 1 : 0;
        };
        return above(x >> 8) * (256 - (x & 255)) + above((x >> 8) + 1) * (x & 255);
    };
    return row(y >> 8) * (256 - (y & 255)) + row((y >> 8) + 1) * (y & 255);
}

/// Spec: SHELTER-22, SHELTER-38.
[[nodiscard]] inline std::int32_t surface_cover(const shelter_view& view, const glm::vec3& point,
                                                const glm::vec3& normal,
                                                std::uint32_t tag = no_tag) noexcept {
    if (!is_usable(view) || !is_within(point, shelter_reach)) return 0;
    // A surface must not shelter itself, so the point is lifted off it.
    const auto width = static_cast<std::int32_t>(view.grid.texel_width());
    const glm::ivec3 lift = (cut_direction(normal) * width) >> 14;
    const glm::ivec3 lifted = cut_point(point) + lift + glm::ivec3(0, 0, width / 2);
    const bool has_tags = view.scratch.size() >= view.grid.texel_count();
    assert((has_tags || view.motions.empty()) && "a shelter_view with motions needs its map's scratch");
    if (view.motions.empty() || !has_tags) return cover_at(view, lifted);
    return moved_map(view.grid, glm::ivec2(cut_slant(view)), view.scratch, view.motions).cover(lifted, tag);
}

[[nodiscard]] constexpr float share_of(std::int32_t count) noexcept {
    return static_cast<float>(count) * 0x1p-16F;
}

inline constexpr std::uint32_t full_dry_patch = 4096;

}  // namespace detail

/// How far a point of a surface is under something, from 0 in the open to 1. If the view has motions, give a
/// point of the avatar its `tag`, which helps to find what moves along over it. Spec: SHELTER-22, SHELTER-38.
[[nodiscard]] inline float shelter_cover(const shelter_view& view, const glm::vec3& point,
                                         const glm::vec3& normal,
                                         std::uint32_t tag = detail::no_tag) noexcept {
    return detail::share_of(detail::surface_cover(view, point, normal, tag));
}

/// How much rain a point of a surface gets, from 0 to the 1 of level ground in the open. Undersides get none.
/// The `tag` is as for `shelter_cover`. Spec: SHELTER-23.
[[nodiscard]] inline float shelter_exposure(const shelter_view& view, const glm::vec3& point,
                                            const glm::vec3& normal,
                                            std::uint32_t tag = detail::no_tag) noexcept {
    const glm::ivec3 n = detail::cut_direction(normal), slant = detail::cut_slant(view);
    const std::int32_t facing = std::clamp(n.z - ((slant.x * n.x + slant.y * n.y) >> 12), 0, 4096);
    return detail::share_of(((65536 - detail::surface_cover(view, point, normal, tag)) * facing) >> 12);
}

/// The strength of the dry patch under an avatar after some milliseconds. It grows to 4096 in about 4 s while
/// the avatar stands, and is gone half a second after it moves off. Start from 0. Spec: SHELTER-24.
[[nodiscard]] constexpr std::uint32_t advance_dry_patch(std::uint32_t strength, std::uint32_t elapsed_ms,
                                                        bool standing) noexcept {
    using detail::full_dry_patch;
    const std::uint32_t from = (std::min)(strength, full_dry_patch);
    const std::uint32_t step = (std::min)(elapsed_ms, full_dry_patch);
    return standing ? (std::min)(from + step, full_dry_patch) : from - (std::min)(from, 8 * step);
}

/// How dry a point of the ground is, from 0 to 1, with a soft edge. Scale the ground's wetness by 1 minus
/// this while shading, and store nothing. Spec: SHELTER-24.
[[nodiscard]] inline float shelter_ground_dryness(const shelter_view& view, const glm::vec3& point,
                                                  std::uint32_t strength = detail::full_dry_patch) noexcept {
    if (!detail::is_usable(view) || !detail::is_within(point, detail::shelter_reach)) return 0.0F;
    const auto width = static_cast<std::int32_t>(view.grid.texel_width());
    std::int32_t sum = 0;
    for (const std::int32_t j : {-1, 1}) {
        for (const std::int32_t i : {-1, 1})
            sum += detail::cover_at(view, detail::cut_point(point) + glm::ivec3(i, j, 1) * width);
    }
    return detail::share_of((sum * static_cast<std::int32_t>((std::min)(strength, detail::full_dry_patch))) >>
                            14);
}

}  // namespace rigcoat::inline v1
