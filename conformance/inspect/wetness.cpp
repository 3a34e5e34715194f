#include "inspect/wetness.hpp"

#include <array>
#include <cmath>

#include "inspect/report.hpp"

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

wetness_findings inspect_wetness(const subject& what, const std::string& clip) {
    const up_axis up = what.who.up;
    const weathered rained = play_weather(what, {wetting_seconds, {.rain = 1}, clip});
    const posed_surface& surface = rained.surface;
    wetness_findings found;
    found.rained = rained.wetness;
    found.dusted = play_weather(what, {wetting_seconds, {.snowfall = 1}, clip}).wetness;

    crowd_weather gale{.rain = 1};
    gale.wind = from_map_axes({-0.25F, 0.55F, 0}, up) * (what.who.faces_back ? -1.0F : 1.0F) *
                gale.rain_speed_m_per_s;
    const float level = to_map_axes(glm::mix(surface.low, surface.high, 0.15F) + rained.map.origin, up).z;
    const std::array spells{weather_spell{wetting_seconds, gale, clip, level}, weather_spell{drying_seconds}};
    const std::vector<weathered> wader = play_weather(what, spells, false);
    found.water_level_m = level;
    found.driven = wader[0].wetness;
    found.drying = wader[1].wetness;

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
