#include <algorithm>
#include <iostream>

#include "cli/apis.hpp"
#include "cli/chosen_cases.hpp"
#include "judge/child.hpp"
#include "judge/output_kinds.hpp"
#include "judge/reports.hpp"
#include "judge/revision_messages.hpp"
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

/// One run of the judge, over one port or several.
class judging {
public:
    /// `command` is the start of the command line that reruns a case.
    judging(const judging_arguments& arguments, std::string command)
        : arguments_(arguments), chosen_(arguments.cases) {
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
    }

    /// `undated` names what answers, if that cannot say which revisions it follows.
    void judge(respondent& port, const char* undated = nullptr) {
        const auto more = judge_port(port, chosen_.cases, options_, std::cout);
        if (undated != nullptr) std::cout << revision_note(more, undated);
        results_.insert(results_.end(), more.begin(), more.end());
    }

    /// Judges the C++ reference's skinning at each vector level below the one that it chooses.
    void judge_narrower_levels(double timeout_seconds) {
        std::vector<suite_case> skinning;
        std::copy_if(chosen_.cases.begin(), chosen_.cases.end(), std::back_inserter(skinning),
                     [](const suite_case& one) { return one.source.inputs.has("normal_rule"); });
        for (const vector_level level : supported_vector_levels()) {
            if (skinning.empty() || level == supported_vector_level()) return;
            const auto port =
                start_port({this_program().string(), "serve", "--vector-level", name_of(level)},
                           std::string("the C++ reference at the level ") + name_of(level), timeout_seconds);
            const auto more = judge_port(*port, skinning, options_, std::cout);
            results_.insert(results_.end(), more.begin(), more.end());
        }
    }

    /// Writes the reports and the closing line.
    int finish() {
        if (!arguments_.json.empty())
            write_output(arguments_.json, json_report_kind(),
                         json_report(results_, chosen_.model ? &*chosen_.model : nullptr));
        if (!arguments_.junit.empty())
            write_output(arguments_.junit, junit_report_kind(), junit_report(results_));
        const tally counts = count_results(results_);
        const bool none_ran =
            std::none_of(results_.begin(), results_.end(), [](const case_result& r) { return r.answered; });
        if (none_ran && counts.failed == 0)
            std::cerr
                << "rigcoat: no case ran: nothing matches the selection, or the port claims none of it\n";
        std::cout << counts.text() << '\n';
        return counts.failed != 0 || none_ran ? exit_failed : exit_passed;
    }

private:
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
    chosen_cases chosen_;
    judge_options options_;
    std::vector<case_result> results_;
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
    const auto judge = [&](const std::vector<std::string>& command, const std::string& label) {
        run.judge(*start_port(command, label, arguments.timeout_seconds),
                  arguments.shaders ? "these shaders" : nullptr);
    };
    if (arguments.port) {
        judge(child::through_shell(*arguments.port), "the port " + shell_word(*arguments.port));
        return run.finish();
    }
    const api_port shaders = port_for_api(arguments);
    if (!arguments.shaders && arguments.api.empty()) {
        judge({this_program().string(), "serve"}, "the C++ reference");
        run.judge_narrower_levels(arguments.timeout_seconds);
    }
    judge(shaders.command, shaders.label);
    return run.finish();
}

int check_command(const std::string& file, const judging_arguments& arguments) {
    check_report_paths(arguments);
    const auto replies = open_replies(file);
    judging run(arguments, "check " + shell_word(file));
    run.judge(*replies, replies->greeted() ? nullptr : "these replies");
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
