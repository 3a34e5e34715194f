// The sweeps of every operation of wetness.
#include "operations/shelter/sweeps.hpp"
#include "operations/wetness/cases.hpp"

namespace rigcoat::conformance::wetness_ops {
namespace {

using shelter_ops::rough_map, shelter_ops::vector_pair;
using sweeps::case_list, sweeps::changed, sweeps::edge_source, sweeps::replaced, sweeps::sweep;
using transform_words = std::array<std::int32_t, 22>;

/// WETNESS-2's n, least rule and greatest rule.
constexpr std::array<std::array<int, 3>, 8> option_ranges{{{16, 0, 1 << 19},
                                                           {16, 0, 1 << 19},
                                                           {16, 0, 1 << 19},
                                                           {8, 256, 1 << 14},
                                                           {18, 0, 1 << 15},
                                                           {22, 0, 1 << 19},
                                                           {22, 0, 1 << 19},
                                                           {22, 0, 1 << 19}}};

floats wide_options(edge_source& random) {
    floats options;
    for (const auto& [bits, least, most] : option_ranges)
        options.push_back(random.rounds_to(least + random.up_to(most - least), bits));
    return options;
}

/// Short spells of weather between calm ones, with pauses about as long as `ticks` to dry in.
std::vector<wetness_clock_frame> spells(edge_source& random, const std::vector<std::uint32_t>& ticks) {
    std::uint64_t time = std::uint64_t{random.wide()} << random.one_of({0, 16, 32});
    const auto share = [&](std::uint32_t one_in, float usual) {
        if (!random.one_in(one_in)) return usual;
        const int any =
            random.one_of({256, 1, random.between(0, 256), random.beside(256), random.within(1 << 20)});
        return random.one_in(20) ? random.not_finite() : random.rounds_to(any, 8);
    };
    std::vector<wetness_clock_frame> story;
    random.repeat(240, [&](int n) {
        const std::uint64_t to_tick = 62500 - time % 62500,
                            pause = 62500 * std::uint64_t{random.among(ticks)};
        time += random.one_of<std::uint64_t>({0, to_tick - 1, to_tick, 62500, 62500, pause, pause, pause});
        if (random.one_in(40)) time -= random.one_of({1U, 62500U, random.wide()});
        if (random.one_in(60)) time += std::uint64_t{62500} << random.between(16, 40);
        const std::uint32_t rarely = n % 12 < 4 ? 2 : 40;
        wetness_clock_frame frame{static_cast<std::uint32_t>(time),
                                  static_cast<std::uint32_t>(time >> 32),
                                  share(rarely, 0),
                                  share(rarely, 0),
                                  share(4, 1),
                                  share(2, 0)};
        if (random.one_in(2 * rarely)) {
            const int tide = random.one_of({0, 1, -1, random.within(1 << 30)});
            frame.water_level = random.one_in(8) ? random.not_finite() : random.rounds_to(tide, 13);
            frame.lowest = random.one_in(8) ? random.not_finite() : random.rounds_to(random.beside(tide), 13);
        }
        frame.indoors = random.flag(5);
        frame.teleported = random.flag(20);
        frame.map_drawn = random.flag(n % 12 < 2 ? 12 : 4);
        story.push_back(frame);
    });
    return story;
}

/// Every word has any width, but most rates leave the water and the dusting short of their limits.
wetness_step wide_step(edge_source& random, std::uint32_t n) {
    const bool long_step = n % 6 == 5;
    const std::uint32_t ticks = long_step
                                    ? random.one_of({65535U, 65536U, 65537U, 1U << random.between(17, 31)})
                                    : random.one_of({1U, 1U, 1U, 0U, 1 + random.below(9), 255U, 256U, 300U});
    const auto rate = [&] {
        const std::uint32_t usual = random.below(200000 / std::clamp(ticks, 1U, 30000U));
        return random.one_of(
            {0U, usual, usual, usual, usual, usual, usual, usual, 1U << random.between(19, 31)});
    };
    const auto on = [&](std::uint32_t one_in) { return random.one_in(one_in) ? 0 : 1U << random.below(32); };
    return {ticks,
            random.next(),
            on(3),
            random.flag(8),
            random.one_of({0U, random.below(4096), 1U << random.between(12, 31)}),
            random.one_of({random.below(256), random.below(40), 256U, 257U, 1U << random.between(9, 31)}),
            rate(),
            rate(),
            rate(),
            rate(),
            rate(),
            rate(),
            n % 3 == 0 ? on(8) : 0,
            0};
}

words wide_words(edge_source& random, std::size_t count) {
    words all(count);
    for (std::uint32_t& word : all) {
        const auto field = [&] { return random.one_of({random.below(4096), random.wide(12)}); };
        const std::array parts{field(), field(),
                               random.one_of({0U, 31U, 32U, 33U, random.below(32), random.below(64)}),
                               random.below(4)};
        word = parts[0] | parts[1] << 12 | parts[2] << 24 | parts[3] << 30;
    }
    return all;
}

buffers tick_on(const rough_map& map, const wetness_transform& transform,
                const std::vector<vector_pair>& points, const words& before, const wetness_step& step) {
    return map.with({{"state", map.state},
                     {"slant", map.slant},
                     {"transform", transform},
                     {"vertices", points},
                     {"wetness", before},
                     {"steps", step}});
}

/// Words that are empty, half full or full in each field, under steps that each do little else but one thing.
/// Those are what an early exit would pass over.
void add_plain_words(sweep& all, edge_source& random) {
    const rough_map map(random, {128, 0}, 320, false);
    words before;
    std::vector<vector_pair> points;
    for (std::uint32_t n = 0; n < 432; ++n) {
        const auto share = [n](std::uint32_t every, std::uint32_t full) { return n / every % 3 * full / 2; };
        before.push_back(share(1, 4095) | share(3, 4095) << 12 | share(9, 32) << 24 | n / 27 % 4 << 30);
        points.push_back({{0, 0, n < 216 ? 1.0F : -1.0F},
                          {n / 108 % 2 == 0 ? 0.0F : 1.0F, 0, n / 108 % 2 == 0 ? 1.0F : 0.0F}});
    }
    for (const wetness_step& step : {drying,
                                     raining,
                                     {.ticks = 1, .fall = 8192},
                                     {.ticks = 1, .melt = 4096},
                                     {.ticks = 1, .under_melt = 4096},
                                     but(drying, [](wetness_step& s) { s.soak = 1; }),
                                     {.sample = 1, .guessed = 300},
                                     {.clear = 1}})
        all.add("plain-words", tick_on(map, z_up, points, before, step));
}

void add_tick_limits(sweep& all, edge_source& random) {
    const rough_map map(random, {128, 0}, 320, false);
    // A flood shows which positions are usable.
    const wetness_step flood{.ticks = 1, .soak = 1, .water_level = INT32_MAX};
    const auto add = [&](const char* name, const transform_words& transform,
                         const std::vector<vector_pair>& points, const wetness_step& step) {
        all.add(name, tick_on(map, std::bit_cast<wetness_transform>(transform), points,
                              words(points.size(), 0x123456), step));
    };
    const auto plain = std::bit_cast<transform_words>(z_up);
    for (const int side : {-1, 1}) {
        transform_words shifted = plain, limits{};
        shifted[3] = shifted[7] = shifted[11] = side * (262144 - 131071);
        std::vector<vector_pair> points;
        for (std::size_t k = 0; k < 12; ++k) {
            const std::array units{131070, 131071, -131071, -131072};
            points.push_back(
                {changed(std::array<float, 3>{}, k % 3, random.cut_to(side * units.at(k / 3), 13)), {}});
        }
        add("usable-limits", shifted, points, flood);
        for (const int tide : {131073, 131072, INT32_MAX})
            add("water-level", shifted, points, {.ticks = 1, .soak = 1, .water_level = side * tide});
        for (std::size_t k = 0; k < 22; ++k) {
            limits[k] = side * (k == 21 ? 64 : k >= 12 ? 8192 : k % 4 == 3 ? 1 << 27 : 4096);
            add("transform-past-a-limit", changed(plain, k, limits[k] + side), {{}}, flood);
        }
        // With a factor of 1, the point is in range on both sides of the position's limit.
        for (std::size_t k = 0; k < 3; ++k) {
            const auto along = [&](int past) {
                return vector_pair{changed(std::array<float, 3>{}, k,
                                           edge_source::step(0x1p15F * static_cast<float>(side), past)),
                                   {}};
            };
            add("far-position", changed(plain, 5 * k, 1), {along(-1), along(0)}, flood);
        }
        add("transform-at-its-limits", limits, map.surface_points(random, 9), raining);
    }
    add("transform-past-a-limit", changed(plain, 1, INT32_MIN), {{}}, flood);
    for (std::size_t k = 0; k < 22; ++k)
        add("transform-past-a-limit", changed(plain, k, plain[k] ^ 1 << 28), {{}}, flood);
    for (const std::size_t k : {0U, 20U, 21U})
        add("transform-of-one-word", changed(transform_words{}, k, 1), {{}}, flood);
    for (const std::uint32_t clear : {3U, 0x100U, 0x10001U, 0x80000000U})
        add("clears-all", plain, {{}}, {.clear = clear});
    // Each of the words that make a step due, alone: only ticks let it soak.
    for (const std::size_t word : {0U, 2U, 3U}) {
        const auto idle = std::bit_cast<std::array<std::uint32_t, 14>>(wetness_step{.soak = 1});
        add("flood-needs-a-tick", plain, {{}}, std::bit_cast<wetness_step>(changed(idle, word, 1U)));
    }
    const buffers wrong = tick_on(map, {}, {{}, {}}, words(1), flood);
    all.add("errors-in-order", wrong);

    // Sums at a tie of WETNESS-4's rounding and one below it, which only the first lifts out of the flood.
    add("beside-a-tie", {0, 0, 0, 0, 0, 0, 0, 0, 2048, 2047, 0, 0}, {{{1, 0, 0}, {}}, {{0, 1, 0}, {}}},
        {.ticks = 1, .soak = 1});
    // One texel weighs 32 x 32, which is a tie of WETNESS-9's rounding, and then 31 x 33.
    rough_map post = map;
    post.grid = {128, 3};
    post.shown = {64, 64, 1, 1};
    post.state = {{60000}};
    const auto at_share = [](float share) { return (5 * share - 640) / 8192; };
    all.add(
        "beside-a-tie",
        tick_on(post, z_up, {{{at_share(32), at_share(32), 0}, {}}, {{at_share(31), at_share(33), 0}, {}}},
                words(2), {.sample = 1}));

    // The wind makes the vertex face the rain by more than 4096, which would add a unit.
    const wetness_step downpour{.ticks = 1, .rain = 256, .wetting = 0xF00FF};
    all.add("facing-is-limited",
            replaced(tick_on(map, z_up, {{{}, {-0.5F, 0, 1}}}, {0}, downpour), "slant", floats{1, 0}));

    // Only a glancing exposure, or nearly all of it, shows each unit of the greatest rates.
    std::vector<vector_pair> glancing;
    for (int k = 0; k < 96; ++k)
        glancing.push_back(
            {{9, 9, 9}, {0, 0, random.cut_to(random.one_of({k, 4096 - k, random.between(0, 4096)}), 12)}});
    for (std::size_t k = 0; k < 12; ++k) {
        const std::array<std::uint32_t, 14> step{1, k < 6 ? 0U : 255U, 0, 0, 0, k % 6 == 0 ? 256U : 0U};
        all.add("greatest-rate",
                tick_on(map, z_up, glancing, wide_words(random, glancing.size()),
                        std::bit_cast<wetness_step>(changed(step, 6 + k % 6, k < 6 ? 1U << 20 : ~0U))));
    }
}

/// On a coarse lattice, with normals at the roundings of a key, so that distances tie and dot products are 0.
std::vector<vector_pair> on_lattice(edge_source& random, std::size_t count, int pitch) {
    std::vector<vector_pair> all;
    random.repeat(count, [&](int) {
        vector_pair& vertex = all.emplace_back();
        for (float& x : vertex.a) x = random.cut_to(pitch * random.between(-2, 2), 13);
        for (float& x : vertex.b)
            x = random.cut_to(random.one_of({0, 15, -15, 16, -16, random.within(4200)}), 12);
        if (random.one_in(3)) vertex.b = {0, 0, random.one_of({0.0F, 0x1p-8F, -0x1p-8F})};
        if (random.one_in(40)) vertex.a[1] = random.at_limit(16);
    });
    return all;
}

buffers carried_from(edge_source& random, std::uint32_t count) {
    words sources;
    random.repeat(500, [&](int) {
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t weight = random.one_of({0U, 1U, 127U, 128U, 129U, random.below(256)});
            sources.push_back(weight << 24 | (count - 1 - random.below(count)));
        }
    });
    return {{"wetness", wide_words(random, count)}, {"sources", sources}};
}

}  // namespace

buffers unpack_request(edge_source& random, std::uint32_t /*n*/) {
    return {{"wetness", wide_words(random, random.size(300))}};
}

case_list unpack_sweep() {
    words all;
    for (std::uint32_t k = 0; k < 4096; ++k) all.push_back(k | (k * 1237 + 5) << 12);
    sweep out({"WETNESS-1"});
    out.add("every-value", {{"wetness", all}});
    return out.done();
}

buffers rules_request(edge_source& random, std::uint32_t n) {
    floats options = wide_options(random);
    if (n % 8 == 7) options.at(random.below(8)) = random.scaled(-24, 7);
    return {{"options", options}};
}

case_list rules_sweep() {
    edge_source random(1811);
    sweep all({"WETNESS-2"});
    for (std::uint32_t n = 0; n < 8; ++n) all.add("any-width", rules_request(random, n));
    floats lowest, highest;
    for (const auto& [bits, least, most] : option_ranges) {
        const float below = std::ldexp(static_cast<float>(least) - 0.5F, -bits);
        lowest.push_back(least == 0 ? edge_source::step(below, -1) : below);
        highest.push_back(edge_source::step(std::ldexp(static_cast<float>(most) + 0.5F, -bits), -1));
    }
    for (const floats& options : {lowest, highest}) {
        all.add("rounds-to-the-limits", {{"options", options}});
        for (std::size_t k = 0; k < 8; ++k) {
            const int outwards = options == lowest && k == 3 ? -1 : 1;
            all.add("past-a-limit",
                    {{"options", changed(options, k, edge_source::step(options[k], outwards))}});
        }
    }
    return all.done();
}

buffers transform_request(edge_source& random, std::uint32_t n) {
    const int exponent = n % 3 == 0 ? random.between(-3, 3) : random.between(-90, 52);
    return {{"up", n % 2}, {"placement", sweeps::any_placement(random, exponent, n % 24 == 23 ? 5 : 4)}};
}

case_list transform_sweep() {
    using sweeps::scaled_by;
    edge_source random(1812);
    sweep all({"WETNESS-3"});
    const auto add = [&all](const char* name, const std::array<float, 12>& placement, std::uint32_t up = 1) {
        all.add(name, {{"up", up}, {"placement", placement}});
    };
    for (std::uint32_t n = 0; n < 24; ++n) all.add("placed", transform_request(random, n));
    for (const int past : {0, 1}) {
        for (const float scale : {0x1p-77F, 0x1p-76F, -1.0F, 0x1p51F})
            add("shift-limit", scaled_by(edge_source::step(scale, past)));
        for (const std::size_t place : {3U, 7U, 11U})
            add("offset-limit",
                changed(scaled_by(1), place, edge_source::step(place == 7 ? 0x1p14F : -0x1p14F, past)));
    }
    for (std::size_t k = 0; k < 12; ++k) {
        add("one-large-entry", changed(scaled_by(1), k, -27.7F));
        add("entry-not-finite", changed(scaled_by(k == 0 ? 1e30F : 1), k, random.not_finite()));
    }
    for (const std::size_t k : {0U, 5U, 10U}) add("flattened", changed(scaled_by(-3), k, 0.0F), 0);
    add("drawn-to-a-line", changed(scaled_by(0), 1, 2.0F));
    const std::vector plain = sweeps::nearly_plain_placements();
    for (std::size_t k = 0; k < 24; k += 4) add("nearly-plain", plain[k + k / 4 % 2]);
    return all.done();
}

buffers clock_request(edge_source& random, std::uint32_t /*n*/) {
    const floats options = wide_options(random);
    return {{"options", options}, {"frames", spells(random, {2, 9, 300, 65535, 65536, 65537})}};
}

case_list clock_sweep() {
    edge_source random(1813);
    sweep all({"WETNESS-7", "WETNESS-5", "WETNESS-6"});
    for (std::uint32_t n = 0; n < 16; ++n) all.add("any-rules", clock_request(random, n));
    // With nothing to melt it, the snow outlasts the water, and the clock is not yet dry.
    const std::vector<wetness_clock_frame> frost{
        {.snowfall = 1}, {.time_low = 200000000}, {.time_low = 201000000, .thaw = 1}};
    all.add("snow-outlasts-water",
            {{"options", wetness_request_options{.cover_melt_rate_m_per_s = 0}}, {"frames", frost}});
    // Water and snow go by one unit a tick, so a pause can leave exactly 1 or 0 of either.
    for (const std::uint32_t depth : {0U, 1023U, 1024U, 1100U}) {
        const floats options{0x1p-8F,
                             0x1p-8F,
                             depth == 0 ? 0x1p-8F : 0x1p-7F,
                             1,
                             static_cast<float>(depth) * 0x1p-18F,
                             0x1p-17F,
                             0x1p-15F,
                             0x1p-15F};
        const std::uint32_t lasts = std::max(4 * depth, 4095U);
        all.add("a-unit-a-tick",
                {{"options", options}, {"frames", spells(random, {1, 4093, 4094, 4095, lasts - 1})}});
        std::vector<wetness_clock_frame> story{{.snowfall = 1}};
        for (const std::uint32_t tick :
             {lasts - 1, lasts, lasts + 1, lasts + 4094, lasts + 4095, lasts + 4096})
            story.push_back({.time_low = 62500 * tick, .open_sky = 0});
        all.add("the-last-unit", {{"options", options}, {"frames", story}});
    }
    all.add("long-times", {{"options", wetness_request_options{}},
                           {"frames", sweeps::over_long_times(wetness_clock_frame{.rain = 1})}});
    return all.done();
}

/// Vertices over a map at about the heights of its surfaces. Half of the transforms are a mere shift, which
/// keeps each point at its threshold.
buffers tick_request(edge_source& random, std::uint32_t n) {
    const shelter_grid grid = shelter_ops::nth_grid(n);
    const int width = shelter_ops::width_in(grid);
    rough_map map(random, grid, 2 * width, n % 5 == 1);
    const glm::ivec3 middle = map.surface_point(random)[0];
    wetness_transform transform = z_up;
    transform.fraction_bits = random.one_of({13, -64, 64, random.between(-64, 64)});
    // A float holds a point to a unit as far as 2^24. Beyond that, only a rough one reaches the map.
    const int reach = random.one_of({60000, 1 << 23, 1 << 25});
    const glm::ivec3 start{random.within(reach), random.within(reach), random.within(reach)};
    for (std::size_t r = 0; r < 3; ++r) {
        auto& row = transform.rows.at(r);
        if (n % 4 == 2) row = {random.within(4096), random.within(4096), random.within(4096)};
        if (n % 4 >= 2)
            transform.normal_rows.at(r) = {random.within(8192), random.within(8192), random.within(8192)};
        const auto times = [&row](std::size_t k, int x) { return std::int64_t{row.at(k)} * x; };
        const std::int64_t reached = (times(0, start.x) + times(1, start.y) + times(2, start.z)) >> 12;
        row[3] = middle[static_cast<glm::length_t>(r)] - static_cast<int>(reached);
    }
    std::vector<vector_pair> points = map.surface_points(random, 90);
    wetness_step step = wide_step(random, n);
    step.water_level = random.among(map.heights) - shelter_ops::origin_in(grid);
    for (std::size_t k = 0; k < points.size(); ++k) {
        glm::ivec3 point = map.surface_point(random)[0];
        if (k % 2 == 0) point.z = random.beside(random.among(map.heights)) - shelter_ops::origin_in(grid);
        for (glm::length_t c = 0; c < 3; ++c) {
            points[k].a.at(static_cast<std::size_t>(c)) =
                random.cut_to(point[c] - middle[c] + start[c], transform.fraction_bits);
        }
    }
    if (n % 20 == 8) map.slant = {0.5F, n % 40 == 8 ? 2.0F : -0x1.FFFFFEp0F};
    return tick_on(map, transform, points, wide_words(random, points.size()), step);
}

case_list tick_sweep() {
    edge_source random(1814);
    sweep all(
        {"WETNESS-8", "WETNESS-4", "WETNESS-9", "WETNESS-10", "WETNESS-11", "WETNESS-12", "WETNESS-13"});
    for (std::uint32_t n = 0; n < 56; ++n) all.add("ledges", tick_request(random, n));
    add_tick_limits(all, random);
    const rough_map map(random, {128, 0}, 320, false);
    std::vector<vector_pair> many(65536);
    for (const vector_pair& vertex : map.surface_points(random, 40)) many.push_back(vertex);
    all.add("count-past-16-bits", tick_on(map, z_up, many, words(many.size(), 0x123456), raining));
    add_plain_words(all, random);
    for (std::uint32_t n = 0; n < 4; ++n) {
        const rough_map wide = rough_map::spanning(random, n);
        all.add("border-to-border",
                tick_on(wide, z_up, wide.surface_points(random, 200), words(200),
                        but(raining, [](wetness_step& s) { s.ticks = 50, s.sample = 1; })));
    }
    // Each word of the step in turn has nothing but its top bit.
    const std::vector points = map.surface_points(random, 60);
    const words before = wide_words(random, points.size());
    for (std::size_t word = 0; word < 14; ++word) {
        const std::array<std::uint32_t, 14> step{1, 0, 1, 0, 5, 9, 300, 300, 300, 300, 300, 300, 0, 0};
        all.add("top-bit", tick_on(map, z_up, points, before,
                                   std::bit_cast<wetness_step>(changed(step, word, 1U << 31))));
    }
    // Rates so slow that the last tick still shows.
    for (const std::uint32_t ticks : {65535U, 65536U, 66000U}) {
        const std::array<std::uint32_t, 14> step{ticks, 0, 0, 0, 0, 0, 0, 3, 5, 0, 2, 1, 0, 0};
        all.add("slow-for-the-longest-step",
                tick_on(map, z_up, points, before, std::bit_cast<wetness_step>(step)));
    }
    return all.done();
}

buffers match_request(edge_source& random, std::uint32_t n) {
    // Two steps of 1024 are as far as an opposed normal.
    const int pitch = std::array{0, 1, 30, 1024, 2048, 65000}.at(n % 6);
    const std::size_t count = std::array{1U, 2U, 5U, 40U, 300U}.at(n % 5);
    wetness_transform transform = count == 5 ? y_up : z_up;
    transform.rows[0][3] = random.within(100000);
    return {{"transform", transform},
            {"vertices", on_lattice(random, count == 300 ? 12 : 40, pitch)},
            {"old_vertices", on_lattice(random, count, pitch)}};
}

case_list match_sweep() {
    edge_source random(1815);
    sweep all({"WETNESS-14"});
    for (std::uint32_t n = 0; n < 30; ++n) all.add("lattice", match_request(random, n));
    std::vector<vector_pair> many(65600);
    for (const vector_pair& vertex : on_lattice(random, 20, 300)) many.push_back(vertex);
    all.add("numbers-past-16-bits",
            {{"transform", z_up}, {"vertices", on_lattice(random, 9, 300)}, {"old_vertices", many}});
    return all.done();
}

buffers carry_request(edge_source& random, std::uint32_t /*n*/) {
    return carried_from(random, random.size(300));
}

case_list carry_sweep() {
    edge_source random(1816);
    sweep all({"WETNESS-15", "WETNESS-17"});
    for (const std::uint32_t count : {300U, 70000U}) all.add("any-width", carried_from(random, count));
    for (std::size_t k = 0; k < 3; ++k) {
        for (const std::uint32_t missing : {2U, 0x10000U, 0x800000U})
            all.add("missing-vertex",
                    {{"wetness", words(2)}, {"sources", changed(words(6), 3 + k, missing)}});
    }
    words sources(std::size_t{3} * 65600);
    for (std::size_t k = 0; k < sources.size(); k += 3) sources[k] = static_cast<std::uint32_t>(k % 7);
    all.add("count-past-16-bits", {{"wetness", wide_words(random, 7)}, {"sources", sources}});
    // Every three of some words whose fields are empty or full.
    words triples;
    for (std::uint32_t n = 0; n < 125; ++n)
        triples.insert(triples.end(), {n % 5, n / 5 % 5 | 70U << 24, n / 25 | 40U << 24});
    all.add("plain-words",
            {{"wetness", words{0, 0xFFF, 0xFFF000, 0xFFFFFF, 0xE0000000}}, {"sources", triples}});
    return all.done();
}

}  // namespace rigcoat::conformance::wetness_ops
