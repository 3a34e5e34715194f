#pragma once

#include <cstddef>
#include <span>

#include "../skin/vertex.hpp"
#include "bone.hpp"
#include "offset.hpp"

// Skinning about a centre of rotation one vertex at a time, written as the specification is.
namespace rigcoat::inline v1 {
namespace detail {

/// The transform of a vertex whose record fits the bones. Spec: COR-21 to COR-24.
template <class Bone>
glm::mat4 cor_transform(const packed_weights& record, const glm::vec3& centre,
                        std::span<const Bone> bones) noexcept {
    const auto q = integer_weights(record);
    std::size_t slot = 0;
    while (q[slot] == 0) ++slot;
    const cor_sheared_bone leader = widened(bones[record.joints[slot]]);

    glm::mat4 linear(0.0F), stretch(0.0F);
    glm::vec4 rotation(0.0F);
    bool turns = bone_kind(leader) != 0;
    for (; slot < 4; ++slot) {
        if (q[slot] == 0) continue;
        const cor_sheared_bone bone = widened(bones[record.joints[slot]]);
        const float weight = static_cast<float>(q[slot]) * weight_unit;
        linear += cor_bone_matrix(bone) * weight;
        for (glm::length_t i = 0; i < 3; ++i) stretch[i] += glm::vec4(column_of(bone, i) * weight, 0.0F);
        rotation +=
            rotation_of(bone) * (glm::dot(rotation_of(bone), rotation_of(leader)) < 0 ? -weight : weight);
        turns = turns && bone_kind(bone) == bone_kind(leader);
    }
    if (!turns) return linear;

    glm::mat4 out(0.0F);
    for (glm::length_t i = 0; i < 3; ++i)
        out[i] = glm::vec4(turned(glm::normalize(rotation), glm::vec3(stretch[i])), 0.0F);
    out[3] = (linear - out) * glm::vec4(centre, 1.0F);
    return out;
}

template <class Bone>
result<skin_vertex> skin_vertex_about(const skin_vertex& rest, const packed_weights& record,
                                      cor_offset offset, std::span<const Bone> bones,
                                      normal_rule rule) noexcept {
    if (!fits_palette(record, bones.size())) return status{errc::joint_out_of_range, joint_outside_palette};
    return transform_vertex(cor_transform(record, rest.position + decode_cor_offset(offset), bones), rest,
                            rule);
}

}  // namespace detail

/// Skins one vertex about its centre. Fails if a weighted joint is outside the bones. Spec: COR-21 to COR-25.
inline result<skin_vertex> skin_cor_vertex(const skin_vertex& rest, const packed_weights& record,
                                           cor_offset offset, std::span<const cor_bone> bones,
                                           const skin_options& options = {}) noexcept {
    return detail::skin_vertex_about(rest, record, offset, bones, options.normals);
}

inline result<skin_vertex> skin_cor_vertex(const skin_vertex& rest, const packed_weights& record,
                                           cor_offset offset, std::span<const cor_sheared_bone> bones,
                                           const skin_options& options = {}) noexcept {
    return detail::skin_vertex_about(rest, record, offset, bones, options.normals);
}

}  // namespace rigcoat::inline v1
