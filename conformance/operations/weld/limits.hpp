#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "operations/weld/requests.hpp"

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

/// `make` gives the meshes for a value.
template <class Make>
limit limit_of(std::string name, std::vector<std::string> requirements, int last, Make make,
               const weld_options& options = {}) {
    return {std::move(name), std::move(requirements), last,
            [=](int x) { return discover_request(make(x), options); }};
}

inline limit too_large(limit one) {
    one.large = true;
    return one;
}

std::vector<limit> limits();

/// Those of them whose scenes are built to make the two sides of a comparison equal, or to reach a clamp.
std::vector<limit> exact_limits();

}  // namespace rigcoat::conformance::weld_cases
