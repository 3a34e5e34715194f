#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "../map.hpp"
#include "../motion.hpp"

namespace rigcoat::inline v1::detail {

/// A map whose texels have each moved with their tag. Spec: SHELTER-36 to SHELTER-38.
class moved_map {
public:
    moved_map(shelter_grid grid, glm::ivec2 slant, std::span<const std::uint32_t> scratch,
              std::span<const shelter_motion> motions) noexcept
        : grid_(grid), slant_(slant), scratch_(scratch), motions_(motions) {}

    /// The share, in 1/65536, of what now lies over a point of map space that moves with `tag`.
    [[nodiscard]] std::int32_t cover(glm::ivec3 point, std::uint32_t tag) const noexcept {
        point.z = (std::max)(point.z, -origin_);
        if (point.z + origin_ >= 65535) return 0;
        // What was over the point may have come along, and what was over its place may have stayed.
        const glm::ivec2 was = came_from(point, tag), here = in_256ths(point) >> 8;
        const std::int32_t first = search(point, was);
        return first == 65536 || was == here ? first : (std::max)(first, search(point, here));
    }

private:
    /// How far the wind carries a point at this height across the map.
    [[nodiscard]] glm::ivec2 drift(std::int32_t h) const noexcept { return (slant_ * (h - 8192)) >> 12; }

    /// A point's X and Y. The bias is a multiple of every width, and makes the division round down.
    [[nodiscard]] glm::ivec2 in_256ths(const glm::ivec3& point) const noexcept {
        constexpr std::uint32_t bias = 1280 * 1024;
        const auto along = [this](std::int32_t x) {
            const std::uint32_t biased = (static_cast<std::uint32_t>(x) + bias) * 16 / 5 >> scale_;
            return static_cast<std::int32_t>(biased - (bias * 16 / 5 >> scale_) + 128 * (grid_.size - 1));
        };
        const glm::ivec2 by = drift(point.z);
        return {along(point.x + by.x), along(point.y + by.y)};
    }

    /// The first of the four texels round where a point was, if it moved with a tag.
    [[nodiscard]] glm::ivec2 came_from(const glm::ivec3& point, std::uint32_t tag) const noexcept {
        return in_256ths(tag < motions_.size() ? moved_point(motions_[tag].back, point) : point) >> 8;
    }

    /// Weighs four texels where they now are, and looks next where the highest one's tag has come from.
    [[nodiscard]] std::int32_t search(const glm::ivec3& point, glm::ivec2 first) const noexcept {
        const glm::ivec2 at = in_256ths(point);
        std::int32_t best = 0;
        for (int look = 0; look < 3; ++look) {
            std::int32_t sum = 0, well_above = 0, highest = 0;
            std::uint32_t leader = 0;
            for (int k = 0; k < 4; ++k) {
                const glm::ivec2 texel = first + glm::ivec2(k & 1, k >> 1);
                const std::uint32_t word = texel_at(grid_, scratch_, texel.x, texel.y), tag = word & 0xFFFF;
                if (word >> 16 == 0) continue;
                const std::int32_t h = static_cast<std::int32_t>(word >> 16) - origin_;
                const glm::ivec3 drawn(
                    (2 * texel + (1 - static_cast<std::int32_t>(grid_.size))) * (width_ / 2) - drift(h), h);
                const motion_rows& way = tag < motions_.size() ? motions_[tag].forward : no_motion;
                const std::int32_t now = moved_along(way, drawn, 2);
                if (leader == 0 || now > highest) {
                    leader = word;
                    highest = now;
                }
                if (now <= point.z) continue;
                const glm::ivec2 away =
                    in_256ths({moved_along(way, drawn, 0), moved_along(way, drawn, 1), now}) - at;
                sum += (std::max)(256 - std::abs(away.x), 0) * (std::max)(256 - std::abs(away.y), 0);
                well_above += now > point.z + width_ ? 1 : 0;
            }
            // The weights of turned texels do not add up to 1, and a roof must not leak.
            best = (std::max)(best, (std::min)(well_above == 4 ? 2 * sum : sum, 65536));
            if (leader == 0 || best == 65536 || look == 2) break;
            const glm::ivec2 next =
                came_from({glm::ivec2(point) + drift(point.z) - drift(highest), highest}, leader & 0xFFFF);
            if (next == first) break;
            first = next;
        }
        return best;
    }

    shelter_grid grid_;
    glm::ivec2 slant_;
    std::span<const std::uint32_t> scratch_;
    std::span<const shelter_motion> motions_;
    std::int32_t origin_ = origin_height(grid_), width_ = static_cast<std::int32_t>(grid_.texel_width());
    std::uint32_t scale_ = grid_.level % 4 + (grid_.size == 128 ? 1U : 0U);  ///< a texel is 80 * 2^scale wide
};

}  // namespace rigcoat::inline v1::detail
