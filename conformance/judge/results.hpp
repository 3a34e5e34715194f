#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rigcoat::conformance {

struct character;

enum class outcome : std::uint8_t { passed, failed, skipped };

struct case_result {
    std::string id;
    std::string profile;
    std::vector<std::string> requirements;
    outcome verdict = outcome::passed;
    std::string message{};  ///< why it failed or was skipped
    double seconds = 0;
    std::size_t count = 1;  ///< an operation's random cases that pass share one result
};

struct tally {
    std::size_t passed = 0, failed = 0, skipped = 0;

    void add(outcome verdict, std::size_t count = 1) {
        (verdict == outcome::passed ? passed : verdict == outcome::failed ? failed : skipped) += count;
    }
    /// "N passed, N failed, N skipped"
    [[nodiscard]] std::string text() const;
};

/// What a run shows of one operation. Spec: PORT-11.
enum class standing : std::uint8_t { conforms, fails, incomplete, unclaimed };

const char* name_of(standing state);

struct port_result {
    std::string name;
    bool shaders_only = false;
    std::vector<case_result> cases{};
    /// Each operation that had a case in the run.
    std::map<std::string, standing> operations{};
    bool answered = false;  ///< the port was really put to the test

    /// Takes in what one more case shows of its operation.
    void add(const std::string& operation, standing shown);
    [[nodiscard]] std::vector<std::string> whole_profiles() const;
    /// Lines that say which operations conform and which do not.
    [[nodiscard]] std::string describe_operations() const;
};

tally count_results(const std::vector<port_result>& ports);

/// A label and then words, wrapped to a terminal's width under the first of them.
std::string wrapped_list(const std::string& label, const std::vector<std::string>& words);

}  // namespace rigcoat::conformance
