#pragma once

#include <vector>

#include <rigcoat/skin/run_passes.hpp>

#include "system/or_throw.hpp"

// Makes the tables that the pre-skin passes ask for.
namespace rigcoat::conformance::compute {

/// The batch table of some whole meshes.
inline std::vector<skin_batch> make_skin_batches(const std::vector<skin_batch>& meshes) {
    std::vector<skin_batch> batches(skin_batch_count(meshes));
    throw_if_failed(write_skin_batches(batches, meshes));
    return batches;
}

inline std::vector<run_batch> make_run_batches(const std::vector<worn_runs>& meshes) {
    std::vector<run_batch> batches(run_batch_count(meshes));
    throw_if_failed(write_run_batches(batches, meshes));
    return batches;
}

}  // namespace rigcoat::conformance::compute
