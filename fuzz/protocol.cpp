#include <sstream>

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include "fuzz.hpp"
#include "judge/verdict.hpp"
#include "protocol/protocol.hpp"

// Any line is read or refused with a printable message, and what was read survives being written again.
namespace rigcoat::fuzz {
namespace {

using namespace conformance;

/// Whether a text is whole UTF-8 characters, none of which is a control that a terminal would obey.
bool is_printable(std::string_view text) {
    rapidjson::MemoryStream in(text.data(), text.size());
    for (unsigned letter = 0; in.Tell() < text.size();) {
        if (!rapidjson::UTF8<>::Decode(in, &letter) || letter < 0x20 || (letter >= 0x7F && letter < 0xA0))
            return false;
    }
    return true;
}

template <class Parse>
void reads_or_refuses(Parse parse) {
    try {
        parse();
    } catch (const std::runtime_error& error) {
        const std::string_view message = error.what();
        require(!message.empty() && is_printable(message));
    }
}

void check_line(const std::string& line) {
    reads_or_refuses([&] {
        const request read = parse_request(line), again = parse_request(format_request(read));
        require(again.id == read.id && again.operation == read.operation && again.inputs == read.inputs);
    });
    reads_or_refuses([&] {
        const reply read = parse_reply(line), again = parse_reply(format_reply("id", read));
        require(again.outcome == read.outcome && again.error == read.error && again.outputs == read.outputs);
        const operation& op = *find_operation("weights.decode");
        const buffers inputs{{"weights", bytes(10)}};
        const bool right =
            read.outputs.has("integers") && read.outputs.get<std::uint8_t>("integers").size() == 16;
        require(right || !find_fault(op, inputs, op.oracle(inputs), read).empty());
    });
    reads_or_refuses([&] {
        const greeting read = parse_greeting(line), again = parse_greeting(format_greeting(read));
        require(again.name == read.name && again.shaders_only == read.shaders_only &&
                again.revisions == read.revisions &&
                again.operations.has_value() == read.operations.has_value());
    });
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    std::istringstream in(text);
    std::string joined;
    for (std::string line; rigcoat::conformance::read_line(in, line); joined += line + "\n")
        rigcoat::fuzz::check_line(line);
    rigcoat::fuzz::require(joined == text || joined == text + "\n");
    return 0;
}
