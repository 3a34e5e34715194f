#pragma once

#include <span>

#include "bones.hpp"
#include "kernel.hpp"

namespace rigcoat::inline v1 {
namespace detail {

template <class Bone>
status skin_about_centres(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                          std::span<const Bone> bones, std::span<const Bone> previous,
                          normal_rule rule) noexcept {
    if (const status sizes = check_streams(out, in); !sizes) return sizes;
    if (offsets.size() != in.weights.size()) {
        return sizes_differ("the offsets and the weights differ in size", offsets.size(), in.weights.size());
    }
    const bool wants_previous = !out.previous_positions.empty();
    if (wants_previous && previous.size() != bones.size()) {
        return {errc::size_mismatch, "previous positions need as many previous bones"};
    }
    const bool in_range = all_joints_in_range(in.weights, bones.size());
    if (const status fits = in_range ? status{} : check_palette(in.weights, bones.size()); !fits) return fits;

    // Whichever output replaces the rest positions goes last.
    const bool previous_last = out.previous_positions.data() == in.positions.data();
    for (const bool is_previous : {!previous_last, previous_last}) {
        if (is_previous && !wants_previous) continue;
        cor_kernel<Bone>(is_previous ? previous : bones)
            .run(is_previous ? skin_output{.positions = out.previous_positions} : out, in, offsets, rule);
    }
    return {};
}

}  // namespace detail

/// Skins a mesh about its centres of rotation, and writes its previous positions with the previous frame's
/// bones. Equal vertices give equal bits wherever they lie. Fails, writing nothing, if sizes differ or a
/// weighted joint is outside the bones. It never allocates, and takes under 40 KB of stack.
/// Spec: COR-21 to COR-26.
template <class = void>
status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                std::span<const cor_bone> bones, std::span<const cor_bone> previous_bones,
                const skin_options& options = {}) noexcept {
    return detail::skin_about_centres(out, in, offsets, bones, previous_bones, options.normals);
}

template <class = void>
status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                std::span<const cor_sheared_bone> bones, std::span<const cor_sheared_bone> previous_bones,
                const skin_options& options = {}) noexcept {
    return detail::skin_about_centres(out, in, offsets, bones, previous_bones, options.normals);
}

/// The same without previous positions.
template <class = void>
status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                std::span<const cor_bone> bones, const skin_options& options = {}) noexcept {
    return skin_cor(out, in, offsets, bones, std::span<const cor_bone>{}, options);
}

template <class = void>
status skin_cor(const skin_output& out, const skin_input& in, strided<const cor_offset> offsets,
                std::span<const cor_sheared_bone> bones, const skin_options& options = {}) noexcept {
    return skin_cor(out, in, offsets, bones, std::span<const cor_sheared_bone>{}, options);
}

}  // namespace rigcoat::inline v1
