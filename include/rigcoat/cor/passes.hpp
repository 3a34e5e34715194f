#pragma once

#include <type_traits>

#include "../skin/passes.hpp"
#include "../skin/run_passes.hpp"
#include "bone.hpp"

namespace rigcoat::inline v1 {

namespace detail {
inline constexpr status offsets_not_placed{errc::invalid_option,
                                           "rest_offsets needs a stride of 4 or more, and multiples of 4"};
}  // namespace detail

/// Skins a whole crowd about its centres. The buffers' palettes hold bones of the form `Bone`, and the
/// offsets are a stream of the rest vertices. Fails if the constants do not say where an input lies. Spec:
/// COR-27.
template <class Bone, class Buffer>
result<pass_dispatch<Buffer>> cor_preskin_pass(const preskin_buffers<Buffer>& buffers,
                                               const preskin_constants& constants) noexcept {
    static_assert(std::is_same_v<Bone, cor_sheared_bone> || std::is_same_v<Bone, cor_bone>);
    if (!detail::holds_elements(constants.rest_offsets, 4)) return detail::offsets_not_placed;
    return detail::preskin_dispatch(
        std::is_same_v<Bone, cor_bone> ? "cor_preskin_records" : "cor_preskin_records_sheared", buffers,
        constants);
}

/// The same from runs. Spec: COR-29.
template <class Bone, class Buffer>
result<pass_dispatch<Buffer>> cor_preskin_runs_pass(const preskin_runs_buffers<Buffer>& buffers,
                                                    const preskin_runs_constants& constants) noexcept {
    static_assert(std::is_same_v<Bone, cor_sheared_bone> || std::is_same_v<Bone, cor_bone>);
    if (!detail::holds_elements(constants.rest_offsets, 4)) return detail::offsets_not_placed;
    return detail::preskin_runs_dispatch(
        std::is_same_v<Bone, cor_bone> ? "cor_preskin_runs" : "cor_preskin_runs_sheared", buffers, constants);
}

}  // namespace rigcoat::inline v1
