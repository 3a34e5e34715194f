#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "../shelter/query.hpp"
#include "clock.hpp"
#include "detail/kernel.hpp"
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

    const detail::wetness_kernel kernel(mesh.transform, step, view);
    for (std::size_t first = 0; first < state.size(); first += detail::wetness_kernel::block) {
        const std::size_t count = (std::min)(detail::wetness_kernel::block, state.size() - first);
        kernel.run(state.subspan(first, count), mesh.positions.subview(first, count),
                   mesh.normals.subview(first, count));
    }
    return {};
}

}  // namespace rigcoat::inline v1
