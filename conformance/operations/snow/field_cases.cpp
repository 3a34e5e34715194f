// The cases of the rules, the clock, the tick and the depth at a point.
#include <limits>
#include <set>

#include "operations/snow/cases.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();

test_case clock_case(const char* name, const char* requirement, const std::vector<snow_clock_frame>& frames,
                     const std::vector<snow_step>& steps = {}, const snow_options& options = {}) {
    test_case made{name, {requirement}, {{"options", options}, {"frames", frames}}};
    if (!steps.empty()) made.by_hand.set("steps", steps);
    return made;
}

/// A frame a tick at each of these places along x.
std::vector<snow_clock_frame> path(const std::vector<float>& places) {
    std::vector<snow_clock_frame> frames;
    for (const float x : places)
        frames.push_back(
            {.time_low = 62500 * static_cast<std::uint32_t>(frames.size()), .position = {x, 0, 0}});
    return frames;
}

test_case tick_row(const char* name, std::vector<std::string> requirements, const texels& before,
                   const u16s& caps, const snow_step& step, const texels& after,
                   const stored_ledger& ledger) {
    sample s = row_of(before);
    for (std::size_t k = 0; k < caps.size(); ++k) s.support[k].cap = caps[k];
    return {name, std::move(requirements), s.tick_request({step}), {{"state", after}, {"ledger", ledger}}};
}

}  // namespace

std::vector<test_case> rules_cases() {
    const auto with = [](const char* name, const snow_options& options, const char* requirement = "SNOW-3") {
        return test_case{name, {requirement}, {{"options", options}}};
    };
    generator random(605);
    return {
        with("defaults", {}, "SNOW-4"),
        with("largest",
             {0.125F, 0.12F, 0.25F, 1, 0.125F, 0.125F, 0.125F, 0.125F, 0.125F, 0.125F, 16, 16, 255, 256, 4095,
              4096, 79, 80, 85},
             "SNOW-4"),
        with("smallest", {0, 0, -0.0F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x1p-12F, 0, 0x1p-12F, 0, 1, 1}),
        with("rounds-to-nearest", {.max_depth_m = 0.03F, .ledge_m = 0x1p-14F, .fall_rate_m_per_s = 0.001F}),
        with("random", any_options(random), "SNOW-4"),
        with("too-deep", {.max_depth_m = 0.126F}),
        with("negative", {.cling_m = -0.001F}),
        with("nan", {.fall_rate_m_per_s = not_a_number}),
        with("infinite", {.shed_rate_per_s = infinite}),
        with("empty-speed-ramp", {.shed_speed_start_m_per_s = 6}),
        with("empty-acceleration-ramp", {.shed_acceleration_full_m_per_s2 = 15}),
        with("slide-angles-equal", {.slide_start_degrees = 60}),
        with("repose-too-steep", {.repose_degrees = 86}),
    };
}

std::vector<test_case> clock_cases() {
    // By default half a unit creeps in a tick, so an odd tick has 0 and an even one 1.
    constexpr snow_step odd{1, 0, 4, 0, 4, 0, 512, 0}, even{1, 0, 4, 0, 4, 1, 512, 0};
    const auto shedding = [](snow_step step, std::uint32_t k) { return step.shed = k, step; };
    std::vector<test_case> all{
        clock_case("ticks-on-the-boundary", "SNOW-15", {{100}, {62499}, {62500}, {124999}, {125001}},
                   {{}, {}, odd, {}, even}),
        clock_case("long-pause", "SNOW-15", {{0}, {60'000'000}},
                   {{}, {960, 0, 3840, 0, 3840, 480, 65536, 0}}),
        clock_case("years-and-backwards", "SNOW-15",
                   {{0}, {0, 0x7FFFFFFF}, {70000, 0x7FFFFFFF}, {5}, {62500}}),
        clock_case("same-time-is-no-restart", "SNOW-15",
                   {{0}, {62500}, {62500, 0, 1, 1, {0.5F, 0, 0}}, {125000}}, {{}, odd, {}, even}),
        clock_case("teleport", "SNOW-15",
                   {{0}, {62500, 0, 1, 1, {900, 0, 0}, 0, 1}, {125000, 0, 1, 1, {900, 0, 0}}},
                   {{}, {.clear = 1}, even}),
        clock_case("melts-under-cover-while-snowing", "SNOW-16", {{0}, {62500, 0, 1, 0}},
                   {{}, {1, 0, 0, 4, 4, 0, 512, 0}}),
        clock_case("indoors-ignores-the-sky", "SNOW-16", {{0}, {62500, 0, 1, 1, {}, 1}},
                   {{}, {1, 0, 0, 16, 16, 0, 512, 0}}),
        clock_case("thaws-in-the-open", "SNOW-16", {{0}, {.time_low = 62500, .snowfall = 0, .thaw = 0.5F}},
                   {{}, {1, 0, 0, 8, 8, 0, 512, 0}}),
        clock_case("part-cover-is-netted", "SNOW-16", {{0}, {62500, 0, 1, 0.75F}},
                   {{}, {1, 0, 2, 0, 4, 0, 512, 0}}),
        clock_case("light-snow-adds-up", "SNOW-16",
                   {{0}, {62500, 0, 0.1F}, {125000, 0, 0.1F}, {187500, 0, 0.1F}}),
        clock_case("weather-is-clamped", "SNOW-16",
                   {{0}, {62500, 0, 7, infinite}, {125000, 0, -1, 1}, {187500, 0, not_a_number, -2}}),
        clock_case("walking", "SNOW-17", path({0, 0.2F, 0.4F}), {{}, odd, even}),
        // 5 m/s is halfway up the ramp, and the first velocity is no acceleration.
        clock_case("running", "SNOW-17", path({0, -0.3125F, -0.625F}),
                   {{}, shedding(odd, 4096), shedding(even, 4096)}),
        // From +1 to −1 m/s in a tick is 32 m/s², and 8192 × 17 / 25 is 5570.56.
        clock_case("shaking", "SNOW-17", path({0, 0.0625F, 0}), {{}, odd, shedding(even, 5570)}),
        clock_case("origin-shifts-under-a-walker", "SNOW-41", path({0, 0.125F, -255.75F, -255.625F, -255.5F}),
                   {{}, odd, even, odd, even}),
        clock_case("origin-shifts-under-a-runner", "SNOW-41", path({0, 0.3125F, 256.625F}),
                   {{}, shedding(odd, 4096), shedding(even, 4096)}),
        clock_case("origin-shifts-in-a-pause", "SNOW-41", {{0}, {30'000'000, 0, 1, 1, {256, 0, 0}}},
                   {{}, {480, 0, 1920, 0, 1920, 240, 65536, 0}}),
        clock_case("a-runner-is-paused", "SNOW-41",
                   {{0}, {62500, 0, 1, 1, {0.3125F, 0, 0}}, {10'062'500, 0, 1, 1, {0.3125F, 0, 0}}},
                   {{}, shedding(odd, 4096), {160, 0, 640, 0, 640, 80, 65536, 0}}),
        clock_case("a-metre-a-tick-is-believed", "SNOW-41", path({0, 1}), {{}, shedding(odd, 8192)}),
        clock_case("flight-is-borne-out", "SNOW-41", path({0, 3, 6}), {{}, odd, shedding(even, 8192)}),
        clock_case("wild-positions", "SNOW-17", path({0, infinite, -infinite, not_a_number, 4000})),
    };
    generator random(606);
    std::vector<snow_clock_frame> jitter, mixed;
    for (std::uint32_t k = 0; k < 40; ++k) {
        jitter.push_back({k * 6944, 0, 1, 1, {k % 2 == 0 ? 4000.0F : 4000.001F, 0, 0}});
        mixed.push_back({k * 90000 + random.below(90000),
                         3,
                         random.real(0, 1),
                         random.real(0, 1),
                         {random.real(0, 0.4), random.real(0, 0.2), random.real(-0.2, 0)},
                         random.below(8) / 7,
                         random.below(16) / 15,
                         random.real(-1, 1.2)});
    }
    all.push_back(clock_case("jitter-between-ticks", "SNOW-17", jitter));
    all.push_back(clock_case("mixed", "SNOW-15", mixed, {},
                             {.fall_rate_m_per_s = 0.003F, .creep_rate_m_per_s = 0.0001F}));
    return all;
}

std::vector<test_case> tick_cases() {
    const u16s roomy{30000, 30000, 30000};
    std::vector<test_case> all{
        tick_row("deposits-up-to-the-cap", {"SNOW-20", "SNOW-2"}, {{9000, 0}, {9000, 98}, {}},
                 {100, 100, 100}, {.ticks = 1, .deposit = 4}, {{9000, 4}, {9000, 100}, {}}, {6}),
        tick_row("under-melts-while-snowing", {"SNOW-20"}, {{9000, 0, 5000, 10}, {9000, 0, 5000, 3}},
                 {100, 100}, snowing, {{9000, 4, 5000, 6}, {9000, 4, 5000, 0}}, {8, 7}),
        tick_row("melt-stops-at-zero", {"SNOW-20"}, {{9000, 20}, {9000, 3}}, {100, 100},
                 {.ticks = 1, .melt = 16}, {{9000, 4}, {9000, 0}}, {0, 19}),
        tick_row("shed-rounds-up", {"SNOW-21", "SNOW-18"}, {{9000, 1, 5000, 801}}, {100},
                 {.ticks = 1, .shed = 8192}, {{9000, 0, 5000, 700}}, {0, 0, 102}),
        tick_row("shed-everything", {"SNOW-21", "SNOW-18"}, {{9000, 65535}}, {65535},
                 {.ticks = 1, .shed = 0xFFFFFFFF}, {{9000, 0}}, {0, 0, 65535}),
        // The holds are 400, 0 and 3000 + 6144.
        tick_row("clings-then-slides", {"SNOW-22"}, {{9000, 400}, {1000, 400}, {5000, 9144 + 1280}},
                 {100, 0, 3000}, {.ticks = 1, .creep = 1, .slide = 512},
                 {{9000, 399}, {1000, 396}, {5000, 9144 + 1270}}, {0, 0, 0, 15}),
        // The rise of repose is 80 × 703 >> 3 = 7030. In place, the second move would see the first.
        tick_row("repose-reads-old-depths", {"SNOW-19"}, {{9000, 23030}, {9000, 8000}, {9000, 170}}, roomy,
                 {.ticks = 1}, {{9000, 22030}, {9000, 8900}, {9000, 270}}, {}),
        tick_row("repose-counts-the-ground", {"SNOW-19"}, {{9138, 3414}, {9000, 0}, {9139, 9000}}, roomy,
                 {.ticks = 1}, {{9138, 3314}, {9000, 100}, {9139, 9000}}, {}),
        tick_row("teleport-clears-both-slots", {"SNOW-18"}, {{9000, 70, 5000, 30}}, {100}, {1, 1, 4},
                 {{9000, 0, 5000, 0}}, {0, 0, 0, 0, 0, 100}),
        tick_row("no-ticks-no-change", {"SNOW-18"}, {{9000, 30000}, {9000, 0}}, {100, 100}, {0, 0, 4, 4},
                 {{9000, 30000}, {9000, 0}}, {}),
        tick_row("amounts-are-not-per-tick", {"SNOW-18"}, {{9000, 0}}, {100}, {.ticks = 5, .deposit = 20},
                 {{9000, 20}}, {20}),
    };
    sample spike{.window = {254, 0, 2, 2}, .state = {{9000, 0}, {9000, 11529}, {9000, 0}, {9000, 0}}};
    // A diagonal is 113 long and its rise is 9929, so it takes 1600 >> 4 where a side takes 4499 >> 3.
    all.push_back({"repose-diagonal",
                   {"SNOW-19"},
                   spike.tick_request({{.ticks = 1}}),
                   {{"state", texels{{9000, 562}, {9000, 10305}, {9000, 100}, {9000, 562}}}}});
    sample gentle = row_of({{9100, 16}, {9000, 0}, {9130, 65535}, {9000, 65535}});
    gentle.options.repose_degrees = 10;
    all.push_back({"repose-within-limits", {"SNOW-19"}, gentle.tick_request({{.ticks = 1}})});
    const sample coarse{.grid = {128, 1}, .window = {0, 0, 1, 1}, .state = {{9000, 10}}};
    all.push_back({"ledger-counts-volume",
                   {"SNOW-2"},
                   coarse.tick_request({{.ticks = 1, .melt = 3}}),
                   {{"ledger", stored_ledger{0, 48}}}});

    generator random(607);
    const std::vector<std::string> whole{"SNOW-19", "SNOW-20", "SNOW-21", "SNOW-22", "SNOW-2"};
    all.push_back({"hills", whole,
                   hills(random, {}, {117, 60, 19, 14})
                       .tick_request({snowing, snowing, {1, 0, 0, 9, 9, 1, 512, 900}})});
    for (const char* name : {"noise-1", "noise-2", "noise-3"}) {
        const sample s = noise(random, {128, random.below(4)}, {117, 119, 11, 9});
        all.push_back(
            {name, {"SNOW-1", "SNOW-19", "SNOW-22"}, s.tick_request({any_step(random), any_step(random)})});
    }
    return all;
}

namespace {

/// Four texels at these heights over the origin. Of all the points between their centres at the origin's
/// height, it asks about one for each value that a sum of SNOW-27 takes at its threshold or near it.
test_case close_calls(const char* name, const std::array<int, 4>& above) {
    constexpr int width = 320;
    sample four{.grid = {256, 2}, .window = {127, 127, 2, 2}};
    for (std::size_t k = 0; k < 4; ++k)
        four.state.push_back(
            {static_cast<std::uint16_t>(8192 + above.at(k)), static_cast<std::uint16_t>(9000 << k % 3)});
    std::set<std::pair<int, int>> seen;
    std::vector<float> points;
    for (int n = 0; n < 65536; ++n) {
        const int x = n % 256, y = n / 256;
        int share = 0, rise = 0, nearest = 1 << 20;
        for (std::size_t k = 0; k < 4; ++k) {
            const int du = k % 2 == 0 ? x : 256 - x, dv = k < 2 ? y : 256 - y, area = (256 - du) * (256 - dv);
            rise += area * above.at(k);
            if (above.at(k) < width / 2) continue;
            share += area;
            nearest = std::min(nearest, du * du + dv * dv);
        }
        const auto is_new = [&](int sum, int threshold, int within) {
            return std::abs(sum - threshold) <= within && seen.emplace(threshold, sum).second;
        };
        if (!is_new(nearest, 76 * 76, 20) && !is_new(share, 46080, 8) && !is_new(share, 32768, 8) &&
            !is_new(rise, 16384 * width, width))
            continue;
        for (const int along : {x, y}) {
            const int units = (along * width + 255) / 256 - width / 2;
            points.push_back(static_cast<float>(units) / 8192);
        }
        points.push_back(0);
    }
    return {
        .name = name, .requirements = {"SNOW-27"}, .inputs = four.depth_request(points), .generated = true};
}

}  // namespace

std::vector<test_case> depth_cases() {
    constexpr float unit = 0x1p-13F, mid = 40 * unit, mm = 0x1p-18F;
    const sample row = row_of({{16384, 4000, 8192, 500}, {16384, 2000}});
    const sample step{.window = {127, 127, 2, 2},
                      .state = {{16424, 800}, {16300, 800}, {16300, 800}, {16300, 800}}};
    generator random(609);
    const sample rough = hills(random, {128}, {0, 0, 9, 9});
    std::vector<float> points;
    for (int k = 0; k < 90; ++k)
        points.insert(points.end(),
                      {random.real(-1.27, -1.06), random.real(-1.27, -1.06), random.real(1.35, 1.7)});
    sample layers{.grid = {128}, .window = {60, 60, 8, 8}};
    const auto any = [&random](int low, int high) {
        return static_cast<std::uint16_t>(random.between(low, high));
    };
    std::vector<float> between;
    for (int k = 0; k < 64; ++k)
        layers.state.push_back(
            {any(16300, 16700), any(0, 9000), any(16000, 16300), k % 3 == 0 ? any(0, 5000) : any(0, 0)});
    for (int k = 0; k < 200; ++k)
        between.insert(between.end(),
                       {random.real(-0.09, 0.09), random.real(-0.09, 0.09), random.real(0.94, 1.04)});
    return {
        {"blends-between-centres",
         {"SNOW-27"},
         row.depth_request({mid, mid, 1, 60 * unit, mid, 1, 0, mid, 1}),
         {{"depths", std::vector{4000 * mm, 3500 * mm, 2000 * mm}}}},
        {"lowered-floor",
         {"SNOW-27", "SHELTER-2"},
         sample{.grid = {256, 8}, .window = row.window, .state = row.state}.depth_request(
             {mid, mid, -1, mid, mid, 1}),
         {{"depths", std::vector{4000 * mm, 0.0F}}}},
        // The row has risen 1 m and moved a texel along u.
        {"follows-the-body",
         {"SNOW-40", "SHELTER-35"},
         row.depth_request({3 * mid, mid, 2, 3 * mid, mid, 2, mid, mid, 1},
                           {{.back = {65536, 0, 0, -640, 0, 65536, 0, 0, 0, 0, 65536, -65536}}}),
         {{"depths", std::vector{4000 * mm, 0.0F, 0.0F}}}},
        {"picks-the-surface",
         {"SNOW-27", "SNOW-5"},
         row.depth_request({mid, mid, 0, mid, mid, 0.5F, mid, mid, 1 + 218 * unit, mid, mid, 1 + 219 * unit}),
         {{"depths", std::vector{500 * mm, 0.0F, 4000 * mm, 0.0F}}}},
        {"bare-under-a-brim",
         {"SNOW-27"},
         row.depth_request(
             {mid, mid, 1 - 39 * unit, mid, mid, 1 - 40 * unit, mid, mid, 0.99F, mid, mid, 0.98F}),
         {{"depths", std::vector{4000 * mm, 0.0F, 0.0F, 0.0F}}}},
        // The brim has 3/4 of the first point, 5/8 of the second and 1/2 of the last.
        {"bare-from-the-rim-in",
         {"SNOW-27"},
         row.depth_request({20 * unit, mid, 0.99F, 10 * unit, mid, 0.99F, 0, mid, 0.99F}),
         {{"depths", std::vector{0.0F, 0.0F, 2000 * mm}}}},
        // Both layers' surfaces are 100 units apart, so each matches a point on the other.
        {"buried-under-a-brim",
         {"SNOW-27"},
         row_of({{16384, 4000, 16284, 500}})
             .depth_request({mid, mid, 1 - 100 * unit, mid, mid, 1 - 200 * unit}),
         {{"depths", std::vector{500 * mm, 0.0F}}}},
        // On 58 degrees, the uphill texel has 5/8 of the first point and is 48 units above it.
        {"a-slope-is-not-cover",
         {"SNOW-27"},
         row_of({{16304, 800}, {16432, 800}})
             .depth_request({90 * unit, mid, 1, 90 * unit, mid, 1 - 21 * unit}),
         {{"depths", std::vector{800 * mm, 0.0F}}}},
        // The high texel has under 2/3 of each point, but is 68 from the first and 91 from the second.
        {"close-to-a-high-texel",
         {"SNOW-27"},
         step.depth_request({-25 * unit, -25 * unit, 1, -20 * unit, -20 * unit, 1}),
         {{"depths", std::vector{0.0F, 800 * mm}}}},
        {"not-finite",
         {"SNOW-27"},
         row.depth_request({not_a_number, mid, 1, mid, -infinite, 1, mid, mid, infinite, 1e30F, 0, 0}),
         {{"depths", std::vector<float>(4)}}},
        close_calls("close-calls-by-one-texel", {160, -70, -71, -73}),
        close_calls("close-calls-by-two-texels", {170, -70, 170, -70}),
        close_calls("close-calls-on-a-twist", {171, 173, -67, -97}),
        close_calls("close-calls-by-three-texels", {-20, 400, 410, 420}),
        {"hills-in-a-corner", {"SNOW-27"}, rough.depth_request(points)},
        {"close-layers", {"SNOW-27"}, layers.depth_request(between)},
        {"close-layers-tilted",
         {"SNOW-40"},
         layers.depth_request(
             between, {{.back = {65000, 700, -900, 300, -500, 66000, 1100, -999, 4000, -3000, 65100, 77}},
                       {.back = {1 << 30, -1, 12345678, -87654321}}})},
    };
}

}  // namespace rigcoat::conformance::snow_samples
