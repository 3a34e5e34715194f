#include <iostream>

#include "protocol/protocol.hpp"
#include "protocol/revisions.hpp"

namespace rigcoat::conformance {
namespace {

void end_message() {
    if (!(std::cout << '\n' << std::flush)) throw std::runtime_error("cannot write standard output");
}

}  // namespace

void serve(const std::string& name, const handlers& operations, bool shaders_only) {
    std::ios::sync_with_stdio(false);
    std::vector<std::string> claimed;
    for (const auto& entry : operations) {
        const std::string_view profile = profile_of(entry.first);
        if (claimed.empty() || claimed.back() != profile) claimed.emplace_back(profile);
    }
    std::cout << format_greeting(current_greeting(name, claimed, shaders_only));
    end_message();

    for (std::string line; read_line(std::cin, line);) {
        const std::string id(first_word(line));
        if (id.empty()) continue;
        try {
            const request message = parse_request(line);
            const auto handler = operations.find(message.operation);
            std::cout << format_reply(
                id, handler == operations.end() ? reply() : handler->second(message.inputs));
        } catch (const std::exception& error) {
            std::cerr << "request " << excerpt(id) << ": " << error.what() << '\n';
            std::cout << id << " error failed";
        }
        end_message();
    }
}

}  // namespace rigcoat::conformance
