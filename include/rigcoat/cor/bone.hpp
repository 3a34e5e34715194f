#pragma once

#include <array>
#include <cstddef>

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

#include "../skin/palette.hpp"

// The two forms of a bone. Both take a point x to R P x + t, by a stretch P, a rotation R and a translation
// t.
namespace rigcoat::inline v1 {

/// A bone without shear, in the three rows that its matrix would take. Spec: COR-15.
struct cor_bone {
    std::array<float, 4> rotation{0, 0, 0, 1};  ///< a unit quaternion, x y z w
    std::array<float, 4> translation{};         ///< x y z, then 0
    std::array<float, 4> scale{1, 1, 1, 0};     ///< P's diagonal, then 0; z is negative if the bone mirrors
};
static_assert(sizeof(cor_bone) == 48);

/// Any bone, in four rows. Spec: COR-16.
struct cor_sheared_bone {
    std::array<float, 4> rotation{0, 0, 0, 1};                          ///< a unit quaternion, x y z w
    matrix_rows stretch{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};  ///< P's rows, each ending in t
};
static_assert(sizeof(cor_sheared_bone) == 64);

/// The bones that their rows do not hold: those that are not finite, which get the default bone, and in three
/// rows those with shear, which lose it. Spec: COR-20.
struct cor_bone_losses {
    std::size_t count = 0;
    std::size_t first = no_index;  ///< a palette index
};

namespace detail {

[[nodiscard]] inline cor_sheared_bone widened(const cor_sheared_bone& bone) noexcept {
    return bone;
}

[[nodiscard]] inline cor_sheared_bone widened(const cor_bone& bone) noexcept {
    const auto &s = bone.scale, &t = bone.translation;
    return {bone.rotation, {{{{s[0], 0, 0, t[0]}, {0, s[1], 0, t[1]}, {0, 0, s[2], t[2]}}}}};
}

/// +1 for an ordinary bone, -1 for a mirrored one and 0 for a collapsed one. Spec: COR-17.
[[nodiscard]] inline int bone_kind(const cor_sheared_bone& bone) noexcept {
    const auto& p = bone.stretch.rows;
    if (!(p[0][0] > 0 && p[1][1] > 0)) return 0;
    return p[2][2] > 0 ? 1 : p[2][2] < 0 ? -1 : 0;
}

[[nodiscard]] inline glm::vec4 rotation_of(const cor_sheared_bone& bone) noexcept {
    return {bone.rotation[0], bone.rotation[1], bone.rotation[2], bone.rotation[3]};
}

/// A column of P, or t for column 3.
[[nodiscard]] inline glm::vec3 column_of(const cor_sheared_bone& bone, glm::length_t column) noexcept {
    const auto& p = bone.stretch.rows;
    const auto i = static_cast<std::size_t>(column);
    return {p[0][i], p[1][i], p[2][i]};
}

/// A vector turned by a unit quaternion. Spec: COR-15.
[[nodiscard]] inline glm::vec3 turned(const glm::vec4& q, const glm::vec3& v) noexcept {
    const glm::vec3 axis(q), twice = 2.0F * glm::cross(axis, v);
    return v + q.w * twice + glm::cross(axis, twice);
}

}  // namespace detail

/// The skinning matrix that a bone stands for, for code that needs one: cloth, eyes, attachments.
[[nodiscard]] inline glm::mat4 cor_bone_matrix(const cor_sheared_bone& bone) noexcept {
    const glm::vec4 q = detail::rotation_of(bone);
    return {glm::vec4(detail::turned(q, detail::column_of(bone, 0)), 0.0F),
            glm::vec4(detail::turned(q, detail::column_of(bone, 1)), 0.0F),
            glm::vec4(detail::turned(q, detail::column_of(bone, 2)), 0.0F),
            glm::vec4(detail::column_of(bone, 3), 1.0F)};
}

[[nodiscard]] inline glm::mat4 cor_bone_matrix(const cor_bone& bone) noexcept {
    return cor_bone_matrix(detail::widened(bone));
}

}  // namespace rigcoat::inline v1
