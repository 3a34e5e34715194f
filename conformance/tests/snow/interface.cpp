// What callers rely on besides the numbers: refusals, and no allocation.
#include <limits>
#include <numbers>

#include "tests/shelter/assertion.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {

TEST_CASE("an option outside its range is refused by name", "[SNOW-3]") {
    const auto refuses = [](const snow_options& options, const std::string& name) {
        const status failure = make_snow_rules(options).error();
        CHECK(failure.code == errc::invalid_option);
        CHECK(std::string(failure.message).substr(0, name.size() + 1) == name + " ");
    };
    using o = snow_options;
    const std::vector<std::pair<float o::*, std::string>> floats{
        {&o::max_depth_m, "max_depth_m"},
        {&o::edge_radius_m, "edge_radius_m"},
        {&o::ledge_m, "ledge_m"},
        {&o::match_height_m, "match_height_m"},
        {&o::cling_m, "cling_m"},
        {&o::visible_depth_m, "visible_depth_m"},
        {&o::fall_rate_m_per_s, "fall_rate_m_per_s"},
        {&o::cover_melt_rate_m_per_s, "cover_melt_rate_m_per_s"},
        {&o::indoor_melt_rate_m_per_s, "indoor_melt_rate_m_per_s"},
        {&o::creep_rate_m_per_s, "creep_rate_m_per_s"},
        {&o::slide_rate_per_s, "slide_rate_per_s"},
        {&o::shed_rate_per_s, "shed_rate_per_s"},
        {&o::shed_speed_start_m_per_s, "shed_speed_start_m_per_s"},
        {&o::shed_speed_full_m_per_s, "shed_speed_full_m_per_s"},
        {&o::shed_acceleration_start_m_per_s2, "shed_acceleration_start_m_per_s2"},
        {&o::shed_acceleration_full_m_per_s2, "shed_acceleration_full_m_per_s2"}};
    for (const auto& [member, name] : floats) {
        for (const float bad : {-0.01F, 5000.0F, std::numeric_limits<float>::quiet_NaN()}) {
            snow_options options;
            options.*member = bad;
            refuses(options, name);
        }
    }
    refuses({.shed_speed_full_m_per_s = 4}, "shed_speed_full_m_per_s");
    refuses({.shed_acceleration_full_m_per_s2 = 15}, "shed_acceleration_full_m_per_s2");
    refuses({.slide_start_degrees = 80}, "slide_start_degrees");
    refuses({.slide_end_degrees = 30}, "slide_end_degrees");
    refuses({.slide_end_degrees = 81}, "slide_end_degrees");
    refuses({.repose_degrees = 0}, "repose_degrees");
    refuses({.repose_degrees = 86}, "repose_degrees");
}

TEST_CASE("no angle's tangent is near a tie", "[SNOW-3]") {
    for (std::uint32_t degrees = 1; degrees <= 85; ++degrees) {
        const double real = 256 * std::tan(degrees * std::numbers::pi / 180);
        CHECK(std::abs(make_snow_rules({.repose_degrees = degrees})->repose - real) < 0.499);
    }
}

TEST_CASE("every edge radius fits the table of rings", "[SNOW-4]") {
    for (int radius = 0; radius <= 983; ++radius) {
        const snow_rules rules = *make_snow_rules({.edge_radius_m = static_cast<float>(radius) * 0x1p-13F});
        REQUIRE(rules.first_ring[5] <= rules.rings.size());
        for (const auto& ring : rules.rings) REQUIRE(ring.i <= 12);
    }
}

TEST_CASE("a bad grid or size is refused with nothing written") {
    const shelter_grid grid{128};
    snow_avatar avatar(grid);
    const snow_scene scene = disc_scene(grid, 0.2);
    avatar.rebase(scene);
    snow_for(avatar);
    const snow_store before = avatar.store;
    const snow_rules& rules = avatar.rules;
    const snow_field good = avatar.store.field();
    std::vector<snow_landing> scratch(grid.texel_count());
    const std::vector<std::uint32_t> empty(grid.texel_count());

    for (const auto& [bad, code] :
         {std::pair(snow_field{{100}, good.texels, good.support}, errc::invalid_option),
          std::pair(snow_field{grid, good.texels.first(9), good.support}, errc::size_mismatch),
          std::pair(snow_field{grid, good.texels, {}}, errc::size_mismatch)}) {
        CHECK(rebase_snow(bad, scratch, empty, {}, rules).error().code == code);
        CHECK(tick_snow(bad, {.clear = 1}, rules).error().code == code);
        CHECK(resample_snow(bad, good, rules).error().code == code);
        CHECK(resample_snow(good, bad, rules).error().code == code);
    }
    CHECK(rebase_snow(good, scratch, std::span(empty).first(9), {}, rules).error().code ==
          errc::size_mismatch);
    CHECK_THAT(rebase_snow(good, std::span(scratch).first(9), empty, {}, rules).error().message,
               says("landings"));
    CHECK((avatar.store == before));
    CHECK(snow_depth_at({good.texels, grid}, {0, 0, 1.5F}, rules) > 0.03F);
    CHECK_THAT(resample_snow(good, good, rules).error().message, says("overlap"));
    CHECK(build_snow_mesh({}, {256}, good.texels, rules, up_axis::y).error().code == errc::size_mismatch);

    const snow_mesh_size size = *measure_snow_mesh(grid, good.texels, rules);
    std::vector<glm::vec3> enough(size.vertices, glm::vec3(7)), too_few(size.vertices - 1);
    std::vector<std::uint32_t> indices(size.indices);
    CHECK_THAT(
        build_snow_mesh({enough, too_few, indices}, grid, good.texels, rules, up_axis::y).error().message,
        says("vertices"));
    CHECK_THAT(
        build_snow_mesh({enough, enough, std::span(indices).subspan(1)}, grid, good.texels, rules, up_axis::y)
            .error()
            .message,
        says("indices"));
    const auto ride = [&](const snow_vertices<glm::vec3>& out, const snow_vertices<const glm::vec3>& built,
                          shelter_grid on) {
        return ride_snow_mesh(out, built, on, good.support, {}, up_axis::y);
    };
    const std::vector<glm::vec3> built(size.vertices);
    CHECK_THAT(ride({enough, too_few}, {built, built}, grid).message, says("output"));
    CHECK_THAT(ride({enough, enough}, {built, too_few}, grid).message, says("normal"));
    CHECK_THAT(ride({enough, enough}, {built, built}, {256}).message, says("texel"));
    CHECK(enough[0].x == 7);
}

template <class Job>
concept needs_no_axis = requires { Job{.map = {}, .max_vertices = 1}; };
static_assert(!needs_no_axis<snow_mesh_job> && !std::is_default_constructible_v<snow_mesh_job>);
static_assert(std::is_trivially_copyable_v<snow_mesh_job> &&
              snow_mesh_job{.up = up_axis::z}.up == up_axis::z);

TEST_CASE("every call refuses rules that were never made", "[SNOW-4]") {
    snow_store store{{128}}, other{{128}};
    const snow_field field = store.field();
    std::vector<snow_landing> landings(16384);
    const std::vector<std::uint32_t> scratch(16384);
    snow_clock clock;
    const snow_rules unmade;
    const std::vector<std::function<void()>> calls{
        [&] { (void)advance_snow_clock(clock, 0, {}, unmade); },
        [&] { (void)rebase_snow(field, landings, scratch, {}, unmade); },
        [&] { (void)tick_snow(field, {}, unmade); },
        [&] { (void)resample_snow(other.field(), field, unmade); },
        [&] { (void)measure_snow_mesh(field.grid, field.texels, unmade); },
        [&] { (void)build_snow_mesh({}, field.grid, field.texels, unmade, up_axis::y); },
        [&] { (void)snow_depth_at({field.texels, field.grid}, {0, 0, 1}, unmade); }};
    for (const auto& call : calls) CHECK_THAT(assertion_from(call), says("make_snow_rules"));
}

TEST_CASE("unfinished jobs and views are refused", "[SNOW-28]") {
    const snow_buffers<int> crowd;
    const snow_mesh_buffers<int> meshes;
    std::vector<snow_mesh_job> jobs{{.up = up_axis::y}};
    const auto build = [&] { (void)snow_mesh_passes(crowd, meshes, jobs); };
    CHECK_THAT(assertion_from(build), says("room"));
    jobs[0].max_vertices = jobs[0].max_indices = 100;
    CHECK(assertion_from(build).empty());
    jobs.push_back(jobs[0]);
    CHECK_THAT(assertion_from(build), says("overlap"));
    jobs[1].layer = snow_layer::under;
    CHECK(assertion_from(build).empty());
    jobs[1].map.first_texel = 16384;
    CHECK_THAT(assertion_from(build), says("overlap"));
    CHECK_THAT(assertion_from([&] { (void)snow_update_passes(crowd, std::vector<snow_job>(2)); }),
               says("overlap"));
    CHECK_THAT(assertion_from([&] { (void)snow_resample_pass(crowd, std::vector<snow_resample_job>(2)); }),
               says("overlap"));

    const std::vector<shelter_texel> state(16384);
    const snow_rules rules = *make_snow_rules();
    CHECK_THAT(assertion_from([&] { (void)snow_depth_at({state}, {0, 0, 1}, rules); }), says("the grid"));
    CHECK_THAT(assertion_from([&] { (void)snow_depth_at({state, {128}, {0, 0.5F}}, {0, 0, 1}, rules); }),
               says("upright"));
    CHECK_THAT(assertion_from([&] { (void)snow_volume({100}, state); }), says("the grid"));
}

TEST_CASE("the clock says that the snow has melted only once the field is bare") {
    snow_avatar avatar({128});
    avatar.rebase(disc_scene({128}, 0.3));
    snow_clock clock;
    std::uint64_t seconds = 0;
    const auto pass = [&](const snow_weather& weather) {
        const snow_step step = advance_snow_clock(clock, ++seconds * 1'000'000, weather, avatar.rules);
        REQUIRE(tick_snow(avatar.store.field(), step, avatar.rules));
        return snow_volume({128}, avatar.store.texels);
    };
    CHECK(clock.melted());
    while (seconds < 200) pass({});
    CHECK(pass({.snowfall = 0}) > 0);
    CHECK_FALSE(clock.melted());

    SECTION("indoors") {
        const std::uint64_t entered = seconds;
        while (!clock.melted() && seconds < 1000) pass({.indoors = true});
        CHECK(seconds - entered == 64);
        CHECK(snow_volume({128}, avatar.store.texels) == 0);
    }
    SECTION("a teleport clears it") {
        CHECK(pass({.teleported = true}) == 0);
        CHECK(clock.melted());
    }
    SECTION("going back in time does not") {
        seconds = 0;
        CHECK(pass({}) > 0);
        CHECK_FALSE(clock.melted());
    }
}

TEST_CASE("a frame of snow allocates nothing") {
    snow_avatar avatar;
    snow_store coarse{{128}};
    const snow_scene scene = disc_scene({}, 0.3);
    std::vector<glm::vec3> positions(5000), normals(5000);
    std::vector<std::uint32_t> indices(12000);
    bool all_ran = false;
    CHECK(count_allocations([&] {
              avatar.rebase(scene);
              avatar.wait(100'000'000);
              const snow_field field = avatar.store.field();
              all_ran = make_snow_motion(glm::mat4(1), glm::mat4(1), up_axis::y) == snow_motion{} &&
                        build_snow_mesh({positions, normals, indices}, field.grid, field.texels, avatar.rules,
                                        up_axis::y)
                                ->indices > 0 &&
                        ride_snow_mesh({positions, normals}, {positions, normals}, field.grid, field.support,
                                       std::array<shelter_motion, 1>{}, up_axis::y)
                            .ok() &&
                        snow_depth_at({field.texels, field.grid}, {0, 0, 1.5F}, avatar.rules) > 0 &&
                        resample_snow(coarse.field(), field, avatar.rules).ok();
          }).calls == 0);
    CHECK(all_ran);
}

}  // namespace rigcoat::conformance
