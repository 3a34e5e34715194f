#include "judge/reports.hpp"

#include <sstream>

#include <nlohmann/json.hpp>

#include "characters/character.hpp"

namespace rigcoat::conformance {
namespace {

nlohmann::json to_json(const tally& counts) {
    return {{"passed", counts.passed}, {"failed", counts.failed}, {"skipped", counts.skipped}};
}

const char* scope_of(const port_result& port) {
    return port.shaders_only ? "shaders" : "all";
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

/// JUnit counts entries, however many random cases one stands for.
void add_entries(tally& counts, const port_result& port) {
    for (const case_result& result : port.cases) counts.add(result.verdict);
}

void write_xml_standings(std::ostream& xml, const port_result& port) {
    const auto property = [&](const std::string& name, const std::string& value) {
        xml << "      <property name=\"" << name << "\" value=\"" << value << "\"/>\n";
    };
    std::string whole;
    for (const std::string& name : port.whole_profiles()) whole += (whole.empty() ? "" : ",") + name;
    xml << "    <properties>\n";
    property("scope", scope_of(port));
    property("whole_profiles", whole);
    for (const auto& [name, state] : port.operations) property(name, name_of(state));
    xml << "    </properties>\n";
}

}  // namespace

std::string json_report(const std::vector<port_result>& ports, const character* model,
                        std::optional<std::uint32_t> seed) {
    constexpr const char* verdicts[] = {"passed", "failed", "skipped"};
    nlohmann::json report = to_json(count_results(ports));
    report["cases"] = report["ports"] = nlohmann::json::array();
    report["profiles"] = nlohmann::json::object();
    std::map<std::string, tally> by_profile;
    for (const port_result& port : ports) {
        nlohmann::json operations = nlohmann::json::object();
        for (const auto& [name, state] : port.operations) operations[name] = name_of(state);
        report["ports"].push_back({{"name", port.name},
                                   {"scope", scope_of(port)},
                                   {"operations", operations},
                                   {"whole_profiles", port.whole_profiles()}});
        for (const case_result& result : port.cases) {
            by_profile[result.profile].add(result.verdict, result.count);
            report["cases"].push_back({{"id", result.id},
                                       {"profile", result.profile},
                                       {"port", port.name},
                                       {"requirements", result.requirements},
                                       {"status", verdicts[static_cast<int>(result.verdict)]},
                                       {"message", result.message},
                                       {"seconds", result.seconds}});
        }
    }
    for (const auto& [name, counts] : by_profile) report["profiles"][name] = to_json(counts);
    if (seed) report["seed"] = *seed;
    if (model != nullptr) {
        report["model"] = {{"name", model->name},
                           {"vertices", skinned_vertices(*model)},
                           {"triangles", skinned_triangles(*model)}};
    }
    return report.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string junit_report(const std::vector<port_result>& ports) {
    tally of_all;
    for (const port_result& port : ports) add_entries(of_all, port);
    std::ostringstream xml;
    xml << std::fixed << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" << xml_counts(of_all)
        << ">\n";
    for (const port_result& port : ports) {
        tally counts;
        add_entries(counts, port);
        xml << "  <testsuite name=\"" << xml_text(port.name) << '"' << xml_counts(counts) << ">\n";
        write_xml_standings(xml, port);
        for (const case_result& result : port.cases) write_xml_case(xml, result);
        xml << "  </testsuite>\n";
    }
    xml << "</testsuites>\n";
    return xml.str();
}

}  // namespace rigcoat::conformance
