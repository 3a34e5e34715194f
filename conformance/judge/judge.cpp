#include "judge/judge.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "judge/claims.hpp"
#include "judge/requirements.hpp"
#include "judge/revision_messages.hpp"
#include "judge/verdict.hpp"
#include "protocol/revisions.hpp"
#include "system/progress.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance {

std::vector<std::string> read_known_failures(const std::filesystem::path& file) {
    std::vector<std::string> globs;
    std::istringstream lines(read_text_file(file, std::size_t{16} << 20));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        for (std::string word; words >> word;) globs.push_back(word);
    }
    return globs;
}

bool judge_options::is_known_failure(const std::string& id) const {
    return std::ranges::any_of(known_failures,
                               [&](const std::string& glob) { return matches_glob(glob, id); });
}

examination::examination(respondent& port, const judge_options& options, std::ostream& out)
    : port_(port), options_(options), out_(out), result_{port.hello().name, port.hello().shaders_only} {
    out << port.hello().name << '\n' << std::flush;
}

case_result& examination::settle(const suite_case& one, outcome verdict, standing shown,
                                 const std::string& message) {
    result_.add(one.op->name, shown);
    if (one.with_all_others) seen_whole_.insert(one.op->name);
    return result_.cases.emplace_back(
        case_result{one.id, one.profile, one.source.requirements, verdict, message});
}

bool examination::skips(const suite_case& one) {
    const auto skip = [&](standing shown, const std::string& message) {
        settle(one, outcome::skipped, shown, message);
        return true;
    };
    switch (claim_on(port_.hello(), *one.op)) {
        case claim::not_made:
            return skip(standing::unclaimed, port_.hello().operations
                                                 ? "the port does not claim this operation"
                                                 : "the port does not claim this profile");
        case claim::added_later:
            return skip(standing::unclaimed, "the operation was added in revision " +
                                                 std::to_string(first_revision(one.op->name)));
        case claim::outdated:
            if (!options_.is_known_failure(one.id)) outdated_.insert(one.profile);
            return skip(standing::incomplete,
                        "the operation changed in revision " + std::to_string(latest_revision(one.op->name)));
        case claim::made:
            break;
    }
    const auto reason = given_up_.find(given_up_.contains(nullptr) ? nullptr : one.op);
    if (reason == given_up_.end()) return false;
    record_repeat(one, slips_.at(reason->second), "not asked, after the slip in ");
    return true;
}

attempt examination::ask(const suite_case& one) {
    const expectation& expected = one.expected();
    const auto began = std::chrono::steady_clock::now();
    attempt made;
    try {
        const reply answer = port_.ask(one);
        made.fault = find_fault(*one.op, one.source.inputs, expected, answer);
        if (!made.fault.empty()) check_for_slips(one, answer);
        if (answer.outcome == reply::kind::error && first_word(answer.error) == failure_code) {
            const std::string cause = printable(answer.error.substr(failure_code.size()), 2000);
            made.fault = "the port reports:" + (cause.empty() ? " see its log" : cause);
            made.cited = requirement_at(first_word(cause));
            if (made.cited.empty() && !replied_.contains(one.op))
                throw slip(slip::kind::reply, "PORT-3", made.fault.substr(0, 120), made.fault);
        }
        replied_.insert(one.op);
    } catch (const slip& error) {
        made.fault = error.what();
        made.slipped = error;
    }
    made.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    return made;
}

void examination::record(const suite_case& one, const attempt& made, std::size_t count) {
    const bool missing = made.slipped && made.slipped->how == slip::kind::missing;
    if (missing && !options_.unclaiming.empty() && (one.op->optional || !is_original(one.op->name))) {
        absent_.insert(one.op->name + ": " + made.fault);
        settle(one, outcome::skipped, standing::unclaimed, made.fault);
        return;
    }
    if (missing && one.op->optional) {
        settle(one, outcome::skipped, standing::unclaimed, "the port leaves out this optional operation");
        return;
    }
    result_.answered = true;
    const bool known = options_.is_known_failure(one.id);
    if (known && !made.fault.empty()) {
        settle(one, outcome::skipped, standing::fails, "known failure: " + made.fault);
    } else if (made.slipped) {
        record_slip(one, *made.slipped);
    } else if (made.fault.empty() && !known) {
        settle(one, outcome::passed, one.with_all_others ? standing::conforms : standing::incomplete, "")
            .count = count;
    } else {
        case_result& result = settle(one, outcome::failed, standing::fails,
                                     known ? "it is listed as a known failure, but it passes" : made.fault);
        if (!made.cited.empty()) {
            std::erase(result.requirements, made.cited);
            result.requirements.insert(result.requirements.begin(), made.cited);
        }
        print_failure(result, true);
    }
    result_.cases.back().seconds = made.seconds;
}

void examination::record_slip(const suite_case& one, const slip& made) {
    const auto [entry, is_new] = slips_.emplace(made.cause, repeated_slip{made, result_.cases.size()});
    if (is_new) {
        entry->second.operations.push_back(one.op->name);
        settle(one, outcome::failed, standing::fails, made.what()).requirements = {made.requirement};
    } else {
        record_repeat(one, entry->second, "the same slip as in ");
        result_.add(one.op->name, standing::fails);
    }
    // A restart is slow, and a time-out slower, so what has never worked is not tried for long.
    if (made.how == slip::kind::reply || made.how == slip::kind::missing) return;
    if (!is_new && !replied_.contains(one.op)) given_up_[one.op] = made.cause;
    if (replied_.empty() && (made.how == slip::kind::held_back ||
                             (made.how == slip::kind::timed_out && entry->second.operations.size() > 1)))
        given_up_[nullptr] = made.cause;
}

void examination::record_repeat(const suite_case& one, repeated_slip& earlier, const std::string& message) {
    ++earlier.others;
    if (std::ranges::count(earlier.operations, one.op->name) == 0) earlier.operations.push_back(one.op->name);
    settle(one, outcome::skipped, standing::incomplete, message + result_.cases[earlier.result].id);
}

std::string examination::describe(const repeated_slip& slips) const {
    const std::string advice =
        options_.unclaiming.empty()
            ? "\nto claim only what the port has, list that in its greeting, as operations=NAME,NAME"
            : "\nto judge only what there is, choose it with --profile or --filter";
    std::string message = slips.first.what();
    if (slips.first.how == slip::kind::missing)
        return wrapped_list("missing operations:", slips.operations) + "\n" + slips.operations[0] + ": " +
               message + advice;
    if (slips.others == 0) return message;
    // A port often dies of an operation that it does not know.
    const bool may_lack = slips.first.how == slip::kind::restart && slips.first.requirement == "PORT-5" &&
                          !replied_.empty() && !replied_.contains(find_operation(slips.operations.back()));
    return message + "\nmore cases that are skipped for the same reason: " + std::to_string(slips.others) +
           "\n" + wrapped_list("in      ", slips.operations) + (may_lack ? advice : "");
}

void examination::print_failure(const case_result& result, bool with_rerun) const {
    out_ << "FAIL " << result.id << '\n';
    std::istringstream lines(result.message);
    for (std::string line; std::getline(lines, line);) out_ << "    " << line << '\n';
    if (!result.requirements.empty()) out_ << wrapped_list("    breaks  ", result.requirements) << '\n';
    if (with_rerun && options_.rerun) out_ << "    rerun    " << options_.rerun(result.id) << '\n';
    out_ << std::flush;
}

void examination::print_tally(const std::string& profile_name) const {
    tally counts;
    for (const case_result& result : result_.cases) {
        if (result.profile == profile_name) counts.add(result.verdict, result.count);
    }
    out_ << "  " << std::left << std::setw(8) << profile_name << " - " << counts.text() << '\n' << std::flush;
}

port_result examination::finish() {
    for (const auto& entry : slips_) {
        case_result& result = result_.cases[entry.second.result];
        result.message = describe(entry.second);
        print_failure(result, true);
    }
    if (!outdated_.empty())
        print_failure(result_.cases.emplace_back(outdated_port_failure(port_.hello(), outdated_)), false);
    if (!options_.unclaiming.empty()) {
        out_ << revision_note(result_.cases, options_.unclaiming);
    } else if (port_.hello().operations && port_.hello().revisions.empty()) {
        out_ << revision_note(result_.cases, "the port's operations");
    }
    for (const std::string& why : absent_) out_ << "  skipped " << why << '\n';
    if (!seen_whole_.empty()) out_ << result_.describe_operations();
    const auto was_seen_whole = [&](const profile& group) {
        return std::ranges::all_of(group.operations,
                                   [&](const operation& op) {
                                       return seen_whole_.contains(op.name) ||
                                              (result_.shaders_only && op.host_only);
                                   }) &&
               std::ranges::any_of(group.operations,
                                   [&](const operation& op) { return seen_whole_.contains(op.name); });
    };
    if (std::ranges::any_of(profiles(), was_seen_whole))
        out_ << wrapped_list("  whole profiles:  ", result_.whole_profiles()) << '\n';
    return std::move(result_);
}

port_result judge_port(respondent& port, const std::vector<const suite_case*>& cases,
                       const judge_options& options, std::ostream& out) {
    examination exam(port, options, out);
    progress_meter progress;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const suite_case& one = *cases[i];
        progress.report(one.id, static_cast<double>(i) / static_cast<double>(cases.size()));
        if ((!port.hello().shaders_only || one.for_shaders()) && !exam.skips(one))
            exam.record(one, exam.ask(one));
        if (i + 1 == cases.size() || cases[i + 1]->profile != one.profile) exam.print_tally(one.profile);
    }
    return exam.finish();
}

}  // namespace rigcoat::conformance
