#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rigcoat::conformance {

struct requirement {
    std::string id;
    std::string page;
    /// Its Markdown, up to the next requirement or heading.
    std::string text;
};

/// The numbered requirements of every page in a folder.
std::vector<requirement> read_requirements(const std::filesystem::path& spec);

}  // namespace rigcoat::conformance
