#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "../core/axes.hpp"
#include "../core/detail/bits.hpp"
#include "../core/status.hpp"
#include "../core/strided.hpp"
#include "../shelter/frame.hpp"
#include "../shelter/transform.hpp"

namespace rigcoat::inline v1 {

/// Takes a mesh's vertices to map space in integers, so that every GPU gets the same. Spec: WETNESS-3.
struct wetness_transform {
    /// For u, v and h: three factors within +-4096, and an offset within +-2^27.
    std::array<std::array<std::int32_t, 4>, 3> rows{};
    std::array<std::array<std::int32_t, 3>, 3> normal_rows{};  ///< within +-8192
    std::int32_t fraction_bits = 0;  ///< positions are cut to multiples of 2^-fraction_bits; -64 to 64

    friend constexpr bool operator==(const wetness_transform&, const wetness_transform&) = default;
};
static_assert(sizeof(wetness_transform) == 88);

/// Vertices as they are now: skinned, or a rigid attachment's own.
struct wetness_mesh {
    strided<const glm::vec3> positions{}, normals{};
    wetness_transform transform{};  ///< from `make_wetness_transform`
};

namespace detail {

inline constexpr std::int32_t wetness_reach = 1 << 18;

/// No placement gives the default transform, so a mesh that has it was forgotten.
constexpr status check_transform(const wetness_transform& transform) noexcept {
    const auto within = [](std::int32_t value, std::int32_t limit) {
        return value >= -limit && value <= limit;
    };
    bool valid = within(transform.fraction_bits, max_shelter_fraction_bits);
    for (std::size_t r = 0; r < 3; ++r) {
        valid = valid && within(transform.rows[r][3], max_shelter_offset);
        for (std::size_t k = 0; k < 3; ++k)
            valid = valid && within(transform.rows[r][k], 4096) && within(transform.normal_rows[r][k], 8192);
    }
    if (!valid) return {errc::invalid_data, "a transform is outside its limits"};
    if (transform == wetness_transform{})
        return {errc::invalid_data, "a transform is all zeros; get it from make_wetness_transform"};
    return {};
}

inline status check_mesh(const wetness_mesh& mesh, std::size_t vertices) noexcept {
    if (mesh.positions.size() != vertices)
        return sizes_differ("there must be a position for each vertex", mesh.positions.size(), vertices);
    if (mesh.normals.size() != vertices)
        return sizes_differ("there must be a normal for each vertex", mesh.normals.size(), vertices);
    return check_transform(mesh.transform);
}

}  // namespace detail

/// `placement` is what the mesh's `make_shelter_transform` gets: the identity once skinned, or a rigid
/// attachment's place. Fails if it is not finite, or is over 16 km from the avatar. Spec: WETNESS-3.
[[nodiscard]] inline result<wetness_transform> make_wetness_transform(
    up_axis up, const glm::mat4& placement = glm::mat4(1.0F)) noexcept {
    if (!detail::is_finite(placement)) return status{errc::not_finite, "the placement is not finite"};
    std::array<std::array<double, 4>, 3> m{};
    double largest = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        const glm::vec3 column = to_map_axes(glm::vec3(placement[static_cast<glm::length_t>(k)]), up);
        for (std::size_t r = 0; r < 3; ++r) {
            m[r][k] = column[static_cast<glm::length_t>(r)];
            if (k < 3) largest = (std::max)(largest, std::abs(m[r][k]));
        }
    }
    wetness_transform out{.fraction_bits = -detail::max_shelter_fraction_bits};
    double scale = 0x1p89;
    for (; largest * scale > 4096; scale *= 0.5) {
        if (++out.fraction_bits > detail::max_shelter_fraction_bits)
            return status{errc::out_of_range, "the placement's scale is too large"};
    }

    const auto cofactor = [&m](std::size_t r, std::size_t k) {
        const std::size_t r1 = (r + 1) % 3, r2 = (r + 2) % 3, k1 = (k + 1) % 3, k2 = (k + 2) % 3;
        return m[r1][k1] * m[r2][k2] - m[r1][k2] * m[r2][k1];
    };
    double determinant = 0, squares = 0;
    for (std::size_t k = 0; k < 3; ++k) determinant += m[0][k] * cofactor(0, k);
    for (std::size_t i = 0; i < 9; ++i) squares += cofactor(i / 3, i % 3) * cofactor(i / 3, i % 3);
    const double to_unit = squares > 0 ? (determinant < 0 ? -4096 : 4096) * std::sqrt(3 / squares) : 0;

    const auto nearest = [](double x) { return static_cast<std::int32_t>(std::lround(x)); };
    for (std::size_t r = 0; r < 3; ++r) {
        if (std::abs(m[r][3]) > 16384)
            return status{errc::out_of_range, "the placement is too far from the avatar"};
        out.rows[r][3] = nearest(m[r][3] * 8192);
        for (std::size_t k = 0; k < 3; ++k) {
            out.rows[r][k] = nearest(m[r][k] * scale);
            out.normal_rows[r][k] = nearest(cofactor(r, k) * to_unit);
        }
    }
    return out;
}

}  // namespace rigcoat::inline v1
