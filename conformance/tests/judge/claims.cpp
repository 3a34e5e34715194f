#include <nlohmann/json.hpp>

#include "judge/cases.hpp"
#include "protocol/protocol.hpp"
#include "protocol/revisions.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "system/shell.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Judges the reference under these claims, with its replies passed through a filter.
command_result judge_claims(const std::string& claims, std::vector<std::string> more,
                            const std::string& filter = "cat") {
    more.insert(more.begin(), {"conform", "--port",
                               "echo rigcoat-port protocol=1 spec=1 name=small " + claims + "; " +
                                   rigcoat_port() + " | { read -r greeting; " + filter + "; }"});
    return run_rigcoat(more);
}

std::size_t failures_shown(const command_result& run) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = run.out.find("\nFAIL ", at + 1)) != std::string::npos;) ++count;
    return count;
}

const std::string all_of_skin = "profiles=skin revisions=skin:" + std::to_string(latest_revision("skin"));

TEST_CASE("a small port is judged on what it claims, and every report says what conforms",
          "[PORT-2][PORT-11]") {
    const scratch_folder folder;
    const std::string claims = GENERATE(as<std::string>{}, "", "profiles=weights,skin,cor ");
    for (int pass = 0; pass < 2; ++pass) {  // the second replaces the first one's reports
        const command_result run =
            judge_claims(claims + "operations=skin.linear,skin.triangle",
                         {"--profile", "skin", "--json", folder / "json", "--junit", folder / "xml"});
        INFO(run.out << run.err);
        CHECK(run.status == 0);
        CHECK_THAT(run.out, says("  not claimed:      skin.crowd skin.linear_runs\n"
                                 "  conform:          skin.linear skin.triangle\n"
                                 "  whole profiles:   none\n"));
    }
    const auto port = nlohmann::json::parse(read_file(folder / "json"))["ports"].at(0);
    CHECK(port["operations"]["skin.linear"] == "conforms");
    CHECK(port["operations"]["skin.crowd"] == "unclaimed");
    CHECK(port["whole_profiles"].empty());
    CHECK_THAT(read_file(folder / "xml"),
               says("name=\"skin.linear\" value=\"conforms\"") && says("name=\"whole_profiles\" value=\"\""));
}

TEST_CASE("only a run of all its cases, with no known failure, makes an operation conform", "[PORT-11]") {
    const scratch_folder folder;
    const auto port_after = [&](std::vector<std::string> more, const std::string& filter = "cat") {
        more.insert(more.end(), {"--profile", "skin", "--json", folder / "json"});
        CHECK(judge_claims(all_of_skin, more, filter).status == 0);
        return nlohmann::json::parse(read_file(folder / "json"))["ports"].at(0);
    };
    CHECK(port_after({})["whole_profiles"] == nlohmann::json::array({"skin"}));
    CHECK(port_after({"--shard", "1/2"})["operations"]["skin.linear"] == "incomplete");
    CHECK(port_after({"--filter", "skin.linear/*"})["whole_profiles"].empty());
    write_file(folder / "known", "skin.triangle/three-triangles\n");
    const auto unfinished = port_after({"--known-failures", folder / "known"},
                                       "sed -u '/three-triangles/s/ ok .*/ unsupported/'");
    CHECK(unfinished["operations"]["skin.triangle"] == "fails");
    CHECK(unfinished["whole_profiles"].empty());
}

TEST_CASE("a name that does not exist stops the run, and those that do are shown", "[PORT-2]") {
    const std::pair<const char*, const char*> claims_and_causes[] = {
        {"operations=skin.liner", "skin has: skin.linear skin.crowd"},
        {"operations=linear", "the profiles are: weights skin"},
        {"profiles=skin.linear", "an operation goes in operations="}};
    for (const auto& [claims, cause] : claims_and_causes) {
        const command_result run = judge_claims(claims, {"--profile", "skin"});
        CHECK(run.status == 2);
        CHECK_THAT(run.err, says(cause));
    }
}

TEST_CASE("a slip in every reply is one failure, which blames no numerical rule", "[PORT-5]") {
    const std::pair<const char*, const char*> edits_and_causes[] = {
        {"s/ positions=/ position=/", "no output \"position\", and the reply lacks positions"},
        {"s/ [a-z_]*= / /; s/ [a-z_]*=$//", "an empty one is still written"},
        {"/ ok /s/$/0/", "an odd number of hex digits"},
        {"s/=/=0x/", "\"0x\" is not hex"},
        {"s/^/skinning\\n/", "logs go to standard error"},
        {"s/^[^ ]*/7/", "the first word of its request"},
        {"s/^[^ ]* //", "the first word of its request"},
        {"s/^/\\xef\\xbb\\xbf/", "byte-order mark"},
        {"s/ error .*/ error Refused/", "\"Refused\" is no error code"},
        {"/crowd\\|runs/s/ .*/ unsupported/", "missing operations: skin.crowd skin.linear_runs\n"},
        {"s/ .*/ error failed no device/", "the port reports: no device"}};
    for (const auto& [edit, cause] : edits_and_causes) {
        const command_result run =
            judge_claims(all_of_skin, {"--profile", "skin"}, "sed -u " + shell_word(edit));
        INFO(edit << "\n" << run.out << run.err);
        CHECK(failures_shown(run) == 1);
        CHECK_THAT(run.out, says(cause) && says("breaks   PORT-") && says(" passed, 1 failed, "));
    }
}

TEST_CASE("a right reply in the wrong form is told from a wrong one", "[PORT-5]") {
    const scratch_folder folder;
    const auto checked = [&](const std::string& outputs) {
        write_file(folder / "replies",
                   "skin.linear/rows-and-translation ok normals= tangents= previous_positions= positions=" +
                       outputs);
        return run_rigcoat({"check", folder / "replies", "--filter", "skin.linear/rows-and-translation"}).out;
    };
    const auto right =
        from_bytes<float>(load_cases({.filters = {"skin.linear/rows-and-translation"}}, vector_folder())
                              .at(0)
                              .source.by_hand.raw("positions"));
    bytes swapped = to_bytes(right);
    for (auto at = swapped.begin(); at != swapped.end(); at += 4) std::reverse(at, at + 4);
    CHECK_THAT(checked(to_hex(swapped)), says("big-endian"));
    CHECK_THAT(checked(to_hex(to_bytes(std::vector<double>(right.begin(), right.end())))),
               says("have 8 bytes"));
    CHECK_THAT(checked(to_hex(bytes(swapped.size()))), says("is wrong") && !says("PORT-3"));
}

TEST_CASE("a port that holds its replies back costs one time-out", "[PORT-5][PORT-1]") {
    const command_result run =
        judge_claims(all_of_skin, {"--profile", "skin", "--timeout", "2"}, "tr -d '\\n'");
    CHECK(failures_shown(run) == 1);
    CHECK_THAT(run.out, says("timed out") && says("skin.linear_runs\n    breaks   PORT-"));
}

TEST_CASE("a requirement that the port cites for its own failure is the one that is blamed", "[PORT-3]") {
    const command_result run = judge_claims(all_of_skin, {"--filter", "skin.triangle/three-triangles"},
                                            "sed -u 's/ .*/ error failed SKIN-9: it wrote outside/'");
    CHECK_THAT(run.out, says("it wrote outside\n    breaks   SKIN-9 SKIN-8"));
}

}  // namespace
}  // namespace rigcoat::conformance
