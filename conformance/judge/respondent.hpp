#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "judge/cases.hpp"
#include "judge/slips.hpp"
#include "protocol/protocol.hpp"

namespace rigcoat::conformance {

/// Whatever answers the judge: a running port, or a file of its replies.
class respondent {
public:
    respondent() = default;
    respondent(const respondent&) = delete;
    respondent& operator=(const respondent&) = delete;
    virtual ~respondent() = default;

    [[nodiscard]] virtual const greeting& hello() const = 0;
    /// False if `hello` is only what the judge assumes.
    [[nodiscard]] virtual bool greeted() const { return true; }
    /// Throws a slip; the next case can still be asked.
    virtual reply ask(const suite_case& question) = 0;
};

/// The line that puts a case to a port. It holds nothing that is expected.
std::string request_line(const suite_case& question);

/// Starts a port, and restarts it whenever it fails. Throws if it does not greet the judge.
std::unique_ptr<respondent> start_port(const std::vector<std::string>& command, const std::string& label,
                                       double timeout_seconds);

/// Reads a file of replies in any order. Without a greeting it claims every profile at its current revision.
std::unique_ptr<respondent> open_replies(const std::filesystem::path& file);

}  // namespace rigcoat::conformance
