#include <algorithm>
#include <iostream>

#include "cli/chosen_cases.hpp"
#include "judge/goldens.hpp"
#include "judge/requirements.hpp"
#include "judge/verdict.hpp"
#include "protocol/protocol.hpp"
#include "protocol/revisions.hpp"
#include "system/locations.hpp"

namespace rigcoat::conformance {
namespace {

constexpr std::size_t elements_shown = 8;

bool cites(const suite_case& one, const std::string& id) {
    return std::count(one.source.requirements.begin(), one.source.requirements.end(), id) != 0;
}

void explain_requirement(const requirement& rule, const std::vector<suite_case>& cases) {
    std::cout << rule.text << "\n\nFrom " << rule.page << ".\n";
    const auto citing =
        std::count_if(cases.begin(), cases.end(), [&](const suite_case& one) { return cites(one, rule.id); });
    std::cout << (citing == 0 ? "The project's tests check it; no case does.\n" : "Cases:\n");
    for (const suite_case& one : cases) {
        if (cites(one, rule.id)) std::cout << "  " << one.id << '\n';
    }
}

void explain_case(const suite_case& one, const std::vector<requirement>& rules) {
    std::cout << one.id << "\n\n";
    for (const field& input : one.op->inputs) {
        std::cout << "input  " << input.name << " (" << input.layout
                  << "): " << describe(input, one.source.inputs.raw(input.name), elements_shown) << '\n';
    }
    if (!one.expected().error.empty()) std::cout << "error  " << one.expected().error << '\n';
    for (const field& output : one.op->outputs) {
        if (!one.expected().error.empty()) break;
        const allowed& band = one.expected().outputs.at(output.name);
        const bool exact = band.rule == acceptance::exact;
        std::cout << "output " << output.name << " (" << output.layout << (exact ? "): exactly " : "): from ")
                  << describe(output, band.low, elements_shown) << '\n';
        if (!exact) std::cout << "       to " << describe(output, band.high, elements_shown) << '\n';
    }
    for (const requirement& rule : rules) {
        if (cites(one, rule.id)) std::cout << '\n' << rule.text << '\n';
    }
}

void print_rules(const std::vector<std::string>& ids, const std::vector<requirement>& rules) {
    for (const std::string& id : ids) {
        const auto rule = std::ranges::find(rules, id, &requirement::id);
        if (rule != rules.end()) std::cout << '\n' << rule->text << '\n';
    }
}

/// An output's class (NUM-4) is the loosest that any case gives it.
acceptance class_of(const field& output, const std::vector<suite_case>& cases) {
    acceptance loosest = acceptance::exact;
    for (const suite_case& one : cases) {
        if (one.expected().error.empty())
            loosest = std::max(loosest, one.expected().outputs.at(output.name).rule);
    }
    return loosest;
}

void explain_operation(const operation& op, const std::vector<suite_case>& cases,
                       const std::vector<requirement>& rules) {
    constexpr const char* classes[] = {"exact", "bounded", "within a band of integers"};
    std::cout << op.name << (op.host_only ? ", not asked of shaders" : "")
              << (op.optional ? ", optional" : "") << ", as of revision " << latest_revision(op.name)
              << "\n\n";
    for (const field& input : op.inputs)
        std::cout << "input  " << input.name << " (" << input.layout << ")\n";
    for (const field& output : op.outputs)
        std::cout << "output " << output.name << " (" << output.layout
                  << "): " << classes[static_cast<int>(class_of(output, cases))] << '\n';
    std::map<std::string, std::string> examples;
    for (const suite_case& one : cases) {
        if (!one.expected().error.empty()) examples.emplace(one.expected().error, one.id);
    }
    for (const auto& [code, id] : examples) std::cout << "error  " << code << ", as in " << id << '\n';
    if (examples.empty()) std::cout << "It has no errors.\n";

    std::cout << "\nFrom " << profile_of(op.name) << ".md:\n\n"
              << read_operation_text(spec_folder(), op.name) << '\n';
    if (!op.error_rules.empty()) std::cout << "\nErrors:\n";
    print_rules(op.error_rules, rules);
    if (!op.bound_rules.empty()) std::cout << "\nBounds:\n";
    print_rules(op.bound_rules, rules);
    std::cout << "\nCases:\n";
    for (const suite_case& one : cases) std::cout << "  " << one.id << '\n';
}

}  // namespace

int list_command(const case_arguments& arguments, bool requirements) {
    const chosen_cases chosen(arguments);
    if (chosen.cases.empty()) throw std::runtime_error("no case matches the selection");
    if (requirements) {
        for (const requirement& rule : read_requirements(spec_folder())) {
            const auto citing = std::count_if(chosen.cases.begin(), chosen.cases.end(),
                                              [&](const suite_case& one) { return cites(one, rule.id); });
            std::cout << rule.id << ' ' << rule.page << ' ' << citing << " cases\n";
        }
        return exit_passed;
    }
    for (const suite_case& one : chosen.cases) {
        std::cout << one.id;
        for (const std::string& id : one.source.requirements) std::cout << ' ' << id;
        std::cout << '\n';
    }
    return exit_passed;
}

int explain_command(const std::string& id, const case_arguments& arguments) {
    const operation* op = find_operation(id);
    case_arguments narrowed = arguments;
    if (op != nullptr) narrowed.filters = {id + "/*"};
    if (id.find('/') != std::string::npos) narrowed.filters = {id};
    const chosen_cases chosen(narrowed);
    const std::vector<requirement> rules = read_requirements(spec_folder());
    std::string upper = id;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;

    const auto rule =
        std::find_if(rules.begin(), rules.end(), [&](const requirement& r) { return r.id == upper; });
    const auto one = std::find_if(chosen.cases.begin(), chosen.cases.end(),
                                  [&](const suite_case& c) { return c.id == id; });
    if (rule != rules.end()) {
        explain_requirement(*rule, chosen.cases);
    } else if (one != chosen.cases.end()) {
        explain_case(*one, rules);
    } else if (op != nullptr) {
        explain_operation(*op, chosen.cases, rules);
    } else {
        throw std::runtime_error(
            excerpt(id) +
            " is no case, operation or requirement; `list` and `list --requirements` show them");
    }
    return exit_passed;
}

int goldens_command(const case_arguments& arguments, bool write) {
    const auto vectors = chosen_vectors(arguments);
    const auto differing = regenerate_goldens(arguments.profiles, vectors, write);
    for (const auto& file : differing)
        std::cout << (write ? "wrote " : "out of date: ") << file.string() << '\n';
    if (!write && !differing.empty()) return exit_failed;
    std::cout << "the goldens match their oracles\n";
    return exit_passed;
}

}  // namespace rigcoat::conformance
