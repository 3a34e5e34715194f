#include "gpu/translated.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <sstream>

#include "system/locations.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance::compute {
namespace {

/// A log may start with warnings.
std::string first_error(const std::string& log) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (name_holds(line, "error")) return line;
    }
    return log.substr(0, log.find('\n'));
}

}  // namespace

bool name_holds(std::string name, std::string part) {
    for (std::string* text : {&name, &part}) {
        for (char& c : *text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
    return name.find(part) != std::string::npos;
}

translated_device::translated_device(const device_options& options, const std::string& api,
                                     std::string suffix)
    : folder_(options.shaders.empty() ? translated_shader_folder(api) : options.shaders),
      suffix_(std::move(suffix)) {
    if (!std::filesystem::is_directory(folder_))
        throw no_device("there are no shaders in " + folder_.string() + "; `./run conform --api " + api +
                        "` makes them");
}

void translated_device::make_spares() {
    for (buffer& spare : spares_) spare = create_buffer(256);
}

const translated_device::program& translated_device::program_of(const std::string& pass) {
    const std::filesystem::path file = folder_ / (pass + suffix_);
    auto known = programs_.find(pass);
    if (known == programs_.end()) {
        const std::string text = read_text_file(file, std::size_t{16} << 20);
        known = programs_.emplace(pass, compile(text)).first;
        const std::string& errors = known->second.errors;
        if (!errors.empty())
            std::cerr << file.string() << " does not compile:\n"
                      << errors << (errors.ends_with('\n') ? "" : "\n");
    }
    if (!known->second.errors.empty())
        throw std::runtime_error(file.string() + " does not compile: " + first_error(known->second.errors));
    return known->second;
}

std::array<buffer, translated_device::slot_count> translated_device::slots_of(
    const std::string& pass, std::span<const binding> bindings) const {
    if (bindings.size() > slot_count) throw std::runtime_error(pass + " binds more than 8 storage buffers");
    std::array<buffer, slot_count> slots = spares_;
    for (std::size_t slot = 0; slot < bindings.size(); ++slot) {
        const std::uint64_t id = bindings[slot].buffer.id;
        if (id == 0 && bindings[slot].used)
            throw std::runtime_error(pass + " has no buffer for binding " + std::to_string(slot));
        const auto same = [&](const binding& other) { return other.buffer.id == id; };
        if (bindings[slot].used || (id != 0 && std::ranges::count_if(bindings, same) == 1))
            slots.at(slot) = bindings[slot].buffer;
    }
    return slots;
}

bytes translated_device::padded(const std::string& pass, std::span<const std::byte> constants) {
    if (constants.size() > constant_bytes) throw std::runtime_error(pass + " has over 64 bytes of constants");
    bytes all(constant_bytes);
    std::ranges::transform(constants, all.begin(), std::to_integer<std::uint8_t>);
    return all;
}

}  // namespace rigcoat::conformance::compute
