#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <rigcoat/core/status.hpp>

// The library's failures as the suite's exceptions.
namespace rigcoat::conformance {

/// The message is the library's, after `prefix`.
inline void throw_if_failed(const status& done, const std::string& prefix = "") {
    if (!done) throw std::runtime_error(prefix + done.message);
}

template <class T>
T value_or_throw(result<T> outcome, const std::string& prefix = "") {
    throw_if_failed(outcome.error(), prefix);
    return *std::move(outcome);
}

}  // namespace rigcoat::conformance
