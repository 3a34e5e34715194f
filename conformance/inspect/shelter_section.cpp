#include <algorithm>
#include <cmath>

#include <rigcoat/shelter/rain.hpp>

#include "inspect/sections.hpp"
#include "inspect/shapes.hpp"
#include "inspect/shelter.hpp"
#include "inspect/weather_stage.hpp"

namespace rigcoat::conformance {
namespace {

/// The map from above, in the heights' colours, over the part of it that the avatar covers.
render::scene map_scene(const weather_stage& stage, const shelter_findings& found, const glm::vec2& range,
                        up_axis up) {
    const glm::vec3 centre = from_map_axes({glm::vec2(stage.bounds.centre()), 0}, up);
    const glm::vec3 sides = stage.bounds.high - stage.bounds.low;
    const float half_height = 0.56F * std::max({sides.y, sides.x * picture_height / picture_width, 0.05F});
    render::scene out{close_view(centre, from_map_axes({0, 0, 1}, up), half_height, half_height, up),
                      {render::make_disc(centre, 2 * half_height, up)},
                      found.state};
    out.camera.shadows = false;
    out.shapes[0].look = {.kind = render::surface::heights,
                          .colour = out.camera.background,
                          .map = {0, found.map.grid},
                          .range = range};
    return out;
}

/// Drops on their way down, each of which ends where the map stops it, and the splashes there.
render::shape rain_streaks(const weather_stage& stage, const shelter_findings& found, up_axis up) {
    constexpr int drops = 220;
    const float size = stage.bounds.size(), length = 0.035F * size,
                width = 0.0016F * stage.camera.half_height;
    const float top = stage.bounds.high.z + 0.2F * size;
    render::shape streaks{.look = {.kind = render::surface::streak}};
    for (int n = 0; n < drops; ++n) {
        // Irrational steps scatter the drops evenly, and the same way in every report.
        const auto count = static_cast<float>(n);
        const float angle = 2.3999632F * count, fallen = glm::fract(0.7548777F * count);
        const glm::vec2 at =
            glm::vec2(stage.bounds.centre()) + stage.ground_radius * std::sqrt((count + 0.5F) / drops) *
                                                   glm::vec2(std::cos(angle), std::sin(angle));
        const shelter_splash splash =
            trace_shelter_drop({found.state, found.map.grid}, {at, 8}, {at, found.map.grid.floor_m()});
        const float height = glm::mix(top, stage.bounds.low.z + length, fallen);
        if (!splash.hit || height - length > splash.position.z) {
            add_diamond(streaks, from_map_axes({at, height}, up), from_map_axes({width, width, length}, up),
                        0x8FA9CC);
        } else {
            add_diamond(streaks, from_map_axes(splash.position, up), glm::vec3(3 * width), 0xCFE2FF);
        }
    }
    return streaks;
}

}  // namespace

void describe(section& out, const subject& what, const shelter_findings& found, studio& pictures) {
    using render::surface;
    const up_axis up = what.who.up;
    const std::string texel = millimetres(1000.0 * found.map.grid.texel_width_m());
    const std::string covered = decimal(100 * found.sheltered_share, 0) + "%";
    out.introduction =
        "A height map, drawn from above, moves with the avatar. The fragment shader asks it whether rain "
        "reaches "
        "each pixel, and drops end where they meet it.";
    out.facts = {{decimal(found.map.grid.side_m(), 1) + " m",
                  "side of the " + std::to_string(found.map.grid.size) + "² map"},
                 {texel, "side of a texel"},
                 {decimal(found.footprint_m2, 2) + " m²", "of ground kept dry"},
                 {covered, "of what faces up is under cover"}};

    const weather_stage stage(what, found.map);
    std::uint32_t lowest = 65535, highest = 0;
    for (const shelter_texel& one : found.state) {
        if (one.height != 0) lowest = std::min<std::uint32_t>(lowest, one.height);
        highest = std::max<std::uint32_t>(highest, one.height);
    }
    const glm::vec2 range(detail::shelter_height_m(found.map.grid, std::min(lowest, highest)),
                          detail::shelter_height_m(found.map.grid, highest + 1));
    const glm::dvec2 mm = 1000.0 * glm::dvec2(range + to_map_axes(found.map.origin, up).z);
    const std::string heights = decimal(mm.x, 0) + " to " + decimal(mm.y, 0) + " mm";

    const auto in_rain = [&](surface avatar_kind, surface ground_kind) {
        render::scene rain = stage.scene(avatar_kind, ground_kind, found.state);
        rain.scratch = found.scratch;
        rain.motions = found.since;
        rain.shapes[0].tags = found.tags;
        rain.shapes[0].look.motion_count = static_cast<std::uint32_t>(found.since.size());
        return rain;
    };

    gallery& row = out.galleries.emplace_back(gallery{"In upright rain"});
    row.pictures.push_back(
        pictures.take("The shelter map",
                      highest == 0 ? "it is empty" : "heights from " + heights + ", in texels of " + texel,
                      [&] { return map_scene(stage, found, range, up); }));
    row.pictures.push_back(pictures.take(
        "Wet and dry",
        "the dry patch is as large as a square of " + millimetres(1000 * std::sqrt(found.footprint_m2)),
        [&] {
            render::scene rain = in_rain(surface::rained_on, surface::wet_ground);
            rain.shapes.push_back(rain_streaks(stage, found, up));
            return rain;
        },
        "rain"));
    row.pictures.push_back(pictures.take(
        "How much rain each pixel gets", covered + " of what faces up is dry, with edges " + texel + " wide",
        [&] {
            render::scene above = in_rain(surface::exposure, surface::exposure);
            above.camera = view_of_all(stage.surface.positions,
                                       three_quarter_direction(stage.bounds, what.who, 0.5F), up);
            above.camera.shadows = false;
            above.shapes.pop_back();
            return above;
        }));
    // These are the colours of render_heights.frag and render_fragment.glsl.
    row.legend = {{"heights, " + heights, {0x483CA0, 0x28A896, 0xFCE85A}},
                  {"no rain to full rain", {0xF3C886, 0x388BF3}}};
}

}  // namespace rigcoat::conformance
