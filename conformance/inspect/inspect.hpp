#pragma once

#include <string>

namespace rigcoat::conformance {

struct inspect_arguments {
    std::string model;  ///< the mannequin if empty
    std::string out = "report";
};

/// Runs every feature on a character and writes the report. Returns the exit status.
int inspect_command(const inspect_arguments& arguments);

}  // namespace rigcoat::conformance
