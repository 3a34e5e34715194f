#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/buffers.hpp"
#include "system/outputs.hpp"

namespace rigcoat::conformance {

struct character;

/// 64-bit FNV-1a in hex, by which the next run knows a file for the report's own.
std::string file_digest(std::string_view contents);

/// The PNG file of `--overview`.
output_kind overview_kind();

/// Throws if a file that is no part of an earlier report is in the way of this character's report.
void check_report_paths(const character& who, const std::filesystem::path& folder,
                        const std::optional<std::string>& overview);

/// Replaces the report in the folder by these files, and touches nothing else. report.html and report.json
/// are among them, and report.json lists the rest under "files" and "digests". If it throws, the folder holds
/// what it held before.
///
/// Runs into one folder take turns, and an interrupt waits until the folder is whole. A run that is killed
/// outright may leave it without a report.json, never with a wrong one, and the next run puts it right.
void replace_report(const std::filesystem::path& folder, const std::map<std::string, bytes>& files);

}  // namespace rigcoat::conformance
