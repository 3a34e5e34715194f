#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "judge/respondent.hpp"
#include "judge/results.hpp"

namespace rigcoat::conformance {

/// The ids or globs of a known-failure list: one a line, with `#` starting a comment.
std::vector<std::string> read_known_failures(const std::filesystem::path& file);

struct judge_options {
    std::vector<std::string> known_failures{};
    /// The command that runs one case again.
    std::function<std::string(const std::string& id)> rerun{};
    /// What answers, as in "these shaders", if that cannot say what it claims. Spec: PORT-10.
    std::string unclaiming{};

    [[nodiscard]] bool is_known_failure(const std::string& id) const;
};

/// What came of putting one case to a port.
struct attempt {
    std::string fault;  ///< empty if the reply is allowed
    std::optional<slip> slipped{};
    std::string cited{};  ///< a requirement that the port itself says was broken
    double seconds = 0;
};

/// One port before the judge. It prints each wrong result as it comes, and each slip once, at the end.
class examination {
public:
    examination(respondent& port, const judge_options& options, std::ostream& out);

    /// Records a case as skipped if the port is not to be asked it.
    bool skips(const suite_case& one);
    /// Records nothing.
    attempt ask(const suite_case& one);
    void record(const suite_case& one, const attempt& made, std::size_t count = 1);

    void print_tally(const std::string& profile_name) const;
    port_result finish();

private:
    /// All the cases that one mistake spoiled. The first is the failure, and the others are skipped.
    struct repeated_slip {
        slip first;
        std::size_t result = 0, others = 0;
        std::vector<std::string> operations{};
    };

    case_result& settle(const suite_case& one, outcome verdict, standing shown, const std::string& message);
    void record_slip(const suite_case& one, const slip& made);
    void record_repeat(const suite_case& one, repeated_slip& earlier, const std::string& message);
    [[nodiscard]] std::string describe(const repeated_slip& slips) const;
    void print_failure(const case_result& result, bool with_rerun) const;

    respondent& port_;
    const judge_options& options_;
    std::ostream& out_;
    port_result result_;
    std::map<std::string, repeated_slip> slips_;        ///< by cause
    std::map<const operation*, std::string> given_up_;  ///< with the cause; null stands for all
    std::set<const operation*> replied_;                ///< those that have had a reply without a slip
    std::set<std::string> outdated_, seen_whole_;       ///< profiles; operations
    std::set<std::string> absent_;                      ///< why operations count as unclaimed
};

/// Puts the cases to a port. Prints failures, each profile's tally and what conforms to `out`, and progress
/// to standard error. If the port is too old for some of them, one more result is a failure that says so.
port_result judge_port(respondent& port, const std::vector<const suite_case*>& cases,
                       const judge_options& options, std::ostream& out);

}  // namespace rigcoat::conformance
