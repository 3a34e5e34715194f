#pragma once

#include <chrono>
#include <cstdio>
#include <string>

namespace rigcoat::conformance {

/// Says on standard error how far a long job has come, at most every two seconds. A short job prints nothing.
class progress_meter {
public:
    void report(const std::string& doing, double fraction) {
        const auto now = std::chrono::steady_clock::now();
        if (now - last_ < std::chrono::seconds(2)) return;
        last_ = now;
        std::fprintf(stderr, "[%3.0f%%] %s\n", 100 * fraction, doing.c_str());
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace rigcoat::conformance
