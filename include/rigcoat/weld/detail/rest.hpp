#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "../../skin/vertex.hpp"
#include "../mesh.hpp"
#include "compare.hpp"

// From stored vertices to the weld's grid.
namespace rigcoat::inline v1::detail {

/// Puts a position in avatar space and its unit normal on the grid. Any bits are safe. Spec: WELD-1.
[[nodiscard]] inline weld_vertex snap_weld_vertex(const glm::vec3& position,
                                                  const glm::vec3& normal) noexcept {
    const auto place = [](float x) { return to_fixed(x, weld_grid_bits); };
    const auto aim = [](float x) {
        return static_cast<std::int16_t>(limit_direction(to_fixed(x, weld_direction_bits)));
    };
    return {{place(position.x), place(position.y), place(position.z)},
            {aim(normal.x), aim(normal.y), aim(normal.z), 0}};
}

/// Skins a mesh with its rest palette, shape included, onto the grid. Normals may be empty, and are then
/// never averaged. Fails, writing nothing, if the sizes differ or a weighted joint is outside the palette.
/// Spec: WELD-2.
inline status skin_weld_vertices(std::span<weld_vertex> out, const skin_input& in,
                                 matrix_palette rest_palette) noexcept {
    if (const status form = check_weight_form(in); !form) return form;
    const std::size_t count = in.vertex_count();
    for (const std::size_t size :
         {out.size(), in.positions.size(), in.normals.empty() ? count : in.normals.size()}) {
        if (size != count)
            return sizes_differ("the positions, normals, weights and output differ in size", size, count);
    }
    if (const status joints = check_palette(in.weights, rest_palette.size()); !joints) return joints;
    if (const status joints = check_runs(in.runs, rest_palette.size()); !joints) return joints;

    // Every vertex takes the one plain path, so that copies of a vertex round alike and stay one point.
    for (std::size_t i = 0; i < count; ++i) {
        const skin_vertex stored{in.positions[i], in.normals.empty() ? glm::vec3(0.0F) : in.normals[i]};
        const vertex_weights weights = in.runs.empty() ? weights_of(in.weights[i]) : in.runs[i];
        const skin_vertex rest =
            *skin_linear_vertex(stored, weights, rest_palette, {normal_rule::inverse_transpose});
        out[i] = snap_weld_vertex(rest.position, rest.normal);
    }
    return {};
}

/// Never 0, and the same for palettes of equal values. Spec: WELD-23.
inline std::uint64_t hash_palette(matrix_palette palette) noexcept {
    std::uint64_t hash = palette.size();
    for (std::size_t joint = 0; joint < palette.size(); ++joint) {
        const matrix_rows matrix = to_matrix_rows(palette[joint]);
        for (const auto& row : matrix.rows) {
            for (const float x : row) hash = hash_position({to_fixed(x, weld_grid_bits), 0, 0}, hash);
        }
    }
    return hash | 1;
}

}  // namespace rigcoat::inline v1::detail
