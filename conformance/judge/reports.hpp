#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/results.hpp"

namespace rigcoat::conformance {

/// What `--json` writes. `model` is the character that the cases came from, and `seed` that of random ones.
std::string json_report(const std::vector<port_result>& ports, const character* model = nullptr,
                        std::optional<std::uint32_t> seed = {});

/// What `--junit` writes: a test suite for each port.
std::string junit_report(const std::vector<port_result>& ports);

}  // namespace rigcoat::conformance
