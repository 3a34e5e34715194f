#include <iostream>

#include "protocol/protocol.hpp"
#include "protocol/revisions.hpp"
#include "system/missing_file.hpp"

namespace rigcoat::conformance {
namespace {

void end_message() {
    if (!(std::cout << '\n' << std::flush)) throw std::runtime_error("cannot write standard output");
}

/// On one line.
std::string cause_of(const std::exception& error) {
    std::string cause = error.what();
    std::ranges::replace(cause, '\n', ' ');
    return printable(cause, 2000);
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
        } catch (const missing_file& error) {
            std::cout << id << " unsupported " << cause_of(error);
        } catch (const std::exception& error) {
            std::cout << id << " error " << failure_code << ' ' << cause_of(error);
        }
        end_message();
    }
}

}  // namespace rigcoat::conformance
