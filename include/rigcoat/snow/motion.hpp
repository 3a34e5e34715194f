#pragma once

#include <array>
#include <cstdint>

#include <glm/mat4x4.hpp>

#include "../core/axes.hpp"
#include "../shelter/motion.hpp"

namespace rigcoat::inline v1 {

/// How the surfaces with one tag moved between two rasters of their map. A tag names whatever moves as
/// one: a vertex's heaviest joint, or a rigid attachment. Any bit pattern is safe. Spec: SNOW-9.
struct snow_motion {
    /// An affine transform of map space, row by row, in 65536ths.
    std::array<std::int32_t, 12> rows = detail::no_motion;
    /// Snow passes only between tags of one object, so a hat's leaves with the hat. Give the body 0 and each
    /// attachment that can come off a number of its own.
    std::uint32_t object = 0;

    friend constexpr bool operator==(const snow_motion&, const snow_motion&) = default;
};
static_assert(sizeof(snow_motion) == 52);

/// A tag's motion from its transforms in avatar space at the map's last raster and at this one: the joint's
/// own or its skinning matrix, which give the same. If `before` is singular or either is not finite, the tag
/// stands still. Spec: SNOW-9.
[[nodiscard]] inline snow_motion make_snow_motion(const glm::mat4& before, const glm::mat4& now, up_axis up,
                                                  std::uint32_t object = 0) noexcept {
    return {detail::motion_between(before, now, up), object};
}

}  // namespace rigcoat::inline v1
