// The sweeps of what reads a field: its mesh, riding and depth.
#include "operations/snow/terraces.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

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

}  // namespace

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
