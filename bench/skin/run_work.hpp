#pragma once

#include <string>

#include <rigcoat/skin/streams.hpp>
#include <rigcoat/weights/encode_runs.hpp>
#include <rigcoat/weights/remap.hpp>

#include "support/subjects.hpp"
#include "system/or_throw.hpp"
#include "system/vector_levels.hpp"

namespace rigcoat::conformance {

/// A mesh in the order of its runs, with room for its skinned vertices.
struct run_work {
    encoded_runs runs;
    std::vector<glm::vec3> rest, rest_normals, positions = rest, normals = rest, previous_positions = rest;
    std::vector<glm::vec4> rest_tangents, tangents = rest_tangents;

    explicit run_work(const mesh& part)
        : runs(value_or_throw(encode_weight_runs(part.weights))),
          rest(in_order(part.positions)),
          rest_normals(in_order(part.normals)),
          rest_tangents(in_order(part.tangents)) {}

    template <class T>
    [[nodiscard]] std::vector<T> in_order(std::vector<T> stream) const {
        throw_if_failed(remap_vertices(stream, runs.remap));
        return stream;
    }

    [[nodiscard]] skin_input input() const {
        return {.positions = rest, .normals = rest_normals, .tangents = rest_tangents, .runs = runs.words};
    }
};

/// Times `work`, which skins this many vertices and returns a status.
template <class Work>
void time_skinning(benchmark::State& state, std::size_t vertices, Work work) {
    for ([[maybe_unused]] auto iteration : state) {
        if (const status done = work(); !done) state.SkipWithError(done.message);
        benchmark::ClobberMemory();
    }
    report_time_per(state, "vertex", vertices);
}

/// Adds `name` with the default options, and `name_at_LEVEL` for each level below the widest that is
/// supported.
inline bool add_at_each_level(const std::string& name, void (*time)(benchmark::State&, skin_options)) {
    benchmark::RegisterBenchmark(name.c_str(), time, skin_options{});
    for (const vector_level level : supported_vector_levels()) {
        if (level != supported_vector_level())
            benchmark::RegisterBenchmark((name + "_at_" + name_of(level)).c_str(), time,
                                         skin_options{.widest = level});
    }
    return true;
}

}  // namespace rigcoat::conformance
