// The cases of the rasterisers.
#include <rigcoat/shelter/frame.hpp>

#include "characters/scenes/shelter.hpp"
#include "operations/shelter/cases.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

using point_list = std::vector<glm::vec3>;

/// Metres to a 256² map, for z up.
constexpr shelter_transform from_metres{14,
                                        {{{26214, 0, 0, 8192}, {0, 26214, 0, 8192}, {0, 0, 32768, 8192}}}};

/// Adds a draw of unshared corners, given on the grid.
void add_draw(raster_request& to, const point_list& corners, std::uint32_t map = 0,
              std::uint32_t casters = 1) {
    to.draws.push_back({.first_index = static_cast<std::uint32_t>(to.indices.size()),
                        .triangle_count = static_cast<std::uint32_t>(corners.size() / 3),
                        .first_vertex = static_cast<std::uint32_t>(to.positions.size()),
                        .map = map,
                        .casters = casters,
                        .transform = on_grid});
    for (std::uint32_t i = 0; i < corners.size(); ++i) to.indices.push_back(i);
    to.positions.insert(to.positions.end(), corners.begin(), corners.end());
}

raster_request one_map(const point_list& corners, window shown = {0, 0, 3, 3}) {
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = shown;
    add_draw(out, corners);
    return out;
}

/// Level triangles over texel (0, 0) alone.
point_list stack_of(const floats& heights) {
    point_list out;
    for (const float z : heights) out.insert(out.end(), {{0, 0, z}, {80, 0, z}, {0, 80, z}});
    return out;
}

words untagged(words heights) {
    for (std::uint32_t& height : heights) height <<= 16;
    return heights;
}

buffers top_is(const words& heights) {
    return {{"top", untagged(heights)}};
}

/// Triangles whose corners lie within `spread` of a point that is up to `area` from the map's corner.
point_list scattered(generator& random, int count, int area, int spread, int rise = 4000) {
    point_list out;
    for (int t = 0; t < count; ++t) {
        const glm::ivec3 centre{random.between(0, area), random.between(0, area),
                                random.between(4000, 60000)};
        for (int c = 0; c < 3; ++c)
            out.emplace_back(centre + glm::ivec3{random.between(-spread, spread),
                                                 random.between(-spread, spread),
                                                 random.between(-rise, rise)});
    }
    return out;
}

/// A bumpy sheet whose edges all run through texel centres.
point_list sheet(generator& random, int cells, int stride) {
    point_list nodes, out;
    for (int j = 0; j <= cells; ++j) {
        for (int i = 0; i <= cells; ++i)
            nodes.emplace_back(32 + 64 * stride * i, 32 + 64 * stride * j, random.between(20000, 21000));
    }
    const auto row = static_cast<std::size_t>(cells) + 1;
    for (std::size_t n = 0; n + row < nodes.size(); ++n) {
        if (n % row + 1 == row) continue;
        out.insert(out.end(), {nodes[n], nodes[n + 1], nodes[n + row + 1], nodes[n], nodes[n + row],
                               nodes[n + row + 1]});
    }
    return out;
}

/// Both tiers, listed out of order, with a masked draw, an empty one, and two that share indices.
raster_request mixed_crowd() {
    generator random(52);
    raster_request out;
    out.maps = {{65536, {128, 1}}, {0, {256, 0}}, {81920, {128, 0}}};
    out.shown = {1, 2, 12, 10};
    out.caster_mask = 6;
    add_draw(out, scattered(random, 20, 900, 250), 1, 2);
    add_draw(out, {}, 2, 2);
    add_draw(out, scattered(random, 5, 900, 600), 0, 9);
    add_draw(out, scattered(random, 20, 900, 250), 0, 5);
    out.draws.push_back(out.draws[3]);
    out.draws.back().first_index = 0;
    out.draws.back().map = 2;
    out.draws.back().transform.rows[0][3] = 100;
    return out;
}

raster_request busy_map() {
    generator random(53);
    raster_request out = one_map(scattered(random, 4500, 8192, 70), {0, 0, 128, 128});
    add_draw(out, scattered(random, 150, 8192, 700));
    return out;
}

std::vector<test_case> coverage_rule_cases() {
    const point_list wedge{{32, 32, 100}, {160, 32, 200}, {32, 160, 500}};
    const buffers wedge_heights = top_is({100, 150, 200, 300, 350, 0, 500, 0, 0});
    generator random(54);
    return {
        {"edges-are-included",
         {"SHELTER-10", "SHELTER-1", "SHELTER-4"},
         one_map(wedge).inputs(),
         wedge_heights},
        {"clockwise-counts", {"SHELTER-10"}, one_map({wedge[0], wedge[2], wedge[1]}).inputs(), wedge_heights},
        {"samples-at-centres",
         {"SHELTER-10"},
         one_map({{90, 20, 7}, {110, 30, 7}, {90, 40, 7}, {50, 50, 9}, {80, 60, 9}, {60, 80, 9}}).inputs(),
         top_is({0, 7, 0, 0, 0, 0, 0, 0, 0})},
        {"no-area",
         {"SHELTER-10"},
         one_map({{32, 32, 9}, {96, 96, 9}, {160, 160, 99}, {32, 32, 9}, {32, 32, 9}, {32, 32, 9}}).inputs(),
         top_is(words(9, 0))},
        {"no-wrap-at-the-border",
         {"SHELTER-10"},
         one_map(
             {{8000, -90, 50}, {8900, 100, 50}, {8000, 400, 50}, {-900, 0, 60}, {20, 0, 60}, {20, 200, 60}})
             .inputs(),
         top_is(words(9, 0))},
        {"shared-edges",
         {"SHELTER-10"},
         one_map(sheet(random, 3, 4), {0, 0, 14, 14}).inputs(),
         {{"covered", 169U}}},
        {"far-larger-than-the-map",
         {"SHELTER-10", "SHELTER-11"},
         one_map({{-1e8F, -9e7F, 30000}, {1.2e8F, -1e8F, 30000}, {64, 1.3e8F, 30000}}).inputs(),
         {{"top", untagged(words(9, 30000))}, {"covered", 16384U}}},
        {"huge-edge-through-centres",
         {"SHELTER-10"},
         one_map({{-1e8F, -1e8F, 9}, {1e8F, 1e8F, 9}, {-1e8F, 1e8F, 9}}).inputs(),
         {{"top", untagged({9, 0, 0, 9, 9, 0, 9, 9, 9})}, {"covered", 128U * 129 / 2}}},
        {"round-the-32-bit-limit",
         {"SHELTER-10", "SHELTER-11"},
         one_map({{-32000, -32000, 1},
                  {767, -31000, 65535},
                  {700, 767, 30000},
                  {768, 768, 9000},
                  {-32000, 700, 1},
                  {-31000, -32000, 65535},
                  {-70000, 300, 100},
                  {90000, 500, 60000},
                  {400, 99000, 40000}},
                 {0, 0, 14, 14})
             .inputs()},
    };
}

std::vector<test_case> height_rule_cases() {
    generator random(55);
    const window texel{0, 0, 1, 1};
    raster_request tagged = one_map(stack_of({500, 500, 400}), texel);
    tagged.tags = {3, 900, 901, 65535, 902, 903, 60000, 904, 905};
    tagged.draws[0].tag_offset = 2;
    const auto peeled = [&](const floats& heights) {
        raster_request out = one_map(stack_of(heights), texel);
        out.gap = 640;
        return out.inputs();
    };
    return {
        {"halves-round-up",
         {"SHELTER-11"},
         one_map({{32, 32, 10}, {160, 32, 11}, {32, 160, 7}}).inputs(),
         top_is({10, 11, 11, 9, 9, 0, 7, 0, 0})},
        {"weights-are-shifted",
         {"SHELTER-11"},
         one_map({{-3001, -2003, 1}, {7001, -997, 65535}, {-503, 6007, 20011}}, {0, 0, 12, 12}).inputs()},
        {"rises-are-shifted",
         {"SHELTER-11", "SHELTER-12"},
         one_map({{-3001, -2003, -400001}, {7001, -997, 900003}, {-503, 6007, 20011}}, {0, 0, 12, 12})
             .inputs()},
        {"highest-wins",
         {"SHELTER-12"},
         one_map(stack_of({300, 40000, 200}), texel).inputs(),
         top_is({40000})},
        {"limits-apply-to-samples",
         {"SHELTER-12"},
         one_map({{32, 32, -1000}, {160, 32, 1008}, {32, 160, 200000}}).inputs(),
         top_is({0, 4, 1008, 65535, 65535, 0, 65535, 0, 0})},
        {"lowest-height", {"SHELTER-12"}, one_map(stack_of({1}), texel).inputs(), top_is({1})},
        {"below-the-range-has-no-tag",
         {"SHELTER-12", "SHELTER-4"},
         [&] {
             raster_request out = one_map(stack_of({0, -70000}), texel);
             out.tags.assign(6, 77);
             return out.inputs();
         }(),
         top_is({0})},
        {"first-corners-tag", {"SHELTER-12", "SHELTER-4"}, tagged.inputs(), {{"top", 500U << 16 | 5}}},
        {"second-surface-at-the-gap",
         {"SHELTER-13"},
         peeled({3000, 9361, 10000, 9360}),
         {{"second", 9360U << 16}}},
        {"no-second-surface", {"SHELTER-13"}, peeled({500, 100}), {{"second", 0U}}},
        {"second-surface-above-the-range",
         {"SHELTER-13"},
         peeled({90000, 70000, 64895}),
         {{"second", 64895U << 16}}},
        {"unusable-corners",
         {"SHELTER-9"},
         one_map({{0, 0, not_a_number},
                  {200, 0, 9},
                  {0, 200, 9},
                  {0, 0, 9},
                  {infinite, 0, 9},
                  {0, 200, 9},
                  {0, 0, 9},
                  {200, 0, 9},
                  {0, 0x1p27F, 9},
                  {0, 0, 5},
                  {80, 0, 5},
                  {0, 80, 5}})
             .inputs(),
         top_is({5, 0, 0, 0, 0, 0, 0, 0, 0})},
        {"random-small",
         {"SHELTER-10", "SHELTER-11"},
         one_map(scattered(random, 150, 1000, 130), {0, 0, 16, 16}).inputs()},
    };
}

std::vector<test_case> crowd_cases() {
    generator random(56);
    raster_request busy = busy_map();
    busy.gap = 640;
    for (std::size_t i = 0; i < busy.positions.size(); ++i)
        busy.tags.push_back(static_cast<std::uint16_t>(random.next()));
    raster_request metres =
        one_map({{-0.03F, -0.02F, 1.7F}, {0.04F, -0.01F, 1.72F}, {0, 0.035F, 1.75F}}, {124, 124, 8, 8});
    metres.maps[0].grid.size = 256;
    metres.draws[0].transform = from_metres;
    raster_request nothing = one_map({});
    nothing.draws.clear();
    const auto broken = [](auto change) {
        raster_request out = one_map(stack_of({5, 6}));
        change(out);
        return out.inputs();
    };
    return {
        {"mixed-tiers-and-mask", {"SHELTER-15", "SHELTER-3"}, mixed_crowd().inputs()},
        {"from-metres", {"SHELTER-9", "SHELTER-2"}, metres.inputs()},
        {"no-draws", {"SHELTER-15"}, nothing.inputs(), {{"covered", 0U}}},
        {.name = "many-batches",
         .requirements = {"SHELTER-16", "SHELTER-13"},
         .inputs = busy.inputs(),
         .generated = true},
        {"bad-level", {"SHELTER-1"}, broken([](auto& r) { r.maps[0].grid.level = 28; })},
        {"unaligned-map", {"SHELTER-3"}, broken([](auto& r) { r.maps[0].first_texel = 2; })},
        {"too-few-tags", {"SHELTER-15"}, broken([](auto& r) { r.tags = {1}; })},
        {"factor-too-large", {"SHELTER-8"}, broken([](auto& r) {
             r.draws[0].transform.rows[1][0] = -32769;
         })},
        {"transform-left-out", {"SHELTER-15"}, broken([](auto& r) { r.draws[0].transform = {}; })},
        {"empty-draw-needs-no-transform", {"SHELTER-15"}, broken([](auto& r) { r.draws.emplace_back(); })},
        {"missing-map", {"SHELTER-15"}, broken([](auto& r) { r.draws[0].map = 1; })},
        {"draw-past-the-indices", {"SHELTER-15"}, broken([](auto& r) { r.draws[0].first_index = 1; })},
        {"index-past-the-vertices", {"SHELTER-15"}, broken([](auto& r) { r.draws[0].first_vertex = 1; })},
    };
}

}  // namespace

std::vector<test_case> snap_cases() {
    const auto request = [](const shelter_transform& transform, const floats& positions) {
        return buffers{{"transform", transform}, {"positions", positions}};
    };
    const auto gives = [](const std::vector<std::int32_t>& vertices) {
        return buffers{{"vertices", vertices}};
    };
    generator random(57);
    floats anywhere;
    for (int i = 0; i < 450; ++i) anywhere.push_back(std::ldexp(random.real(-1, 1), i % 29 - 10));
    constexpr float largest = 0x1.FFFFFEp27F;
    return {
        {"metres",
         {"SHELTER-9", "SHELTER-2"},
         request(from_metres, {0, 0, 0, 0.625F, -1.25F, 2}),
         gives({8192, 8192, 8192, 1, 12288, 0, 24576, 1})},
        {"cuts-then-rounds",
         {"SHELTER-9"},
         request(on_grid, {0.49F, 0.5F, -0.5F, -0.99F, -1.49F, -1.5F}),
         gives({0, 1, 0, 1, 0, -1, -1, 1})},
        {"unusable",
         {"SHELTER-9"},
         request(from_metres, {not_a_number, 0, 0, 0, -infinite, 0, 0, 0, 16384, 1e-40F, -0.0F, 0}),
         gives({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8192, 8192, 8192, 1})},
        {"largest-sums",
         {"SHELTER-9"},
         request({0,
                  {{{32768, 32768, 32768, 1 << 27},
                    {-32768, -32768, -32768, -(1 << 27)},
                    {32767, -32767, 1, 0}}}},
                 {largest, largest, largest, -largest, -largest, -largest, 16383, 16383, 16383, -1, -1, -1})},
        {"random",
         {"SHELTER-9"},
         request({10, {{{20011, -31013, 7, 5000}, {-32768, 12347, 29989, -77}, {3, 32749, -16381, 8192}}}},
                 anywhere)},
    };
}

std::vector<test_case> raster_cases() {
    std::vector<test_case> out;
    for (const auto& group : {coverage_rule_cases(), height_rule_cases(), crowd_cases()})
        out.insert(out.end(), group.begin(), group.end());
    return out;
}

std::vector<test_case> layered_cases() {
    generator random(58);
    const window texel{0, 0, 1, 1};
    point_list broken = stack_of({700, 900});
    broken[4].x = not_a_number;
    return {
        {"both-windings",
         {"SHELTER-17"},
         one_map({{0, 0, 900}, {80, 0, 900}, {0, 80, 900}, {64, 0, 70}, {64, 80, 70}, {144, 0, 70}},
                 {0, 0, 2, 1})
             .layered_inputs(),
         {{"heights", std::vector<std::uint16_t>{900, 70}}}},
        {"highest-wins",
         {"SHELTER-17"},
         one_map(stack_of({300, 40000, 200}), texel).layered_inputs(),
         {{"heights", std::uint16_t{40000}}}},
        {"above-the-range",
         {"SHELTER-17"},
         one_map(stack_of({100000}), texel).layered_inputs(),
         {{"heights", std::uint16_t{65535}}}},
        {"unusable-corner", {"SHELTER-17", "SHELTER-9"}, one_map(broken).layered_inputs()},
        {"watertight", {"SHELTER-18"}, one_map(sheet(random, 6, 4), {0, 0, 26, 26}).layered_inputs()},
        {"larger-than-the-map",
         {"SHELTER-18"},
         one_map({{-40001, -30002, 9000}, {90003, -2000, 12000}, {-1000, 70001, 15000}}, {100, 100, 28, 28})
             .layered_inputs()},
        {"mixed-tiers-and-mask", {"SHELTER-17", "SHELTER-18"}, mixed_crowd().layered_inputs()},
        {.name = "many-triangles",
         .requirements = {"SHELTER-18"},
         .inputs = busy_map().layered_inputs(),
         .generated = true},
    };
}

raster_request character_request(const character& who) {
    const posed_casters avatar = pose_casters(who, node_pose(who));
    const std::uint32_t level = fit_shelter_coverage(avatar.low, avatar.high, who.up)->level;
    raster_request out;
    out.maps = {{0, {256, level}}, {65536, {128, level}}};
    out.positions = avatar.positions;
    out.indices = avatar.indices;
    out.tags = avatar.meshes;
    out.gap = 640;
    out.shown = {32, 32, 96, 96};
    for (std::uint32_t map = 0; map < 2; ++map) {
        const glm::vec2 slant(map == 0 ? 0.0F : 0.25F);
        out.draws.push_back(
            {.triangle_count = static_cast<std::uint32_t>(avatar.indices.size() / 3),
             .map = map,
             .transform = *make_shelter_transform(out.maps[map].grid, who.up, {.slant = slant})});
    }
    // The window is the same for both tiers, so the large map is shifted to put the avatar in it.
    for (std::size_t row = 0; row < 2; ++row) out.draws[0].transform.rows[row][3] -= 48 * 64;
    return out;
}

}  // namespace rigcoat::conformance::shelter_ops
