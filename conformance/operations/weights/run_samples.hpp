#pragma once

#include <array>
#include <string>
#include <vector>

#include "characters/character.hpp"
#include "operations/operation.hpp"
#include "operations/weights/runs_oracle.hpp"
#include "system/generator.hpp"

// Runs for the cases of any profile, made without the encoder.
namespace rigcoat::conformance {

/// The front of a head, whose vertices each follow 12 of 713 joints. It has positions and `source` alone.
mesh generated_head();
inline constexpr std::uint32_t head_joints = 713;

/// One vertex's slots, and the whole mesh's runs, from its `source` and its skeleton map.
weights_oracle::slots slots_of(const mesh& part, std::size_t vertex);
weights_oracle::ordered_mesh runs_of(const mesh& part);

/// Vertices on sets of one to `most` of `joints` joints. Each of `sets` sets comes about `each` times.
std::vector<weights_oracle::slots> random_vertices(generator& random, std::size_t sets, std::size_t each,
                                                   std::uint32_t most, std::uint32_t joints);

/// A loose run of three slots and more vertices than a u16 can count, and then a run of each kind, whose
/// vertices and values therefore start past 16 bits. Their joints are below `joints`.
weights_oracle::words runs_past_16_bits(std::uint32_t joints);

/// A request's `runs` and `meshes`, and what its other buffers must hold.
struct run_sample {
    std::string name;
    std::string requirement;
    weights_oracle::words stored;
    std::size_t inputs = 0;
    std::uint32_t joints = 20;
    std::vector<std::array<std::uint32_t, 5>> meshes{};
    bool generated = false;
};

/// Words of every shape, and malformed ones, for whatever reads runs.
const std::vector<run_sample>& run_samples();

/// A skinning request with these runs in place of its records. A remap table reorders its vertices.
buffers with_runs(const buffers& request, const weights_oracle::ordered_mesh& runs,
                  const std::vector<std::array<std::uint32_t, 5>>& meshes = {});

/// Those skinning cases that were worked out by hand, with their records as runs.
std::vector<test_case> worked_cases_as_runs(const std::vector<test_case>& cases,
                                            const std::string& requirement);

}  // namespace rigcoat::conformance
