#include "system/streams.hpp"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <system_error>

#ifndef _WIN32
#include <fcntl.h>
#endif

namespace rigcoat::conformance {

void reserve_standard_streams() {
#ifndef _WIN32
    // `open` gives the lowest free descriptor.
    for (int stream = 0; stream < 3; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    }
#endif
}

void finish_standard_output() {
    errno = 0;
    if (std::cout.flush() && std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
    const std::string cause = errno != 0 ? std::generic_category().message(errno) : "it is closed or full";
    throw std::runtime_error("cannot write standard output: " + cause);
}

}  // namespace rigcoat::conformance
