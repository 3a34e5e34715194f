#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <string>

#include "system/files.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {

/// Makes a mistake in a child process, and returns what its assertion said, or nothing if none stopped it.
inline std::string assertion_from(const std::function<void()>& mistake) {
    const scratch_folder folder;
    const std::string log = folder / "stderr";
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGABRT, SIG_DFL);
        if (std::freopen(log.c_str(), "w", stderr) == nullptr) _exit(1);
        std::setbuf(stderr, nullptr);
        mistake();
        _exit(0);
    }
    int ended = 0;
    REQUIRE(child > 0);
    REQUIRE(waitpid(child, &ended, 0) == child);
    return WIFSIGNALED(ended) && WTERMSIG(ended) == SIGABRT ? read_file(log) : "";
}

}  // namespace rigcoat::conformance
