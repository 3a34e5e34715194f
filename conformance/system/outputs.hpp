#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

// A command replaces only an earlier output of the same kind, so that a slip on the command line loses
// nothing.
namespace rigcoat::conformance {

struct output_kind {
    /// Completes "it is not ...", as in "a file of requests".
    std::string description;
    /// Whether some release wrote these contents.
    std::function<bool(std::istream& contents)> recognises;
};

/// Whether the path leads to a regular file of this kind.
bool is_output(const std::filesystem::path& file, const output_kind& kind);

/// Throws unless the path is free, a stream, an empty file or an output of this kind. Call it before slow
/// work.
void check_output(const std::filesystem::path& file, const output_kind& kind);

/// Throws if something that is not a folder has this path, or the path of a folder above it.
void check_output_folder(const std::filesystem::path& folder);

/// `check_output`, then `write_file`.
void write_output(const std::filesystem::path& file, const output_kind& kind, std::string_view contents);

/// Throws the refusal of `check_output`.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& file, const std::string& description);

/// Reads up to `count` bytes.
std::string read_up_to(std::istream& in, std::size_t count);

/// PNG files that are encoded exactly as the suite encodes them, and have a size that `fits`.
output_kind picture_kind(std::string description,
                         std::function<bool(std::uint32_t width, std::uint32_t height)> fits);

}  // namespace rigcoat::conformance
