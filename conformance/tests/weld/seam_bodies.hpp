#pragma once

#include <string>

#include "tests/weld/seam_measures.hpp"

// Bodies whose seams are known, and the ways in which another maker or exporter might have saved them.
namespace rigcoat::conformance::weld_tests {

struct known_body {
    character who;
    true_seams seams;
};

known_body known(const modular_options& options);

/// The same kind at the neck, wrists, waist and ankles.
inline modular_options all_of_kind(seam_kind kind, int segments = 4, int other_segments = 3) {
    return {kind, kind, kind, kind, std::nullopt, segments, other_segments};
}

/// One of the corpus's second_life/ bodies, with seams found from the meshes' names and their bind shape.
known_body second_life_body(character who);

/// Scales and turns the whole avatar, and carries it a few metres.
void place_elsewhere(character& who, double scale, std::uint32_t seed);

/// Gives the meshes, their triangles and their vertices other orders.
void shuffle_body(known_body& body, std::uint32_t seed);

/// Gives every triangle vertices of its own, as the worst of texture seams would.
void unshare_vertices(known_body& body);

/// Rounds each mesh's positions to 16 bits of its own box, as an uploader does.
void quantise_positions(character& who);

/// One mesh with a primitive for each of these. Their inverse bind matrices must agree.
character merged_into_primitives(character who);

}  // namespace rigcoat::conformance::weld_tests
