#pragma once

#include <optional>
#include <string_view>

#include "judge/cases.hpp"
#include "operations/choices.hpp"

// Random cases, each of which can be made again from its id alone. Spec: PORT-12.
namespace rigcoat::conformance {

/// The choices of an operation's case of this number, under a run's seed.
choices numbered_choices(const operation& op, std::uint32_t seed, std::uint32_t number);

/// `OPERATION/random-SEED-NUMBER`
suite_case numbered_case(const operation& op, std::uint32_t seed, std::uint32_t number);

/// `OPERATION/shrunk-` and then the choices that it took, in letters and digits.
suite_case chosen_case(const operation& op, choices& draw);

/// The case with one of those ids, if it is of this operation.
std::optional<suite_case> find_random_case(const operation& op, std::string_view id);

}  // namespace rigcoat::conformance
