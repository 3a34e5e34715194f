#pragma once

#include <rigcoat/cor.hpp>

#include "characters/scenes/cor.hpp"
#include "support/subjects.hpp"

namespace rigcoat::conformance {

/// The offsets of a mesh from `bench_mesh`.
inline std::vector<cor_offset> bench_offsets(const mesh& part) {
    const cor_part whole{part.weights, part.positions, part.indices};
    return bake_cor_offsets({&whole, 1})->offsets.at(0);
}

}  // namespace rigcoat::conformance
