#pragma once

#include "bodies.hpp"
#include "wetness.hpp"

namespace rigcoat::example {

/// Records what `bodies::plan` and `weather::plan` have worked out. Afterwards the skinned streams, the maps
/// and the snow meshes are ready to draw from.
void record_frame(vulkan::commands& cmd, const bodies& skinned, const weather& sky, const wetness& wet);

}  // namespace rigcoat::example
