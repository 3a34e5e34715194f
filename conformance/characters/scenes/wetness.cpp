#include "characters/scenes/wetness.hpp"

#include <rigcoat/shelter/raster.hpp>

#include "characters/mesh_streams.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {

posed_surface pose_surface(const character& who, const pose& nodes) {
    posed_surface out{pose_casters(who, nodes), {}};
    out.normals = smooth_normals(out.positions, out.indices);
    std::size_t first = 0;
    for (const mesh& part : who.meshes) {
        std::vector<glm::dmat3> turns;
        for (const glm::dmat4& joint : exact_palette(part, nodes))
            turns.push_back(glm::transpose(glm::inverse(glm::dmat3(joint))));
        const source_weights& weights = part.source;
        for (std::size_t v = 0; v < part.positions.size(); ++v) {
            glm::dvec3 sum(0);
            for (std::size_t k = v * weights.per_vertex; k < (v + 1) * weights.per_vertex; ++k) {
                if (weights.values[k] > 0 && weights.joints[k] < turns.size())
                    sum +=
                        double{weights.values[k]} * (turns[weights.joints[k]] * glm::dvec3(part.normals[v]));
            }
            if (std::isnormal(glm::length(sum))) out.normals[first + v] = glm::normalize(sum);
        }
        first += part.positions.size();
    }
    return out;
}

std::vector<shelter_texel> bare_map(const posed_casters& surface, shelter_grid grid, up_axis up,
                                    const glm::vec2& slant) {
    std::vector<std::uint32_t> scratch(grid.texel_count());
    std::vector<shelter_vertex> workspace(surface.positions.size());
    throw_if_failed(raster_shelter(scratch, grid, {surface.positions, surface.indices},
                                   value_or_throw(make_shelter_transform(grid, up, {.slant = slant})),
                                   {.workspace = workspace}));
    std::vector<shelter_texel> state(scratch.size());
    throw_if_failed(resolve_shelter(state, scratch));
    return state;
}

wet_avatar::wet_avatar(up_axis up) : rules_(*make_wetness_rules()), transform_(*make_wetness_transform(up)) {}

wetness_step wet_avatar::wait(std::uint64_t microseconds, const posed_surface& surface,
                              const wetness_weather& weather, const shelter_view& drawn) {
    state.resize(surface.positions.size());
    const wetness_step step = advance_wetness_clock(clock, clock.microseconds + microseconds, weather,
                                                    !drawn.texels.empty(), rules_);
    throw_if_failed(tick_wetness(state, {surface.positions, surface.normals, transform_}, step, drawn));
    return step;
}

void wet_avatar::stand(double seconds, const posed_surface& surface, const wetness_weather& weather,
                       const shelter_view& drawn) {
    wait(0, surface, weather, drawn);
    for (long tick = std::lround(16 * seconds); tick > 0; --tick)
        wait(detail::snow_tick_microseconds, surface, weather);
}

}  // namespace rigcoat::conformance
