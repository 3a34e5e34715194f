#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/commands.hpp"
#include "judge/cases.hpp"

namespace rigcoat::conformance {

/// The cases that the command line selects.
struct chosen_cases {
    std::optional<character> model;
    std::vector<suite_case> cases;

    chosen_cases() = default;
    explicit chosen_cases(const case_arguments& arguments);
};

std::filesystem::path chosen_vectors(const case_arguments& arguments);

}  // namespace rigcoat::conformance
