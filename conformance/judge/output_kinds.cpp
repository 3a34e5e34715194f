#include "judge/output_kinds.hpp"

#include <algorithm>
#include <istream>
#include <limits>
#include <regex>

#include <nlohmann/json.hpp>

namespace rigcoat::conformance {
namespace {

/// More of a line than any of the patterns here needs.
constexpr std::size_t telling_bytes = 1024;

/// Whether every line starts with a match. Lines may be of any length.
bool all_lines_start(std::istream& in, const std::string& pattern) {
    const std::regex expected(pattern);
    for (char start[telling_bytes]; in.peek() != std::istream::traits_type::eof();) {
        if (!in.get(start, sizeof start) ||
            !std::regex_search(start, expected, std::regex_constants::match_continuous))
            return false;
        in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return !in.bad();
}

bool text_starts(std::istream& in, const std::string& pattern) {
    return std::regex_search(read_up_to(in, telling_bytes), std::regex(pattern),
                             std::regex_constants::match_continuous);
}

}  // namespace

output_kind requests_kind() {
    return {"a file of requests",
            [](std::istream& in) { return all_lines_start(in, R"((\w+\.\w+)/\S+ \1 \w+=)"); }};
}

output_kind json_report_kind() {
    return {"a JSON file of results", [](std::istream& in) {
                const auto report =
                    nlohmann::json::parse(read_up_to(in, std::size_t{16} << 20), nullptr, false);
                const auto keys = {"cases", "failed", "passed", "profiles", "skipped"};
                return std::ranges::all_of(keys, [&](const char* key) { return report.contains(key); }) &&
                       report.size() ==
                           keys.size() + report.count("model") + report.count("ports") + report.count("seed");
            }};
}

output_kind junit_report_kind() {
    // Other tools write JUnit files too, so every line must be as `junit_report` writes it.
    return {"a JUnit file", [](std::istream& in) {
                const std::string counts = R"( tests="\d+" failures="\d+" skipped="\d+">)";
                const std::string declaration = R"(<\?xml version="1.0" encoding="UTF-8"\?>)";
                if (!text_starts(in, declaration + "\r?\n<testsuites" + counts)) return false;
                in.clear();
                return all_lines_start(
                    in.seekg(0),
                    declaration + "|<testsuites" + counts + R"(|  <testsuite name="[^"]*")" + counts +
                        R"(|    </?properties>|      <property name="[\w.]+" value="[\w,]*"/>)" +
                        R"re(|    <testcase classname="(\w+)" name="\1\.\w+/| *</testsuites?>)re");
            }};
}

output_kind goldens_kind(const std::string& operation_name) {
    return {"a file of goldens", [operation_name](std::istream& in) {
                return text_starts(in, R"([^{]{0,3}\{\s*"cases":\s*\{[^"]*")" + operation_name + "/");
            }};
}

output_kind manifest_kind(const std::string& profile_name) {
    return {"a manifest", [profile_name](std::istream& in) {
                return text_starts(in, "(<{7}.*\r?\n)?" + profile_name + R"(\.\w+/\S+ [0-9a-f]{16}\b)");
            }};
}

}  // namespace rigcoat::conformance
