#include <windows.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <system_error>
#include <utility>

#include "judge/child.hpp"

namespace rigcoat::conformance {
namespace {

constexpr DWORD pipe_bytes = 1 << 16;

void check_call(bool succeeded, const char* call) {
    if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), call);
}

/// Appends what a pipe holds. Returns the bytes read, or −1 at its end.
long drain(HANDLE pipe, std::string& to) {
    std::array<char, pipe_bytes> chunk;
    DWORD count = 0;
    if (PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) == 0) return -1;
    if (count != 0 && ReadFile(pipe, chunk.data(), std::min(count, pipe_bytes), &count, nullptr) == 0)
        return -1;
    to.append(chunk.data(), count);
    return static_cast<long>(count);
}

/// Quotes an argument as the C runtime will read it back.
std::string quoted_argument(const std::string& word) {
    std::string out = "\"";
    std::size_t slashes = 0;
    for (const char c : word) {
        if (c == '"') out.append(slashes + 1, '\\');
        slashes = c == '\\' ? slashes + 1 : 0;
        out += c;
    }
    return out.append(slashes, '\\') + "\"";
}

}  // namespace

struct child::process {
    /// Closing the job, as the system also does when the judge dies, kills everything in it.
    HANDLE job = nullptr;
    HANDLE self = nullptr;
    HANDLE input = nullptr, output = nullptr, log = nullptr;
};

std::vector<std::string> child::through_shell(const std::string& line) {
    return {"cmd.exe", "/s", "/c", line};
}

child::process* child::start(const std::vector<std::string>& command) {
    std::unique_ptr<process, process_deleter> p(new process);
    p->job = CreateJobObjectW(nullptr, nullptr);
    check_call(p->job != nullptr, "CreateJobObject");
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // The second flag keeps a crashed port from waiting behind a dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    check_call(
        SetInformationJobObject(p->job, JobObjectExtendedLimitInformation, &limits, sizeof limits) != 0,
        "SetInformationJobObject");

    STARTUPINFOA startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    check_call(CreatePipe(&startup.hStdInput, &p->input, nullptr, pipe_bytes) != 0 &&
                   CreatePipe(&p->output, &startup.hStdOutput, nullptr, pipe_bytes) != 0 &&
                   CreatePipe(&p->log, &startup.hStdError, nullptr, pipe_bytes) != 0,
               "CreatePipe");
    const std::array<HANDLE, 3> theirs{startup.hStdInput, startup.hStdOutput, startup.hStdError};
    for (HANDLE end : theirs) SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    DWORD mode = PIPE_READMODE_BYTE | PIPE_NOWAIT;
    check_call(SetNamedPipeHandleState(p->input, &mode, nullptr, nullptr) != 0, "SetNamedPipeHandleState");

    // cmd.exe has rules of its own: with /s it takes whatever is between the outer quotes as it stands.
    std::string line;
    if (command == through_shell(command.back())) {
        line = "cmd.exe /s /c \"" + command.back() + "\"";
    } else {
        for (const std::string& word : command) line += quoted_argument(word) + " ";
    }
    PROCESS_INFORMATION started{};
    const BOOL created = CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                                        nullptr, nullptr, &startup, &started);
    const DWORD cause = GetLastError();
    for (HANDLE end : theirs) CloseHandle(end);
    if (created == 0) throw std::runtime_error(std::system_category().message(static_cast<int>(cause)));
    p->self = started.hProcess;
    const bool in_job = AssignProcessToJobObject(p->job, p->self) != 0;
    if (in_job) ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    if (!in_job) {
        TerminateProcess(p->self, 1);
        throw std::runtime_error("it cannot be put in a job object, so it could outlive the judge");
    }
    return p.release();
}

void child::process_deleter::operator()(process* running) const {
    if (running->job != nullptr) TerminateJobObject(running->job, 1);
    for (HANDLE handle : {running->input, running->output, running->log, running->self, running->job}) {
        if (handle != nullptr) CloseHandle(handle);
    }
    delete running;
}

bool child::pump(std::string_view& input, std::string& log) {
    const process& p = *process_;
    const bool ended = WaitForSingleObject(p.self, 0) == WAIT_OBJECT_0;
    DWORD written = 0;
    if (!input.empty() && p.input != nullptr) {
        // A non-blocking write may take nothing unless all of it fits, so it must be well under the pipe's
        // size.
        const auto count = static_cast<DWORD>(std::min<std::size_t>(input.size(), pipe_bytes / 4));
        if (WriteFile(p.input, input.data(), count, &written, nullptr) == 0) close_input();
        input.remove_prefix(written);
    }
    const long spoke = drain(p.output, output_);
    if (drain(p.log, log) <= 0 && spoke == 0 && written == 0) Sleep(1);
    return spoke > 0 || (spoke == 0 && !ended);
}

void child::close_input() {
    if (process_->input != nullptr) CloseHandle(std::exchange(process_->input, nullptr));
}

std::string child::fate() {
    DWORD code = 0;
    if (WaitForSingleObject(process_->self, 200) != WAIT_OBJECT_0) return "closed its output";
    std::string_view nothing;
    pump_and_log(nothing);
    GetExitCodeProcess(process_->self, &code);
    if (code < 0xC0000000U) return "exited with status " + std::to_string(code);
    std::ostringstream exception;
    exception << "crashed (exception 0x" << std::hex << std::uppercase << code << ")";
    return exception.str();
}

}  // namespace rigcoat::conformance
