#include "protocol/revisions.hpp"

#include <nlohmann/json.hpp>

#include "operations/operation.hpp"
#include "protocol/protocol.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "system/shell.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

const std::string greeting_of_1_0 = "rigcoat-port protocol=1 spec=1 name=old profiles=weights,skin";

/// A case of an operation that changed in revision 2, and one of an operation that has never changed.
const std::string changed_case = "skin.linear/mirrored-tangent", steady_case = "weights.decode/byte-order";

/// Judges the reference under another greeting.
command_result judge_greeting(const std::string& line, std::vector<std::string> more) {
    more.insert(more.begin(), {"conform", "--port",
                               "echo " + line + "; " + rigcoat_port() + " | { read -r greeting; cat; }"});
    return run_rigcoat(more);
}

TEST_CASE("the specification lists the revisions that the judge knows", "[PORT-9]") {
    std::map<std::string, std::map<change, std::string>> rows;
    for (const auto& [name, revision, kind] : operation_changes) {
        INFO(name);
        CHECK(find_operation(std::string(name)) != nullptr);
        std::string& cell =
            rows["| `" + std::string(profile_of(name)) + "` | " + std::to_string(revision) + " |"][kind];
        cell += (cell.empty() ? " `" : ", `") + std::string(name) + "`";
    }
    const std::string page = read_file(spec_folder() / "protocol.md");
    for (auto& [start, cells] : rows)
        CHECK_THAT(page, says(start + cells[change::altered] + " |" + cells[change::added] + " |\n"));
}

TEST_CASE("a greeting gives revisions for claimed profiles, and implies 1 for the rest", "[PORT-9]") {
    const greeting hello = parse_greeting(greeting_of_1_0 + " revisions=skin:12");
    CHECK((hello.revision("skin") == 12 && hello.revision("weights") == 1));
    for (const char* wrong : {"2", "skin", "skin:", "skin:0", "skin:-1", "skin:2x", "skin:99999999999"})
        CHECK_THROWS_WITH(parse_greeting(greeting_of_1_0 + " revisions=" + wrong), says("PROFILE:NUMBER"));
    CHECK_THROWS_WITH(parse_greeting(greeting_of_1_0 + " revisions=cor:2"), says("does not claim"));
    CHECK_THROWS_WITH(parse_greeting(greeting_of_1_0 + " revisions=skin:1,skin:2"), says("two revisions"));

    const command_result newer =
        judge_greeting(greeting_of_1_0 + " revisions=skin:99", {"--filter", steady_case});
    CHECK(newer.status == 2);
    CHECK_THAT(newer.err, says("revision 99 of skin"));
}

TEST_CASE("an earlier port gets one failure that names what changed, and is judged on the rest",
          "[PORT-10]") {
    const scratch_folder folder;
    const command_result run = judge_greeting(
        greeting_of_1_0, {"--filter", "skin.linear/*", "--filter", "weights.encode_second_life_stream/*",
                          "--filter", steady_case, "--json", folder / "json", "--junit", folder / "xml"});
    CHECK(run.status == 1);
    CHECK(run.err.find("rigcoat:") == std::string::npos);
    CHECK(run.out.find("FAIL ") == run.out.rfind("FAIL "));
    CHECK_THAT(run.out, says("\nFAIL port.greeting/revisions\n") && says("skin, from revision 1 to ") &&
                            says(" skin.linear") && says(" skin.crowd") &&
                            says(" weights.encode_second_life_stream") && !says("skin.linear_runs") &&
                            says("\n1 passed, 1 failed, "));
    CHECK(nlohmann::json::parse(read_file(folder / "json"))["failed"] == 1);
    CHECK_THAT(read_file(folder / "xml"), says("failures=\"1\""));

    const std::size_t advice = run.out.find("revisions=");
    const std::string revisions = run.out.substr(advice, run.out.find('\n', advice) - advice);
    CHECK(judge_greeting(greeting_of_1_0 + " " + revisions,
                         {"--filter", changed_case, "--junit", folder / "xml"})
              .status == 0);
}

TEST_CASE("an earlier port passes a run that leaves out what changed, or lists it as known", "[PORT-10]") {
    const scratch_folder folder;
    CHECK(judge_greeting(greeting_of_1_0, {"--filter", steady_case}).status == 0);
    write_file(folder / "known", "skin.linear/*\n");
    const command_result run = judge_greeting(
        greeting_of_1_0,
        {"--filter", steady_case, "--filter", changed_case, "--known-failures", folder / "known"});
    CHECK(run.status == 0);
    CHECK(run.out.ends_with("\n1 passed, 0 failed, 1 skipped\n"));
}

TEST_CASE("an operation that was only added never fails an earlier port", "[PORT-10]") {
    const command_result run =
        judge_greeting(greeting_of_1_0, {"--filter", "skin.triangle/*", "--filter", "skin.linear_runs/*"});
    CHECK(run.status == 0);
    CHECK_THAT(run.out,
               says("not claimed:      skin.linear_runs\n") && says("conform:          skin.triangle\n"));
}

TEST_CASE("replies without a greeting may lack what release 1.0 lacked, and nothing else", "[PORT-10]") {
    const scratch_folder folder;
    REQUIRE(run_rigcoat({"export", folder / "requests", "--filter", steady_case}).status == 0);
    write_file(
        folder / "replies",
        run_command({"sh", "-c", rigcoat_port() + " <" + shell_word(folder / "requests") + " | tail -n 1"})
            .out);
    const auto checked_with = [&](const char* filter) {
        return run_rigcoat({"check", folder / "replies", "--filter", steady_case, "--filter", filter});
    };
    CHECK(checked_with("skin.linear_runs/*").status == 0);
    CHECK(checked_with("wetness.carry/*").status == 0);
    const command_result lacking = checked_with("skin.*");
    CHECK(lacking.status == 1);
    CHECK_THAT(lacking.out, says("missing operations: skin.linear skin.crowd skin.triangle\n") &&
                                says("\n1 passed, 1 failed, "));
}

TEST_CASE("a file of replies is of its greeting's revision, and without one gets a note", "[PORT-10]") {
    const scratch_folder folder;
    const auto judged = [&](const std::string& first_line) {
        write_file(folder / "replies", first_line + "\n" + changed_case + " error truncated\n");
        const command_result run = run_rigcoat({"check", folder / "replies", "--filter", changed_case});
        CHECK(run.status == 1);
        return run.out;
    };
    CHECK_THAT(judged(greeting_of_1_0), says("FAIL port.greeting/revisions") && !says("FAIL skin"));
    CHECK_THAT(judged(""), says("FAIL " + changed_case) && says("skin.linear changed in revision"));
    CHECK_THAT(judged(format_greeting(current_greeting("new", {"skin"}))),
               says("FAIL " + changed_case) && !says("revision"));
}

}  // namespace
}  // namespace rigcoat::conformance
