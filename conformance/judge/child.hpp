#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rigcoat::conformance {

/// A child that died, hung or flooded its output. It is of no further use.
struct child_failure : std::runtime_error {
    enum class kind : std::uint8_t { ended, flooded, spoke_early, timed_out, held_back };
    kind how;

    child_failure(kind failure, const std::string& message) : std::runtime_error(message), how(failure) {}
};

/// A process that is spoken to in lines. Its standard error is passed on, up to a limit. It and whatever it
/// started are killed when this object goes or the judge is interrupted. There is one child at a time.
class child {
public:
    /// The program and its arguments.
    explicit child(const std::vector<std::string>& command);
    ~child();
    child(const child&) = delete;
    child& operator=(const child&) = delete;

    /// Writes `input` and returns the next line of output, without its LF. Throws child_failure if that takes
    /// longer than `timeout` or the line passes `max_bytes`.
    std::string exchange(std::string_view input, std::chrono::duration<double> timeout,
                         std::size_t max_bytes);

    /// Closes the child's input and gives it a moment to leave by itself.
    void finish();

    /// The command that has the system's shell run a command line.
    static std::vector<std::string> through_shell(const std::string& line);

private:
    // The system's part: child_posix.cpp or child_windows.cpp.
    struct process;
    struct process_deleter {
        void operator()(process* running) const;
    };
    static process* start(const std::vector<std::string>& command);
    /// Waits briefly, then moves what it can: from `input`, and into `output_` and `log`. False once the
    /// child can give no more output.
    bool pump(std::string_view& input, std::string& log);
    void close_input();
    /// How the child ended, as in "exited with status 1".
    std::string fate();

    bool pump_and_log(std::string_view& input);
    /// Why no line came in time. It closes the child's input to see whether that brings one.
    child_failure silence(std::chrono::duration<double> timeout);

    std::unique_ptr<process, process_deleter> process_;
    std::string output_;
    std::size_t logged_ = 0;
};

}  // namespace rigcoat::conformance
