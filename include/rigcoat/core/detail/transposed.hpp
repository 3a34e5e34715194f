#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include <glm/mat4x4.hpp>

#include "../status.hpp"

namespace rigcoat::inline v1::detail {

/// Fails if none of the matrices moves anything, but one has a translation in its bottom row. That row is
/// ignored, so they would silently collapse a body. Sound ones are known by their first translation.
/// Spec: CONV-4.
inline status check_not_transposed(std::span<const glm::mat4> matrices, const char* message) noexcept {
    constexpr float noise = 1e-4F;  // a general inverse leaves some in the bottom row
    std::size_t first = no_index;
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        const glm::mat4& m = matrices[i];
        if (std::abs(m[3].x) + std::abs(m[3].y) + std::abs(m[3].z) > noise) return {};
        const bool moves = std::abs(m[0].w) + std::abs(m[1].w) + std::abs(m[2].w) > noise;
        if (first == no_index && moves && std::abs(m[3].w - 1) < noise) first = i;
    }
    return first == no_index ? status{} : status{errc::invalid_data, message, first};
}

}  // namespace rigcoat::inline v1::detail
