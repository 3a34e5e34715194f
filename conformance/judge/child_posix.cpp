#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

#include "judge/child.hpp"

namespace rigcoat::conformance {
namespace {

volatile std::sig_atomic_t live_group = 0;

#ifdef __linux__
/// Kills whatever left the child's process group. The judge is a subreaper, so those become its own children
/// once their parents die.
void kill_strays() {
    for (pid_t stray = 1; stray != 0;) {
        std::array<char, 16> text{};
        const int list = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
        const bool listed = list >= 0 && read(list, text.data(), text.size() - 1) > 0;
        if (list >= 0) close(list);
        stray = 0;
        for (const char* c = text.data(); listed && *c >= '0' && *c <= '9'; ++c)
            stray = stray * 10 + (*c - '0');
        if (stray != 0 && (kill(stray, SIGKILL) != 0 || waitpid(stray, nullptr, 0) < 0)) break;
    }
}

void adopt_strays() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void die_with_parent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
#else
// POSIX has no way to follow a process out of its group. A port whose judge was killed sees its input end.
void kill_strays() {}
void adopt_strays() {}
void die_with_parent() {}
#endif

/// Safe in a signal handler.
void kill_descendants() {
    if (live_group == 0) return;
    kill(-live_group, SIGKILL);
    kill(live_group, SIGKILL);
    waitpid(live_group, nullptr, 0);
    while (waitpid(-live_group, nullptr, 0) > 0) {
    }
    live_group = 0;
    kill_strays();
}

void leave_on_signal(int number) {
    kill_descendants();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void check_call(long result, const char* call) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), call);
}

/// Both ends close when a program starts, and neither has the number of a standard stream.
std::array<int, 2> open_pipe() {
    std::array<int, 2> ends{};
    check_call(pipe(ends.data()), "pipe");
    for (int& end : ends) {
        const int moved = fcntl(end, F_DUPFD_CLOEXEC, 3);
        check_call(moved, "fcntl");
        close(std::exchange(end, moved));
    }
    return ends;
}

/// Appends what a non-blocking pipe holds, and closes it at its end.
bool drain(int& pipe, std::string& to) {
    if (pipe < 0) return false;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(pipe, chunk.data(), chunk.size());
    if (count > 0) to.append(chunk.data(), static_cast<std::size_t>(count));
    if (count == 0) close(std::exchange(pipe, -1));
    return count > 0;
}

}  // namespace

struct child::process {
    pid_t id = 0;
    int input = -1, output = -1, log = -1;

    /// How it ended, if it has. It stays a zombie, so that its id cannot be reused before it is killed.
    [[nodiscard]] siginfo_t ending() const {
        siginfo_t info{};
        waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT);
        return info;
    }
};

std::vector<std::string> child::through_shell(const std::string& line) {
    return {"/bin/sh", "-c", line};
}

child::process* child::start(const std::vector<std::string>& command) {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        if (std::signal(number, leave_on_signal) == SIG_IGN) std::signal(number, SIG_IGN);
    }
    adopt_strays();

    std::vector<std::string> words = command;
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    const std::array pipes{open_pipe(), open_pipe(), open_pipe()};
    const std::array<int, 3> theirs{pipes[0][0], pipes[1][1], pipes[2][1]};

    const pid_t id = fork();
    check_call(id, "fork");
    if (id == 0) {
        setpgid(0, 0);
        die_with_parent();
        std::signal(SIGPIPE, SIG_DFL);
        for (std::size_t stream = 0; stream < 3; ++stream) dup2(theirs[stream], static_cast<int>(stream));
        execv(arguments[0], arguments.data());
        std::perror(arguments[0]);
        _exit(127);
    }
    setpgid(id, id);
    live_group = id;
    for (const int end : theirs) close(end);
    for (const int end : {pipes[0][1], pipes[1][0], pipes[2][0]}) fcntl(end, F_SETFL, O_NONBLOCK);
    return new process{id, pipes[0][1], pipes[1][0], pipes[2][0]};
}

void child::process_deleter::operator()(process* running) const {
    kill_descendants();
    for (const int end : {running->input, running->output, running->log}) {
        if (end >= 0) close(end);
    }
    delete running;
}

bool child::pump(std::string_view& input, std::string& log) {
    process& p = *process_;
    // Asked first: something that the child started may keep the pipes open after it has gone.
    const bool ended = p.ending().si_pid != 0;
    std::array<pollfd, 3> watched{
        {{input.empty() ? -1 : p.input, POLLOUT, 0}, {p.output, POLLIN, 0}, {p.log, POLLIN, 0}}};
    poll(watched.data(), watched.size(), ended ? 0 : 20);
    if (watched[0].revents != 0) {
        const ssize_t written = write(p.input, input.data(), input.size());
        if (written > 0) input.remove_prefix(static_cast<std::size_t>(written));
        if (written < 0 && errno == EPIPE) close_input();
    }
    const bool spoke = drain(p.output, output_);
    drain(p.log, log);
    return spoke || (p.output >= 0 && !ended);
}

void child::close_input() {
    if (process_->input >= 0) close(std::exchange(process_->input, -1));
}

std::string child::fate() {
    for (int tries = 0; tries < 100; ++tries) {
        const siginfo_t end = process_->ending();
        std::string_view nothing;
        pump_and_log(nothing);
        if (end.si_pid != 0 && end.si_code == CLD_EXITED)
            return "exited with status " + std::to_string(end.si_status);
        if (end.si_pid != 0) return "crashed (" + std::string(strsignal(end.si_status)) + ")";
        usleep(2000);
    }
    return "closed its output";
}

}  // namespace rigcoat::conformance
