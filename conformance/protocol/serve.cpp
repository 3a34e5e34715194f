#include <iostream>

#include "protocol/protocol.hpp"

namespace rigcoat::conformance {
namespace {

void end_message() {
    if (!(std::cout << '\n' << std::flush)) throw std::runtime_error("cannot write standard output");
}

}  // namespace

void serve(const std::string& name, const handlers& operations, bool shaders_only) {
    std::ios::sync_with_stdio(false);
    greeting hello{.name = name, .profiles = {}, .shaders_only = shaders_only};
    for (const auto& entry : operations) {
        const std::string claimed = entry.first.substr(0, entry.first.find('.'));
        if (hello.profiles.empty() || hello.profiles.back() != claimed) hello.profiles.push_back(claimed);
    }
    std::cout << format_greeting(hello);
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
