#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

// Whole files in and out. Failures throw a std::runtime_error that names the file and the cause.
namespace rigcoat::conformance {

/// Refuses a file larger than `max_bytes`, without reading it if its size is known.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes = std::size_t{1} << 30);

/// Replaces the file all at once, so that a failure leaves the old one whole. Follows links, and makes
/// missing folders. For a path that a user gave, call `write_output` instead.
void write_file(const std::filesystem::path& file, std::string_view contents);

/// Whether writing adds to a stream and so replaces nothing: a pipe, a terminal, /dev/null, or an open
/// descriptor such as /dev/stdout.
bool is_stream(const std::filesystem::path& file);

/// The file that `write_file` would replace or make: an absolute path with no link or ".." in it.
std::filesystem::path destination(const std::filesystem::path& file);

[[noreturn]] void cannot_write(const std::filesystem::path& file, const std::string& cause);

}  // namespace rigcoat::conformance
