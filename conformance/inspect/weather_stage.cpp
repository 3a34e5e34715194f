#include "inspect/weather_stage.hpp"

#include <algorithm>

#include <rigcoat/shelter/frame.hpp>

#include "inspect/shapes.hpp"

namespace rigcoat::conformance {
namespace {

pose seen_from(const glm::vec3& origin, pose nodes) {
    for (glm::dmat4& node : nodes) node[3] -= glm::dvec4(origin, 0);
    return nodes;
}

}  // namespace

weather_stage::weather_stage(const subject& what, const map_place& map, std::span<const glm::vec3> extra)
    : avatar(character_shape(what.who, seen_from(map.origin, what.standing), meshes_shown::all)),
      surface(skinned_on_host(avatar)),
      bounds(surface.positions, what.who.up) {
    const up_axis up = what.who.up;
    const glm::vec2 middle(bounds.centre());
    ground_radius = 0.2F * bounds.size();
    for (const glm::vec3& point : surface.positions)
        ground_radius = std::max(ground_radius, glm::distance(glm::vec2(to_map_axes(point, up)), middle));
    ground_radius += 0.11F * bounds.size();
    ground = render::make_disc(from_map_axes({middle, bounds.low.z}, up), ground_radius, up);
    ground.look.colour = linear_colour(0x9A958C);
    avatar.look.map.grid = ground.look.map.grid = map.grid;

    std::vector<glm::vec3> seen = surface.positions;
    seen.insert(seen.end(), ground.positions.begin(), ground.positions.end());
    seen.insert(seen.end(), extra.begin(), extra.end());
    camera = view_of_all(seen, three_quarter_direction(bounds, what.who, 0.3F), up);
}

render::scene weather_stage::scene(render::surface avatar_kind, render::surface ground_kind,
                                   const std::vector<shelter_texel>& state) const {
    render::scene out{camera, {avatar, ground}, state};
    out.shapes[0].look.kind = avatar_kind;
    out.shapes[1].look.kind = ground_kind;
    // The sky is overcast, and a shadow would pass for shelter.
    out.camera.shadows = false;
    return out;
}

}  // namespace rigcoat::conformance
