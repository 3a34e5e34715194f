#include "inspect/shelter.hpp"

#include <sstream>

#include <glm/geometric.hpp>

#include <rigcoat/shelter.hpp>

#include "characters/scenes/snow.hpp"
#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// In map space.
glm::vec3 shelter_texel_centre(shelter_grid grid, std::uint32_t i, std::uint32_t j, float height) {
    const glm::vec2 centre = (glm::vec2(i, j) + 0.5F) * grid.texel_width_m() - grid.side_m() / 2;
    return {centre.x, centre.y, height};
}

/// The bounds of a pose, widened by those of a clip if one is named.
std::pair<glm::vec3, glm::vec3> bounds_through(const subject& what, const std::string& loop,
                                               const posed_casters& drawn) {
    glm::vec3 low = drawn.low, high = drawn.high;
    if (loop.empty()) return {low, high};
    const clip& motion = find_clip(what.who, loop);
    const root_motion travel(what.who, motion);
    const auto count = static_cast<int>(std::clamp(std::round(16 * motion.seconds), 1.0, 256.0));
    for (int k = 1; k < count; ++k) {
        const posed_casters then =
            pose_casters(what.who, travel.at(what.before_map(motion, static_cast<double>(k) / count)).nodes);
        low = glm::min(low, then.low);
        high = glm::max(high, then.high);
    }
    return {low, high};
}

void rain_on_avatar(shelter_findings& found, up_axis up) {
    const shelter_view view{
        .texels = found.state, .grid = found.grid, .scratch = found.scratch, .motions = found.since};
    const posed_casters& avatar = found.avatar;
    std::vector<glm::dvec3> sums(avatar.positions.size(), glm::dvec3(0));
    double facing_up = 0, covered = 0;
    for (std::size_t i = 0; i < avatar.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) {
            return glm::dvec3(avatar.positions[avatar.indices[i + k]]);
        };
        const glm::dvec3 across = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        const double area = glm::length(across);
        if (!(area > 0)) continue;
        for (std::size_t k = 0; k < 3; ++k) sums[avatar.indices[i + k]] += across;
        const glm::vec3 normal = to_map_axes(across / area, up);
        if (normal.z <= 0) continue;
        facing_up += area;
        covered +=
            area * double{shelter_cover(view, to_map_axes((corner(0) + corner(1) + corner(2)) / 3.0, up),
                                        normal, found.tags[avatar.indices[i]])};
    }
    found.sheltered_share = facing_up > 0 ? covered / facing_up : 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        found.normals.emplace_back(glm::length(sums[i]) > 0 ? glm::normalize(sums[i]) : sums[i]);
        found.exposure.push_back(shelter_exposure(view, to_map_axes(avatar.positions[i], up),
                                                  to_map_axes(found.normals[i], up), found.tags[i]));
    }
}

void rain_on_map(shelter_findings& found, up_axis up) {
    const shelter_grid grid = found.grid;
    const shelter_view view{found.state, grid};
    const double texel_area = double{grid.texel_width_m()} * double{grid.texel_width_m()};
    for (std::uint32_t j = 0; j < grid.size; ++j) {
        for (std::uint32_t i = 0; i < grid.size; ++i) {
            if (found.state[j * grid.size + i].height != 0) found.footprint_m2 += texel_area;
            found.ground_dryness.push_back(shelter_ground_dryness(view, shelter_texel_centre(grid, i, j, 0)));
            if (i % 8 != 4 || j % 8 != 4) continue;
            const shelter_splash splash = trace_shelter_drop(
                view, shelter_texel_centre(grid, i, j, 8), shelter_texel_centre(grid, i, j, grid.floor_m()));
            if (splash.hit)
                found.splashes.push_back(
                    {true, from_map_axes(splash.position, up), from_map_axes(splash.normal, up)});
        }
    }
}

}  // namespace

shelter_findings inspect_shelter(const subject& what, const std::string& loop) {
    const up_axis up = what.who.up;
    shelter_findings found;
    found.avatar = pose_casters(what.who, what.standing);
    found.tags = snow_tags(what.who);
    if (what.mapped.nodes != what.standing)
        found.since = motions_since(what.who, what.mapped.nodes, what.standing);
    const posed_casters drawn = pose_casters(what.who, what.mapped.nodes);
    const std::string whose = what.who.name + ": ";
    const auto [low, high] = bounds_through(what, loop, drawn);
    found.coverage = value_or_throw(fit_shelter_coverage(low, high, up), whose);
    found.grid = {256, found.coverage.level};

    std::vector<shelter_vertex> workspace(drawn.positions.size());
    found.scratch.resize(found.grid.texel_count());
    found.state.resize(found.scratch.size());
    throw_if_failed(raster_shelter(found.scratch, found.grid, {drawn.positions, drawn.indices, found.tags},
                                   *make_shelter_transform(found.grid, up), {.workspace = workspace}),
                    whose);
    throw_if_failed(resolve_shelter(found.state, found.scratch), whose);
    rain_on_avatar(found, up);
    rain_on_map(found, up);
    return found;
}

void add_to_report(report& out, const subject& what, const shelter_findings& found) {
    const auto in_model = [&what](const glm::vec3& v, double is_point = 0) {
        const glm::dvec4 placed = what.mapped.placement * glm::dvec4(from_map_axes(v, what.who.up), is_point);
        return nlohmann::json{placed.x + 0.0, placed.y + 0.0, placed.z + 0.0};  // which turns -0 into 0
    };
    const float step = found.grid.texel_width_m();
    out.figures["shelter"] = {
        {"size", found.grid.size},
        {"corner", in_model(shelter_texel_centre(found.grid, 0, 0, found.grid.floor_m()), 1)},
        {"step_u", in_model({step, 0, 0})},
        {"step_v", in_model({0, step, 0})},
        {"map_age_s", what.map_age},
        {"side_m", found.grid.side_m()},
        {"footprint_m2", found.footprint_m2},
        {"sheltered_share", found.sheltered_share},
        {"clipped", found.coverage.clipped},
        {"fitting_scale", found.coverage.fitting_scale}};

    std::vector<glm::vec2> pairs(found.state.size());
    throw_if_failed(export_shelter_rg32f(pairs, found.state), what.who.name + ": ");
    out.files["shelter.rg32f"] = to_bytes(pairs);

    out.summary.push_back("shelter  " + decimal(found.footprint_m2, 2) + " m² of a " +
                          decimal(found.grid.side_m(), 1) + " m map; " +
                          decimal(100 * found.sheltered_share, 0) + "% of what faces up is under cover");
    if (!found.coverage.clipped) return;
    // Two digits, a little under, so that rounding cannot make the advice too large.
    std::ostringstream warning;
    warning.precision(2);
    warning << "the avatar does not fit its shelter map (" << decimal(found.grid.side_m(), 1)
            << " m wide and 8 m tall), so shelter and snow are clipped; multiply --scale by "
            << 0.95F * found.coverage.fitting_scale << " or less (0.01 for a model in centimetres)";
    out.figures["shelter"]["warning"] = warning.str();
    out.summary.push_back("warning: " + warning.str());
}

}  // namespace rigcoat::conformance
