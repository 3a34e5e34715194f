#include "system/outputs.hpp"

#include "judge/output_kinds.hpp"
#include "system/files.hpp"
#include "system/shell.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

const std::string one_case = " --filter weights.decode/byte-order";

/// Runs a command line in a folder, with `rigcoat` as the program.
command_result run_in(const scratch_folder& folder, const std::string& line) {
    return run_command({"sh", "-c",
                        "rigcoat() { " + shell_word(rigcoat_program()) + " \"$@\"; }; cd " +
                            shell_word(folder / "") + " && " + line});
}

const std::string requests_of_1_0 =
    "weights.distance/half-the-l1 weights.distance "
    "a=00010000409cbf63000000010000409cbf63000000010000409cbf630000"
    " b=00010000409cbf63000001000101409cbf63000002020202ffff00000000 skeleton_a= skeleton_b=\n";
const std::string json_of_1_0 = R"({
 "cases": [
  {
   "id": "weights.distance/half-the-l1",
   "message": "",
   "port": "c++",
   "profile": "weights",
   "requirements": [
    "WEIGHTS-18"
   ],
   "seconds": 6.6805e-05,
   "status": "passed"
  }
 ],
 "failed": 0,
 "passed": 1,
 "profiles": {
  "weights": {
   "failed": 0,
   "passed": 1,
   "skipped": 0
  }
 },
 "skipped": 0
}
)";
const std::string junit_of_1_0 = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="0" skipped="0">
  <testsuite name="c++" tests="1" failures="0" skipped="0">
    <testcase classname="weights" name="weights.distance/half-the-l1" time="0.000067"></testcase>
  </testsuite>
</testsuites>
)";

/// A command that writes to the path which follows it, and what release 1.0 wrote there.
struct writer {
    std::string command, from_1_0;
};

std::vector<writer> writers() {
    const std::string conform =
        "rigcoat conform --port " + shell_word("touch started; " + rigcoat_port()) + one_case;
    return {{"rigcoat export" + one_case + " ", requests_of_1_0},
            {conform + " --json ", json_of_1_0},
            {conform + " --junit ", junit_of_1_0}};
}

TEST_CASE("a file of another kind is never replaced, by any path to it, and no work is done") {
    const scratch_folder folder;
    for (const writer& each : writers()) {
        std::vector<std::string> others{
            "glTF\2 and a model",
            R"({"asset": {"version": "2.0"}, "cases": []})",
            "weights.decode/byte-order ok joints=00\n",
            "weights.decode/byte-order\n",
            each.from_1_0 + "my notes\n",
            ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"1\" failures=\"0\" "
             "skipped=\"0\">\n"
             "  <testsuite name=\"mine\" tests=\"1\" failures=\"0\" skipped=\"0\">\n"
             "    <testcase classname=\"engine\" name=\"boots\"></testcase>\n  "
             "</testsuite>\n</testsuites>\n")};
        for (const writer& other : writers()) {
            if (other.command != each.command) others.push_back(other.from_1_0);
        }
        const auto is_refused = [&](const std::string& path) {
            const std::string before = read_file(folder / "mine");
            const command_result run = run_in(folder, each.command + path);
            INFO(each.command << path << '\n' << before);
            CHECK(run.status == 2);
            CHECK_THAT(run.err, says("cannot write " + path + ": it exists"));
            CHECK(read_file(folder / "mine") == before);
        };
        for (const std::string& contents : others) {
            write_file(folder / "mine", contents);
            is_refused("mine");
        }
        REQUIRE(run_in(folder, "ln -sf mine soft && ln -f mine hard").status == 0);
        for (const char* path : {"soft", "hard", "absent/../mine", "absent/../soft"}) is_refused(path);
    }
    CHECK_FALSE(std::filesystem::exists(folder / "started"));
}

TEST_CASE("an earlier output or an empty file is replaced, and keeps its link and permissions") {
    namespace fs = std::filesystem;
    const scratch_folder folder;
    fs::create_symlink("out", folder / "link");
    constexpr fs::perms unshared = fs::perms::owner_read | fs::perms::owner_write;
    for (const writer& each : writers()) {
        INFO(each.command);
        fs::remove(folder / "out");
        CHECK(run_in(folder, each.command + "link && " + each.command + "out").status == 0);
        for (const std::string& earlier : {each.from_1_0, std::string()}) {
            write_file(folder / "out", earlier);
            fs::permissions(folder / "out", unshared);
            CHECK(run_in(folder, each.command + "link").status == 0);
            CHECK_THAT(read_file(folder / "out"), says("weights.decode/byte-order"));
            CHECK(fs::status(folder / "out").permissions() == unshared);
        }
        CHECK(fs::is_symlink(folder / "link"));
    }
}

TEST_CASE("every request that can be exported is known again") {
    const scratch_folder folder;
    REQUIRE(run_rigcoat({"export", folder / "requests", "--filter", "*/*e"}).status == 0);
    CHECK(is_output(folder / "requests", requests_kind()));
}

TEST_CASE("two options may not share a file") {
    const scratch_folder folder;
    for (const char* other : {"--junit ./same", "--known-failures same"}) {
        const command_result run = run_in(folder, ": >same; " + writers()[1].command + "same " + other);
        CHECK(run.status == 2);
        CHECK_THAT(run.err, says("cannot write same: it is also the file of"));
    }
    CHECK(run_in(folder, writers()[1].command + "/dev/null --junit /dev/null").status == 0);
}

TEST_CASE("streams are written to, and what they hold is kept") {
    const scratch_folder folder;
    for (const writer& each : writers()) {
        for (const std::string& line :
             {"echo log; " + each.command + "/dev/stdout", "echo log; " + each.command + "/dev/stdout | cat",
              "echo log >log; " + each.command + "/dev/fd/3 3>>log >/dev/null; cat log",
              "rm -f fifo; mkfifo fifo; echo log; cat fifo & " + each.command + "fifo >/dev/null; wait"}) {
            const command_result run = run_in(folder, line);
            INFO(line << '\n' << run.err);
            CHECK(run.out.starts_with("log\n"));
            CHECK_THAT(run.out, says("weights.decode/byte-order"));
        }
        CHECK(run_in(folder, each.command + "/dev/stdin <log").status == 2);
        CHECK(run_in(folder, each.command + "/dev/full").status == 2);
    }
}

TEST_CASE("goldens --write replaces nothing if a file of another kind is in the way") {
    const scratch_folder folder;
    const std::string name = GENERATE("weights/manifest.txt", "weights/weights.validate.json");
    write_file(folder / name, "{\"mine\": 1}\n");
    const command_result run = run_in(folder, "rigcoat goldens --write --profile weights --vectors .");
    CHECK(run.status == 2);
    CHECK_THAT(run.err, says(name + ": it exists"));
    CHECK(run_in(folder, "cat weights/*").out == "{\"mine\": 1}\n");
}

TEST_CASE("output that cannot be written is an error in every command") {
    const scratch_folder folder;
    REQUIRE(run_in(folder, "rigcoat export asked" + one_case + " && rigcoat serve <asked >replies").status ==
            0);
    for (const std::string& command :
         {"list" + one_case, "explain PORT-1" + one_case, "check replies" + one_case,
          "export /dev/stdout" + one_case, "conform --port " + shell_word(rigcoat_port()) + one_case,
          std::string("goldens --profile weights"), std::string("serve <asked"), std::string("--help"),
          std::string("--version")}) {
        for (const char* output : {" >/dev/full", " >&-"}) {
            const command_result run = run_in(folder, "rigcoat " + command + output);
            INFO(command << output);
            CHECK(run.status == 2);
            CHECK_THAT(run.err, says("cannot write"));
        }
    }
}

TEST_CASE("ports work with standard input or error closed") {
    const scratch_folder folder;
    const std::string command =
        "rigcoat conform --port " + shell_word("echo log >&2; " + rigcoat_port()) + one_case;
    for (const char* closed : {" <&-", " 2>&-", " <&- 2>&-"}) {
        const command_result run = run_in(folder, command + closed);
        CHECK(run.status == 0);
        CHECK(run.out.ends_with("\n1 passed, 0 failed, 0 skipped\n"));
    }
}

}  // namespace
}  // namespace rigcoat::conformance
