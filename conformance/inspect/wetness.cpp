#include "inspect/wetness.hpp"

#include <algorithm>
#include <cmath>

#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

double mean_by_area(const posed_surface& surface, const std::vector<vertex_wetness>& state,
                    float (vertex_wetness::*field)() const noexcept) {
    double sum = 0, total = 0;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) {
            return glm::dvec3(surface.positions[surface.indices[i + k]]);
        };
        const double area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        if (!std::isnormal(area)) continue;
        for (std::size_t k = 0; k < 3; ++k) sum += area * double{(state[surface.indices[i + k]].*field)()};
        total += 3 * area;
    }
    return total > 0 ? sum / total : 0;
}

}  // namespace

wet_avatar weather_vertices(const subject& what, shelter_grid grid, const std::string& clip, double seconds,
                            const wetness_weather& weather, const glm::vec2& slant) {
    // A loop is cut into a few poses that end with the map's, each of which lasts at least a tick.
    const conformance::clip* const motion = clip.empty() ? nullptr : &find_clip(what.who, clip);
    const double lap = motion != nullptr ? motion->seconds : 0;
    const auto count = static_cast<std::size_t>(std::clamp(16 * lap, 1.0, 12.0));
    std::vector<std::pair<posed_surface, std::vector<shelter_texel>>> frames;
    const auto add_frame = [&](const pose& nodes) {
        posed_surface surface = pose_surface(what.who, nodes);
        std::vector<shelter_texel> map = bare_map(surface, grid, what.who.up, slant);
        frames.emplace_back(std::move(surface), std::move(map));
    };
    add_frame(what.mapped.nodes);
    if (motion != nullptr) {
        const root_motion travel(what.who, *motion);
        for (std::size_t k = 1; k < count; ++k)
            add_frame(travel.at(what.before_map(*motion, static_cast<double>(k) / static_cast<double>(count)))
                          .nodes);
    }
    const double turn = count == 1 ? seconds : lap / static_cast<double>(count);
    const auto turns = count == 1 ? std::size_t{1} : static_cast<std::size_t>(seconds / turn) + 1;
    wet_avatar avatar(what.who.up);
    for (std::size_t left = turns; left-- > 0;) {
        const auto& [surface, map] = frames[left % count];
        const auto end =
            static_cast<std::uint64_t>(1e6 * std::max(seconds - turn * static_cast<double>(left), 0.0));
        avatar.wait(end - avatar.clock.microseconds, surface, weather, {map, grid, slant});
    }
    return avatar;
}

wetness_findings inspect_wetness(const subject& what, shelter_grid grid, const std::string& clip) {
    const up_axis up = what.who.up;
    const posed_surface surface = pose_surface(what.who, what.standing);
    wetness_findings found;
    found.grid = grid;
    found.rained = weather_vertices(what, grid, clip, wetting_seconds, {.rain = 1}).state;
    found.dusted = weather_vertices(what, grid, clip, wetting_seconds, {.snowfall = 1}).state;

    const glm::vec2 slant = glm::vec2(-0.25F, 0.55F) * (what.who.faces_back ? -1.0F : 1.0F);
    const shelter_grid windy{grid.size, value_or_throw(fit_shelter_coverage(surface.low, surface.high, up,
                                                                            grid.level, {.slant = slant}))
                                            .level};
    const float level = glm::mix(to_map_axes(surface.low, up).z, to_map_axes(surface.high, up).z, 0.15F);
    wet_avatar wader =
        weather_vertices(what, windy, clip, wetting_seconds, {.rain = 1, .water_level_m = level}, slant);
    found.water_level_m = level;
    found.driven = wader.state;
    wader.wait(static_cast<std::uint64_t>(1e6 * drying_seconds), surface, {});
    found.drying = wader.state;

    found.wet_share = mean_by_area(surface, found.rained, &vertex_wetness::water);
    found.driven_share = mean_by_area(surface, found.driven, &vertex_wetness::water);
    found.drying_share = mean_by_area(surface, found.drying, &vertex_wetness::water);
    found.dusted_share = mean_by_area(surface, found.dusted, &vertex_wetness::dusting);
    return found;
}

void add_to_report(report& out, const subject&, const wetness_findings& found) {
    out.figures["wetness"] = {{"bytes", found.rained.size() * sizeof(vertex_wetness)},
                              {"seconds", wetting_seconds},
                              {"wet_share", found.wet_share},
                              {"driven_share", found.driven_share},
                              {"dusted_share", found.dusted_share}};
    out.summary.push_back("wetness  " + decimal(100 * found.wet_share, 0) +
                          "% of the surface is wet in upright rain, " + decimal(100 * found.driven_share, 0) +
                          "% wading in a wind; snow dusts " + decimal(100 * found.dusted_share, 0) + "%");
}

}  // namespace rigcoat::conformance
