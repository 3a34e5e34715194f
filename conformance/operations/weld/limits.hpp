#pragma once

#include <functional>
#include <string>
#include <vector>

#include "protocol/buffers.hpp"

namespace rigcoat::conformance::weld_cases {

/// One limit of the rule, met from both sides: `request(last)` and `request(last + 1)` are inputs of
/// `weld.discover` that differ by one unit, and give different groups.
struct limit {
    std::string name;
    std::vector<std::string> requirements;
    int last;
    std::function<buffers(int)> request;
    bool large = false;  ///< too large to store
};

std::vector<limit> limits();

}  // namespace rigcoat::conformance::weld_cases
