#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

/// Puts these files in the folder, and removes those that the report.json which was there lists under
/// "files". Nothing else is touched. If it throws, the folder holds what it held before.
void replace_report(const std::filesystem::path& folder, const std::map<std::string, bytes>& files);

}  // namespace rigcoat::conformance
