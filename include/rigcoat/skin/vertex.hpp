#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <glm/geometric.hpp>

#include "../core/detail/bits.hpp"
#include "palette.hpp"
#include "streams.hpp"

// Linear skinning one vertex at a time, written as the specification is.
namespace rigcoat::inline v1 {
namespace detail {

/// Fails unless a vertex has 1 to 16 influences, and each joint is inside the palette.
inline status check_vertex(const vertex_weights& vertex, std::size_t palette_size) noexcept {
    if (vertex.count == 0 || vertex.count > max_influences)
        return {errc::invalid_data, "a vertex must have from 1 to 16 influences"};
    for (std::size_t k = 0; k < vertex.count; ++k) {
        if (vertex.joints[k] >= palette_size) return {errc::joint_out_of_range, joint_outside_palette};
    }
    return {};
}

/// The checked influences of one vertex of a mesh in either form. Spec: SKIN-8, SKIN-14.
inline result<vertex_weights> read_corner(const skin_input& in, std::size_t i,
                                          std::size_t palette_size) noexcept {
    if (const status form = check_weight_form(in); !form) return form;
    if (i >= in.vertex_count() || i >= in.positions.size())
        return status{errc::index_out_of_range, "a corner is outside the mesh", i};
    if (!in.runs.empty()) return read_vertex(in.runs, i, palette_size);
    if (!fits_palette(in.weights[i], palette_size))
        return status{errc::joint_out_of_range, joint_outside_palette, i};
    return weights_of(in.weights[i]);
}

inline float weight_of(const vertex_weights& vertex, std::size_t slot) noexcept {
    return static_cast<float>(vertex.weights[slot]) * weight_unit;
}

/// The transform of a vertex that fits the palette. Spec: SKIN-1, SKIN-13.
inline glm::mat4 blend_matrices(const vertex_weights& vertex, matrix_palette palette) noexcept {
    glm::mat4 sum(0.0F);
    for (std::size_t k = 0; k < vertex.count; ++k) sum += palette[vertex.joints[k]] * weight_of(vertex, k);
    return sum;
}

inline glm::mat4 blend_matrices(const packed_weights& record, matrix_palette palette) noexcept {
    return blend_matrices(weights_of(record), palette);
}

inline glm::vec3 unit(glm::vec3 v) noexcept {
    if (glm::dot(v, v) < faint_squared_length) v *= faint_lift;
    const float squared = glm::dot(v, v);
    return squared >= faint_squared_length ? v / std::sqrt(squared) : glm::vec3(0.0F);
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

/// The normal of a vertex that fits the palette. Spec: SKIN-11.
inline glm::vec3 blend_normals(const vertex_weights& vertex, matrix_palette palette,
                               const glm::vec3& n) noexcept {
    glm::vec3 sum(0.0F);
    for (std::size_t k = 0; k < vertex.count; ++k)
        sum += joint_normal(palette[vertex.joints[k]], n) * weight_of(vertex, k);
    return unit(sum);
}

}  // namespace detail

/// Skins one vertex of a mesh that is stored by runs, given `runs[i]`. A zero normal or tangent stays zero.
/// Fails if a joint is outside the palette. Spec: SKIN-2 to SKIN-6, SKIN-11, SKIN-13.
template <std::same_as<vertex_weights> Weights>  // so that a list in braces means a record
result<skin_vertex> skin_linear_vertex(const skin_vertex& rest, const Weights& weights,
                                       matrix_palette palette, const skin_options& options = {}) noexcept {
    if (const status fits = detail::check_vertex(weights, palette.size()); !fits) return fits;
    skin_vertex posed =
        detail::transform_vertex(detail::blend_matrices(weights, palette), rest, options.normals);
    if (options.normals == normal_rule::per_joint)
        posed.normal = detail::blend_normals(weights, palette, rest.normal);
    return posed;
}

/// The same from a record, whose slots without weight do not count. Spec: SKIN-1.
inline result<skin_vertex> skin_linear_vertex(const skin_vertex& rest, const packed_weights& record,
                                              matrix_palette palette,
                                              const skin_options& options = {}) noexcept {
    return skin_linear_vertex(rest, detail::weights_of(record), palette, options);
}

/// The posed corners of one triangle, for picking without skinning the whole mesh. Spec: SKIN-8.
/// Fails, naming the vertex, if it is outside the mesh or a weighted joint is outside the palette.
inline result<std::array<glm::vec3, 3>> skin_linear_triangle(const std::array<std::uint32_t, 3>& corners,
                                                             const skin_input& in,
                                                             matrix_palette palette) noexcept {
    std::array<glm::vec3, 3> posed{};
    for (std::size_t n = 0; n < 3; ++n) {
        const auto weights = detail::read_corner(in, corners[n], palette.size());
        if (!weights) return weights.error();
        posed[n] =
            detail::transform_position(detail::blend_matrices(*weights, palette), in.positions[corners[n]]);
    }
    return posed;
}

}  // namespace rigcoat::inline v1
