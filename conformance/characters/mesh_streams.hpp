#pragma once

#include <span>

#include <rigcoat/weights/encode_runs.hpp>

#include "characters/character.hpp"

// The streams of a mesh that follow from its others.
namespace rigcoat::conformance {

/// Unit normals, each the area-weighted mean of its vertex's triangles; +y where they give none.
std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions,
                                      std::span<const std::uint32_t> indices);

/// Whether the encoder gives this weight any share.
bool has_weight(float weight);

/// Whether a vertex of a triangle weighs each palette index. If none weighs any, they all follow the first.
std::vector<bool> weighted_indices(const mesh& part);

/// Fills `weights`, `runs`, `repairs` and `weighted` from `source` and `skeleton`. Throws an error that names
/// the vertex.
void pack_weights(mesh& part);

/// All of `source` by runs, in the order that an engine would give its vertices.
encoded_runs sorted_runs(const mesh& part);

/// Every influence of one vertex.
vertex_weights influences_of(const mesh& part, std::size_t vertex);

/// The palette index that a vertex weighs most.
std::size_t heaviest_index(const mesh& part, std::size_t vertex);

/// The character as an engine with only records has it: without the meshes that records cannot hold, and
/// with four influences in the rest.
character with_records_only(character who);

/// Gives each vertex its influences in `more` too.
void append_influences(source_weights& all, source_weights more);

/// One mesh of these, which have no palettes yet. It has tangents if they all do.
mesh joined(std::vector<mesh> pieces);

/// Makes a mesh whose positions are set follow one node rigidly.
void bind_rigidly(mesh& part, std::size_t node);

}  // namespace rigcoat::conformance
