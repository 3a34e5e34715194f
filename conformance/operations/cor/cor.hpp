#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <rigcoat/cor/bone.hpp>
#include <rigcoat/cor/offset.hpp>
#include <rigcoat/weights/record.hpp>

#include "operations/operation.hpp"
#include "protocol/cor.hpp"
#include "system/generator.hpp"

// What the profile's files share. The library lends only its stored structs.
namespace rigcoat::conformance::cor {

std::vector<operation> offset_operations();
operation bake_operation();
std::vector<operation> bone_operations();
std::vector<operation> skin_operations();

std::vector<test_case> bake_cases();
std::vector<test_case> bake_model_cases(const character& who);
std::vector<test_case> skin_cases(bool sheared);
std::vector<test_case> skin_model_cases(const character& who, bool sheared);

/// COR-2.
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
double frobenius(const glm::dmat3& m);

std::vector<exact_bone> read_bones(const std::vector<float>& stored, bool sheared);
std::vector<float> stored_bones(const std::vector<exact_bone>& bones, bool sheared);

matrix_rows stored_transform(const glm::dmat4& transform);

/// A rotation from four integers, so that it is the same on every platform.
glm::dvec4 any_rotation(generator& random);
/// A record of two joints, the first weighing `first` / 65535.
packed_weights two_joints(std::uint8_t a, std::uint8_t b, std::uint16_t first);

/// WEIGHTS-2, as fractions.
std::array<double, 4> exact_weights(const packed_weights& record);

}  // namespace rigcoat::conformance::cor
