#pragma once

#include <iostream>

#include "fuzz.hpp"
#include "judge/verdict.hpp"
#include "ports/reference/reference.hpp"

namespace rigcoat::fuzz {

/// Puts a request to the C++ reference, requires an answer that the operation's oracle allows, and returns
/// it.
inline conformance::reply against_oracle(const std::string& name, const conformance::buffers& inputs) {
    static const conformance::handlers port = conformance::reference_port();
    const conformance::operation& op = *conformance::find_operation(name);
    conformance::reply answer = port.at(name)(inputs);
    const std::string fault = find_fault(op, inputs, op.oracle(inputs), answer);
    if (!fault.empty()) std::cerr << name << ": " << fault << '\n';
    require(fault.empty());
    return answer;
}

}  // namespace rigcoat::fuzz
