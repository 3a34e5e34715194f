#include "system/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <stdexcept>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "system/missing_file.hpp"
#include "system/signals.hpp"

namespace rigcoat::conformance {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void cannot_read(const fs::path& file, const std::string& cause) {
    throw std::runtime_error("cannot read " + file.string() + ": " + cause);
}

bool names_descriptor(const fs::path& file) {
    const std::string number = file.filename().string();
    std::error_code unknown;
    return !number.empty() && number.size() < 9 &&
           number.find_first_not_of("0123456789") == std::string::npos &&
           fs::equivalent(file.parent_path(), "/dev/fd", unknown);
}

/// Where a chain of links ends, whether or not anything is there. It stops at an open descriptor.
fs::path link_target(const fs::path& file) {
    constexpr int most_links = 40;
    std::error_code unknown;
    fs::path target = fs::absolute(file);
    for (int links = 0; !names_descriptor(target) && fs::is_symlink(target, unknown); ++links) {
        if (links == most_links) cannot_write(file, "its links form a loop");
        target = target.parent_path() / fs::read_symlink(target);
    }
    return target;
}

std::error_code last_error() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

std::error_code write_through(const fs::path& file, std::string_view contents) {
#ifndef _WIN32
    // Opened afresh, a descriptor's file would lose what the shell or this program has put there.
    if (names_descriptor(file)) {
        std::fflush(stdout);
        const int descriptor = std::atoi(file.filename().c_str());
        while (!contents.empty()) {
            const ssize_t written = write(descriptor, contents.data(), contents.size());
            if (written < 0) return last_error();
            contents.remove_prefix(static_cast<std::size_t>(written));
        }
        return {};
    }
#endif
    std::ofstream out(file, std::ios::binary);
    out.write(contents.data(), static_cast<std::streamsize>(contents.size()));
    out.close();
    return out ? std::error_code() : last_error();
}

std::error_code replace_whole(const fs::path& file, std::string_view contents) {
    std::error_code error, ignored;
    fs::create_directories(file.parent_path(), error);
    if (error) return error;
    const held_signals undisturbed;
    const fs::path partial = file.parent_path() / (".rigcoat-" + std::to_string(std::random_device()()));
    error = write_through(partial, contents);
    if (const fs::file_status old = fs::status(file, ignored); fs::exists(old))
        fs::permissions(partial, old.permissions(), ignored);
    if (!error) fs::rename(partial, file, error);
    if (error) fs::remove(partial, ignored);
    return error;
}

}  // namespace

void cannot_write(const fs::path& file, const std::string& cause) {
    throw std::runtime_error("cannot write " + file.string() + ": " + cause);
}

std::string read_file(const fs::path& file, std::size_t max_bytes) {
    const std::string too_large =
        "it is larger than the limit of " + std::to_string(max_bytes >> 20) + " MiB";
    std::error_code error;
    if (fs::is_directory(file, error)) cannot_read(file, "it is a folder");
    std::string contents;
    if (const auto size = fs::file_size(file, error); !error) {
        if (size > max_bytes) cannot_read(file, too_large);
        contents.reserve(size);
    }
    std::ifstream in(file, std::ios::binary);
    if (!in) {
        const std::error_code cause = last_error();
        if (cause == std::errc::no_such_file_or_directory)
            throw missing_file("cannot read " + file.string() + ": " + cause.message());
        cannot_read(file, cause.message());
    }
    std::array<char, 1 << 16> chunk;
    while (in.read(chunk.data(), chunk.size()).gcount() > 0) {
        const auto count = static_cast<std::size_t>(in.gcount());
        if (contents.size() + count > max_bytes) cannot_read(file, too_large);
        contents.append(chunk.data(), count);
    }
    if (in.bad()) cannot_read(file, last_error().message());
    return contents;
}

void write_file(const fs::path& file, std::string_view contents) {
    const std::error_code error = is_stream(file) ? write_through(link_target(file), contents)
                                                  : replace_whole(destination(file), contents);
    if (error) cannot_write(file, error.message());
}

bool is_stream(const fs::path& file) {
#ifdef _WIN32
    // The full path of NUL, of CON or of a named pipe.
    const std::wstring full = fs::absolute(file);
    if (full.starts_with(LR"(\\.\)") && full.find(L':') == std::wstring::npos) return true;
#endif
    std::error_code unknown;
    const fs::file_status found = fs::status(file, unknown);
    return fs::is_fifo(found) || fs::is_character_file(found) || names_descriptor(link_target(file));
}

fs::path destination(const fs::path& file) {
    std::error_code error;
    fs::path place = fs::weakly_canonical(link_target(file), error);
    // Past a missing folder, ".." is only dropped from the text, and that can uncover another link.
    if (!error) place = fs::weakly_canonical(link_target(place), error);
    if (error) cannot_write(file, error.message());
    return place;
}

}  // namespace rigcoat::conformance
