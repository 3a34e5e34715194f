#include "pinned.hpp"

namespace release {

TEST_CASE("2.0: a crowd's options") {
    const crowd_options options{.up = up_axis::z};
    CHECK((options.skinning == nullptr && options.tangents && options.motion_vectors && options.weld));
    CHECK((options.shelter && options.wind && options.snow && options.wetness));
    CHECK((options.budget_bytes == 0 && options.max_buffer_bytes == std::size_t{1} << 31));
    CHECK((options.normals == normal_rule::per_joint && options.seams == weld_options{}));
    const crowd_weather_options& weather = options.weather;
    CHECK(words{weather.maps, weather.maps_per_frame, weather.least_pixels, weather.large_pixels} ==
          words{16, 4, 40, 400});
    CHECK(stored(weather.snow) == stored(snow_options{}));
    CHECK(stored(weather.wetness) == stored(wetness_options{}));
    CHECK(words{crowd_use::transfer_read, crowd_use::transfer_write, crowd_use::compute_read,
                crowd_use::compute_write, crowd_use::draw} == words{1, 2, 4, 8, 16});
    using kind = crowd_command::kind;
    CHECK(numbers(kind::upload, kind::clear, kind::copy, kind::dispatch, kind::barrier) ==
          words{0, 1, 2, 3, 4});
}

TEST_CASE("2.0: a crowd is planned, and run on the CPU") {
    const square roof;
    const std::vector<u16> skeleton{0, 1};
    const std::vector<glm::mat4> rest = lifted(0);
    crowd_planner crowd = *make_crowd_planner({.up = up_axis::y, .skinning = cor_skinning});
    const crowd_mesh_input input{.vertices = {roof.weights, roof.positions, roof.normals, roof.tangents},
                                 .indices = roof.indices,
                                 .indices16 = {},
                                 .skeleton = skeleton,
                                 .inverse_bind = rest,
                                 .weld = true,
                                 .offsets = {},
                                 .placement = glm::mat4(1)};
    const crowd_mesh mesh = *crowd.add_mesh(input), spare = *crowd.add_mesh(std::array{input, input});
    const crowd_avatar who = *crowd.add_avatar(rest, std::array{mesh});
    REQUIRE((crowd.dress(who, std::array{mesh, spare}) && crowd.set_hidden(who, spare, true)));
    REQUIRE((crowd.set_lod(who, 1) && crowd.set_lod(who, spare, 0) && crowd.set_shape(who, rest)));
    REQUIRE(crowd.set_rest(
        who, mesh, crowd_rest_input{.positions = roof.positions, .normals = {}, .tangents = {}, .lod = 0}));
    REQUIRE(crowd.set_budget(64 << 20));
    const crowd_place place{.placement = glm::mat4(1),
                            .pixels = 500,
                            .teleported = false,
                            .own = true,
                            .indoors = false,
                            .open_sky = 1,
                            .water_level_m = -1.0F};
    REQUIRE(crowd.pose(who, lifted(1), place));
    while (const crowd_job job = crowd.take_job()) REQUIRE(job.run());

    crowd_cpu cpu = make_crowd_cpu(crowd_cpu_options{.parallel_for = {}});
    crowd_plan plan;
    const crowd_weather sleet{.rain = 1, .snowfall = 1, .thaw = 0.0F, .wind = {}, .rain_speed_m_per_s = 7};
    REQUIRE((crowd.plan(plan, 0, sleet) && cpu.run(plan)));
    for (const crowd_allocation& each : plan.made)
        CHECK((cpu.bytes(each.buffer).size() == each.size && *each.name != 0));
    std::size_t uploaded = 0;
    for (const crowd_command& c : plan.commands) {
        if (c.what == crowd_command::kind::upload) uploaded += c.data.size();
        CHECK((c.to_offset + c.size <= cpu.bytes(c.to).size() && c.from_offset <= cpu.bytes(c.from).size()));
        CHECK((*c.pass != 0) == (c.workgroups[0] != 0));
        for (const crowd_binding& each : c.bindings) CHECK((each.buffer != 0 && (each.used || each.written)));
        for (const crowd_hazard& each : c.protects)
            CHECK((each.buffer != 0 && (each.before & c.before) != 0 && (each.after & c.after) != 0));
    }
    CHECK((uploaded == plan.upload_bytes && plan.freed.empty() && plan.bytes <= plan.budget_bytes));
    for (std::uint64_t second = 1; second <= 8; ++second)
        REQUIRE((crowd.plan(plan, second * 1'000'000, sleet) && cpu.run(plan)));
    CHECK((plan.number == 9 && plan.planner != 0 && plan.skinning == cor_skinning));

    const crowd_body& body = *plan.find(who);
    CHECK((&body == plan.bodies.data() && body.avatar.index == 0 && body.avatar.generation != 0));
    CHECK((body.placement == body.previous_placement && !body.moved && !body.redrawn && body.settled));
    const crowd_draw& draw = body.draws[0];
    CHECK((draw.mesh.index == 0 && draw.mesh.generation != 0 && draw.first_wetness != no_wetness));
    CHECK(words{draw.lod, draw.first_vertex, draw.vertex_count, draw.first_index, draw.index_count} ==
          words{0, 0, 4, 0, 6});
    CHECK(close(cpu.positions(draw)[0], {-0.5F, 3, -0.5F}));
    CHECK((cpu.previous_positions(draw)[0] == cpu.positions(draw)[0] && cpu.indices(draw)[1] == 2));
    CHECK((close(cpu.normals(draw)[0], {0, 1, 0}) && cpu.tangents(draw)[0].w == 1 &&
           cpu.wetness(draw)[0].water() > 0));

    const crowd_weather_buffers& in = plan.weather;
    for (const crowd_buffer each :
         {plan.positions, plan.previous_positions, plan.normals, plan.tangents, plan.indices, in.wetness,
          in.state, in.scratch, in.tags, in.motions, in.snow_rules, in.snow_positions, in.snow_normals,
          in.snow_indices, in.snow_draws})
        CHECK(each != 0);
    const crowd_body_weather& own = body.weather;
    CHECK((own.has_map() && own.rain_map == own.map && own.slant == glm::vec2(0) && !own.clipped));
    CHECK(close(to_map_point(own.frame, glm::vec3(0, 3, 0)), {0, 0, 1}));
    CHECK(words{own.first_motion, own.motion_count, own.first_snow_draw, own.snow_draw_count} ==
          words{0, 0, 0, 2});
    CHECK((cpu.shelter(body).grid == own.map.grid && cpu.rain_shelter(body).grid == own.map.grid));
    const crowd_snow_mesh snow = cpu.snow(body, snow_layer::top);
    REQUIRE((!snow.indices.empty() && snow.indices.size() <= own.most_snow_indices));
    CHECK((snow.normals.size() <= own.most_snow_vertices &&
           (own.snow_placement * glm::vec4(snow.positions[0], 1)).y > 2.9F));
    CHECK(cpu.ledger().deposited > 0);
    CHECK((crowd.remove_avatar(who) && crowd.remove_mesh(mesh)));
}

}  // namespace release
