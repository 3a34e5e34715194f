#pragma once

#include <string>
#include <vector>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// A node's transform in its parent's space.
glm::dmat4 local_transform(const node& joint);

/// Every node's index, each after its parent's. Throws if the parents form a cycle.
std::vector<std::size_t> parents_first(const std::vector<node>& nodes);

/// Whether each node is in a skinned mesh's palette.
std::vector<bool> skin_joints(const character& who);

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
std::string in_quotes(const std::string& text);

}  // namespace rigcoat::conformance
