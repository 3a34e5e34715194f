#pragma once

#include <rigcoat/skin/run_passes.hpp>

#include "ports/shaders/skin/preskin_job.hpp"
#include "protocol/weights.hpp"

namespace rigcoat::conformance::compute {

inline std::vector<run_batch> make_run_batches(const std::vector<worn_runs>& meshes) {
    std::vector<run_batch> batches(run_batch_count(meshes));
    throw_if_failed(write_run_batches(batches, meshes));
    return batches;
}

/// A skinning request from runs.
struct preskin_runs_job : preskin_request<preskin_runs_buffers<buffer>> {
    preskin_runs_job(device& gpu, const buffers& in, const std::string& palette, std::size_t joint_bytes)
        : preskin_request(gpu) {
        const auto words = in.get<std::uint32_t>("runs");
        std::vector<worn_runs> worn;
        std::size_t vertices = 0;
        for (const run_mesh& each : read_run_meshes(in)) {
            worn.push_back(
                {each.runs(words), each.first_word, each.first_input, each.first_output, each.first_joint});
            vertices += worn.back().runs.size();
        }
        upload(in, make_run_batches(worn), in.raw("runs"), vertices, palette, joint_bytes);
    }
};

}  // namespace rigcoat::conformance::compute
