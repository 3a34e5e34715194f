// Snow on moving and on real characters.
#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/snow_retention.hpp"
#include "inspect/report.hpp"
#include "inspect/snow.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

/// The share of a still pose's snow that shows through a clip, with a raster for each tick.
double kept_through(const character& who, const clip& motion, shelter_grid grid = {}) {
    CAPTURE(who.name, motion.name);
    const retention sums = measure_retention(who, motion, grid, 16);
    CHECK(sums.ledger_closes);
    // The figure must not come from piling snow where a still pose has none.
    CHECK(sums.moving < 1.1 * sums.still);
    CHECK(sums.over_cap < 0.25 * sums.moving);
    return sums.moving / sums.still;
}

}  // namespace

TEST_CASE("snow rides with the mannequin's walk", "[SNOW-10][SNOW-11]") {
    const character who = make_mannequin({.detail = 1});
    CHECK(kept_through(who, find_clip(who, "walk"), {128}) >= 0.75);
}

TEST_CASE("snow rides with real characters", "[.corpus][SNOW-10][SNOW-11]") {
    const character cesium = load_character(corpus_file("real/Khronos_CesiumMan.glb"));
    const character clips = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    CHECK(kept_through(cesium, cesium.clips.at(0)) >= 0.75);
    CHECK(kept_through(clips, find_clip(clips, "Walk_Loop")) >= 0.75);
    CHECK(kept_through(clips, find_clip(clips, "Idle_Loop")) >= 0.90);
}

TEST_CASE("snow lies on a horse's back", "[.corpus][SNOW-8]") {
    const character horse = load_character(corpus_file("real/M2M_Horse.glb"));
    const shelter_grid grid{256, 1};
    snow_avatar avatar(grid);
    avatar.rebase(make_snow_scene(horse, grid, node_pose(horse), node_pose(horse)));
    snow_for(avatar);
    for (std::size_t j = 118; j < 138; ++j) {
        const shelter_texel spine = avatar.store.texels[256 * j + 128];
        CHECK(detail::shelter_height_m(grid, spine.height) > 1);
        CHECK(spine.depth * detail::shelter_depth_unit > 0.02F);
    }
}

TEST_CASE("the report gives the snow's volume, and the same snow in its map") {
    subject what = make_subject(make_mannequin({.detail = 1}), 1);
    const snow_findings found = inspect_snow(what, {.seconds = 8, .clip = GENERATE("", "idle")});
    report out;
    add_to_report(out, what, found);
    double litres = 0;
    for (const glm::vec2& pair : from_bytes<glm::vec2>(out.files.at("shelter.rg32f")))
        litres += 1000 * double{pair.y} * std::pow(2.5 / 256, 2);
    CHECK(litres > 0.2);
    CHECK(out.figures["snow"]["volume_ml"].get<double>() == Approx(1000 * litres).epsilon(0.02));
    CHECK(out.figures["snow"]["ledger_error"].get<int>() == 0);
    CHECK_FALSE(found.top.indices.empty());
    CHECK_THROWS_WITH(inspect_snow(what, {.seconds = -1}), says("0 to 3600"));
    CHECK_THROWS_WITH(inspect_snow(what, {.clip = "dance"}), says("walk"));
}

}  // namespace rigcoat::conformance
