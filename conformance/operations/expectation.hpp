#pragma once

#include <map>
#include <string>
#include <vector>

#include <rigcoat/core/status.hpp>

#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

/// Spec: NUM-4.
enum class acceptance : std::uint8_t { exact, bounded, either };

/// The unit of every float bound, 2⁻²⁴. One rounding in either direction costs two of them.
inline constexpr double float_unit = 0x1p-24;

/// A value in real arithmetic and how far a result may lie from it. An infinite tolerance allows any number.
struct bounded_value {
    double value = 0;
    double tolerance = 0;
};

/// What one output may be: each scalar from `low` to `high`, both in the output's own type.
struct allowed {
    acceptance rule = acceptance::exact;
    bytes low;
    bytes high;  ///< empty for an exact output

    friend bool operator==(const allowed&, const allowed&) = default;
};

/// What a port must answer: an error code, or these outputs.
struct expectation {
    std::string error;
    std::map<std::string, allowed> outputs;

    expectation() = default;
    expectation(errc code) : error(name_of(code)) {}

    expectation& exact(const std::string& name, buffer_value value);
    /// For f32 outputs, one entry a scalar. Adds the underflow term of NUM-5.
    expectation& bounded(const std::string& name, const std::vector<bounded_value>& values);
    expectation& either(const std::string& name, buffer_value low, buffer_value high);

    friend bool operator==(const expectation&, const expectation&) = default;
};

}  // namespace rigcoat::conformance
