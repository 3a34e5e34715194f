#include "characters/gltf/json_text.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "characters/gltf/refusal.hpp"

namespace rigcoat::conformance::gltf {
namespace {

constexpr std::string_view data_scheme = "data:";

/// The string that opens at `at`, with its quotes. It leaps, as data URIs run to many megabytes.
std::string_view string_at(std::string_view text, std::size_t at) {
    for (std::size_t end = at; (end = text.find('"', end + 1)) != std::string_view::npos;) {
        const std::size_t backslashes = end - 1 - text.find_last_not_of('\\', end - 1);
        if (backslashes % 2 == 0) return text.substr(at, end + 1 - at);
    }
    return {};
}

std::optional<allowance> allowance_of_list(std::string_view key) {
    const auto* list = std::ranges::find(limited_lists, key);
    if (list == limited_lists.end()) return std::nullopt;
    return allowance(max_nodes, *list);
}

}  // namespace

std::vector<std::string_view> survey_json(std::string_view text, const model_limits& limits) {
    std::vector<std::string_view> data_uris;
    allowance values(limits.json_values, "JSON values");
    std::optional<allowance> elements;  // of the top-level list that is open
    std::string_view last_string;
    std::size_t depth = 0;
    char previous = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (static_cast<unsigned char>(letter) <= ' ') continue;
        if (letter == '}' || letter == ']') {
            if (depth > 0) --depth;
        } else if (previous == '{' || previous == '[' || previous == ',') {
            values.spend(1);
            if (depth == 2 && elements) elements->spend(1);
        }
        if (letter == '{' || letter == '[') {
            if (++depth > limits.json_depth)
                refuse("the JSON nests deeper than the limit of ", limits.json_depth);
            if (depth == 2) elements = allowance_of_list(last_string);
        } else if (letter == '"') {
            const std::string_view quoted = string_at(text, at);
            if (quoted.empty()) break;  // the parser says what is wrong
            const std::string_view inside = quoted.substr(1, quoted.size() - 2);
            if (previous == ':' && last_string == "uri" && inside.starts_with(data_scheme))
                data_uris.push_back(quoted);
            last_string = inside;
            at += quoted.size() - 1;
        }
        previous = letter;
    }
    return data_uris;
}

std::string with_placeholders(std::string_view text, const std::vector<std::string_view>& data_uris) {
    std::string shorter;
    for (std::size_t n = 0; n < data_uris.size(); ++n) {
        const auto before = static_cast<std::size_t>(data_uris[n].data() - text.data());
        shorter.append(text.substr(0, before + 1)).append(data_scheme).append(std::to_string(n));
        text.remove_prefix(before + data_uris[n].size() - 1);
    }
    return shorter.append(text);
}

std::string_view behind_placeholder(std::string_view uri, const std::vector<std::string_view>& data_uris) {
    if (!uri.starts_with(data_scheme)) return {};
    std::size_t index = data_uris.size();
    const char* end = uri.data() + uri.size();
    const bool is_number = std::from_chars(uri.data() + data_scheme.size(), end, index).ptr == end;
    return is_number && index < data_uris.size() ? data_uris[index] : std::string_view();
}

}  // namespace rigcoat::conformance::gltf
