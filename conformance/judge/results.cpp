#include "judge/results.hpp"

#include <algorithm>

#include "operations/operation.hpp"

namespace rigcoat::conformance {
namespace {

bool is_asked_of(const port_result& port, const operation& op) {
    return !(port.shaders_only && op.host_only);
}

bool stands(const port_result& port, const operation& op, standing state) {
    const auto found = port.operations.find(op.name);
    return found != port.operations.end() && found->second == state;
}

/// With `PROFILE.*` for all of a profile's.
std::vector<std::string> operations_that(const port_result& port, standing state) {
    std::vector<std::string> names;
    for (const profile& group : profiles()) {
        const std::size_t first = names.size();
        bool all = true;
        for (const operation& op : group.operations) {
            if (stands(port, op, state)) names.push_back(op.name);
            all = all && (stands(port, op, state) || !is_asked_of(port, op));
        }
        if (!all || names.size() == first) continue;
        names.resize(first);
        names.push_back(group.name + ".*");
    }
    return names;
}

}  // namespace

std::string tally::text() const {
    return std::to_string(passed) + " passed, " + std::to_string(failed) + " failed, " +
           std::to_string(skipped) + " skipped";
}

const char* name_of(standing state) {
    constexpr const char* names[] = {"conforms", "fails", "incomplete", "unclaimed"};
    return names[static_cast<int>(state)];
}

void port_result::add(const std::string& operation, standing shown) {
    standing& state = operations.emplace(operation, shown).first->second;
    if (state != shown)
        state = state == standing::fails || shown == standing::fails ? standing::fails : standing::incomplete;
}

std::vector<std::string> port_result::whole_profiles() const {
    std::vector<std::string> names;
    for (const profile& group : profiles()) {
        const auto conforms = [&](const operation& op) { return stands(*this, op, standing::conforms); };
        const auto will_do = [&](const operation& op) {
            return conforms(op) || !is_asked_of(*this, op) ||
                   (op.optional && stands(*this, op, standing::unclaimed));
        };
        if (std::ranges::any_of(group.operations, conforms) && std::ranges::all_of(group.operations, will_do))
            names.push_back(group.name);
    }
    return names;
}

std::string port_result::describe_operations() const {
    std::string text;
    for (const auto& [state, label] : {std::pair{standing::unclaimed, "  not claimed:     "},
                                       std::pair{standing::incomplete, "  not fully judged:"},
                                       std::pair{standing::fails, "  do not conform:  "},
                                       std::pair{standing::conforms, "  conform:         "}}) {
        const std::vector<std::string> names = operations_that(*this, state);
        if (!names.empty() || state == standing::conforms) text += wrapped_list(label, names) + "\n";
    }
    return text;
}

tally count_results(const std::vector<port_result>& ports) {
    tally counts;
    for (const port_result& port : ports) {
        for (const case_result& result : port.cases) counts.add(result.verdict, result.count);
    }
    return counts;
}

std::string wrapped_list(const std::string& label, const std::vector<std::string>& words) {
    constexpr std::size_t width = 100;
    std::string text = label;
    std::size_t column = label.size();
    for (const std::string& word : words) {
        if (column > label.size() && column + 1 + word.size() > width) {
            text += "\n" + std::string(label.size(), ' ');
            column = label.size();
        }
        text += " " + word;
        column += 1 + word.size();
    }
    return words.empty() ? text + " none" : text;
}

}  // namespace rigcoat::conformance
