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

/// Directions 0 to 3 are +u, +v, -u and -v.
constexpr int step_i(int direction) noexcept {
    return direction % 2 == 0 ? 1 - direction : 0;
}
constexpr int step_j(int direction) noexcept {
    return direction % 2 == 0 ? 0 : 2 - direction;
}

/// Walks a map row by row, numbering each row's vertices just before the row below it needs them.
class snow_mesher {
public:
    snow_mesher(shelter_grid grid, std::span<const shelter_texel> texels, const snow_rules& rules,
                snow_layer layer) noexcept
        : grid_(grid),
          texels_(texels),
          reach_(snow_reach(rules, grid.texel_width())),
          visible_(rules.visible_depth),
          layer_(layer) {}

    /// Calls `vertices(i, j, rims)` for each snowy texel and `triangle(a, b, c)` for each triangle, in order.
    template <class Vertices, class Triangle>
    snow_mesh_size walk(Vertices vertices, Triangle triangle) noexcept {
        snow_mesh_size size;
        const int side = static_cast<int>(grid_.size);
        for (int j = -1; j < side; ++j) {
            if (j + 1 < side) number_row(j + 1, size.vertices, vertices);
            for (int i = 0; j >= 0 && snowy_in_[static_cast<std::size_t>(j % 3)] && i < side; ++i) {
                if (!snowy(at(i, j))) continue;
                for (int direction = 0; direction < 4; ++direction)
                    if (corner(i, j, direction, triangle)) size.indices += 3;
            }
        }
        return size;
    }

    /// Writes a texel's centre and rim vertices from `next` on. Spec: SNOW-24, SNOW-26.
    void write(const snow_mesh_output& out, std::size_t& next, int i, int j, std::uint32_t rims,
               up_axis up) const noexcept {
        const shelter_texel own = at(i, j);
        const int top = 32 * own.height + own.depth, half = static_cast<int>(grid_.texel_width()) / 2;
        std::array<int, 4> level{}, run{};  // of the next vertex in each direction, in depth units
        for (std::size_t d = 0; d < 4; ++d) {
            const shelter_texel other = at(i + step_i(static_cast<int>(d)), j + step_j(static_cast<int>(d)));
            const bool rim = (rims >> d & 1) != 0, linked = heights_match(own.height, other.height, reach_);
            level[d] =
                rim ? 16 * (own.height + (linked ? other : own).height) : 32 * other.height + other.depth;
            run[d] = (rim ? 32 : 64) * half;
        }
        const auto ratio = [](int a, int b) { return static_cast<float>(a) / static_cast<float>(b); };
        const float tilt_u = ratio(level[2] - level[0], run[0] + run[2]);
        const float tilt_v = ratio(level[3] - level[1], run[1] + run[3]);

        const auto put = [&](int di, int dj, int height, float normal_u, float normal_v) {
            const int side = static_cast<int>(grid_.size);
            const auto metres = [](int depth_units) {
                return static_cast<float>(depth_units) * shelter_depth_unit;
            };
            const int u = (2 * i + 1 + di - side) * half * 32, v = (2 * j + 1 + dj - side) * half * 32;
            const float x = metres(u), h = metres(height - 32 * origin_height(grid_));
            const float scale = 1.0F / std::sqrt(normal_u * normal_u + normal_v * normal_v + 1.0F);
            // `from_map_axes` would negate a float, and so make a position of -0.
            out.positions.set(next,
                              up == up_axis::y ? glm::vec3(x, h, metres(-v)) : glm::vec3(x, metres(v), h));
            out.normals.set(next++, scale * from_map_axes({normal_u, normal_v, 1.0F}, up));
        };
        put(0, 0, top, tilt_u, tilt_v);
        for (std::size_t d = 0; d < 4; ++d) {
            if ((rims >> d & 1) == 0) continue;
            const int di = step_i(static_cast<int>(d)), dj = step_j(static_cast<int>(d));
            const float outward = ratio((di + dj) * (top - level[d]), run[d]);
            put(di, dj, level[d], di != 0 ? outward : tilt_u, dj != 0 ? outward : tilt_v);
        }
    }

private:
    [[nodiscard]] shelter_texel at(int i, int j) const noexcept {
        const shelter_texel texel = texel_at(grid_, texels_, i, j);
        return layer_ == snow_layer::top ? texel : shelter_texel{texel.under_height, texel.under_depth};
    }
    [[nodiscard]] bool snowy(shelter_texel t) const noexcept { return t.height != 0 && t.depth > visible_; }

    /// A snowy texel's first vertex, above a bit for each direction in which it has a rim.
    std::uint32_t& number(int i, int j) noexcept {
        return numbers_[static_cast<std::size_t>(j % 3)][static_cast<std::size_t>(i)];
    }
    bool has_rim(int i, int j, int direction) noexcept { return (number(i, j) >> direction & 1) != 0; }

    /// The vertex that comes after a texel's centre in a direction: its rim, or the next centre.
    std::uint32_t vertex_toward(int i, int j, int direction) noexcept {
        if (!has_rim(i, j, direction)) return number(i + step_i(direction), j + step_j(direction)) >> 4;
        const std::uint32_t word = number(i, j);
        return (word >> 4) + static_cast<std::uint32_t>(std::popcount(word & ((2U << direction) - 1)));
    }

    template <class Vertices>
    void number_row(int j, std::uint32_t& count, Vertices& vertices) noexcept {
        const std::uint32_t before = count;
        for (int first = 0; first < static_cast<int>(grid_.size); first += 8) {
            if (all_zero<8>(&texels_[texel_index(grid_, first, j)])) continue;
            for (int i = first; i < first + 8; ++i) {
                if (!snowy(at(i, j))) continue;
                std::uint32_t rims = 0;
                for (int d = 0; d < 4; ++d) {
                    const shelter_texel other = at(i + step_i(d), j + step_j(d));
                    if (!snowy(other) || !heights_match(at(i, j).height, other.height, reach_))
                        rims |= 1U << d;
                }
                number(i, j) = count << 4 | rims;
                count += 1 + static_cast<std::uint32_t>(std::popcount(rims));
                vertices(i, j, rims);
            }
        }
        snowy_in_[static_cast<std::size_t>(j % 3)] = count != before;
    }

    /// The triangle, if any, of a texel's corner between `direction` and the next one. The joined texels
    /// round that corner make a fan from the rim where they start. Spec: SNOW-25.
    template <class Triangle>
    bool corner(int i, int j, int direction, Triangle& triangle) noexcept {
        int a = i, b = j, back = (direction + 1) % 4, steps = 0;
        for (; steps < 4 && !has_rim(a, b, back); ++steps, back = (back + 3) % 4)
            a += step_i(back), b += step_j(back);
        // A closed square is two triangles, from its lower left and upper right texels.
        if (steps == 4 && direction % 2 != 0) return false;
        triangle(vertex_toward(a, b, back), number(i, j) >> 4, vertex_toward(i, j, direction));
        return true;
    }

    shelter_grid grid_;
    std::span<const shelter_texel> texels_;
    std::uint32_t reach_, visible_;
    snow_layer layer_;
    std::array<std::array<std::uint32_t, 256>, 3> numbers_{};
    std::array<bool, 3> snowy_in_{};
};

}  // namespace detail

/// What `build_snow_mesh` needs. Fails on a bad grid or size. Spec: SNOW-24, SNOW-25.
[[nodiscard]] inline result<snow_mesh_size> measure_snow_mesh(shelter_grid grid,
                                                              std::span<const shelter_texel> texels,
                                                              const snow_rules& rules,
                                                              snow_layer layer = snow_layer::top) noexcept {
    if (const status checked = detail::check_rules(rules); !checked) return checked;
    if (const status checked = detail::check_grid(grid, texels.size()); !checked) return checked;
    return detail::snow_mesher(grid, texels, rules, layer).walk([](auto...) {}, [](auto...) {});
}

/// Builds the surface of one layer of snow, and returns how much of the output it used. Every patch's rim
/// comes down to the body, and no triangle spans a ledge. Fails, writing nothing, on a bad grid or size or if
/// the mesh does not fit the output or its 16-bit indices. Spec: SNOW-24 to SNOW-26.
inline result<snow_mesh_size> build_snow_mesh(const snow_mesh_output& out, shelter_grid grid,
                                              std::span<const shelter_texel> texels, const snow_rules& rules,
                                              up_axis up, snow_layer layer = snow_layer::top) noexcept {
    const result<snow_mesh_size> size = measure_snow_mesh(grid, texels, rules, layer);
    if (!size) return size;
    const bool narrow = out.indices.empty() && !out.indices16.empty();
    // Index 65535 would restart the primitive on some APIs.
    if (narrow && size->vertices > 65535)
        return status{errc::out_of_range, "the snow mesh has too many vertices for 16-bit indices"};
    if (const std::size_t room = (std::min)(out.positions.size(), out.normals.size()); room < size->vertices)
        return detail::sizes_differ("the snow mesh has more vertices than the output holds", room,
                                    size->vertices);
    if (const std::size_t room = narrow ? out.indices16.size() : out.indices.size(); room < size->indices)
        return detail::sizes_differ("the snow mesh has more indices than the output holds", room,
                                    size->indices);

    detail::snow_mesher mesher(grid, texels, rules, layer);
    std::size_t vertex = 0, index = 0;
    const auto put = [&](std::uint32_t corner) {
        if (narrow) {
            out.indices16[index++] = static_cast<std::uint16_t>(corner);
        } else {
            out.indices[index++] = corner;
        }
    };
    return mesher.walk([&](int i, int j, std::uint32_t rims) { mesher.write(out, vertex, i, j, rims, up); },
                       [&](auto... corners) { (put(corners), ...); });
}

}  // namespace rigcoat::inline v1
