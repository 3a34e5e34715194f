// The sweeps of the rules and the clock.
#include "operations/snow/sweeps.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

/// SNOW-3's n and greatest rule, for each float.
constexpr std::array option_bits{18, 13, 13, 13, 18, 18, 22, 22, 22, 22, 12, 12, 12, 12, 12, 12};
constexpr std::array greatest_rules{32768,   983,     2048,  8192,  32768,   32768,   1 << 19, 1 << 19,
                                    1 << 19, 1 << 19, 65536, 65536, 1 << 20, 1 << 20, 1 << 24, 1 << 24};

struct option_words {
    std::array<float, 16> numbers;
    std::array<std::uint32_t, 3> degrees;
};

/// An avatar whose velocity often changes by about what SNOW-41 takes for a jump, in changing weather.
struct journey {
    edge_source& random;
    /// It mostly stands or strolls, and its weather lasts.
    bool calm;
    std::uint64_t time = 0;
    std::array<std::int64_t, 3> place{}, velocity{};
    snow_clock_frame frame{};

    std::uint64_t pause() {
        const std::uint64_t to_tick = 62500 - time % 62500;
        if (random.one_in(16)) return 62500 * std::uint64_t{random.one_of({random.wide(), (1U << 24) - 1})};
        if (random.one_in(4)) return random.one_of<std::uint64_t>({0, to_tick - 1, to_tick, random.wide(24)});
        return random.one_of({62500U, 62500U, 125000U, 1000000U, 1000000U, 4000000U});
    }

    void steer(std::uint64_t elapsed) {
        const int jump = elapsed == 4000000 ? 32768 : 65536;
        const std::uint32_t axis = random.below(3), kind = random.below(calm ? 40 : 8);
        if (kind == 0 && !calm) velocity.at(axis) += random.one_of({jump, jump + 1, -jump, -jump - 1});
        if (kind == 1) velocity = {random.within(40000), random.within(40000), random.within(40000)};
        if (kind == 2) velocity = {-velocity[1], -velocity[2], -velocity[0]};
        if (kind == 3 && !calm) velocity.at(axis) = random.within(1 << 21);
        if (kind == 4) velocity.at(axis) += random.within(5000);
        if (kind > 6) velocity = changed(decltype(velocity){}, axis, random.one_of({0, 0, 1024, -1025}));
    }

    float share(int usual) {
        const int any = random.one_of({usual, usual, random.between(0, 256), random.between(0, 256),
                                       random.beside(256), random.beside(0), random.within(1 << 20)});
        return random.one_in(30) ? random.not_finite() : random.rounds_to(any, 8);
    }

    snow_clock_frame next() {
        const std::uint64_t elapsed = pause();
        time = random.one_in(50) ? time - random.one_of({1U, 62500U, random.wide()}) : time + elapsed;
        steer(elapsed);
        for (std::size_t k = 0; k < 3; ++k) {
            place[k] += velocity[k] * static_cast<std::int64_t>(elapsed % (1U << 30)) / 1000000;
            if (std::abs(place[k]) >= 1 << 24) place[k] = 0;
            frame.position[k] = random.rounds_to(static_cast<int>(place[k]), 12);
            if (random.one_in(150))
                frame.position[k] = random.one_of({random.scaled(12, 30), random.not_finite()});
        }
        frame.time_low = static_cast<std::uint32_t>(time);
        frame.time_high = static_cast<std::uint32_t>(time >> 32);
        frame.teleported = random.flag(40);
        if (random.one_in(calm ? 4 : 1)) {
            frame.snowfall = share(256);
            frame.open_sky = calm && !random.one_in(4) ? 1 : share(256);
            frame.thaw = calm && !random.one_in(4) ? 0 : share(0);
            frame.indoors = random.flag(8);
        }
        return frame;
    }
};

std::vector<snow_clock_frame> any_journey(edge_source& random, bool calm, std::size_t count) {
    journey avatar{random, calm};
    avatar.time = std::uint64_t{random.wide()} << random.one_of({0, 16, 32});
    std::vector<snow_clock_frame> frames;
    random.repeat(count, [&](int) { frames.push_back(avatar.next()); });
    return frames;
}

/// A frame a second, at these velocities along x in 4096ths.
std::vector<snow_clock_frame> by_the_second(const std::vector<int>& velocities) {
    std::vector<snow_clock_frame> frames(1);
    for (const int velocity : velocities) {
        frames.push_back(frames.back());
        frames.back().time_low += 1000000;
        frames.back().position[0] += static_cast<float>(velocity) / 4096;
    }
    return frames;
}

}  // namespace

snow_options wide_options(edge_source& random) {
    std::array<int, 16> rules{};
    for (std::size_t k = 0; k < 16; ++k) rules[k] = random.up_to(greatest_rules[k]);
    for (const std::size_t start : {12U, 14U}) {
        if (rules[start] > rules[start + 1]) std::swap(rules[start], rules[start + 1]);
        if (rules[start] == rules[start + 1]) rules[start] = 0, rules[start + 1] = greatest_rules[start];
    }
    option_words made{};
    for (std::size_t k = 0; k < 16; ++k) made.numbers[k] = random.rounds_to(rules[k], option_bits[k]);
    const std::uint32_t end = random.one_of({80U, 1 + random.below(80), 45 + random.below(30)});
    made.degrees = {random.one_of({0U, end - 1, random.below(end), end / 2}), end,
                    random.one_of({1U, 85U, 1 + random.below(85), 1 + random.below(85)})};
    return std::bit_cast<snow_options>(made);
}

buffers rules_request(edge_source& random, std::uint32_t n) {
    auto options = std::bit_cast<option_words>(wide_options(random));
    if (n % 8 == 7) options.numbers.at(random.below(16)) = random.scaled(-24, 13);
    return {{"options", options}};
}

case_list rules_sweep() {
    edge_source random(6101);
    sweep all({"SNOW-3", "SNOW-4"});
    for (std::uint32_t n = 0; n < 40; ++n) {
        auto options = std::bit_cast<option_words>(wide_options(random));
        options.degrees = {n, 80 - n, n < 5 ? 85 - n : n == 5 ? 40 : 1 + random.below(85)};
        // Radii at which a ring is just used, or just not.
        const std::array radii{40, 41, 73, 74, 120, 121, 640, 641};
        if (n < radii.size()) options.numbers[1] = random.rounds_to(radii.at(n), 13);
        all.add("every-angle", {{"options", options}});
    }
    const auto plain = std::bit_cast<option_words>(snow_options{});
    option_words most = plain, least = plain;
    for (std::size_t k = 0; k < 16; ++k) {
        const float half = std::ldexp(0.5F, -option_bits[k]);
        const float limit = std::ldexp(static_cast<float>(greatest_rules[k]), -option_bits[k]);
        const float past = std::max(limit + half, edge_source::step(limit, 1));
        for (const float wrong : {past, -half})
            all.add("past-a-limit",
                    {{"options", option_words{changed(plain.numbers, k, wrong), plain.degrees}}});
        if (k != 12 && k != 14) most.numbers[k] = edge_source::step(past, -1);
        if (k != 13 && k != 15) least.numbers[k] = edge_source::step(-half, -1);
    }
    for (const option_words& options : {most, least}) all.add("rounds-to-the-limits", {{"options", options}});
    for (const std::array<std::uint32_t, 3> degrees : {std::array{30U, 81U, 70U},
                                                       {30, 60, 0},
                                                       {61, 60, 70},
                                                       {0x1001E, 60, 70},
                                                       {30, 0x1003C, 70},
                                                       {30, 60, 0x80000046}})
        all.add("bad-angle", {{"options", option_words{plain.numbers, degrees}}});
    all.add("ramp-rounds-to-nothing", {{"options", snow_options{.shed_speed_full_m_per_s = 4.0001F}}});
    all.add("ramp-falls", {{"options", snow_options{.shed_speed_full_m_per_s = 3}}});
    all.add("ramp-falls", {{"options", snow_options{.shed_acceleration_full_m_per_s2 = 14}}});
    return all.done();
}

case_list motion_sweep() {
    return shelter_ops::motion_sweep_citing("SNOW-9");
}

buffers clock_request(edge_source& random, std::uint32_t n) {
    snow_options options = wide_options(random);
    // Long ramps and a rate that 16 ticks do not fill, so that the speed and the acceleration both show.
    if (n % 2 == 0) {
        options.shed_rate_per_s = n % 8 == 0 ? 15.9F : 0.9F;
        options.shed_speed_start_m_per_s = n % 4 == 0 ? 0.0F : 200.0F;
        options.shed_speed_full_m_per_s = n % 3 == 0 && n % 4 == 0 ? 30.0F : 256.0F;
        options.shed_acceleration_start_m_per_s2 = 0;
        options.shed_acceleration_full_m_per_s2 = n % 4 == 0 ? 4096.0F : 60.0F;
    }
    return {{"options", options}, {"frames", any_journey(random, false, 150)}};
}

case_list clock_sweep() {
    edge_source random(6102);
    sweep all({"SNOW-15", "SNOW-16", "SNOW-17", "SNOW-41"});
    for (std::uint32_t n = 0; n < 24; ++n) all.add("journey", clock_request(random, n));
    // Ramps of a few units show each unit of the speed at a jump's limit, and at its own.
    for (const int speed : {65536, 1 << 20}) {
        const float limit = static_cast<float>(speed) / 4096;
        const snow_options steep{.shed_rate_per_s = 0.5F,
                                 .shed_speed_start_m_per_s = limit - 0x1p-10F,
                                 .shed_speed_full_m_per_s = std::min(limit + 0x1p-10F, 256.0F),
                                 .shed_acceleration_start_m_per_s2 = 0,
                                 .shed_acceleration_full_m_per_s2 = speed == 65536 ? 4096.0F : 0x1p-9F};
        all.add("steep-ramps",
                {{"options", steep},
                 {"frames", by_the_second({speed, speed, 0, 0, speed + 1, speed + 1, speed - 1, speed - 1,
                                           speed + 9, -speed, -speed, 1 - speed})}});
    }
    // Only the slowest rates show the limit on ticks.
    const snow_options slowest{.slide_rate_per_s = 0x1p-12F};
    all.add("longest-step",
            {{"options", slowest},
             {"frames", std::vector<snow_clock_frame>{{0}, {~0U, ~0U}, {62500}, {4096000000U}}}});
    all.add("long-times", {{"options", slowest}, {"frames", sweeps::over_long_times(snow_clock_frame{})}});
    // Each rate times the ticks is a multiple of 2^32. The speed is believed from the second step.
    const snow_options fastest{.fall_rate_m_per_s = 0x1p-6F,
                               .creep_rate_m_per_s = 0x1p-6F,
                               .slide_rate_per_s = 16,
                               .shed_rate_per_s = 16,
                               .shed_speed_start_m_per_s = 0,
                               .shed_speed_full_m_per_s = 0.5F};
    const std::vector<snow_clock_frame> flight{
        {},
        {.time_low = 4096000000U, .position = {4000, 0, 0}},
        {.time_low = 3897032704U, .time_high = 1, .position = {8000, 0, 0}}};
    all.add("products-past-32-bits", {{"options", fastest}, {"frames", flight}});
    return all.done();
}

buffers recall_request(edge_source& random, std::uint32_t n) {
    snow_options options = n % 4 == 0 ? snow_options{} : wide_options(random);
    if (n % 4 == 1) options = {.max_depth_m = options.max_depth_m, .shed_rate_per_s = 0.1F};
    if (n % 4 == 2) options = {.max_depth_m = 0.1249F, .fall_rate_m_per_s = random.real(0, 0.01)};
    const std::vector frames = any_journey(random, true, 100);
    std::vector<std::uint32_t> maps;
    while (maps.size() < frames.size()) {
        maps.insert(maps.end(), random.below(9), 0);
        maps.push_back(random.one_of({1U, 1U, 2U}));
        maps.insert(maps.end(), random.below(4), 1);
    }
    maps.resize(frames.size());
    return {{"options", options}, {"frames", frames}, {"maps", maps}};
}

case_list recall_sweep() {
    edge_source random(6103);
    sweep all({"SNOW-42", "SNOW-43", "SNOW-44"});
    for (std::uint32_t n = 0; n < 32; ++n) all.add("comes-and-goes", recall_request(random, n));
    // A walker that is just too slow to have snow held back, and one that is just fast enough.
    for (const int speed : {1024, 1025}) {
        all.add("strolls", {{"options", snow_options{.max_depth_m = 0.0301F, .fall_rate_m_per_s = 0.02F}},
                            {"frames", by_the_second(std::vector(6, speed))},
                            {"maps", std::vector<std::uint32_t>{0, 0, 2, 1, 0, 1, 1}}});
    }
    // The ends of SNOW-43's search: a runner who sheds 15/16 of each tick's fall, and a thaw that spares only
    // the last gauge.
    std::vector<snow_clock_frame> run;
    for (std::uint32_t tick = 0; tick < 5; ++tick)
        run.push_back({.time_low = 62500 * tick, .position = {0.5F * static_cast<float>(tick), 0, 0}});
    all.add("sheds-nearly-all",
            {{"options",
              snow_options{.max_depth_m = 0x1p-7F, .fall_rate_m_per_s = 0.125F, .shed_rate_per_s = 15}},
             {"frames", run},
             {"maps", std::vector<std::uint32_t>{0, 0, 0, 0, 2}}});
    const std::vector<snow_clock_frame> thaw{{}, {.time_low = 1000000}, {.time_low = 32000000, .indoors = 1}};
    all.add("melts-nearly-all", {{"options", snow_options{.fall_rate_m_per_s = 0.125F}},
                                 {"frames", thaw},
                                 {"maps", std::vector<std::uint32_t>{0, 0, 2}}});
    return all.done();
}

}  // namespace rigcoat::conformance::snow_samples
