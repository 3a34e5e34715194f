#include "inspect/sections.hpp"
#include "inspect/weather_stage.hpp"
#include "inspect/wetness.hpp"

namespace rigcoat::conformance {

void describe(section& out, const subject& what, const wetness_findings& found, studio& pictures) {
    const auto percent = [](double share) { return decimal(100 * share, 0) + "%"; };
    out.introduction =
        "Each vertex keeps its water and a dusting of snow. They build up by what the shelter map leaves "
        "open, "
        "and go slowly afterwards. An avatar too far away for a snow mesh shows the dusting alone.";
    out.facts = {{grouped(found.rained.size() * sizeof(vertex_wetness)), "bytes of state"},
                 {percent(found.wet_share), "of the surface is wet in upright rain"},
                 {percent(found.dusted_share), "is dusted in snowfall"}};

    const weather_stage stage(what, {});
    gallery& row =
        out.galleries.emplace_back(gallery{"After " + decimal(wetting_seconds, 0) + " s of weather"});
    const auto add = [&](const std::string& title, const std::string& figure,
                         const std::vector<vertex_wetness>& state) {
        row.pictures.push_back(pictures.take(title, figure, [&] {
            render::scene scene{
                view_of_all(stage.surface.positions, three_quarter_direction(stage.bounds, what.who, 0.4F),
                            what.who.up),
                {stage.avatar}};
            scene.camera.shadows = false;  // which would pass for water
            scene.shapes[0].wetness = state;
            return scene;
        }));
    };
    add("Upright rain", percent(found.wet_share) + " wet", found.rained);
    add("Driving rain, wading",
        percent(found.driven_share) + " wet, with the water at " + millimetres(1000 * found.water_level_m),
        found.driven);
    add(decimal(drying_seconds, 0) + " s after that", percent(found.drying_share) + " wet", found.drying);
    add("The dusting alone", percent(found.dusted_share) + " white", found.dusted);
}

}  // namespace rigcoat::conformance
