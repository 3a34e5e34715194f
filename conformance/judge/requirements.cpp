#include "judge/requirements.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "system/text.hpp"

namespace rigcoat::conformance {
namespace {

std::set<std::filesystem::path> pages_of(const std::filesystem::path& spec) {
    std::set<std::filesystem::path> pages;
    for (const auto& entry : std::filesystem::directory_iterator(spec)) {
        if (entry.path().extension() == ".md") pages.insert(entry.path());
    }
    return pages;
}

std::vector<std::string> split_at(const std::string& text, const std::string& separator) {
    std::vector<std::string> parts;
    for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + separator.size())
        parts.push_back(text.substr(at, text.find(separator, at) - at));
    return parts;
}

bool mentions(const std::string& text, const std::string& name) {
    return text.find("`" + name + "`") != std::string::npos;
}

/// The cells of the row that starts with the name, each after its column's title.
std::string row_of(const std::string& table, const std::string& name) {
    const std::vector<std::string> rows = split_at(table, "\n"), titles = split_at(rows[0], "|");
    std::string text;
    for (const std::string& row : rows) {
        const std::vector<std::string> cells = split_at(row, "|");
        if (cells.size() != titles.size() || cells.size() < 2 || !mentions(cells[1], name)) continue;
        for (std::size_t i = 2; i + 1 < cells.size(); ++i) {
            if (cells[i] != " ") text += titles[i].substr(1, titles[i].size() - 2) + ":" + cells[i] + "\n";
        }
    }
    return text.empty() ? "" : text + "\n";
}

std::string text_about(const std::string& operations_section, const std::string& name) {
    const std::vector<std::string> sections = split_at(operations_section, "\n### ");
    const auto heading = [](const std::string& section) { return section.substr(0, section.find('\n')); };
    const auto own = std::find_if(sections.begin() + 1, sections.end(), [&](const std::string& section) {
        return mentions(heading(section), name);
    });
    std::string text;
    if (own != sections.end()) {
        text = *own + "\n";
        for (auto other = sections.begin() + 1; other != sections.end(); ++other) {
            const std::vector<std::string> names = split_at(heading(*other), "`");
            if (other != own && names.size() > 1 && mentions(*own, names[1])) text += *other + "\n";
        }
        return text;
    }
    for (const std::string& paragraph : split_at(sections[0], "\n\n")) {
        if (mentions(paragraph, name))
            text += paragraph.starts_with("|") ? row_of(paragraph, name) : paragraph + "\n\n";
    }
    return text;
}

}  // namespace

std::string requirement_at(std::string_view text) {
    const std::size_t dash = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (dash == 0 || dash == std::string_view::npos || text[dash] != '-') return "";
    const std::string_view id = text.substr(0, text.find_first_not_of("0123456789", dash + 1));
    return id.size() > dash + 1 ? std::string(id) : "";
}

std::vector<requirement> read_requirements(const std::filesystem::path& spec) {
    std::vector<requirement> all;
    for (const auto& page : pages_of(spec)) {
        std::istringstream lines(read_text_file(page));
        bool inside = false;
        for (std::string line; std::getline(lines, line);) {
            const std::string id = line.starts_with("**") ? requirement_at(line.substr(2)) : "";
            if (!id.empty() && line.starts_with("**" + id + "**")) {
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

std::string read_operation_text(const std::filesystem::path& spec, const std::string& operation_name) {
    const auto page = spec / (operation_name.substr(0, operation_name.find('.')) + ".md");
    std::string text;
    for (const std::string& section : split_at(read_text_file(page), "\n## ")) {
        if (section.starts_with("Operations")) text += text_about(section, operation_name);
    }
    return text.erase(text.find_last_not_of('\n') + 1);
}

}  // namespace rigcoat::conformance
