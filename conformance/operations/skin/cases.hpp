#pragma once

#include "operations/operation.hpp"

namespace rigcoat::conformance::skin_cases {

std::vector<test_case> linear();
std::vector<test_case> linear_model(const character& who);
std::vector<test_case> triangle();
std::vector<test_case> crowd();
std::vector<test_case> linear_runs();
std::vector<test_case> linear_runs_model(const character& who);

}  // namespace rigcoat::conformance::skin_cases
