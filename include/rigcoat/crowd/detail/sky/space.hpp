#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "../../../shelter/frame.hpp"
#include "motions.hpp"

// An avatar's map space. It turns with the avatar, but is upright and in metres however that leans or is
// scaled, and its origin, the *anchor*, follows the body wherever the avatar's own origin is.
namespace rigcoat::inline v1::detail {

/// A placement, split into a turn about the vertical and the rest.
class sky_stance {
public:
    explicit sky_stance(up_axis up) noexcept : up_(up), upright_(along_map_axes(seen_)) {}

    /// Returns whether the rest has changed by more than the rounding of a turn.
    bool follow(const glm::mat4& placement) noexcept {
        origin_ = glm::vec3(placement[3]);
        if (glm::mat3(placement) == seen_) return false;
        seen_ = glm::mat3(placement);
        glm::mat3 now = along_map_axes(seen_);
        const glm::vec2 u(now[0]), v(up_ == up_axis::z ? now[1] : -now[2]);
        const glm::vec2 by_v(v.y, -v.x), both = u + by_v;
        // The two cancel in a mirror, and upside down.
        const glm::vec2 way = 16 * glm::dot(both, both) > glm::dot(u, u) ? both : u;
        const float square = glm::dot(way, way);
        if (square >= least_squared_length) heading_ = way / std::sqrt(square);

        float size = 0, change = 0;
        for (glm::length_t k = 0; k < 3; ++k) {
            const glm::vec3 a = now[k];
            now[k] = {heading_.x * a.x + heading_.y * a.y, heading_.x * a.y - heading_.y * a.x, a.z};
            size += glm::dot(a, a);
            change += glm::dot(now[k] - upright_[k], now[k] - upright_[k]);
        }
        if (change <= size * 0x1p-32F) return false;
        upright_ = now;
        return true;
    }

    /// From avatar space to the map space with this anchor.
    [[nodiscard]] glm::mat4 to_map(const glm::vec3& anchor) const noexcept {
        glm::mat4 matrix(upright_);
        matrix[3] = glm::vec4(-anchor, 1.0F);
        return matrix;
    }

    /// From the world to that space.
    [[nodiscard]] shelter_frame frame(const glm::vec3& anchor) const noexcept {
        return {from_map_point({origin_, heading_, up_}, anchor), heading_, up_};
    }

    /// Its product with a point of avatar space is that point's height above the origin.
    [[nodiscard]] glm::vec3 vertical() const noexcept {
        return {upright_[0].z, upright_[1].z, upright_[2].z};
    }

    /// A height in the world as one above the avatar's origin.
    [[nodiscard]] float above_origin(float height) const noexcept {
        return height - to_map_axes(origin_, up_).z;
    }

private:
    /// No scale is then too large for a shelter transform.
    [[nodiscard]] glm::mat3 along_map_axes(glm::mat3 m) const noexcept {
        for (glm::length_t c = 0; c < 3; ++c) {
            m[c] = to_map_axes(m[c], up_);
            for (glm::length_t r = 0; r < 3; ++r) m[c][r] = std::clamp(m[c][r], -0x1p20F, 0x1p20F);
        }
        return m;
    }

    up_axis up_;
    glm::mat3 seen_{1.0F}, upright_;
    glm::vec3 origin_{0.0F};
    glm::vec2 heading_{1.0F, 0.0F};
};

/// How far from its avatar's origin a body can have weather. The transforms' offsets hold that with any
/// slant.
inline constexpr float sky_reach_m = 8192.0F;

[[nodiscard]] inline glm::vec3 within_reach(glm::vec3 point) noexcept {
    for (glm::length_t k = 0; k < 3; ++k) point[k] = std::clamp(point[k], -sky_reach_m, sky_reach_m);
    return point;
}

/// How far a skinned vertex may stray from its heaviest joint's box.
inline constexpr float sky_margin_m = 0.1F;

[[nodiscard]] inline shelter_coverage sky_coverage(const sky_box& box, std::uint32_t current = 0) noexcept {
    const glm::vec3 margin(0.0F, 0.0F, sky_margin_m);
    return *fit_shelter_coverage(box.low - margin, box.high + margin, up_axis::z, current,
                                 {.margin_m = sky_margin_m, .max_level = 3});
}

/// Where a map lies round an avatar.
struct sky_fit {
    glm::vec3 anchor{0.0F};  ///< from the avatar's origin, along the map's axes
    sky_box box{};           ///< the avatar's bounds in map space; empty before the first fit
    shelter_coverage coverage{};

    /// The fit for the next raster, of bounds that count from the avatar's origin.
    [[nodiscard]] sky_fit next(const sky_box& bounds) const noexcept {
        // A slant pivots a metre above the anchor, and spreads least round the body's middle.
        glm::vec3 wanted = within_reach(bounds.centre() - glm::vec3(0.0F, 0.0F, 1.0F));
        float drift = 0;
        for (glm::length_t k = 0; k < 3 && !box.empty(); ++k) {
            // A move by whole texels, at any level, does not blur the snow.
            constexpr float texel = 1280 * shelter_height_unit;
            drift = (std::max)(drift, std::abs(wanted[k] - anchor[k]));
            wanted[k] = anchor[k] + texel * std::round((wanted[k] - anchor[k]) / texel);
        }
        const auto round = [&](const glm::vec3& at) {
            sky_fit fit{at, {bounds.low - at, bounds.high - at}};
            // The snow is resampled where it lay at the last raster.
            sky_box both = fit.box;
            both.add(box);
            fit.coverage = sky_coverage(both, coverage.level);
            return fit;
        };
        if (box.empty() || drift > 0.5F) return round(wanted);
        const sky_fit stays = round(anchor);
        if (stays.coverage.level % 4 == 0) return stays;
        const sky_fit moves = round(wanted);
        return sky_coverage(moves.box).level % 4 < sky_coverage(stays.box).level % 4 ? moves : stays;
    }
};

/// The most ground that an avatar has covered in its outfit, which limits the texels that can have snow.
struct sky_footprint {
    float area = 0, sides = 0;

    void cover(const sky_box& box) noexcept {
        const glm::vec3 size = box.high - box.low;
        area = (std::max)(area, size.x * size.y);
        sides = (std::max)(sides, size.x + size.y);
    }

    [[nodiscard]] std::uint32_t texels(shelter_grid grid) const noexcept {
        const float width = grid.texel_width_m(), count = (area / width + 2 * sides) / width + 4;
        return static_cast<std::uint32_t>((std::min)(count, static_cast<float>(grid.texel_count())));
    }
};

}  // namespace rigcoat::inline v1::detail
