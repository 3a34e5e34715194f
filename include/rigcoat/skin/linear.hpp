#pragma once

#include "detail/job.hpp"
#include "palette.hpp"
#include "vertex.hpp"

#if RIGCOAT_DETAIL_HOLDS_KERNELS
#include "detail/kernel.hpp"
#else
namespace rigcoat::inline v1::detail::inline separate {
void run_linear_kernel(const skin_job& job, matrix_palette palette) noexcept;
}
#endif

namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET {

/// Skins a mesh from its records or its runs, and writes its previous positions with the previous frame's
/// palette. Equal vertices give equal bits wherever they lie, in any meshes whose weights have the same form.
/// Fails, writing nothing, if sizes differ, runs are malformed or a joint is outside the palette. It never
/// allocates, and takes under 56 KB of stack when optimised. Spec: SKIN-1 to SKIN-8, SKIN-11, SKIN-13,
/// SKIN-14.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          matrix_palette previous_palette, const skin_options& options = {}) noexcept {
    return detail::for_both_frames(
        out, in, palette.size(), previous_palette.size(), [&](const skin_output& to, bool is_previous) {
            detail::run_linear_kernel({to, in, options}, is_previous ? previous_palette : palette);
        });
}

/// The same without previous positions.
inline status skin_linear(const skin_output& out, const skin_input& in, matrix_palette palette,
                          const skin_options& options = {}) noexcept {
    return skin_linear(out, in, palette, matrix_palette{}, options);
}

}  // namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET
