#pragma once

#include <vector>

#include "operations/shelter/cases.hpp"
#include "operations/sweep.hpp"
#include "protocol/wetness.hpp"

namespace rigcoat::conformance::wetness_ops {

using shelter_ops::floats, shelter_ops::infinite, shelter_ops::not_a_number, shelter_ops::words;

/// What `make_wetness_transform` gives for a skinned mesh with z up, and with y up.
inline constexpr wetness_transform z_up{
    {{{4096, 0, 0, 0}, {0, 4096, 0, 0}, {0, 0, 4096, 0}}}, {{{4096, 0, 0}, {0, 4096, 0}, {0, 0, 4096}}}, 13};
inline constexpr wetness_transform y_up{{{{4096, 0, 0, 0}, {0, 0, -4096, 0}, {0, 4096, 0, 0}}},
                                        {{{4096, 0, 0}, {0, 0, -4096}, {0, 4096, 0}}},
                                        13};

/// A tick of a dry day under the default rules, and the same in full rain.
inline constexpr wetness_step drying{.ticks = 1, .level_drying = 1024, .steep_drying = 2048};
inline constexpr wetness_step raining{
    .ticks = 1, .rain = 256, .wetting = 16384, .level_drying = 1024, .steep_drying = 2048};

/// A step with some of its values changed.
template <class Change>
wetness_step but(wetness_step step, Change change) {
    change(step);
    return step;
}

std::vector<test_case> unpack_cases();
std::vector<test_case> rules_cases();
std::vector<test_case> transform_cases();
std::vector<test_case> clock_cases();
std::vector<test_case> tick_cases();
std::vector<test_case> match_cases();
std::vector<test_case> carry_cases();

std::vector<test_case> unpack_sweep();
std::vector<test_case> rules_sweep();
std::vector<test_case> transform_sweep();
std::vector<test_case> clock_sweep();
std::vector<test_case> tick_sweep();
std::vector<test_case> match_sweep();
std::vector<test_case> carry_sweep();

sweeps::request_maker unpack_request, rules_request, transform_request, clock_request, tick_request,
    match_request, carry_request;

/// A character in rain, then snow, then a thaw.
std::vector<test_case> tick_character(const character& who);

}  // namespace rigcoat::conformance::wetness_ops
