// The sweeps of what reads or changes a field.
#include "operations/snow/oracle.hpp"
#include "operations/snow/sweeps.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

std::uint16_t in_16_bits(std::int64_t value, int least = 0) {
    return static_cast<std::uint16_t>(std::clamp<std::int64_t>(value, least, 65535));
}

/// A field whose steps in height, and whose depths, are at the thresholds that its options give.
struct terraces {
    edge_source& random;
    sample made;
    snow_oracle::rule_set rules = snow_oracle::rules_of(made.with({})).value();
    int width = width_in(made.grid), reach = static_cast<int>(rules.reach(width));

    /// The nth has the nth grid. Some windows run from one border of the map to the other.
    terraces(edge_source& source, std::uint32_t n, std::uint32_t columns, std::uint32_t rows)
        : random(source),
          made{.options = n % 3 == 0 ? snow_options{} : wide_options(source), .grid = nth_grid(n)} {
        columns = random.size(columns);
        rows = random.size(rows);
        if (n % 11 == 9) columns = made.grid.size, rows = 3;
        if (n % 11 == 10) columns = 3, rows = made.grid.size;
        made.window = std::bit_cast<snow_window>(shelter_ops::any_window(random, made.grid, columns, rows));
    }

    int step() {
        const auto over = [this](std::int64_t length, std::int64_t tangent) {
            return static_cast<int>(length * tangent >> 8);
        };
        const int gentle = over(width, rules.slide_start), steep = over(width, rules.slide_end);
        const int limit = random.one_of({gentle, steep, steep, (5 * gentle + 3 * steep) / 8, reach, reach,
                                         over(snow_oracle::root(2 * width * width), rules.slide_end)});
        return random.one_of({limit, limit + 1, random.between(0, steep), random.up_to(steep)});
    }

    /// Along one axis: level stretches, and slopes that mostly go on the way that they were going.
    std::vector<int> profile(int count, std::uint32_t level_stretch) {
        std::vector<int> all{0};
        for (int way = random.sign(); std::ssize(all) < count;) {
            if (random.one_in(3) || std::abs(all.back()) > 6 * reach) way = all.back() > 0 ? -1 : 1;
            all.push_back(all.back() + (random.one_in(level_stretch) ? way * step() : 0));
        }
        return all;
    }

    u16s heights(int base, std::uint32_t level_stretch, std::uint32_t one_hole_in) {
        const std::vector along = profile(made.window.width, level_stretch),
                          across = profile(made.window.height, level_stretch);
        u16s all;
        for (const int row : across) {
            for (const int column : along) {
                const int pit = random.one_in(one_hole_in) ? reach * random.between(-2, 2) : 0;
                const int height = base + row + column + (pit == 0 ? 0 : random.beside(pit));
                all.push_back(random.one_in(one_hole_in) ? 0 : in_16_bits(height, 1));
            }
        }
        return all;
    }

    std::uint16_t depth() {
        const auto visible = static_cast<int>(rules.visible_depth);
        return random.one_of({in_16_bits(random.beside(visible)), in_16_bits(random.beside(4 * visible)),
                              random.wide16(), in_16_bits(visible + 1 + random.up_to(9000)),
                              in_16_bits(random.between(visible, 65535)), std::uint16_t{65535}});
    }

    /// Tags are mostly below `tags`.
    sample& fill(std::uint32_t level_stretch = 2, std::uint32_t one_hole_in = 14, std::uint32_t tags = 5) {
        const int base = shelter_ops::any_base_height(random);
        const u16s top = heights(base, level_stretch, one_hole_in),
                   under = heights(base - random.up_to(2 * reach), level_stretch, one_hole_in);
        const auto tag = [&] { return static_cast<std::uint16_t>(random.alias(tags, 16)); };
        for (std::size_t k = 0; k < top.size(); ++k) {
            made.state.push_back({top[k], depth(), under[k], depth()});
            made.support.push_back({random.wide16(), random.wide16(), tag(), tag()});
            if (random.one_in(one_hole_in))
                (random.one_in(2) ? made.state[k].depth : made.state[k].under_depth) = 0;
            if (random.one_in(2 * one_hole_in)) made.state[k] = {};
        }
        return made;
    }
};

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

/// Patches of snow all over a whole map, some at the same place in each quarter.
sample islands(edge_source& random, shelter_grid grid) {
    const int size = static_cast<int>(grid.size), half = size / 2;
    sample all{.grid = grid, .window = {0, 0, size, size}, .state = texels(grid.texel_count())};
    all.raster.resize(all.state.size());
    for (int n = 0; n < 28; ++n) {
        terraces patch(random, grid.size == 256 ? 0 : 33, 4, 4);
        const sample& part = patch.fill(4);
        const snow_window where = n < 12
                                      ? snow_window{(half - 4) * (n / 4) / 2 + half * (n % 2),
                                                    (half - 4) * (n / 4) / 2 + half * (n / 2 % 2), 4, 4}
                                      : snow_window{std::min((n - 12) * size / 16 + size / 16 - 2, size - 4),
                                                    random.between(0, size - 4), 4, 4};
        for (std::size_t k = 0; k < where.count(); ++k) {
            const std::size_t at = where.in_map(k, grid);
            all.state[at] = part.state[k];
            all.support[at] = part.support[k];
            all.raster[at] = std::uint32_t{part.state[k].height} << 16 | part.support[k].tag;
        }
    }
    return all;
}

glm::ivec3 middle_of(const sample& field, int height) {
    return shelter_ops::middle_of(field.grid, std::bit_cast<shelter_ops::window>(field.window), height);
}

/// Points at about the heights and the shares of a texel at which SNOW-27 decides.
std::vector<float> points_on(edge_source& random, const sample& field, int level) {
    const int width = width_in(field.grid);
    const auto along = [&](int first, int count) {
        const int share = random.one_of({random.between(0, 255), random.between(0, 255), random.beside(76),
                                         random.beside(180), random.beside(128), random.beside(0)});
        const int texel = first + (random.one_in(40) ? -2 : random.between(-1, count - 1));
        return (2 * texel + 1 - static_cast<int>(field.grid.size)) * width / 2 + (share * width + 255) / 256;
    };
    std::vector<float> points;
    random.repeat(300, [&](int n) {
        const int height =
            level - origin_in(field.grid) + random.one_of({0, 0, 0, 1, -1, random.within(width)});
        for (const int units :
             {along(field.window.i, field.window.width), along(field.window.j, field.window.height), height})
            points.push_back(random.rounds_to(units, 13));
        // What would be the same point in fewer bits.
        if (n % 25 == 0)
            points.end()[-1 - n % 3] += std::ldexp(static_cast<float>(random.sign()), 2 + n / 15);
    });
    return points;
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

/// The nth ride, with so many motions.
buffers ride_with(edge_source& random, std::uint32_t n, std::uint32_t count) {
    sample s = terraces(random, n, 8, 7).fill(4, 14, count + 1);
    s.options = {};
    s.motions.resize(count);
    for (std::size_t m = 1; m < count; ++m) {
        const int most = random.one_of({1 << 17, 1 << 17, 3, INT32_MAX});
        for (std::int32_t& entry : s.motions[m].rows) entry = random.within(most);
    }
    buffers request = s.ride_request(n % 2, n / 2 % 2);
    auto normals = request.get<std::array<float, 3>>("normals");
    for (std::array<float, 3>& normal : normals) {
        normal = {random.scaled(-3, -1), random.scaled(-3, -1), random.scaled(-3, -1)};
        if (random.one_in(8)) normal = {0, random.one_of({0.0F, 0x1.004p-60F, 0x1.FF8p-61F}), 0};
        if (normal[1] == 0x1.004p-60F && n % 2 == 0) normal[2] = 0x1.8p-64F;  // Its square is subnormal.
    }
    return replaced(request, "normals", normals);
}

/// The nth request for depths, with so many motions.
buffers depth_with(edge_source& random, std::uint32_t n, std::uint32_t count) {
    terraces ground(random, n, 7, 6);
    sample& s = ground.made;
    const int level = shelter_ops::any_base_height(random), half = ground.width / 2, reach = ground.reach;
    const auto height = [&] {
        const int above =
            random.one_of({0, half - 1, half, half, reach, reach + 1, -reach, -reach - 1,
                           random.between(-reach, 2 * half), random.between(6 * half, 10 * half)});
        return random.one_in(8) ? std::uint16_t{0} : in_16_bits(level + above, 1);
    };
    for (std::size_t k = 0; k < s.window.count(); ++k)
        s.state.push_back(
            {height(), ground.depth(), height(), k % 3 == 0 ? std::uint16_t{0} : ground.depth()});
    const std::vector points = points_on(random, s, level);
    std::vector<std::uint32_t> tags(points.size() / 3);
    for (std::uint32_t& tag : tags) tag = random.alias(count + 1, 32);
    return replaced(s.depth_request(points, shelter_ops::any_motions(random, s.grid, count)), "tags", tags);
}

/// Points above a snowy floor, all round the circle within which one texel that is just overhead lies over
/// them.
buffers round_a_post() {
    sample s{.grid = {128, 3}, .window = {63, 63, 3, 3}, .state = texels(9, {9000, 60000})};
    const int width = width_in(s.grid), level = 9000 + width / 2 - origin_in(s.grid);
    s.state[4].height = in_16_bits(9000 + width);
    std::vector<float> points;
    for (int x = -78; x <= 78; ++x) {
        for (int y = -78; y <= 78; ++y) {
            if (std::abs(x * x + y * y - 76 * 76) > 60) continue;
            for (const int units : {(128 + x) * width / 256, (128 + y) * width / 256, level})
                points.push_back(std::ldexp(static_cast<float>(units), -13));
        }
    }
    return s.depth_request(points, {});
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

buffers mesh_request(edge_source& random, std::uint32_t n) {
    const sample s = terraces(random, n, 12, 11).fill(n % 4 == 3 || n % 11 > 8 ? 9 : 2, n % 2 == 0 ? 30 : 14);
    return s.mesh_request(n / 2 % 2, n / 3 % 2);
}

case_list mesh_sweep() {
    edge_source random(6205);
    sweep all({"SNOW-24", "SNOW-25", "SNOW-26", "SNOW-29", "SNOW-30", "SNOW-31", "SNOW-32", "SNOW-34"});
    for (std::uint32_t n = 0; n < 24; ++n) all.add("terraces", mesh_request(random, n));
    // Smooth outlines with long rims, which cross the middle of the map.
    for (const std::uint32_t size : {128U, 256U}) {
        const int middle = static_cast<int>(size / 2);
        sample disc{.grid = {size, 0}, .window = {middle - 9, middle - 10, 19, 21}};
        for (std::size_t k = 0; k < disc.window.count(); ++k) {
            const int i = disc.window.column(k) - middle, j = disc.window.row(k) - middle;
            const bool snowy = size == 128 ? i * i + j * j < 90 && (i - 2) * (i - 2) + j * j > 9
                                           : (std::abs(i) + 2) % 4 != 0 || j * i > 30;
            disc.state.push_back(
                {in_16_bits(60000 + 20 * i - 13 * j), in_16_bits(snowy ? 65535 - 9 * i * i : 0)});
            if (size == 256 && j > -2 && j < 6 && i > -7 && i < 0) disc.state.back().depth = 65535;
        }
        all.add("outlines", disc.mesh_request(size / 256));
    }
    // Every texel is snowy and none is joined, which is as many rims as there can be.
    sample studs{.window = {32, 136, 32, 8}};
    for (int k = 0; k < 256; ++k) studs.state.push_back({in_16_bits((k + k / 32) % 2 * 900 + 9000), 5000});
    all.add("studs", studs.mesh_request());
    for (const std::uint32_t size : {128U, 256U})
        all.add("islands", islands(random, {size, 0}).mesh_request(1, size / 256));
    return all.done();
}

buffers ride_request(edge_source& random, std::uint32_t n) {
    return ride_with(random, n, n % 36 == 5 ? 300 : 6);
}

case_list ride_sweep() {
    edge_source random(6206);
    sweep all({"SNOW-33", "SNOW-35"});
    for (std::uint32_t n = 0; n < 17; ++n) all.add("terraces", ride_request(random, n));
    for (std::uint32_t n = 0; n < 2; ++n) {
        std::vector<shelter_motion> motions(6);
        for (std::size_t m = 0; m < motions.size(); ++m) {
            for (std::int32_t& entry : motions[m].forward) entry += random.between(-1, 1) * (1 << 2 * m);
        }
        all.add("nearly-still", replaced(ride_request(random, n), "motions", motions));
    }
    all.add("many-motions", ride_with(random, 0, shelter_ops::many_motions));
    // A normal need only be within 2.
    const buffers request = ride_request(random, 3);
    auto normals = request.get<float>("normals");
    for (float& x : normals) x = random.scaled(-1, 0);
    all.add("long-normals", replaced(request, "normals", normals));
    return all.done();
}

buffers depth_request(edge_source& random, std::uint32_t n) {
    return depth_with(random, n, n % 4 != 1 ? 0 : n % 36 == 5 ? 300 : 5);
}

case_list depth_sweep() {
    edge_source random(6207);
    sweep all({"SNOW-27", "SNOW-40"});
    for (std::uint32_t n = 0; n < 24; ++n) all.add("ledges", depth_request(random, n));
    for (std::uint32_t n = 0; n < 6; ++n) {
        sample s = terraces(random, n, 7, 6).fill(99);
        const int level = std::ranges::max(s.state, {}, &shelter_texel::height).height;
        const glm::ivec3 shift = shelter_ops::long_shift(random, level);
        const shelter_motion motion = shelter_ops::nth_shear(random, n, middle_of(s, level), shift);
        auto points = from_bytes<std::array<float, 3>>(to_bytes(points_on(random, s, level)));
        points.resize(60);
        for (std::array<float, 3>& point : points) point = shelter_ops::moved_by(motion, point);
        all.add("carried-far", s.with({{"state", s.state},
                                       {"points", points},
                                       {"motions", motion},
                                       {"tags", std::vector<std::uint32_t>(points.size())}}));
    }
    // The points are one unit over the origin, so an entry is their whole shift: a tie of SHELTER-35, or one
    // below.
    std::vector<shelter_motion> nudges(2);
    nudges[0].back[2] = 32768;
    nudges[1].back[2] = 32767;
    constexpr float unit = 0x1p-13F;
    all.add("beside-a-tie",
            row_of({{8193, 60000}, {8193, 300}})
                .depth_request({60 * unit, 40 * unit, unit, 60 * unit, 40 * unit, unit}, nudges));
    all.add("round-a-post", round_a_post());
    all.add("many-motions", depth_with(random, 0, shelter_ops::many_motions));
    return all.done();
}

}  // namespace rigcoat::conformance::snow_samples
