#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "operations/operation.hpp"
#include "protocol/shelter.hpp"

// What shelter's operations share.
namespace rigcoat::conformance::shelter_ops {

using integer = std::int64_t;
using words = std::vector<std::uint32_t>;
using floats = std::vector<float>;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinite = std::numeric_limits<float>::infinity();

inline bool is_number(float x) {
    return (std::bit_cast<std::uint32_t>(x) >> 23 & 0xFFU) != 0xFFU;
}

inline bool within(const glm::vec3& v, double limit) {
    const auto one = [limit](float x) { return is_number(x) && std::abs(double{x}) < limit; };
    return one(v.x) && one(v.y) && one(v.z);
}

inline integer cut(float x, int bits) {
    return static_cast<integer>(std::ldexp(double{x}, bits));
}

inline bool is_grid(shelter_grid grid) {
    return (grid.size == 128 || grid.size == 256) && grid.level <= 3;
}

inline integer width_of(shelter_grid grid) {
    return integer{20480 / grid.size} << grid.level;
}

std::vector<operation> frame_operations();
std::vector<operation> raster_operations();
std::vector<operation> state_operations();
operation cover_operation();
operation dry_patch_operation();
operation drop_operation();
operation schedule_operation();

std::vector<test_case> snap_cases();
std::vector<test_case> raster_cases();
std::vector<test_case> layered_cases();
/// A character at both tiers, upright and in wind.
raster_request character_request(const character& who);

}  // namespace rigcoat::conformance::shelter_ops
