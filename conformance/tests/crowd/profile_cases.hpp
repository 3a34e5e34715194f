#pragma once

#include <algorithm>

#include "judge/cases.hpp"

namespace rigcoat::conformance {

/// Made once, since the planner's stories take a while.
inline const std::vector<suite_case>& crowd_profile_cases() {
    static const std::vector<suite_case> all = define_cases({.profiles = {"crowd"}});
    return all;
}

inline const suite_case& crowd_case(const std::string& id) {
    const std::vector<suite_case>& all = crowd_profile_cases();
    return all.at(static_cast<std::size_t>(std::ranges::find(all, id, &suite_case::id) - all.begin()));
}

}  // namespace rigcoat::conformance
