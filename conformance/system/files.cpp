#include "system/files.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <stdexcept>

namespace rigcoat::conformance {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void cannot(const char* verb, const fs::path& file, const std::string& cause) {
    throw std::runtime_error(std::string("cannot ") + verb + " " + file.string() + ": " + cause);
}

std::error_code write_through(const fs::path& file, std::string_view contents) {
    std::ofstream out(file, std::ios::binary);
    out.write(contents.data(), static_cast<std::streamsize>(contents.size()));
    out.close();
    return out ? std::error_code() : std::error_code(errno != 0 ? errno : EIO, std::generic_category());
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t max_bytes) {
    const std::string too_large =
        "it is larger than the limit of " + std::to_string(max_bytes >> 20) + " MiB";
    std::error_code error;
    if (fs::is_directory(file, error)) cannot("read", file, "it is a folder");
    std::string contents;
    if (const auto size = fs::file_size(file, error); !error) {
        if (size > max_bytes) cannot("read", file, too_large);
        contents.reserve(size);
    }
    std::ifstream in(file, std::ios::binary);
    if (!in) cannot("read", file, std::generic_category().message(errno));
    std::array<char, 1 << 16> chunk;
    while (in.read(chunk.data(), chunk.size()).gcount() > 0) {
        const auto count = static_cast<std::size_t>(in.gcount());
        if (contents.size() + count > max_bytes) cannot("read", file, too_large);
        contents.append(chunk.data(), count);
    }
    if (in.bad()) cannot("read", file, std::generic_category().message(errno));
    return contents;
}

std::string read_text_file(const fs::path& file, std::size_t max_bytes) {
    std::string text = read_file(file, max_bytes);
    if (text.starts_with("\xEF\xBB\xBF")) return text.substr(3);
    const bool little = text.starts_with("\xFF\xFE");
    if (!little && !text.starts_with("\xFE\xFF")) return text;
    std::size_t written = 0;
    for (std::size_t i = 2; i + 1 < text.size(); i += 2) {
        const char low = text[little ? i : i + 1];
        const bool ascii = text[little ? i + 1 : i] == 0 && static_cast<unsigned char>(low) < 128;
        text[written++] = ascii ? low : '?';
    }
    text.resize(written);
    return text;
}

void write_file(const fs::path& file, std::string_view contents) {
    std::error_code error;
    // A pipe or a device such as /dev/stdout cannot be replaced.
    if (fs::is_other(file, error)) {
        if (const auto failure = write_through(file, contents)) cannot("write", file, failure.message());
        return;
    }
    const fs::path target = fs::weakly_canonical(fs::absolute(file), error);
    if (!error) fs::create_directories(target.parent_path(), error);
    if (error) cannot("write", file, error.message());
    const fs::path partial = target.parent_path() / (".rigcoat-" + std::to_string(std::random_device()()));
    error = write_through(partial, contents);
    if (!error) fs::rename(partial, target, error);
    if (error) {
        std::error_code ignored;
        fs::remove(partial, ignored);
        cannot("write", file, error.message());
    }
}

}  // namespace rigcoat::conformance
