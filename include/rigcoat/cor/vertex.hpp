#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include "../skin/vertex.hpp"
#include "bone.hpp"
#include "offset.hpp"

// Skinning about a centre of rotation one vertex at a time, written as the specification is.
namespace rigcoat::inline v1 {
namespace detail {

/// The transform of a vertex that fits the bones, whose leader is in the given slot. Spec: COR-21 to COR-24.
template <class Bone>
glm::mat4 cor_transform(const vertex_weights& vertex, std::size_t leading_slot, const glm::vec3& centre,
                        std::span<const Bone> bones) noexcept {
    const cor_sheared_bone leader = widened(bones[vertex.joints[leading_slot]]);
    glm::mat4 linear(0.0F), stretch(0.0F);
    glm::vec4 rotation(0.0F);
    bool turns = bone_kind(leader) != 0;
    for (std::size_t k = 0; k < vertex.count; ++k) {
        const cor_sheared_bone bone = widened(bones[vertex.joints[k]]);
        const float weight = weight_of(vertex, k);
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
result<skin_vertex> skin_vertex_about(const skin_vertex& rest, const vertex_weights& vertex,
                                      bool heaviest_leads, cor_offset offset, std::span<const Bone> bones,
                                      normal_rule rule) noexcept {
    if (const status fits = check_vertex(vertex, bones.size()); !fits) return fits;
    const glm::vec3 centre = rest.position + decode_cor_offset(offset);
    return transform_vertex(cor_transform(vertex, heaviest_leads ? heaviest_slot(vertex) : 0, centre, bones),
                            rest, rule);
}

}  // namespace detail

/// Skins one vertex about its centre. Fails if a weighted joint is outside the bones. Spec: COR-21 to COR-25.
inline result<skin_vertex> skin_cor_vertex(const skin_vertex& rest, const packed_weights& record,
                                           cor_offset offset, std::span<const cor_bone> bones,
                                           const skin_options& options = {}) noexcept {
    return detail::skin_vertex_about(rest, detail::weights_of(record), false, offset, bones, options.normals);
}

inline result<skin_vertex> skin_cor_vertex(const skin_vertex& rest, const packed_weights& record,
                                           cor_offset offset, std::span<const cor_sheared_bone> bones,
                                           const skin_options& options = {}) noexcept {
    return detail::skin_vertex_about(rest, detail::weights_of(record), false, offset, bones, options.normals);
}

/// The same for a mesh that is stored by runs, given `runs[i]`. Spec: COR-28.
template <std::same_as<vertex_weights> Weights>  // so that a list in braces means a record
result<skin_vertex> skin_cor_vertex(const skin_vertex& rest, const Weights& weights, cor_offset offset,
                                    std::span<const cor_bone> bones,
                                    const skin_options& options = {}) noexcept {
    return detail::skin_vertex_about(rest, weights, true, offset, bones, options.normals);
}

template <std::same_as<vertex_weights> Weights>
result<skin_vertex> skin_cor_vertex(const skin_vertex& rest, const Weights& weights, cor_offset offset,
                                    std::span<const cor_sheared_bone> bones,
                                    const skin_options& options = {}) noexcept {
    return detail::skin_vertex_about(rest, weights, true, offset, bones, options.normals);
}

}  // namespace rigcoat::inline v1
