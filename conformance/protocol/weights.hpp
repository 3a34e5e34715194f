#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rigcoat/weights/runs.hpp>

#include "protocol/buffers.hpp"

// The runs of a skinning request.
namespace rigcoat::conformance {

/// An element of the input `meshes`.
struct run_mesh {
    std::uint32_t first_word = 0, word_count = 0, first_input = 0, first_output = 0, first_joint = 0;

    [[nodiscard]] weight_runs runs(std::span<const std::uint32_t> words) const {
        return words.subspan(first_word, word_count);
    }
};

/// A request that lists no meshes has one, of all its words.
inline std::vector<run_mesh> read_run_meshes(const buffers& in) {
    auto meshes = in.get<run_mesh>("meshes");
    if (meshes.empty())
        meshes.push_back({.word_count = static_cast<std::uint32_t>(in.raw("runs").size() / 4)});
    return meshes;
}

}  // namespace rigcoat::conformance
