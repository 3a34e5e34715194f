#pragma once

#include <csignal>
#include <map>

namespace rigcoat::conformance {

/// While it lives, a signal that would end the program waits, so that files are left whole. A limit on file
/// size shows as a failed write.
class held_signals {
public:
    held_signals() {
        constexpr auto hold = [](int number) { waiting_ = number; };
        before_[SIGINT] = std::signal(SIGINT, hold);
        before_[SIGTERM] = std::signal(SIGTERM, hold);
#ifndef _WIN32
        before_[SIGHUP] = std::signal(SIGHUP, hold);
        before_[SIGQUIT] = std::signal(SIGQUIT, hold);
        before_[SIGXFSZ] = std::signal(SIGXFSZ, SIG_IGN);
#endif
    }
    ~held_signals() {
        for (const auto& [number, handler] : before_) std::signal(number, handler);
        const int number = waiting_;
        waiting_ = 0;
        if (number != 0) std::raise(number);
    }
    held_signals(const held_signals&) = delete;
    held_signals& operator=(const held_signals&) = delete;

private:
    static inline volatile std::sig_atomic_t waiting_ = 0;
    std::map<int, void (*)(int)> before_;
};

}  // namespace rigcoat::conformance
