// Starts and stops ports as on a POSIX system that is not Linux. It is built with __linux__ undefined, which
// test frameworks do not expect, so it uses none.
#include <poll.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "judge/child.hpp"
#include "system/locations.hpp"
#include "system/shell.hpp"

#ifdef __linux__
#error "this would test the Linux branches"
#endif

namespace rigcoat::conformance {
namespace {

constexpr std::chrono::seconds patience(60);

void expect(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(std::string("expected that ") + what);
}

void finds_itself() {
    const auto self = std::filesystem::read_symlink("/proc/self/exe");
    const std::string folder = shell_word(self.parent_path().string()), name = self.filename().string();
    for (const std::string& line : {shell_word(self.string()), "cd " + folder + " && ./" + name,
                                    "cd / && PATH=/absent:" + folder + " " + name}) {
        child started(child::through_shell(line + " where"));
        expect(started.exchange("", patience, 1 << 16) == self.string(), "a program finds its own file");
    }
}

void kills_a_port_and_its_group() {
    // Every process of the port inherits this pipe, so it ends when the last of them does.
    int alive[2];
    expect(pipe(alive) == 0, "there is a pipe");
    {
        child port(child::through_shell("sleep 100 & read -r line; echo \"got $line\"; wait"));
        close(alive[1]);
        expect(port.exchange("this\n", patience, 100) == "got this", "a port answers");
    }
    pollfd watched{alive[0], POLLIN, 0};
    expect(poll(&watched, 1, 60'000) == 1 && (watched.revents & POLLHUP) != 0, "no process is left");
}

}  // namespace
}  // namespace rigcoat::conformance

int main(int argc, char** /*argv*/) try {
    using namespace rigcoat::conformance;
    if (argc > 1) {
        std::cout << this_program().string() << '\n';
        return 0;
    }
    finds_itself();
    kills_a_port_and_its_group();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
