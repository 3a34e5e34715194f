#pragma once

#include <string_view>

#include <tiny_gltf.h>

#include "characters/gltf.hpp"

namespace rigcoat::conformance::gltf {

/// Where a buffer's bytes are. They are fetched only if the geometry or a clip needs them.
struct buffer_entry {
    std::string uri;  ///< only a placeholder if `embedded` is set
    std::size_t length = 0;
    std::string_view embedded;  ///< a data URI as the file's text has it, with its quotes and escapes

    [[nodiscard]] std::string whole_uri() const;
};

/// A file's JSON, in which every member has its type and every index into a top-level list is in range.
struct document {
    tinygltf::Model model;  ///< without buffers, images and textures
    std::vector<buffer_entry> buffers;
};

/// The key of a primitive's Draco extension here. Under its real name, some builds of tinygltf would decode
/// it.
inline constexpr const char* draco_key = "draco";

/// The result refers to the text.
document parse_document(std::string_view json_text, const model_limits& limits);

/// An element by an index that the document's checks have covered.
template <class Item>
const Item& item(const std::vector<Item>& list, int index) {
    return list.at(static_cast<std::size_t>(index));
}

}  // namespace rigcoat::conformance::gltf
