// What the weather costs, and what it refuses.
#include <limits>
#include <set>

#include "characters/scenes/crowd.hpp"
#include "tests/crowd/weather_stage.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("the weather's options and inputs are refused by name", "[CROWD-20]") {
    const auto refusal = [](const crowd_options& options) {
        return std::string(make_crowd_planner(options).error().message);
    };
    constexpr up_axis y = up_axis::y;
    CHECK_THAT(refusal({.up = y, .weather = {.maps = 0}}), says("weather.maps "));
    CHECK_THAT(refusal({.up = y, .weather = {.maps = 65}}), says("weather.maps "));
    CHECK_THAT(refusal({.up = y, .weather = {.snow = {.max_depth_m = 1}}}), says("max_depth_m"));
    CHECK_THAT(refusal({.up = y, .weather = {.wetness = {.indoor_drying = 0}}}), says("indoor_drying"));

    weather_stage stage;
    const bystander& who = stage.join();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const auto planned = [&](const crowd_weather& weather) {
        return std::string(stage.crowd.plan(stage.plan, 0, weather).message);
    };
    CHECK_THAT(planned({.rain = 25}), says("rain must"));
    CHECK_THAT(planned({.snowfall = nan}), says("snowfall"));
    CHECK_THAT(planned({.thaw = -1.0F}), says("thaw"));
    CHECK_THAT(planned({.wind = {0, nan, 0}}), says("wind"));
    CHECK_THAT(planned({.rain_speed_m_per_s = -7}), says("rain_speed_m_per_s"));
    CHECK(stage.plan.number == 0);
    const std::vector<glm::mat4> joints = crowd_joints(node_pose(weather_mannequin()));
    CHECK_THAT(stage.crowd.pose(who.handle, joints, {.open_sky = 2}).message, says("open_sky"));
    CHECK_THAT(stage.crowd.pose(who.handle, joints, {.water_level_m = nan}).message, says("water_level_m"));
}

TEST_CASE("weather that is left out has no buffer, dispatch or job", "[CROWD-18]") {
    const int mask = GENERATE(0, 1, 2, 3, 4, 5, 6, 7);
    const bool shelter = (mask & 1) != 0, snow = (mask & 2) != 0, wetness = (mask & 4) != 0;
    weather_stage stage(
        {.up = up_axis::y, .shelter = shelter, .wind = false, .snow = snow, .wetness = wetness});
    stage.join({"hat"}, {.water_level_m = 0.3F}).clip = "walk";
    stage.weather = {.rain = 1, .snowfall = 1, .wind = {5, 0, 0}};
    std::set<std::string> words;
    for (int i = 0; i < 2; ++i) {
        stage.frame(1);
        for (const crowd_allocation& made : stage.plan.made)
            words.insert(std::string(made.name).substr(0, 4));
        for (const crowd_command& each : stage.plan.commands)
            words.insert(std::string(each.pass).substr(0, 4));
    }
    CHECK(words.contains("shel") == shelter);
    CHECK(words.contains("snow") == (snow && shelter));
    CHECK(words.contains("wetn") == wetness);
    CHECK((stage.run_jobs() != 0) == wetness);
}

TEST_CASE("everything is freed once it is melted and dry", "[CROWD-32]") {
    weather_stage stage;
    const bystander& who = stage.join({"hat"});
    stage.join({}, {.pixels = 0});
    stage.play(1, 2);
    const std::size_t fine = stage.plan.bytes;
    for (int round = 0; round < 2; ++round) {
        stage.weather = {.snowfall = 1};
        stage.play(200, 1);
        stage.weather = {.thaw = 0.0F};
        stage.play(1000, 2);
        CHECK(stage.snow_ml(who) > 1000);
        stage.weather = {.rain = 1};
        stage.play(80, 8);
        CHECK(stage.body(who).weather.has_map());
        CHECK(stage.snow_ml(who) == 0);
        CHECK(stage.plan.weather.snow_positions == 0);
        stage.weather = {};
        stage.play(10, 1);
        CHECK(stage.plan.weather.state == 0);
        CHECK(stage.water(who, "hat", skyward) > 0.5);
        stage.play(80, 8);
        CHECK(stage.plan.bytes <= fine + 2048);  // the spares stay
        CHECK(stage.plan.commands.size() <= 1);
        CHECK(stage.drawn(who, "hat").first_wetness == no_wetness);
    }
}

TEST_CASE("a crowd that stands still needs no pass between ticks, and no raster", "[CROWD-32]") {
    weather_stage stage;
    stage.join({"hat"}, {.own = true});
    bystander& turning = stage.join();
    stage.weather = {.rain = 1, .snowfall = 1};
    stage.play(8, 2);
    for (int i = 1; i <= 5; ++i) {
        turning.place.placement = turned_by(17.0F * static_cast<float>(i), skyward);
        stage.frame(0.015);
        CHECK(stage.dispatches("shelter") == 0);
        CHECK((stage.plan.upload_bytes != 0) == (i == 5));
        CHECK(stage.dispatches("snow") + stage.dispatches("wetness") == (i == 5 ? 7 : 0));
    }
}

TEST_CASE("under a falling budget the largest on the screen are the last to lose their weather",
          "[CROWD-19]") {
    weather_stage stage;
    std::vector<const bystander*> ranked{&stage.join({"hat"}, {.pixels = 50, .own = true})};
    for (const std::uint32_t pixels : {900U, 600U, 300U, 100U})
        ranked.push_back(&stage.join({"hat"}, {.pixels = pixels}));
    stage.frame(0);
    std::size_t bodies = stage.plan.bytes / 2;
    while (!stage.crowd.set_budget(bodies)) bodies += 1024;
    REQUIRE(stage.crowd.set_budget(0));
    stage.weather = {.rain = 1, .snowfall = 1};
    stage.play(64, 1);
    const double snow = stage.snow_ml(*ranked[0]);

    std::set<std::pair<std::size_t, std::size_t>> seen;
    for (std::size_t spare = stage.plan.bytes; spare > 1000; spare = spare * 2 / 3) {
        REQUIRE(stage.crowd.set_budget(bodies + spare));
        stage.frame(0.0625);
        const auto mapped = [&](const bystander* who) { return stage.body(*who).weather.has_map(); };
        const auto wet = [&](const bystander* who) { return stage.water(*who, "hat") > 0.2; };
        CHECK(std::ranges::is_partitioned(ranked, mapped));
        CHECK(std::ranges::is_partitioned(ranked, wet));
        if (mapped(ranked[0])) CHECK(stage.snow_ml(*ranked[0]) > 0.85 * snow);
        seen.emplace(std::ranges::count_if(ranked, mapped), std::ranges::count_if(ranked, wet));
        stage.frame(0.0625);
        CHECK(stage.plan.made.empty());
    }
    CHECK(seen.contains({5, 5}));
    CHECK(seen.contains({1, 5}));
    CHECK(seen.contains({0, 1}));
    CHECK(seen.contains({0, 0}));
    REQUIRE(stage.crowd.set_budget(0));
    stage.frame();
    CHECK(stage.snow_ml(*ranked[4]) > 0.85 * snow);
}

TEST_CASE("the weather keeps to the largest buffer that a device binds", "[CROWD-19]") {
    weather_stage stage({.up = up_axis::y, .max_buffer_bytes = 2 << 20});
    const bystander &first = stage.join({"umbrella"}), &second = stage.join({"umbrella"});
    stage.weather = {.rain = 1, .snowfall = 1};
    stage.play(64, 2);
    CHECK(stage.snow_ml(first) > 1000);
    CHECK(stage.body(second).weather.map.grid.size == 128);
}

TEST_CASE("a steady frame allocates nothing from the second of a weather", "[CROWD-21]") {
    weather_stage stage;
    for (std::uint32_t i = 0; i < 20; ++i) {
        bystander& who =
            stage.join({i % 2 == 0 ? "hat" : "umbrella"}, {.pixels = 1000 - 45 * i, .own = i == 3});
        who.clip = "walk";
        who.velocity = {0, 0, 1.4F};
    }
    const std::size_t budget = GENERATE(0U, 24'000'000U);
    REQUIRE(stage.crowd.set_budget(budget));
    stage.plan_frame(0);
    for (const crowd_weather& weather :
         {crowd_weather{.rain = 1}, {.snowfall = 1}, {.rain = 1, .snowfall = 1}}) {
        stage.weather = weather;
        stage.plan_frame(1.0 / 60);
        std::size_t allocations = 0, made = 0;
        for (int i = 0; i < 70; ++i) {
            allocations += stage.plan_frame(1.0 / 60);
            made += stage.plan.made.size();
        }
        CAPTURE(budget, weather.rain, weather.snowfall);
        CHECK(allocations == 0);
        if (budget == 0) CHECK(made == 0);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
