#pragma once

#include <functional>
#include <optional>
#include <span>

#include "characters/character.hpp"
#include "gpu/render/scene.hpp"

// Where the report's camera stands.
namespace rigcoat::conformance {

inline constexpr std::uint32_t picture_width = 560, picture_height = 720;

/// A box in map axes, so that z is up. Points that are not finite are left out.
struct map_box {
    map_box(std::span<const glm::vec3> points, up_axis up);

    [[nodiscard]] glm::vec3 centre() const { return (low + high) / 2.0F; }
    /// The longest side, and never zero.
    [[nodiscard]] float size() const;

    glm::vec3 low{0.0F}, high{0.0F};
};

/// Towards a camera that shows a figure in three-quarter view from the front, `rise` being the slope.
glm::vec3 three_quarter_direction(const map_box& bounds, const character& who, float rise);

/// Looks from a direction at all of the points.
render::view view_of_all(std::span<const glm::vec3> points, const glm::vec3& direction, up_axis up);

/// Looks from a direction at one place on a figure of this size.
render::view close_view(const glm::vec3& place, const glm::vec3& direction, float half_height,
                        float figure_size, up_axis up);

struct ray_hit {
    float distance = 0;
    bool from_behind = false;
};

/// The first triangle of an unskinned shape that a ray meets.
std::optional<ray_hit> cast_ray(const render::shape& surface, const glm::vec3& from,
                                const glm::vec3& direction);

/// The direction from which a camera best sees a place: with nothing in the way, and with the greatest
/// `merit`, which is about 0 to 2. What lies within `margin` of the place does not hide it.
glm::vec3 clearest_direction(const render::shape& surface, const glm::vec3& place, float margin,
                             const character& who, const std::function<float(const glm::vec3&)>& merit);

}  // namespace rigcoat::conformance
