#pragma once

#include <span>

#include "../skin/detail/job.hpp"
#include "bones.hpp"
#include "detail/bone_span.hpp"
#include "vertex.hpp"

#if RIGCOAT_DETAIL_HOLDS_KERNELS
#include "detail/kernel.hpp"
#else
namespace rigcoat::inline v1::detail::inline separate {
void run_cor_kernel(const skin_job& job, bone_span bones) noexcept;
}
#endif

namespace rigcoat::inline v1 {
namespace detail::inline RIGCOAT_DETAIL_TARGET {

inline status skin_about_centres(const skin_output& out, const skin_input& in,
                                 strided<const cor_offset> offsets, bone_span bones, bone_span previous,
                                 const skin_options& options) noexcept {
    if (const status form = check_weight_form(in); !form) return form;
    if (offsets.size() != in.vertex_count()) {
        return sizes_differ("the offsets and the weights differ in size", offsets.size(), in.vertex_count());
    }
    const strided<const std::uint32_t> words(offsets.data(), offsets.size(), offsets.stride());
    return for_both_frames(out, in, bones.size, previous.size, [&](const skin_output& to, bool is_previous) {
        run_cor_kernel({to, in, options, words}, is_previous ? previous : bones);
    });
}

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {

/// Skins a mesh about its centres of rotation, and writes its previous positions with the previous frame's
/// bones. Equal vertices give equal bits wherever they lie. Fails, writing nothing, if sizes differ or a
/// weighted joint is outside the bones. It never allocates, and takes under 56 KB of stack when optimised.
/// Spec: COR-21 to COR-26.
inline status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                       std::span<const cor_bone> bones, std::span<const cor_bone> previous_bones,
                       const skin_options& options = {}) noexcept {
    return detail::skin_about_centres(out, in, offsets, bones, previous_bones, options);
}

inline status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                       std::span<const cor_sheared_bone> bones,
                       std::span<const cor_sheared_bone> previous_bones,
                       const skin_options& options = {}) noexcept {
    return detail::skin_about_centres(out, in, offsets, bones, previous_bones, options);
}

/// The same without previous positions.
inline status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                       std::span<const cor_bone> bones, const skin_options& options = {}) noexcept {
    return skin_cor(out, in, offsets, bones, std::span<const cor_bone>{}, options);
}

inline status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                       std::span<const cor_sheared_bone> bones, const skin_options& options = {}) noexcept {
    return skin_cor(out, in, offsets, bones, std::span<const cor_sheared_bone>{}, options);
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
