#pragma once

#include <cstddef>

#include "vertex.hpp"

namespace rigcoat::inline v1 {
namespace detail {

/// The batch one vertex at a time, for input that has been checked.
inline void skin_plain(const skin_output& out, const skin_input& in, matrix_palette palette,
                       matrix_palette previous, normal_rule rule) noexcept {
    for (std::size_t i = 0; i < in.weights.size(); ++i) {
        vertex rest{.position = in.positions[i]};
        if (!out.normals.empty()) rest.normal = in.normals[i];
        if (!out.tangents.empty()) rest.tangent = in.tangents[i];
        const vertex posed = transform_vertex(blend_matrices(in.weights[i], palette), rest, rule);
        out.positions.set(i, posed.position);
        if (!out.normals.empty()) out.normals.set(i, posed.normal);
        if (!out.tangents.empty()) out.tangents.set(i, posed.tangent);
        if (!out.previous_positions.empty()) {
            out.previous_positions.set(
                i, transform_position(blend_matrices(in.weights[i], previous), rest.position));
        }
    }
}

}  // namespace detail

/// Skins a mesh, and writes its previous positions with the previous frame's palette. Spec: SKIN-1 to SKIN-8.
/// Fails, writing nothing, if sizes differ or a weighted joint is outside the palette. It never allocates.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          matrix_palette previous_palette, const skin_options& options = {}) noexcept {
    if (const status sizes = detail::check_streams(out, in); !sizes) return sizes;
    if (!out.previous_positions.empty() && previous_palette.size() != palette.size()) {
        return {errc::size_mismatch, "previous positions need a previous palette of the same size"};
    }
    if (const status fits = detail::check_palette(in.weights, palette.size()); !fits) return fits;
    detail::skin_plain(out, in, palette, previous_palette, options.normals);
    return {};
}

/// The same without previous positions.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          const skin_options& options = {}) noexcept {
    return skin_linear(out, in, palette, matrix_palette{}, options);
}

}  // namespace rigcoat::inline v1
