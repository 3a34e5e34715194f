// The cases of what follows a raster: motions, caps, rebases and changes of grid.
#include <bit>
#include <limits>

#include "operations/snow/cases.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

constexpr std::uint32_t word(std::uint32_t height, std::uint32_t tag = 0) {
    return height << 16 | tag;
}

/// A move along u in eighths of a height unit, of which a texel is 640, and up in height units.
snow_motion slide(int eighths, int up = 0, std::uint32_t object = 0) {
    return {{65536, 0, 0, eighths, 0, 65536, 0, 0, 0, 0, 65536, 8 * up}, object};
}

/// With no edge radius, a level row has the full cap of 8192 and the grip 90 everywhere.
constexpr snow_options no_domes{.edge_radius_m = 0};

test_case cap_row(const char* name, const char* requirement, const u16s& heights, const snow_options& options,
                  const u16s& caps) {
    sample s = row_of(texels(heights.size()));
    s.options = options;
    return {name, {requirement, "SNOW-8"}, s.with({{"heights", heights}}), {{"caps", caps}}};
}

/// A row whose old top slots have tag 0 and whose old under slots have tag 2.
test_case rebase_row(const char* name, std::vector<std::string> requirements, const texels& before,
                     std::vector<std::uint32_t> raster, std::vector<snow_motion> motions,
                     const texels& after) {
    sample s = row_of(before);
    s.options = no_domes;
    for (snow_support& support : s.support) support.under_tag = 2;
    s.raster = std::move(raster);
    s.motions = std::move(motions);
    return {name, std::move(requirements), s.rebase_request(), {{"state", after}}};
}

/// Slots that add up to 2^bits and 1000 more, and all land on the middle texel.
test_case great_sum(const char* name, int bits, std::uint16_t kept) {
    const std::uint64_t sum = (std::uint64_t{1} << bits) + 1000, full_slots = sum / 65535;
    const int rows = static_cast<int>(full_slots / 512) + 1;
    sample s{.options = no_domes,
             .window = {0, 129 - rows, 256, rows},
             .state = texels(full_slots / 2, {9000, 65535, 9000, 65535})};
    s.state.push_back({9000, static_cast<std::uint16_t>(sum % 65535), 9000,
                       static_cast<std::uint16_t>(full_slots % 2 * 65535)});
    s.state.resize(s.window.count());
    s.support.resize(s.window.count());
    s.raster.resize(s.window.count());
    s.raster.end()[-128] = word(9000);
    s.motions = {{{0, 0, 0, 320, 0, 0, 0, 320, 0, 0, 65536, 0}}};
    texels after(s.window.count());
    after.end()[-128] = {9000, kept};
    return {name, {"SNOW-14"}, s.rebase_request(), {{"state", after}}, true};
}

/// One corner's area of 157 times its grip of 181 is 1 more than a multiple of 256.
test_case weight_just_rounds_up() {
    const sample s{.options = {.max_depth_m = 0.125F, .edge_radius_m = 0},
                   .window = {128, 128, 2, 2},
                   .state = {{9000, 65535}, {}, {}, {}},
                   .raster = std::vector(4, word(9000)),
                   .motions = {{{65536, 0, 0, 392, 0, 65536, 0, 3, 0, 0, 65536, 0}}}};
    return {"weight-just-rounds-up", {"SNOW-11"}, s.rebase_request()};
}

/// Texels that each hold one bit of one value, so that none may be taken for empty.
test_case lone_bits() {
    sample s = row_of(texels(16));
    for (std::size_t k = 0; k < 16; ++k) {
        std::array<std::uint16_t, 4> values{};
        values.at(k % 4) = k < 8 ? 1 : 0x8000;
        if (k % 8 < 4) s.state[k] = std::bit_cast<shelter_texel>(values);
        if (k % 8 >= 4) s.support[k] = std::bit_cast<snow_support>(values);
    }
    s.raster.resize(16);
    return {"lone-bits-are-cleared",
            {"SNOW-14", "SNOW-1"},
            s.rebase_request(),
            {{"state", texels(16)}, {"support", std::vector<snow_support>(16)}}};
}

}  // namespace

std::vector<test_case> motion_cases() {
    using rows = std::array<float, 12>;
    using fixed_rows = std::array<std::int32_t, 12>;
    const auto request = [](std::uint32_t up, const std::vector<rows>& before, const std::vector<rows>& now) {
        return buffers{{"up", up}, {"before", before}, {"now", now}};
    };
    const rows still{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, moved{1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3};
    const rows turned{0, -1, 0, 0.5F, 1, 0, 0, 0, 0, 0, 1, 0};
    rows broken = moved;
    broken[5] = std::numeric_limits<float>::quiet_NaN();
    generator random(601);
    std::vector<rows> before(12, still), now(12, still);
    for (std::size_t k = 0; k < 144; ++k) {
        before[k / 12][k % 12] += random.real(-0.25, 0.25);
        now[k / 12][k % 12] += random.real(-0.25, 0.25);
    }
    return {
        {"y-up-axes",
         {"SNOW-9"},
         request(0, {still}, {moved}),
         {{"rows", fixed_rows{65536, 0, 0, 65536, 0, 65536, 0, -196608, 0, 0, 65536, 131072}}}},
        {"inverse-comes-first",
         {"SNOW-9"},
         request(1, {moved}, {turned}),
         {{"rows", fixed_rows{0, -65536, 0, 163840, 65536, 0, 0, -65536, 0, 0, 65536, -196608}}}},
        {"unusable-stands-still", {"SNOW-9"}, request(0, {rows{}, broken, still}, {moved, still, broken})},
        {"random", {"SNOW-9"}, request(0, before, now)},
    };
}

std::vector<test_case> cap_cases() {
    // Next to an edge e is 40, and 8192 × √(40 × 920) / 480 is 3273.9.
    std::vector<test_case> all{
        cap_row("lone-texel", "SNOW-6", {0, 9000, 0}, {}, {0, 3273, 0}),
        // A rise of 80 is 45°: f = (443 − 256) × 256 / 295 = 162.
        cap_row("slope-45", "SNOW-7", {9000, 9080, 9160}, no_domes, {5184, 5184, 5184}),
        cap_row("slope-30-holds-all", "SNOW-7", {9000, 9046, 9092}, no_domes, {8192, 8192, 8192}),
        cap_row("slope-60-holds-none", "SNOW-7", {9000, 9139, 9278}, no_domes, {0, 0, 0}),
        cap_row("ledge-is-no-slope", "SNOW-7", {9000, 9000, 12000, 12000}, no_domes,
                {8192, 8192, 8192, 8192}),
        cap_row("cliffs-do-not-overflow", "SNOW-7", {1, 65535, 1, 20481}, no_domes, {0, 0, 0, 0}),
    };
    const auto shape = [](snow_window window, auto height_at, const snow_options& options = {},
                          shelter_grid grid = {}) {
        sample s{options, grid, window, texels(window.count())};
        for (std::size_t k = 0; k < window.count(); ++k)
            s.state[k].height =
                static_cast<std::uint16_t>(height_at(window.column(k) - window.i, window.row(k) - window.j));
        return s.cap_request();
    };
    const auto disc = [](int i, int j) { return (i - 8) * (i - 8) + (j - 8) * (j - 8) <= 59 ? 20000 : 0; };
    const auto level = [](int, int) { return 9000; };
    const auto step = [](int drop) { return [drop](int i, int) { return i < 10 ? 9000 : 9000 - drop; }; };
    all.insert(all.end(),
               {
                   {"disc", {"SNOW-6", "SNOW-8"}, shape({100, 140, 17, 17}, disc)},
                   {"disc-coarse", {"SNOW-6", "SNOW-8"}, shape({50, 70, 17, 17}, disc, {}, {128})},
                   {"drop-within-reach", {"SNOW-5", "SNOW-6"}, shape({90, 90, 20, 15}, step(218))},
                   {"drop-past-reach", {"SNOW-5", "SNOW-6"}, shape({90, 90, 20, 15}, step(219))},
                   {"wall-supports", {"SNOW-6"}, shape({90, 90, 20, 15}, step(-3000))},
                   {"map-border-is-an-edge", {"SNOW-6"}, shape({242, 0, 14, 14}, level)},
                   {"widest-radius",
                    {"SNOW-6"},
                    shape({12, 12, 28, 28}, level, {.max_depth_m = 0.125F, .edge_radius_m = 0.12F})},
                   {"texel-wider-than-dome", {"SNOW-6"}, shape({0, 125, 3, 3}, level, {}, {128, 3})},
               });
    generator random(602);
    all.push_back(
        {"hills", {"SNOW-6", "SNOW-7", "SNOW-8"}, hills(random, {}, {117, 60, 23, 19}).cap_request()});
    all.push_back(
        {"noise", {"SNOW-6", "SNOW-7", "SNOW-8"}, noise(random, {128, 1}, {61, 60, 13, 11}).cap_request()});
    return all;
}

std::vector<test_case> rebase_cases() {
    constexpr std::uint32_t at = word(9000);
    std::vector<test_case> all{
        rebase_row("still-keeps-everything", {"SNOW-14", "SNOW-12"}, {{9000, 777}, {9000, 5, 4000, 33}},
                   {at, at}, {}, {{9000, 777}, {9000, 5, 4000, 33}}),
        rebase_row("whole-texel", {"SNOW-10"}, {{9000, 100}, {9000, 200}, {}}, {0, at, at}, {slide(640)},
                   {{}, {9000, 100}, {9000, 200}}),
        rebase_row("rises-with-its-part", {"SNOW-10"}, {{9000, 100}}, {word(12000)}, {slide(0, 3000)},
                   {{12000, 100}}),
        // A quarter of a texel: 750.75 and 250.25, and the odd unit goes to the heavier.
        rebase_row("remainder-to-heaviest", {"SNOW-12"}, {{9000, 1001}, {9000, 0}}, {at, at}, {slide(160)},
                   {{9000, 751}, {9000, 250}}),
        rebase_row("tie-loses-the-odd-unit", {"SNOW-12", "SNOW-2"}, {{9000, 1001}, {9000, 0}}, {at, at},
                   {slide(320)}, {{9000, 500}, {9000, 500}}),
        // An eighth of a height unit is 0.4 of a 256th, and −4 eighths are −1.6, which round to −2.
        rebase_row("negative-shift-rounds-away", {"SNOW-10"}, {{9000, 0}, {9000, 2560}}, {at, at},
                   {slide(-4)}, {{9000, 20}, {9000, 2540}}),
        rebase_row("tiny-shift-is-none", {"SNOW-10"}, {{9000, 0}, {9000, 2560}}, {at, at}, {slide(-1)},
                   {{9000, 0}, {9000, 2560}}),
        rebase_row("edge-keeps-its-snow", {"SNOW-11", "SNOW-12"}, {{9000, 900}, {}}, {at, 0}, {slide(480)},
                   {{9000, 900}, {}}),
        // Grips 90 and 2 at half a texel weigh 11520 and 256.
        rebase_row("steep-corner-takes-little", {"SNOW-11", "SNOW-8"}, {{9000, 0}, {9000, 4600}, {}},
                   {at, at, word(8700)}, {slide(320)}, {{9000, 0}, {9000, 4500}, {8700, 100}}),
        rebase_row("match-height-is-inclusive", {"SNOW-11"}, {{9000, 10}, {9000, 20}},
                   {word(8360), word(8359)}, {}, {{8360, 10}, {8359, 0}}),
        rebase_row("umbrella-opens", {"SNOW-13"}, {{9000, 600}}, {word(15000)}, {}, {{15000, 0, 9000, 600}}),
        rebase_row("umbrella-closes", {"SNOW-10", "SNOW-12"}, {{15000, 50, 9000, 600}}, {word(9010, 2)}, {},
                   {{9010, 600}}),
        rebase_row("hat-goes-on", {"SNOW-12", "SNOW-13", "SNOW-9"}, {{9000, 600}}, {word(9001, 1)}, {},
                   {{9001, 0, 9000, 600}}),
        rebase_row("hat-comes-off", {"SNOW-11", "SNOW-9"}, {{9100, 600}}, {word(9000, 1)},
                   {slide(0, 0, 5), slide(0)}, {{9000, 0}}),
        rebase_row("joints-of-one-object", {"SNOW-11", "SNOW-9"}, {{9100, 600}}, {word(9000, 1)},
                   {slide(0, 0, 5), slide(0, 0, 5)}, {{9000, 600}}),
        rebase_row("own-cover-pushes", {"SNOW-12"}, {{9000, 600}, {9000, 0}}, {word(12000), at}, {slide(160)},
                   {{12000, 0}, {9000, 600}}),
        rebase_row("other-cover-buries", {"SNOW-12", "SNOW-13"}, {{9000, 600}, {9000, 0}},
                   {word(12000, 1), at}, {slide(160)}, {{12000, 0, 9000, 600}, {9000, 0}}),
        rebase_row("highest-is-buried", {"SNOW-13"}, {{9000, 10, 5000, 900}}, {word(15000)}, {},
                   {{15000, 0, 9000, 10}}),
        rebase_row("bare-slot-buries-nothing", {"SNOW-10", "SNOW-13"}, {{9000, 0, 5000, 900}}, {word(15000)},
                   {}, {{15000, 0, 5000, 900}}),
        rebase_row("buried-tie", {"SNOW-13"}, {{9000, 900, 9000, 10}}, {word(15000)}, {},
                   {{15000, 0, 9000, 900}}),
        rebase_row("depth-is-limited", {"SNOW-14"}, {{9000, 9000, 9000, 9000}}, {at},
                   {slide(0), slide(0), slide(0)}, {{9000, 16384}}),
        rebase_row("tag-without-height", {"SNOW-14"}, {{9000, 50, 4000, 50}}, {word(0, 7)}, {}, {{}}),
        rebase_row("sinks-to-the-lowest-height", {"SNOW-10"}, {{100, 50}}, {word(1)}, {slide(0, -99)},
                   {{1, 50}}),
        rebase_row("rises-to-the-greatest-height", {"SNOW-10"}, {{65000, 50}}, {word(65535)}, {slide(0, 535)},
                   {{65535, 50}}),
        rebase_row("leaves-the-height-range", {"SNOW-10"}, {{100, 50}}, {word(1)}, {slide(0, -100)},
                   {{1, 0}}),
    };
    generator random(603);
    const std::vector<std::string> whole{"SNOW-10", "SNOW-11", "SNOW-12", "SNOW-13", "SNOW-14", "SNOW-2"};
    sample turn = hills(random, {}, {122, 122, 12, 12});
    turn.motions.assign(3, {{0, -65536, 0, 0, 65536, 0, 0, 0, 0, 0, 65536, 0}, 0});
    all.push_back({"quarter-turn", whole, turn.rebase_request()});
    all.push_back({"hills", whole, hills(random, {}, {117, 60, 19, 14}).rebase_request()});
    all.push_back({"hills-in-a-corner", whole, hills(random, {128, 3}, {0, 118, 10, 10}).rebase_request()});
    all.push_back({"then-a-tick",
                   {"SNOW-28", "SNOW-19"},
                   hills(random, {128}, {60, 59, 14, 11}).rebase_request(snowing)});
    generator sunken(610);
    all.push_back({"lowered-floor",
                   {"SNOW-10", "SHELTER-2"},
                   hills(sunken, {128, 8}, {60, 59, 14, 11}).rebase_request()});
    all.push_back({"then-a-teleport",
                   {"SNOW-28", "SNOW-18"},
                   hills(random, {128}, {60, 59, 5, 5}).rebase_request({.clear = 1})});
    for (const char* name : {"noise-1", "noise-2", "noise-3"}) {
        const sample s = noise(random, {128, random.below(4)}, {58, 60, 11, 9});
        all.push_back({name, {"SNOW-1", "SNOW-10", "SNOW-14"}, s.rebase_request(any_step(random))});
    }
    all.push_back(great_sum("sum-does-not-wrap", 31, 16384));
    all.push_back(great_sum("sum-wraps", 32, 1000));
    all.push_back(weight_just_rounds_up());
    all.push_back(lone_bits());
    return all;
}

std::vector<test_case> resample_cases() {
    const auto square = [](texels state) {
        return sample{.window = {126, 128, 2, 2}, .state = std::move(state)};
    };
    const snow_window parent{63, 64, 1, 1};
    std::vector<test_case> all{
        {"mean-rounds-down",
         {"SNOW-23"},
         square({{9000, 100}, {9010, 201}, {9020, 101}, {9030, 101}}).resample_request({128}, parent),
         {{"state", texels{{9010, 125}}}}},
        {"empty-children-count",
         {"SNOW-23"},
         square({{9000, 400}, {}, {}, {0, 900}}).resample_request({128}, parent),
         {{"state", texels{{9000, 100}}}}},
        {"deepest-leads-at-a-ledge",
         {"SNOW-23"},
         square({{9000, 400}, {9000, 400}, {12000, 40, 9000, 80}, {12000, 40}})
             .resample_request({128}, parent),
         {{"state", texels{{9000, 200, 9000, 20}}}}},
        {"floor-is-lowered",
         {"SNOW-23", "SHELTER-2"},
         row_of({{9000, 70, 100, 30}, {57344, 70, 57343, 30}}).resample_request({256, 4}, {128, 128, 3, 1}),
         {{"state", texels{{17192, 70, 8292, 30}, {0, 0, 65535, 30}, {}}}}},
        {"floor-is-raised",
         {"SNOW-23", "SHELTER-2"},
         sample{.grid = {128, 8}, .window = parent, .state = {{16385, 70, 16384, 30}}}.resample_request(
             {128}, parent),
         {{"state", texels{{1, 70}}}}},
        {"finer-copies-left-of-centre",
         {"SNOW-23"},
         sample{.grid = {128}, .window = parent, .state = {{9000, 70}}}.resample_request({},
                                                                                         {125, 128, 4, 1}),
         {{"state", texels{{}, {9000, 70}, {9000, 70}, {}}}}},
    };
    generator random(604);
    const auto add = [&all](const char* name, const sample& s, shelter_grid to, snow_window area) {
        all.push_back({name, {"SNOW-23"}, s.resample_request(to, area)});
    };
    add("coverage-doubles", hills(random, {}, {0, 0, 13, 11}), {256, 1}, {62, 62, 10, 9});
    add("coverage-halves", hills(random, {128, 1}, {28, 28, 9, 9}), {128}, {0, 0, 11, 11});
    add("same-width", hills(random, {128}, {60, 60, 6, 6}), {256, 1}, {123, 123, 8, 8});
    add("sixteen-to-one", noise(random, {}, {110, 126, 20, 18}), {128, 3}, {61, 62, 5, 4});
    return all;
}

}  // namespace rigcoat::conformance::snow_samples
