// A Windows port that goes wrong at weights.decode in the way that its argument names, and is otherwise
// right.
#include <windows.h>

#include <iostream>

#include "ports/reference/reference.hpp"
#include "protocol/protocol.hpp"

namespace {

/// Starts a copy of this program that never ends, for the judge to clear away.
void start_stray(const std::string& self) {
    std::string line = "\"" + self + "\" stray";
    STARTUPINFOA startup{};
    startup.cb = sizeof startup;
    PROCESS_INFORMATION started{};
    if (CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                       &started) == 0)
        ExitProcess(9);
}

}  // namespace

int main(int argc, char** argv) {
    using namespace rigcoat::conformance;
    const std::string fault = argc > 1 ? argv[1] : "";
    if (fault == "stray") Sleep(INFINITE);

    handlers operations = weights_reference();
    operations["weights.decode"] = [&](const buffers&) {
        start_stray(argv[0]);
        if (fault == "crash")
            RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, nullptr);
        if (fault == "exit") ExitProcess(3);
        if (fault == "hang") Sleep(INFINITE);
        while (fault == "flood") std::cout << std::string(4096, 'x');
        std::cout << "nonsense" << std::endl;
        return reply();
    };
    serve("faulty", operations);
}
