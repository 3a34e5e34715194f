#pragma once

#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

/// Everything that `inspect` writes, gathered before anything is written. Each feature has an
/// `add_to_report`.
struct report {
    nlohmann::json figures;              ///< report.json
    std::map<std::string, bytes> files;  ///< by name
    std::vector<std::string> summary;    ///< a line for each feature, for the terminal
};

/// A number with a fixed count of decimals, for a summary.
std::string decimal(double value, int places);

/// "12,345".
std::string grouped(std::size_t count);

/// "0.0123 mm", "12.3 mm" or "1234 mm": three figures, down to a tenth of a micrometre.
std::string millimetres(double mm);

}  // namespace rigcoat::conformance
