#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <rigcoat/cor/offset.hpp>
#include <rigcoat/weights/record.hpp>

#include "operations/expectation.hpp"

// docs/spec/cor.md in float64, but for the bake. Of the library it uses only the stored structs.
namespace rigcoat::conformance::cor {

expectation expect_decoded(const buffers& in);
expectation expect_encoded(const buffers& in, bool refined);
expectation expect_round_trip(const buffers& in);
expectation expect_bones(const buffers& in, bool sheared);
expectation expect_skinned(const buffers& in, bool sheared);

// Rules between an output's elements.
std::string round_trip_distances(const buffers& in, const buffers& out);
std::string bones_give_their_matrices(const buffers& in, const buffers& out, bool sheared);

/// COR-2.
double step_of(int scale);
glm::dvec3 exact_offset(cor_offset offset);
/// COR-3 or COR-5, for a vector that COR-6 lets through.
cor_offset exact_encoding(const glm::vec3& vector, bool refined);

/// A bone of either form, in float64.
struct exact_bone {
    glm::dvec4 rotation{0, 0, 0, 1};
    glm::dmat3 stretch{1.0};
    glm::dvec3 translation{0.0};
};

/// R of COR-15.
glm::dmat3 rotation_matrix(const glm::dvec4& q);
/// COR-18, and the sheared form's part of COR-19.
exact_bone exact_decomposition(const glm::dmat4& transform);
/// COR-20.
double skew_of(const glm::dmat4& transform);
double frobenius(const glm::dmat3& m);

std::vector<exact_bone> read_bones(const std::vector<float>& stored, bool sheared);
std::vector<float> stored_bones(const std::vector<exact_bone>& bones, bool sheared);

/// COR-22.
glm::dvec3 exact_position(const packed_weights& record, const std::vector<exact_bone>& bones,
                          const glm::dvec3& stored, cor_offset offset);

/// WEIGHTS-2, as fractions.
std::array<double, 4> exact_weights(const packed_weights& record);

/// Whether no component is NaN or infinite.
inline bool all_finite(const glm::dvec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

}  // namespace rigcoat::conformance::cor
