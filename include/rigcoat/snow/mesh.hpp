#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include <glm/vec3.hpp>

#include "../core/axes.hpp"
#include "../core/strided.hpp"
#include "../shelter/frame.hpp"
#include "detail/blanket.hpp"
#include "field.hpp"

namespace rigcoat::inline v1 {

/// Which snow a mesh shows. The under slots' snow is what an opening umbrella would otherwise make vanish.
enum class snow_layer : std::uint32_t { top, under };

/// At most 5 vertices and 12 indices for each texel that has snow.
struct snow_mesh_size {
    std::uint32_t vertices = 0, indices = 0;

    friend constexpr bool operator==(const snow_mesh_size&, const snow_mesh_size&) = default;
};

/// Room for a triangle list in avatar space.
struct snow_mesh_output {
    strided<glm::vec3> positions{};
    strided<glm::vec3> normals{};
    std::span<std::uint32_t> indices{};
    std::span<std::uint16_t> indices16{};  ///< used when `indices` is empty, for up to 65,535 vertices
};

namespace detail {

/// Walks a map row by row, numbering each row's vertices just before the row below it needs them.
class snow_mesher {
public:
    explicit snow_mesher(const snow_blanket& snow) noexcept : snow_(&snow) {}

    /// Calls `vertices(i, j, rims)` for each snowy texel and `triangle(a, b, c)` for each triangle, in order.
    template <class Vertices, class Triangle>
    snow_mesh_size walk(Vertices vertices, Triangle triangle) noexcept {
        snow_mesh_size size;
        for (int j = 0; j <= static_cast<int>(snow_->grid().size); ++j) {
            for_snowy(j, [&](int i) {
                std::uint32_t rims = 0;
                for (int d = 0; d < 4; ++d) rims |= (snow_->joined({i, j, d}) ? 0U : 1U) << d;
                number({i, j}) = size.vertices << 4 | rims;
                size.vertices += 1 + rim_count(rims);
                vertices(i, j, rims);
            });
            for_snowy(j - 1, [&](int i) {
                for (int d = 0; d < 4; ++d) size.indices += corner({i, j - 1, d}, triangle) ? 3U : 0U;
            });
        }
        return size;
    }

private:
    static std::uint32_t rim_count(std::uint32_t rims) noexcept {
        return (rims & 1) + (rims >> 1 & 1) + (rims >> 2 & 1) + (rims >> 3 & 1);
    }

    template <class Visit>
    void for_snowy(int j, Visit visit) const noexcept {
        for (int first = 0; on_grid(snow_->grid(), first, j); first += 8) {
            for (unsigned bits = snow_->snowy_eight(first, j); bits != 0; bits &= bits - 1)
                visit(first + std::countr_zero(bits));
        }
    }

    /// A snowy texel's first vertex, above a bit for each direction in which it has a rim.
    std::uint32_t& number(snow_side at) noexcept {
        return numbers_[static_cast<std::size_t>(at.j & 3)][static_cast<std::size_t>(at.i)];
    }
    bool has_rim(snow_side side) noexcept { return (number(side) >> side.direction & 1) != 0; }

    /// The vertex that comes after a texel's centre on a side: its rim, or the next centre.
    std::uint32_t vertex_toward(snow_side side) noexcept {
        if (!has_rim(side)) return number(side.moved(side.direction)) >> 4;
        return (number(side) >> 4) + rim_count(number(side) & ((2U << side.direction) - 1));
    }

    /// The triangle, if any, of a texel's corner between a side and the next one. The joined texels round
    /// that corner make a fan from the rim where they start. Spec: SNOW-25.
    template <class Triangle>
    bool corner(snow_side side, Triangle& triangle) noexcept {
        snow_side start = side.turned(1);
        int steps = 0;
        for (; steps < 4 && !has_rim(start); ++steps) start = start.moved(start.direction).turned(-1);
        // A closed square is two triangles, from its lower left and upper right texels.
        if (steps == 4 && side.direction % 2 != 0) return false;
        triangle(vertex_toward(start), number(side) >> 4, vertex_toward(side));
        return true;
    }

    const snow_blanket* snow_;
    std::array<std::array<std::uint32_t, 256>, 4> numbers_{};
};

/// Writes a texel's centre and rim vertices from `next` on. Spec: SNOW-24, SNOW-26.
inline void write_snow_vertices(const snow_mesh_output& out, std::size_t& next, const snow_blanket& snow,
                                int i, int j, std::uint32_t rims, up_axis up) noexcept {
    const snow_centre centre = snow.centre(i, j);
    const float u = -centre.rise[0], v = -centre.rise[1],
                h = static_cast<float>(64 * snow.grid().texel_width());
    const glm::vec3 normal = from_map_axes({u, v, h}, up) * (1.0F / std::sqrt(u * u + v * v + h * h));
    const auto put = [&](const snow_point& point) {
        const auto metres = [](int units) { return static_cast<float>(units) * shelter_depth_unit; };
        const float x = metres(point[0]), height = metres(point[2] - 32 * origin_height(snow.grid()));
        // `from_map_axes` would negate a float, and so make a position of -0.
        out.positions.set(next, up == up_axis::y ? glm::vec3(x, height, metres(-point[1]))
                                                 : glm::vec3(x, metres(point[1]), height));
        out.normals.set(next++, normal);
    };
    put(centre.point);
    for (int d = 0; rims >> d != 0; ++d)
        if ((rims >> d & 1) != 0) put(snow.rim({i, j, d}));
}

}  // namespace detail

/// What `build_snow_mesh` needs. Fails on a bad grid or size. Spec: SNOW-24, SNOW-25.
[[nodiscard]] inline result<snow_mesh_size> measure_snow_mesh(shelter_grid grid,
                                                              std::span<const shelter_texel> texels,
                                                              const snow_rules& rules,
                                                              snow_layer layer = snow_layer::top) noexcept {
    if (const status checked = detail::check_rules(rules); !checked) return checked;
    if (const status checked = detail::check_grid(grid, texels.size()); !checked) return checked;
    const detail::snow_blanket snow(grid, texels, rules, layer == snow_layer::under);
    return detail::snow_mesher(snow).walk([](auto...) {}, [](auto...) {});
}

/// Builds the smooth surface of one layer of snow where the body was at the raster, and returns how much of
/// the output it used. Every patch's rim comes down to the body, and no triangle spans a ledge. Fails,
/// writing nothing, on a bad grid or size or if the mesh does not fit the output or its 16-bit indices. Spec:
/// SNOW-24 to SNOW-26, SNOW-29 to SNOW-32.
inline result<snow_mesh_size> build_snow_mesh(const snow_mesh_output& out, shelter_grid grid,
                                              std::span<const shelter_texel> texels, const snow_rules& rules,
                                              up_axis up, snow_layer layer = snow_layer::top) noexcept {
    if (const status checked = detail::check_rules(rules); !checked) return checked;
    if (const status checked = detail::check_grid(grid, texels.size()); !checked) return checked;
    const detail::snow_blanket snow(grid, texels, rules, layer == snow_layer::under);
    detail::snow_mesher mesher(snow);
    const snow_mesh_size size = mesher.walk([](auto...) {}, [](auto...) {});
    const bool narrow = out.indices.empty() && !out.indices16.empty();
    // Index 65535 would restart the primitive on some APIs.
    if (narrow && size.vertices > 65535)
        return status{errc::out_of_range, "the snow mesh has too many vertices for 16-bit indices"};
    if (const std::size_t room = (std::min)(out.positions.size(), out.normals.size()); room < size.vertices)
        return detail::sizes_differ("the snow mesh has more vertices than the output holds", room,
                                    size.vertices);
    if (const std::size_t room = narrow ? out.indices16.size() : out.indices.size(); room < size.indices)
        return detail::sizes_differ("the snow mesh has more indices than the output holds", room,
                                    size.indices);

    std::size_t vertex = 0, index = 0;
    const auto put = [&](std::uint32_t corner) {
        if (narrow) {
            out.indices16[index++] = static_cast<std::uint16_t>(corner);
        } else {
            out.indices[index++] = corner;
        }
    };
    return mesher.walk(
        [&](int i, int j, std::uint32_t rims) {
            detail::write_snow_vertices(out, vertex, snow, i, j, rims, up);
        },
        [&](auto... corners) { (put(corners), ...); });
}

}  // namespace rigcoat::inline v1
