#include <iostream>
#include <map>

#include "judge/respondent.hpp"
#include "judge/verdict.hpp"
#include "system/locations.hpp"

// The suite's judge for a caller that runs thousands of ports, so that each case is made once. It greets with
// the profiles' names, and answers two kinds of line:
//
//   a profile's name   "STAMP SCOPE REQUIREMENTS REQUEST" for each of its cases, and then an empty line
//   a port's reply     the first line of the fault, which is empty if the reply is allowed
namespace rigcoat::conformance {
namespace {

/// Changes when the golden does. A generated case has none, and its oracle is left until it is needed.
std::size_t stamp_of(const suite_case& one) {
    std::string text = one.known ? one.known->error : "";
    if (one.known) {
        for (const auto& entry : one.known->outputs)
            text += to_hex(entry.second.low) + to_hex(entry.second.high);
    }
    return std::hash<std::string>{}(text);
}

void list_cases(const std::string& profile_name, std::map<std::string, suite_case, std::less<>>& cases) {
    for (suite_case& one : load_cases({.profiles = {profile_name}}, vector_folder())) {
        std::cout << stamp_of(one) << (one.for_shaders() ? " shaders " : " host ");
        for (const std::string& id : one.source.requirements) std::cout << id << ',';
        std::cout << ' ' << request_line(one) << '\n';
        const std::string id = one.id;
        cases.insert_or_assign(id, std::move(one));
    }
}

std::string fault_in(const suite_case& one, const std::string& line) {
    reply answer;
    try {
        answer = parse_reply(line);
    } catch (const std::runtime_error& error) {
        return std::string("the reply is malformed: ") + error.what();
    }
    if (one.op->optional && answer.outcome == reply::kind::unsupported) return "";
    const std::string fault = find_fault(*one.op, one.source.inputs, one.expected(), answer);
    return fault.substr(0, fault.find('\n'));
}

void referee() {
    std::ios::sync_with_stdio(false);
    for (const profile& group : profiles()) std::cout << group.name << ' ';
    std::cout << '\n' << std::flush;
    std::map<std::string, suite_case, std::less<>> cases;
    for (std::string line; read_line(std::cin, line);) {
        if (const auto found = cases.find(first_word(line)); found != cases.end()) {
            std::cout << fault_in(found->second, line);
        } else {
            list_cases(line, cases);
        }
        std::cout << '\n' << std::flush;
    }
}

}  // namespace
}  // namespace rigcoat::conformance

int main() {
    try {
        rigcoat::conformance::referee();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "rigcoat-referee: " << error.what() << '\n';
        return 2;
    }
}
