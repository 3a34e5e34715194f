#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include <glm/mat4x4.hpp>

#include "../weights/distance.hpp"
#include "../weights/options.hpp"
#include "../weights/runs.hpp"

// What the bake takes.
namespace rigcoat::inline v1 {

/// One mesh of an avatar, in its bind shape. Spec: COR-9.
struct cor_part {
    strided<const packed_weights> weights{};
    strided<const glm::vec3> positions{};
    std::span<const std::uint32_t> indices{};  ///< a triangle list; empty for a part that adds no surface
    skeleton_map skeleton{};    ///< needed once there are two meshes, unless they share a palette
    glm::mat4 placement{1.0F};  ///< places the stored positions in avatar space; never a pose
    weight_repairs repairs{};   ///< what the encoder counted, for the statistics
    std::span<const std::uint16_t> indices16{};  ///< used when `indices` is empty
    weight_runs runs{};                          ///< given instead of `weights`, to bake with every influence
};

/// One piece of a bake, called with its number.
using cor_task = std::function<void(std::size_t)>;

struct cor_bake_options {
    /// Runs `task(0)` to `task(count - 1)` in any order, on any threads, and returns when all have. The
    /// result is the same bytes for every split. If empty, the calling thread does the work.
    std::function<void(std::size_t count, const cor_task& task)> parallel_for{};
    /// Told the share that is done, rising to 1, always on the calling thread. Return false to cancel.
    std::function<bool(float done)> progress{};
    /// Says that a palette index means the same joint in every part, and in the field's parts if there is a
    /// field. Without it, meshes that have no `skeleton` are not baked together. Spec: COR-13.
    bool shared_palette = false;
};

}  // namespace rigcoat::inline v1
