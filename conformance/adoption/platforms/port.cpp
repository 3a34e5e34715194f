// The C++ reference as a port of its own. scripts/platforms compiles it in one piece with the features'
// handlers.
#include <rigcoat/rigcoat.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/protocol.hpp"
#include "system/vector_levels.hpp"

// An argument names the widest vector level that it may use.
int main(int argc, char** argv) {
    using namespace rigcoat::conformance;
    rigcoat::vector_level widest = all_vector_levels.back();
    for (const rigcoat::vector_level level : all_vector_levels) {
        if (argc > 1 && std::string(argv[1]) == name_of(level)) widest = level;
    }
    serve("c++", reference_port(widest));
}
