#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operations/operation.hpp"

namespace rigcoat::conformance {

/// A case that is ready to be put to a port.
struct suite_case {
    std::string id;
    std::string profile;
    const operation* op = nullptr;
    test_case source;
    /// The golden, or for a case that has none, the oracle's answer once it has been asked for.
    mutable std::optional<expectation> known{};
    /// Whether the selection holds all the suite's own cases of its operation.
    bool with_all_others = false;

    [[nodiscard]] const expectation& expected() const;
    /// Whether a shader port is asked.
    [[nodiscard]] bool for_shaders() const { return !op->host_only && expected().error.empty(); }
};

struct selection {
    std::vector<std::string> profiles{};  ///< all if empty
    std::vector<std::string> filters{};   ///< globs, any of which an id must match; all if empty
    std::size_t shard = 1, shards = 1;    ///< the shard counts from 1
};

/// `*` matches any run of characters and `?` any one.
bool matches_glob(std::string_view glob, std::string_view text);

/// A case of an operation. Throws if the inputs do not fit it.
suite_case make_case(const operation& op, test_case source);

/// The operations of these profiles, or of all. Throws if a profile does not exist.
std::vector<const operation*> operations_of(const std::vector<std::string>& profile_names);

/// The selected cases as their profiles define them, or as made from a character. A filter that is a random
/// case's id selects that case. Throws as the two above do.
std::vector<suite_case> define_cases(const selection& which, const character* model = nullptr);

/// The selected cases with their committed goldens.
std::vector<suite_case> load_cases(const selection& which, const std::filesystem::path& vectors);

}  // namespace rigcoat::conformance
