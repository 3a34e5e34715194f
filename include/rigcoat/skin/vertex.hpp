#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <glm/geometric.hpp>

#include "../core/detail/bits.hpp"
#include "palette.hpp"
#include "streams.hpp"

// Linear skinning one vertex at a time, written as the specification is.
namespace rigcoat::inline v1 {
namespace detail {

/// The transform of a record that fits the palette. Spec: SKIN-1.
inline glm::mat4 blend_matrices(const packed_weights& record, matrix_palette palette) noexcept {
    const auto q = integer_weights(record);
    glm::mat4 sum(0.0F);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] != 0) sum += palette[record.joints[slot]] * (static_cast<float>(q[slot]) * weight_unit);
    }
    return sum;
}

inline glm::vec3 unit(const glm::vec3& v) noexcept {
    const float squared = glm::dot(v, v);
    return squared >= least_squared_length ? v / std::sqrt(squared) : glm::vec3(0.0F);
}

/// Spec: SKIN-2.
inline glm::vec3 transform_position(const glm::mat4& m, const glm::vec3& position) noexcept {
    return glm::vec3(m * glm::vec4(position, 1.0F));
}

/// Spec: SKIN-2 to SKIN-6. Any rule but `blended` takes the inverse transpose of `m`.
inline skin_vertex transform_vertex(const glm::mat4& m, const skin_vertex& rest, normal_rule rule) noexcept {
    const glm::vec3 x(m[0]), y(m[1]), z(m[2]);
    const float handedness = glm::dot(x, glm::cross(y, z)) < 0 ? -1.0F : 1.0F;
    const glm::vec3& n = rest.normal;
    const glm::vec3 normal =
        rule == normal_rule::blended
            ? x * n.x + y * n.y + z * n.z
            : (glm::cross(y, z) * n.x + glm::cross(z, x) * n.y + glm::cross(x, y) * n.z) * handedness;
    const glm::vec4& t = rest.tangent;
    return {transform_position(m, rest.position),
            unit(normal),
            {unit(x * t.x + y * t.y + z * t.z), t.w * handedness}};
}

/// N n for one joint. Spec: SKIN-11.
inline glm::vec3 joint_normal(const glm::mat4& m, const glm::vec3& n) noexcept {
    const glm::vec3 x(m[0]), y(m[1]), z(m[2]);
    const float determinant = glm::dot(x, glm::cross(y, z));
    const float norm = std::sqrt(glm::dot(x, x) + glm::dot(y, y) + glm::dot(z, z));
    const float size = std::fmax(std::cbrt(std::abs(determinant)), std::fmax(norm / 16, 0x1p-30F));
    return (glm::cross(y, z) * n.x + glm::cross(z, x) * n.y + glm::cross(x, y) * n.z) /
           (determinant < 0 ? -size : size);
}

/// The normal of a vertex whose record fits the palette. Spec: SKIN-11.
inline glm::vec3 blend_normals(const packed_weights& record, matrix_palette palette,
                               const glm::vec3& n) noexcept {
    const auto q = integer_weights(record);
    glm::vec3 sum(0.0F);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] != 0)
            sum +=
                joint_normal(palette[record.joints[slot]], n) * (static_cast<float>(q[slot]) * weight_unit);
    }
    return unit(sum);
}

}  // namespace detail

/// Skins one vertex. A zero normal or tangent stays zero. Fails if a weighted joint is outside the palette.
/// Spec: SKIN-1 to SKIN-6, SKIN-11.
inline result<skin_vertex> skin_linear_vertex(const skin_vertex& rest, const packed_weights& record,
                                              matrix_palette palette,
                                              const skin_options& options = {}) noexcept {
    if (!detail::fits_palette(record, palette.size()))
        return status{errc::joint_out_of_range, detail::joint_outside_palette};
    skin_vertex posed =
        detail::transform_vertex(detail::blend_matrices(record, palette), rest, options.normals);
    if (options.normals == normal_rule::per_joint)
        posed.normal = detail::blend_normals(record, palette, rest.normal);
    return posed;
}

/// The posed corners of one triangle, for picking without skinning the whole mesh. Spec: SKIN-8.
/// Fails, naming the vertex, if it is outside the mesh or a weighted joint is outside the palette.
inline result<std::array<glm::vec3, 3>> skin_linear_triangle(const std::array<std::uint32_t, 3>& corners,
                                                             const skin_input& in,
                                                             matrix_palette palette) noexcept {
    std::array<glm::vec3, 3> posed{};
    for (std::size_t n = 0; n < 3; ++n) {
        const std::size_t i = corners[n];
        if (i >= in.weights.size() || i >= in.positions.size()) {
            return status{errc::index_out_of_range, "a corner is outside the mesh", i};
        }
        if (!detail::fits_palette(in.weights[i], palette.size())) {
            return status{errc::joint_out_of_range, detail::joint_outside_palette, i};
        }
        posed[n] =
            detail::transform_position(detail::blend_matrices(in.weights[i], palette), in.positions[i]);
    }
    return posed;
}

}  // namespace rigcoat::inline v1
