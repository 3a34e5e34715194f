#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <rigcoat/shelter/passes.hpp>

#include "gpu/compute.hpp"

// Makes the buffers that shelter's passes ask for.
namespace rigcoat::conformance::compute {

/// Plans a scene's `draws`, and uploads them with its `maps`, `positions`, `indices` and any `tags`. The
/// scratch, of its `texel_count()`, starts as zeros.
template <class Scene>
shelter_buffers<buffer> upload_casters(device& gpu, Scene& scene) {
    plan_shelter_draws(scene.draws);
    return {.maps = gpu.upload(scene.maps),
            .draws = gpu.upload(scene.draws),
            .positions = gpu.upload(scene.positions),
            .indices = gpu.upload(scene.indices),
            .tags = scene.tags.empty() ? std::nullopt : std::optional(gpu.upload(scene.tags)),
            .scratch = gpu.upload(std::vector<std::uint32_t>(scene.texel_count()))};
}

}  // namespace rigcoat::conformance::compute
