#pragma once

#include <cstdint>

#include "../core/pass.hpp"
#include "options.hpp"

namespace rigcoat::inline v1 {

/// The push constants of the `weights_encode` pass.
struct weights_encode_constants {
    std::uint32_t vertex_count = 0;
    std::uint32_t per_vertex = 4;
    std::uint32_t values_are_floats = 1;  ///< 0 for integer weights
    std::uint32_t skeleton_size = 0;      ///< 0 for the identity
};
static_assert(sizeof(weights_encode_constants) == 16);

template <class Buffer>
struct weights_encode_buffers {
    Buffer joints{};    ///< a 32-bit word for each influence
    Buffer values{};    ///< the same: a float's bits, or an integer weight
    Buffer skeleton{};  ///< the skeleton map in 32-bit words; leave it out if `skeleton_size` is 0
    Buffer weights{};   ///< gets the records, and has `packed_weights_bytes(vertex_count)` bytes
    Buffer repairs{};   ///< five words that you zero, and the pass adds the counts of WEIGHTS-9 to
};

/// Packs a mesh's weights on a GPU, to the bytes that `encode_weights` gives. An influence outside the
/// skeleton map, or on joint 256 or above, is dropped and counted as invalid. Fails unless `per_vertex` is
/// from 1 to 16. Spec: WEIGHTS-14.
template <class Buffer>
result<pass_dispatch<Buffer>> weights_encode_pass(const weights_encode_buffers<Buffer>& b,
                                                  const weights_encode_constants& constants) noexcept {
    using detail::reads, detail::writes;
    if (constants.per_vertex < 1 || constants.per_vertex > max_influences)
        return status{errc::invalid_option, "per_vertex must be from 1 to 16"};
    const std::uint32_t pairs = constants.vertex_count - constants.vertex_count / 2;
    return pass_dispatch<Buffer>(
        "weights_encode",
        {reads(b.joints), reads(b.values), reads(b.skeleton, constants.skeleton_size != 0, b.joints),
         writes(b.weights), writes(b.repairs)},
        constants, {pairs, 1, 1}, {64, 1, 1});
}

}  // namespace rigcoat::inline v1
