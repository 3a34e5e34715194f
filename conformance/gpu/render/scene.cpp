#include "gpu/render/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/packing.hpp>

#include <rigcoat/shelter/frame.hpp>

namespace rigcoat::conformance::render {
namespace {

/// Looking straight down, the top of the picture is the map's +v.
glm::mat4 looking(const glm::vec3& eye, const glm::vec3& target, up_axis up) {
    const bool steep = std::abs(glm::normalize(to_map_axes(eye - target, up)).z) > 0.999F;
    return glm::lookAtRH(eye, target, from_map_axes(steep ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1), up));
}

}  // namespace

std::uint32_t pack_colour(const glm::vec3& colour) {
    // The square root spends the eight bits where the eye needs them.
    return glm::packUnorm4x8(glm::vec4(glm::sqrt(glm::clamp(colour, 0.0F, 1.0F)), 1.0F));
}

shape make_disc(const glm::vec3& centre, float radius, up_axis up) {
    constexpr std::uint32_t sectors = 96;
    shape disc{.positions = {centre}};
    for (std::uint32_t n = 0; n < sectors; ++n) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(n) / sectors;
        disc.positions.push_back(centre + radius * from_map_axes({std::cos(angle), std::sin(angle), 0}, up));
        disc.indices.insert(disc.indices.end(), {0, 1 + n, 1 + (n + 1) % sectors});
    }
    disc.normals.assign(disc.positions.size(), from_map_axes({0, 0, 1}, up));
    return disc;
}

glm::mat4 clip_from_world(const view& camera, float aspect) {
    const float distance = glm::distance(camera.eye, camera.target);
    glm::mat4 lens =
        glm::perspectiveRH_ZO(2 * std::atan(camera.half_height / distance), aspect,
                              std::max(distance - camera.reach, distance / 20), distance + camera.reach);
    lens[1][1] = -lens[1][1];
    return lens * looking(camera.eye, camera.target, camera.up);
}

glm::vec3 light_direction(const view& camera) {
    const glm::mat3 world_from_eye = glm::transpose(glm::mat3(looking(camera.eye, camera.target, camera.up)));
    return world_from_eye * glm::normalize(glm::vec3(-0.5F, 0.62F, 0.7F));
}

glm::mat4 light_from_world(const view& camera) {
    const float side = std::min(camera.reach, 2.5F * camera.half_height);
    return glm::orthoRH_ZO(-side, side, -side, side, 0.0F, 2 * camera.reach) *
           looking(camera.target + camera.reach * light_direction(camera), camera.target, camera.up);
}

}  // namespace rigcoat::conformance::render
