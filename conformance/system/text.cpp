#include "system/text.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <stdexcept>
#include <string_view>

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include "system/files.hpp"

namespace rigcoat::conformance {
namespace {

/// Tells a text's encoding by itself, and reads its code units.
using unicode_stream = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

std::string to_utf8(std::string saved, const std::filesystem::path& file) {
    // The stream needs four bytes to look at. It reads a code unit ahead, so it is given the closing NUL too.
    const std::size_t size = saved.size();
    saved.resize(std::max<std::size_t>(size, 4), '\n');
    rapidjson::MemoryStream raw(saved.data(), saved.size() + 1);
    unicode_stream in(raw);
    if (in.GetType() == rapidjson::kUTF8) return std::move(saved.erase(size).erase(0, in.HasBOM() ? 3 : 0));
    rapidjson::StringBuffer out;
    while (in.Tell() <= size) {
        if (rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(in, out))
            continue;
        const std::string_view before(out.GetString(), out.GetSize());
        const auto line = 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
        throw std::runtime_error("cannot read " + file.string() + ": line " + std::to_string(line) +
                                 " has a code that is no Unicode character, such as half a surrogate pair");
    }
    return {out.GetString(), out.GetSize()};
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes) {
    std::string text = to_utf8(read_file(file, max_bytes), file);
    std::size_t length = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') text[length++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(length);
    return text;
}

std::size_t visible_letter_bytes(std::string_view text) {
    constexpr std::array<std::pair<unsigned, unsigned>, 9> unseen{{{0, 0x1F},
                                                                   {0x7F, 0xA0},
                                                                   {0xAD, 0xAD},
                                                                   {0x2000, 0x200F},
                                                                   {0x2028, 0x202F},
                                                                   {0x205F, 0x206F},
                                                                   {0x3000, 0x3000},
                                                                   {0xFEFF, 0xFEFF},
                                                                   {0xFFFE, 0xFFFF}}};
    rapidjson::MemoryStream in(text.data(), text.size());
    unsigned letter = 0;
    const auto holds = [&](const auto& range) { return letter >= range.first && letter <= range.second; };
    return rapidjson::UTF8<>::Decode(in, &letter) && std::ranges::none_of(unseen, holds) ? in.Tell() : 0;
}

bool has_longer_line(const std::filesystem::path& file, std::size_t max_length) {
    std::ifstream in(file, std::ios::binary);
    std::array<char, 1 << 16> chunk;
    std::size_t length = 0, max_bytes = 0;
    while (in.read(chunk.data(), chunk.size()).gcount() > 0) {
        const std::string_view text(chunk.data(), static_cast<std::size_t>(in.gcount()));
        if (max_bytes == 0) {
            // Taking a code unit shows its size. A byte-order mark and part of a line end come on top.
            rapidjson::MemoryStream raw(text.data(), text.size());
            unicode_stream units(raw);
            const std::size_t before = units.Tell();
            units.Take();
            max_bytes = (units.Tell() - before) * max_length + 8;
        }
        const std::size_t end = std::min(text.find('\n'), text.find('\r'));
        length += std::min(end, text.size());
        if (length > max_bytes) return true;
        if (end != std::string_view::npos) length = text.size() - 1 - text.find_last_of("\r\n");
    }
    return false;
}

}  // namespace rigcoat::conformance
