#pragma once

#include <optional>
#include <string>

#include <rigcoat/weld/rule.hpp>

#include "characters/assemble.hpp"

namespace rigcoat::conformance {

struct inspect_arguments {
    assembly avatar{};
    bool rest_is_bind = false;
    std::optional<std::string> clip{};  ///< the avatar stands in the weather as this has it at `time`
    double time = 0;
    bool loop = false;  ///< the clip plays while it snows
    double snow_seconds = 240;
    double map_age = 0;  ///< the map and its snow are from this many seconds before `time`
    weld_options weld{};

    std::string out = "report";
    std::optional<std::string> overview{};  ///< a PNG file for the strip at the top of the page
    std::string device{};
    bool no_pictures = false;
};

/// Runs every feature on a character and writes the report. Returns the exit status.
int inspect_command(const inspect_arguments& arguments);

}  // namespace rigcoat::conformance
