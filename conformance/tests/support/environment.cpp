#include "tests/support/environment.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "build_config.hpp"
#include "system/files.hpp"
#include "system/shell.hpp"

namespace rigcoat::conformance {

void skip_run(const char* reason) {
    std::printf("skipped: %s\n", reason);
    std::exit(77);  // which Meson reports as a skip
}

std::filesystem::path corpus_file(const std::string& relative) {
    const char* corpus = std::getenv("RIGCOAT_CORPUS");
    if (corpus == nullptr || *corpus == '\0') skip_run("RIGCOAT_CORPUS is not set");
    return std::filesystem::path(corpus) / relative;
}

std::vector<std::filesystem::path> corpus_characters() {
    std::vector<std::filesystem::path> files;
    for (const char* folder : {"real", "forms", "second_life"}) {
        for (const auto& entry : std::filesystem::directory_iterator(corpus_file(folder))) {
            const bool prop = entry.path().filename().string().starts_with("Umbrella");
            if (entry.path().extension() != ".bin" && !prop) files.push_back(entry.path());
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

scratch_folder::scratch_folder()
    : path_(std::filesystem::temp_directory_path() /
            ("rigcoat-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
}

scratch_folder::~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

command_result run_command(const std::vector<std::string>& command) {
    const scratch_folder folder;
    std::string line;
    for (const std::string& word : command) line += shell_word(word) + " ";
    line += "</dev/null >" + shell_word(folder / "out") + " 2>" + shell_word(folder / "err");
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder / "out"),
            read_file(folder / "err")};
}

std::string rigcoat_program() {
    return RIGCOAT_BUILD_DIR "/conformance/rigcoat";
}

std::string rigcoat_port() {
    return shell_word(rigcoat_program()) + " serve";
}

command_result run_rigcoat(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), rigcoat_program());
    return run_command(arguments);
}

}  // namespace rigcoat::conformance
