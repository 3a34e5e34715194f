#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>

#include "cli/apis.hpp"
#include "cli/chosen_cases.hpp"
#include "judge/child.hpp"
#include "judge/output_kinds.hpp"
#include "judge/random_run.hpp"
#include "judge/reports.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "system/shell.hpp"
#include "system/vector_levels.hpp"

namespace rigcoat::conformance {
namespace {

std::string flag(const char* name, const std::string& value) {
    return value.empty() ? "" : std::string(" ") + name + " " + shell_word(value);
}

void check_report_paths(const judging_arguments& arguments) {
    if (!arguments.json.empty()) check_output(arguments.json, json_report_kind());
    if (!arguments.junit.empty()) check_output(arguments.junit, junit_report_kind());
    // These may all be empty or missing now, which tells nothing of their kind.
    const auto check_apart = [](const std::string& report, const std::string& other, const char* option) {
        if (!report.empty() && !other.empty() && !is_stream(report) && !is_stream(other) &&
            destination(report) == destination(other))
            cannot_write(report, std::string("it is also the file of ") + option);
    };
    check_apart(arguments.json, arguments.junit, "--junit");
    check_apart(arguments.json, arguments.known_failures, "--known-failures");
    check_apart(arguments.junit, arguments.known_failures, "--known-failures");
}

/// Nothing if the cases are the fixed ones.
std::optional<random_plan> plan_random_cases(const judging_arguments& arguments) {
    if (!arguments.random_seconds && !arguments.random_cases) {
        if (arguments.seed) throw std::runtime_error("--seed needs --random or --random-cases");
        return {};
    }
    if (arguments.random_seconds &&
        !(*arguments.random_seconds > 0 && std::isfinite(*arguments.random_seconds)))
        throw std::runtime_error("--random must be above 0 seconds");
    if (arguments.random_cases == 0U) throw std::runtime_error("--random-cases must be above 0");
    return random_plan{random_operations({arguments.cases.profiles, arguments.cases.filters}),
                       arguments.seed ? *arguments.seed : std::random_device()(),
                       arguments.random_seconds.value_or(0), arguments.random_cases.value_or(0)};
}

/// Whether the C++ reference answers an operation with code for each vector level.
bool is_skinning(const operation* op) {
    return std::ranges::count(op->inputs, "normal_rule", &field::name) != 0;
}

/// One run of the judge, over one port or several.
class judging {
public:
    /// `command` is the start of the command line that reruns a case.
    judging(const judging_arguments& arguments, std::string command)
        : arguments_(arguments),
          plan_(plan_random_cases(arguments)),
          chosen_(plan_ ? chosen_cases() : chosen_cases(arguments.cases)) {
        const char* launcher = std::getenv("RIGCOAT_LAUNCHER");
        command = shell_word(launcher != nullptr ? launcher : "rigcoat") + " " + command +
                  flag("--model", arguments.cases.model.value_or("")) +
                  flag("--vectors", arguments.cases.vectors) +
                  (arguments.cases.loading.allow_outside_files ? " --allow-outside-files" : "");
        options_.rerun = [command](const std::string& id) { return command + flag("--filter", id); };
        if (!arguments.known_failures.empty()) load_known_failures();
        if (chosen_.model) {
            std::cout << *arguments.cases.model << ": " << skinned_vertices(*chosen_.model) << " vertices, "
                      << skinned_triangles(*chosen_.model) << " triangles\n";
        }
        if (plan_) std::cout << "random cases with --seed " << plan_->seed << '\n' << std::flush;
    }

    /// `unclaiming` names what answers, if that cannot say what it claims. `share` is its part of `--random`.
    void judge(respondent& port, const std::string& unclaiming = "", double share = 1) {
        options_.unclaiming = unclaiming;
        judge_some(port, [](const operation*) { return true; }, share);
    }

    /// Judges the C++ reference's skinning at each vector level below the one that it chooses. Returns the
    /// share of `--random` that this took.
    double judge_narrower_levels(double timeout_seconds) {
        constexpr double share = 0.1;
        double taken = 0;
        const bool skins = plan_ ? std::ranges::any_of(plan_->operations, is_skinning)
                                 : std::ranges::any_of(chosen_.cases, is_skinning, &suite_case::op);
        for (const vector_level level : supported_vector_levels()) {
            if (!skins || level == supported_vector_level()) break;
            const auto port =
                start_port({this_program().string(), "serve", "--vector-level", name_of(level)},
                           std::string("the C++ reference at the level ") + name_of(level), timeout_seconds);
            judge_some(*port, is_skinning, share);
            taken += share;
        }
        return taken;
    }

    /// Writes the reports and the closing line.
    int finish() {
        if (!arguments_.json.empty())
            write_output(arguments_.json, json_report_kind(),
                         json_report(results_, chosen_.model ? &*chosen_.model : nullptr,
                                     plan_ ? std::optional(plan_->seed) : std::nullopt));
        if (!arguments_.junit.empty())
            write_output(arguments_.junit, junit_report_kind(), junit_report(results_));
        const tally counts = count_results(results_);
        const bool none_ran = std::ranges::none_of(results_, &port_result::answered);
        if (none_ran && counts.failed == 0)
            std::cerr
                << "rigcoat: no case ran: nothing matches the selection, or the port claims none of it\n";
        std::cout << counts.text() << '\n';
        return counts.failed != 0 || none_ran ? exit_failed : exit_passed;
    }

private:
    void judge_some(respondent& port, bool (*wanted)(const operation*), double share) {
        if (plan_) {
            random_plan part = *plan_;
            std::erase_if(part.operations, std::not_fn(wanted));
            part.seconds *= share;
            results_.push_back(judge_at_random(port, part, options_, std::cout));
        } else {
            std::vector<const suite_case*> cases;
            for (const suite_case& one : chosen_.cases) {
                if (wanted(one.op)) cases.push_back(&one);
            }
            results_.push_back(judge_port(port, cases, options_, std::cout));
        }
    }

    /// An entry that names nothing is a typing mistake or a stale line, whatever this run selects.
    void load_known_failures() {
        options_.known_failures = read_known_failures(arguments_.known_failures);
        if (options_.known_failures.empty()) return;
        std::vector<suite_case> named = define_cases({.filters = options_.known_failures});
        for (const std::string& glob : options_.known_failures) {
            const auto matches = [&](const suite_case& one) { return matches_glob(glob, one.id); };
            if (std::none_of(named.begin(), named.end(), matches) &&
                glob.find("/model") == std::string::npos) {
                throw std::runtime_error(arguments_.known_failures + " lists " + excerpt(glob) +
                                         ", which matches no case");
            }
        }
    }

    const judging_arguments& arguments_;
    std::optional<random_plan> plan_;
    chosen_cases chosen_;
    judge_options options_;
    std::vector<port_result> results_;
};

}  // namespace

int conform_command(const conform_arguments& arguments) {
    if (!(arguments.timeout_seconds > 0)) throw std::runtime_error("--timeout must be above 0 seconds");
    if (arguments.port && arguments.port->empty()) throw std::runtime_error("--port needs a command");
    if (arguments.shaders && !std::filesystem::is_directory(*arguments.shaders)) {
        throw std::runtime_error("--shaders: \"" + *arguments.shaders + "\" is not a folder");
    }
    check_report_paths(arguments.judging);
    judging run(arguments.judging,
                "conform" + flag("--port", arguments.port.value_or("")) + flag("--api", arguments.api) +
                    flag("--shaders", arguments.shaders.value_or("")) + flag("--device", arguments.device) +
                    (arguments.validate ? " --validate" : ""));
    double share = 1;
    const auto judge = [&](const std::vector<std::string>& command, const std::string& label) {
        run.judge(*start_port(command, label, arguments.timeout_seconds),
                  arguments.shaders ? "these shaders" : "", share);
    };
    if (arguments.port) {
        judge(child::through_shell(*arguments.port), "the port " + shell_word(*arguments.port));
        return run.finish();
    }
    const api_port shaders = port_for_api(arguments);
    if (!arguments.shaders && arguments.api.empty()) {
        share = 0.4;
        judge({this_program().string(), "serve"}, "the C++ reference");
        share = 1 - share - run.judge_narrower_levels(arguments.timeout_seconds);
    }
    judge(shaders.command, shaders.label);
    return run.finish();
}

int check_command(const std::string& file, const judging_arguments& arguments) {
    check_report_paths(arguments);
    const auto replies = open_replies(file);
    judging run(arguments, "check " + shell_word(file));
    run.judge(*replies, replies->greeted() ? "" : "these replies");
    return run.finish();
}

int export_command(const std::string& file, const case_arguments& arguments, bool shaders_only) {
    check_output(file, requests_kind());
    const chosen_cases chosen(arguments);
    std::string lines;
    std::size_t count = 0;
    for (const suite_case& one : chosen.cases) {
        if (shaders_only && !one.for_shaders()) continue;
        lines.append(request_line(one)).append("\n");
        ++count;
    }
    if (count == 0) throw std::runtime_error("no case matches the selection");
    write_output(file, requests_kind(), lines);
    std::cerr << count << " requests written to " << file << '\n';
    return exit_passed;
}

}  // namespace rigcoat::conformance
