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

/// The selected cases as their profiles define them, or as made from a character. Throws if a profile does
/// not exist or a case does not fit its operation.
std::vector<suite_case> define_cases(const selection& which, const character* model = nullptr);

/// The selected cases with their committed goldens.
std::vector<suite_case> load_cases(const selection& which, const std::filesystem::path& vectors);

}  // namespace rigcoat::conformance
