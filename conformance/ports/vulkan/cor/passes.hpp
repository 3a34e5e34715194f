#pragma once

#include "ports/vulkan/skin/passes.hpp"

namespace rigcoat::conformance::vulkan {

/// Bindings 9 to 11 of the pre-skin passes with centres of rotation.
struct cor_streams {
    buffer bones, previous_bones, offsets;
    bool sheared = false;  ///< the bones are `cor_sheared_bone`, not `cor_bone`
};

/// Skins a whole crowd about its centres. Spec: COR-27.
inline void record_cor_preskin(commands& record, const preskin_streams& streams, const cor_streams& cor,
                               const preskin_constants& constants) {
    record.dispatch_groups(cor.sheared ? "cor_preskin_sheared" : "cor_preskin",
                           streams.bindings({cor.bones, cor.previous_bones, cor.offsets}), constants,
                           {constants.batch_count});
}

}  // namespace rigcoat::conformance::vulkan
