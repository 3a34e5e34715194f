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

/// A map whose texels have each moved with their tag. Its *places* are SHELTER-21's (U, V, z), so the rain
/// runs along their third axis. Spec: SHELTER-36 to SHELTER-38.
class moved_map {
public:
    moved_map(shelter_grid grid, glm::ivec2 slant, std::span<const std::uint32_t> scratch,
              std::span<const shelter_motion> motions) noexcept
        : grid_(grid), slant_(slant), scratch_(scratch), motions_(motions) {}

    /// The share, in 1/65536, of what now lies over a point of map space that moves with `tag`.
    [[nodiscard]] std::int32_t cover(glm::ivec3 point, std::uint32_t tag) const noexcept {
        const std::int32_t height = (std::max)(point.z + origin_height(grid_), 0);
        if (height >= 65535) return 0;
        const glm::ivec3 place(glm::ivec2(point) + offset(height), height);
        // What was over the point may have come along, and what was over its place may have stayed.
        const glm::ivec2 was = in_256ths(moved(place, tag, &shelter_motion::back)) >> 8;
        const glm::ivec2 is = in_256ths(place) >> 8;
        const std::int32_t first = search(place, was);
        return first == 65536 || was == is ? first : (std::max)(first, search(place, is));
    }

private:
    [[nodiscard]] std::int32_t width() const noexcept {
        return static_cast<std::int32_t>(grid_.texel_width());
    }

    /// From map space's u and v to a place's.
    [[nodiscard]] glm::ivec2 offset(std::int32_t height) const noexcept {
        return ((slant_ * (height - origin_height(grid_) - 8192)) >> 12) +
               width() * (static_cast<std::int32_t>(grid_.size) / 2 + 1);
    }

    /// X and Y. The bias is a multiple of every width, and makes the division round down.
    [[nodiscard]] glm::ivec2 in_256ths(glm::ivec3 place) const noexcept {
        constexpr std::int32_t bias = 1280 * 1024;
        const std::uint32_t scale = grid_.level % 4 + (grid_.size == 128 ? 1U : 0U);
        return (((glm::ivec2(place) + bias) * 16 / 5) >> static_cast<int>(scale)) - (bias * 16 / 5 >> scale) -
               384;
    }

    [[nodiscard]] glm::ivec3 moved(glm::ivec3 place, std::uint32_t tag,
                                   motion_rows shelter_motion::* way) const noexcept {
        if (tag >= motions_.size()) return place;
        const std::int32_t origin = origin_height(grid_);
        const glm::ivec3 point =
            moved_point(motions_[tag].*way, {glm::ivec2(place) - offset(place.z), place.z - origin});
        return {glm::ivec2(point) + offset(point.z + origin), point.z + origin};
    }

    /// Weighs four texels where they now are, and looks next where the highest one's tag has come from.
    [[nodiscard]] std::int32_t search(glm::ivec3 place, glm::ivec2 first) const noexcept {
        const glm::ivec2 at = in_256ths(place);
        std::int32_t best = 0;
        for (int look = 0; look < 3; ++look) {
            std::int32_t sum = 0, well_above = 0, highest = 0;
            std::uint32_t leader = 0;
            for (int k = 0; k < 4; ++k) {
                const glm::ivec2 texel = first + glm::ivec2(k & 1, k >> 1);
                const std::uint32_t word = texel_at(grid_, scratch_, texel.x, texel.y);
                if (word >> 16 == 0) continue;
                const glm::ivec3 centre((2 * texel + 3) * (width() / 2),
                                        static_cast<std::int32_t>(word >> 16));
                const glm::ivec3 now = moved(centre, word & 0xFFFF, &shelter_motion::forward);
                if (leader == 0 || now.z > highest) {
                    leader = word;
                    highest = now.z;
                }
                if (now.z <= place.z) continue;
                const glm::ivec2 away = in_256ths(now) - at;
                sum += (std::max)(256 - std::abs(away.x), 0) * (std::max)(256 - std::abs(away.y), 0);
                well_above += now.z > place.z + width() ? 1 : 0;
            }
            // The weights of turned texels do not add up to 1, and a roof must not leak.
            best = (std::max)(best, (std::min)(well_above == 4 ? 2 * sum : sum, 65536));
            if (leader == 0 || best == 65536) break;
            const glm::ivec2 next =
                in_256ths(moved({place.x, place.y, highest}, leader & 0xFFFF, &shelter_motion::back)) >> 8;
            if (next == first) break;
            first = next;
        }
        return best;
    }

    shelter_grid grid_;
    glm::ivec2 slant_;
    std::span<const std::uint32_t> scratch_;
    std::span<const shelter_motion> motions_;
};

}  // namespace rigcoat::inline v1::detail
