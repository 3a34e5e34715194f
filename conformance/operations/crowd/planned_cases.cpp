// Stories that the planner makes.
#include "characters/scenes/crowd.hpp"
#include "operations/crowd/cases.hpp"
#include "operations/crowd/director.hpp"
#include "operations/crowd/planned_story.hpp"

namespace rigcoat::conformance {

void planned_story::read(crowd_buffer from, std::size_t element_bytes, std::size_t first, std::size_t count,
                         bool floats) {
    if (from == 0 || count == 0) return;
    plans_.back().reads.push_back({from, static_cast<std::uint32_t>(element_bytes * first),
                                   static_cast<std::uint32_t>(element_bytes * count), floats ? 1U : 0U});
}

void planned_story::read_weather(const crowd_weather_buffers& from, const crowd_body& body) {
    for (const crowd_draw& draw : body.draws) {
        if (draw.first_wetness != no_wetness) read(from.wetness, 4, draw.first_wetness, draw.vertex_count);
    }
    const crowd_body_weather& own = body.weather;
    for (const shelter_map& map : {own.map, own.rain_map}) {
        // The two rows through the middle of each map.
        const std::size_t size = map.grid.size;
        read(from.state, 8, map.first_texel + size * (size / 2 - 1), 2 * size);
    }
    read(from.snow_draws, 28, own.first_snow_draw, own.snow_draw_count);
    for (std::size_t n = own.first_snow_draw; n < own.first_snow_draw + own.snow_draw_count; ++n) {
        const auto draw = std::span(device_.cells(from.snow_draws)).subspan(7 * n, 7);
        const std::uint32_t indices = draw[0].bits, vertices = indices == 0 ? 0 : draw[5].bits;
        read(from.snow_indices, 4, draw[2].bits, indices);
        for (const crowd_buffer stream : {from.snow_positions, from.snow_normals})
            read(stream, 12, draw[3].bits, vertices);
    }
}

void planned_story::add(const crowd_plan& plan) {
    plans_.push_back(story_plan_of(plan));
    while (plan.weather.snow_draws != 0 && run_ < plans_.size()) (void)device_.run(plans_[run_++]);
    for (const crowd_body& body : plan.bodies) {
        for (const crowd_draw& draw : body.draws) {
            for (const crowd_buffer stream : {plan.positions, plan.previous_positions, plan.normals})
                read(stream, 12, draw.first_vertex, draw.vertex_count, true);
            read(plan.tangents, 16, draw.first_vertex, draw.vertex_count, true);
            if (body.redrawn) read(plan.indices, 4, draw.first_index, draw.index_count);
        }
        read_weather(plan.weather, body);
    }
}

namespace crowd_cases {
namespace {

buffers directed(const story_setting& setting, choices& draw, std::size_t least, std::size_t most) {
    director engine(setting, draw);
    planned_story told;
    crowd_plan plan;
    draw.repeat(least, most, [&] {
        draw.repeat(1, 3, [&] { engine.event(); });
        engine.plan(plan);
        told.add(plan);
    });
    return told.request();
}

story_setting usual_setting(features allowed, up_axis up) {
    choices plainest({});
    story_setting setting =
        random_setting(plainest, allowed == features::cor_bodies, allowed == features::weather);
    setting.options.up = up;
    return setting;
}

std::vector<std::string> planned_requirements() {
    return {"CROWD-4", "CROWD-13", "CROWD-10"};
}

}  // namespace

std::vector<test_case> planned(features allowed) {
    std::vector<test_case> all;
    const auto add = [&](const char* name, const story_setting& setting, std::uint32_t seed) {
        choices draw(seed, 3);
        const std::size_t frames = allowed == features::weather ? 8 : 16;
        all.push_back(
            {name, planned_requirements(), directed(setting, draw, frames, frames), {}, true, true});
    };
    add("planned-comings-and-goings", usual_setting(allowed, up_axis::y), 1);
    story_setting pressed = usual_setting(allowed, up_axis::z);
    pressed.pressure = pressed.late_jobs = pressed.bakes = true;
    add("planned-under-pressure", pressed, 2);
    story_setting bare = usual_setting(allowed, up_axis::y);
    bare.options.tangents = bare.options.motion_vectors = bare.options.snow = false;
    add("planned-with-less", bare, 3);
    return all;
}

std::vector<test_case> planned_for(const character& who, features allowed) {
    auto crowd = make_crowd_planner(usual_setting(allowed, who.up).options);
    const auto expect = [&](status outcome) {
        if (!outcome) throw std::runtime_error(who.name + ": " + outcome.message);
    };
    expect(crowd.error());
    const crowd_avatar wearer = add_wearer(*crowd, who, add_outfit(*crowd, who));
    while (const crowd_job job = crowd->take_job()) (void)job.run();
    planned_story told;
    crowd_plan plan;
    std::uint64_t microseconds = 0;
    for (const named_pose& each : sample_poses(who, 2)) {
        expect(crowd->pose(wearer, crowd_joints(each.nodes), {.pixels = 200}));
        expect(crowd->plan(plan, microseconds += 20000000, {.rain = 0.5F, .snowfall = 1}));
        told.add(plan);
    }
    return {{"planned", planned_requirements(), told.request()}};
}

buffers random_planned(choices& draw, features allowed) {
    return directed(random_setting(draw, allowed == features::cor_bodies, allowed == features::weather), draw,
                    1, allowed == features::weather ? 6 : 12);
}

}  // namespace crowd_cases
}  // namespace rigcoat::conformance
