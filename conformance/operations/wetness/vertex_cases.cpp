// The cases of what reads or changes the vertices' words.
#include <rigcoat/shelter/raster.hpp>

#include "characters/scenes/wetness.hpp"
#include "operations/wetness/cases.hpp"
#include "system/generator.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance::wetness_ops {
namespace {

using shelter_ops::vector_pair, shelter_ops::window;
using vertices = std::vector<vector_pair>;
using step_list = std::vector<wetness_step>;

constexpr std::uint32_t top_snow = 1U << 30, buried_snow = 1U << 31;

constexpr std::uint32_t word(std::uint32_t water, std::uint32_t dusting = 0, std::uint32_t cover = 0) {
    return water | dusting << 12 | cover << 24;
}

// Under, on and beside the roof of `under_roof`, whose edge is at u = 0.
constexpr vector_pair sheltered{{0.08F, 0.08F, 1.5F}, {0, 0, 1}}, on_roof{{0.08F, 0.08F, 2}, {0, 0, 1}};
constexpr vector_pair at_edge{{0, 0.08F, 1.5F}, {0, 0, 1}}, on_buried{{0.08F, 0.08F, 1}, {0, 0, 1}};
constexpr vector_pair level{{-1, 0, 1}, {0, 0, 1}}, sloping{{-1, 0, 1}, {0.866F, 0, 0.5F}};
constexpr vector_pair wall{{-1, 0, 1}, {1, 0, 0}}, underside{{-1, 0, 1}, {0, 0, -1}};

/// A roof of 8 × 8 texels 2 m up, over a surface 1 m up, with this much snow on each.
buffers under_roof(const vertices& all, const words& before, const step_list& list, std::uint16_t snow = 0,
                   const floats& slant = {0, 0}) {
    return {{"grid", shelter_grid{128, 0}},
            {"window", window{64, 64, 8, 8}},
            {"state", std::vector<shelter_texel>(64, {24576, snow, 16384, snow})},
            {"slant", slant},
            {"transform", z_up},
            {"vertices", all},
            {"wetness", before},
            {"steps", list}};
}

buffers with(buffers request, const char* name, buffer_value value) {
    request.set(name, std::move(value));
    return request;
}

wetness_step lasting(std::uint32_t ticks, wetness_step step, std::uint32_t sample = 0) {
    step.ticks = ticks;
    step.sample = sample;
    return step;
}

vertices scattered(generator& random, std::size_t count, std::array<double, 3> centre, double spread) {
    vertices all;
    for (std::size_t k = 0; k < count; ++k) {
        const auto along = [&](std::size_t axis) {
            return random.real(centre[axis] - spread, centre[axis] + spread);
        };
        all.push_back(
            {{along(0), along(1), along(2)}, {random.real(-1, 1), random.real(-1, 1), random.real(-0.6, 1)}});
    }
    return all;
}

words any_words(generator& random, std::size_t count) {
    words all(count);
    for (std::uint32_t& each : all) each = random.next();
    return all;
}

/// Any words on a turned, scaled attachment that hangs over the first corner of a rough map, in a wind.
buffers rough(generator& random, shelter_grid grid, const step_list& list, std::size_t count = 90) {
    const auto floor = static_cast<int>(8192 * (grid.level / 4));
    std::vector<shelter_texel> state;
    const auto any = [&](int low, int high) {
        return static_cast<std::uint16_t>(random.below(4) == 0 ? 0 : random.between(low, high));
    };
    for (int k = 0; k < 64; ++k)
        state.push_back(
            {any(floor + 16000, floor + 17200), any(1, 9000), any(floor + 15600, floor + 16400), any(1, 9)});
    constexpr wetness_transform turned{
        {{{2458, 3277, 0, -20100}, {0, 0, -4096, -19900}, {-3277, 2458, 0, 8192}}},
        {{{2458, 3277, 0}, {0, 0, -4096}, {-3277, 2458, 0}}},
        7};
    return {{"grid", grid},
            {"window", window{0, 0, 8, 8}},
            {"state", state},
            {"slant", floats{0.4F, -0.7F}},
            {"transform", turned},
            {"vertices", scattered(random, count, {0, 0, 0}, 5)},
            {"wetness", any_words(random, count)},
            {"steps", list}};
}

std::vector<test_case> worked_ticks() {
    const wetness_step snowing = but(drying, [](wetness_step& s) { s.fall = 8192, s.under_melt = 2048; });
    const wetness_step thawing = but(drying, [](wetness_step& s) { s.melt = 4096, s.under_melt = 8192; });
    const auto gives = [](const words& after) { return buffers{{"wetness", after}}; };
    step_list trickle;
    for (std::uint32_t tick = 250; tick < 262; ++tick)
        trickle.push_back({.ticks = 1, .phase = tick % 256, .level_drying = 64});
    return {
        {"rain-wets-by-exposure",
         {"WETNESS-12", "WETNESS-10", "WETNESS-9"},
         under_roof({level, sloping, wall, underside, sheltered, on_roof, at_edge}, words(7),
                    {lasting(10, raining, 1)}),
         gives({640, 320, 0, 0, word(0, 0, 32), 640, word(320, 0, 16)})},
        {"drizzle-only-damps",
         {"WETNESS-12"},
         under_roof({level, sloping, level}, {0, 0, 4095},
                    {but(lasting(9000, raining), [](wetness_step& s) { s.rain = 8, s.wetting = 512; })}),
         gives({1024, 512, 1024})},
        {"steep-surfaces-dry-first",
         {"WETNESS-12"},
         under_roof({level, sloping, wall, underside}, words(4, 4000), {lasting(100, drying)}),
         gives({3600, 3400, 3200, 3600})},
        {"cover-is-kept-between-maps",
         {"WETNESS-9", "WETNESS-1"},
         under_roof({level, sheltered, level}, {word(100, 0, 32), 100, word(100, 0, 63)}, {raining}),
         gives({word(96, 0, 32), 164, word(96, 0, 63)})},
        {"wind-wets-a-wall",
         {"WETNESS-10"},
         under_roof({wall, level}, words(2), {raining}, 0, {-0.5F, 0}),
         gives({32, 64})},
        {"slow-rates-add-up", {"WETNESS-8"}, under_roof({level}, {100}, trickle), gives({97})},
        {"a-dusting-follows-exposure",
         {"WETNESS-11"},
         under_roof({level, {{-1, 0, 1}, {0.968F, 0, 0.25F}}, wall, sheltered}, words(4),
                    {lasting(500, snowing, 1)}),
         gives({word(0, 4095), word(0, 2048), 0, word(0, 0, 32)})},
        {"a-dusting-melts-under-cover",
         {"WETNESS-11", "WETNESS-12"},
         under_roof({sheltered, wall}, words(2, word(0, 1000)), {lasting(10, snowing, 1)}),
         gives({word(120, 920, 32), word(0, 1000)})},
        {"the-maps-snow-melts-on-its-vertices",
         {"WETNESS-12", "WETNESS-9"},
         under_roof({on_roof, on_buried, sheltered}, words(3), {lasting(10, thawing, 1)}, 500),
         gives({280 | top_snow, word(600, 0, 32) | buried_snow, word(0, 0, 32)})},
        {"a-thaw-wets-dry-vertices",
         {"WETNESS-12"},
         under_roof({level, level}, {top_snow, word(0, 1000)}, {lasting(10, thawing)}),
         gives({280 | top_snow, word(280, 840)})},
        {"a-guess-is-taken-back",
         {"WETNESS-10"},
         under_roof({sheltered, at_edge, level}, words(3, word(1000, 200)), {{.sample = 1, .guessed = 300}}),
         gives({word(700, 0, 32), word(1000, 200, 16), word(1000, 200)})},
        {"soaked-up-to-the-level",
         {"WETNESS-13"},
         under_roof({underside, on_roof, {{-1, 0, 1.001F}, {0, 0, 1}}, {{not_a_number, 0, 0}, {0, 0, 1}}},
                    words(4, word(0, 9)), {{.ticks = 1, .soak = 1, .water_level = 8192}}),
         gives({4095, word(0, 9), word(0, 9), word(0, 9)})},
        {"a-teleport-clears-the-snow",
         {"WETNESS-9", "WETNESS-8"},
         under_roof({level}, {word(7, 8, 9) | top_snow | buried_snow}, {{.clear = 1}}),
         gives({word(7, 0, 9)})},
        {"the-last-step-clears-all", {"WETNESS-8"}, under_roof({level}, {~0U}, {{.clear = 2}}), gives({0})},
        {"nothing-is-due",
         {"WETNESS-8"},
         under_roof({sheltered}, {word(5, 5, 32)}, {{.guessed = 9, .soak = 1, .water_level = 99999}}),
         gives({word(5, 5, 32)})},
    };
}

}  // namespace

std::vector<test_case> unpack_cases() {
    generator random(1802);
    return {{"ends",
             {"WETNESS-1"},
             {{"wetness", words{0, word(4095), word(0, 4095), 0xFF000000}}},
             {{"shares", floats{0, 0, 1, 0, 0, 1, 0, 0}}}},
            {"any-words", {"WETNESS-1"}, {{"wetness", any_words(random, 70)}}}};
}

std::vector<test_case> tick_cases() {
    generator random(1803);
    const wetness_step sleet{3, 254, 1, 0, 700, 90, 5000, 700, 2300, 9000, 0, 2100, 1, 7900};
    const wetness_step thaw{300, 77, 1, 0, 0, 0, 0, 333, 555, 0, 171, 290, 0, 0};
    const wetness_step greatest{~0U, ~0U, ~0U, 0, ~0U, ~0U, ~0U, 1, 3, ~0U, 2, ~0U, 0, 0};
    const vertices awkward{{{0.08F, 0.08F, -31.9F}, {0, 0, 1.99F}}, {{0.08F, 0.08F, -32}, {0, 0, 2}},
                           {{infinite, 0, 0}, {0, 0, 1}},           {{0.08F, 0.08F, 1}, {0, not_a_number, 1}},
                           {{1e-40F, -1e-40F, 15}, {-0.0F, 0, 1}},  {{-15, 15, 1}, {-1.9F, 1.9F, 1.9F}}};
    wetness_transform far_away = z_up, too_large = z_up;
    far_away.rows[2][3] = -262144;
    too_large.rows[1][1] = 4097;
    const buffers plain = under_roof({level}, {0}, {raining});
    std::vector<test_case> all = worked_ticks();
    all.insert(
        all.end(),
        {{"an-attachment-in-sleet",
          {"WETNESS-4", "WETNESS-9", "WETNESS-16"},
          rough(random, {256, 1}, {sleet})},
         {"a-long-thaw",
          {"WETNESS-12", "WETNESS-8", "WETNESS-9"},
          with(rough(random, {256, 1}, {thaw, sleet}), "slant", floats{0, 0})},
         {"a-lowered-floor", {"WETNESS-9"}, rough(random, {256, 9}, {sleet})},
         {"a-step-past-its-limits", {"WETNESS-8"}, rough(random, {256, 1}, {greatest, lasting(1, greatest)})},
         {"awkward-vertices",
          {"WETNESS-4"},
          under_roof(awkward, words(6, word(9, 9, 9) | top_snow), {sleet}, 1, {1.5F, 0})},
         {"out-of-reach",
          {"WETNESS-4", "WETNESS-13"},
          with(under_roof({sheltered, {{0.08F, 0.08F, 0}, {0, 0, 1}}}, words(2), {sleet}), "transform",
               far_away)},
         {"no-vertices", {"WETNESS-16"}, under_roof({}, {}, {raining})},
         {"sizes-differ", {"WETNESS-8"}, with(plain, "wetness", words(2))},
         {"transform-of-zeros", {"WETNESS-3"}, with(plain, "transform", wetness_transform{})},
         {"transform-past-its-limits", {"WETNESS-3"}, with(plain, "transform", too_large)}});
    all.push_back({.name = "many-vertices",
                   .requirements = {"WETNESS-16"},
                   .inputs = rough(random, {256, 1}, {sleet, thaw}, 9000),
                   .generated = true});
    return all;
}

std::vector<test_case> tick_character(const character& who) {
    const posed_surface body = pose_surface(who, node_pose(who));
    const shelter_grid grid{256, value_or_throw(fit_shelter_coverage(body.low, body.high, who.up)).level};
    std::vector<std::uint32_t> scratch(grid.texel_count());
    throw_if_failed(raster_shelter(scratch, grid, {body.positions, body.indices},
                                   value_or_throw(make_shelter_transform(grid, who.up))));
    std::vector<shelter_texel> state;
    for (const std::uint32_t texel : scratch) state.push_back({static_cast<std::uint16_t>(texel >> 16), 900});
    vertices all;
    for (std::size_t i = 0; i < body.positions.size(); ++i) {
        const glm::vec3 p = body.positions[i], n = body.normals[i];
        all.push_back({{p.x, p.y, p.z}, {n.x, n.y, n.z}});
    }
    const step_list day{
        lasting(40, raining, 1),
        but(lasting(90, drying), [](wetness_step& s) { s.fall = 8192, s.soak = 1, s.water_level = 3000; }),
        but(lasting(25, drying), [](wetness_step& s) { s.melt = s.under_melt = 8192; })};
    return {{"model",
             {"WETNESS-16", "WETNESS-12"},
             {{"grid", grid},
              {"window", window{0, 0, 256, 256}},
              {"state", state},
              {"slant", floats{0, 0}},
              {"transform", who.up == up_axis::y ? y_up : z_up},
              {"vertices", all},
              {"wetness", words(all.size())},
              {"steps", day}}}};
}

std::vector<test_case> match_cases() {
    const auto request = [](const vertices& to, const vertices& from) {
        return buffers{{"transform", z_up}, {"vertices", to}, {"old_vertices", from}};
    };
    const auto up_at = [](float u, float h = 0) { return vector_pair{{u, 0, h}, {0, 0, 1}}; };
    const vector_pair below{{0, 0, -0.002F}, {0, 0, -1}};
    generator random(1804);
    const vertices fine = scattered(random, 120, {0, 0, 1}, 0.2),
                   coarse = scattered(random, 50, {0, 0, 1}, 0.2);
    vertices lattice, between;
    for (int k = 0; k < 64; ++k) {
        lattice.push_back(up_at(static_cast<float>(k * 5 % 8) / 8, static_cast<float>(k >> 3) / 8));
        between.push_back(up_at(static_cast<float>(k & 7) / 16, static_cast<float>(k >> 3) / 16));
    }
    return {
        {"the-same-place",
         {"WETNESS-14"},
         request({up_at(1)}, {up_at(0), up_at(1), up_at(3)}),
         {{"sources", words{1, 0, 2}}}},
        {"weights-fall-with-distance",
         {"WETNESS-14"},
         request({up_at(0)}, {up_at(2), up_at(1), up_at(-1)}),
         {{"sources", words{1, 2 | 113U << 24, 0 | 28U << 24}}}},
        {"copies-count-once",
         {"WETNESS-14"},
         request({up_at(0)}, {up_at(1), up_at(1), up_at(-1)}),
         {{"sources", words{0, 2 | 128U << 24, 0}}}},
        {"a-brim-has-two-sides",
         {"WETNESS-14"},
         request({up_at(0), below}, {below, up_at(0.1F), up_at(-0.1F), up_at(0.2F)})},
        {"to-a-finer-mesh", {"WETNESS-14"}, request(fine, coarse)},
        {"to-a-coarser-mesh", {"WETNESS-14"}, request(coarse, fine)},
        {"to-the-same-mesh",
         {"WETNESS-14"},
         request({up_at(0), up_at(1), up_at(3)}, {up_at(0), up_at(1), up_at(3)}),
         {{"sources", words{0, 1, 2, 1, 0, 2, 2, 1, 0}}}},
        {"ties", {"WETNESS-14"}, request(between, lattice)},
        {"unusable",
         {"WETNESS-14", "WETNESS-4"},
         request({up_at(infinite), up_at(2)}, {up_at(1), up_at(not_a_number)})},
        {"nothing-to-match", {"WETNESS-14"}, request({}, {})},
        {"no-old-vertices", {"WETNESS-14"}, request({up_at(0)}, {})},
    };
}

std::vector<test_case> carry_cases() {
    const words old{word(4000, 0, 3) | top_snow, word(0, 1001, 32), word(2000, 4095)};
    generator random(1805);
    words sources = any_words(random, 450);
    for (std::uint32_t& source : sources) source = (source & 0xFF000000) | source % 40;
    return {
        {"blends-three",
         {"WETNESS-15"},
         {{"wetness", old},
          {"sources", words{0, 1 | 64U << 24, 2 | 64U << 24, 1, 0, 0, 2, 1 | 128U << 24, 0}}},
         {{"wetness", words{word(2500, 1274, 3) | top_snow, old[1], word(1000, 2548)}}}},
        {"any-words",
         {"WETNESS-15", "WETNESS-17"},
         {{"wetness", any_words(random, 40)}, {"sources", sources}}},
        {"no-sources", {"WETNESS-17"}, {{"wetness", old}, {"sources", words{}}}},
        {"a-missing-vertex", {"WETNESS-15"}, {{"wetness", old}, {"sources", words{0, 1, 3}}}},
    };
}

}  // namespace rigcoat::conformance::wetness_ops
