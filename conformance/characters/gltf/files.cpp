#include "characters/gltf/files.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

extern "C" {
#include <b64/cdecode.h>
}

#include "characters/gltf/refusal.hpp"
#include "system/files.hpp"

namespace rigcoat::conformance::gltf {
namespace {

namespace fs = std::filesystem;

/// A URI without the blanks round it and the line breaks in it, which glTF recommends dropping.
std::string without_blanks(std::string_view uri) {
    const auto blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    while (!uri.empty() && blank(uri.front())) uri.remove_prefix(1);
    while (!uri.empty() && blank(uri.back())) uri.remove_suffix(1);
    std::string text(uri);
    std::erase_if(text, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; });
    return text;
}

/// What a URI has before its first comma, in lower case.
std::string header_of(std::string_view uri) {
    std::string header = without_blanks(uri.substr(0, uri.find(',')));
    for (char& letter : header) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return header;
}

[[noreturn]] void refuse_address() {
    refuse("it is an address, and only local files are read");
}

std::string percent_decoded(const std::string& uri) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = uri.data() + at + 1;
        if (uri[at] == '%' && at + 2 < uri.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            text += static_cast<char>(byte);
            at += 2;
        } else {
            text += uri[at];
        }
    }
    return text;
}

fs::path local_file(std::string name, const fs::path& folder, bool allow_outside) {
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with("//")) refuse_address();
    if (name.find('\0') != std::string::npos) refuse("a file's name cannot hold a zero byte");

    const fs::path base = fs::canonical(folder);
    fs::path file = (base / fs::path(std::u8string(name.begin(), name.end()))).lexically_normal();
    const auto inside = [&](const fs::path& path) {
        return std::mismatch(base.begin(), base.end(), path.begin(), path.end()).first == base.end();
    };
    std::error_code failure;
    if (!allow_outside && inside(file)) {
        fs::path target = fs::weakly_canonical(file, failure);
        if (failure) refuse(failure.message());
        if (inside(target)) return target;
    }
    if (!allow_outside)
        refuse("it lies outside the model's folder; move it there, or pass --allow-outside-files");
    return file;
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    for (std::size_t n = 4; n-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[offset + n]);
    return word;
}

chunks split_glb(std::string_view bytes) {
    if (bytes.size() < 20) refuse("the file is truncated: it ends inside the GLB header");
    if (word_at(bytes, 4) != 2) refuse("it is a version ", word_at(bytes, 4), " GLB; only glTF 2 is read");
    const std::size_t length = word_at(bytes, 8);
    if (length > bytes.size())
        refuse("the file is truncated: it has ", bytes.size(), " of its ", length, " bytes");

    chunks found;
    for (std::size_t at = 12; at + 8 <= length;) {
        const std::size_t size = word_at(bytes, at);
        const std::string_view kind = bytes.substr(at + 4, 4);
        if (size > length - at - 8)
            refuse("the file is truncated: the chunk at byte ", at, " runs past its end");
        if (at == 12 && kind == "JSON") found.json = bytes.substr(at + 8, size);
        if (kind == std::string_view("BIN\0", 4) && found.binary.empty())
            found.binary = bytes.substr(at + 8, size);
        at += 8 + size;
    }
    if (found.json.empty()) refuse("the GLB does not start with a JSON chunk");
    return found;
}

}  // namespace

std::string utf8(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::string read_model_file(const fs::path& file, std::size_t limit) {
    std::error_code failure;
    const fs::file_type type = fs::status(file, failure).type();
    if (type == fs::file_type::not_found) refuse("there is no such file");
    if (failure) refuse(failure.message());
    if (type == fs::file_type::directory) refuse("it is a folder, not a file");
    if (type != fs::file_type::regular) refuse("it is not a regular file");
    const std::uintmax_t size = fs::file_size(file);
    if (size > limit) refuse("the file has ", size, " bytes, over the limit of ", limit);

    std::string bytes = read_file(file, limit);
    if (bytes.starts_with("version https://git-lfs")) {
        refuse("it is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    return bytes;
}

bool is_data_uri(std::string_view uri) {
    return header_of(uri).starts_with("data:");
}

std::string decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) refuse("its data URI has no comma before the data");
    std::string payload = percent_decoded(without_blanks(uri.substr(comma + 1)));
    if (!header_of(uri).ends_with(";base64")) return payload;

    const auto is_digit = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '+' || c == '/' || c == '=';
    };
    if (!std::ranges::all_of(payload, is_digit)) refuse("its data URI is not base64");
    std::string bytes(payload.size() / 4 * 3 + 3, '\0');
    base64_decodestate state{};
    const int size =
        base64_decode_block(payload.data(), static_cast<int>(payload.size()), bytes.data(), &state);
    bytes.resize(static_cast<std::size_t>(size));
    return bytes;
}

fs::path resolve_uri(std::string_view uri, const fs::path& folder, bool allow_outside) {
    const std::string reference = without_blanks(uri);
    // An encoded colon belongs to a file's name, and one letter before a colon is a drive.
    const std::size_t colon = reference.find(':');
    if (colon > 1 && colon < reference.find_first_of("/\\")) refuse_address();
    fs::path decoded = local_file(percent_decoded(reference), folder, allow_outside);
    std::error_code ignored;
    // Many exporters write a name as it is, so that "50%25.bin" may mean just that.
    return fs::exists(decoded, ignored) ? decoded : local_file(std::string(uri), folder, allow_outside);
}

chunks split_container(std::string_view bytes) {
    if (bytes.starts_with("glTF")) return split_glb(bytes);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    const std::size_t start = bytes.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos) refuse("the file is empty");
    if (bytes[start] == '{') return {bytes, {}};

    constexpr std::array<std::pair<std::string_view, const char*>, 7> mistaken{{
        {"Kaydara FBX", "an FBX file; export it as glTF 2"},
        {"; FBX", "an FBX file; export it as glTF 2"},
        {"BLENDER", "a Blender file; export it as glTF 2"},
        {"<?xml", "XML, such as COLLADA; export it as glTF 2"},
        {"<", "a web page, not a model; download the model itself"},
        {"PK\x03\x04", "a ZIP archive; unpack it first"},
        {"\x1F\x8B", "gzip-compressed; unpack it first"},
    }};
    for (const auto& [signature, what] : mistaken) {
        if (bytes.substr(start).starts_with(signature)) refuse("it is ", what);
    }
    refuse("it is not a glTF file: it starts with neither JSON nor a GLB header");
}

}  // namespace rigcoat::conformance::gltf
