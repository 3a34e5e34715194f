#include "inspect/shelter.hpp"

#include <algorithm>
#include <sstream>

#include <glm/geometric.hpp>

#include <rigcoat/shelter.hpp>

#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// The share of the up-facing surface that is under something.
double sheltered_share(const weathered& found, up_axis up) {
    const shelter_view view{
        .texels = found.state, .grid = found.map.grid, .scratch = found.scratch, .motions = found.since};
    const posed_surface& avatar = found.surface;
    double facing_up = 0, covered = 0;
    for (std::size_t i = 0; i < avatar.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) {
            return glm::dvec3(avatar.positions[avatar.indices[i + k]]);
        };
        const glm::dvec3 across = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        const double area = glm::length(across);
        if (!(area > 0)) continue;
        const glm::vec3 normal = to_map_axes(across / area, up);
        if (normal.z <= 0) continue;
        facing_up += area;
        covered +=
            area * double{shelter_cover(view, to_map_axes((corner(0) + corner(1) + corner(2)) / 3.0, up),
                                        normal, found.tags[avatar.indices[i]])};
    }
    return facing_up > 0 ? covered / facing_up : 0;
}

}  // namespace

shelter_findings inspect_shelter(const subject& what, const std::string& loop) {
    const up_axis up = what.who.up;
    const double seconds = loop.empty() ? 0 : std::min(2 * find_clip(what.who, loop).seconds, 16.0);
    shelter_findings found{play_weather(what, {seconds, {.rain = 1}, loop})};
    const map_place& map = found.map;
    const double width = map.grid.texel_width_m();
    for (const shelter_texel& texel : found.state)
        found.footprint_m2 += texel.height != 0 ? width * width : 0;
    found.sheltered_share = sheltered_share(found, up);
    if (!map.clipped) return found;
    // The planner's bounds are looser than the vertices', so an avatar that only just fails must shrink too.
    const auto fit =
        fit_shelter_coverage(found.surface.low + map.origin, found.surface.high + map.origin, up);
    found.fitting_scale = std::min(value_or_throw(fit, what.who.name + ": ").fitting_scale, 0.8F);
    return found;
}

void add_map_to_report(report& out, const subject& what, const weathered& found) {
    const auto in_model = [&](const glm::vec3& v, double is_point = 0) {
        const glm::dvec3 in_avatar =
            glm::dvec3(from_map_axes(v, what.who.up)) + is_point * glm::dvec3(found.map.origin);
        const glm::dvec4 placed = what.mapped.placement * glm::dvec4(in_avatar, is_point);
        return nlohmann::json{placed.x + 0.0, placed.y + 0.0, placed.z + 0.0};  // which turns -0 into 0
    };
    const shelter_grid grid = found.map.grid;
    const float step = grid.texel_width_m(), first = (step - grid.side_m()) / 2;
    nlohmann::json& figures = out.figures["shelter"];
    figures["size"] = grid.size;
    figures["side_m"] = grid.side_m();
    figures["corner"] = in_model({first, first, grid.floor_m()}, 1);
    figures["step_u"] = in_model({step, 0, 0});
    figures["step_v"] = in_model({0, step, 0});

    std::vector<glm::vec2> pairs(found.state.size());
    throw_if_failed(export_shelter_rg32f(pairs, found.state), what.who.name + ": ");
    out.files["shelter.rg32f"] = to_bytes(pairs);
}

void add_to_report(report& out, const subject& what, const shelter_findings& found) {
    out.figures["shelter"] = {{"map_age_s", what.map_age},
                              {"footprint_m2", found.footprint_m2},
                              {"sheltered_share", found.sheltered_share},
                              {"clipped", found.map.clipped},
                              {"fitting_scale", found.fitting_scale}};
    add_map_to_report(out, what, found);
    out.summary.push_back("shelter  " + decimal(found.footprint_m2, 2) + " m² of a " +
                          decimal(found.map.grid.side_m(), 1) + " m map; " +
                          decimal(100 * found.sheltered_share, 0) + "% of what faces up is under cover");
    if (!found.map.clipped) return;
    // Two digits, a little under, so that rounding cannot make the advice too large.
    std::ostringstream warning;
    warning.precision(2);
    warning << "the avatar does not fit its shelter map (" << decimal(found.map.grid.side_m(), 1)
            << " m wide and 8 m tall), so shelter and snow are clipped; multiply --scale by "
            << 0.95F * found.fitting_scale << " or less (0.01 for a model in centimetres)";
    out.figures["shelter"]["warning"] = warning.str();
    out.summary.push_back("warning: " + warning.str());
}

}  // namespace rigcoat::conformance
