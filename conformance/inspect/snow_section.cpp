#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <tuple>

#include <rigcoat/shelter/frame.hpp>

#include "inspect/sections.hpp"
#include "inspect/shapes.hpp"
#include "inspect/snow.hpp"
#include "inspect/weather_stage.hpp"

namespace rigcoat::conformance {
namespace {

render::scene snowy_scene(const subject& what, const snow_findings& found, bool close) {
    const snow_triangles& snow = found.top;
    const up_axis up = what.who.up;
    const weather_stage stage(what, found.map, snow.positions);
    render::scene out = stage.scene(render::surface::matte, render::surface::snowy_ground, found.state);
    out.shapes[0].wetness = found.wetness;
    for (const snow_triangles* layer : {&snow, &found.under}) {
        out.shapes.push_back({.look = {.kind = render::surface::snow, .colour = glm::vec3(0.95F)},
                              .positions = layer->positions,
                              .normals = layer->normals,
                              .indices = layer->indices});
    }
    if (!close) return out;

    const float size = stage.bounds.size();
    glm::vec3 summit(0, 0, stage.bounds.low.z);
    for (const glm::vec3& point : stage.surface.positions) {
        if (to_map_axes(point, up).z >= summit.z) summit = to_map_axes(point, up);
    }
    std::vector<glm::vec3> upper;
    for (const auto* points : {&stage.surface.positions, &snow.positions}) {
        std::ranges::copy_if(*points, std::back_inserter(upper), [&](const glm::vec3& point) {
            const glm::vec3 from_summit = to_map_axes(point, up) - summit;
            return from_summit.z >= -0.22F * size && glm::length(from_summit) <= 0.33F * size;
        });
    }
    out.camera = view_of_all(upper, three_quarter_direction(stage.bounds, what.who, 0.4F), up);
    out.camera.reach = 1.5F * size;
    return out;
}

/// The rigid mesh that reaches highest, if it is above the skinned ones: a hat, a helmet or an umbrella.
std::optional<std::size_t> topmost_prop(const subject& what) {
    std::size_t highest = 0;
    float top = std::numeric_limits<float>::lowest();
    for (std::size_t m = 0; m < what.who.meshes.size(); ++m) {
        for (const glm::dvec3& point : exact_positions(what.who.meshes[m], what.standing)) {
            const float height = to_map_axes(point, what.who.up).z;
            if (height > top) std::tie(top, highest) = std::pair(height, m);
        }
    }
    return what.who.meshes[highest].skinned ? std::nullopt : std::optional(highest);
}

std::string millilitres(const snow_findings& found) {
    return grouped(static_cast<std::size_t>(std::llround(found.volume_ml))) + " ml";
}

std::string amount_of_snow(const snow_findings& found) {
    return millilitres(found) + ", up to " + millimetres(found.max_depth_mm) + " deep";
}

}  // namespace

void describe(section& out, const subject& what, const snow_findings& found, studio& pictures) {
    out.introduction =
        "Snow settles on the shelter map, slides off what is steep, and is drawn as a mesh. A ledger "
        "accounts for all of it. The body's own dusting shows beside it. The white of the ground only shows "
        "where snow would reach.";
    out.facts = {{millilitres(found), "on the avatar"},
                 {millimetres(found.max_depth_mm), "at its deepest"},
                 {grouped(found.triangles()), "triangles in its mesh"},
                 {std::to_string(found.ledger_error), "error in the ledger"}};

    gallery& row =
        out.galleries.emplace_back(gallery{"After " + decimal(found.seconds, 0) + " s of snowfall"});
    row.pictures.push_back(pictures.take(
        "The snow mesh", amount_of_snow(found), [&] { return snowy_scene(what, found, false); }, "snow"));
    row.pictures.push_back(
        pictures.take("Closer", "a vertex every " + millimetres(1000.0 * found.map.grid.texel_width_m()),
                      [&] { return snowy_scene(what, found, true); }));

    const std::optional<std::size_t> prop = topmost_prop(what);
    if (!prop || !pictures.problem().empty()) return;
    // One prop may be several meshes on a joint. They lose their triangles, so that the rest keep their
    // colours.
    subject bare = what;
    const int joint = what.who.nodes[what.who.meshes[*prop].node].parent;
    std::size_t removed = 0;
    for (mesh& part : bare.who.meshes) {
        const bool on_joint = joint >= 0 && !part.skinned && what.who.nodes[part.node].parent == joint;
        if (!on_joint && &part != &bare.who.meshes[*prop]) continue;
        part.indices.clear();
        ++removed;
    }
    const snow_findings unsheltered = inspect_snow(bare, {.seconds = found.seconds});
    const std::string without =
        removed == 1 ? "without “" + what.who.meshes[*prop].name + "”"
                     : "without the props on “" + what.who.nodes[static_cast<std::size_t>(joint)].name + "”";
    row.pictures.push_back(pictures.take(
        "Standing " + without, amount_of_snow(unsheltered),
        [&] { return snowy_scene(bare, unsheltered, true); }, "snow " + without));
}

}  // namespace rigcoat::conformance
