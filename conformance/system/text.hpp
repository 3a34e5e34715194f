#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

// Text as a person, a Windows shell or a console's log saved it.
namespace rigcoat::conformance {

/// A file's text with LF line ends and no byte-order mark. UTF-16 and UTF-32 become UTF-8, and other bytes
/// stay as they are. Throws as `read_file` does, and for broken UTF-16 or UTF-32.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes = std::size_t{1} << 30);

/// The bytes of the UTF-8 character that the text starts with. It is 0 if that is broken, a control, or one
/// that cannot be seen, such as a byte-order mark or a space other than ASCII's.
std::size_t visible_letter_bytes(std::string_view text);

/// Whether a line is sure to have more than `max_length` characters. It does not hold the file in memory.
bool has_longer_line(const std::filesystem::path& file, std::size_t max_length);

}  // namespace rigcoat::conformance
