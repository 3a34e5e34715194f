#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace rigcoat::conformance {

struct requirement {
    std::string id;
    std::string page;
    /// Its Markdown, up to the next requirement or heading.
    std::string text;
};

/// The id that a text starts with, such as WEIGHTS-4, or nothing.
std::string requirement_at(std::string_view text);

/// The numbered requirements of every page in a folder.
std::vector<requirement> read_requirements(const std::filesystem::path& spec);

/// What its profile's page says of an operation under "Operations": its own section and those that this
/// names, or else its row of a table and the paragraphs that name it.
std::string read_operation_text(const std::filesystem::path& spec, const std::string& operation_name);

}  // namespace rigcoat::conformance
