#pragma once

#include <vector>

#include <rigcoat/shelter/draw.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/shelter.hpp"

namespace rigcoat::conformance {

/// Avatars of 60,000 triangles under umbrellas, each with its own vertices, indices and 256² map.
struct sheltered_crowd {
    static constexpr std::uint32_t triangles = 60000;

    std::vector<shelter_map> maps;
    std::vector<shelter_draw> draws;
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint16_t> tags;

    explicit sheltered_crowd(std::uint32_t avatars) {
        const character who = make_mannequin({.umbrella = true, .detail = 3});
        const posed_casters avatar = pose_casters(who, node_pose(who));
        for (std::uint32_t n = 0; n < avatars; ++n) {
            maps.push_back({n * 65536, {}});
            draws.push_back({.first_index = 3 * triangles * n,
                             .triangle_count = triangles,
                             .first_vertex = static_cast<std::uint32_t>(positions.size()),
                             .map = n,
                             .transform = *make_shelter_transform({}, up_axis::y)});
            positions.insert(positions.end(), avatar.positions.begin(), avatar.positions.end());
            tags.insert(tags.end(), avatar.meshes.begin(), avatar.meshes.end());
            // The mannequin has a few thousand fewer, so its first triangles come round again.
            for (std::size_t i = 0; i < std::size_t{3} * triangles; ++i)
                indices.push_back(avatar.indices[i % avatar.indices.size()]);
        }
    }

    [[nodiscard]] std::size_t texel_count() const { return maps.size() * 65536; }
};

}  // namespace rigcoat::conformance
