#include "pinned.hpp"

namespace release {

TEST_CASE("1.0: the shelter map's records") {
    const shelter_grid grid{.size = 128, .level = 3};
    CHECK((grid.valid() && grid.texel_count() == 16384 && grid.texel_width() == 1280));
    CHECK((grid.texel_width_m() == 0.15625F && grid.side_m() == 20));
    CHECK(stored(shelter_map{.first_texel = 4, .grid = grid}) == words{4, 128, 3});
    CHECK(stored(shelter_texel{.height = 1, .depth = 2, .under_height = 3, .under_depth = 4}) ==
          words{0x20001, 0x40003});
    CHECK(stored(shelter_vertex{.x = 1, .y = 2, .z = 3, .usable = 4}) == words{1, 2, 3, 4});
    const shelter_transform transform{.fraction_bits = 8, .rows = {{{9}, {10}, {11}}}};
    CHECK(stored(shelter_draw{.first_index = 1,
                              .triangle_count = 2,
                              .first_vertex = 3,
                              .map = 4,
                              .casters = 5,
                              .tag_offset = 6,
                              .first_batch = 7,
                              .transform = transform}) ==
          words{1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 10, 0, 0, 0, 11, 0, 0, 0});
    CHECK(stored(shelter_raster_constants{.draw_count = 1,
                                          .batch_count = 2,
                                          .batches_per_row = 3,
                                          .caster_mask = 4,
                                          .has_tags = 5,
                                          .gap = 6}) == words{1, 2, 3, 4, 5, 6});
    CHECK(stored(shelter_export_constants{.channel = shelter_channel::second_surface, .halves = 2}) ==
          words{1, 2});
}

TEST_CASE("1.0: map space") {
    const glm::vec3 v(1, 2, 3);
    CHECK((close(to_map_axes(v, up_axis::y), {1, -3, 2}) && close(from_map_axes(v, up_axis::y), {1, 3, -2})));
    const shelter_frame frame{.position = {10, 0, 0}, .heading = {0, 1}, .up = up_axis::z};
    CHECK((close(to_map_direction(frame, v), {2, -1, 3}) && close(from_map_direction(frame, v), {-2, 1, 3})));
    CHECK(close(from_map_point(frame, to_map_point(make_shelter_frame({10, 0, 0}, 1.5708F, up_axis::z), v)),
                v));
    CHECK(shelter_slant({1, 0, -2}).x == 0.5F);
    const shelter_coverage fit = *fit_shelter_coverage(
        {0, 0, 0}, {2, 2, 2}, up_axis::y, 0, shelter_coverage_options{.margin_m = 0.1F, .max_level = 2});
    CHECK((fit.level == 1 && !fit.clipped && fit.fitting_scale == 1));
}

TEST_CASE("1.0: the shelter scheduler") {
    std::array<shelter_slot, default_shelter_slots> slots{};
    const std::array nearby{
        shelter_candidate{.avatar = 42, .pixels = 100, .level = 1, .own = false, .resting = false}};
    const shelter_schedule plan = *schedule_shelter(slots, nearby,
                                                    shelter_schedule_options{.weather = true,
                                                                             .budget_bytes = 1 << 20,
                                                                             .bytes_per_texel = 12,
                                                                             .least_pixels = 40,
                                                                             .large_pixels = 400,
                                                                             .maps_per_frame = 4,
                                                                             .resting_frames = 16});
    CHECK((plan.maps == 1 && plan.due == 1 && plan.texels == 16384));
    CHECK((slots[0] == shelter_slot{.avatar = 42, .map = {0, {128, 1}}, .previous = {0, {0, 0}}, .age = 0}));
    CHECK((slots[0].in_use() && slots[0].due() && slots[0].fresh() && !slots[0].moved()));
    const shelter_memory memory = shelter_memory_for(10, 1, 1, true);
    CHECK((memory.state_bytes == 80 && memory.scratch_bytes == 80 && memory.descriptor_bytes == 92 &&
           memory.total_bytes() == 252));
}

TEST_CASE("1.0: drawing and querying a shelter map") {
    const square roof;
    const shelter_map map{0, {128}};
    const shelter_transform transform = *make_shelter_transform(
        map.grid, up_axis::y, shelter_transform_options{.placement = glm::mat4(1.0F), .slant = {0, 0}});
    const shelter_mesh mesh{.positions = roof.positions, .indices = roof.indices, .tags = {}};
    words scratch(16384), again(16384);
    std::vector<shelter_vertex> workspace(4);
    REQUIRE(raster_shelter(
        map.in(std::span(scratch)), map.grid, mesh, transform,
        shelter_raster_options{.workspace = workspace, .tag_offset = 0, .top_scratch = {}, .gap = 640}));
    std::array draws{shelter_draw{.triangle_count = 2, .transform = transform}};
    CHECK(plan_shelter_draws(draws) > 0);
    const shelter_crowd crowd{.maps = {&map, 1}, .draws = draws, .geometry = mesh, .caster_mask = 1};
    CHECK((check_shelter_crowd(crowd, 16384) && raster_shelter(again, crowd) && again == scratch));

    std::vector<shelter_texel> state(16384);
    REQUIRE(resolve_shelter(state, scratch, {}));
    const shelter_view view{.texels = state, .grid = map.grid, .slant = {0, 0}};
    CHECK((shelter_cover(view, {0, 0, 1}, {0, 0, 1}) == 1 &&
           shelter_exposure(view, {0, 0, 1}, {0, 0, 1}) == 0));
    CHECK(shelter_ground_dryness(view, {0, 0, 0}, advance_dry_patch(4096, 16, true)) == 1);
    const shelter_splash splash = trace_shelter_drop(view, {0, 0, 2.1F}, {0, 0, 1.9F});
    CHECK((splash.hit && close(splash.position, {0, 0, 2}) && close(splash.normal, {0, 0, 1})));

    std::vector<glm::vec2> pairs(16384);
    std::vector<u16> red(16384), green(16384);
    CHECK((export_shelter_rg32f(pairs, state, shelter_channel::snow_depth) && pairs[64 * 129].x == 3));
    CHECK((export_shelter_r16f(red, green, state) && red[64 * 129] == 0x4200));
}

TEST_CASE("shelter's passes, 16-bit indices and a wind map's coverage") {
    const shelter_buffers<int> crowd{.maps = 1,
                                     .draws = 2,
                                     .positions = 3,
                                     .indices = 4,
                                     .indices16 = 5,
                                     .tags = 6,
                                     .scratch = 7,
                                     .second = 8,
                                     .state = 9};
    const std::array<shelter_map, 1> maps{};
    const std::array<shelter_draw, 1> draws{};
    CHECK(shelter_raster_pass(crowd, draws, 1, 640).name() == std::string("shelter_raster16"));
    const pass_dispatch<int> resolve = shelter_resolve_pass(crowd, maps);
    const pass_dispatch<int>::binding state = resolve.bindings()[3];
    CHECK((state.buffer == 9 && state.written && resolve.constants().size() == 4));
    CHECK(shelter_export_pass(crowd, maps, 10, 11, shelter_channel::snow_depth).bindings().size() == 5);
    const shelter_layers_pass<int> layers(crowd, maps);
    CHECK((layers.name() == std::string("shelter_layers16") && layers.bindings()[2] == 5 &&
           layers.target()[0] == 256));
    CHECK((layers.viewport[2] == 4096 && layers.command(draws, 0, 1)[1] == 1 &&
           layers.resolve(10).bindings().size() == 3));
    CHECK(shelter_mesh{.positions = {}, .indices16 = {}}.indices16.empty());
    CHECK(fit_shelter_coverage({0, 0, 0}, {1, 2, 1}, up_axis::y, 0, {.slant = {1, 0}})->level == 1);
}

TEST_CASE("shelter between rasters, on a lower floor, and parked") {
    const shelter_grid grid{128, fit_shelter_coverage({0, -1.5F, 0}, {1, 2, 1}, up_axis::y)->level};
    CHECK(grid.floor_m() == -2);
    glm::mat4 sunk(1.0F);
    sunk[3].y = -1;
    const shelter_motion motion = make_shelter_motion(glm::mat4(1.0F), sunk, up_axis::y);
    CHECK((motion.forward[11] == -65536 && motion.back[11] == 65536 && stored(motion).size() == 24));
    const words scratch(16384, 32768U << 16);
    const std::vector<shelter_texel> state(16384, {32768});
    const shelter_view view{.texels = state, .grid = grid, .scratch = scratch, .motions = {&motion, 1}};
    CHECK((shelter_cover(view, {0, 0, 0.5F}, {0, 0, 1}, 0) == 1 &&
           shelter_exposure(view, {0, 0, 1}, {0, 0, 1}, 0) == 1));

    std::array<shelter_slot, 1> slots{}, parked{};
    const std::array nearby{shelter_candidate{.avatar = 42, .pixels = 100}};
    REQUIRE((schedule_shelter(slots, nearby, {}, parked) && schedule_shelter(slots, {}, {}, parked)));
    CHECK_FALSE(find_shelter_slot(slots, 42).in_use());
    REQUIRE(schedule_shelter(slots, nearby, {}, parked));
    const shelter_slot back = find_shelter_slot(slots, 42);
    CHECK((back.due() && !back.fresh() && back.pixels == 100 && back.small_frames == 0));
    snow_clock clock{.has_position = true};
    CHECK(advance_snow_clock(clock, 1'000'000, {}, *make_snow_rules(), back).ticks == 16);
}

}  // namespace release
