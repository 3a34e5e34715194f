#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <glm/vec4.hpp>

#include "detail/masses.hpp"
#include "options.hpp"

namespace rigcoat::inline v1 {

/// Packs one record per vertex from up to 16 influences each. Spec: WEIGHTS-4 to WEIGHTS-10.
/// Any bit pattern is safe input; what had to be mended is counted in the result.
/// Fails, writing nothing, if the sizes differ or a weighted joint is outside the palette.
template <class Joint, class Weight>
result<weight_repairs> encode_weights(strided<packed_weights> out, const influences<Joint, Weight>& in,
                                      const weight_options& options = {}) noexcept {
    if (in.per_vertex < 1 || in.per_vertex > max_influences) {
        return status{errc::invalid_option, "per_vertex must be from 1 to 16"};
    }
    if (const status same =
            detail::same_sizes("the joints, weights and output differ in size", out, in.joints, in.weights);
        !same)
        return same;
    std::size_t most = 0;
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex) {
        for (std::size_t n = 0; n < in.per_vertex; ++n) {
            const std::size_t joint = detail::nth(in.joints, vertex, n);
            most = joint > most ? joint : most;
        }
    }
    return detail::encode_all(out, in.per_vertex, most + 1, options,
                              [&](detail::influence* masses, std::size_t vertex) {
                                  return detail::read_masses(masses, in, vertex);
                              });
}

/// The common case: four 8-bit joints and four float weights a vertex.
inline result<weight_repairs> encode_weights(strided<packed_weights> out,
                                             strided<const std::array<std::uint8_t, 4>> joints,
                                             strided<const glm::vec4> weights,
                                             const weight_options& options = {}) noexcept {
    const influences<std::uint8_t, float> in{.joints = {joints.data(), joints.size(), joints.stride()},
                                             .weights = {weights.data(), weights.size(), weights.stride()}};
    return encode_weights(out, in, options);
}

}  // namespace rigcoat::inline v1
