#include "inspect/snow.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include <rigcoat/shelter/export.hpp>

#include "inspect/report.hpp"
#include "inspect/wetness.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// Loops a clip at a frame a tick, ending in the map's pose.
void snow_through_clip(snow_avatar& avatar, const subject& what, const clip& motion, std::size_t ticks) {
    constexpr std::size_t most_kept = 256;
    const auto count = static_cast<std::size_t>(std::clamp(std::round(16 * motion.seconds), 1.0, 1e6));
    std::vector<snow_scene> kept(std::min(count, most_kept));
    snow_scene spare;
    const root_motion travel(what.who, motion);
    const auto pose_in = [&](std::size_t frame) {
        const double share =
            static_cast<double>((count - frame % count) % count) / static_cast<double>(count);
        return travel.at(what.before_map(motion, share)).nodes;
    };
    for (std::size_t left = ticks; left-- > 0;) {
        const std::size_t frame = (count - left % count) % count;
        snow_scene& scene = frame < kept.size() ? kept[frame] : spare;
        if (scene.raster.empty() || &scene == &spare)
            scene = make_snow_scene(what.who, avatar.store.grid, pose_in(frame + count - 1), pose_in(frame));
        avatar.rebase(scene);
        avatar.wait(detail::snow_tick_microseconds);
        what.progress("letting it snow", 1 - static_cast<double>(left) / static_cast<double>(ticks));
    }
    avatar.rebase(make_snow_scene(what.who, avatar.store.grid, pose_in(0), what.mapped.nodes));
}

/// Both layers in the model's space, as Wavefront OBJ.
bytes to_obj(const snow_findings& found, const glm::dmat4& placement) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::fixed << std::setprecision(6) << "# Snow, in metres in the scaled model's space\n";
    const auto line = [&](const char* keyword, const glm::vec3& v, double is_point) {
        const glm::dvec4 placed = placement * glm::dvec4(v, is_point);
        text << keyword << ' ' << placed.x << ' ' << placed.y << ' ' << placed.z << '\n';
    };
    std::size_t first = 1;
    for (const auto& [name, layer] : {std::pair{"top", &found.surface}, std::pair{"under", &found.buried}}) {
        if (layer->indices.empty()) continue;
        text << "g " << name << '\n';
        for (const glm::vec3& position : layer->positions) line("v", position, 1);
        for (const glm::vec3& normal : layer->normals) line("vn", normal, 0);
        for (std::size_t i = 0; i < layer->indices.size(); ++i) {
            const std::size_t vertex = first + layer->indices[i];
            text << (i % 3 == 0 ? "f " : "") << vertex << "//" << vertex << (i % 3 == 2 ? '\n' : ' ');
        }
        first += layer->positions.size();
    }
    const std::string all = text.str();
    return {all.begin(), all.end()};
}

}  // namespace

snow_findings inspect_snow(const subject& what, shelter_grid grid, const snow_inspect_options& options) {
    if (!(options.seconds >= 0 && options.seconds <= 3600))
        throw std::runtime_error("the snow's time must be from 0 to 3600 seconds");
    snow_avatar avatar(grid);
    if (options.clip.empty()) {
        avatar.rebase(make_snow_scene(what.who, grid, what.mapped.nodes, what.mapped.nodes));
        avatar.stand(options.seconds);
    } else {
        const clip& motion = find_clip(what.who, options.clip);
        snow_through_clip(avatar, what, motion, static_cast<std::size_t>(std::lround(16 * options.seconds)));
    }

    std::vector<shelter_motion> since;
    if (what.mapped.nodes != what.standing) since = motions_since(what.who, what.mapped.nodes, what.standing);
    const auto mesh_of = [&](snow_layer layer) {
        return make_snow_triangles(avatar.store, avatar.rules, what.who.up, layer, since);
    };
    const double dusting_seconds = std::min(options.seconds, wetting_seconds);
    snow_findings found{
        .map = avatar.store,
        .surface = mesh_of(snow_layer::top),
        .buried = mesh_of(snow_layer::under),
        .dusting = weather_vertices(what, grid, options.clip, dusting_seconds, {.snowfall = 1}).state,
        .ledger = avatar.ledger,
        .seconds = options.seconds,
        .volume_ml = avatar.millilitres(),
        .ledger_error = static_cast<std::int64_t>(avatar.volume()) - avatar.ledger.balance()};
    for (const shelter_texel& texel : found.map.texels)
        found.max_depth_mm =
            std::max(found.max_depth_mm, 1000 * double{detail::shelter_depth_unit} * texel.depth);
    return found;
}

void add_to_report(report& out, const subject& what, const snow_findings& found) {
    const auto ml = [](std::uint64_t volume) { return static_cast<double>(volume) * snow_volume_unit_ml; };
    const snow_ledger& ledger = found.ledger;
    out.figures["snow"] = {{"volume_ml", found.volume_ml},
                           {"ledger_error", found.ledger_error},
                           {"seconds", found.seconds},
                           {"max_depth_mm", found.max_depth_mm},
                           {"triangles", found.triangles()},
                           {"ledger_ml",
                            {{"deposited", ml(ledger.deposited)},
                             {"melted", ml(ledger.melted)},
                             {"shed", ml(ledger.shed)},
                             {"spilled", ml(ledger.spilled)},
                             {"rebased", ml(ledger.rebased)}}}};

    std::vector<glm::vec2> pairs(found.map.texels.size());
    throw_if_failed(export_shelter_rg32f(pairs, found.map.texels));
    out.files["shelter.rg32f"] = to_bytes(pairs);
    out.files["snow.obj"] = to_obj(found, what.placement);
    out.summary.push_back("snow     " + decimal(found.volume_ml, 0) + " ml after " +
                          decimal(found.seconds, 0) + " s, up to " + decimal(found.max_depth_mm, 1) +
                          " mm deep; the ledger is out by " + std::to_string(found.ledger_error));
}

}  // namespace rigcoat::conformance
