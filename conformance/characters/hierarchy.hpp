#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// A node's transform in its parent's space.
glm::dmat4 local_transform(const node& joint);

/// Turns a node's matrix into the translation, rotation and scale that a clip can replace.
void split_matrix(node& joint);

/// Every node's index, each after its parent's. Throws if the parents form a cycle.
std::vector<std::size_t> parents_first(const std::vector<node>& nodes);

/// Whether each node is in a skinned mesh's palette.
std::vector<bool> skin_joints(const character& who);

/// Whether a skinned mesh weighs each node. Exporters list others in a skin, with any matrix at all.
std::vector<bool> weighted_joints(const character& who);

/// Whether each node moves any of these meshes: the joints that they weigh, and all above those.
std::vector<bool> nodes_followed(std::span<const mesh> meshes, const std::vector<node>& nodes);

/// Throws the flaw of a node that the mesh follows, if one has any.
void check_nodes_of(const mesh& part, const std::vector<node>& nodes);

/// Whether a name matches any of the patterns, in which * stands for any text.
bool matches_any(std::span<const std::string> patterns, std::string_view name);

/// The names in quotes, with commas between.
std::string quoted_list(const std::vector<std::string>& names);

/// Throws "there is no KIND named …", followed by the names that exist.
[[noreturn]] void throw_unknown_name(const std::string& kind, const std::string& name,
                                     const std::vector<std::string>& known);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) names.push_back(item.name);
    return names;
}

/// A file's own text in quotes, shortened and without control characters, for a one-line message.
std::string in_quotes(std::string_view text);

}  // namespace rigcoat::conformance
