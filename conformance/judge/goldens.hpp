#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "judge/cases.hpp"

// The committed cases with their bounds: docs/spec/protocol.md describes the files.
namespace rigcoat::conformance {

struct golden {
    std::vector<std::string> requirements;
    buffers inputs;
    expectation expected;

    friend bool operator==(const golden&, const golden&) = default;
};

/// An operation's file, and back. Parsing throws if the text is not the goldens of this operation.
std::string format_goldens(const operation& op, const std::map<std::string, golden>& cases);
std::map<std::string, golden> parse_goldens(const operation& op, std::string_view text);

std::map<std::string, golden> read_goldens(const operation& op, const std::filesystem::path& vectors);

/// Makes the profiles' goldens afresh from their oracles, and lists the files that differ. With `write` it
/// then replaces them. Throws, writing nothing, if an oracle rejects a result worked by hand, or if a file of
/// another kind is in the way.
std::vector<std::filesystem::path> regenerate_goldens(const std::vector<std::string>& profile_names,
                                                      const std::filesystem::path& vectors, bool write);

}  // namespace rigcoat::conformance
