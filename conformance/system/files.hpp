#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

// Whole files in and out. Failures throw a std::runtime_error that names the file and the cause.
namespace rigcoat::conformance {

/// Refuses a file larger than `max_bytes`, without reading it if its size is known.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes = std::size_t{1} << 30);

/// The same for text that a person or a Windows shell saved: drops a byte-order mark, and narrows UTF-16, in
/// which anything but ASCII becomes '?'.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes = std::size_t{1} << 30);

/// Replaces the file all at once, so that a failure leaves the old one whole. Makes missing folders.
void write_file(const std::filesystem::path& file, std::string_view contents);

}  // namespace rigcoat::conformance
