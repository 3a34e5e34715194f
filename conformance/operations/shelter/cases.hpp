#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "operations/operation.hpp"
#include "protocol/shelter.hpp"

namespace rigcoat::conformance::shelter_ops {

using words = std::vector<std::uint32_t>;
using floats = std::vector<float>;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinite = std::numeric_limits<float>::infinity();

std::vector<test_case> locate_cases();
std::vector<test_case> slant_cases();
std::vector<test_case> coverage_cases();
std::vector<test_case> transform_cases();
std::vector<test_case> snap_cases();
std::vector<test_case> raster_cases();
std::vector<test_case> layered_cases();
std::vector<test_case> resolve_cases();
std::vector<test_case> export_cases();
std::vector<test_case> cover_cases();
std::vector<test_case> motion_cases();
std::vector<test_case> cover_now_cases();
std::vector<test_case> dry_patch_cases();
std::vector<test_case> drop_cases();
std::vector<test_case> schedule_cases();

/// A character at both tiers, upright and in wind.
raster_request character_request(const character& who);

}  // namespace rigcoat::conformance::shelter_ops
