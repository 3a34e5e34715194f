#include <iostream>

#include <CLI/CLI.hpp>

#include "build_config.hpp"
#include "cli/commands.hpp"
#include "cli/inspect_options.hpp"
#include "ports/reference/reference.hpp"
#include "protocol/protocol.hpp"
#include "system/streams.hpp"
#include "system/vector_levels.hpp"

namespace rigcoat::conformance {
namespace {

void add_profile_options(CLI::App& command, case_arguments& to) {
    command.add_option("--profile", to.profiles, "Only this profile; may be repeated")
        ->type_name("NAME")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--vectors", to.vectors, "Take the goldens from this folder")->type_name("DIR");
}

void add_case_options(CLI::App& command, case_arguments& to) {
    add_profile_options(command, to);
    command.add_option("--filter", to.filters, "Only cases whose id matches; may be repeated")
        ->type_name("GLOB")
        ->allow_extra_args(false);
    command.add_option("--shard", to.shard, "Only every Nth case, from the Ith (1 to N)")->type_name("I/N");
    command.add_option("--model", to.model, "Make the cases from a glTF character")->type_name("FILE");
    command.add_flag("--allow-outside-files", to.loading.allow_outside_files,
                     "Let the model read buffers outside its folder");
}

void add_judging_options(CLI::App& command, judging_arguments& to) {
    add_case_options(command, to.cases);
    command.add_option("--known-failures", to.known_failures, "Ids or globs of cases that must fail")
        ->type_name("FILE");
    command.add_option("--json", to.json, "Write the results as JSON")->type_name("FILE");
    command.add_option("--junit", to.junit, "Write the results as JUnit XML")->type_name("FILE");
}

void add_random_options(CLI::App& command, judging_arguments& to) {
    auto* timed =
        command.add_option("--random", to.random_seconds, "Judge on fresh random cases for this long")
            ->type_name("SECONDS");
    auto* counted =
        command.add_option("--random-cases", to.random_cases, "The same, with this many for each operation")
            ->type_name("N")
            ->excludes(timed);
    command.add_option("--seed", to.seed, "Make the random cases of an earlier run again")->type_name("N");
    for (auto* option : {timed, counted}) option->excludes("--model", "--shard", "--vectors");
}

void add_conform_options(CLI::App& command, conform_arguments& to) {
    auto* port = command.add_option("--port", to.port, "Judge the port that this shell command starts")
                     ->type_name("CMD");
    command.add_option("--api", to.api, "Judge only the shaders, on this graphics API")
        ->type_name("NAME")
        ->check(CLI::IsMember({"vulkan", "webgpu", "opengl", "d3d12"}))
        ->excludes(port);
    command
        .add_option("--shaders", to.shaders,
                    "Judge the shaders in this folder: SPIR-V, or the language of --api")
        ->type_name("DIR")
        ->excludes(port);
    command.add_option("--device", to.device, "Part of a device's name")->type_name("NAME")->excludes(port);
    command.add_flag("--validate", to.validate, "Run the shaders under the API's validation")->excludes(port);
    command.add_option("--timeout", to.timeout_seconds, "How long a port may take over a case (default 60)")
        ->type_name("SECONDS");
    add_judging_options(command, to.judging);
    add_random_options(command, to.judging);
}

int run_program(int argc, char** argv) {
    CLI::App app("The conformance suite of rigcoat. With no command it runs `conform`.", "rigcoat");
    app.set_version_flag("--version",
                         "rigcoat " RIGCOAT_VERSION ", format " + std::to_string(format_version));
    app.require_subcommand(0, 1);

    conform_arguments judged;
    case_arguments& cases = judged.judging.cases;
    inspect_arguments inspected;
    std::string operand;
    bool switched_on = false;
    int exit_status = exit_passed;
    const auto add = [&](const char* name, const char* purpose, std::function<int()> run) -> CLI::App& {
        return *app.add_subcommand(name, purpose)->callback([&exit_status, run = std::move(run)] {
            exit_status = run();
        });
    };

    add_conform_options(add("conform", "Judge the references, another port or other shaders",
                            [&] { return conform_command(judged); }),
                        judged);
    add_inspect_options(add("inspect", "Run every feature on a character and write a report",
                            [&] { return inspect_command(inspected); }),
                        inspected);
    add("serve", "Be the C++ reference as a port on standard input and output",
        [&] {
            if (operand.empty()) {
                serve("c++", reference_port());
            } else {
                serve("c++-" + operand, reference_port(supported_level_named(operand)));
            }
            return exit_passed;
        })
        .add_option("--vector-level", operand,
                    "Skin with baseline, avx2 or avx512 code, not the widest that runs here");

    auto& exporting =
        add("export", "Write the request lines", [&] { return export_command(operand, cases, switched_on); });
    exporting.add_option("FILE", operand, "Where to write them")->required();
    exporting.add_flag("--for-shaders", switched_on, "Only the cases that a shader port is asked");
    add_case_options(exporting, cases);

    auto& checking =
        add("check", "Judge a file of reply lines", [&] { return check_command(operand, judged.judging); });
    checking.add_option("FILE", operand, "The replies")->required();
    add_judging_options(checking, judged.judging);

    auto& listing =
        add("list", "List the cases and what they check", [&] { return list_command(cases, switched_on); });
    listing.add_flag("--requirements", switched_on, "List the requirements instead");
    add_case_options(listing, cases);

    auto& explaining = add("explain", "Show a case, an operation or a requirement",
                           [&] { return explain_command(operand, cases); });
    explaining.add_option("ID", operand, "Such as weights.encode/tie-three-way, skin.linear or WEIGHTS-7")
        ->required();
    add_case_options(explaining, cases);

    auto& regenerating = add("goldens", "Check the goldens against their oracles",
                             [&] { return goldens_command(cases, switched_on); });
    regenerating.add_flag("--write", switched_on, "Rewrite those that differ");
    add_profile_options(regenerating, cases);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_passed : exit_bad_input;
    }
    return app.get_subcommands().empty() ? conform_command(judged) : exit_status;
}

}  // namespace
}  // namespace rigcoat::conformance

int main(int argc, char** argv) {
    try {
        rigcoat::conformance::reserve_standard_streams();
        const int exit_status = rigcoat::conformance::run_program(argc, argv);
        rigcoat::conformance::finish_standard_output();
        return exit_status;
    } catch (const std::bad_alloc&) {
        std::cerr << "rigcoat: out of memory\n";
    } catch (const std::exception& error) {
        std::cerr << "rigcoat: " << error.what() << '\n';
    }
    return rigcoat::conformance::exit_bad_input;
}
