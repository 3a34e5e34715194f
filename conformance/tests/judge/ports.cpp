#include <csignal>

#include "protocol/revisions.hpp"
#include "system/files.hpp"
#include "system/shell.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

const std::string greets = "echo rigcoat-port protocol=1 spec=1 name=mock revisions=weights:" +
                           std::to_string(latest_revision("weights")) + " profiles=weights";

/// Judges five cases. The port is the reference, but for running `mishap` when the second case arrives.
command_result judge_with_mishap(const std::string& mishap, const std::string& timeout = "60") {
    const std::string port = greets + "; while read -r line; do case $line in *tie-three-way*) " + mishap +
                             ";; *) echo \"$line\" | " + rigcoat_port() + " | tail -n 1;; esac; done";
    return run_rigcoat({"conform", "--port", port, "--filter", "weights.encode/tie-*", "--timeout", timeout});
}

bool is_running(const std::string& pid_file) {
    return kill(std::stoi(read_file(pid_file)), 0) == 0;
}

TEST_CASE("a port that misbehaves fails that case alone, with the cause", "[PORT-5][PORT-4]") {
    const std::pair<const char*, const char*> mishaps[] = {
        {"kill -SEGV $$", "crashed (Segmentation fault)"},
        {"exit 3", "exited with status 3"},
        {"exec >&-; sleep 100", "closed its output"},
        {"yes | tr -d '\\n'", "flooded its output"},
        {"yes chatter", "\"chatter\" instead of a reply"},
        {"printf '\\377\\033[0m\\n'", R"("\xff\x1b[0m")"},
        {"echo weights.encode/tie-three-way ok weights=xyz", "the reply is malformed"},
        {"echo weights.encode/tie-three-way ok weights=00 repairs=", "has 1 bytes, not 10"},
        {"echo weights.encode/tie-three-way ok", "lacks the output weights"},
        {"echo weights.encode/tie-three-way ok other=", "no output \"other\""},
        {"echo weights.encode/tie-three-way error truncated", "got      error \"truncated\""},
        {"echo weights.encode/tie-three-way unsupported", "missing operations: weights.encode"},
    };
    for (const auto& [mishap, cause] : mishaps) {
        const command_result run = judge_with_mishap(mishap);
        INFO(mishap << "\n" << run.out << run.err);
        CHECK(run.status == 1);
        CHECK_THAT(run.out, says(cause));
        CHECK(run.out.ends_with("\n4 passed, 1 failed, 0 skipped\n"));
    }
}

TEST_CASE("a port that hangs is killed with all that it started", "[PORT-5]") {
    const scratch_folder folder;
    const command_result run =
        judge_with_mishap("sleep 100 & echo $! >" + shell_word(folder / "a") +
                              "; setsid sleep 100 & echo $! >" + shell_word(folder / "b") + "; yes log >&2",
                          "3");
    CHECK_THAT(run.out, says("timed out"));
    CHECK(run.out.ends_with("\n4 passed, 1 failed, 0 skipped\n"));
    CHECK(run.err.size() < 2 << 20);
    CHECK_FALSE(is_running(folder / "a"));
    CHECK_FALSE(is_running(folder / "b"));
}

TEST_CASE("an interrupted judge leaves no port behind", "[PORT-5]") {
    const scratch_folder folder;
    run_rigcoat({"conform", "--filter", "weights.encode/tie-half", "--port",
                 "sleep 100 & echo $! >" + shell_word(folder / "pid") + "; kill $PPID; wait"});
    CHECK_FALSE(is_running(folder / "pid"));
}

TEST_CASE("a port that cannot start stops the run with one message", "[PORT-5][PORT-2]") {
    const std::pair<std::string, const char*> ports[] = {{"exit 127", "exited with status 127"},
                                                         {"echo hello", "must start with \"rigcoat-port\""},
                                                         {greets + ",hair", "claims the profile \"hair\""}};
    for (const auto& [port, cause] : ports) {
        const command_result run = run_rigcoat({"conform", "--profile", "weights", "--port", port});
        CHECK(run.status == 2);
        CHECK_THAT(run.err, says(cause));
        CHECK(std::count(run.err.begin(), run.err.end(), '\n') == 1);
        CHECK(run.out.empty());
    }
}

TEST_CASE("unclaimed profiles are skipped, and a run that judges nothing fails", "[PORT-4]") {
    const command_result unclaimed =
        run_rigcoat({"conform", "--filter", "skin.triangle/*", "--port", greets + "; cat"});
    CHECK(unclaimed.status == 1);
    CHECK_THAT(unclaimed.out, says("not claimed:      skin.triangle\n") && says("\n0 passed, 0 failed, "));
    CHECK(run_rigcoat({"conform", "--filter", "nothing", "--port", rigcoat_port()}).status == 1);
}

TEST_CASE("a wrong answer shows the element, its input, the bound, the requirement and how to rerun it") {
    const command_result run = judge_with_mishap(
        "echo weights.encode/tie-three-way ok weights=08030508555555555555 repairs=" + std::string(40, '0'));
    for (const char* part :
         {"FAIL weights.encode/tie-three-way", "weights[0]", "got      (8 3 5 8 21845",
          "exactly (3 5 8 3 21845", "joints = 8 3 5", "WEIGHTS-8", "--filter weights.encode/tie-three-way"}) {
        CHECK_THAT(run.out, says(part));
    }
}

TEST_CASE("the reference answers a bad request and carries on", "[PORT-1][PORT-3]") {
    const command_result run = run_command({"sh", "-c",
                                            "printf 'a weights.decode weights=0\\r\\n\\nb no.such\\nc "
                                            "weights.decode\\nd weights.decode weights=' | " +
                                                rigcoat_port()});
    CHECK(run.status == 0);
    CHECK(
        run.out.ends_with("\na error failed buffer \"weights\": an odd number of hex digits\nb unsupported\n"
                          "c error failed there is no buffer weights\nd ok floats= integers= joints=\n"));
}

}  // namespace
}  // namespace rigcoat::conformance
