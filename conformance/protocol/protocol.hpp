#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/port.hpp"

// The lines that the judge and a port exchange: docs/spec/protocol.md. Parsers throw std::runtime_error.
namespace rigcoat::conformance {

inline constexpr int protocol_version = 1;

/// No line is longer than this.
inline constexpr std::size_t max_line_bytes = std::size_t{256} << 20;

/// A port's first line.
struct greeting {
    std::string name;
    std::vector<std::string> profiles;
    bool shaders_only = false;
    std::map<std::string, unsigned> revisions{};  ///< by profile
    /// If it is given, the port claims these and no others, and `profiles` takes in all of theirs.
    std::optional<std::vector<std::string>> operations{};

    /// The revision of a profile that the port was written for, whether stated or implied. Spec: PORT-9.
    [[nodiscard]] unsigned revision(const std::string& profile) const;
};

/// A greeting that claims these profiles as they are today.
greeting current_greeting(std::string name, std::vector<std::string> profiles, bool shaders_only = false);

struct request {
    std::string id;
    std::string operation;
    buffers inputs;
};

inline constexpr std::string_view greeting_word = "rigcoat-port";
/// The error code of a port that could not do what was asked. No case expects it.
inline constexpr std::string_view failure_code = "failed";

std::string to_hex(const bytes& data);
bytes from_hex(std::string_view text);

/// The start of some untrusted text in quotes, with anything unprintable escaped.
std::string excerpt(std::string_view text);
/// The same without the quotes, and up to `most` bytes of it.
std::string printable(std::string_view text, std::size_t most);

/// The first word, which is a request's or a reply's id.
std::string_view first_word(std::string_view line);

std::string format_greeting(const greeting& hello);
/// As in "revisions=cor:2,skin:2".
std::string format_revisions(const greeting& hello);
std::string format_request(const request& message);
std::string format_reply(const std::string& id, const reply& answer);

greeting parse_greeting(std::string_view line);
request parse_request(std::string_view line);
/// The words after `unsupported` become the reply's `error`, and those after `error failed` join it.
reply parse_reply(std::string_view line);

/// Reads a line without its LF. False at the end of the input. Throws past `max_line_bytes`.
bool read_line(std::istream& in, std::string& line);

/// Acts as a port on standard input and output until the input ends. A request that cannot be read or that
/// makes its handler throw is answered `error failed` and the cause; or `unsupported` and the cause, if that
/// is a missing file. Throws if a message cannot be written.
void serve(const std::string& name, const handlers& operations, bool shaders_only = false);

}  // namespace rigcoat::conformance
