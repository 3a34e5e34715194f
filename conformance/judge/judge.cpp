#include "judge/judge.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "judge/revision_messages.hpp"
#include "judge/verdict.hpp"
#include "protocol/revisions.hpp"
#include "system/progress.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance {
namespace {

/// Adds the case's profile to `outdated` if the port is too old to be asked, and that is not a known failure.
void decide(case_result& result, respondent& port, const suite_case& one, const judge_options& options,
            std::set<std::string>& outdated) {
    const auto& claimed = port.hello().profiles;
    const auto settle = [&](outcome verdict, const std::string& message) {
        result.verdict = verdict;
        result.message = message;
    };
    if (std::find(claimed.begin(), claimed.end(), one.profile) == claimed.end()) {
        return settle(outcome::skipped, "the port does not claim this profile");
    }
    const bool known = std::any_of(options.known_failures.begin(), options.known_failures.end(),
                                   [&](const std::string& glob) { return matches_glob(glob, one.id); });
    if (const unsigned changed = latest_revision(one.op->name);
        changed > port.hello().revision(one.profile)) {
        if (!known) outdated.insert(one.profile);
        return settle(outcome::skipped, "the operation changed in revision " + std::to_string(changed));
    }
    std::string fault;
    try {
        const reply answer = port.ask(one);
        if (one.op->optional && answer.outcome == reply::kind::unsupported) {
            return settle(outcome::skipped, "the port leaves out this optional operation");
        }
        fault = find_fault(*one.op, one.source.inputs, one.expected(), answer);
    } catch (const no_reply& error) {
        fault = error.what();
    }
    result.answered = true;
    if (known && fault.empty())
        return settle(outcome::failed, "it is listed as a known failure, but it passes");
    if (known) return settle(outcome::skipped, "known failure: " + fault);
    settle(fault.empty() ? outcome::passed : outcome::failed, fault);
}

void print_failure(const case_result& result, const judge_options& options, std::ostream& out) {
    out << "FAIL " << result.id << '\n';
    std::istringstream lines(result.message);
    for (std::string line; std::getline(lines, line);) out << "    " << line << '\n';
    out << "    breaks  ";
    for (const std::string& id : result.requirements) out << ' ' << id;
    if (options.rerun) out << "\n    rerun    " << options.rerun(result.id);
    out << '\n' << std::flush;
}

}  // namespace

std::string tally::text() const {
    return std::to_string(passed) + " passed, " + std::to_string(failed) + " failed, " +
           std::to_string(skipped) + " skipped";
}

std::vector<std::string> read_known_failures(const std::filesystem::path& file) {
    std::vector<std::string> globs;
    std::istringstream lines(read_text_file(file, std::size_t{16} << 20));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        for (std::string word; words >> word;) globs.push_back(word);
    }
    return globs;
}

std::vector<case_result> judge_port(respondent& port, const std::vector<suite_case>& cases,
                                    const judge_options& options, std::ostream& out) {
    out << port.hello().name << '\n' << std::flush;
    std::vector<case_result> results;
    progress_meter progress;
    tally of_profile;
    std::set<std::string> outdated;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const suite_case& one = cases[i];
        progress.report(one.id, static_cast<double>(i) / static_cast<double>(cases.size()));
        if (!port.hello().shaders_only || one.for_shaders()) {
            const auto began = std::chrono::steady_clock::now();
            case_result& result = results.emplace_back(
                case_result{one.id, one.profile, port.hello().name, one.source.requirements});
            decide(result, port, one, options, outdated);
            result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
            of_profile.add(result.verdict);
            if (result.verdict == outcome::failed) print_failure(result, options, out);
        }
        if (i + 1 == cases.size() || cases[i + 1].profile != one.profile) {
            out << "  " << std::left << std::setw(8) << one.profile << " - " << of_profile.text() << '\n'
                << std::flush;
            of_profile = {};
        }
    }
    if (!outdated.empty())
        print_failure(results.emplace_back(outdated_port_failure(port.hello(), outdated)), {}, out);
    return results;
}

}  // namespace rigcoat::conformance
