#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocol/weld.hpp"

// Writes the requests that protocol/weld.hpp reads.
namespace rigcoat::conformance {

/// The inputs of `weld.boundary`.
buffers boundary_request(const grid_mesh& mesh);

/// The inputs of `weld.discover`.
buffers discover_request(const std::vector<grid_mesh>& meshes, const weld_options& options = {});

/// A group by its flags, members and extras, before it has a place in a list.
struct loose_group {
    std::uint16_t welds = 0;
    std::vector<weld_member> members;
    std::vector<std::array<std::uint32_t, 2>> extras{};
};

/// Lays out a list's words, valid or not. Spec: WELD-14.
std::vector<std::uint32_t> list_words(const std::vector<loose_group>& groups,
                                      const std::vector<weld_stamp>& stamps);

/// The inputs of `weld.apply`.
buffers apply_request(const weld_frame& frame);

}  // namespace rigcoat::conformance
