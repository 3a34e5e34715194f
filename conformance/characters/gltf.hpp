#pragma once

#include <filesystem>

#include "characters/character.hpp"

namespace rigcoat::conformance {

struct load_options {
    bool require_skin = true;          ///< off for a prop to attach
    bool allow_outside_files = false;  ///< let a buffer's URI leave the model's folder
};

/// Reads a .gltf, .glb or .vrm file. Throws a std::runtime_error that names the file and the cause.
character load_character(const std::filesystem::path& file, const load_options& options = {});

}  // namespace rigcoat::conformance
