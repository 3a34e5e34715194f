#pragma once

#include <vector>

#include <rigcoat/skin/crowd.hpp>

#include "gpu/host/device.hpp"

namespace rigcoat::conformance::vulkan {

/// Bindings 0 to 8 of every pre-skin pass. A stream that is not used still needs a buffer, of any size.
struct preskin_streams {
    buffer batches, weights;
    buffer rest_positions, rest_normals, rest_tangents;
    buffer positions, normals, tangents, previous_positions;

    /// These, followed by a pass's own.
    [[nodiscard]] std::vector<buffer> bindings(const std::vector<buffer>& more) const {
        std::vector all{batches,   weights, rest_positions, rest_normals,      rest_tangents,
                        positions, normals, tangents,       previous_positions};
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }
};

/// Linear skinning of a whole crowd. Spec: SKIN-10.
inline void record_preskin(commands& record, const preskin_streams& streams, const buffer& palettes,
                           const buffer& previous_palettes, const preskin_constants& constants) {
    record.dispatch_groups("preskin", streams.bindings({palettes, previous_palettes}), constants,
                           {constants.batch_count});
}

}  // namespace rigcoat::conformance::vulkan
