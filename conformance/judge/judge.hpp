#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "judge/respondent.hpp"

namespace rigcoat::conformance {

enum class outcome : std::uint8_t { passed, failed, skipped };

struct case_result {
    std::string id;
    std::string profile;
    std::string port;
    std::vector<std::string> requirements;
    outcome verdict = outcome::passed;
    std::string message{};  ///< why it failed or was skipped
    bool answered = false;  ///< the port was really put to the test
    double seconds = 0;
};

struct tally {
    std::size_t passed = 0, failed = 0, skipped = 0;

    void add(outcome verdict) {
        ++(verdict == outcome::passed ? passed : verdict == outcome::failed ? failed : skipped);
    }
    /// "N passed, N failed, N skipped"
    [[nodiscard]] std::string text() const;
};

/// The ids or globs of a known-failure list: one a line, with `#` starting a comment.
std::vector<std::string> read_known_failures(const std::filesystem::path& file);

struct judge_options {
    std::vector<std::string> known_failures{};
    /// The command that runs one case again.
    std::function<std::string(const std::string& id)> rerun{};
};

/// Puts the cases to a port. Prints each failure and each profile's tally to `out`, and progress to standard
/// error. If the port is too old for some of them, one more result is a failure that says so.
std::vector<case_result> judge_port(respondent& port, const std::vector<suite_case>& cases,
                                    const judge_options& options, std::ostream& out);

}  // namespace rigcoat::conformance
