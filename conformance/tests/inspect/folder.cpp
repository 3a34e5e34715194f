#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "build_config.hpp"
#include "characters/character.hpp"
#include "inspect/report_folder.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

using folder_contents = std::map<std::string, std::string>;

/// The least that passes for a report, with `filling` in every file.
folder_contents texts_of_report(const std::vector<std::string>& names, char filling) {
    nlohmann::json figures{{"files", names},
                           {"vertices", filling},
                           {"triangles", 0},
                           {"weights", nullptr},
                           {"pictures", nullptr}};
    for (const std::string& name : names) figures["digests"][name] = file_digest(std::string(40, filling));
    folder_contents files{{"report.json", figures.dump()},
                          {"report.html", std::string("<!DOCTYPE html><footer>Made by rigcoat ") + filling}};
    for (const std::string& name : names) files[name] = std::string(40, filling);
    return files;
}

std::map<std::string, bytes> report_of(const std::vector<std::string>& names, char filling) {
    std::map<std::string, bytes> files;
    for (const auto& [name, text] : texts_of_report(names, filling))
        files[name].assign(text.begin(), text.end());
    return files;
}

/// Two sets of names that partly overlap, by filling.
std::vector<std::string> many_names(char filling) {
    std::vector<std::string> names;
    for (int i = 0; i < 20; ++i) names.push_back("n" + std::to_string(i + 5 * (filling - 'a')) + "p0.cor");
    return names;
}

bool holds_whole_report(const folder_contents& found) {
    return found == texts_of_report(many_names('a'), 'a') || found == texts_of_report(many_names('b'), 'b');
}

/// A process that replaces the report again and again.
pid_t start_replacing(const std::filesystem::path& folder, const std::string& fillings) {
    int ready[2];
    REQUIRE(pipe(ready) == 0);
    const pid_t id = fork();
    if (id != 0) {
        // Waits until the child is rid of the test framework's handlers.
        char none = 0;
        close(ready[1]);
        REQUIRE((id > 0 && read(ready[0], &none, 1) == 0));
        close(ready[0]);
        return id;
    }
    for (const int number : {SIGHUP, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
    close(ready[1]);
    try {
        for (const char filling : fillings) replace_report(folder, report_of(many_names(filling), filling));
    } catch (const std::exception&) {
        _exit(1);
    }
    _exit(0);
}

int wait_for(pid_t id) {
    int status = 0;
    waitpid(id, &status, 0);
    return status;
}

}  // namespace

TEST_CASE("a report replaces the files of the one before it, and no others", "[inspect]") {
    const scratch_folder folder;
    write_file(folder / "report.html", "");
    replace_report(folder.path(), report_of({"n1p0.cor", "n1p0.weights", "n2p0.weights"}, 'a'));
    write_file(folder / "n9p9.weights", "mine");
    write_file(folder / "n1p0.cor", "now mine too\n");
    replace_report(folder.path(), report_of({"n2p0.weights"}, 'b'));
    folder_contents expected = texts_of_report({"n2p0.weights"}, 'b');
    expected.insert({{"n9p9.weights", "mine"}, {"n1p0.cor", "now mine too\n"}});
    CHECK(contents_of(folder.path()) == expected);
}

TEST_CASE("an edited report.json deletes only what a report could hold", "[inspect]") {
    const scratch_folder folder;
    for (const char* name : {"n1p0.cor", "out/notes.txt", "out/n1p0.cor/kept"})
        write_file(folder / name, "mine");
    auto figures = nlohmann::json::parse(texts_of_report({}, 'a')["report.json"]);
    figures["files"] = {"../n1p0.cor", "notes.txt", "n1p0.cor", "", 7, nullptr};
    write_file(folder / "out/report.json", figures.dump());
    replace_report(folder / "out", report_of({}, 'b'));
    for (const char* name : {"n1p0.cor", "out/notes.txt", "out/n1p0.cor/kept"})
        CHECK(read_file(folder / name) == "mine");
}

TEST_CASE("a file that is no part of a report is never replaced", "[inspect]") {
    const scratch_folder folder;
    replace_report(folder.path(), report_of({"n1p0.weights"}, 'a'));
    const auto [name, text] =
        GENERATE(table<std::string, std::string>({{"report.html", "<!DOCTYPE html>mine"},
                                                  {"report.json", R"({"files": []})"},
                                                  {"report.json", "{"},
                                                  {"n1p0.weights", "listed, but mine"},
                                                  {"n1p0.weights", std::string(40, 'm')},
                                                  {".rigcoat-swap", "a file"},
                                                  {".rigcoat-swap/notes.txt", "mine"},
                                                  {".rigcoat-swap/old/notes.txt", "mine"},
                                                  {"n2p0.weights", "not listed"},
                                                  {"n2p0.weights/inside", "a folder"}}));
    write_file(folder / name, text);
    const auto before = contents_of(folder.path());
    CHECK_THROWS_WITH(replace_report(folder.path(), report_of({"n1p0.weights", "n2p0.weights"}, 'b')),
                      says(name.substr(0, name.find("/inside")) + ": it exists"));
    CHECK(contents_of(folder.path()) == before);
}

TEST_CASE("a report without digests, as release 1.0 wrote it, is known by its files' sizes", "[inspect]") {
    const scratch_folder folder;
    const std::map<std::string, std::size_t> sizes{{"n1p0.cor", 12},
                                                   {"n1p0.weights", 30},
                                                   {"n2p0.cor", 16},
                                                   {"n2p0.weights", 40},
                                                   {"shelter.rg32f", 32}};
    std::vector<std::string> names;
    for (const auto& [name, size] : sizes)
        write_file(folder / names.emplace_back(name), std::string(size, 'a'));
    auto figures = nlohmann::json::parse(texts_of_report(names, 'a')["report.json"]);
    figures.erase("digests");
    figures.update({{"vertices", 7}, {"shelter", {{"size", 2}}}});
    write_file(folder / "report.json", figures.dump());
    for (const auto& [name, size] : sizes) {
        write_file(folder / name, std::string(400, 'm'));
        CHECK_THROWS_WITH(replace_report(folder.path(), report_of(names, 'b')), says(name + ": it exists"));
        write_file(folder / name, std::string(size, 'a'));
    }
    replace_report(folder.path(), report_of(names, 'b'));
    CHECK(contents_of(folder.path()) == texts_of_report(names, 'b'));
}

TEST_CASE("inspect refuses a file in its way before it measures anything", "[inspect]") {
    const inspection report;
    const std::string name = GENERATE("report.html", "report.json", "shelter.rg32f", "strip.png");
    const std::string file = (report.out() / name).string();
    write_file(report.out() / "mine", "not rigcoat's");
    std::filesystem::create_symlink("mine", file);
    // With this device there would be no overview, which is found only after all the work.
    const command_result run =
        report.run({"--device", "abacus", "--overview", (report.out() / "strip.png").string()});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, says(file + ": it exists"));
    CHECK(contents_of(report.out()) == folder_contents{{"mine", "not rigcoat's"}, {name, "not rigcoat's"}});
}

TEST_CASE("an overview is told from other pictures", "[inspect]") {
    const scratch_folder folder;
    const std::string overview = read_file(RIGCOAT_SOURCE_DIR "/docs/mannequin.png");
    const auto is_overview = [&](const std::string& png) {
        write_file(folder / "picture.png", png);
        return is_output(folder / "picture.png", overview_kind());
    };
    CHECK(is_overview(overview));
    CHECK_FALSE(is_overview(std::string(overview).replace(23, 1, "a")));     // another height
    CHECK_FALSE(is_overview(std::string(overview).replace(42, 1, "\x9C")));  // zlib's own header
    CHECK_FALSE(is_overview(std::string(overview).insert(overview.size() - 12, 20, 'x')));  // one more chunk
}

TEST_CASE("runs into one folder take turns", "[inspect]") {
    const scratch_folder folder;
    const pid_t first = start_replacing(folder / "out", std::string(20, 'a')),
                second = start_replacing(folder / "out", std::string(20, 'b'));
    CHECK(wait_for(first) == 0);
    CHECK(wait_for(second) == 0);
    CHECK(holds_whole_report(contents_of(folder / "out")));
}

TEST_CASE("a signal leaves a whole report, and after a kill the next run restores one", "[inspect]") {
    const scratch_folder folder;
    replace_report(folder.path(), report_of(many_names('a'), 'a'));
    std::string endless;
    for (int i = 0; i < 10'000; ++i) endless += "ba";
    const int number = GENERATE(SIGHUP, SIGINT, SIGTERM, SIGKILL);
    for (int run = 0; run < (number == SIGKILL ? 60 : 10); ++run) {
        // The wait only spreads the signals over the swap. What is checked holds wherever one falls.
        const pid_t id = start_replacing(folder.path(), endless);
        std::this_thread::sleep_for(std::chrono::microseconds(150 * run));
        kill(id, number);
        const int status = wait_for(id);
        REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == number));
        if (number == SIGKILL) {
            folder_contents shown = contents_of(folder.path());
            std::erase_if(shown, [](const auto& entry) { return entry.first.starts_with('.'); });
            CHECK((!shown.contains("report.json") || holds_whole_report(shown)));
            check_report_paths({}, folder.path(), std::nullopt);
        }
        REQUIRE(holds_whole_report(contents_of(folder.path())));
    }
}

TEST_CASE("a run that fills the disk leaves the earlier report whole", "[inspect]") {
    const inspection report;
    replace_report(report.out(), report_of({"n1p0.weights", "shelter.rg32f"}, 'a'));
    const auto before = contents_of(report.out());
    // A build that counts lines would write its profile into the same limit.
    const command_result run = run_command(
        {"sh", "-c", R"(ulimit -f 400 && LLVM_PROFILE_FILE=/dev/null exec "$@")", "sh", rigcoat_program(),
         "inspect", "--no-pictures", "--snow-seconds", "0", "--out", report.out().string()});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, says("cannot write " + (report.out() / "shelter.rg32f").string()));
    CHECK(contents_of(report.out()) == before);
}

}  // namespace rigcoat::conformance::testing
