#include "inspect/report_folder.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

std::map<std::string, bytes> report_of(const std::vector<std::string>& names, std::uint8_t filling) {
    const std::string listing = nlohmann::json{{"files", names}}.dump();
    std::map<std::string, bytes> files{{"report.json", bytes(listing.begin(), listing.end())},
                                       {"report.html", {filling}}};
    for (const std::string& name : names) files[name] = {filling};
    return files;
}

}  // namespace

TEST_CASE("a report replaces the files of the one before it, and no others", "[inspect]") {
    const scratch_folder folder;
    replace_report(folder.path(), report_of({"n1p0.cor", "n1p0.weights", "n2p0.weights"}, 'a'));
    write_file(folder / "n9p9.weights", "mine");
    replace_report(folder.path(), report_of({"n2p0.weights"}, 'b'));
    CHECK(contents_of(folder.path()) ==
          std::map<std::string, std::string>{{"n2p0.weights", "b"},
                                             {"n9p9.weights", "mine"},
                                             {"report.html", "b"},
                                             {"report.json", R"({"files":["n2p0.weights"]})"}});
}

TEST_CASE("a report.json that is damaged or someone else's deletes nothing", "[inspect]") {
    const scratch_folder folder;
    for (const char* name : {"n1p0.cor", "out/notes.txt", "out/n1p0.cor/kept"})
        write_file(folder / name, "mine");
    write_file(folder / "out/report.json",
               GENERATE(as<std::string>(), "", "{", "[1]", R"({"files": 3})",
                        R"({"files": ["../n1p0.cor", "notes.txt", "n1p0.cor", "", 7, null]})"));
    replace_report(folder / "out", report_of({}, 'b'));
    for (const char* name : {"n1p0.cor", "out/notes.txt", "out/n1p0.cor/kept"})
        CHECK(read_file(folder / name) == "mine");
}

TEST_CASE("a failure part of the way through puts the earlier report back", "[inspect]") {
    const scratch_folder folder;
    replace_report(folder.path(), report_of({"n1p0.weights", "n2p0.weights"}, 'a'));
    write_file(folder / "shelter.rg32f/kept", "mine");
    const auto before = contents_of(folder.path());
    CHECK_THROWS_WITH(
        replace_report(folder.path(), report_of({"n2p0.weights", "n3p0.weights", "shelter.rg32f"}, 'b')),
        says("shelter.rg32f: a folder has that name"));
    CHECK(contents_of(folder.path()) == before);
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
