// The sweeps of what makes or reads the state.
#include "operations/shelter/motion_oracle.hpp"
#include "operations/shelter/sweeps.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

/// A coordinate in or just beside a window, from the map's centre: often at a texel's border or centre.
int along_window(edge_source& random, shelter_grid grid, std::uint32_t first, std::uint32_t count) {
    const int width = width_in(grid), texels = static_cast<int>(count);
    const int texel =
        random.one_of({random.between(-2, texels + 1), random.between(0, texels - 1), -1, texels});
    const int part = random.one_of({random.between(0, width), random.beside(0), random.beside(width / 2),
                                    width * random.between(0, 8) / 8});
    const int inside = random.one_in(2) ? texel : random.between(0, texels - 1);
    return (static_cast<int>(first) + inside - static_cast<int>(grid.size / 2)) * width + part;
}

std::array<float, 3> cut_floats(edge_source& random, const glm::ivec3& v, int bits) {
    return {random.cut_to(v.x, bits), random.cut_to(v.y, bits), random.cut_to(v.z, bits)};
}

/// Drops that start and end at about the height of a surface, and travel about a whole number of texels.
std::vector<vector_pair> any_drops(edge_source& random, const rough_map& map) {
    const int width = width_in(map.grid);
    const auto height = [&] {
        const int surface = random.among(map.heights) - origin_in(map.grid);
        return surface + random.one_of({0, 0, 1, -1, random.within(3000)});
    };
    const auto travel = [&] {
        const int whole = random.beside(width * random.between(-3, 3));
        return random.one_of({0, whole, random.within(6 * width)});
    };
    std::vector<vector_pair> drops;
    random.repeat(300, [&](int n) {
        glm::ivec3 from{along_window(random, map.grid, map.shown.i, map.shown.width),
                        along_window(random, map.grid, map.shown.j, map.shown.height), height()};
        glm::ivec3 to{from.x + travel(), from.y + travel(), height()};
        if (n % 3 == 0) from.z += random.up_to(4000), to.z -= random.up_to(4000);
        if (n % 2 == 0) std::swap(from.x, to.x), std::swap(from.y, to.y);
        if (n % 10 == 9) from.z = 262143, to.z = -262143;
        // Right across the range, to land near the end of the way.
        if (n == 1) from = {-262143, to.y, 262143};
        if (n == 3) from = {to.x, 262143, to.z + 9000};
        vector_pair& drop =
            drops.emplace_back(vector_pair{cut_floats(random, from, 13), cut_floats(random, to, 13)});
        if (n % 20 == 19) (n % 40 == 19 ? drop.a : drop.b).at(random.one_of({0U, 1U, 2U, 2U})) = 32.0F;
        if (n % 100 == 9) drop.b[2] = -32.0F;
    });
    return drops;
}

/// Drops of many steps that each go a whole number of units, where k / K as a float would fall just short.
std::vector<vector_pair> even_drops(edge_source& random, const rough_map& map) {
    std::vector<vector_pair> drops;
    random.repeat(200, [&](int) {
        const glm::ivec3 hit{along_window(random, map.grid, map.shown.i, map.shown.width),
                             along_window(random, map.grid, map.shown.j, map.shown.height),
                             random.among(map.heights) - origin_in(map.grid) - random.between(1, 1500)};
        const glm::ivec3 each{(width_in(map.grid) - 1) * random.sign(), random.between(-40, 40), 300};
        const glm::ivec3 from = hit + each * random.between(3, 35);
        const glm::ivec3 to = hit - each * random.between(3, 35);
        drops.push_back({cut_floats(random, from, 13), cut_floats(random, to, 13)});
    });
    return drops;
}

/// The nth request for cover between rasters, with so many motions.
buffers cover_now_with(edge_source& random, std::uint32_t n, std::uint32_t count) {
    rough_map map(random, nth_grid(n), width_in(nth_grid(n)), n % 3 == 1);
    const std::vector points = map.surface_points(random, 130);
    words scratch, tags(points.size());
    for (const shelter_texel& texel : map.state)
        scratch.push_back(std::uint32_t{texel.height} << 16 | random.alias(count + 1, 16));
    for (std::uint32_t& tag : tags) tag = random.alias(count + 1, 32);
    if (n % 24 == 4) map.slant = {0x1.FFFFFEp0F, -0x1.FFFFFEp0F};
    return map.with({{"scratch", scratch},
                     {"slant", n % 24 == 6 ? std::array{0.5F, 2.0F} : map.slant},
                     {"motions", any_motions(random, map.grid, count)},
                     {"points", points},
                     {"tags", tags}});
}

}  // namespace

window any_window(edge_source& random, shelter_grid grid, std::uint32_t width, std::uint32_t height) {
    const auto start = [&](std::uint32_t length) {
        const std::uint32_t spare = grid.size - length;
        return random.one_of({0U, spare, spare / 2, random.below(spare + 1)});
    };
    return {start(width), start(height), width, height};
}

int any_base_height(edge_source& random) {
    return random.one_of({2, 65534, random.between(1, 65535), random.between(1, 65535), 32768});
}

std::vector<shelter_motion> any_motions(edge_source& random, shelter_grid grid, std::size_t count) {
    const int width = width_in(grid);
    std::vector<shelter_motion> motions(count);
    for (shelter_motion& motion : motions) {
        const bool turns = random.one_in(3);
        for (std::size_t k = 0; k < 12; ++k) {
            // A translation counts eighths of a height unit, so 4 is a tie.
            const int shift =
                k == 11 ? random.one_of({0, 8, -8, 4, -4, 8 * width, -8 * width})
                        : random.one_of({0, 4 * width * random.between(-4, 4), random.within(16 * width)});
            const int change = k % 4 == 3 ? shift : turns ? random.within(1500) : 0;
            motion.forward[k] += change;
            motion.back[k] -= change;
        }
        // Bits that the sum wraps away.
        if (random.one_in(4)) (random.one_in(2) ? motion.forward : motion.back)[3] ^= 1 << 19;
        if (random.one_in(4)) {
            const std::array place{random.below(12), 16 + random.below(15)};
            (random.one_in(2) ? motion.forward : motion.back).at(place[0]) ^= 1 << place[1];
        }
    }
    return motions;
}

shelter_motion nth_shear(edge_source& random, std::uint32_t n, const glm::ivec3& centre,
                         const glm::ivec3& shift) {
    const std::size_t row = n / 2 % 3, column = (row + 1 + n % 2) % 3;
    const std::int64_t size = random.between(40000, 80000), amount = size * random.sign();
    const std::array<std::int64_t, 3> about{centre.x, centre.y, centre.z}, by{shift.x, shift.y, shift.z};
    shelter_motion motion;
    for (std::size_t k = 0; k < 3; ++k)
        motion.back[4 * k + 3] = -(motion.forward[4 * k + 3] = static_cast<std::int32_t>(8 * by[k]));
    motion.back[4 * row + column] = -(motion.forward[4 * row + column] = static_cast<std::int32_t>(amount));
    motion.forward[4 * row + 3] -= static_cast<std::int32_t>(amount * about[column] / 8192);
    motion.back[4 * row + 3] += static_cast<std::int32_t>(amount * (about[column] + by[column]) / 8192);
    return motion;
}

glm::ivec3 long_shift(edge_source& random, int height) {
    const glm::ivec3 size{random.between(8192, 24000), random.between(8192, 24000),
                          random.between(8192, 24000)};
    return size * glm::ivec3{random.sign(), random.sign(), height < 32768 ? 1 : -1};
}

std::array<float, 3> moved_by(const shelter_motion& motion, const std::array<float, 3>& point) {
    if (!std::ranges::all_of(point, [](float x) { return std::abs(x) < 31; })) return point;
    const auto units = [&](std::size_t k) { return static_cast<std::int64_t>(point.at(k) * 8192); };
    const auto [u, v, h] = motion_oracle::taken_along(motion.forward, {units(0), units(1), units(2)});
    return {static_cast<float>(u) / 8192, static_cast<float>(v) / 8192, static_cast<float>(h) / 8192};
}

glm::ivec3 middle_of(shelter_grid grid, const window& shown, int height) {
    const glm::ivec2 texel(shown.i + shown.width / 2, shown.j + shown.height / 2);
    return {(texel - static_cast<int>(grid.size / 2)) * width_in(grid), height - origin_in(grid)};
}

rough_map::rough_map(edge_source& random, shelter_grid on, int step, bool windy) : grid(on) {
    const std::array sides{random.size(7), random.size(6)};
    shown = any_window(random, on, sides[0], sides[1]);
    if (windy) slant = {random.scaled(-3, 0), random.scaled(-3, 0)};
    const int base = any_base_height(random);
    for (const int rise : {0, 0, 1, -1, step, step + 1, -step, -step - 1, random.within(step)})
        heights.push_back(std::clamp(base + rise, 1, 65535));
    fill(random);
}

rough_map rough_map::spanning(edge_source& random, std::uint32_t n) {
    rough_map map(random, nth_grid(n), 300, false);
    const std::uint32_t size = map.grid.size;
    map.shown = any_window(random, map.grid, n < 2 ? size : 4, n < 2 ? 4 : size);
    map.slant = faint_slants.at(n);
    map.fill(random);
    return map;
}

void rough_map::fill(edge_source& random) {
    state.clear();
    const auto height = [&] {
        return static_cast<std::uint16_t>(random.one_in(7) ? 0 : random.among(heights));
    };
    const auto depth = [&] { return random.one_of<std::uint16_t>({0, 0, 1, 31, 32, random.wide16()}); };
    for (std::uint32_t k = 0; k < shown.width * shown.height; ++k)
        state.push_back({height(), depth(), height(), depth()});
}

std::array<glm::ivec3, 2> rough_map::surface_point(edge_source& random) const {
    const int width = width_in(grid), origin = origin_in(grid);
    const glm::ivec3 normal{random.within(8191), random.within(8191),
                            random.one_of({4096, random.between(0, 4096), random.within(8191)})};
    const int level = random.beside(random.among(heights));
    const int z = level - random.one_of({0, 0, 0, width / 2, width, random.up_to(80000)});
    glm::ivec3 lifted{along_window(random, grid, shown.i, shown.width),
                      along_window(random, grid, shown.j, shown.height), z - origin};
    for (glm::length_t k = 0; k < 2; ++k) {
        const float drift = slant.at(static_cast<std::size_t>(k));
        lifted[k] -= static_cast<int>(drift * 4096) * (std::max(z, 0) - origin - 8192) >> 12;
    }
    return {lifted - ((normal * width) >> 14) - glm::ivec3(0, 0, width / 2), normal};
}

std::vector<vector_pair> rough_map::surface_points(edge_source& random, std::size_t count) const {
    std::vector<vector_pair> points;
    random.repeat(count, [&](int n) {
        const auto [point, normal] = surface_point(random);
        vector_pair pair{cut_floats(random, point, 13), cut_floats(random, normal, 12)};
        if (n % 16 == 7) pair.a.at(random.one_of({0U, 1U, 2U, 2U, 2U})) = random.at_limit(32);
        if (n % 16 == 8) pair.b.at(random.below(3)) = random.at_limit(2);
        points.push_back(pair);
    });
    return points;
}

buffers rough_map::with(buffers more) const {
    more.set("grid", grid);
    more.set("window", shown);
    return more;
}

buffers resolve_request(edge_source& random, std::uint32_t n) {
    words top, second;
    random.repeat(1000, [&](int) { top.push_back(random.wide()), second.push_back(random.wide()); });
    if (n % 2 == 0) second.resize(n % 40 == 38 ? 1 : 0);
    return {{"scratch", top}, {"second", second}};
}

case_list resolve_sweep() {
    edge_source random(5201);
    sweep all({"SHELTER-14"});
    for (const std::size_t count : {16384U, 65536U}) {
        words top(count), second(count);
        for (std::size_t k = 0; k < count; ++k) top[k] = random.next(), second[k] = random.next();
        all.add("whole-map", {{"scratch", top}, {"second", second}});
    }
    all.add("second-is-longer", {{"scratch", words(2)}, {"second", words(3)}});
    return all.done();
}

buffers export_request(edge_source& random, std::uint32_t n) {
    std::vector<shelter_texel> state;
    random.repeat(1000, [&](int) {
        state.push_back({random.wide16(), random.wide16(), random.wide16(), random.wide16()});
    });
    return {{"state", state}, {"channel", n % 2}};
}

case_list export_sweep() {
    std::vector<shelter_texel> state;
    for (std::uint32_t k = 0; k < 65536; ++k) {
        const auto shuffled = [k](std::uint32_t odd) { return static_cast<std::uint16_t>(k * odd + 77); };
        state.push_back({shuffled(1), shuffled(40503), shuffled(12345), shuffled(999)});
    }
    sweep all({"SHELTER-19"});
    for (const std::uint32_t channel : {0U, 1U})
        all.add("every-value", {{"state", state}, {"channel", channel}});
    return all.done();
}

buffers cover_request(edge_source& random, std::uint32_t n) {
    rough_map map(random, nth_grid(n), 300, n % 3 != 0);
    // The longest slants, and those that count as none.
    if (n % 24 >= 20) map.slant.at(n % 2) = n % 2 == 0 ? -0x1.FFFFFEp0F : 0x1.FFFFFEp0F;
    const bool too_long = n % 6 == 3;
    const std::array slant =
        too_long ? changed(std::array{0.5F, 0.5F}, n / 6 % 2, n % 24 < 12 ? 2.0F : -2.0F) : map.slant;
    const std::uint32_t strength =
        random.one_of({4095U, 4097U, random.below(4096), 1U << random.between(13, 31)});
    return map.with({{"state", map.state},
                     {"slant", slant},
                     {"strength", strength},
                     {"points", map.surface_points(random, 130)}});
}

case_list cover_sweep() {
    edge_source random(5202);
    sweep all({"SHELTER-21", "SHELTER-20", "SHELTER-22", "SHELTER-23", "SHELTER-24"});
    for (std::uint32_t n = 0; n < 24; ++n) all.add("ledges", cover_request(random, n));
    for (std::uint32_t n = 0; n < 4; ++n) {
        const rough_map map = rough_map::spanning(random, n);
        all.add("border-to-border", map.with({{"state", map.state},
                                              {"slant", map.slant},
                                              {"strength", 4096U},
                                              {"points", map.surface_points(random, 200)}}));
    }
    return all.done();
}

buffers cover_now_request(edge_source& random, std::uint32_t n) {
    return cover_now_with(random, n, n % 24 == 23 ? 0 : n % 8 == 5 ? 300 : 5);
}

case_list cover_now_sweep() {
    edge_source random(5203);
    sweep all({"SHELTER-37", "SHELTER-35", "SHELTER-36", "SHELTER-38"});
    for (std::uint32_t n = 0; n < 24; ++n) all.add("shifted-ledges", cover_now_request(random, n));
    // Only the wind makes it matter how high a point has come from.
    for (std::uint32_t n = 0; n < 10; ++n) {
        rough_map map(random, nth_grid(n), 40, false);
        if (n >= 6) map.slant = {0.375F, -0.25F};
        const glm::ivec3 shift = long_shift(random, map.heights[0]);
        glm::ivec3 centre = middle_of(map.grid, map.shown, map.heights[0]);
        if (n >= 6) centre -= glm::ivec3(3, -2, 0) * (centre.z - 8192) / 8;
        const shelter_motion motion = nth_shear(random, n < 6 ? n : 4 + n % 2, centre, shift);
        words scratch;
        for (const shelter_texel& texel : map.state) scratch.push_back(std::uint32_t{texel.height} << 16);
        std::vector points = map.surface_points(random, 100);
        for (vector_pair& point : points) point.a = moved_by(motion, point.a);
        all.add("carried-far", map.with({{"scratch", scratch},
                                         {"slant", map.slant},
                                         {"motions", motion},
                                         {"points", points},
                                         {"tags", words(points.size())}}));
    }
    for (std::uint32_t n = 0; n < 4; ++n) {
        const rough_map map = rough_map::spanning(random, n);
        words scratch;
        for (const shelter_texel& texel : map.state)
            scratch.push_back(std::uint32_t{texel.height} << 16 | random.below(3));
        all.add("border-to-border", map.with({{"scratch", scratch},
                                              {"slant", map.slant},
                                              {"motions", any_motions(random, map.grid, 2)},
                                              {"points", map.surface_points(random, 200)},
                                              {"tags", words(200)}}));
    }
    all.add("many-motions", cover_now_with(random, 0, many_motions));
    return all.done();
}

buffers dry_patch_request(edge_source& random, std::uint32_t /*n*/) {
    words steps;
    random.repeat(400, [&](int n) {
        steps.insert(steps.end(),
                     {random.wide(n % 2 == 0 ? 13 : 32), random.wide(n % 3 == 0 ? 32 : 10), random.below(2)});
    });
    return {{"steps", steps}};
}

case_list dry_patch_sweep() {
    edge_source random(5204);
    sweep all({"SHELTER-24"});
    all.add("any-width", dry_patch_request(random, 0));
    return all.done();
}

buffers drop_request(edge_source& random, std::uint32_t n) {
    const rough_map map(random, nth_grid(n), 4 * width_in(nth_grid(n)), false);
    return map.with({{"state", map.state}, {"drops", any_drops(random, map)}});
}

case_list drop_sweep() {
    edge_source random(5205);
    sweep all({"SHELTER-26", "SHELTER-25", "SHELTER-27"});
    for (std::uint32_t n = 0; n < 16; ++n) all.add("ledges", drop_request(random, n));
    for (std::uint32_t n = 0; n < 2; ++n) {
        const rough_map map(random, nth_grid(n), 1, false);
        all.add("even-steps", map.with({{"state", map.state}, {"drops", even_drops(random, map)}}));
    }
    for (std::uint32_t n = 0; n < 4; ++n) {
        const rough_map map = rough_map::spanning(random, n);
        all.add("border-to-border", map.with({{"state", map.state}, {"drops", any_drops(random, map)}}));
    }
    return all.done();
}

}  // namespace rigcoat::conformance::shelter_ops
