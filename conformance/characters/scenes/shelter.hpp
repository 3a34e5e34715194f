#pragma once

#include <cstdint>
#include <vector>

#include <glm/common.hpp>

#include "characters/pose.hpp"

namespace rigcoat::conformance {

/// A posed character with its attachments as one triangle list in avatar space.
struct posed_casters {
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint16_t> meshes;  ///< which of the character's meshes each vertex is from
    glm::vec3 low{0.0F}, high{0.0F};    ///< the triangles' bounds, which include the origin
};

inline posed_casters pose_casters(const character& who, const pose& nodes) {
    posed_casters out;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const auto first = static_cast<std::uint32_t>(out.positions.size());
        for (const std::uint32_t index : wound_indices(who.meshes[m], nodes))
            out.indices.push_back(first + index);
        for (const glm::dvec3& exact : exact_positions(who.meshes[m], nodes)) {
            out.positions.emplace_back(exact);
            out.meshes.push_back(static_cast<std::uint16_t>(m));
        }
    }
    for (const std::uint32_t index : out.indices) {
        out.low = glm::min(out.low, out.positions[index]);
        out.high = glm::max(out.high, out.positions[index]);
    }
    return out;
}

}  // namespace rigcoat::conformance
