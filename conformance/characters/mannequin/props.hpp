#pragma once

#include "characters/character.hpp"

// Closed shapes of revolution about +y. They have their geometry, and are not yet bound to a node.
namespace rigcoat::conformance::mannequin {

/// Its origin is the middle of the brim.
mesh make_hat(std::size_t detail);

/// Its origin is where the hand grips it.
mesh make_umbrella(std::size_t detail);

/// A tangent for each normal. The mannequin has no texture coordinates, so they simply run round the figure.
std::vector<glm::vec4> tangents_round(const std::vector<glm::vec3>& normals);

}  // namespace rigcoat::conformance::mannequin
