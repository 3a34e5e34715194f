#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "../../core/detail/bits.hpp"
#include "../bone.hpp"

// From a matrix to a bone, one at a time and in float64.
namespace rigcoat::inline v1::detail {

/// A column whose squared length is below this counts as zero. Spec: COR-19.
inline constexpr float least_squared_scale = 0x1p-60F;

/// The matrix with each column at unit length, or zero.
[[nodiscard]] inline glm::dmat3 unit_columns(glm::dmat3 m) noexcept {
    for (glm::length_t i = 0; i < 3; ++i) {
        const double squared = glm::dot(m[i], m[i]);
        m[i] *= squared < least_squared_scale ? 0 : 1 / std::sqrt(squared);
    }
    return m;
}

/// +1, -1 if the matrix mirrors, or 0 if it flattens space. Spec: COR-19.
[[nodiscard]] inline double orientation(const glm::dmat3& m) noexcept {
    const double volume = glm::determinant(unit_columns(m));
    return volume > 0x1p-20 ? 1 : volume < -0x1p-20 ? -1 : 0;
}

/// Four times q q^T has a row 4 q[i] q for each component of a rotation's quaternion. Adding each row with
/// the sign that agrees with the sum so far gives a multiple of q that is never short, without a branch.
/// Near a half turn rounding decides the first signs, so the multiple may be negative.
/// `with_sign(a, b)` is a, negated if b is negative. T is a number or a vector of them, and m is indexed
/// [column][row].
template <class T, class Matrix, class WithSign>
[[nodiscard]] inline std::array<T, 4> quaternion_multiple(const Matrix& m, WithSign with_sign) noexcept {
    const T xy = m[0][1] + m[1][0], xz = m[0][2] + m[2][0], yz = m[1][2] + m[2][1];
    const T wx = m[1][2] - m[2][1], wy = m[2][0] - m[0][2], wz = m[0][1] - m[1][0];
    const T sum = m[0][0] + m[1][1], difference = m[0][0] - m[1][1];
    const T above = 1.0F + m[2][2], below = 1.0F - m[2][2];
    std::array<T, 4> q{wx, wy, wz, above + sum};
    const auto add = [&](T sign, T x, T y, T z, T w) {
        q = {q[0] + with_sign(x, sign), q[1] + with_sign(y, sign), q[2] + with_sign(z, sign),
             q[3] + with_sign(w, sign)};
    };
    add(q[0], below + difference, xy, xz, wx);
    add(q[1], xy, below - difference, yz, wy);
    add(q[2], xz, yz, above - sum, wz);
    return q;
}

[[nodiscard]] inline std::array<float, 4> quaternion_of(const glm::dmat3& rotation) noexcept {
    const auto q = quaternion_multiple<double>(rotation, [](double a, double b) { return b < 0 ? -a : a; });
    const glm::vec4 unit(glm::normalize(glm::dvec4(q[0], q[1], q[2], q[3])) * (q[3] < 0 ? -1.0 : 1.0));
    return {unit.x, unit.y, unit.z, unit.w};
}

/// The rotation nearest to a matrix of positive determinant, by Newton's iteration with Frobenius scaling.
[[nodiscard]] inline glm::dmat3 nearest_rotation(glm::dmat3 m) noexcept {
    const auto squared_norm = [](const glm::dmat3& a) {
        return glm::dot(a[0], a[0]) + glm::dot(a[1], a[1]) + glm::dot(a[2], a[2]);
    };
    for (int step = 0; step < 32; ++step) {
        // The cofactors are the inverse transpose but for a positive factor, which the scaling removes.
        glm::dmat3 other(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
        m *= std::sqrt(0.75 / squared_norm(m));
        other *= std::sqrt(0.75 / squared_norm(other));
        const double change = squared_norm(m - other);
        m += other;
        if (change < 1e-10) break;  // what is left is about the square of this step
    }
    return m;
}

/// Spec: COR-18, COR-19. A matrix that is not finite gives the default bone.
[[nodiscard]] inline cor_sheared_bone to_sheared_bone(const glm::mat4& matrix) noexcept {
    if (!is_finite(matrix)) return {};
    const glm::dmat3 m{glm::mat3(matrix)};
    glm::dmat3 rotation(1.0);
    if (const double sign = orientation(m); sign != 0) {
        rotation = nearest_rotation({m[0], m[1], m[2] * sign});
    } else if (m[0].x > 0) {
        rotation[0].x = rotation[1].y = -1;  // so that P's first entry marks the bone as collapsed
    }
    glm::mat4 stretch{glm::mat3(glm::transpose(rotation) * m)};
    stretch[3] = matrix[3];
    return {quaternion_of(rotation), to_matrix_rows(stretch)};
}

/// Three rows for a matrix that flattens space: its longest column gives one axis, and the longest part of
/// another that is square to it gives a second. Spec: COR-19.
inline void flatten_into(cor_bone& bone, const glm::dmat3& matrix) noexcept {
    // Arrays, since under mingw-w64 the assertion in glm's operator[] draws a false -Warray-bounds.
    const std::array<glm::dvec3, 3> m{matrix[0], matrix[1], matrix[2]};
    const auto squared = [](const glm::dvec3& v) { return glm::dot(v, v); };
    std::size_t first = 0;
    for (std::size_t i = 1; i < 3; ++i) first = squared(m[i]) > squared(m[first]) ? i : first;
    bone.scale = {};
    if (squared(m[first]) < least_squared_scale) return;

    std::array<glm::dvec3, 3> axes{};
    axes[first] = glm::normalize(m[first]);
    const auto across = [&](const glm::dvec3& v) { return v - axes[first] * glm::dot(axes[first], v); };
    const std::size_t next = (first + 1) % 3, last = (first + 2) % 3;
    const std::size_t second = squared(across(m[next])) >= squared(across(m[last])) ? next : last;
    glm::dvec3 side = across(m[second]);
    bone.scale[first] = static_cast<float>(glm::length(m[first]));
    if (squared(side) >= least_squared_scale + 0x1p-40 * squared(m[second])) {
        bone.scale[second] = static_cast<float>(glm::length(side));
    } else {
        side = across(std::abs(axes[first].x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
    }
    axes[second] = glm::normalize(side);
    const std::size_t third = 3 - first - second;
    axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    bone.rotation = quaternion_of(glm::dmat3(axes[0], axes[1], axes[2]));
}

/// Spec: COR-18 to COR-20. A matrix that is not finite gives the default bone.
[[nodiscard]] inline cor_bone to_bone(const glm::mat4& matrix) noexcept {
    if (!is_finite(matrix)) return {};
    cor_bone bone{.translation = {matrix[3].x, matrix[3].y, matrix[3].z, 0}};
    if (const glm::dmat3 m{glm::mat3(matrix)}; orientation(m) == 0) {
        flatten_into(bone, m);
    } else {
        const cor_sheared_bone full = to_sheared_bone(matrix);
        bone.rotation = full.rotation;
        bone.scale = {full.stretch.rows[0][0], full.stretch.rows[1][1], full.stretch.rows[2][2], 0};
    }
    return bone;
}

/// The largest cosine between two columns that counts as an exporter's rounding. Spec: COR-20.
inline constexpr float most_skew = 0x1p-10F;

[[nodiscard]] inline bool fits_three_rows(const glm::mat4& matrix) noexcept {
    if (!is_finite(matrix)) return false;
    const glm::dmat3 m = unit_columns(glm::dmat3(glm::mat3(matrix)));
    return std::abs(glm::dot(m[0], m[1])) <= most_skew && std::abs(glm::dot(m[1], m[2])) <= most_skew &&
           std::abs(glm::dot(m[2], m[0])) <= most_skew;
}

}  // namespace rigcoat::inline v1::detail
