#include "judge/reports.hpp"

#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "characters/character.hpp"

namespace rigcoat::conformance {
namespace {

nlohmann::json to_json(const tally& counts) {
    return {{"passed", counts.passed}, {"failed", counts.failed}, {"skipped", counts.skipped}};
}

/// Text for an XML attribute or element. Reports are ASCII, so any other byte is replaced.
std::string xml_text(std::string_view text) {
    std::string out;
    for (const char c : text) {
        if (std::string_view("<>&\"'\n").find(c) != std::string_view::npos) {
            out += "&#" + std::to_string(c) + ";";
        } else {
            out += c >= ' ' && c <= '~' ? c : '?';
        }
    }
    return out;
}

std::string xml_counts(const tally& counts) {
    return " tests=\"" + std::to_string(counts.passed + counts.failed + counts.skipped) + "\" failures=\"" +
           std::to_string(counts.failed) + "\" skipped=\"" + std::to_string(counts.skipped) + "\"";
}

void write_xml_case(std::ostream& xml, const case_result& result) {
    xml << "    <testcase classname=\"" << xml_text(result.profile) << "\" name=\"" << xml_text(result.id)
        << "\" time=\"" << result.seconds << "\">";
    if (result.verdict != outcome::passed) {
        const char* element = result.verdict == outcome::failed ? "failure" : "skipped";
        std::string details = result.message + "\nrequirements:";
        for (const std::string& id : result.requirements) details += " " + id;
        xml << '<' << element << " message=\"" << xml_text(details.substr(0, details.find('\n'))) << "\">"
            << xml_text(details) << "</" << element << '>';
    }
    xml << "</testcase>\n";
}

}  // namespace

tally count_results(const std::vector<case_result>& results) {
    tally counts;
    for (const case_result& result : results) counts.add(result.verdict);
    return counts;
}

std::string json_report(const std::vector<case_result>& results, const character* model) {
    constexpr const char* verdicts[] = {"passed", "failed", "skipped"};
    nlohmann::json report = to_json(count_results(results));
    report["cases"] = nlohmann::json::array();
    report["profiles"] = nlohmann::json::object();
    std::map<std::string, tally> by_profile;
    for (const case_result& result : results) {
        by_profile[result.profile].add(result.verdict);
        report["cases"].push_back({{"id", result.id},
                                   {"profile", result.profile},
                                   {"port", result.port},
                                   {"requirements", result.requirements},
                                   {"status", verdicts[static_cast<int>(result.verdict)]},
                                   {"message", result.message},
                                   {"seconds", result.seconds}});
    }
    for (const auto& [name, counts] : by_profile) report["profiles"][name] = to_json(counts);
    if (model != nullptr) {
        report["model"] = {{"name", model->name},
                           {"vertices", skinned_vertices(*model)},
                           {"triangles", skinned_triangles(*model)}};
    }
    return report.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string junit_report(const std::vector<case_result>& results) {
    std::ostringstream xml;
    xml << std::fixed << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"
        << xml_counts(count_results(results)) << ">\n";
    for (auto first = results.begin(); first != results.end();) {
        const auto last =
            std::find_if(first, results.end(), [&](const case_result& r) { return r.port != first->port; });
        xml << "  <testsuite name=\"" << xml_text(first->port) << '"'
            << xml_counts(count_results({first, last})) << ">\n";
        for (; first != last; ++first) write_xml_case(xml, *first);
        xml << "  </testsuite>\n";
    }
    xml << "</testsuites>\n";
    return xml.str();
}

}  // namespace rigcoat::conformance
