#pragma once

#include <benchmark/benchmark.h>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// The glTF file $RIGCOAT_BENCH_MODEL if that is set, else M2M_Sintel if $RIGCOAT_CORPUS is, else the
/// mannequin.
const character& bench_character();

/// The character's skinned meshes as one, `copies` times over, with a palette of their skeleton joints.
mesh bench_mesh(std::size_t copies = 1);

/// A pose of the character with every joint bent.
std::vector<glm::mat4> bench_palette(const mesh& part, double degrees = 25);

/// The palette under a shape slider, which shears every joint.
std::vector<glm::mat4> shaped(std::vector<glm::mat4> palette);

/// Adds the time for each of `count` items as a counter.
inline void report_time_per(benchmark::State& state, const char* item, std::size_t count) {
    state.counters[item] = {static_cast<double>(count),
                            benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

}  // namespace rigcoat::conformance
