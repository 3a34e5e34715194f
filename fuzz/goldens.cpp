#include "judge/goldens.hpp"

#include "fuzz.hpp"
#include "judge/verdict.hpp"

// Any file is read or refused. What was read survives being written again, and is safe to judge with.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rigcoat::conformance;
    const operation& op = *find_operation("weights.decode");
    std::map<std::string, golden> cases;
    try {
        cases = parse_goldens(op, std::string(data, data + size));
    } catch (const std::runtime_error&) {
        return 0;
    }
    rigcoat::fuzz::require(parse_goldens(op, format_goldens(op, cases)) == cases);
    for (const auto& [id, one] : cases) {
        buffers longer;
        for (const auto& [name, band] : one.expected.outputs) longer.set(name, bytes(band.low.size() + 1));
        rigcoat::fuzz::require(!find_fault(op, one.inputs, one.expected, longer).empty());
        for (const field& output : op.outputs) {
            if (!one.expected.error.empty()) break;
            const allowed& band = one.expected.outputs.at(output.name);
            rigcoat::fuzz::require(find_fault(output, band, band.low).empty() ||
                                   band.rule != acceptance::exact);
        }
    }
    return 0;
}
