#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "../shelter/query.hpp"
#include "clock.hpp"
#include "detail/vertex.hpp"
#include "mesh.hpp"
#include "state.hpp"

namespace rigcoat::inline v1 {

/// Applies a step to one mesh's vertices. `view` is the avatar's map, whose texels are read only if the step
/// was made with `map_drawn`; without a map, its `slant` still says where the rain comes from. Fails if the
/// sizes differ, the transform was not made, or the step needs a map that is missing. Spec: WETNESS-8 to
/// WETNESS-13.
inline status tick_wetness(std::span<vertex_wetness> state, const wetness_mesh& mesh,
                           const wetness_step& step, const shelter_view& view = {}) noexcept {
    if (const status s = detail::check_mesh(mesh, state.size()); !s) return s;
    if (step.sample != 0) {
        if (view.texels.empty())
            return {errc::invalid_option, "the step was made with map_drawn: give the map"};
        const std::size_t texels = (std::min)(view.texels.size(), std::size_t{view.grid.texel_count()});
        if (const status s = detail::check_grid(view.grid, texels); !s) return s;
    }
    if (!step.due()) return {};
    if (step.clear > 1) {
        std::fill(state.begin(), state.end(), vertex_wetness{});
        return {};
    }

    const wetness_step amounts = detail::limited(step);
    const wetness_transform transform = mesh.transform;
    const glm::ivec3 slant = detail::cut_slant(view);
    const std::uint32_t kept = step.clear != 0 ? 0x3F000FFFU : ~0U;
    // Blocks of a fixed size, so that the arithmetic in the middle is a loop of its own.
    constexpr std::size_t block = 64;
    std::array<std::uint32_t, block> words{}, facing{}, level{}, soaked{};
    for (std::size_t first = 0; first < state.size(); first += block) {
        const std::size_t count = (std::min)(block, state.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            const glm::ivec3 normal = detail::to_wetness_normal(transform, mesh.normals[first + i]);
            facing[i] = detail::facing_rain(normal, slant);
            level[i] = static_cast<std::uint32_t>(std::abs(normal.z));
            words[i] = state[first + i].bits;
            if ((step.sample | step.soak) == 0) continue;
            const detail::wetness_point point =
                detail::to_wetness_point(transform, mesh.positions[first + i]);
            if (step.sample != 0)
                words[i] = (words[i] & 0xFFFFFFU) | detail::sample_wetness(view, point, normal) << 24;
            soaked[i] = step.soak != 0 && step.ticks != 0 && point.usable && point.at.z <= step.water_level;
        }
        for (std::size_t i = 0; i < block; ++i) {
            const std::uint32_t word = detail::weather_vertex(words[i] & kept, facing[i], level[i], amounts);
            words[i] = soaked[i] != 0 ? (word & 0xFF000000U) | detail::full_wetness : word;
        }
        for (std::size_t i = 0; i < count; ++i) state[first + i].bits = words[i];
    }
    return {};
}

}  // namespace rigcoat::inline v1
