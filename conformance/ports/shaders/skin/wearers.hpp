#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include <rigcoat/skin/run_passes.hpp>

#include "ports/shaders/trial.hpp"

// A skinning request as a crowd, for every pass that takes batches.
namespace rigcoat::conformance::trials {

/// The request's meshes, and decoys that wear the start of one of them in another pose. The last decoy's
/// batch lies past the batch count.
struct wearers {
    static constexpr std::size_t counted = 5;

    /// `meshes` has the request's own offsets.
    wearers(trial& t, const std::vector<skin_batch>& meshes, std::size_t input_count,
            std::size_t joint_count);

    layout inputs, outputs, joints;
    /// Each wearer's meshes in the shared buffers, in the order of the list and with the uncounted one last.
    std::vector<skin_batch> worn;
    /// Which of the request's meshes each of those is, or is the start of.
    std::vector<std::size_t> sources;

    /// The contents for `joints`, from one frame's matrices or bones.
    [[nodiscard]] static std::vector<buffer_value> posed(const bytes& palette);
    /// The table for `worn`. All but its last entry are counted.
    [[nodiscard]] std::vector<skin_batch> batches(const trial& t) const;
};

/// How one of the pre-skin operations is answered.
struct preskin_form {
    const char* rule;
    /// The input that holds the matrices or the bones, and the bytes of each.
    std::string palette;
    std::size_t joint_bytes;
    result<pass_dispatch<buffer>> (*pass)(const preskin_buffers<buffer>&, const preskin_constants&);
    /// Runs a kernel of the functions that a vertex shader calls, on a request of one mesh with records.
    buffers (*vertex_stage)(trial& t, const buffers& in) = nullptr;
};

/// The same buffers for a pass from runs, whose words are in `weights`.
inline preskin_runs_buffers<buffer> with_runs(const preskin_buffers<buffer>& b) {
    return {b.batches,   b.weights, b.rest,     b.palettes,
            b.positions, b.normals, b.tangents, b.previous_positions};
}

/// Answers a request with `weights` or with `runs`.
buffers preskin(device& gpu, const buffers& in, const preskin_form& form);

}  // namespace rigcoat::conformance::trials
