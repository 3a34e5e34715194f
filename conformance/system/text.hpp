#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

// Text as a person, a Windows shell or a console's log saved it.
namespace rigcoat::conformance {

/// A file's text with LF line ends and no byte-order mark. UTF-16 and UTF-32 become UTF-8, and other bytes
/// stay as they are. Throws as `read_file` does.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes = std::size_t{1} << 30);

/// Whether a line is sure to have more than `max_length` characters. It does not hold the file in memory.
bool has_longer_line(const std::filesystem::path& file, std::size_t max_length);

}  // namespace rigcoat::conformance
