#pragma once

#include "operations/operation.hpp"

namespace rigcoat::conformance::skin_cases {

std::vector<test_case> linear();
std::vector<test_case> linear_model(const character& who);
std::vector<test_case> triangle();
std::vector<test_case> crowd();
std::vector<test_case> linear_runs();
std::vector<test_case> linear_runs_model(const character& who);

/// The parts of those that meet each threshold from both sides, and use each field to its full width.
std::vector<test_case> linear_limits();
std::vector<test_case> run_limits();
test_case crowd_past_16_bits();

}  // namespace rigcoat::conformance::skin_cases
