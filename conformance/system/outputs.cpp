#include "system/outputs.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "system/files.hpp"

namespace rigcoat::conformance {
namespace fs = std::filesystem;

bool is_output(const fs::path& file, const output_kind& kind) {
    std::error_code unknown;
    if (!fs::is_regular_file(file, unknown)) return false;
    std::ifstream contents(file, std::ios::binary);
    return contents && kind.recognises(contents);
}

void check_output(const fs::path& file, const output_kind& kind) {
    if (file.empty()) cannot_write("\"\"", "a file needs a name");
    if (is_stream(file)) return;
    const fs::path place = destination(file);
    std::error_code error;
    if (fs::is_directory(place, error) || !place.has_filename()) cannot_write(file, "it is a folder");
    if (!fs::exists(place, error)) return check_output_folder(place.parent_path());
    if (fs::file_size(place, error) != 0 && !is_output(place, kind))
        refuse_to_replace(file, kind.description);
}

void check_output_folder(const fs::path& folder) {
    std::error_code unknown;
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        if (fs::exists(above, unknown) && !fs::is_directory(above, unknown))
            cannot_write(folder, above.string() + " is a file, not a folder");
    }
}

void write_output(const fs::path& file, const output_kind& kind, std::string_view contents) {
    check_output(file, kind);
    write_file(file, contents);
}

void refuse_to_replace(const fs::path& file, const std::string& description) {
    cannot_write(file, "it exists, and is not " + description +
                           " that rigcoat wrote. Move it away, or choose another path");
}

std::string read_up_to(std::istream& in, std::size_t count) {
    std::string text;
    std::array<char, 1 << 12> chunk;
    while (in && text.size() < count) {
        in.read(chunk.data(), static_cast<std::streamsize>(std::min(chunk.size(), count - text.size())));
        text.append(chunk.data(), static_cast<std::size_t>(in.gcount()));
    }
    return text;
}

output_kind picture_kind(std::string description, std::function<bool(std::uint32_t, std::uint32_t)> fits) {
    // stb_image_write's 8-bit RGB: IHDR, a single IDAT with its own zlib header, and IEND. Editors and
    // cameras add other chunks, split the data or compress it otherwise.
    const auto recognises = [fits = std::move(fits)](std::istream& in) {
        using namespace std::string_view_literals;
        constexpr std::size_t head_bytes = 43, bytes_around_data = 57;
        const std::string head = read_up_to(in, head_bytes);
        const auto number_at = [&](std::size_t at) {
            std::uint32_t number = 0;
            for (const char byte : head.substr(at, 4)) number = number << 8 | static_cast<std::uint8_t>(byte);
            return number;
        };
        return head.size() == head_bytes && head.starts_with("\x89PNG\r\n\x1A\n\0\0\0\rIHDR"sv) &&
               head.substr(24, 5) == "\x08\x02\0\0\0"sv && head.ends_with("IDAT\x78\x5E") &&
               in.seekg(0, std::ios::end).tellg() ==
                   static_cast<std::streamoff>(number_at(33) + bytes_around_data) &&
               fits(number_at(16), number_at(20));
    };
    return {std::move(description), recognises};
}

}  // namespace rigcoat::conformance
