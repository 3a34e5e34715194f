#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "characters/gltf.hpp"

// The `rigcoat` program's commands. Each returns the exit status, and throws on bad usage or unreadable
// input.
namespace rigcoat::conformance {

inline constexpr int exit_passed = 0, exit_failed = 1, exit_bad_input = 2;

/// Which cases a command is about.
struct case_arguments {
    std::vector<std::string> profiles;
    std::vector<std::string> filters;
    std::string shard;
    std::optional<std::string> model;
    load_options loading;
    std::string vectors;
};

struct judging_arguments {
    case_arguments cases;
    std::string known_failures;
    std::string json;
    std::string junit;
    /// Either of the first two asks for random cases.
    std::optional<double> random_seconds;
    std::optional<std::uint32_t> random_cases, seed;
};

struct conform_arguments {
    judging_arguments judging;
    std::optional<std::string> port;
    std::optional<std::string> shaders;
    std::string api;
    std::string device;
    bool validate = false;
    double timeout_seconds = 60;
};

int conform_command(const conform_arguments& arguments);
int check_command(const std::string& file, const judging_arguments& arguments);
int export_command(const std::string& file, const case_arguments& arguments, bool shaders_only);
int list_command(const case_arguments& arguments, bool requirements);
int explain_command(const std::string& id, const case_arguments& arguments);
int goldens_command(const case_arguments& arguments, bool write);

}  // namespace rigcoat::conformance
