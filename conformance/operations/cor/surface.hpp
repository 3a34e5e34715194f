#pragma once

#include "characters/scenes/cor.hpp"
#include "operations/cor/cor.hpp"

// Surfaces for the bake's cases, tests and fuzzer.
namespace rigcoat::conformance::cor {

buffers bake_request(const std::vector<surface_part>& parts, bool shared_palette = false);
buffers bake_runs_request(const std::vector<surface_part>& parts, bool shared_palette);

/// At most about 600 loose triangles, taken evenly from all over the parts.
std::vector<surface_part> sampled_triangles(std::vector<surface_part> parts);

/// A tube of radius 5 cm from y = 0 to 0.4 m, whose weight passes linearly from joint 0 to joint 1. Vertices
/// go ring by ring.
surface_part tube(std::uint32_t rings, std::uint32_t sides);

}  // namespace rigcoat::conformance::cor
