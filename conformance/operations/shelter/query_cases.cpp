// The cases of what makes or reads the state: the resolve, the exports and the queries.
#include "operations/shelter/cases.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

using halves = std::vector<std::uint16_t>;

/// A texel of the hand-worked maps, in metres.
constexpr float pitch = 160.0F / 8192;

/// A roof of 8 × 8 texels from the avatar's origin towards +u and +v. It starts 2 m up and rises along u.
buffers roof(std::uint16_t rise = 0, std::uint16_t snow = 0) {
    std::vector<shelter_texel> state;
    for (int k = 0; k < 64; ++k)
        state.push_back({static_cast<std::uint16_t>(24576 + rise * (k % 8)), snow, 9000, 50});
    return {{"grid", shelter_grid{128, 0}}, {"window", window{64, 64, 8, 8}}, {"state", state}};
}

/// The same bytes on a floor 3 m lower, which puts the roof 1 m under the origin.
buffers sunken_roof() {
    buffers map = roof();
    map.set("grid", shelter_grid{128, 12});
    return map;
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

}  // namespace

std::vector<test_case> resolve_cases() {
    const words top{0x12345678, 0, 0xFFFFFFFF};
    return {
        {"drops-the-tags",
         {"SHELTER-14", "SHELTER-2", "SHELTER-4"},
         {{"scratch", top}, {"second", words{}}},
         {{"state", halves{0x1234, 0, 0, 0, 0, 0, 0, 0, 0xFFFF, 0, 0, 0}}}},
        {"second-surface",
         {"SHELTER-14", "SHELTER-2"},
         {{"scratch", top}, {"second", words{0x00070009, 0, 0x80000001}}},
         {{"state", halves{0x1234, 0, 7, 0, 0, 0, 0, 0, 0xFFFF, 0, 0x8000, 0}}}},
        {"sizes-differ", {"SHELTER-14"}, {{"scratch", top}, {"second", words{1}}}},
    };
}

std::vector<test_case> export_cases() {
    const auto request = [](const halves& state, std::uint32_t channel) {
        return buffers{{"state", state}, {"channel", channel}};
    };
    const halves hat{20480, 8192, 12288, 77};
    generator random(59);
    halves any;
    for (int i = 0; i < 4 * 301; ++i)
        any.push_back(static_cast<std::uint16_t>(random.next() >> (16 + i % 13)));
    return {
        {"snow-depth",
         {"SHELTER-19", "SHELTER-2"},
         request(hat, 0),
         {{"rg32f", floats{2.5F, 0.03125F}}, {"red", halves{0x4100}}, {"green", halves{0x2800}}}},
        {"second-surface",
         {"SHELTER-19"},
         request(hat, 1),
         {{"rg32f", floats{2.5F, 1.5F}}, {"green", halves{0x3E00}}}},
        {"ties-to-even-and-subnormals",
         {"SHELTER-19"},
         request({8196, 1, 0, 0, 8204, 15, 0, 0, 65535, 0, 0, 0}, 0),
         {{"red", halves{0x3C00, 0x3C02, 0x4800}}, {"green", halves{64, 960, 0}}}},
        {"random", {"SHELTER-19"}, request(any, 0)},
    };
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
        {"lowered-floor",
         {"SHELTER-2", "SHELTER-21"},
         ask(sunken_roof(), {1 + mid, mid, -3, 0, 0, 1, mid, mid, -1, 0, 0, 1, mid, mid, -3, 0, 0, 1},
             {0.25F, 0}),
         {{"cover", floats{1, 0, 0}}}},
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
        {"lowered-floor",
         {"SHELTER-2", "SHELTER-26"},
         rain(sunken_roof(), {mid, mid, -0.9F, mid, mid, -1.1F}),
         {{"positions", floats{mid, mid, -1}}}},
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

std::vector<test_case> dry_patch_cases() {
    return {{"grows-and-fades",
             {"SHELTER-24"},
             {{"steps",
               words{0, 16, 1, 4090, 16, 1, 4096, 16, 0, 100, 16, 0, 9999, 1, 0, 7, ~0U, 1, 7, 1U << 29, 0}}},
             {{"strengths", words{16, 4096, 3968, 0, 4088, 4096, 0}}}}};
}

}  // namespace rigcoat::conformance::shelter_ops
