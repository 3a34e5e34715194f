#pragma once

#include <vector>

#include <glm/mat4x3.hpp>

#include <rigcoat/skin/palette.hpp>
#include <rigcoat/weights/record.hpp>

#include "operations/weights/oracle.hpp"

// docs/spec/skin.md in float64, with its bounds. Of the library it uses only the stored types.
namespace rigcoat::conformance::skin_oracle {

/// For one mesh or a crowd, from records or runs.
expectation expect_linear(const buffers& in);
expectation expect_triangle(const buffers& in);

using bounds = std::vector<bounded_value>;

/// A vertex's transform, and the same blend of its joints' absolute values, which the bounds scale with.
struct blended {
    glm::dmat4x3 value{0.0};
    glm::dmat4x3 size{0.0};
    double unit = float_unit;  ///< u of SKIN-7 and SKIN-13
};

/// SKIN-1.
blended blend(const weights_oracle::slots& influences, const std::vector<matrix_rows>& palette);
blended blend(const packed_weights& record, const std::vector<matrix_rows>& palette);

// Each appends one vertex's components. SKIN-2 to SKIN-7.
void add_position(bounds& out, const blended& m, const glm::dvec3& position);
void add_normal(bounds& out, const blended& m, const glm::dvec3& normal, bool inverse_transpose);
void add_tangent(bounds& out, const blended& m, const glm::dvec4& tangent);

}  // namespace rigcoat::conformance::skin_oracle
