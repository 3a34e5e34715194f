#include "operations/sweep.hpp"
#include "operations/weights/samples.hpp"
#include "operations/weld/cases.hpp"
#include "operations/weld/shapes.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using vectors = std::vector<glm::vec3>;
using floats = std::vector<float>;

buffers rest_request(const std::vector<packed_weights>& weights, const vectors& positions,
                     const vectors& normals, const floats& palette) {
    return {{"weights", weights}, {"positions", positions}, {"normals", normals}, {"palette", palette}};
}

/// A rest palette of `joints` transforms near the identity, and vertices of which every fifth is a copy.
buffers random_rest(std::uint32_t seed, std::size_t count, std::uint32_t joints) {
    generator random(seed);
    floats palette;
    for (std::uint32_t n = 0; n < 12 * joints; ++n)
        palette.push_back(random.real(-0.3, 0.3) + (n % 12 % 5 == 0 ? 1.0F : 0.0F));
    std::vector<packed_weights> weights(count);
    vectors positions(count), normals(count);
    for (std::size_t v = 0; v < count; ++v) {
        for (std::uint8_t& joint : weights[v].joints) joint = static_cast<std::uint8_t>(random.below(joints));
        for (std::uint16_t& weight : weights[v].weights)
            weight = static_cast<std::uint16_t>(random.below(30000));
        positions[v] = {random.real(-1, 1), random.real(0, 2), random.real(-1, 1)};
        normals[v] = {random.real(-1, 1), random.real(-1, 1), random.real(0.2, 1)};
        if (v % 5 != 0) continue;
        weights[v] = weights[v / 3];
        positions[v] = positions[v / 3];
    }
    return rest_request(weights, positions, normals, palette);
}

/// A vertex on each joint that is almost plain.
buffers nearly_plain_rest() {
    const auto palette = from_bytes<float>(to_bytes(sweeps::nearly_plain_placements()));
    std::vector<packed_weights> weights;
    for (int joint = 0; joint < std::ssize(palette) / 12; ++joint)
        weights.push_back(weld_shapes::blend(joint, 65535, joint));
    return rest_request(weights, vectors(weights.size(), {0.7F, 0.9F, -0.2F}),
                        vectors(weights.size(), {0.64F, -0.6F, 0.48F}), palette);
}

/// Meshes of these sizes, packed in order. Each vertex lies at (x, 1, −2x).
weld_frame packed_frame(const std::vector<loose_group>& groups, const std::vector<std::uint32_t>& sizes,
                        const floats& xs, vectors normals = {}) {
    weld_frame frame;
    std::vector<weld_stamp> stamps;
    std::uint32_t first = 0;
    for (const std::uint32_t size : sizes) {
        stamps.push_back({3, size});
        frame.slots.push_back({first, size, 3, 0});
        first += size;
    }
    frame.list = list_words(groups, stamps);
    for (const float x : xs) frame.positions.emplace_back(x, 1, -2 * x);
    frame.normals = std::move(normals);
    return frame;
}

buffers moved_to(const floats& xs) {
    return {{"positions", packed_frame({}, {}, xs).positions}};
}

template <class Edit>
buffers changed(weld_frame frame, Edit edit) {
    edit(frame);
    return apply_request(frame);
}

/// 33 groups of three meshes. In each but the last, one mesh's slot has one bit of this field flipped.
weld_frame one_bit_each(std::uint32_t weld_slot::* field) {
    generator random(26);
    std::vector<loose_group> groups;
    for (std::uint32_t n = 0; n < 99; n += 3) groups.push_back({3, {{n, 0}, {n + 1, 0}, {n + 2, 0}}});
    weld_frame frame = weld_shapes::frame_for(random, groups, std::vector<weld_stamp>(99, {0xA5A5A5A5U, 1}));
    for (std::uint32_t bit = 0; bit < 32; ++bit) frame.slots[3 * bit + bit % 3].*field ^= 1U << bit;
    return frame;
}

/// Positions alone. Entries, vertices and first vertices pass 16 bits; and meshes, members' places and
/// extras 8.
weld_frame wide_frame() {
    generator random(27);
    std::vector<weld_stamp> stamps(300, {1, 0});
    const auto fresh = [&](std::uint32_t mesh) { return weld_member{mesh, stamps[mesh].vertex_count++}; };
    std::vector<loose_group> groups(131, {1, {}});
    for (loose_group& group : groups) {
        while (group.members.size() < 511) group.members.push_back(fresh(298));
        group.members.push_back(fresh(299));
    }
    for (std::uint32_t n = 0; n < 512; ++n) {
        const std::uint32_t share = random.below(65536);
        groups.back().extras.push_back({share << 16 | n % 2 * 511, fresh(298 + n % 2).vertex});
    }
    groups.push_back({1, {fresh(2), fresh(258)}, {{0xFFFF0000U, fresh(2).vertex}}});
    groups.push_back({4, {fresh(298), fresh(298), fresh(298), fresh(3)}, {{65536, 0}}});
    weld_frame frame = weld_shapes::frame_for(random, groups, stamps);
    frame.normals = frame.previous_positions = {};
    return frame;
}

/// Groups and pins whose gaps fall from a millimetre to a nanometre. Their normals and tangents are out by as
/// little.
weld_frame nearly_closed_seams() {
    std::vector<loose_group> groups;
    for (std::uint32_t n = 0; n < 55; n += 5) {
        groups.push_back({3, {{0, n}, {1, n}}, {{0xC0000000U, n + 1}}});
        groups.push_back({12, {{0, n + 2}, {0, n + 3}, {0, n + 4}, {1, n + 2}}, {{20000, 30000}}});
    }
    weld_frame frame = packed_frame(groups, {55, 55}, {});
    for (int v = 0; v < 110; ++v) {
        const float gap = std::ldexp(1.0F, -10 - 2 * (v % 55 / 5)), side = v < 55 ? 0 : gap;
        frame.positions.emplace_back(side, 0.25F, -3 * gap);
        frame.previous_positions.emplace_back(0.25F, gap, side);
        frame.normals.emplace_back(0, 16 * side, std::sqrt(1 - 256 * side * side));
        frame.tangents.emplace_back(0.6F, 0.8F, 0, 1);
    }
    return frame;
}

std::vector<test_case> refused_frames() {
    // Words 2 to 5 are the groups, 6 to 9 the stamps and 10 to 17 the members.
    const weld_frame good =
        packed_frame({{1, {{0, 0}, {1, 0}}}, {3, {{0, 1}, {1, 1}}}}, {2, 2}, {1, 2, 3, 4});
    const auto with_word = [&](std::size_t at, std::uint32_t word) {
        return changed(good, [&](weld_frame& f) { f.list[at] = word; });
    };
    const auto with_group = [](const loose_group& group, const std::vector<std::uint32_t>& sizes) {
        return apply_request(packed_frame({group}, sizes, floats(sizes.size() * sizes[0])));
    };
    loose_group nine{1, {}}, huge{1, {}};
    for (std::uint32_t mesh = 0; mesh < 9; ++mesh) nine.members.push_back({mesh, 0});
    for (std::uint32_t n = 0; n < 513; ++n) huge.members.push_back({n / 257, n % 257});
    return {
        {"no-header", {"WELD-15"}, changed(good, [](weld_frame& f) { f.list.clear(); })},
        {"half-an-entry", {"WELD-15"}, changed(good, [](weld_frame& f) { f.list.pop_back(); })},
        {"counts-past-the-end", {"WELD-15"}, with_word(0, 0xFFFFFFFFU)},
        {"group-past-the-members", {"WELD-15"}, with_word(4, 0xFFFFFFFFU)},
        {"mesh-past-the-stamps", {"WELD-15"}, with_word(16, 2)},
        {"vertex-past-its-mesh", {"WELD-15"}, with_word(17, 2)},
        {"groups-overlap", {"WELD-15"}, with_word(4, 0)},
        {"members-left-over",
         {"WELD-15"},
         changed(good, [](weld_frame& f) { f.list.insert(f.list.end(), {0, 0}); })},
        {"no-flags", {"WELD-15"}, with_word(3, 2)},
        {"unknown-flag", {"WELD-15"}, with_word(3, 0x50002)},
        {"vertex-in-two-groups", {"WELD-15"}, with_word(17, 0)},
        {"members-descend", {"WELD-15"}, with_group({1, {{1, 0}, {0, 0}}}, {1, 1})},
        {"group-of-one-mesh", {"WELD-15"}, with_group({1, {{0, 0}, {0, 1}}}, {2})},
        {"group-of-nine-meshes", {"WELD-15"}, with_group(nine, std::vector<std::uint32_t>(9, 1))},
        {"group-of-513", {"WELD-15"}, with_group(huge, {257, 257}), {}, true},
        {"slot-missing", {"WELD-19"}, changed(good, [](weld_frame& f) { f.slots.pop_back(); })},
        {"generation-left-at-0",
         {"WELD-19"},
         changed(good, [](weld_frame& f) { f.slots[1].generation = 0; })},
        {"slot-too-short", {"WELD-19"}, changed(good, [](weld_frame& f) { f.slots[1].vertex_count = 1; })},
        {"slot-past-the-buffers",
         {"WELD-19"},
         changed(good, [](weld_frame& f) { f.slots[1].first_vertex = 3; })},
        {"first-entry-65536", {"WELD-15"}, with_word(2, 65536)},
        {"groups-out-of-order",
         {"WELD-15"},
         changed(good, [](weld_frame& f) { std::swap(f.list[2], f.list[4]); })},
        {"mesh-65537", {"WELD-15"}, with_word(16, 65537)},
        {"vertex-65537", {"WELD-15"}, with_word(17, 65537)},
        {"stamps-past-the-end", {"WELD-15"}, with_word(1, 7)},
        {"stamps-leave-no-members", {"WELD-15"}, with_word(1, 6)},
        {"members-one-past-the-end", {"WELD-15"}, with_word(5, 0x30003)},
        {"32770-members", {"WELD-15"}, with_word(5, 0x38002)},
        {"2048-extras", {"WELD-15"}, with_word(5, 0x80030002U)},
        {"stamp-of-65538-vertices", {"WELD-19"}, with_word(9, 65538)},
        {"slot-of-65538-vertices",
         {"WELD-19"},
         changed(good, [](weld_frame& f) { f.slots[1].vertex_count = 65538; })},
        {"generation-0-with-one-vertex",
         {"WELD-19"},
         changed(good, [](weld_frame& f) { f.slots[1] = {2, 1, 0, 0}; })},
        {"first-slot-gives-the-code",
         {"WELD-19"},
         changed(good, [](weld_frame& f) { f.slots = {{0, 1, 3, 0}, {2, 2, 0, 0}}; })},
        {"slot-wraps-round",
         {"WELD-19"},
         changed(good, [](weld_frame& f) { f.slots[1].first_vertex = 0xFFFFFFFFU; })},
    };
}

}  // namespace

std::vector<test_case> snap() {
    constexpr float unit = 0x1p-20F, step = 0x1p-14F;
    const auto request = [](const auto& positions, const auto& normals) {
        return buffers{{"positions", positions}, {"normals", normals}};
    };
    const std::vector<std::uint32_t> odd{0x7F800000, 0xFF800000, 0x7FC00000,
                                         0xFFC00001, 0x80000000, 0x00000001};
    constexpr std::int32_t most = 0x7FFFFFFF;
    generator random(21);
    std::vector<std::uint32_t> bits(3 * 131);
    for (std::uint32_t& word : bits) {
        word = random.next() & 0x807FFFFFU;
        word |= (100 + random.below(42)) << 23;
    }
    std::vector<std::uint32_t> octaves;
    for (std::uint32_t first = 0; first < 256; ++first) {
        for (const std::uint32_t low : {0U, 1U, 0x7FFFFFU, 0x400000U, 0x3FFFFFU, 0x400001U})
            octaves.push_back(first << 23 | low | (random.next() & 0x80000000U));
    }
    return {
        {"metres",
         {"WELD-1"},
         request(floats{1, -0.5F, 0.0002F}, floats{0.6F, 0, -0.8F}),
         {{"vertices", weld_vertex{{1048576, -524288, 210}, {9830, 0, -13107, 0}}}}},
        {"halves-round-away-from-zero",
         {"WELD-1", "NUM-3"},
         request(floats{0.5F * unit, -2.5F * unit, 0.49999997F * unit},
                 floats{0.5F * step, -2.5F * step, -0.49999997F * step}),
         {{"vertices", weld_vertex{{1, -3, 0}, {1, -3, 0, 0}}}}},
        {"limits",
         {"WELD-1", "NUM-3"},
         request(floats{2048, -1e30F, 2047.5F}, floats{1.5F, -3, 1}),
         {{"vertices", weld_vertex{{most, -most, 2146959360}, {16384, -16384, 16384, 0}}}}},
        {"not-numbers",
         {"WELD-1", "NUM-3"},
         request(odd, odd),
         {{"vertices", std::vector<weld_vertex>{{{most, -most, most}, {16384, -16384, 16384, 0}},
                                                {{-most, 0, 0}, {-16384, 0, 0, 0}}}}}},
        {"random", {"WELD-1"}, request(bits, bits)},
        {"ends-of-every-octave", {"WELD-1", "NUM-3"}, request(octaves, octaves), {}, true},
    };
}

std::vector<test_case> rest() {
    // Joint 1 turns x into y, doubles every length and moves by (0, 0, 0.5).
    const floats palette{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0.5F};
    const std::vector<packed_weights> second{weld_shapes::blend(1, 65535, 0)};
    const vectors point{{0.25F, 0, 0.125F}}, along_x{{1, 0, 0}};
    const weld_position placed{0, 524288, 786432};
    floats spoiled = palette;
    spoiled[7] = std::numeric_limits<float>::quiet_NaN();
    using direction = std::array<std::int16_t, 3>;
    return {
        {"empty", {"WELD-2"}, rest_request({}, {}, {}, palette)},
        {"shape-is-included",
         {"WELD-2"},
         rest_request(second, point, along_x, palette),
         {{"positions", placed}, {"normals", direction{0, 16384, 0}}}},
        // Stretching x by 4 and y by 3 takes the plane x + y = 0 to 3 x + 4 y = 0.
        {"normals-follow-a-stretch",
         {"WELD-2"},
         rest_request({packed_weights{}}, point, {{1, 1, 0}}, {4, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0}),
         {{"normals", direction{9830, 13107, 0}}}},
        {"no-normals",
         {"WELD-2"},
         rest_request(second, point, {}, palette),
         {{"positions", placed}, {"normals", direction{}}}},
        {"zero-normal",
         {"WELD-2"},
         rest_request(second, point, {glm::vec3(0.0F)}, palette),
         {{"normals", direction{}}}},
        {"unweighted-joint-outside",
         {"WELD-2"},
         rest_request({weld_shapes::blend(1, 65535, 200)}, point, along_x, palette),
         {{"positions", placed}}},
        {"unweighted-joint-is-nan",
         {"WELD-2"},
         rest_request(second, point, along_x, spoiled),
         {{"positions", placed}}},
        {"every-set-of-slots",
         {"WELD-2"},
         sweeps::replaced(random_rest(25, 15, 4), "weights", every_set_of_slots(200)),
         {},
         true},
        {"nearly-plain-joints", {"WELD-2"}, nearly_plain_rest(), {}, true},
        {"random", {"WELD-2", "WELD-1"}, random_rest(22, 203, 20)},
        {"random-large", {"WELD-2"}, random_rest(23, 2501, 256), {}, true},
        {"vertices-past-16-bits", {"WELD-2"}, random_rest(24, 65540, 20), {}, true},
        {"mirrored-normal",
         {"WELD-2"},
         rest_request({packed_weights{}}, point, {{0.6F, 0.8F, 0}},
                      {-1e-3F, 0, 0, 0, 0, 1e-3F, 0, 0, 0, 0, 1e-3F, 0}),
         {{"normals", direction{-9830, 13107, 0}}}},
        {"flattened-normal",
         {"WELD-2"},
         rest_request({packed_weights{}}, point, {{0.6F, 0, 0.8F}}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}),
         {{"normals", direction{0, 0, 16384}}}},
        {"positions-missing", {"WELD-2"}, rest_request(second, {}, {}, palette)},
        {"normals-missing",
         {"WELD-2"},
         rest_request({second[0], second[0]}, {point[0], point[0]}, along_x, palette)},
        {"joint-past-the-palette",
         {"WELD-2"},
         rest_request({weld_shapes::blend(1, 65534, 2)}, point, along_x, palette)},
    };
}

std::vector<test_case> apply() {
    const std::vector<weld_member> two{{0, 0}, {1, 0}}, three{{0, 0}, {1, 0}, {2, 0}};
    const vectors bent{{0.6F, 0, 0.8F}, {-0.6F, 0, 0.8F}}, straight(2, glm::vec3(0, 0, 1));
    const weld_frame pair = packed_frame({{1, two}}, {1, 1}, {1, 2});
    const weld_frame trio = packed_frame({{1, three}}, {1, 1, 1}, {1, 2, 6});
    const weld_frame chain = packed_frame({{1, two}, {1, {{1, 1}, {2, 0}}}}, {1, 2, 1}, {1, 2, 4, 8});
    const vectors opposed{{0, 0, 1}, {0.01554F, 0, -1}};
    loose_group largest{3, {}};
    for (std::uint32_t n = 0; n < 512; ++n) largest.members.push_back({n / 64, n % 64});
    generator random(24);
    const weld_frame crowd = weld_shapes::random_frame(random, 12, 45);

    std::vector<test_case> cases{
        {"only-a-header", {"WELD-15"}, apply_request(packed_frame({}, {}, {}))},
        {"no-groups", {"WELD-16"}, apply_request(packed_frame({}, {2}, {1, 2})), moved_to({1, 2})},
        {"pair", {"WELD-16"}, apply_request(pair), moved_to({1.5F, 1.5F})},
        {"three-meshes-one-mean", {"WELD-16"}, apply_request(trio), moved_to({3, 3, 3})},
        {"copies-count-once",
         {"WELD-16"},
         apply_request(packed_frame({{1, {{0, 0}, {0, 1}, {0, 2}, {1, 0}}}}, {3, 1}, {1, 1, 1, 5})),
         moved_to({3, 3, 3, 3})},
        {"first-copy-leads",
         {"WELD-16"},
         apply_request(packed_frame({{1, {{0, 0}, {0, 1}, {1, 0}, {1, 1}}}}, {2, 2}, {1, 9, 5, 9})),
         moved_to({3, 3, 3, 3})},
        {"leaders-already-meet",
         {"WELD-16"},
         changed(packed_frame({{1, {{0, 0}, {0, 1}, {1, 0}}}}, {2, 1}, {3, 9, 3}),
                 [](weld_frame& f) { f.previous_positions = {{0, 4, 0}, {0, 4, 0}, {2, 0, 0}}; }),
         moved_to({3, 3, 3})},
        {"previous-positions",
         {"WELD-16"},
         changed(pair, [](weld_frame& f) { f.previous_positions = {{0, 4, 0}, {2, 0, 0}}; }),
         {{"previous_positions", vectors(2, glm::vec3(1, 2, 0))}}},
        {"normals-are-unit",
         {"WELD-17"},
         apply_request(packed_frame({{3, two}}, {1, 1}, {1, 2}, bent)),
         {{"normals", straight}}},
        {"hard-edge-stays-hard",
         {"WELD-17"},
         apply_request(packed_frame({{1, two}}, {1, 1}, {1, 2}, bent)),
         {{"normals", bent}}},
        {"normals-alone",
         {"WELD-16", "WELD-17"},
         apply_request(packed_frame({{2, two}}, {1, 1}, {1, 2}, bent)),
         moved_to({1, 2})},
        {"vertex-in-both-kinds-of-group",
         {"WELD-17", "WELD-15"},
         apply_request(
             packed_frame({{1, three}, {2, two}}, {1, 1, 1}, {1, 2, 6}, {bent[0], bent[1], bent[0]})),
         {{"normals", vectors{straight[0], straight[0], bent[0]}}}},
        {"normals-cancel",
         {"WELD-17"},
         apply_request(packed_frame({{3, two}}, {1, 1}, {1, 2}, opposed)),
         {{"normals", opposed}}},
        {"normals-nearly-cancel",
         {"WELD-17"},
         apply_request(packed_frame({{3, two}}, {1, 1}, {1, 2}, {opposed[0], {0.0158F, 0, -1}})),
         {{"normals", vectors(2, glm::vec3(1, 0, 0))}}},
        {"cancelled-normals-spare-their-copies",
         {"WELD-17"},
         apply_request(packed_frame({{3, {{0, 0}, {0, 1}, {1, 0}}}, {3, {{0, 2}, {1, 1}, {1, 2}}}}, {3, 3},
                                    floats(6), {opposed[0], bent[0], bent[0], opposed[1], bent[1], bent[0]})),
         {{"normals", vectors{opposed[0], bent[0], straight[0], opposed[1], straight[0], straight[0]}}}},
        {"slots-place-the-meshes",
         {"WELD-18"},
         changed(packed_frame({{1, two}}, {1, 1}, {1, 2, 7, 4}),
                 [](weld_frame& f) { f.slots[0].first_vertex = 3; }),
         moved_to({1, 3, 7, 3})},
        {"hidden-mesh-drops-out",
         {"WELD-18"},
         changed(trio, [](weld_frame& f) { f.slots[0].hidden = 256; }),
         moved_to({1, 4, 4})},
        {"hidden-leaves-one-mesh",
         {"WELD-18"},
         changed(packed_frame({{1, {{0, 0}, {0, 1}, {1, 0}}}}, {2, 1}, {1, 2, 6}),
                 [](weld_frame& f) { f.slots[1].hidden = 1; }),
         moved_to({1, 2, 6})},
        {"hidden-is-never-stale",
         {"WELD-18", "WELD-19"},
         changed(trio, [](weld_frame& f) { f.slots[1] = {0x7FFFFFF0, 0, 4, 1}; }),
         moved_to({3.5F, 2, 3.5F})},
        {"stale-skips-the-whole-group",
         {"WELD-18"},
         changed(trio, [](weld_frame& f) { f.slots[2].generation = 4; }),
         moved_to({1, 2, 6})},
        {"stale-spares-other-groups",
         {"WELD-18", "WELD-19"},
         changed(chain, [](weld_frame& f) { f.slots[0] = {0x7FFFFFF0, 0, 2, 0}; }),
         moved_to({1, 2, 6, 6})},
        {"absent-meshes-need-no-generation",
         {"WELD-19"},
         changed(chain, [](weld_frame& f) { f.slots[0] = {}; }),
         moved_to({1, 2, 6, 6})},
        {"hidden-meshes-need-no-generation",
         {"WELD-19"},
         changed(trio, [](weld_frame& f) { f.slots[0] = {0, 1, 0, 1}; }),
         moved_to({1, 4, 4})},
        {"each-bit-of-a-generation",
         {"WELD-18"},
         apply_request(one_bit_each(&weld_slot::generation)),
         {},
         true},
        {"each-bit-of-hidden", {"WELD-18"}, apply_request(one_bit_each(&weld_slot::hidden)), {}, true},
        {"generation-65536-is-not-0",
         {"WELD-19", "WELD-18"},
         changed(pair, [](weld_frame& f) { f.slots[1].generation = 65536; }),
         moved_to({1, 2})},
        {"generation-65539-is-not-3",
         {"WELD-18"},
         changed(pair, [](weld_frame& f) { f.slots[1].generation = 65539; }),
         moved_to({1, 2})},
        {"numbers-past-16-bits", {"WELD-16", "WELD-18", "WELD-14"}, apply_request(wide_frame()), {}, true},
        {"nearly-closed-seams",
         {"WELD-16", "WELD-17", "WELD-43", "WELD-44", "WELD-46"},
         apply_request(nearly_closed_seams()),
         {},
         true},
        {"spare-slots",
         {"WELD-19"},
         changed(pair, [](weld_frame& f) { f.slots.push_back({99, 99, 0, 0}); }),
         moved_to({1.5F, 1.5F})},
        {"random", {"WELD-16", "WELD-17", "WELD-18"}, apply_request(crowd)},
        {"random-without-normals",
         {"WELD-16"},
         changed(crowd, [](weld_frame& f) { f.normals.clear(); }),
         {},
         true},
        {"largest-group",
         {"WELD-16", "WELD-17"},
         apply_request(weld_shapes::frame_for(random, {largest}, std::vector<weld_stamp>(8, {1, 64}))),
         {},
         true},
        {"crowd",
         {"WELD-16", "WELD-17", "WELD-18"},
         apply_request(weld_shapes::random_frame(random, 60, 701)),
         {},
         true},
    };
    for (test_case& refused : refused_frames()) cases.push_back(std::move(refused));
    for (test_case& more : pins_and_tangents()) cases.push_back(std::move(more));
    return cases;
}

}  // namespace rigcoat::conformance::weld_cases
