#pragma once

#include <string>

#include "operations/operation.hpp"
#include "protocol/port.hpp"

namespace rigcoat::conformance {

/// Empty if the answer is allowed. Otherwise some lines that give the first wrong element, the input that
/// goes with it, what came back and what is allowed.
std::string find_fault(const operation& op, const buffers& inputs, const expectation& expected,
                       const reply& answer);

/// The same for one output, without its input.
std::string find_fault(const field& output, const allowed& expected, const bytes& got);

/// The bytes of one element of a field.
std::size_t element_size(const field& of);

/// The bytes of each scalar in one element.
std::vector<std::size_t> scalar_sizes(const field& of);

/// A buffer's first elements as numbers.
std::string describe(const field& of, const bytes& data, std::size_t most_elements);

}  // namespace rigcoat::conformance
