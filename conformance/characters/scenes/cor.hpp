#pragma once

#include <vector>

#include <rigcoat/cor/parts.hpp>

#include "characters/pose.hpp"

// Views for the library's bake. They point into their argument.
namespace rigcoat::conformance::cor {

/// The skinned meshes, in their order.
inline std::vector<cor_part> bake_parts(const character& who) {
    std::vector<cor_part> parts;
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        parts.push_back({part.weights, part.positions, part.indices, part.skeleton,
                         glm::mat4(bind_transform(who, part)), part.repairs});
    }
    return parts;
}

}  // namespace rigcoat::conformance::cor
