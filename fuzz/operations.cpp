// The requests of `conform --random`, with the fuzzer making their choices: the C++ against every oracle.
#include "against_oracle.hpp"
#include "operations/choices.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rigcoat;
    fuzz::input in(data, size);
    // By name, so that the corpus keeps its meaning when an operation is added.
    const auto named = in.many<char>(in.below(40));
    const conformance::operation* op = conformance::find_operation({named.begin(), named.end()});
    if (op == nullptr || !op->random) return 0;
    conformance::choices draw(in.many<std::uint32_t>(in.rest().size() / 4));
    fuzz::against_oracle(op->name, op->random(draw));
    return 0;
}
