#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "characters/gltf.hpp"

// What is done with a model's JSON before it is parsed, since its tree takes many times its size.
namespace rigcoat::conformance::gltf {

/// The top-level lists that may hold at most `max_nodes` elements.
inline constexpr std::array limited_lists{"nodes",  "meshes",     "skins",  "materials",
                                          "scenes", "animations", "buffers"};

/// Refuses text that is past the limits on nesting, values and lists. Returns its data URIs with their
/// quotes.
std::vector<std::string_view> survey_json(std::string_view text, const model_limits& limits);

/// The text with "data:0", "data:1" and so on in place of the data URIs that its survey found.
std::string with_placeholders(std::string_view text, const std::vector<std::string_view>& data_uris);

/// The data URI that a placeholder stands for, or nothing for any other URI.
std::string_view behind_placeholder(std::string_view uri, const std::vector<std::string_view>& data_uris);

}  // namespace rigcoat::conformance::gltf
