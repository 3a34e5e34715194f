#pragma once

#include <span>

#include "bones.hpp"
#include "detail/kernel.hpp"

namespace rigcoat::inline v1 {
namespace detail::inline RIGCOAT_DETAIL_TARGET {

template <class Bone>
status skin_about_centres(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                          std::span<const Bone> bones, std::span<const Bone> previous,
                          normal_rule rule) noexcept {
    if (const status form = check_weight_form(in); !form) return form;
    if (offsets.size() != in.vertex_count()) {
        return sizes_differ("the offsets and the weights differ in size", offsets.size(), in.vertex_count());
    }
    return for_both_frames(
        out, in, bones.size(), previous.size(),
        [&](const skin_output& to, bool is_previous, bool /*in_range*/) {
            if (!in.runs.empty()) {
                return skin_each_vertex(
                    to, in, [&](std::size_t i, const skin_vertex& rest, const vertex_weights& weights) {
                        return skin_cor_vertex(rest, weights, offsets[i], is_previous ? previous : bones,
                                               {rule});
                    });
            }
            skin_with_bones(to, in, offsets, is_previous ? previous : bones, rule);
        });
}

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {

/// Skins a mesh about its centres of rotation, and writes its previous positions with the previous frame's
/// bones. Equal vertices give equal bits wherever they lie. Fails, writing nothing, if sizes differ or a
/// weighted joint is outside the bones. It never allocates, and takes under 40 KB of stack.
/// Spec: COR-21 to COR-26.
inline status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                       std::span<const cor_bone> bones, std::span<const cor_bone> previous_bones,
                       const skin_options& options = {}) noexcept {
    return detail::skin_about_centres(out, in, offsets, bones, previous_bones, options.normals);
}

inline status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                       std::span<const cor_sheared_bone> bones,
                       std::span<const cor_sheared_bone> previous_bones,
                       const skin_options& options = {}) noexcept {
    return detail::skin_about_centres(out, in, offsets, bones, previous_bones, options.normals);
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
