#pragma once

#include <string>
#include <vector>

#include "judge/judge.hpp"

namespace rigcoat::conformance {

tally count_results(const std::vector<case_result>& results);

/// What `--json` writes. `model` is the character that the cases came from, if any.
std::string json_report(const std::vector<case_result>& results, const character* model = nullptr);

/// What `--junit` writes: a test suite for each port.
std::string junit_report(const std::vector<case_result>& results);

}  // namespace rigcoat::conformance
