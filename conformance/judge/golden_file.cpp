#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>
#include <rigcoat/core/version.hpp>

#include "judge/goldens.hpp"
#include "judge/verdict.hpp"
#include "protocol/protocol.hpp"

namespace rigcoat::conformance {
namespace {

using nlohmann::json;

constexpr std::array<const char*, 3> class_names{"exact", "bounded", "either"};

json layouts_of(const std::vector<field>& fields) {
    json all = json::object();
    for (const field& one : fields) all[one.name] = one.layout;
    return all;
}

bytes hex_at(const json& object, const std::string& key, const field& of) {
    bytes data = from_hex(object.at(key).get_ref<const std::string&>());
    if (data.size() % element_size(of) != 0) throw std::runtime_error(of.name + " ends inside an element");
    return data;
}

allowed parse_allowed(const json& entry, const field& output) {
    const auto* name =
        std::find(class_names.begin(), class_names.end(), entry.at("class").get<std::string>());
    if (name == class_names.end()) throw std::runtime_error(output.name + " has an unknown class");
    const auto rule = static_cast<acceptance>(name - class_names.begin());
    if (rule == acceptance::exact) return {rule, hex_at(entry, "bytes", output), {}};
    allowed band{rule, hex_at(entry, "low", output), hex_at(entry, "high", output)};
    if (band.low.size() != band.high.size()) throw std::runtime_error(output.name + " has uneven bounds");
    return band;
}

golden parse_golden(const operation& op, const json& entry) {
    golden one;
    one.requirements = entry.at("requirements").get<std::vector<std::string>>();
    for (const field& input : op.inputs)
        one.inputs.set(input.name, hex_at(entry.at("inputs"), input.name, input));
    if (entry.contains("error")) {
        one.expected.error = entry.at("error").get<std::string>();
        if (one.expected.error.empty()) throw std::runtime_error("an error needs a code");
        return one;
    }
    for (const field& output : op.outputs) {
        one.expected.outputs[output.name] = parse_allowed(entry.at("outputs").at(output.name), output);
    }
    return one;
}

}  // namespace

std::string format_goldens(const operation& op, const std::map<std::string, golden>& cases) {
    json file{{"format", format_version},
              {"operation", op.name},
              {"cases", json::object()},
              {"layouts", {{"inputs", layouts_of(op.inputs)}, {"outputs", layouts_of(op.outputs)}}}};
    for (const auto& [id, one] : cases) {
        json& entry = file["cases"][id] = {{"requirements", one.requirements}, {"inputs", json::object()}};
        for (const auto& [name, data] : one.inputs) entry["inputs"][name] = to_hex(data);
        if (!one.expected.error.empty()) entry["error"] = one.expected.error;
        for (const auto& [name, band] : one.expected.outputs) {
            json& output =
                entry["outputs"][name] = {{"class", class_names[static_cast<std::size_t>(band.rule)]}};
            output[band.rule == acceptance::exact ? "bytes" : "low"] = to_hex(band.low);
            if (band.rule != acceptance::exact) output["high"] = to_hex(band.high);
        }
    }
    return file.dump(1) + "\n";
}

std::map<std::string, golden> parse_goldens(const operation& op, std::string_view text) {
    try {
        const json file = json::parse(text, [](int depth, json::parse_event_t /*event*/, json& /*value*/) {
            if (depth > 16) throw std::runtime_error("it is nested deeper than the limit of 16");
            return true;
        });
        if (file.at("format") != format_version) throw std::runtime_error("it has another format version");
        if (file.at("operation") != op.name) throw std::runtime_error("it is for another operation");
        std::map<std::string, golden> cases;
        for (const auto& [id, entry] : file.at("cases").get_ref<const json::object_t&>())
            cases[id] = parse_golden(op, entry);
        return cases;
    } catch (const json::exception& error) {
        throw std::runtime_error(error.what());
    }
}

}  // namespace rigcoat::conformance
