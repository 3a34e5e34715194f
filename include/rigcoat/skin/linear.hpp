#pragma once

#include "kernel.hpp"

namespace rigcoat::inline v1 {

/// Skins a mesh, and writes its previous positions with the previous frame's palette. Spec: SKIN-1 to SKIN-8.
/// Fails, writing nothing, if sizes differ or a weighted joint is outside the palette. It never allocates.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          matrix_palette previous_palette, const skin_options& options = {}) noexcept {
    if (const status sizes = detail::check_streams(out, in); !sizes) return sizes;
    if (!out.previous_positions.empty() && previous_palette.size() != palette.size()) {
        return {errc::size_mismatch, "previous positions need a previous palette of the same size"};
    }
    const bool in_range = detail::all_joints_in_range(in.weights, palette.size());
    if (const status fits = in_range ? status{} : detail::check_palette(in.weights, palette.size()); !fits)
        return fits;
    // First, since the positions may be skinned in place.
    if (!out.previous_positions.empty()) {
        detail::skin_packed({.positions = out.previous_positions}, in, previous_palette, in_range,
                            options.normals);
    }
    detail::skin_packed(out, in, palette, in_range, options.normals);
    return {};
}

/// The same without previous positions.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          const skin_options& options = {}) noexcept {
    return skin_linear(out, in, palette, matrix_palette{}, options);
}

}  // namespace rigcoat::inline v1
