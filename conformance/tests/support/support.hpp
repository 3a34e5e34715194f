#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif
#include <rapidcheck.h>

#include "tests/support/environment.hpp"

// What every test includes: Catch2 of either major version, RapidCheck, and a few helpers.
namespace rigcoat::conformance {

/// Matches a message that holds this text.
inline auto says(const std::string& text) {
#if __has_include(<catch2/catch_test_macros.hpp>)
    return Catch::Matchers::ContainsSubstring(text);
#else
    return Catch::Matchers::Contains(text);
#endif
}

/// Checks a RapidCheck property: a callable that draws its values with `*generator` and judges with
/// RC_ASSERT.
inline void holds(const std::function<void()>& property, int runs = 200) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    parameters.maxSuccess = runs;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    INFO(message.str());
    CHECK(result.is<rc::detail::SuccessResult>());
}

/// From `low` up to but not including `high`, over the whole range from the first run on.
template <class T>
T draw(T low, T high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high));
}

inline std::uint32_t draw_bits() {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
}

/// Any bit pattern, often an awkward one. RapidCheck's own floats hold no NaN, infinity or subnormal.
inline float draw_float_bits() {
    constexpr std::uint32_t awkward[] = {0,          0x80000000, 1,          0x007FFFFF, 0x00800000,
                                         0x3F800000, 0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00000};
    const std::size_t pick = draw<std::size_t>(0, 4 * std::size(awkward));
    return std::bit_cast<float>(pick < std::size(awkward) ? awkward[pick] : draw_bits());
}

}  // namespace rigcoat::conformance
