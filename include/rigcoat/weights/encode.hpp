#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <glm/vec4.hpp>

#include "detail/block.hpp"
#include "options.hpp"

namespace rigcoat::inline v1 {

/// Packs one record per vertex from up to 16 influences each. Spec: WEIGHTS-4 to WEIGHTS-10.
/// Any bit pattern is safe input; what had to be mended is counted in the result.
/// Fails, writing nothing, if the sizes differ or a weighted joint is outside the palette.
template <class Joint, class Weight>
result<weight_repairs> encode_weights(strided<packed_weights> out, const influences<Joint, Weight>& in,
                                      const weight_options& options = {}) noexcept {
    if (const status sizes = detail::check_influences(in, out); !sizes) return sizes;
    if (const status fits = detail::check_joints(in, detail::palette_limit(options)); !fits) return fits;
    if (in.per_vertex <= 4) return detail::encode_blocks(out, in, options.skeleton);
    weight_repairs counts;
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex)
        out.set(vertex, detail::encode_vertex(in, vertex, options.skeleton, counts));
    return counts;
}

/// The common case: four 8-bit joints and four float weights a vertex.
inline result<weight_repairs> encode_weights(strided<packed_weights> out,
                                             strided<const std::array<std::uint8_t, 4>> joints,
                                             strided<const glm::vec4> weights,
                                             const weight_options& options = {}) noexcept {
    return encode_weights(out, detail::four_floats(joints, weights), options);
}

}  // namespace rigcoat::inline v1
