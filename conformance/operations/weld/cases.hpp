#pragma once

#include <vector>

#include "operations/operation.hpp"

namespace rigcoat::conformance::weld_cases {

std::vector<test_case> snap();
std::vector<test_case> rest();
std::vector<test_case> compare();
std::vector<test_case> boundary();
std::vector<test_case> pairs();
std::vector<test_case> discover();
std::vector<test_case> apply();

/// The parts of `discover` and `apply` that docs/spec/weld_loops.md calls for.
std::vector<test_case> loops();
std::vector<test_case> pins_and_tangents();

/// The part of `loops` in which the order of steps, points or triangles decides, or an odd triangle does.
std::vector<test_case> orders();

std::vector<test_case> model_rest(const character& who);
std::vector<test_case> model_boundary(const character& who);
std::vector<test_case> model_discover(const character& who);
std::vector<test_case> model_apply(const character& who);

}  // namespace rigcoat::conformance::weld_cases
