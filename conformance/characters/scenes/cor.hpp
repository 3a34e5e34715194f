#pragma once

#include <vector>

#include <rigcoat/cor/bones.hpp>
#include <rigcoat/cor/parts.hpp>

#include "characters/pose.hpp"
#include "protocol/cor.hpp"

// A character as the bake and the skinning see it.
namespace rigcoat::conformance::cor {

/// Copies of the skinned meshes in their bind shape.
inline std::vector<surface_part> surface_parts(const character& who) {
    std::vector<surface_part> parts;
    for (const mesh& part : who.meshes) {
        if (part.skinned)
            parts.push_back(
                {part.weights, part.positions, part.indices, part.skeleton, bind_transform(who, part)});
    }
    return parts;
}

/// Views of the skinned meshes, in their order and with every influence. They point into the character.
inline std::vector<cor_part> bake_parts(const character& who) {
    std::vector<cor_part> parts;
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        parts.push_back({.weights = part.input().weights,
                         .positions = part.positions,
                         .indices = part.indices,
                         .skeleton = part.skeleton,
                         .placement = glm::mat4(bind_transform(who, part)),
                         .runs = part.runs});
    }
    return parts;
}

template <class Bone>
std::vector<Bone> bones_of(const std::vector<glm::mat4>& palette) {
    std::vector<Bone> bones(palette.size());
    (void)write_cor_bones(bones, palette);
    return bones;
}

}  // namespace rigcoat::conformance::cor
