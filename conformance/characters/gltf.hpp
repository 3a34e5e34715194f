#pragma once

#include <filesystem>
#include <string_view>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// A model past any of these is refused before memory is set aside for it. Counts are for the whole model.
struct model_limits {
    std::size_t file_bytes = std::size_t{256} << 20;    ///< of any one file
    std::size_t buffer_bytes = std::size_t{512} << 20;  ///< read from other files or decompressed
    std::size_t json_depth = 64;
    std::size_t json_values = 4'000'000;
    std::size_t primitives = 4096;
    std::size_t vertices = 4'000'000;
    std::size_t triangles = 8'000'000;
    std::size_t morphed_vertices = 64'000'000;  ///< vertices times the morph targets that have weight
    std::size_t listed_vertices = 128'000'000;  ///< with a shared list counted for each of its primitives
    std::size_t skin_joints = 4'000'000;        ///< of each mesh's skin, added up
    std::size_t keys = 16'000'000;
};

/// Skeleton joint ids have 16 bits.
inline constexpr std::size_t max_nodes = 65535;

struct load_options {
    bool require_skin = true;          ///< off for a prop to attach
    bool allow_outside_files = false;  ///< let a buffer's URI leave the model's folder
    bool with_clips = true;
    std::vector<std::string>
        hidden{};  ///< patterns for the meshes that will be hidden, whose flaws do no harm
    model_limits limits{};
};

/// Reads a .gltf, .glb or .vrm file. Throws a std::runtime_error that names the file and the cause.
character load_character(const std::filesystem::path& file, const load_options& options = {});

/// The same for a model in memory, which may refer to no file. The error names only the cause.
character parse_character(std::string_view bytes, const load_options& options = {});

}  // namespace rigcoat::conformance
