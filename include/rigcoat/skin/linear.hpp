#pragma once

#include "detail/kernel.hpp"

namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET {

/// Skins a mesh, and writes its previous positions with the previous frame's palette. Spec: SKIN-1 to SKIN-8,
/// SKIN-11. Equal vertices give equal bits wherever they lie, in any meshes whose streams are laid out alike.
/// Fails, writing nothing, if sizes differ or a weighted joint is outside the palette. It never allocates,
/// and takes about 25 KB of stack.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          matrix_palette previous_palette, const skin_options& options = {}) noexcept {
    return detail::for_both_frames(
        out, in, palette.size(), previous_palette.size(),
        [&](const skin_output& to, bool is_previous, bool in_range) {
            if (!in.runs.empty()) {
                return detail::skin_each_vertex(
                    to, in, [&](std::size_t, const skin_vertex& rest, const vertex_weights& weights) {
                        return skin_linear_vertex(rest, weights, is_previous ? previous_palette : palette,
                                                  options);
                    });
            }
            detail::skin_packed(to, in, is_previous ? previous_palette : palette, in_range, options.normals);
        });
}

/// The same without previous positions.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          const skin_options& options = {}) noexcept {
    return skin_linear(out, in, palette, matrix_palette{}, options);
}

}  // namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET
