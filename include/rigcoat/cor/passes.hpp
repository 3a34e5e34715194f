#pragma once

#include <type_traits>

#include "../skin/passes.hpp"
#include "bone.hpp"

namespace rigcoat::inline v1 {

/// Skins a whole crowd about its centres. The buffers' palettes hold bones of the form `Bone`, and `offsets`
/// holds a `cor_offset` for each record of the weights. Spec: COR-27.
template <class Bone, class Buffer>
[[nodiscard]] pass_dispatch<Buffer> cor_preskin_pass(const preskin_buffers<Buffer>& buffers,
                                                     const Buffer& offsets,
                                                     const preskin_constants& constants) noexcept {
    static_assert(std::is_same_v<Bone, cor_sheared_bone> || std::is_same_v<Bone, cor_bone>);
    return detail::preskin_dispatch(std::is_same_v<Bone, cor_bone> ? "cor_preskin" : "cor_preskin_sheared",
                                    buffers, constants, offsets);
}

}  // namespace rigcoat::inline v1
