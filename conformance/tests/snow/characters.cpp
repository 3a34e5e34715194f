// Snow on moving and on real characters.
#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "inspect/report.hpp"
#include "inspect/snow.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

/// The uncovered snow's depths added up, and what of that is over the cap.
std::pair<double, double> lying_snow(const snow_store& store) {
    std::uint64_t all = 0, over = 0;
    for (std::size_t k = 0; k < store.texels.size(); ++k) {
        all += store.texels[k].depth;
        over += static_cast<std::uint64_t>(std::max(store.texels[k].depth - store.support[k].cap, 0));
    }
    return {static_cast<double>(all), static_cast<double>(over)};
}

/// Sums of depths over one loop of a clip.
struct retention {
    double still = 0;     ///< the most that its poses hold when still
    double moving = 0;    ///< what shows after 240 s of it
    double over_cap = 0;  ///< what of that is over the cap
};

retention measure_retention(const character& who, const clip& motion, shelter_grid grid,
                            std::size_t rasters_per_s) {
    const auto count =
        static_cast<std::size_t>(std::lround(static_cast<double>(rasters_per_s) * motion.seconds));
    std::vector<snow_scene> scenes;
    retention sums;
    for (std::size_t k = 0; k < count; ++k) {
        scenes.push_back(make_snow_scene(who, grid, motion, k, count));
        snow_avatar statue(grid);
        statue.rebase(scenes.back());
        statue.wait(240'000'000);
        sums.still += lying_snow(statue.store).first;
    }
    snow_avatar avatar(grid);
    const std::size_t frames = 240 * rasters_per_s;
    const auto time_of = [&](std::uint64_t frame) { return frame * 1'000'000 / rasters_per_s; };
    for (std::size_t frame = 0; frame < frames; ++frame) {
        avatar.rebase(scenes[frame % count]);
        avatar.wait(time_of(frame + 1) - time_of(frame));
        if (frame + count < frames) continue;
        const auto [all, over_cap] = lying_snow(avatar.store);
        sums.moving += all;
        sums.over_cap += over_cap;
    }
    CHECK(static_cast<std::int64_t>(avatar.volume()) == avatar.ledger.balance());
    return sums;
}

/// The share of a still pose's snow that shows through a clip, with a raster for each tick.
double kept_through(const character& who, const clip& motion, shelter_grid grid = {}) {
    CAPTURE(who.name, motion.name);
    const retention sums = measure_retention(who, motion, grid, 16);
    // The figure must not come from piling snow where a still pose has none.
    CHECK(sums.moving < 1.1 * sums.still);
    CHECK(sums.over_cap < 0.25 * sums.moving);
    return sums.moving / sums.still;
}

void print_retention(const character& who, const clip& motion) {
    for (const std::size_t rate : {16U, 60U}) {
        const retention sums = measure_retention(who, motion, {}, rate);
        WARN(who.name << ", " << motion.name << ", " << rate
                      << " rasters a second: " << 100 * sums.moving / sums.still << "% kept, "
                      << 100 * (sums.moving - sums.over_cap) / sums.still << "% within the cap");
    }
}

/// Whether the corpus is missing, in which case the test says that it was skipped.
bool skipped_without_corpus() {
    const bool missing = corpus_file("real").empty();
    if (missing) WARN("skipped: RIGCOAT_CORPUS is not set");
    return missing;
}

}  // namespace

TEST_CASE("snow rides with the mannequin's walk", "[SNOW-10][SNOW-11]") {
    const character who = make_mannequin({.detail = 1});
    CHECK(kept_through(who, find_clip(who, "walk"), {128}) >= 0.75);
}

TEST_CASE("snow rides with real characters", "[SNOW-10][SNOW-11]") {
    if (skipped_without_corpus()) return;
    const character cesium = load_character(corpus_file("real/Khronos_CesiumMan.glb"));
    const character clips = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    CHECK(kept_through(cesium, cesium.clips.at(0)) >= 0.75);
    CHECK(kept_through(clips, find_clip(clips, "Walk_Loop")) >= 0.75);
    CHECK(kept_through(clips, find_clip(clips, "Idle_Loop")) >= 0.90);
}

TEST_CASE("how much snow rides with real characters, at 16 and 60 rasters a second", "[.figures]") {
    if (skipped_without_corpus()) return;
    const character cesium = load_character(corpus_file("real/Khronos_CesiumMan.glb"));
    const character clips = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    print_retention(cesium, cesium.clips.at(0));
    print_retention(clips, find_clip(clips, "Walk_Loop"));
    print_retention(clips, find_clip(clips, "Idle_Loop"));
}

TEST_CASE("snow lies on a horse's back", "[SNOW-8]") {
    if (skipped_without_corpus()) return;
    const character horse = load_character(corpus_file("real/M2M_Horse.glb"));
    const shelter_grid grid{256, 1};
    snow_avatar avatar(grid);
    avatar.rebase(make_snow_scene(horse, grid, node_pose(horse), node_pose(horse)));
    snow_for(avatar);
    for (std::size_t j = 118; j < 138; ++j) {
        const shelter_texel spine = avatar.store.texels[256 * j + 128];
        CHECK(shelter_height_m(spine.height) > 1);
        CHECK(spine.depth * shelter_depth_unit > 0.02F);
    }
}

TEST_CASE("the report gives the snow's volume, and the same snow in its map") {
    subject what = make_subject(make_mannequin({.detail = 1}), 1);
    const snow_findings found = inspect_snow(what, {}, {.seconds = 8, .clip = GENERATE("", "idle")});
    report out;
    add_to_report(out, what, found);
    double litres = 0;
    for (const glm::vec2& pair : from_bytes<glm::vec2>(out.files.at("shelter.rg32f")))
        litres += 1000 * double{pair.y} * std::pow(2.5 / 256, 2);
    CHECK(litres > 0.2);
    CHECK(out.figures["snow"]["volume_ml"].get<double>() == Approx(1000 * litres).epsilon(0.02));
    CHECK(out.figures["snow"]["ledger_error"].get<int>() == 0);
    CHECK_FALSE(found.surface.indices.empty());
    CHECK_THROWS_WITH(inspect_snow(what, {}, {.seconds = -1}), says("0 to 3600"));
    CHECK_THROWS_WITH(inspect_snow(what, {}, {.clip = "dance"}), says("walk"));
}

}  // namespace rigcoat::conformance
