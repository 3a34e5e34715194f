#include <numeric>

#include "pinned.hpp"

namespace release {

words from_one_to(u32 last) {
    words all(last);
    std::iota(all.begin(), all.end(), 1U);
    return all;
}

TEST_CASE("1.0: snow's options and records") {
    const snow_options defaults{.max_depth_m = 0.03125F,
                                .edge_radius_m = 0.05859375F,
                                .ledge_m = 0.009765625F,
                                .match_height_m = 0.078125F,
                                .cling_m = 0.0234375F,
                                .visible_depth_m = 0x1p-10F,
                                .fall_rate_m_per_s = 0x1p-12F,
                                .cover_melt_rate_m_per_s = 0x1p-12F,
                                .indoor_melt_rate_m_per_s = 0x1p-10F,
                                .creep_rate_m_per_s = 0x1p-15F,
                                .slide_rate_per_s = 0.125F,
                                .shed_rate_per_s = 2,
                                .shed_speed_start_m_per_s = 4,
                                .shed_speed_full_m_per_s = 6,
                                .shed_acceleration_start_m_per_s2 = 15,
                                .shed_acceleration_full_m_per_s2 = 40,
                                .slide_start_degrees = 30,
                                .slide_end_degrees = 60,
                                .repose_degrees = 70};
    CHECK(stored(defaults) == stored(snow_options{}));
    const snow_rules r = *make_snow_rules(defaults);
    const words all = stored(r);
    CHECK(words(all.begin(), all.begin() + 21) == words{r.max_depth,
                                                        r.edge_radius,
                                                        r.ledge,
                                                        r.match_height,
                                                        r.cling,
                                                        r.visible_depth,
                                                        r.fall_rate,
                                                        r.cover_melt_rate,
                                                        r.indoor_melt_rate,
                                                        r.creep_rate,
                                                        r.slide_rate,
                                                        r.shed_rate,
                                                        r.shed_speed_start,
                                                        r.shed_speed_full,
                                                        r.shed_acceleration_start,
                                                        r.shed_acceleration_full,
                                                        r.slide_start,
                                                        r.slide_end,
                                                        r.repose,
                                                        r.first_ring[0],
                                                        r.first_ring[1]});
    CHECK(words(all.begin() + 26, all.end()) == stored(r.rings));

    static_assert(snow_bytes_per_texel == 20);
    CHECK(stored(snow_support{.cap = 1, .grip = 2, .tag = 3, .under_tag = 4}) == words{0x20001, 0x40003});
    CHECK(stored(snow_landing{.depth = 1, .under_depth = 2, .under_tag = 3}) == from_one_to(3));
    CHECK(stored(snow_motion{.rows = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, .object = 13}) ==
          from_one_to(13));
    const snow_step step{.ticks = 7,
                         .clear = 8,
                         .deposit = 9,
                         .melt = 10,
                         .under_melt = 11,
                         .creep = 12,
                         .slide = 13,
                         .shed = 14};
    CHECK(stored(snow_job{
              .map = {1, {2, 3}}, .rebase = 4, .first_motion = 5, .motion_count = 6, .step = step}) ==
          from_one_to(14));
    CHECK(stored(snow_resample_job{.to = {1, {2, 3}}, .from = {4, {5, 6}}}) == from_one_to(6));
    CHECK(stored(snow_mesh_job{.map = {2, {3, 4}},
                               .up = up_axis::z,
                               .first_vertex = 5,
                               .max_vertices = 6,
                               .first_index = 7,
                               .max_indices = 8,
                               .layer = snow_layer::under}) == words{2, 3, 4, 1, 5, 6, 7, 8, 1});
    const snow_mesh_draw draw{.index_count = 1,
                              .instance_count = 2,
                              .first_index = 3,
                              .vertex_offset = 4,
                              .first_instance = 5,
                              .needed = snow_mesh_size{.vertices = 6, .indices = 7}};
    CHECK((stored(draw) == from_one_to(7) && !draw.fits()));
}

TEST_CASE("1.0: snow falls, moves and is meshed") {
    const snow_rules rules = *make_snow_rules();
    std::vector<shelter_texel> texels(16384), coarse_texels(16384);
    std::vector<snow_support> support(16384), coarse_support(16384);
    std::vector<snow_landing> landings(16384);
    const snow_field field{.grid = {128}, .texels = texels, .support = support};
    const snow_motion still = make_snow_motion(glm::mat4(1.0F), glm::mat4(1.0F), up_axis::y, 0);
    snow_ledger books = *rebase_snow(field, landings, words(16384, 16384U << 16), {&still, 1}, rules);

    snow_clock clock{.microseconds = 0,
                     .position = {},
                     .velocity = {},
                     .has_position = true,
                     .has_velocity = false,
                     .melt_left = 0};
    const snow_weather weather{.snowfall = 1,
                               .open_sky = 1,
                               .position = {0, 0, 0},
                               .indoors = false,
                               .teleported = false,
                               .thaw = 0};
    const snow_step step = advance_snow_clock(clock, 64'000'000, weather, rules);
    CHECK((step.due() && !clock.melted()));
    books += *tick_snow(field, step, rules);
    const std::uint64_t volume = snow_volume(field.grid, texels);
    CHECK(
        (books.balance() == static_cast<std::int64_t>(volume) && books.deposited - books.spilled == volume));
    CHECK(books.melted + books.shed + books.rebased + books.cleared == 0);
    CHECK(static_cast<double>(volume) * snow_volume_unit_ml > 80'000);
    CHECK(snow_depth_at({texels, field.grid}, {0, 0, 1}, rules) == 0x1p-6F);
    CHECK((resample_snow({{128, 1}, coarse_texels, coarse_support}, field, rules) &&
           snow_volume({128, 1}, coarse_texels) > volume / 2));

    const snow_mesh_size size = *measure_snow_mesh(field.grid, texels, rules, snow_layer::top);
    std::vector<glm::vec3> positions(size.vertices), normals(size.vertices);
    words indices(size.indices);
    CHECK((*build_snow_mesh(snow_mesh_output{.positions = positions, .normals = normals, .indices = indices},
                            field.grid, texels, rules, up_axis::y) == size));
    CHECK(size.vertices > 16384);
}

TEST_CASE("the snow's mesh rides") {
    const std::vector<glm::vec3> built{{0, 0, 1}};
    std::vector<glm::vec3> positions(1), normals(1);
    const shelter_motion rises{.forward = {65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 65536, 65536}};
    CHECK(ride_snow_mesh(snow_vertices<glm::vec3>{.positions = positions, .normals = normals}, {built, built},
                         {128}, std::vector<snow_support>(16384), {&rises, 1}, up_axis::z, snow_layer::under)
              .ok());
    CHECK((positions[0].z == 2 && normals == built));
}

TEST_CASE("snow's passes, and the sizes of their buffers") {
    const snow_buffers<std::size_t> crowd = snow_buffer_sizes(100, 2, 3);
    CHECK(std::vector{crowd.rules, crowd.state, crowd.support, crowd.scratch, crowd.landings, crowd.jobs,
                      crowd.motions, *crowd.ledgers, crowd.resample_jobs, crowd.old_state,
                      crowd.old_support} ==
          std::vector<std::size_t>{1024, 800, 800, 400, 1200, 112, 156, 48, 48, 800, 800});
    const std::array jobs{
        snow_mesh_job{.up = up_axis::z, .first_vertex = 1, .max_vertices = 9, .max_indices = 21}};
    const snow_mesh_buffers<std::size_t> meshes = snow_buffer_sizes(jobs);
    CHECK(std::vector{meshes.jobs, meshes.rows, meshes.positions, meshes.normals, meshes.indices,
                      *meshes.indices16,
                      meshes.draws} == std::vector<std::size_t>{36, 1024, 120, 120, 84, 44, 28});
    CHECK(snow_update_passes(crowd, std::array<snow_job, 1>{})[2].workgroups() == std::array{8U, 16U, 1U});
    CHECK(snow_resample_pass(crowd, std::array<snow_resample_job, 1>{}).name() ==
          std::string("snow_resample"));
    CHECK(snow_mesh_passes(crowd, meshes, jobs)[1].name() == std::string("snow_mesh_write16"));
    const std::array rides{snow_ride_job{.mesh = jobs[0], .first_motion = 5, .motion_count = 6}};
    CHECK(stored(rides[0]) == words{0, 256, 0, 1, 1, 9, 0, 21, 0, 5, 6});
    const snow_ride_buffers<std::size_t> ridden = snow_buffer_sizes(rides, 3);
    CHECK(std::vector{ridden.jobs, ridden.motions, ridden.positions, ridden.normals} ==
          std::vector<std::size_t>{44, 288, 120, 120});
    CHECK(snow_ride_pass(crowd, meshes, ridden, rides).name() == std::string("snow_mesh_ride"));
    CHECK(snow_mesh_output{.indices16 = {}}.indices16.empty());
}

}  // namespace release
