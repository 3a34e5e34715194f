#pragma once

#include <span>

#include "inspect/framing.hpp"
#include "inspect/rehearsal.hpp"

namespace rigcoat::conformance {

/// The standing avatar on a disc of ground, with a camera that sees both, in the map's space.
struct weather_stage {
    /// The camera also leaves room for `extra` points.
    weather_stage(const subject& what, const map_place& map, std::span<const glm::vec3> extra = {});

    /// The avatar and the ground with these surfaces, under this map.
    [[nodiscard]] render::scene scene(render::surface avatar_kind, render::surface ground_kind,
                                      const std::vector<shelter_texel>& state) const;

    render::shape avatar;
    render::shape surface;  ///< the avatar, skinned on the host
    map_box bounds;
    float ground_radius = 0;
    render::shape ground;
    render::view camera;
};

}  // namespace rigcoat::conformance
