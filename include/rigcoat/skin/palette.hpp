#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <glm/mat4x4.hpp>

#include "../core/status.hpp"

namespace rigcoat::inline v1 {

/// A mesh's skinning matrices, by palette index. Each takes a stored position to the posed one in avatar
/// space: the joint's transform times its inverse bind matrix. The bottom row is ignored. Spec: CONV-4.
using matrix_palette = std::span<const glm::mat4>;

/// An affine transform as shaders read it: three rows, each ending in its translation. Spec: CONV-4.
struct matrix_rows {
    std::array<std::array<float, 4>, 3> rows{};
};
static_assert(sizeof(matrix_rows) == 48);

[[nodiscard]] inline matrix_rows to_matrix_rows(const glm::mat4& m) noexcept {
    return {{{{m[0].x, m[1].x, m[2].x, m[3].x},
              {m[0].y, m[1].y, m[2].y, m[3].y},
              {m[0].z, m[1].z, m[2].z, m[3].z}}}};
}

/// Writes a palette for the shaders. Fails, writing nothing, if the sizes differ.
inline status write_matrix_rows(std::span<matrix_rows> out, matrix_palette palette) noexcept {
    if (out.size() != palette.size()) return {errc::size_mismatch, "the rows and the palette differ in size"};
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = to_matrix_rows(palette[i]);
    return {};
}

}  // namespace rigcoat::inline v1
