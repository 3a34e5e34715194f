#include <optional>

#include "operations/shelter/shelter.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

using triple = std::array<integer, 3>;

triple cut_vector(const glm::vec3& v, int bits) {
    return {cut(v.x, bits), cut(v.y, bits), cut(v.z, bits)};
}

triple cut_unit(const glm::vec3& v) {
    return within(v, 2) ? cut_vector(v, 12) : triple{};
}

/// A request's map, read as SHELTER-21 and SHELTER-25 to SHELTER-27 say.
struct queried_map {
    std::vector<shelter_texel> state;
    integer n, t;

    explicit queried_map(const buffers& in)
        : state(whole_state(in)),
          n(in.one<shelter_grid>("grid").size),
          t(width_of(in.one<shelter_grid>("grid"))) {}

    [[nodiscard]] shelter_texel at(integer i, integer j) const {
        return i < 0 || j < 0 || i >= n || j >= n ? shelter_texel{}
                                                  : state[static_cast<std::size_t>(j * n + i)];
    }

    [[nodiscard]] integer cover(const triple& p, const triple& s) const {
        const integer z = std::max<integer>(p[2] + 8192, 0);
        const integer u = p[0] + ((s[0] * (z - 16384)) >> 12) + t * (n / 2 + 1);
        const integer v = p[1] + ((s[1] * (z - 16384)) >> 12) + t * (n / 2 + 1);
        if (z >= 65535 || u < 0 || v < 0) return 0;
        const integer x = 256 * u / t - 384, y = 256 * v / t - 384;
        const integer i = x >> 8, j = y >> 8, f = x - 256 * i, g = y - 256 * j;
        return (at(i, j).height > z ? (256 - f) * (256 - g) : 0) +
               (at(i + 1, j).height > z ? f * (256 - g) : 0) + (at(i, j + 1).height > z ? (256 - f) * g : 0) +
               (at(i + 1, j + 1).height > z ? f * g : 0);
    }

    [[nodiscard]] integer surface(const triple& p) const {
        const shelter_texel texel = p[0] < 0 || p[1] < 0 ? shelter_texel{} : at(p[0] / t, p[1] / t);
        return texel.height == 0 ? 0 : texel.height + texel.depth / 32;
    }

    [[nodiscard]] bool continued(integer own, integer other) const {
        return other != 0 && std::abs(own - other) <= 4 * t;
    }

    /// The splash, from the map's corner.
    [[nodiscard]] std::optional<triple> splash(const vector_pair& drop) const {
        if (!within(drop.first(), 32) || !within(drop.second(), 32)) return {};
        const triple a = cut_vector(drop.first(), 13), b = cut_vector(drop.second(), 13),
                     offset{n * t / 2, n * t / 2, 8192};
        const integer steps = std::max(std::abs(b[0] - a[0]), std::abs(b[1] - a[1])) / t + 1;
        const auto point = [&](integer k) {
            triple p{};
            for (std::size_t c = 0; c < 3; ++c)
                p[c] = a[c] + offset[c] + (b[c] < a[c] ? -1 : 1) * (std::abs(b[c] - a[c]) * k / steps);
            return p;
        };
        for (integer k = 1; k <= steps; ++k) {
            const triple before = point(k - 1), now = point(k);
            const integer s = surface(now);
            if (s != 0 && now[2] < s &&
                (before[2] >= s || (before[2] >= surface(before) && continued(s, surface(before)))))
                return triple{now[0], now[1], s};
        }
        return {};
    }

    [[nodiscard]] double fall(const triple& p, integer du, integer dv) const {
        const integer before = surface({p[0] - du, p[1] - dv, 0}), after = surface({p[0] + du, p[1] + dv, 0});
        if (continued(p[2], before) && continued(p[2], after)) return static_cast<double>(before - after);
        return static_cast<double>(
            2 * ((continued(p[2], before) ? before : p[2]) - (continued(p[2], after) ? after : p[2])));
    }
};

expectation cover_oracle(const buffers& in) {
    const queried_map map(in);
    const auto slant = in.one<std::array<float, 2>>("slant");
    const triple s = cut_unit({slant[0], slant[1], 0});
    const integer strength = std::min(in.one<std::uint32_t>("strength"), 4096U), t = map.t;
    floats cover, exposure, dryness;
    for (const vector_pair& point : in.get<vector_pair>("points")) {
        const triple n = cut_unit(point.second());
        integer c = 0, ground = 0;
        if (within(point.first(), 32)) {
            const auto [u, v, h] = cut_vector(point.first(), 13);
            c = map.cover({u + ((n[0] * t) >> 14), v + ((n[1] * t) >> 14), h + ((n[2] * t) >> 14) + t / 2},
                          s);
            ground = map.cover({u - t, v - t, h + t}, s) + map.cover({u + t, v - t, h + t}, s) +
                     map.cover({u - t, v + t, h + t}, s) + map.cover({u + t, v + t, h + t}, s);
        }
        const integer facing = std::clamp<integer>(n[2] - ((s[0] * n[0] + s[1] * n[1]) >> 12), 0, 4096);
        cover.push_back(static_cast<float>(c) * 0x1p-16F);
        exposure.push_back(static_cast<float>(((65536 - c) * facing) >> 12) * 0x1p-16F);
        dryness.push_back(static_cast<float>((ground * strength) >> 14) * 0x1p-16F);
    }
    return expectation().exact("cover", cover).exact("exposure", exposure).exact("dryness", dryness);
}

expectation drop_oracle(const buffers& in) {
    const queried_map map(in);
    words hits;
    floats positions;
    std::vector<bounded_value> normals;
    for (const vector_pair& drop : in.get<vector_pair>("drops")) {
        const auto splash = map.splash(drop);
        hits.push_back(splash ? 1 : 0);
        if (!splash) {
            positions.insert(positions.end(), 3, 0.0F);
            normals.insert(normals.end(), 3, bounded_value{});
            continue;
        }
        const triple offset{map.n * map.t / 2, map.n * map.t / 2, 8192};
        const std::array n{map.fall(*splash, map.t, 0), map.fall(*splash, 0, map.t),
                           static_cast<double>(2 * map.t)};
        for (std::size_t c = 0; c < 3; ++c) {
            positions.push_back(static_cast<float>((*splash)[c] - offset[c]) * 0x1p-13F);
            normals.push_back({n[c] / std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]), 16 * float_unit});
        }
    }
    return expectation().exact("hits", hits).exact("positions", positions).bounded("normals", normals);
}

/// A texel of the hand-worked maps, in metres.
constexpr float pitch = 160.0F / 8192;

/// A roof of 8 × 8 texels from the avatar's feet towards +u and +v. It starts 2 m up and rises along u.
buffers roof(std::uint16_t rise = 0, std::uint16_t snow = 0) {
    std::vector<shelter_texel> state;
    for (int k = 0; k < 64; ++k)
        state.push_back({static_cast<std::uint16_t>(24576 + rise * (k % 8)), snow, 9000, 50});
    return {{"grid", shelter_grid{128, 0}}, {"window", window{64, 64, 8, 8}}, {"state", state}};
}

/// Ledges, holes and slopes in the first corner of a large, wide map.
buffers rough_corner(generator& random) {
    std::vector<shelter_texel> state;
    for (int k = 0; k < 100; ++k) {
        const std::array<int, 4> kinds{0, 12000, 16000, 16000};
        const int base = kinds.at(random.below(4));
        state.push_back({static_cast<std::uint16_t>(base == 0 ? 0 : base + random.between(0, 900)),
                         static_cast<std::uint16_t>(random.below(9000))});
    }
    return {{"grid", shelter_grid{256, 1}}, {"window", window{0, 0, 10, 10}}, {"state", state}};
}

buffers ask(buffers map, const floats& points, const floats& slant = {0, 0}, std::uint32_t strength = 4096) {
    map.set("points", points);
    map.set("slant", slant);
    map.set("strength", strength);
    return map;
}

std::vector<test_case> cover_cases() {
    constexpr float mid = 4 * pitch;
    generator random(60);
    const buffers rough = rough_corner(random);
    floats points;
    for (int i = 0; i < 201; ++i) {
        points.insert(points.end(),
                      {random.real(-2.56, -2.28), random.real(-2.56, -2.28), random.real(0.4, 1.1),
                       random.real(-1, 1), random.real(-1, 1), random.real(-0.2, 1)});
    }
    return {
        {"under-on-and-beside",
         {"SHELTER-22", "SHELTER-20"},
         ask(roof(), {mid, mid, 1, 0, 0, 1, mid, mid, 2, 0, 0, 1, -mid, mid, 1, 0, 0, 1}),
         {{"cover", floats{1, 0, 0}}, {"exposure", floats{0, 1, 1}}}},
        {"compares-then-blends",
         {"SHELTER-21"},
         ask(roof(), {0, mid, 1, 0, 0, 1, pitch / 4, 0, 1.9F, 0, 0, 1}),
         {{"cover", floats{0.5F, 0.375F}}}},
        {"lifted-three-quarters-of-a-texel",
         {"SHELTER-22"},
         ask(roof(), {mid, mid, 2 - 120.0F / 8192, 0, 0, 1, mid, mid, 2 - 121.0F / 8192, 0, 0, 1}),
         {{"cover", floats{0, 1}}}},
        {"moved-along-the-normal", {"SHELTER-22"}, ask(roof(), {0, mid, 1, -1, 0, 0}), {{"cover", 0.25F}}},
        {"snow-gives-no-cover",
         {"SHELTER-21"},
         ask(roof(0, 60000), {mid, mid, 2, 0, 0, 1}),
         {{"cover", 0.0F}}},
        {"undersides-stay-dry",
         {"SHELTER-23"},
         ask(roof(), {1, 1, 1, 0, 0, -1, 1, 1, 1, 0.75F, 0, 0.5F}),
         {{"exposure", floats{0, 0.5F}}}},
        {"wind",
         {"SHELTER-21", "SHELTER-6", "SHELTER-23"},
         ask(roof(), {0.5F + mid, mid, 0, 0, 0, 1, mid, mid, 0, 0, 0, 1, 1, 1, 1, -1, 0, 0}, {0.5F, 0}),
         {{"cover", floats{1, 0, 0}}, {"exposure", floats{0, 1, 0.5F}}}},
        {"dry-patch",
         {"SHELTER-24"},
         ask(roof(), {mid, mid, 0, 0, 0, 1, -pitch, mid, 0, 0, 0, 1}, {0, 0}, 2048),
         {{"dryness", floats{0.5F, 0.125F}}}},
        {"any-bit-pattern",
         {"SHELTER-20"},
         ask(roof(), {not_a_number, mid, 1, 0,        0, 1, mid, mid, -32, 0, 0, 1, mid, mid, -31, 0, 0, 1,
                      mid,          mid, 1, infinite, 0, 1, 31,  -31, 31,  0, 0, 2},
             {5, 0}, ~0U),
         {{"cover", floats{0, 0, 1, 1, 0}}, {"exposure", floats{1, 1, 0, 0, 0}}}},
        {"random", {"SHELTER-21", "SHELTER-22"}, ask(rough, points, {0, 0}, 3001)},
        {"random-in-wind", {"SHELTER-21", "SHELTER-23"}, ask(rough, points, {-0.13F, 0.07F})},
    };
}

std::vector<test_case> drop_cases() {
    const auto rain = [](buffers map, const floats& drops) {
        map.set("drops", drops);
        return map;
    };
    constexpr float mid = 4.5F * pitch;
    generator random(61);
    const buffers rough = rough_corner(random);
    floats drops;
    for (int i = 0; i < 201; ++i) {
        drops.insert(drops.end(),
                     {random.real(-2.56, -2.28), random.real(-2.56, -2.28), random.real(0.8, 1.3),
                      random.real(-2.56, -2.28), random.real(-2.56, -2.28), random.real(0.4, 1.1)});
    }
    return {
        {"does-not-tunnel",
         {"SHELTER-26"},
         rain(roof(), {mid, mid, 2.15F, mid, mid, 1.85F}),
         {{"hits", 1U}, {"positions", floats{mid, mid, 2}}, {"normals", floats{0, 0, 1}}}},
        {"splashes-once",
         {"SHELTER-26"},
         rain(roof(),
              {mid, mid, 2.3F, mid, mid, 2, mid, mid, 2, mid, mid, 1.7F, mid, mid, 1.7F, mid, mid, 1.4F}),
         {{"hits", words{0, 1, 0}}}},
        {"blown-in-under-the-rim",
         {"SHELTER-26"},
         rain(roof(), {-0.2F, mid, 2.1F, mid, mid, 1.8F}),
         {{"hits", 0U}}},
        {"crosses-between-its-ends",
         {"SHELTER-26"},
         rain(roof(), {-0.2F, mid, 2.1F, 0.4F, mid, 1.9F}),
         {{"hits", 1U}}},
        {"driven-into-a-slope",
         {"SHELTER-26", "SHELTER-25"},
         rain(roof(600), {-0.1F, mid, 2.2F, 0.2F, mid, 2.2F}),
         {{"hits", 1U}}},
        {"starts-level-with-the-rim",
         {"SHELTER-26"},
         rain(roof(), {-0.01F, mid, 2, 0.005F, mid, 1.99F}),
         {{"hits", 1U}}},
        {"skims-into-the-steepest-slope",
         {"SHELTER-25", "SHELTER-26"},
         rain(roof(640), {0.01F, mid, 2, 0.025F, mid, 2}),
         {{"hits", 1U}}},
        {"a-ledge-is-not-a-slope",
         {"SHELTER-25", "SHELTER-27"},
         rain(roof(641), {-0.1F, mid, 2.2F, 0.2F, mid, 2.2F, mid, mid, 3, mid, mid, 2}),
         {{"hits", words{0, 1}}, {"normals", floats{0, 0, 0, 0, 0, 1}}}},
        {"lands-on-the-snow",
         {"SHELTER-25"},
         rain(roof(0, 8192), {mid, mid, 2.1F, mid, mid, 2.01F}),
         {{"positions", floats{mid, mid, 2.03125F}}}},
        {"normal-on-a-slope-and-its-rim",
         {"SHELTER-27"},
         rain(roof(120), {mid, mid, 3, mid, mid, 1, 0, 0, 3, 0, 0, 1}),
         {{"normals", floats{-0.6F, 0, 0.8F, -0.6F, 0, 0.8F}}}},
        {"any-bit-pattern",
         {"SHELTER-20", "SHELTER-26"},
         rain(roof(),
              {mid,   mid, infinite, mid, mid, 0, mid, mid, 3, not_a_number, mid, 0, -31.9F, mid, 31.9F,
               31.9F, mid, -27.8F,   1,   1,   0, 1,   1,   -3}),
         {{"hits", words{0, 0, 1, 0}}}},
        {"random", {"SHELTER-26", "SHELTER-27"}, rain(rough, drops)},
    };
}

expectation dry_patch_oracle(const buffers& in) {
    words out;
    for (const auto& [strength, elapsed, standing] : in.get<std::array<std::uint32_t, 3>>("steps")) {
        const integer next = std::min(strength, 4096U) + integer{elapsed} * (standing != 0 ? 1 : -8);
        out.push_back(static_cast<std::uint32_t>(std::clamp<integer>(next, 0, 4096)));
    }
    return expectation().exact("strengths", out);
}

std::vector<test_case> dry_patch_cases() {
    return {{"grows-and-fades",
             {"SHELTER-24"},
             {{"steps",
               words{0, 16, 1, 4090, 16, 1, 4096, 16, 0, 100, 16, 0, 9999, 1, 0, 7, ~0U, 1, 7, 1U << 29, 0}}},
             {{"strengths", words{16, 4096, 3968, 0, 4088, 4096, 0}}}}};
}

}  // namespace

operation cover_operation() {
    return {.name = "shelter.cover",
            .inputs = {{"grid", "u32x2"},
                       {"window", "u32x4"},
                       {"state", "u16x4"},
                       {"slant", "f32x2"},
                       {"strength", "u32"},
                       {"points", "f32x6"}},
            .outputs = {{"cover", "f32"}, {"exposure", "f32"}, {"dryness", "f32"}},
            .oracle = cover_oracle,
            .cases = cover_cases};
}

operation dry_patch_operation() {
    return {.name = "shelter.dry_patch",
            .inputs = {{"steps", "u32x3"}},
            .outputs = {{"strengths", "u32"}},
            .oracle = dry_patch_oracle,
            .cases = dry_patch_cases,
            .host_only = true};
}

operation drop_operation() {
    return {.name = "shelter.drop",
            .inputs = {{"grid", "u32x2"}, {"window", "u32x4"}, {"state", "u16x4"}, {"drops", "f32x6"}},
            .outputs = {{"hits", "u32"}, {"positions", "f32x3"}, {"normals", "f32x3"}},
            .oracle = drop_oracle,
            .cases = drop_cases};
}

}  // namespace rigcoat::conformance::shelter_ops
