#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rigcoat::conformance::gltf {

/// A path as UTF-8, whatever the system's encoding is.
std::string utf8(const std::filesystem::path& path);

/// All of a regular file of at most `limit` bytes. A Git LFS pointer is refused.
std::string read_model_file(const std::filesystem::path& file, std::size_t limit);

bool is_data_uri(std::string_view uri);

/// The bytes of a data URI, whether in base64 or percent-encoded.
std::string decode_data_uri(std::string_view uri);

/// The local file that a buffer's URI names. Without `allow_outside` it lies inside `folder`, links resolved.
std::filesystem::path resolve_uri(std::string_view uri, const std::filesystem::path& folder,
                                  bool allow_outside);

struct chunks {
    std::string_view json;
    std::string_view binary;  ///< a GLB's own buffer
};

/// Tells .gltf from .glb by content, and names the formats that are mistaken for them.
chunks split_container(std::string_view bytes);

}  // namespace rigcoat::conformance::gltf
