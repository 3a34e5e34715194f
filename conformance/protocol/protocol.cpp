#include "protocol/protocol.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iostream>

#include <rigcoat/core/version.hpp>

#include "protocol/revisions.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::string_view blanks = " \t\r";

std::string_view take_word(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
    const auto end =
        std::find_if(rest.begin(), rest.end(), [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    const std::string_view word(rest.begin(), end);
    rest.remove_prefix(word.size());
    return word;
}

/// The remaining `name=value` words of a line.
std::map<std::string, std::string_view> take_pairs(std::string_view rest) {
    constexpr std::size_t most_pairs = 256;
    std::map<std::string, std::string_view> pairs;
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
        const std::size_t equals = word.find('=');
        if (equals == 0 || equals == std::string_view::npos) {
            throw std::runtime_error("expected name=value, not " + excerpt(word));
        }
        if (!pairs.emplace(word.substr(0, equals), word.substr(equals + 1)).second) {
            throw std::runtime_error(excerpt(word.substr(0, equals)) + " is given twice");
        }
        if (pairs.size() > most_pairs) throw std::runtime_error("a line holds at most 256 name=value pairs");
    }
    return pairs;
}

buffers take_buffers(std::string_view rest) {
    buffers all;
    for (const auto& [name, text] : take_pairs(rest)) {
        try {
            all.set(name, from_hex(text));
        } catch (const std::runtime_error& error) {
            throw std::runtime_error("buffer " + excerpt(name) + ": " + error.what());
        }
    }
    return all;
}

std::string with_buffers(std::string line, const buffers& all) {
    for (const auto& [name, data] : all) line.append(" ").append(name).append("=").append(to_hex(data));
    return line;
}

std::vector<std::string> comma_list(std::string_view rest) {
    std::vector<std::string> items;
    while (!rest.empty()) {
        items.emplace_back(rest.substr(0, rest.find(',')));
        rest.remove_prefix(std::min(items.back().size() + 1, rest.size()));
    }
    return items;
}

std::string with_commas(const std::vector<std::string>& items) {
    std::string list;
    for (const std::string& item : items) list.append(list.empty() ? "" : ",").append(item);
    return list;
}

/// The remaining words, each after one space.
std::string take_remark(std::string_view rest) {
    std::string remark;
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) remark.append(" ").append(word);
    return remark;
}

void add_revision(greeting& hello, std::string_view entry) {
    const std::string profile(entry.substr(0, entry.find(':')));
    const std::string_view digits = entry.substr(std::min(profile.size() + 1, entry.size()));
    const char* const end = digits.data() + digits.size();
    unsigned revision = 0;
    if (std::from_chars(digits.data(), end, revision).ptr != end || revision == 0)
        throw std::runtime_error("expected PROFILE:NUMBER in revisions=, not " + excerpt(entry));
    if (std::count(hello.profiles.begin(), hello.profiles.end(), profile) == 0)
        throw std::runtime_error("it gives a revision of " + excerpt(profile) + ", which it does not claim");
    if (!hello.revisions.emplace(profile, revision).second)
        throw std::runtime_error("it gives two revisions of " + excerpt(profile));
}

}  // namespace

unsigned greeting::revision(const std::string& profile) const {
    if (revisions.contains(profile)) return revisions.at(profile);
    // The key `operations` came with release 2.0.
    return operations && is_original(profile) ? 2 : 1;
}

greeting current_greeting(std::string name, std::vector<std::string> profiles, bool shaders_only) {
    greeting hello{std::move(name), std::move(profiles), shaders_only};
    for (const std::string& profile : hello.profiles) hello.revisions[profile] = latest_revision(profile);
    return hello;
}

std::string to_hex(const bytes& data) {
    std::string text(2 * data.size(), '0');
    for (std::size_t i = 0; i < data.size(); ++i) {
        text[2 * i] = hex_digits[data[i] >> 4];
        text[2 * i + 1] = hex_digits[data[i] & 15U];
    }
    return text;
}

bytes from_hex(std::string_view text) {
    static constexpr auto values = [] {
        std::array<std::uint8_t, 256> table{};
        table.fill(0xFF);
        for (std::uint8_t i = 0; i < 16; ++i) {
            table[static_cast<std::uint8_t>(hex_digits[i])] =
                table[static_cast<std::uint8_t>("0123456789ABCDEF"[i])] = i;
        }
        return table;
    }();
    if (text.size() % 2 != 0) throw std::runtime_error("an odd number of hex digits");
    bytes data(text.size() / 2);
    for (std::size_t i = 0; i < data.size(); ++i) {
        const unsigned high = values[static_cast<std::uint8_t>(text[2 * i])];
        const unsigned low = values[static_cast<std::uint8_t>(text[2 * i + 1])];
        if ((high | low) > 15) throw std::runtime_error(excerpt(text.substr(2 * i, 2)) + " is not hex");
        data[i] = static_cast<std::uint8_t>(high << 4 | low);
    }
    return data;
}

std::string excerpt(std::string_view text) {
    return '"' + printable(text, 80) + '"';
}

std::string printable(std::string_view text, std::size_t most) {
    std::string shown;
    std::size_t at = 0;
    while (at < std::min(most, text.size())) {
        const std::size_t size = visible_letter_bytes(text.substr(at));
        shown += size != 0 ? std::string(text.substr(at, size))
                           : "\\x" + to_hex({static_cast<std::uint8_t>(text[at])});
        at += std::max<std::size_t>(size, 1);
    }
    return at < text.size() ? shown + "..." : shown;
}

std::string_view first_word(std::string_view line) {
    return take_word(line);
}

std::string format_greeting(const greeting& hello) {
    std::string name = hello.name;
    std::replace_if(name.begin(), name.end(), [](char c) { return c <= ' ' || c > '~'; }, '_');
    std::string line = std::string(greeting_word) + " protocol=" + std::to_string(protocol_version) +
                       " spec=" + std::to_string(format_version) + " name=" + name +
                       " profiles=" + with_commas(hello.profiles);
    if (hello.operations) line += " operations=" + with_commas(*hello.operations);
    if (!hello.revisions.empty()) line += " " + format_revisions(hello);
    return hello.shaders_only ? line + " scope=shaders" : line;
}

std::string format_revisions(const greeting& hello) {
    std::string list;
    for (const auto& [profile, revision] : hello.revisions)
        list.append(list.empty() ? "" : ",").append(profile).append(":").append(std::to_string(revision));
    return "revisions=" + list;
}

std::string format_request(const request& message) {
    return with_buffers(message.id + " " + message.operation, message.inputs);
}

std::string format_reply(const std::string& id, const reply& answer) {
    if (answer.outcome == reply::kind::unsupported) return id + " unsupported" + take_remark(answer.error);
    if (answer.outcome == reply::kind::error) return id + " error " + answer.error;
    return with_buffers(id + " ok", answer.outputs);
}

greeting parse_greeting(std::string_view line) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (first_word(line) != greeting_word) {
        const bool wide = line.substr(0, 4).find('\0') != std::string_view::npos;
        throw std::runtime_error("its first line must start with \"rigcoat-port\", but is " + excerpt(line) +
                                 (wide ? " (write ASCII, not UTF-16)" : " (logs go to standard error)"));
    }
    take_word(line);
    auto pairs = take_pairs(line);
    for (const char* key : {"protocol", "spec", "name"}) {
        if (!pairs.contains(key)) throw std::runtime_error("its greeting lacks " + std::string(key) + "=");
    }
    if (!pairs.contains("profiles") && !pairs.contains("operations"))
        throw std::runtime_error("its greeting has neither profiles= nor operations=");
    for (const auto& [key, version] : {std::pair{"protocol", std::to_string(protocol_version)},
                                       std::pair{"spec", std::to_string(format_version)}}) {
        if (pairs[key] != version) {
            throw std::runtime_error("it has " + std::string(key) + " version " + excerpt(pairs[key]) +
                                     ", and this judge knows " + version);
        }
    }
    greeting hello{.name = std::string(pairs["name"].substr(0, 200)),
                   .profiles = comma_list(pairs["profiles"]),
                   .shaders_only = pairs["scope"] == "shaders"};
    if (std::any_of(hello.name.begin(), hello.name.end(), [](char c) { return c < ' ' || c > '~'; })) {
        throw std::runtime_error("its name " + excerpt(hello.name) + " is not printable ASCII");
    }
    if (pairs.contains("operations")) {
        for (const std::string& name : hello.operations.emplace(comma_list(pairs["operations"]))) {
            if (std::ranges::find(hello.profiles, profile_of(name)) == hello.profiles.end())
                hello.profiles.emplace_back(profile_of(name));
        }
    }
    for (const std::string& entry : comma_list(pairs["revisions"])) add_revision(hello, entry);
    return hello;
}

request parse_request(std::string_view line) {
    request message;
    message.id = take_word(line);
    message.operation = take_word(line);
    if (message.operation.empty()) throw std::runtime_error("a request needs an id and an operation");
    message.inputs = take_buffers(line);
    return message;
}

reply parse_reply(std::string_view line) {
    take_word(line);
    const std::string_view verb = take_word(line);
    if (verb == "ok") return take_buffers(line);
    reply answer;
    if (verb == "error") {
        answer.outcome = reply::kind::error;
        answer.error = take_word(line);
        if (answer.error.empty()) throw std::runtime_error("an error needs a code");
        if (answer.error == failure_code) answer.error += take_remark(line);
    } else if (verb == "unsupported") {
        answer.error = take_remark(line).erase(0, 1);
    } else {
        throw std::runtime_error("expected ok, error or unsupported after the id, not " + excerpt(verb));
    }
    return answer;
}

bool read_line(std::istream& in, std::string& line) {
    line.clear();
    std::array<char, 1 << 16> chunk;
    while (true) {
        in.getline(chunk.data(), chunk.size());
        const auto count = static_cast<std::size_t>(in.gcount());
        if (line.size() + count > max_line_bytes)
            throw std::runtime_error("a line is longer than the limit of 256 MiB");
        line.append(chunk.data(), in.good() ? count - 1 : count);
        if (in.good()) return true;
        if (in.eof() || in.bad()) return !line.empty();
        in.clear();
    }
}

}  // namespace rigcoat::conformance
