#include "judge/requirements.hpp"

#include <set>
#include <sstream>

#include "system/text.hpp"

namespace rigcoat::conformance {
namespace {

/// The id of a line that starts as `**WEIGHTS-4**` does, else nothing.
std::string leading_id(const std::string& line) {
    if (!line.starts_with("**")) return "";
    const std::string id = line.substr(2, line.find("**", 2) - 2);
    const std::size_t dash = id.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const bool fits = dash != 0 && dash != std::string::npos && id[dash] == '-' && dash + 1 < id.size() &&
                      id.find_first_not_of("0123456789", dash + 1) == std::string::npos;
    return fits ? id : "";
}

}  // namespace

std::vector<requirement> read_requirements(const std::filesystem::path& spec) {
    std::set<std::filesystem::path> pages;
    for (const auto& entry : std::filesystem::directory_iterator(spec)) {
        if (entry.path().extension() == ".md") pages.insert(entry.path());
    }
    std::vector<requirement> all;
    for (const auto& page : pages) {
        std::istringstream lines(read_text_file(page));
        bool inside = false;
        for (std::string line; std::getline(lines, line);) {
            if (const std::string id = leading_id(line); !id.empty()) {
                all.push_back({id, page.filename().string(), ""});
                inside = true;
            }
            inside = inside && !line.starts_with("#");
            if (inside) all.back().text += line + "\n";
        }
    }
    for (requirement& one : all) one.text.erase(one.text.find_last_not_of('\n') + 1);
    return all;
}

}  // namespace rigcoat::conformance
