#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <rigcoat/cor/bone.hpp>
#include <rigcoat/cor/offset.hpp>
#include <rigcoat/weights/record.hpp>

#include "operations/cor/oracle.hpp"
#include "operations/operation.hpp"
#include "protocol/cor.hpp"
#include "system/generator.hpp"

// The profile's cases, and what they are made from.
namespace rigcoat::conformance::cor {

std::vector<test_case> bake_cases();
std::vector<test_case> bake_run_cases();
std::vector<test_case> bake_run_model_cases(const character& who);
std::vector<test_case> bake_model_cases(const character& who);
std::vector<test_case> offset_decode_cases();
/// The cases of every encoder, citing the one that defines it.
std::vector<test_case> encoder_cases(const std::string& rule);
std::vector<test_case> canonical_cases();
std::vector<test_case> refined_cases();
std::vector<test_case> bone_cases(bool sheared);
std::vector<test_case> bone_model_cases(const character& who);
std::vector<test_case> skin_cases(bool sheared);
std::vector<test_case> skin_run_cases(bool sheared);
std::vector<test_case> skin_model_cases(const character& who, bool sheared, bool from_runs);

matrix_rows stored_transform(const glm::dmat4& transform);

/// A rotation from four integers, so that it is the same on every platform.
glm::dvec4 any_rotation(generator& random);
/// A record of two joints, the first weighing `first` / 65535.
packed_weights two_joints(std::uint8_t a, std::uint8_t b, std::uint16_t first);

}  // namespace rigcoat::conformance::cor
