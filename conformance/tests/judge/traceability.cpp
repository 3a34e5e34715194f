#include <cctype>
#include <set>

#include "build_config.hpp"
#include "judge/cases.hpp"
#include "judge/requirements.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Every `PREFIX-number` in a text, for the prefixes given. With `tags_only`, just those in square brackets.
std::set<std::string> ids_in(const std::string& text, const std::set<std::string>& prefixes, bool tags_only) {
    std::set<std::string> ids;
    for (const std::string& prefix : prefixes) {
        for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
            const std::size_t end =
                std::min(text.find_first_not_of("0123456789", at + prefix.size()), text.size());
            const char before = at == 0 ? ' ' : text[at - 1];
            if (end == at + prefix.size() || std::isalpha(static_cast<unsigned char>(before)) != 0) continue;
            if (!tags_only || (before == '[' && text[end] == ']')) ids.insert(text.substr(at, end - at));
        }
    }
    return ids;
}

TEST_CASE("every requirement has a case or a test, and every one that is cited exists") {
    std::set<std::string> defined, prefixes, checked;
    for (const requirement& rule : read_requirements(spec_folder())) {
        INFO(rule.id << " is defined twice");
        CHECK(defined.insert(rule.id).second);
        prefixes.insert(rule.id.substr(0, rule.id.find('-') + 1));
    }
    REQUIRE(defined.size() > 100);

    const auto all_exist = [&](const auto& cited, const std::string& where) {
        for (const std::string& id : cited) {
            INFO(where << " cites " << id);
            CHECK(defined.contains(id));
        }
    };
    for (const suite_case& one : define_cases({})) {
        all_exist(one.source.requirements, one.id);
        checked.insert(one.source.requirements.begin(), one.source.requirements.end());
    }
    const std::set<std::string> texts{".hpp",  ".cpp", ".glsl", ".comp", ".vert",
                                      ".frag", ".md",  ".py",   ".hlsli"};
    for (const char* folder : {"include", "reference_shaders", "conformance", "docs", "bench", "fuzz"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(
                 std::filesystem::path(RIGCOAT_SOURCE_DIR) / folder)) {
            if (!texts.contains(entry.path().extension().string())) continue;
            const std::string text = read_file(entry.path());
            all_exist(ids_in(text, prefixes, false), entry.path().string());
            if (text.find("TEST_CASE") != std::string::npos) checked.merge(ids_in(text, prefixes, true));
        }
    }
    for (const std::string& id : defined) {
        INFO(id << " has neither a case nor a test");
        CHECK(checked.contains(id));
    }
}

TEST_CASE("the README's example is the one that is compiled") {
    const std::string readme = read_file(RIGCOAT_SOURCE_DIR "/README.md");
    const std::size_t first = readme.find("```cpp\n") + 7;
    std::istringstream lines(readme.substr(first, readme.find("```", first) - first));
    std::string indented;
    for (std::string line; std::getline(lines, line);) indented += (line.empty() ? "" : "    ") + line + "\n";
    CHECK(indented.size() > 100);
    CHECK_THAT(read_file(RIGCOAT_SOURCE_DIR "/docs/examples/readme.cpp"), says(indented));
}

}  // namespace
}  // namespace rigcoat::conformance
