#include "inspect/framing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

#include <rigcoat/shelter/frame.hpp>

namespace rigcoat::conformance {
namespace {

/// The camera's distance in half heights of the picture: a long lens, which distorts little.
constexpr float lens = 6.0F;

/// A direction in map axes, as seen by a figure that faces -y there, in the character's own space.
glm::vec3 as_facing(const glm::vec3& in_map, const character& who) {
    return from_map_axes(who.faces_back ? glm::vec3(-in_map.x, -in_map.y, in_map.z) : in_map, who.up);
}

}  // namespace

map_box::map_box(std::span<const glm::vec3> points, up_axis up) {
    bool first = true;
    for (const glm::vec3& point : points) {
        if (!detail::is_finite(point)) continue;
        const glm::vec3 p = to_map_axes(point, up);
        low = first ? p : glm::min(low, p);
        high = first ? p : glm::max(high, p);
        first = false;
    }
}

float map_box::size() const {
    const glm::vec3 sides = high - low;
    return std::max({sides.x, sides.y, sides.z, 1e-6F});
}

glm::vec3 three_quarter_direction(const map_box& bounds, const character& who, float rise) {
    // An animal is long from nose to tail, and is better seen from the side.
    const glm::vec3 sides = bounds.high - bounds.low;
    const bool is_long = sides.y > 1.5F * sides.x && sides.y > 0.7F * sides.z;
    const glm::vec2 level = glm::normalize(is_long ? glm::vec2(1, -0.9F) : glm::vec2(0.45F, -1));
    return as_facing(glm::normalize(glm::vec3(level, rise)), who);
}

render::view view_of_all(std::span<const glm::vec3> points, const glm::vec3& direction, up_axis up) {
    constexpr float aspect = float{picture_width} / float{picture_height};
    const map_box bounds(points, up);
    render::view camera =
        close_view(from_map_axes(bounds.centre(), up), direction, bounds.size(), bounds.size(), up);
    // Perspective moves the outline as the camera moves, so this closes in on it.
    for (int step = 0; step < 3; ++step) {
        const glm::mat4 to_clip = render::clip_from_world(camera, aspect);
        std::vector<glm::vec3> seen;
        seen.reserve(points.size());
        for (const glm::vec3& point : points) {
            const glm::vec4 clip = to_clip * glm::vec4(point, 1);
            seen.emplace_back(glm::vec2(clip) / clip.w, 0);
        }
        const map_box outline(seen, up_axis::z);
        const glm::vec4 target = to_clip * glm::vec4(camera.target, 1);
        const glm::vec4 middle =
            glm::inverse(to_clip) * glm::vec4(glm::vec2(outline.centre()) * target.w, target.z, target.w);
        const float half_height = camera.half_height * std::max(0.54F * outline.size(), 0.1F);
        camera = close_view(glm::vec3(middle) / middle.w, direction, half_height, bounds.size(), up);
    }
    return camera;
}

render::view close_view(const glm::vec3& place, const glm::vec3& direction, float half_height,
                        float figure_size, up_axis up) {
    return {.eye = place + direction * lens * half_height,
            .target = place,
            .half_height = half_height,
            .reach = 1.2F * figure_size,
            .up = up};
}

std::optional<ray_hit> cast_ray(const render::shape& surface, const glm::vec3& from,
                                const glm::vec3& direction) {
    std::optional<ray_hit> first;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return surface.positions[surface.indices[i + k]] - from; };
        const glm::vec3 a = corner(0), b = corner(1), c = corner(2);
        // The ray is inside the triangle if it passes each edge on the same side.
        const float u = glm::dot(direction, glm::cross(b, c)), v = glm::dot(direction, glm::cross(c, a));
        if ((u < 0) != (v < 0)) continue;
        const float w = glm::dot(direction, glm::cross(a, b));
        if ((u < 0) != (w < 0)) continue;
        const float distance = glm::dot(direction, u * a + v * b + w * c) / (u + v + w);
        if (distance > 0 && (!first || distance < first->distance)) first = {distance, u + v + w > 0};
    }
    return first;
}

glm::vec3 clearest_direction(const render::shape& surface, const glm::vec3& place, float margin,
                             const character& who, const std::function<float(const glm::vec3&)>& merit) {
    constexpr int candidates = 48;
    glm::vec3 best = as_facing({0, -1, 0}, who);
    float best_score = std::numeric_limits<float>::lowest();
    for (int n = 0; n < candidates; ++n) {
        // A golden-angle spiral, from a little below the horizon to well above it.
        const float height = -0.4F + 1.2F * static_cast<float>(n) / candidates;
        const float angle = 2.3999632F * static_cast<float>(n), radius = std::sqrt(1 - height * height);
        const glm::vec3 in_map(radius * std::cos(angle), radius * std::sin(angle), height);
        const glm::vec3 direction = as_facing(in_map, who);
        float score = merit(direction) - 0.15F * in_map.y - 0.3F * std::abs(height - 0.2F);
        if (score > best_score && cast_ray(surface, place + margin * direction, direction)) score -= 4;
        if (score > best_score) {
            best_score = score;
            best = direction;
        }
    }
    return best;
}

}  // namespace rigcoat::conformance
