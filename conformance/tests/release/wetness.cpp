#include "pinned.hpp"

namespace release {

TEST_CASE("1.1: wetness's options and records") {
    const wetness_options defaults{.wetting_per_s = 0.25F,
                                   .level_drying_per_s = 0.015625F,
                                   .steep_drying_per_s = 0.03125F,
                                   .indoor_drying = 3};
    CHECK(stored(defaults) == stored(wetness_options{}));
    const wetness_rules rules = *make_wetness_rules(defaults, snow_options{});
    CHECK(stored(rules) == words{16384, 1024, 2048, 768, 8192, 1024, 1024, 4096});

    const wetness_rules& r = rules;
    CHECK(stored(r) == words{r.wetting, r.level_drying, r.steep_drying, r.indoor_drying, r.max_depth,
                             r.fall_rate, r.cover_melt_rate, r.indoor_melt_rate});
    const wetness_step step{.ticks = 1,
                            .phase = 2,
                            .sample = 3,
                            .clear = 4,
                            .guessed = 5,
                            .rain = 6,
                            .wetting = 7,
                            .level_drying = 8,
                            .steep_drying = 9,
                            .fall = 10,
                            .melt = 11,
                            .under_melt = 12,
                            .soak = 13,
                            .water_level = 14};
    CHECK(stored(step) == words{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14});
    const wetness_transform upright = *make_wetness_transform(up_axis::z);
    CHECK((upright.rows[2][2] == 4096 && upright.normal_rows[2][2] == 4096 && upright.fraction_bits == 13));
    const wetness_clock saved{
        .microseconds = 1, .water_left = 2, .melt_left = 3, .guessed = 4, .started = true, .sampled = true};
    CHECK(!saved.dry());
    CHECK(stored(wetness_source{.words = {1, 2, 3}}) == words{1, 2, 3});

    const vertex_wetness vertex{.bits = 0x20FFF000};
    CHECK((vertex.water() == 0 && vertex.dusting() == 1));
    CHECK(stored(wetness_carry_job{
              .first_vertex = 1, .vertex_count = 2, .first_old = 3, .first_source = 4}) == words{1, 2, 3, 4});
}

TEST_CASE("1.1: wetness on the host and as passes") {
    const square roof;
    const wetness_rules rules = *make_wetness_rules();
    const wetness_transform transform = *make_wetness_transform(up_axis::y, glm::mat4(1.0F));
    const wetness_mesh mesh{.positions = roof.positions, .normals = roof.normals, .transform = transform};
    const wetness_weather weather{.rain = 1,
                                  .snowfall = 0,
                                  .open_sky = 1,
                                  .indoors = false,
                                  .teleported = false,
                                  .thaw = 0,
                                  .water_level_m = -1,
                                  .lowest_m = 0};
    wetness_clock clock;
    CHECK(clock.dry());
    CHECK(!advance_wetness_clock(clock, 0, weather, false, rules).due());
    const wetness_step step = advance_wetness_clock(clock, 1'000'000, weather, false, rules);
    std::vector<vertex_wetness> state(4), carried(4);
    REQUIRE(tick_wetness(state, mesh, step, shelter_view{}));
    CHECK(state[0].bits == 1024);

    std::vector<wetness_source> sources(4);
    REQUIRE(match_wetness(sources, mesh, mesh));
    REQUIRE(carry_wetness(carried, state, sources));
    CHECK(carried == state);

    const wetness_buffers<int> buffers{.jobs = 1,
                                       .positions = 2,
                                       .normals = 3,
                                       .state = 4,
                                       .wetness = 5,
                                       .carry_jobs = 6,
                                       .sources = 7,
                                       .old_wetness = 8};
    const auto bound = [](const pass_dispatch<int>& pass) {
        std::string all = pass.name();
        for (const auto& each : pass.bindings())
            all += " " + std::to_string(each.buffer) + (each.written ? "w" : "");
        return all;
    };
    const std::vector<wetness_job> jobs{{.first_vertex = 0,
                                         .vertex_count = 4,
                                         .first_input = 0,
                                         .map = {},
                                         .slant = {0, 0},
                                         .transform = transform,
                                         .step = step}};
    CHECK(bound(wetness_pass(buffers, jobs)) == "wetness_tick 1 2 3 4 5w");
    CHECK(bound(wetness_carry_pass(buffers, std::vector<wetness_carry_job>(1))) == "wetness_carry 6 7 8 5w");
}

}  // namespace release
