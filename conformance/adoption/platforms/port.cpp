// The C++ reference as a port of its own. scripts/platforms compiles it in one piece with the features'
// handlers.
#include <rigcoat/rigcoat.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/protocol.hpp"

int main() {
    rigcoat::conformance::serve("c++", rigcoat::conformance::reference_port());
}
