#include "inspect/snow.hpp"

#include <algorithm>
#include <stdexcept>

#include <rigcoat/shelter/export.hpp>

#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// Loops a clip at a frame a tick, ending on its first frame, and then takes the standing pose.
void snow_through_clip(snow_avatar& avatar, const subject& what, const clip& motion, std::size_t ticks) {
    constexpr std::size_t most_kept = 256;
    const auto count = static_cast<std::size_t>(std::clamp(std::round(16 * motion.seconds), 1.0, 1e6));
    std::vector<snow_scene> kept(std::min(count, most_kept));
    snow_scene spare;
    const root_motion travel(what.who, motion);
    const auto pose_in = [&](std::size_t frame) {
        return travel.at(motion.seconds * static_cast<double>(frame % count) / static_cast<double>(count))
            .nodes;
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
    avatar.rebase(make_snow_scene(what.who, avatar.store.grid, pose_in(0), what.standing));
}

}  // namespace

snow_findings inspect_snow(const subject& what, shelter_grid grid, const snow_inspect_options& options) {
    if (!(options.seconds >= 0 && options.seconds <= 3600))
        throw std::runtime_error("the snow's time must be from 0 to 3600 seconds");
    snow_avatar avatar(grid);
    if (options.clip.empty()) {
        avatar.rebase(make_snow_scene(what.who, grid, what.standing, what.standing));
        avatar.stand(options.seconds);
    } else {
        const clip& motion = find_clip(what.who, options.clip);
        snow_through_clip(avatar, what, motion, static_cast<std::size_t>(std::lround(16 * options.seconds)));
    }

    snow_findings found{.map = avatar.store,
                        .surface = make_snow_triangles(avatar.store, avatar.rules, what.who.up),
                        .ledger = avatar.ledger,
                        .seconds = options.seconds,
                        .volume_ml = avatar.millilitres(),
                        .ledger_error = static_cast<std::int64_t>(avatar.volume()) - avatar.ledger.balance()};
    for (const shelter_texel& texel : found.map.texels)
        found.max_depth_mm =
            std::max(found.max_depth_mm, 1000 * double{detail::shelter_depth_unit} * texel.depth);
    return found;
}

void add_to_report(report& out, const subject&, const snow_findings& found) {
    const auto ml = [](std::uint64_t volume) { return static_cast<double>(volume) * snow_volume_unit_ml; };
    const snow_ledger& ledger = found.ledger;
    out.figures["snow"] = {{"volume_ml", found.volume_ml},
                           {"ledger_error", found.ledger_error},
                           {"seconds", found.seconds},
                           {"max_depth_mm", found.max_depth_mm},
                           {"triangles", found.surface.indices.size() / 3},
                           {"ledger_ml",
                            {{"deposited", ml(ledger.deposited)},
                             {"melted", ml(ledger.melted)},
                             {"shed", ml(ledger.shed)},
                             {"spilled", ml(ledger.spilled)},
                             {"rebased", ml(ledger.rebased)}}}};

    std::vector<glm::vec2> pairs(found.map.texels.size());
    throw_if_failed(export_shelter_rg32f(pairs, found.map.texels));
    out.files["shelter.rg32f"] = to_bytes(pairs);
    out.summary.push_back("snow     " + decimal(found.volume_ml, 0) + " ml after " +
                          decimal(found.seconds, 0) + " s, up to " + decimal(found.max_depth_mm, 1) +
                          " mm deep; the ledger is out by " + std::to_string(found.ledger_error));
}

}  // namespace rigcoat::conformance
