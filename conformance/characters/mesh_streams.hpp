#pragma once

#include <span>

#include "characters/character.hpp"

// The streams of a mesh that follow from its others.
namespace rigcoat::conformance {

/// Unit normals, each the area-weighted mean of its vertex's triangles; +y where they give none.
std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions,
                                      std::span<const std::uint32_t> indices);

/// Fills `weights` and `repairs` from `source` and `skeleton`. Throws an error that names the vertex.
void pack_weights(mesh& part);

/// Turns both into floats, if their formats differ.
void share_format(source_weights& a, source_weights& b);

/// Pads each vertex with empty influences until it has at least this many.
void widen(source_weights& weights, std::size_t per_vertex);

/// Makes a mesh whose positions are set follow one node rigidly.
void bind_rigidly(mesh& part, std::size_t node);

}  // namespace rigcoat::conformance
