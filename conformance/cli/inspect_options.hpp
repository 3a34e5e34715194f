#pragma once

#include <CLI/CLI.hpp>

#include "inspect/inspect.hpp"

namespace rigcoat::conformance {

inline void add_inspect_options(CLI::App& command, inspect_arguments& to) {
    command.add_option("MODEL", to.model, "A glTF character; the built-in mannequin if left out");
    command.add_option("--out", to.out, "The folder to write to")->type_name("DIR");
}

}  // namespace rigcoat::conformance
