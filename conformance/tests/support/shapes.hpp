#pragma once

#include "characters/pose.hpp"

namespace rigcoat::conformance {

/// The character with shape sliders: every third node is scaled unevenly, by up to `amount`, and so shears
/// the joints that turn below it.
inline character with_sliders(character who, double amount) {
    for (std::size_t i = 0; i < who.nodes.size(); ++i) {
        if (i % 3 != 0) continue;
        const int axis = static_cast<int>(i / 3 % 3);
        who.nodes[i].scale[axis] *= 1 + amount;
        who.nodes[i].scale[(axis + 1) % 3] /= 1 + amount / 2;
    }
    return who;
}

/// In degrees, and accurate however small it is.
inline double angle_between(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

}  // namespace rigcoat::conformance
