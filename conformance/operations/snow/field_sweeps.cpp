// The sweeps of what changes a field.
#include "operations/snow/terraces.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

/// Every word has any width, but most amounts leave some snow.
snow_step wide_step(edge_source& random) {
    const auto amount = [&](std::uint32_t bits) {
        return random.one_of({0U, random.wide(bits), random.wide(bits), random.wide(bits), random.wide(bits),
                              random.wide(17), random.wide()});
    };
    return {random.one_of({1U, 1U << random.below(32)}),
            0,
            amount(15),
            amount(10),
            amount(10),
            amount(12),
            amount(16),
            amount(14)};
}

/// Shifts by ties of SNOW-10's three roundings. Objects differ in one bit, or are a tag beyond the list.
std::vector<snow_motion> shifts_at_ties(edge_source& random, int width, std::uint32_t count, int texels) {
    const std::uint32_t object = random.one_of({0U, count, random.next()});
    std::vector<snow_motion> motions(count);
    for (snow_motion& motion : motions) {
        motion.object = random.one_in(3) ? object ^ 1U << random.below(32) : object;
        const bool turns = random.one_in(3);
        for (std::size_t k = 0; k < 12; ++k) {
            const int fine =
                random.one_of({0, 128 * random.between(-3, 3), random.beside(128), random.beside(-128),
                               random.between(-400, 400), random.within(256 * texels)});
            const int along = (2 * fine + random.between(-1, 1)) * width / 64;
            motion.rows[k] += k == 11      ? random.one_of({0, 0, 3, 4, -4, -3, 8, -8})
                              : k % 4 == 3 ? along
                              : turns      ? random.within(700)
                                           : 0;
        }
        if (random.one_in(6)) motion.rows[7] ^= 1 << random.between(19, 30);
    }
    return motions;
}

/// The nth rebase, with so many motions.
buffers rebase_with(edge_source& random, std::uint32_t n, std::uint32_t count) {
    terraces ground(random, n, 12, 10);
    sample& s = ground.fill(n % 2 == 0 ? 2 : 8, 14, count + 1);
    const auto match = static_cast<int>(ground.rules.match_height);
    for (const shelter_texel& texel : s.state) {
        const int stray = random.one_of({0, 0, 0, 0, 0, 0, 1, -1, match, match + 1, -match, -match - 1});
        const int height = random.one_in(12) ? 0 : in_16_bits(std::max<int>(texel.height, 1) + stray);
        s.raster.push_back(static_cast<std::uint32_t>(height) << 16 | random.alias(count + 1, 16));
    }
    s.motions = shifts_at_ties(random, ground.width, count, std::max(s.window.width, s.window.height));
    // One tag gathers all its snow on the first texel, which is more than 16 bits hold.
    if (n % 8 == 4 && count != 0) {
        const auto centre = [&](int texel) {
            return 4 * ground.width * (2 * texel + 3 - static_cast<int>(s.grid.size));
        };
        s.motions[0].rows = {0, 0, 0, centre(s.window.i), 0, 0, 0, centre(s.window.j), 0, 0, 65536, 0};
        s.options.max_depth_m = 0.125F;
    }
    const snow_step step = n % 3 == 1 ? wide_step(random) : snow_step{.clear = n % 36 == 5 ? 0x10000U : 0U};
    return s.rebase_request(step);
}

/// Lone texels whose old and new objects differ in one bit: each of a listed object's 32, and then each of
/// the 15 highest of a tag beyond the list. Only the last texel keeps its object, and so its snow.
sample objects_a_bit_apart() {
    sample s{.grid = {128, 0}, .window = {5, 6, 96, 1}, .state = texels(96)};
    s.raster.resize(96);
    s.motions.assign(34, {.object = 0x5A5A5A5A});
    for (std::uint32_t k = 0; k < 48; ++k) {
        const std::size_t at = std::size_t{2} * k;
        const bool listed = k < 32 || k == 47;
        if (k < 32) s.motions[k + 1].object ^= 1U << k;
        s.state[at] = {9000, 700};
        s.support[at].tag = listed ? 0 : 0xFFFF;
        s.raster[at] = 9000U << 16 | (listed ? std::min(k + 1, 33U) : 0xFFFFU ^ 1U << (k - 31));
    }
    return s;
}

}  // namespace

buffers cap_request(edge_source& random, std::uint32_t n) {
    return terraces(random, n, 19, 11).fill().cap_request();
}

case_list cap_sweep() {
    edge_source random(6201);
    sweep all({"SNOW-6", "SNOW-7", "SNOW-8"});
    for (std::uint32_t n = 0; n < 22; ++n) all.add("terraces", cap_request(random, n));
    // Level ground with a few pits, each as deep as is just within reach of some ring, or just not.
    for (std::uint32_t n = 0; n < 12; ++n) {
        terraces ground(random, n % 3 == 2 ? 1 : 0, 52, 40);
        sample& s = ground.made;
        const auto radius = static_cast<float>(n < 2 ? 983 : random.beside(80 * random.between(1, 9) + 40));
        s.options.edge_radius_m = radius / 8192;
        s.options.max_depth_m = random.real(0.01, 0.125);
        const int base = n == 3 ? 500 : random.between(20000, 65535);
        s.state.assign(s.window.count(), {in_16_bits(base)});
        for (int pit = 0; pit < 6; ++pit) {
            const glm::ivec2 offset = ground.width * glm::ivec2{random.between(1, 6), random.between(0, 4)};
            const auto reach =
                ground.rules.reach(snow_oracle::root(offset.x * offset.x + offset.y * offset.y));
            const std::uint16_t height = pit == 0 ? 0 : in_16_bits(base - reach - pit % 2, 1);
            s.state[random.below(static_cast<std::uint32_t>(s.state.size()))].height = height;
        }
        all.add("pits", s.cap_request());
    }
    return all.done();
}

buffers rebase_request(edge_source& random, std::uint32_t n) {
    return rebase_with(random, n, n % 33 == 6 ? 300 : n % 33 == 7 ? 0 : 4);
}

case_list rebase_sweep() {
    edge_source random(6202);
    sweep all({"SNOW-10", "SNOW-11", "SNOW-12", "SNOW-13", "SNOW-14", "SNOW-2", "SNOW-28"});
    for (std::uint32_t n = 0; n < 33; ++n) all.add("terraces", rebase_request(random, n));
    // A lid over everything buries the snow, which keeps where it went and how high.
    for (std::uint32_t n = 0; n < 6; ++n) {
        sample s{.grid = nth_grid(2 * n + 1), .window = {20, 100, 9, 9}};
        for (std::size_t k = 0; k < s.window.count(); ++k)
            s.state.push_back({in_16_bits(random.between(40000, 40500)), random.wide16()});
        s.support.resize(s.state.size());
        s.raster.assign(s.state.size(), 0xFFFF0001);
        s.motions = {{shelter_ops::nth_shear(random, n, middle_of(s, 40000), {0, 0, -20000}).forward}};
        all.add("sheared", s.rebase_request());
    }
    // The snow is one unit over the origin, so an entry is its whole shift: a tie of SNOW-10, or one below.
    for (const int below : {0, 1}) {
        for (const int side : {-1, 1}) {
            sample pair{.grid = {128, 0},
                        .window = {5, 6, 3, 1},
                        .state = {{}, {8193, 9000, 8193, 77}, {}},
                        .raster = {8193U << 16, 8193U << 16, 8193U << 16}};
            pair.support[1].under_tag = 1;
            pair.motions = {{{65536, 0, side * (128 * 160 - below), 0, 0, 65536, 0, 0, 0, 0, 65536, 0}},
                            {{65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 65536 + side * (32768 - below), -80}, 1}};
            all.add("beside-a-tie", pair.rebase_request());
        }
    }
    // Each word of the step in turn has nothing but a high bit.
    for (std::size_t word = 0; word < 8; ++word) {
        const sample pair{.grid = {128, 0},
                          .window = {5, 6, 3, 1},
                          .state = {{9000, 16000, 100, 900}, {}, {9000, 7}},
                          .raster = {9000U << 16, 0, 9000U << 16}};
        const std::array<std::uint32_t, 8> step{1, 0, 1, 1, 1, 1, 1, 1};
        all.add("high-bits", pair.rebase_request(std::bit_cast<snow_step>(changed(step, word, 1U << 24))));
    }
    sample whole = islands(random, {128, 0});
    whole.motions = shifts_at_ties(random, 160, 4, 2);
    all.add("islands", whole.rebase_request(snowing));
    all.add("objects-a-bit-apart", objects_a_bit_apart().rebase_request());
    all.add("many-motions", rebase_with(random, 3, shelter_ops::many_motions));
    return all.done();
}

buffers tick_request(edge_source& random, std::uint32_t n) {
    const sample s = terraces(random, n, 12, 10).fill();
    std::vector steps{wide_step(random)};
    if (n % 4 == 0) steps.insert(steps.begin(), {.ticks = 1});
    if (n % 16 == 1) steps.push_back({.ticks = n / 16 % 2, .clear = 1U << (n - 2) % 32});
    return s.tick_request(steps);
}

case_list tick_sweep() {
    edge_source random(6203);
    sweep all({"SNOW-19", "SNOW-18", "SNOW-20", "SNOW-21", "SNOW-22", "SNOW-2"});
    for (std::uint32_t n = 0; n < 33; ++n) all.add("terraces", tick_request(random, n));
    // The widest texels, full to the brim, pass 2^32 in each entry.
    sample brimming{
        .grid = {128, 3}, .window = {52, 52, 24, 24}, .state = texels(576, {9000, 65535, 99, 65535})};
    for (snow_support& each : brimming.support) each.cap = 65535;
    const snow_step refill{.ticks = 1, .deposit = 65536};
    all.add("ledger-wraps", brimming.tick_request({{.ticks = 1, .melt = 65535, .under_melt = 65534},
                                                   refill,
                                                   {.ticks = 1, .shed = 65535},
                                                   refill,
                                                   {.clear = 1}}));
    for (const std::uint32_t share : {65535U, 65536U, 65537U}) {
        const sample row = row_of({{9000, 65535, 1, 65535}, {}, {9000, 1, 1, 1}, {}, {0, 32768, 0, 65534}});
        all.add("whole-shares",
                row.tick_request({{.ticks = 1, .slide = share}, {.ticks = 1, .shed = share}}));
    }
    return all.done();
}

buffers resample_request(edge_source& random, std::uint32_t n) {
    terraces ground(random, n, 18, 17);
    sample& s = ground.made;
    shelter_grid to = nth_grid(n / 8 * 2 + n);
    to = {random.one_of({128U, 256U}), to.level % 4 + (n % 2 == 0 ? s.grid.level : to.level) / 4 * 4};
    const int width = width_in(to), rise = origin_in(to) - origin_in(s.grid);
    // The old window is centred if the new map is narrower, and the new one is round where it falls.
    const auto cover = [&](int& first, int count, int& new_first, int& new_count) {
        const int half = static_cast<int>(s.grid.size / 2), size = static_cast<int>(to.size);
        if (size * width < 2 * half * ground.width) first = half - count / 2;
        const int middle = (first + count / 2 - half) * ground.width / width + size / 2;
        new_count = std::min(count * ground.width / width + 4, count > 100 ? size : 20);
        new_first = std::clamp(middle - new_count / 2, 0, size - new_count);
    };
    snow_window area;
    cover(s.window.i, s.window.width, area.i, area.width);
    cover(s.window.j, s.window.height, area.j, area.height);
    // Few values of each, so that every tie for the leader comes up.
    const int base = random.one_of({1 - rise, 65535 - rise, 32768 - rise / 2, 32768 - rise / 2});
    const auto match = static_cast<int>(ground.rules.match_height);
    const u16s values{random.wide16(), random.wide16(), 65535, 0};
    const auto height = [&] {
        return random.one_in(6) ? std::uint16_t{0}
                                : in_16_bits(base + random.one_of({0, 0, 0, 1, -1, match, -match}), 1);
    };
    const auto value = [&] { return random.among(values); };
    for (std::size_t k = 0; k < s.window.count(); ++k) {
        s.state.push_back({height(), value(), height(), value()});
        s.support.push_back({random.wide16(), random.wide16(), value(), value()});
    }
    return s.resample_request(to, area);
}

case_list resample_sweep() {
    edge_source random(6204);
    sweep all({"SNOW-23"});
    for (std::uint32_t n = 0; n < 40; ++n) all.add("ties", resample_request(random, n));
    // The most children, nearly full, have sums of 24 bits.
    sample deep{.window = {112, 128, 32, 16}, .state = texels(512)};
    for (shelter_texel& texel : deep.state)
        texel = {9000, in_16_bits(random.between(60000, 65535)), 900, 65535};
    all.add("deepest-children", deep.resample_request({128, 3}, {62, 63, 4, 3}));
    return all.done();
}

}  // namespace rigcoat::conformance::snow_samples
