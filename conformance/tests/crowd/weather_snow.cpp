// Snow on a crowd, as an engine sees it.
#include "characters/scenes/crowd.hpp"
#include "tests/crowd/weather_stage.hpp"

namespace rigcoat::conformance {
namespace {

/// Lets a minute of snow fall, and leaves a frost.
void snow_in(weather_stage& stage) {
    stage.weather = {.snowfall = 1};
    stage.play(64, 1);
    stage.weather = {.thaw = 0.0F};
}

TEST_CASE("a hat's snow leaves with it, and a new hat starts bare", "[CROWD-28]") {
    weather_stage stage;
    const bystander &who = stage.join({"hat"}), &bare = stage.join();
    snow_in(stage);
    const float crown = highest_of(stage.points(who, "hat")), scalp = highest_of(stage.points(who, "head"));
    CHECK(highest_of(stage.snow_points(who)) == Approx(crown + 0.0156).margin(0.003));

    SECTION("taken off") {
        REQUIRE(stage.crowd.dress(who.handle, stage.outfit({})));
    }
    SECTION("hidden") {
        REQUIRE(stage.crowd.set_hidden(who.handle, stage.meshes.at("hat"), true));
    }
    const double on_bare = stage.snow_ml(bare);
    REQUIRE(stage.crowd.dress(bare.handle, stage.outfit({"hat"})));
    for (int i = 0; i < 2; ++i) {
        stage.frame(0);
        CHECK(highest_of(stage.snow_points(who)) < scalp - 0.15F);
        CHECK(highest_of(stage.snow_points(bare)) < scalp - 0.15F);
        CHECK(highest_of(stage.snow_points(bare, snow_layer::under)) > scalp);
        CHECK(stage.snow_ml(bare) == Approx(on_bare).epsilon(0.01));
    }
}

TEST_CASE("snow stays on the shoulders while an umbrella is open", "[CROWD-28]") {
    weather_stage stage;
    const bystander& who = stage.join({"hat"});
    snow_in(stage);
    const double before = stage.snow_ml(who);
    const std::size_t vertices = stage.snow_points(who).size();
    REQUIRE(stage.crowd.dress(who.handle, stage.outfit({"umbrella", "hat"})));
    stage.frame();
    CHECK(stage.snow_points(who, snow_layer::under).size() > vertices / 3);
    REQUIRE(stage.crowd.dress(who.handle, stage.outfit({"hat"})));
    stage.frame();
    CHECK(stage.snow_ml(who) == Approx(before).epsilon(0.01));
    CHECK(stage.snow_points(who, snow_layer::under).empty());
}

TEST_CASE("snow survives whatever happens to its map", "[CROWD-29]") {
    weather_stage stage({.up = up_axis::y, .weather = {.maps = 3}});
    bystander& neighbour = stage.join({"umbrella"});
    bystander& who = stage.join({"hat"}, {.pixels = 500});
    snow_in(stage);
    const double before = stage.snow_ml(who);
    double kept = 1;

    SECTION("a change of LOD") {
        REQUIRE(stage.crowd.set_lod(who.handle, 1));
        kept = 0.88;
    }
    SECTION("a look away") {
        who.place.pixels = 0;
        stage.play(0.2, 4);
        CHECK_FALSE(stage.body(who).weather.has_map());
        who.place.pixels = 500;
    }
    SECTION("a look away for so long that the map is dropped") {
        who.place.pixels = neighbour.place.pixels = 0;
        stage.play(1, 520);
        CHECK(stage.plan.bytes < 4'000'000);
        who.place.pixels = 500;
        kept = 0.99;
    }
    SECTION("being crowded out") {
        bystander &first = stage.join(), &second = stage.join();
        stage.frame();
        CHECK_FALSE(stage.body(who).weather.has_map());
        stage.leave(first);
        stage.leave(second);
        kept = 0.99;
    }
    SECTION("a smaller tier") {
        who.place.pixels = 100;
        stage.play(0, 12);
        CHECK(stage.body(who).weather.map.grid.size == 128);
        kept = 0.9;
    }
    SECTION("a neighbour leaving") {
        stage.leave(neighbour);
    }
    SECTION("memory pressure") {
        REQUIRE(stage.crowd.set_budget(stage.plan.bytes / 3));
        stage.frame();
        CHECK(stage.body(who).weather.map.grid.size == 128);
        REQUIRE(stage.crowd.set_budget(0));
        kept = 0.88;
    }
    SECTION("rain that comes and goes") {
        stage.weather = {.rain = 1, .thaw = 0.0F, .wind = {4, 0, 0}};
        stage.frame();
        stage.weather.rain = 0;
    }
    SECTION("a shift of the world's origin, and a turn") {
        who.place.placement = moved_by(256, 0, 0) * turned_by(3, skyward);
        stage.play(0.25, 4);
    }
    SECTION("joints that stroll away from the origin") {
        for (int step = 1; step <= 12; ++step) {
            who.root = moved_by(0.3125F * static_cast<float>(step), 0, 0);
            stage.frame(0.5);
        }
        CHECK(stage.body(who).weather.map.grid.level == 0);
        kept = 0.97;
    }
    stage.frame();
    CHECK(stage.snow_ml(who) == Approx(before).epsilon(1.001 - kept));
    CHECK(highest_of(stage.snow_points(who)) > highest_of(stage.points(who, "hat")) + 0.01F);
}

TEST_CASE("an avatar that leaves passes nothing to the next in its place", "[CROWD-30]") {
    weather_stage stage;
    bystander& first = stage.join({"hat"}, {.placement = turned_by(90, {1, 0, 0})});
    stage.weather = {.rain = 1, .snowfall = 1};
    stage.play(64, 1);
    const std::uint32_t index = first.handle.index;
    if (GENERATE(false, true)) {
        first.place.pixels = 0;
        stage.frame(0);
    }
    stage.leave(first);
    const bystander& next = stage.join({"hat"}, {.teleported = true});
    REQUIRE(next.handle.index == index);
    stage.play(0, 2);
    CHECK(stage.body(next).weather.has_map());
    CHECK(stage.snow_ml(next) == 0);
    CHECK(stage.water(next, "body") == 0);
}

TEST_CASE("a newcomer has been out in the weather, and a teleport takes the snow away", "[CROWD-30]") {
    weather_stage stage;
    bystander& resident = stage.join({"hat"});
    stage.weather = {.rain = 0.5F, .snowfall = 1};
    stage.play(64, 2);
    const bystander &visitor = stage.join({"hat"}), &lodger = stage.join({"hat"}, {.indoors = true});
    stage.frame();
    CHECK(stage.snow_ml(visitor) == Approx(stage.snow_ml(resident)).epsilon(0.01));
    CHECK(stage.water(visitor, "hat") == Approx(stage.water(resident, "hat")).epsilon(0.05));
    CHECK(stage.water(visitor, "head", skyward) < 0.02);
    CHECK(stage.snow_ml(lodger) == 0);
    resident.place.teleported = true;
    stage.frame();
    CHECK(stage.snow_ml(resident) == 0);
    CHECK(stage.snow_points(resident).empty());
}

TEST_CASE("the snow's mesh rides with the body between rasters", "[CROWD-25]") {
    weather_stage stage({.up = up_axis::y, .weather = {.maps_per_frame = 1}});
    bystander& other = stage.join();
    bystander& who = stage.join({"hat"}, {.placement = moved_by(5, 0, 0) * turned_by(70, skyward)});
    snow_in(stage);
    const std::vector<glm::vec3> before = stage.snow_points(who);
    const glm::mat4 placement = who.place.placement;
    // The other's map has the frame's one turn.
    other.root = moved_by(0, 0.01F, 0);
    who.root = moved_by(0.1F, 0, 0.05F) * turned_by(10, {1, 0, 0});
    who.place.placement = placement * turned_by(-8, {0, 0, 1});
    stage.frame(0);
    REQUIRE(stage.body(who).weather.motion_count != 0);
    const glm::mat4 way = who.place.placement * who.root * glm::inverse(placement);
    const std::vector<glm::vec3> after = stage.snow_points(who);
    REQUIRE(after.size() == before.size());
    float worst = 0;
    for (std::size_t v = 0; v < after.size(); ++v)
        worst = std::max(worst, glm::distance(after[v], glm::vec3(way * glm::vec4(before[v], 1.0F))));
    CHECK(worst < 0.0005F);
}

TEST_CASE("only the meshes of maps that have changed are built again", "[CROWD-32]") {
    weather_stage stage;
    const std::array all{&stage.join({"hat"}), &stage.join(), &stage.join({"umbrella"})};
    snow_in(stage);
    const std::array before{stage.snow_points(*all[0]), stage.snow_points(*all[1]),
                            stage.snow_points(*all[2])};
    for (const std::size_t mover : {2U, 1U, 0U}) {
        all[mover]->root = moved_by(0, 0x1p-20F, 0);
        for (const std::uint32_t wanted : {2U, 0U}) {
            stage.frame(0);
            std::uint32_t built = 0;
            for (const crowd_command& each : stage.plan.commands)
                built += each.pass == std::string_view("snow_mesh_write") ? each.workgroups[2] : 0;
            CHECK(built == wanted);
            for (std::size_t i = 0; i < mover; ++i) CHECK((stage.snow_points(*all[i]) == before[i]));
            CHECK(stage.snow_points(*all[2]).size() == Approx(before[2].size()).epsilon(0.01));
        }
    }
}

TEST_CASE("a walker keeps its snow, and a runner sheds it", "[CROWD-29]") {
    weather_stage stage({.up = up_axis::y, .weather = {.large_pixels = 2000}});
    bystander &walker = stage.join({"hat"}), &runner = stage.join({"hat"});
    walker.clip = runner.clip = "walk";
    snow_in(stage);
    const double before = stage.snow_ml(walker);
    walker.velocity = {0, 0, 0.7F};
    runner.velocity = {0, 0, 6};
    stage.play(2, 32);
    CHECK(stage.snow_ml(walker) > 0.7 * before);
    CHECK(stage.snow_ml(runner) < 0.1 * before);
}

TEST_CASE("a walker's first map has the snow of one that had a map all along", "[CROWD-29]") {
    weather_stage stage({.up = up_axis::y, .wetness = false});
    std::vector<bystander*> all;
    for (const std::uint32_t pixels : {100U, 0U, 0U, 0U, 0U}) {
        all.push_back(&stage.join({}, {.pixels = pixels}));
        REQUIRE(stage.crowd.set_lod(all.back()->handle, 1));
        all.back()->clip = "walk";
        all.back()->velocity = {0, 0, 0.7F};
    }
    stage.weather.snowfall = 1;
    stage.play(200, 1);
    stage.play(12, 192);
    for (std::size_t i = 1; i < all.size(); ++i) {
        all[i]->place.pixels = 100;
        for (int frame = 0; frame < 2; ++frame) {
            stage.frame(0.0625);
            CHECK(stage.snow_ml(*all[i]) == Approx(stage.snow_ml(*all[0])).epsilon(0.12));
        }
    }
}

TEST_CASE("the roughest surface's snow has room for its mesh", "[CROWD-31]") {
    // A board of squares two texels wide, the least that hold snow, each far from its neighbours.
    constexpr float width = 2 * shelter_grid{}.texel_width_m();
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    for (int j = -20; j < 20; ++j) {
        for (int i = -20; i < 20; ++i) {
            for (const std::uint32_t corner : {0U, 2U, 1U, 1U, 2U, 3U})
                indices.push_back(static_cast<std::uint32_t>(positions.size()) + corner);
            for (int k = 0; k < 4; ++k)
                positions.push_back(glm::vec3(i + k % 2, 6 * ((i + j) & 1), j + k / 2) * width);
        }
    }
    weather_stage stage;
    const std::array<std::uint16_t, 1> joint{0};
    const crowd_mesh board = value_or_throw(
        stage.crowd.add_mesh({.vertices = {.positions = positions}, .indices = indices, .skeleton = joint}));
    const bystander& who = stage.join();
    REQUIRE(stage.crowd.dress(who.handle, std::array{board}));
    snow_in(stage);
    CHECK(stage.snow_points(who).size() == 3 * 80 * 80);
}

}  // namespace
}  // namespace rigcoat::conformance
