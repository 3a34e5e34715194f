#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include <glm/geometric.hpp>

#include "../shelter/motion.hpp"
#include "mesh.hpp"

namespace rigcoat::inline v1 {

/// A snow mesh's vertices in avatar space. `Vector` is `glm::vec3`, or a const one.
template <class Vector>
struct snow_vertices {
    strided<Vector> positions{}, normals{};
};

namespace detail {

/// The column or row of the texel that gave a vertex with this u or v. Spec: SNOW-33.
inline int snow_vertex_texel(shelter_grid grid, float coordinate) noexcept {
    const int side = 32 * static_cast<int>(grid.texel_width());
    const int from_centre = std::clamp(to_fixed(coordinate, 18), -(1 << 23), 1 << 23);
    const int units = (std::max)(from_centre + (static_cast<int>(grid.size) / 2 + 2) * side, 0);
    const int strayed = units % 2 == 0 ? 0 : units % side < side / 2 ? -1 : 1;
    return std::clamp(units / side - 2 + strayed, 0, static_cast<int>(grid.size) - 1);
}

/// A tag's forward motion in floats, with the rows of its cofactor matrix for normals.
struct snow_rider {
    /// The cofactors are scaled by this, so that a square which is flushed to zero is too small to matter.
    static constexpr float lift = 4096.0F;

    std::array<glm::vec3, 3> rows{}, cofactors{};
    glm::vec3 shift{0.0F};

    snow_rider() = default;
    explicit snow_rider(const shelter_motion& motion) noexcept {
        const auto at = [&](std::size_t k) { return static_cast<float>(motion.forward[k]) * 0x1p-16F; };
        for (std::size_t k = 0; k < 3; ++k) rows[k] = {at(4 * k), at(4 * k + 1), at(4 * k + 2)};
        for (std::size_t k = 0; k < 3; ++k)
            cofactors[k] = glm::cross(rows[(k + 1) % 3], rows[(k + 2) % 3]) * lift;
        shift = {at(3), at(7), at(11)};
    }

    [[nodiscard]] glm::vec3 point(const glm::vec3& p) const noexcept { return times(rows, p) + shift; }
    [[nodiscard]] glm::vec3 normal(const glm::vec3& n) const noexcept {
        const glm::vec3 turned = times(cofactors, n);
        const float square = glm::dot(turned, turned);
        return square < least_squared_length * lift * lift ? n : turned * (1.0F / std::sqrt(square));
    }

private:
    static glm::vec3 times(const std::array<glm::vec3, 3>& m, const glm::vec3& v) noexcept {
        return {glm::dot(m[0], v), glm::dot(m[1], v), glm::dot(m[2], v)};
    }
};

}  // namespace detail

/// Moves the vertices that `build_snow_mesh` made to where the body is now: each follows the tag of its
/// texel. `since` holds each tag's motion since the raster, and a tag beyond it stands still. `out` may be
/// `built` itself, which then serves no later frame. Fails, writing nothing, on a bad grid or if a size is
/// too small. Spec: SNOW-33.
inline status ride_snow_mesh(const snow_vertices<glm::vec3>& out, const snow_vertices<const glm::vec3>& built,
                             shelter_grid grid, std::span<const snow_support> support,
                             std::span<const shelter_motion> since, up_axis up,
                             snow_layer layer = snow_layer::top) noexcept {
    if (const status checked = detail::check_grid(grid, support.size()); !checked) return checked;
    const std::size_t count = built.positions.size();
    if (built.normals.size() != count)
        return detail::sizes_differ("the snow mesh needs a normal for each position", built.normals.size(),
                                    count);
    if (const std::size_t room = (std::min)(out.positions.size(), out.normals.size()); room < count)
        return detail::sizes_differ("the snow mesh has more vertices than the output holds", room, count);

    detail::snow_rider rider;
    std::size_t riders_tag = since.size();
    for (std::size_t v = 0; v < count; ++v) {
        glm::vec3 position = built.positions[v], normal = built.normals[v];
        const glm::vec3 point = to_map_axes(position, up);
        const snow_support held = support[detail::texel_index(grid, detail::snow_vertex_texel(grid, point.x),
                                                              detail::snow_vertex_texel(grid, point.y))];
        if (const std::size_t tag = layer == snow_layer::top ? held.tag : held.under_tag;
            tag < since.size()) {
            if (tag != riders_tag) rider = detail::snow_rider(since[tag]);
            riders_tag = tag;
            position = from_map_axes(rider.point(point), up);
            normal = from_map_axes(rider.normal(to_map_axes(normal, up)), up);
        }
        out.positions.set(v, position);
        out.normals.set(v, normal);
    }
    return {};
}

}  // namespace rigcoat::inline v1
