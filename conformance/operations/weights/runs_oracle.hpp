#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "operations/weights/oracle.hpp"

// The part of docs/spec/weights.md that is about runs.
namespace rigcoat::conformance::weights_oracle {

using words = std::vector<std::uint32_t>;

/// A run whose vertices all have the same number of slots. Unless it is loose they have the same joints too.
struct plain_run {
    bool loose = false;
    std::vector<slots> vertices;
};

/// WEIGHTS-21. Each slot's q is stored as it is, but for the last.
words write_runs(const std::vector<plain_run>& runs);

/// WEIGHTS-22: nothing unless the table is whole.
std::optional<std::size_t> count_vertices(const words& stored);

/// WEIGHTS-22, WEIGHTS-23: every slot, weighted or not, or nothing unless the words are well formed.
std::optional<std::vector<plain_run>> read_runs(const words& stored);

struct ordered_mesh {
    words stored;
    words remap;
};

/// WEIGHTS-25, for vertices whose weighted slots ascend by key.
ordered_mesh order_into_runs(const std::vector<slots>& vertices, bool keep_order);

/// One output vertex of a skinning request.
struct worn_vertex {
    slots influences;  ///< the weighted ones, by place among all palettes
    std::size_t input = 0;
};

struct worn_vertices {
    errc error = errc::ok;
    std::vector<worn_vertex> by_output{};
};

/// What a request skins from its `weights` and any `batches`, or from its `runs` and `meshes`, or else its
/// error. `sizes_fit` says whether the other buffers suit so many input vertices. SKIN-8, SKIN-14.
worn_vertices read_worn(const buffers& in, std::size_t joints,
                        const std::function<bool(std::size_t)>& sizes_fit);

/// The unit of a skinned vertex's bounds. SKIN-13.
double rounding_unit(const slots& influences);

// The operations.
expectation expect_encode_runs(const buffers& in);
expectation expect_decode_runs(const buffers& in);
expectation expect_records_to_runs(const buffers& in);
expectation expect_runs_to_records(const buffers& in);
expectation expect_valid_runs(const buffers& in);

}  // namespace rigcoat::conformance::weights_oracle
