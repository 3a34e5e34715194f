#include "judge/child.hpp"

#include <iostream>
#include <sstream>

#include "protocol/protocol.hpp"

namespace rigcoat::conformance {

child::child(const std::vector<std::string>& command) : process_(start(command)) {}

child::~child() = default;

bool child::pump_and_log(std::string_view& input) {
    constexpr std::size_t max_log_bytes = std::size_t{1} << 20;
    std::string log;
    const bool open = pump(input, log);
    if (logged_ < max_log_bytes) {
        std::cerr << log;
        logged_ += log.size();
        if (logged_ >= max_log_bytes)
            std::cerr << "\nrigcoat: the port has logged 1 MiB; the rest is dropped\n";
    }
    return open;
}

std::string child::exchange(std::string_view input, std::chrono::duration<double> timeout,
                            std::size_t max_bytes) {
    const auto began = std::chrono::steady_clock::now();
    std::size_t searched = 0;
    for (bool open = true;; open = pump_and_log(input)) {
        const std::size_t end = output_.find('\n', searched);
        searched = std::min(end, output_.size());
        if (searched > max_bytes) {
            throw child_failure(child_failure::kind::flooded, "it flooded its output: a line of over " +
                                                                  std::to_string(max_bytes) + " bytes");
        }
        if (end != std::string::npos) {
            std::string line = output_.substr(0, end);
            output_.erase(0, end + 1);
            if (!input.empty())
                throw child_failure(child_failure::kind::spoke_early,
                                    "it wrote " + excerpt(line) +
                                        " before it had read the whole request (logs go to standard error)");
            return line;
        }
        if (!open) throw child_failure(child_failure::kind::ended, "it " + fate() + " without answering");
        if (std::chrono::steady_clock::now() - began > timeout) throw silence(timeout);
    }
}

child_failure child::silence(std::chrono::duration<double> timeout) {
    std::ostringstream message;
    message << "it timed out: no line within " << timeout.count() << " s";
    if (!output_.empty())
        return {child_failure::kind::held_back,
                message.str() + "; it wrote " + excerpt(output_) +
                    " with no line end (end each line with LF, and flush it)"};
    close_input();
    const auto limit = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    for (std::string_view nothing;
         output_.empty() && pump_and_log(nothing) && std::chrono::steady_clock::now() < limit;) {
    }
    if (output_.empty())
        return {child_failure::kind::timed_out, message.str() + " (does it flush its output?)"};
    return {child_failure::kind::held_back, message.str() +
                                                "; it wrote only once its input was closed (flush each line, "
                                                "and answer each request before reading the next)"};
}

void child::finish() {
    close_input();
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    for (std::string_view nothing; pump_and_log(nothing) && std::chrono::steady_clock::now() < limit;)
        output_.clear();
}

}  // namespace rigcoat::conformance
