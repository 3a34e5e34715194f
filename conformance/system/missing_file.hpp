#pragma once

#include <stdexcept>

namespace rigcoat::conformance {

/// What `read_file` throws if there is no such file.
struct missing_file : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace rigcoat::conformance
