#include <stdexcept>

#include "characters/gltf.hpp"

namespace rigcoat::conformance {

character load_character(const std::filesystem::path& file, const load_options& /*options*/) {
    throw std::runtime_error(file.string() + ": this program was built without glTF support");
}

character parse_character(std::string_view /*bytes*/, const load_options& /*options*/) {
    throw std::runtime_error("this program was built without glTF support");
}

}  // namespace rigcoat::conformance
