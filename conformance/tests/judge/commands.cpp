#include <set>

#include <nlohmann/json.hpp>

#include "build_config.hpp"
#include "system/files.hpp"
#include "system/shell.hpp"
#include "system/text.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Three cases of skin.triangle.
const std::vector<std::string> three_triangles{"--filter", "skin.triangle/three-triangles",
                                               "--filter", "skin.triangle/corner-outside-mesh",
                                               "--filter", "skin.triangle/joint-outside-palette"};

command_result run_on_triangles(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), three_triangles.begin(), three_triangles.end());
    return run_rigcoat(arguments);
}

/// The reference's replies to their exported requests.
std::string triangle_replies(const scratch_folder& folder) {
    REQUIRE(run_on_triangles({"export", folder / "requests"}).status == 0);
    return run_command({"sh", "-c", rigcoat_port() + " <" + shell_word(folder / "requests")}).out;
}

command_result check_triangles(const scratch_folder& folder, const std::string& replies,
                               std::vector<std::string> more = {}) {
    write_file(folder / "replies", replies);
    more.insert(more.begin(), {"check", folder / "replies"});
    return run_on_triangles(more);
}

struct text_form {
    std::size_t unit_bytes = 1;
    bool big_endian = false, marked = true;
    std::u32string line_end = U"\r\n";
};

/// What PowerShell can save, then UTF-16 without its mark, and bare CR line ends.
const std::vector<text_form> text_forms{{1},
                                        {2},
                                        {2, true},
                                        {4},
                                        {4, true},
                                        {2, false, false},
                                        {1, false, false, U"\r"},
                                        {2, false, true, U"\r"}};

std::string saved_as(const text_form& form, const std::string& ascii) {
    std::u32string units = !form.marked ? U"" : form.unit_bytes == 1 ? U"\xEF\xBB\xBF" : U"\xFEFF";
    for (const char c : ascii)
        units += c == '\n' ? form.line_end : std::u32string(1, static_cast<char32_t>(c));
    std::string saved;
    for (const char32_t unit : units) {
        for (std::size_t i = 0; i < form.unit_bytes; ++i)
            saved += static_cast<char>(unit >> 8 * (form.big_endian ? form.unit_bytes - 1 - i : i));
    }
    return saved;
}

std::string without_last_line(const std::string& text) {
    return text.substr(0, text.rfind('\n', text.size() - 2) + 1);
}

TEST_CASE("exported requests can be answered elsewhere and checked", "[PORT-3]") {
    const scratch_folder folder;
    const std::string replies = triangle_replies(folder),
                      no_greeting = replies.substr(replies.find('\n') + 1);
    std::vector<std::string> forms{replies, no_greeting, "engine starting\n\n" + replies + "bye",
                                   "caf\xE9\n" + no_greeting};
    for (const text_form& form : text_forms) forms.push_back(saved_as(form, no_greeting));
    for (const std::string& form : forms) {
        const command_result run = check_triangles(folder, form);
        CHECK(run.status == 0);
        CHECK(run.out.ends_with("\n3 passed, 0 failed, 0 skipped\n"));
    }
    CHECK_THAT(check_triangles(folder, without_last_line(replies)).out, says("no reply to this case"));
    CHECK_THAT(check_triangles(folder, replies + replies).out, says("more than one reply"));
    CHECK(check_triangles(folder, read_file(folder / "requests")).status == 1);
    CHECK(check_triangles(folder, "").status == 2);
}

TEST_CASE("a known failure is a skip if it fails and a failure if it passes", "[PORT-6]") {
    const scratch_folder folder;
    const std::string replies = triangle_replies(folder);
    const std::vector<std::string> listed{"--known-failures", folder / "known"};
    for (const text_form& form : text_forms) {
        write_file(folder / "known", saved_as(form, "# for now\n\nskin.triangle/joint-* # no checks\n"));
        const command_result failing = check_triangles(folder, without_last_line(replies), listed);
        CHECK(failing.status == 0);
        CHECK(failing.out.ends_with("\n2 passed, 0 failed, 1 skipped\n"));
    }
    const command_result passing = check_triangles(folder, replies, listed);
    CHECK(passing.status == 1);
    CHECK_THAT(passing.out, says("listed as a known failure, but it passes"));
    write_file(folder / "known", "skin.triangle/mistyped\n");
    CHECK_THAT(check_triangles(folder, replies, listed).err, says("matches no case"));
}

TEST_CASE("text keeps its letters and its last character, however short it is") {
    using namespace std::string_literals;
    const scratch_folder folder;
    const auto read_back = [&](const std::string& saved) {
        write_file(folder / "text", saved);
        return read_text_file(folder / "text");
    };
    CHECK(read_back("\xFF\xFE\xE9\0\x3D\xD8\x00\xDE"s) == "\u00E9\U0001F600");
    CHECK(read_back("\xFE\xFF\0\xE9\0\0\0x"s) == "\u00E9\0x"s);
    CHECK(read_back("\xFF\xFEx\0y"s) == "x");
    CHECK_THROWS_WITH(read_back("\xFF\xFE\n\0#\0\x3D\xD8\n\0x\0"s),
                      says("line 2 has a code that is no Unicode"));
    for (const text_form& form : text_forms) {
        for (const char* text : {"", "*\n", "a\n\nb"}) CHECK(read_back(saved_as(form, text)) == text);
        write_file(folder / "text", saved_as(form, "short\n" + std::string(100'000, 'x') + "\nshort"));
        CHECK_FALSE(has_longer_line(folder / "text", 100'000));
    }
    CHECK(read_back("*") == "*");
}

TEST_CASE("shards share the cases out exactly once, and the reports count them") {
    const scratch_folder folder;
    std::multiset<std::string> ids;
    for (const char* shard : {"1/3", "2/3", "3/3"}) {
        REQUIRE(run_rigcoat({"conform", "--port", rigcoat_port(), "--filter", "weights.encode/tie-*",
                             "--shard", shard, "--json", folder / "new/r.json", "--junit", folder / "r.xml"})
                    .status == 0);
        const auto report = nlohmann::json::parse(read_file(folder / "new/r.json"));
        CHECK(report["passed"] == report["cases"].size());
        CHECK(report["profiles"]["weights"] ==
              nlohmann::json{{"passed", report["passed"]}, {"failed", 0}, {"skipped", 0}});
        CHECK_THAT(read_file(folder / "r.xml"),
                   says("<testsuites tests=\"" + report["passed"].dump() + "\" failures=\"0\""));
        for (const auto& one : report["cases"]) ids.insert(one["id"].get<std::string>());
    }
    CHECK(ids.size() == 5);
    CHECK(std::set(ids.begin(), ids.end()).size() == 5);
}

TEST_CASE("list and explain connect cases and requirements") {
    CHECK_THAT(run_rigcoat({"list", "--profile", "weights"}).out,
               says("\nweights.encode/tie-three-way WEIGHTS-8 WEIGHTS-7\n"));
    CHECK_THAT(run_rigcoat({"list", "--profile", "weights", "--requirements"}).out,
               says("\nWEIGHTS-13 weights.md 12 cases\n"));
    CHECK_THAT(run_rigcoat({"explain", "weights-8", "--profile", "weights"}).out,
               says("Sort the slots") && says("  weights.encode/heaviest-first\n"));
    CHECK_THAT(run_rigcoat({"explain", "weights.encode/tie-half"}).out,
               says("exactly (2 5 2 2 32768 32767 0)") && says("**WEIGHTS-7**"));
    CHECK_THAT(run_rigcoat({"explain", "skin.crowd"}).out, says("batches (u32x4)"));
}

TEST_CASE("bad usage and unreadable input exit with 2 and name the cause") {
    const scratch_folder folder;
    write_file(folder / "huge", "");
    std::filesystem::resize_file(folder / "huge", std::uintmax_t{3} << 30);
    const std::pair<std::vector<std::string>, const char*> mistakes[] = {
        {{"judge"}, "judge"},
        {{"conform", "--profile", "hair"}, "there are: weights skin"},
        {{"conform", "--shard", "0/2"}, "I from 1 to N"},
        {{"conform", "--shard", "3/2"}, "I from 1 to N"},
        {{"conform", "--timeout", "0"}, "--timeout"},
        {{"conform", "--random", "0"}, "--random must be above 0"},
        {{"conform", "--random", "inf"}, "--random"},
        {{"conform", "--random-cases", "0"}, "--random-cases must be above 0"},
        {{"conform", "--random", "1", "--seed", "-1"}, "--seed"},
        {{"conform", "--random", "1", "--model", "x.glb"}, "excludes"},
        {{"conform", "--seed", "1"}, "--seed needs --random"},
        {{"conform", "--timeout", "nan"}, "--timeout"},
        {{"conform", "--port", "x", "--shaders", "y"}, "excludes"},
        {{"conform", "--shaders", folder / "absent"}, "is not a folder"},
        {{"conform", "--model", folder / "absent.glb"}, "absent.glb"},
        {{"conform", "--vectors", folder / ""}, "weights.decode.json"},
        {{"check", folder / "absent"}, "No such file"},
        {{"check", folder / "huge"}, "larger than the limit"},
        {{"export", folder / "huge/x", "--profile", "weights"}, "cannot write"},
        {{"explain", "WEIGHTS-x", "--profile", "weights"}, "no case, operation or requirement"},
    };
    for (const auto& [arguments, cause] : mistakes) {
        const command_result run = run_rigcoat(arguments);
        CHECK(run.status == 2);
        CHECK_THAT(run.err, says(cause));
    }
}

#if !RIGCOAT_SANITIZED  // no cap allows the shadow memory
TEST_CASE("an endless line is refused within a memory cap", "[PORT-1]") {
    const command_result run =
        run_command({"sh", "-c", "ulimit -v 900000; " + rigcoat_port() + " </dev/zero"});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, says("longer than the limit of 256 MiB"));
}

TEST_CASE("files past their limits are refused without being held in memory", "[PORT-1]") {
    const scratch_folder folder;
    const std::string replies = triangle_replies(folder), huge = folder / "skin/skin.triangle.json";
    write_file(folder / "replies", replies);
    const std::tuple<std::string, std::uintmax_t, const char*> commands_sizes_and_causes[] = {
        {"check " + shell_word(huge), 1 << 30, "longer than the limit of 256 MiB"},
        {"check " + shell_word(huge), (1 << 30) + 1, "larger than the limit of 1024 MiB"},
        {"check " + shell_word(folder / "replies") + " --known-failures " + shell_word(huge), (16 << 20) + 1,
         "larger than the limit of 16 MiB"},
        {"export " + shell_word(folder / "out") + " --vectors " + shell_word(folder / ""), (64 << 20) + 1,
         "larger than the limit of 64 MiB"}};
    for (const auto& [command, size, cause] : commands_sizes_and_causes) {
        write_file(huge, replies);
        std::filesystem::resize_file(huge, size);
        const command_result run = run_command({"sh", "-c",
                                                "ulimit -v 200000; " + shell_word(rigcoat_program()) + " " +
                                                    command + " --filter 'skin.triangle/*'"});
        CHECK(run.status == 2);
        CHECK_THAT(run.err, says(huge) && says(cause));
    }
}
#endif

}  // namespace
}  // namespace rigcoat::conformance
