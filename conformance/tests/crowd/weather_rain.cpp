// Rain, wind and water on a crowd, as an engine sees them.
#include <cstring>

#include "tests/crowd/weather_stage.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("a hat keeps the head dry with no input but the joints and the rain", "[CROWD-22]") {
    weather_stage stage;
    const bystander &hatted = stage.join({"hat"}), &bare = stage.join();
    stage.weather.rain = 1;
    stage.play(8, 4);
    CHECK(stage.water(hatted, "head", skyward) < 0.02);
    CHECK(stage.water(hatted, "hat", skyward) > 0.8);
    CHECK(stage.water(bare, "head", skyward) > 0.95);
    CHECK(stage.dispatches("snow") == 0);
}

TEST_CASE("hats keep heads dry in a crowd that has too few maps", "[CROWD-22]") {
    weather_stage stage({.up = up_axis::y, .weather = {.maps = 1}});
    std::vector<bystander*> all;
    for (std::uint32_t i = 0; i < 10; ++i) all.push_back(&stage.join({"hat"}, {.pixels = 300 - 20 * i}));
    for (bystander* who : all) who->clip = who == all[7] ? "" : "idle";
    stage.weather = {.rain = 1, .snowfall = GENERATE(0.0F, 1.0F), .wind = {1, 0, 0}};
    stage.play(8, 4);
    for (const bystander* who : all) {
        CHECK(stage.body(*who).weather.has_map() == (who == all[0]));
        CHECK(stage.water(*who, "head", skyward) < 0.02);
        CHECK(stage.water(*who, "hat", skyward) > 0.7);
    }
    REQUIRE(stage.crowd.dress(all[7]->handle, stage.outfit({})));
    stage.play(8, 4);
    CHECK(stage.water(*all[7], "head", skyward) > 0.9);
}

TEST_CASE("rain does not reach an avatar indoors or under a roof", "[CROWD-22]") {
    weather_stage stage;
    const bystander &inside = stage.join({}, {.indoors = true}), &roofed = stage.join({}, {.open_sky = 0});
    const bystander& shaded = stage.join({}, {.open_sky = 0.05F});
    stage.weather.rain = 1;
    stage.play(60, 2);
    for (const bystander* who : {&inside, &roofed}) {
        CHECK(stage.drawn(*who, "head").first_wetness == no_wetness);
        CHECK_FALSE(stage.body(*who).weather.has_map());
    }
    CHECK(stage.water(shaded, "head", skyward) == Approx(0.36).margin(0.06));
}

TEST_CASE("the weather is the same whatever the axes, units, origin and heading", "[CROWD-23]") {
    const glm::mat4 to_z_up({1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {0, 0, 0, 1});
    const auto weathered = [](up_axis up, const glm::mat4& root, const glm::mat4& placement,
                              const glm::mat4& world) {
        weather_stage stage({.up = up});
        bystander& who = stage.join({"hat"}, {.placement = placement});
        who.root = root;
        stage.weather = {.rain = 1, .snowfall = 1, .wind = glm::mat3(world) * glm::vec3(5, 0, 2)};
        stage.play(3, 1);
        const double water = stage.water(who, "body");
        stage.play(100, 1);
        std::vector<glm::vec3> snow = stage.snow_points(who);
        for (glm::vec3& point : snow) point = glm::inverse(world) * glm::vec4(point, 1.0F);
        CHECK_FALSE(stage.body(who).weather.clipped);
        return std::array{water, stage.snow_ml(who), double{highest_of(snow)}};
    };
    const glm::mat4 same(1.0F), away = moved_by(900, 40, -300) * turned_by(140, skyward);
    const std::array plain = weathered(up_axis::y, same, same, same);
    CHECK(plain[0] > 0.05);
    CHECK(plain[1] > 1000);
    CHECK(weathered(up_axis::z, to_z_up, same, to_z_up) == plain);

    const glm::mat4 root = GENERATE_COPY(
        moved_by(0, -1.5F, 0), moved_by(4, 3, -2), glm::scale(same, glm::vec3(100)), to_z_up,
        turned_by(180, {0, 0, 1}), moved_by(-20, 1, 12),
        moved_by(230, 400, -90) * turned_by(23, {1, 2, 3}) * glm::scale(same, glm::vec3(0.93F)));
    const std::array other = weathered(up_axis::y, root, away * glm::inverse(root), away);
    CHECK(other[0] == Approx(plain[0]).epsilon(0.02));
    CHECK(other[1] == Approx(plain[1]).epsilon(0.02));
    CHECK(other[2] == Approx(plain[2]).margin(0.003));
}

TEST_CASE("joints that have the place in the world folded in are weathered all the same", "[CROWD-23]") {
    weather_stage stage({.up = up_axis::y, .weather = {.large_pixels = 2000}});
    bystander &placed = stage.join({"hat"}), &folded = stage.join({"hat"});
    stage.weather = {.rain = 1, .snowfall = 1};
    for (int step = 0; step <= 16; ++step) {
        placed.place.placement = folded.root = moved_by(3000 + 0.05F * static_cast<float>(step), 25, -1500);
        stage.frame(step == 0 ? 0 : 4);
    }
    CHECK_FALSE(stage.body(folded).weather.clipped);
    CHECK(stage.water(folded, "head", skyward) < 0.02);
    CHECK(stage.water(folded, "hat") == Approx(stage.water(placed, "hat")).epsilon(0.02));
    CHECK(stage.snow_ml(folded) == Approx(stage.snow_ml(placed)).epsilon(0.1));
    CHECK(highest_of(stage.snow_points(folded)) ==
          Approx(highest_of(stage.snow_points(placed))).margin(0.003));

    folded.root = moved_by(9000, 0, 0);
    stage.play(1, 2);
    CHECK(stage.body(folded).weather.clipped);
}

TEST_CASE("rain falls on the back of an avatar that lies face down", "[CROWD-23]") {
    weather_stage stage;
    const bystander& who = stage.join({}, {.placement = turned_by(30, skyward) * turned_by(90, {1, 0, 0})});
    stage.weather = {.rain = 1, .snowfall = 1};
    stage.play(100, 2);
    CHECK(stage.water(who, "body", skyward) > 0.8);
    CHECK(stage.water(who, "body", -skyward) < 0.02);
    CHECK(highest_of(stage.snow_points(who)) == Approx(highest_of(stage.points(who, "body"))).margin(0.04));
}

TEST_CASE("wind wets the windward side, and running wets the front", "[CROWD-24]") {
    const bool wind = GENERATE(true, false);
    weather_stage stage({.up = up_axis::y, .wind = wind});
    const glm::vec3 east(1, 0, 0);
    bystander& who = stage.join({}, {.placement = turned_by(90, skyward)});
    SECTION("wind") {
        stage.weather.wind = -5.0F * east;
    }
    SECTION("running") {
        who.velocity = 5.0F * east;
    }
    stage.weather.rain = 1;
    stage.play(6, 24);
    const crowd_body_weather& own = stage.body(who).weather;
    CHECK((own.rain_map != own.map) == wind);
    CHECK(glm::length(own.slant) == Approx(wind ? 5.0 / 7 : 0).margin(0.02));
    const double front = stage.water(who, "body", east), back = stage.water(who, "body", -east);
    CHECK((front > 0.5 && back < 0.1) == wind);
}

TEST_CASE("wind slants the rain on avatars without maps", "[CROWD-24]") {
    weather_stage stage({.up = up_axis::y, .shelter = false, .snow = false});
    const bystander& who = stage.join();
    stage.weather = {.rain = 1, .wind = {0, 0, -7}};
    stage.play(6, 2);
    CHECK(stage.water(who, "body", {0, 0, 1}) > 0.8);
    CHECK(stage.water(who, "body", {0, 0, -1}) < 0.05);
    CHECK(stage.dispatches("shelter") == 0);
}

TEST_CASE("a wind map keeps the finest level in a gale, and its place when others come", "[CROWD-24]") {
    weather_stage stage;
    bystander& who = stage.join();
    who.clip = "idle";
    stage.weather = {.rain = 1, .wind = {0, 0, 30}};
    stage.play(1, 1);
    CHECK(stage.body(who).weather.rain_map.grid.level == 0);
    who.clip = "";
    stage.frame();
    const auto texels = [&] {
        const shelter_view view = stage.cpu.rain_shelter(stage.body(who));
        return std::vector(view.texels.begin(), view.texels.end());
    };
    const auto before = texels();
    stage.join();
    stage.frame();
    CHECK((texels() == before));
}

TEST_CASE("cover follows a walker between the rasters of its map", "[CROWD-25]") {
    weather_stage stage({.up = up_axis::y, .weather = {.maps_per_frame = 1}});
    bystander& who = stage.join({"hat"}, {.placement = moved_by(3, 1, 2) * turned_by(50, skyward)});
    who.clip = "run";
    for (int i = 0; i < 3; ++i) stage.join().clip = "run";
    stage.weather.rain = 1;
    stage.play(0.3, 9);
    while (stage.body(who).weather.motion_count != 0) stage.frame(1.0 / 30);
    stage.play(0.1, 3);
    REQUIRE(stage.body(who).weather.motion_count != 0);

    const auto covers = [&](bool with_motions) {
        shelter_view view = stage.cpu.shelter(stage.body(who));
        if (!with_motions) view.motions = {};
        const shelter_frame& frame = stage.body(who).weather.frame;
        std::vector<bool> covered;
        for (const std::string name : {"body", "hat"}) {
            const crowd_draw& mesh = stage.drawn(who, name);
            const std::vector<glm::vec3> places = stage.points(who, name);
            for (std::size_t v = 0; v < places.size(); ++v) {
                std::uint16_t tag = 0;
                std::memcpy(&tag, &stage.cpu.bytes(stage.plan.weather.tags)[2 * (mesh.first_vertex + v)], 2);
                const glm::vec3 normal = glm::mat3(who.place.placement) * stage.cpu.normals(mesh)[v];
                if (normal.y > 0.5F)
                    covered.push_back(shelter_cover(view, to_map_point(frame, places[v]),
                                                    to_map_direction(frame, normal), tag) > 0.5F);
            }
        }
        return covered;
    };
    const std::vector<bool> followed = covers(true), stale = covers(false);
    who.place.own = true;
    stage.frame(0);
    const std::vector<bool> fresh = covers(true);
    const auto wrong = [&](const std::vector<bool>& guess) {
        double count = 0;
        for (std::size_t i = 0; i < fresh.size(); ++i) count += guess[i] != fresh[i] ? 1 : 0;
        return count / static_cast<double>(fresh.size());
    };
    CHECK(wrong(followed) < 0.1);
    CHECK(wrong(stale) > 2 * wrong(followed));
}

TEST_CASE("a wader is soaked up to the water and stays so when it gets a map", "[CROWD-26]") {
    const float origin = GENERATE(0.0F, 1.0F, -300.0F);
    weather_stage stage;
    bystander& who = stage.join({"umbrella"}, {.placement = moved_by(0, 20 + origin, 0), .pixels = 10});
    who.root = moved_by(0, -origin, 0);
    stage.weather.rain = 1;
    stage.play(10, 2);
    who.place.water_level_m = 20.5F;
    stage.play(1, 1);
    who.place.water_level_m = {};
    who.place.pixels = 500;
    stage.frame();
    REQUIRE(stage.body(who).weather.has_map());
    const std::vector<glm::vec3> places = stage.points(who, "body");
    const std::vector<vertex_wetness> words = stage.words(who, "body");
    float driest = 1;
    for (std::size_t v = 0; v < places.size(); ++v) {
        if (places[v].y < 20.49F) driest = std::min(driest, words[v].water());
    }
    CHECK(driest > 0.95F);
}

TEST_CASE("water that an avatar does not reach costs no buffer", "[CROWD-26]") {
    weather_stage stage;
    bystander& who = stage.join({}, {.placement = moved_by(0, 30, 0), .water_level_m = 20});
    const bystander& paddler = stage.join({}, {.placement = moved_by(0, 20.5F, 0), .water_level_m = 20});
    stage.play(1, 4);
    CHECK(stage.plan.weather.wetness == 0);
    who.place.placement = moved_by(0, 19, 0);
    stage.play(1, 1);
    const std::vector<glm::vec3> places = stage.points(who, "body");
    const std::vector<vertex_wetness> words = stage.words(who, "body");
    REQUIRE(words.size() == places.size());
    for (std::size_t v = 0; v < places.size(); ++v) {
        if (std::abs(places[v].y - 20) > 0.001F)
            REQUIRE(words[v].water() == (places[v].y < 20 ? 1.0F : 0.0F));
    }
    CHECK(stage.drawn(paddler, "body").first_wetness == no_wetness);
    CHECK(stage.plan.weather.state == 0);
}

TEST_CASE("water stays on what is worn through changes of outfit and of the crowd", "[CROWD-27]") {
    weather_stage stage;
    std::vector<bystander*> others;
    for (int i = 0; i < 12; ++i) others.push_back(&stage.join({"umbrella"}, {.pixels = 0}));
    const bystander& who = stage.join({"hat"});
    stage.weather.rain = 1;
    stage.play(3, 1);
    stage.weather = {};
    stage.frame(0);
    const auto water = [&](const std::string& mesh) {
        std::vector<float> all;
        for (const vertex_wetness word : stage.words(who, mesh)) all.push_back(word.water());
        return all;
    };
    const auto body = water("body"), hat = water("hat");
    REQUIRE(stage.water(who, "hat") > 0.1);

    std::vector<crowd_mesh> outfit = stage.outfit({"umbrella", "hat"});
    std::ranges::reverse(outfit);
    REQUIRE(stage.crowd.dress(who.handle, outfit));
    stage.frame(0);
    CHECK(stage.water(who, "umbrella") == 0);
    REQUIRE(stage.crowd.set_hidden(who.handle, stage.meshes.at("hat"), true));
    stage.frame(0);
    for (bystander* other : others) stage.leave(*other);
    stage.frame(0);
    REQUIRE(stage.crowd.set_hidden(who.handle, stage.meshes.at("hat"), false));
    stage.frame(0);
    CHECK((water("body") == body));
    CHECK((water("hat") == hat));
}

TEST_CASE("a hidden mesh dries with the rest", "[CROWD-27]") {
    weather_stage stage;
    const bystander &who = stage.join({"hat"}), &twin = stage.join({"hat"});
    stage.weather.rain = 1;
    stage.play(10, 1);
    const double soaked = stage.water(who, "hat");
    REQUIRE(stage.crowd.set_hidden(who.handle, stage.meshes.at("hat"), true));
    stage.weather = {};
    stage.play(20, 5);
    REQUIRE(stage.crowd.set_hidden(who.handle, stage.meshes.at("hat"), false));
    stage.frame(1);
    CHECK(stage.water(who, "hat") < 0.75 * soaked);
    CHECK(stage.water(who, "hat") == Approx(stage.water(twin, "hat")).margin(0.001));
}

TEST_CASE("water survives a change of LOD, whether or not its job has run", "[CROWD-27]") {
    const bool late = GENERATE(false, true);
    const std::uint32_t from = GENERATE(0U, 1U);
    weather_stage stage;
    const bystander &who = stage.join({"hat"}), &also = stage.join({"hat"}), &twin = stage.join({"hat"});
    for (const bystander* each : {&who, &also}) REQUIRE(stage.crowd.set_lod(each->handle, from));
    REQUIRE(stage.crowd.set_lod(twin.handle, 1 - from));
    stage.frame(0);
    CHECK(stage.run_jobs() == 0);
    stage.weather.rain = 1;
    stage.play(8, 2);
    if (!late) CHECK(stage.run_jobs() == 10);
    for (const bystander* each : {&who, &also}) REQUIRE(stage.crowd.set_lod(each->handle, 1 - from));
    stage.frame(0);
    for (const std::string name : {"body", "head", "hat"}) {
        CAPTURE(name, late, from);
        const std::vector<vertex_wetness> carried = stage.words(who, name), rained = stage.words(twin, name);
        double error = 0;
        for (std::size_t v = 0; v < rained.size(); ++v)
            error += std::abs(carried.at(v).water() - rained[v].water());
        CHECK(error / static_cast<double>(rained.size()) < 0.06);
        CHECK(stage.water(who, name) == Approx(stage.water(twin, name)).margin(0.04));
        CHECK((stage.words(also, name) == carried));
    }
}

TEST_CASE("a morph widens the map, and a giant's is said to be clipped", "[CROWD-23]") {
    weather_stage stage;
    bystander& who = stage.join({"hat"});
    stage.weather.rain = 1;
    stage.play(1, 1);
    const auto& meshes = weather_mannequin().meshes;
    std::vector<glm::vec3> wide = std::ranges::find(meshes, "hat", &mesh::name)->positions;
    for (const float scale : {1.1F, 10.0F}) {
        for (glm::vec3& position : wide) position *= glm::vec3(scale, 1, scale);
        REQUIRE(stage.crowd.set_rest(who.handle, stage.meshes.at("hat"), {.positions = wide}));
        stage.frame();
    }
    const crowd_body& body = stage.body(who);
    CHECK(shelter_ground_dryness(stage.cpu.shelter(body), to_map_point(body.weather.frame, {1.5F, 0, 0})) ==
          1);
    CHECK_FALSE(body.weather.clipped);
    for (const float scale : {100.0F, 1e30F, 0.0F}) {
        who.place.placement = glm::scale(glm::mat4(1.0F), glm::vec3(scale));
        stage.frame(1);
        CHECK(stage.body(who).weather.clipped);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
