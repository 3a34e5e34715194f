#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include "../core/axes.hpp"
#include "../core/detail/bits.hpp"
#include "../core/status.hpp"
#include "frame.hpp"
#include "map.hpp"

namespace rigcoat::inline v1 {

/// Takes a mesh's positions to a map's integer coordinates. A float matrix would round differently from one
/// GPU to the next, so the positions are scaled by a power of two, which is exact, and the rest is integer
/// work. Spec: SHELTER-8.
struct shelter_transform {
    std::int32_t fraction_bits = 0;  ///< positions are cut to multiples of 2^-fraction_bits; -64 to 64
    /// For x, y and z: three factors in 1/65536, within +-2^15, and an offset within +-2^27.
    std::array<std::array<std::int32_t, 4>, 3> rows{};

    friend constexpr bool operator==(const shelter_transform&, const shelter_transform&) = default;
};
static_assert(sizeof(shelter_transform) == 52);

/// A position on a map's grid. Spec: SHELTER-9.
struct shelter_vertex {
    std::int32_t x = 0, y = 0;  ///< in 1/64 texel from the map's corner
    std::int32_t z = 0;         ///< in height units, not yet limited to their range
    std::int32_t usable = 0;    ///< 0 if the position was not finite or was kilometres away

    friend constexpr bool operator==(const shelter_vertex&, const shelter_vertex&) = default;
};

struct shelter_transform_options {
    /// From the mesh's positions to avatar space: the identity once skinned, or a rigid attachment's place.
    glm::mat4 placement{1.0F};
    /// For a wind map, from `shelter_slant`.
    glm::vec2 slant{0.0F};
};

namespace detail {

inline constexpr std::int32_t max_shelter_factor = 1 << 15, max_shelter_offset = 1 << 27;
inline constexpr std::int32_t max_shelter_fraction_bits = 64;

[[nodiscard]] constexpr bool is_valid(const shelter_transform& transform) noexcept {
    const auto within = [](std::int32_t value, std::int32_t limit) {
        return value >= -limit && value <= limit;
    };
    bool valid = within(transform.fraction_bits, max_shelter_fraction_bits);
    for (const auto& row : transform.rows) {
        for (std::size_t k = 0; k < 4; ++k)
            valid = valid && within(row[k], k < 3 ? max_shelter_factor : max_shelter_offset);
    }
    return valid;
}

/// No placement gives the default transform, so triangles that have it were forgotten.
constexpr status check_transform(const shelter_transform& transform, bool has_triangles = true) noexcept {
    if (!is_valid(transform)) return {errc::invalid_data, "a transform is outside its limits"};
    if (has_triangles && transform == shelter_transform{})
        return {errc::invalid_data, "a transform is all zeros; get it from make_shelter_transform"};
    return {};
}

[[nodiscard]] constexpr float power_of_two(std::int32_t exponent) noexcept {
    return float_of(static_cast<std::uint32_t>(127 + exponent) << 23);
}

/// One position on the grid, for any bit pattern. The transform must be within its limits. Spec: SHELTER-9.
[[nodiscard]] inline shelter_vertex snap_shelter_vertex(const shelter_transform& transform,
                                                        const glm::vec3& position) noexcept {
    const std::uint32_t limit = bits_of(power_of_two(28 - transform.fraction_bits));
    const auto too_large = [limit](float x) { return (bits_of(x) & 0x7FFFFFFFU) >= limit; };
    if (too_large(position.x) || too_large(position.y) || too_large(position.z)) return {};

    const float scale = power_of_two(transform.fraction_bits);
    const auto a = static_cast<std::int64_t>(position.x * scale);
    const auto b = static_cast<std::int64_t>(position.y * scale);
    const auto c = static_cast<std::int64_t>(position.z * scale);
    const auto apply = [=](const std::array<std::int32_t, 4>& row) {
        return row[3] + static_cast<std::int32_t>((row[0] * a + row[1] * b + row[2] * c + 32768) >> 16);
    };
    return {apply(transform.rows[0]), apply(transform.rows[1]), apply(transform.rows[2]), 1};
}

}  // namespace detail

/// Fails if the grid is invalid, an input is not finite, or the placement is too large for the integers, such
/// as 16 km from the avatar. Spec: SHELTER-8.
[[nodiscard]] inline result<shelter_transform> make_shelter_transform(
    shelter_grid grid, up_axis up, const shelter_transform_options& options = {}) noexcept {
    if (const status checked = detail::check_grid(grid, grid.texel_count()); !checked) return checked;
    if (!detail::is_finite(options.placement) || !detail::is_finite(glm::vec3(options.slant, 0.0F)))
        return status{errc::not_finite, "the placement or the slant is not finite"};

    const double per_metre = 64.0 * 8192.0 / grid.texel_width();
    std::array<std::array<double, 4>, 3> real{};
    double largest = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        const glm::dvec3 column(to_map_axes(glm::vec3(options.placement[static_cast<glm::length_t>(k)]), up));
        const double v = column.y, h = column.z;
        const double one = k == 3 ? 1.0 : 0.0;
        real[0][k] = (column.x + double{options.slant.x} * (h - one)) * per_metre + one * 32 * grid.size;
        real[1][k] = (v + double{options.slant.y} * (h - one)) * per_metre + one * 32 * grid.size;
        real[2][k] = h * 8192.0 + one * detail::origin_height(grid);
        if (k < 3)
            largest = (std::max)({largest, std::abs(real[0][k]), std::abs(real[1][k]), std::abs(real[2][k])});
    }

    shelter_transform out{.fraction_bits = -detail::max_shelter_fraction_bits};
    double scale = 0x1p80;
    for (; largest * scale > detail::max_shelter_factor; scale *= 0.5) {
        if (++out.fraction_bits > detail::max_shelter_fraction_bits)
            return status{errc::out_of_range, "the placement's scale is too large"};
    }
    for (std::size_t r = 0; r < 3; ++r) {
        if (std::abs(real[r][3]) > detail::max_shelter_offset)
            return status{errc::out_of_range, "the placement is too far from the avatar"};
        for (std::size_t k = 0; k < 4; ++k)
            out.rows[r][k] = static_cast<std::int32_t>(std::lround(real[r][k] * (k < 3 ? scale : 1.0)));
    }
    return out;
}

}  // namespace rigcoat::inline v1
