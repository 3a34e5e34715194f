#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace rigcoat::conformance {

/// Ends the program as skipped. Tests that may call it have a hidden tag, and so a run of their own.
[[noreturn]] void skip_run(const char* reason);

/// A path under $RIGCOAT_CORPUS. Only tests tagged [.corpus] may call it, since without a corpus it ends
/// the run as skipped.
std::filesystem::path corpus_file(const std::string& relative);

/// Every rigged model in the corpus's real/, forms/ and second_life/.
std::vector<std::filesystem::path> corpus_characters();

/// An empty folder that goes away with this object.
class scratch_folder {
public:
    scratch_folder();
    ~scratch_folder();
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string operator/(const std::string& name) const { return (path_ / name).string(); }

private:
    std::filesystem::path path_;
};

struct command_result {
    int status = 0;
    std::string out, err;
};

/// Runs a program, or the `rigcoat` that was built with the tests, and waits for it.
command_result run_command(const std::vector<std::string>& command);
command_result run_rigcoat(std::vector<std::string> arguments);
std::string rigcoat_program();
/// The shell command that starts the C++ reference as a port.
std::string rigcoat_port();

/// What `work` asks of operator new on this thread.
struct allocation_count {
    std::size_t calls = 0;
    std::size_t bytes = 0;
};
allocation_count count_allocations(const std::function<void()>& work);

}  // namespace rigcoat::conformance
