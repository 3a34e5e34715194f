#include "operations/weights/cases.hpp"

namespace rigcoat::conformance::weights_cases {
namespace {

/// Between them these hold every 16-bit code.
records every_code() {
    records all;
    for (std::uint16_t q = 0; q < 32768; q += 1) all.push_back(record_of({1, 2, 3, 4}, {q, 0, 0}));
    return all;
}

buffers pair_inputs(const records& a, const records& b, const u16s& skeleton_a = {},
                    const u16s& skeleton_b = {}) {
    return {{"a", a}, {"b", b}, {"skeleton_a", skeleton_a}, {"skeleton_b", skeleton_b}};
}

buffers blend_inputs(const records& sources, const f32s& shares, std::uint32_t per_blend,
                     const u16s& skeleton = {}) {
    return with_palette({{"weights", sources}, {"shares", shares}, {"per_blend", per_blend}}, skeleton);
}

}  // namespace

std::vector<test_case> decode() {
    generator random(21);
    return {
        {"byte-order",
         {"WEIGHTS-1", "CONV-8"},
         {{"weights", u8s{1, 2, 3, 250, 0x34, 0x92, 0x78, 0x26, 0xBC, 0x0A}}},
         {{"joints", u32s{1, 2, 3, 250}}, {"integers", u32s{0x9234, 0x2678, 0x0ABC, 0x3C97}}}},
        {"three-in-a-row",
         {"WEIGHTS-14", "WEIGHTS-1"},
         {{"weights", records{only(1), record_of({2, 3, 4, 5}, {30000, 20000, 10000}), only(6)}}},
         {{"joints", u32s{1, 1, 1, 1, 2, 3, 4, 5, 6, 6, 6, 6}},
          {"integers", u32s{65535, 0, 0, 0, 30000, 20000, 10000, 5535, 65535, 0, 0, 0}}}},
        {"fourth-weight-is-an-integer",
         {"WEIGHTS-2", "WEIGHTS-3"},
         {{"weights", record_of({1, 2, 3, 1}, {43691, 21843, 1})}},
         {{"integers", u32s{43691, 21843, 1, 0}}}},
        {"whole-weight",
         {"WEIGHTS-3", "NUM-4", "NUM-5"},
         {{"weights", only(9)}},
         {{"floats", f32s{1, 0, 0, 0}}}},
        {"saturates",
         {"WEIGHTS-2"},
         {{"weights", records{record_of({}, {60000, 60000, 60000}), record_of({}, {100, 65000, 1000})}}},
         {{"integers", u32s{60000, 5535, 0, 0, 100, 65000, 435, 0}}}},
        {"any-bits", {"WEIGHTS-2", "WEIGHTS-14"}, {{"weights", raw_records(random, 131)}}},
        {"every-code", {"WEIGHTS-3"}, {{"weights", every_code()}}, {}, true},
    };
}

std::vector<test_case> decode_model(const character& who) {
    std::vector<test_case> cases;
    for (std::size_t i = 0; i < who.meshes.size(); ++i) {
        if (who.meshes[i].skinned)
            cases.push_back(
                {"model-mesh-" + std::to_string(i), {"WEIGHTS-2"}, {{"weights", who.meshes[i].weights}}});
    }
    return cases;
}

std::vector<test_case> layouts() {
    generator random(22);
    return {
        {"one-record",
         {"WEIGHTS-14", "WEIGHTS-15", "WEIGHTS-16"},
         {{"weights", record_of({1, 2, 3, 4}, {0x8001, 0x4002, 0x2003})}},
         {{"packed", u8s{1, 2, 3, 4, 1, 0x80, 2, 0x40, 3, 0x20, 0, 0}},
          {"joints", u8s{1, 2, 3, 4}},
          {"first_two", u16s{0x8001, 0x4002}},
          {"third", u16s{0x2003}},
          {"padded", u8s{1, 2, 3, 4, 1, 0x80, 2, 0x40, 3, 0x20, 0xF9, 0x1F}}}},
        {"any-bits", {"WEIGHTS-16", "WEIGHTS-15", "WEIGHTS-14"}, {{"weights", raw_records(random, 34)}}},
    };
}

std::vector<test_case> distance() {
    generator random(23);
    const packed_weights mostly_0 = record_of({0, 1, 0, 0}, {40000, 25535, 0}),
                         mostly_1 = record_of({1, 0, 1, 1}, {40000, 25535, 0});
    const records a = raw_records(random, 131, 6), b = raw_records(random, 131, 6);
    return {
        {"half-the-l1",
         {"WEIGHTS-18"},
         pair_inputs({mostly_0, mostly_0, mostly_0}, {mostly_0, mostly_1, only(2)}),
         {{"distances", u32s{0, 14465, 65535}}}},
        {"by-skeleton-joint",
         {"WEIGHTS-17", "CONV-6"},
         pair_inputs({mostly_0, mostly_0}, {mostly_1, mostly_0}, {700, 9}, {9, 700}),
         {{"distances", u32s{0, 14465}}}},
        {"two-indices-one-joint",
         {"WEIGHTS-17"},
         pair_inputs({mostly_0}, {only(5)}, {5, 5}),
         {{"distances", u32s{0}}}},
        {"joint-outside-skeleton", {"WEIGHTS-17"}, pair_inputs({only(2)}, {only(0)}, {5, 6})},
        {"skeleton-joints-of-16-bits",
         {"WEIGHTS-17", "CONV-6"},
         pair_inputs({only(0), only(1), only(3), only(0)}, {only(0), only(1), only(1), only(2)},
                     wide_skeleton(), {32767, 0, 65535}),
         {{"distances", u32s{65535, 65535, 65535, 0}}}},
        {"indices-of-8-bits",
         {"WEIGHTS-17"},
         pair_inputs({only(255), only(128)}, {only(127), only(128)}),
         {{"distances", u32s{65535, 0}}}},
        {"unweighted-joint-outside-skeleton",
         {"WEIGHTS-17"},
         pair_inputs({record_of({1, 9, 9, 9}, {65535, 0, 0})}, {only(0)}, {5, 6}, {6}),
         {{"distances", u32s{0}}}},
        {"one-unit-outside-the-second-skeleton",
         {"WEIGHTS-17"},
         pair_inputs({only(0)}, {record_of({0, 0, 0, 2}, {65534, 0, 0})}, {}, {5, 6})},
        {"any-bits",
         {"WEIGHTS-18", "WEIGHTS-17"},
         pair_inputs(a, b, {9, 8, 7, 300, 9, 1}, {1, 300, 7, 8, 2, 9})},
    };
}

std::vector<test_case> blend() {
    generator random(24);
    const records sources = valid_records(random, 201, 7);
    f32s shares(sources.size());
    for (float& share : shares) share = random.real(-0.1, 1);
    // Halves of two records that are a unit apart have remainders as close as a blend's can be.
    records neighbours;
    for (int k = 0; k < 16; ++k) {
        for (const int weight : {40000 + 1001 * k, 40000 + 1001 * k + (k % 2 == 0 ? 1 : -1)})
            neighbours.push_back(record_of({1, 2, 1, 1}, {static_cast<std::uint16_t>(weight),
                                                          static_cast<std::uint16_t>(65535 - weight), 0}));
    }
    return {
        {"edge-midpoint",
         {"WEIGHTS-19"},
         blend_inputs({only(8), only(3)}, {0.5F, 0.5F}, 2),
         {{"weights", record_of({8, 3, 8, 8}, {32768, 32767, 0})}}},
        {"adds-by-joint",
         {"WEIGHTS-19"},
         blend_inputs({only(1), only(2), only(1)}, {1, 1, 1}, 3),
         {{"weights", record_of({1, 2, 1, 1}, {43690, 21845, 0})}}},
        {"no-shares", {"WEIGHTS-19"}, blend_inputs({only(8), only(3)}, {0, -1}, 2), {{"weights", only(8)}}},
        {"one-record", {"WEIGHTS-19"}, blend_inputs({only(8)}, {0.5F}, 1), {{"weights", only(8)}}},
        {"four-records",
         {"WEIGHTS-19"},
         blend_inputs({only(1), only(2), only(3), only(4)}, {8, 4, 2, 1}, 4),
         {{"weights", record_of({1, 2, 3, 4}, {34952, 17476, 8738})}}},
        {"part-of-a-blend-left-over", {"WEIGHTS-19"}, blend_inputs(records(3), f32s(3, 1), 2)},
        {"no-records-a-blend", {"WEIGHTS-19"}, blend_inputs(records(1), {1}, 0)},
        {"five-records-a-blend-but-no-blends", {"WEIGHTS-19"}, blend_inputs({}, {}, 5)},
        {"ties-by-skeleton-joint",
         {"WEIGHTS-19", "WEIGHTS-6"},
         blend_inputs({only(1), only(2), only(3)}, {1, 1, 1}, 3, wide_skeleton()),
         {{"weights", record_of({3, 2, 1, 3}, {21845, 21845, 21845})}}},
        {"closest-remainders",
         {"WEIGHTS-19", "WEIGHTS-7"},
         blend_inputs(neighbours, f32s(neighbours.size(), 1), 2)},
        {"a-share-too-many", {"WEIGHTS-19"}, blend_inputs({only(8)}, {1, 1}, 1)},
        {"joint-outside-palette", {"WEIGHTS-19"}, with_palette(blend_inputs({only(8)}, {1}, 1), {}, 8)},
        {"65537-records-a-blend", {"WEIGHTS-19"}, blend_inputs({only(8)}, {1}, 65537)},
        {"five-records", {"WEIGHTS-19"}, blend_inputs(records(5), f32s(5, 1), 5)},
        {"joint-outside-skeleton", {"WEIGHTS-19"}, blend_inputs({only(0), only(2)}, {1, 0}, 2, {5, 6})},
        {"triangles", {"WEIGHTS-19"}, blend_inputs(sources, shares, 3, shuffled_skeleton(random, 7))},
        {"any-bits", {"WEIGHTS-19", "WEIGHTS-2"}, blend_inputs(raw_records(random, 40), f32s(40, 0.3F), 4)},
    };
}

std::vector<test_case> validate() {
    generator random(25);
    const records tied{record_of({0, 1, 2, 0}, {21845, 21845, 21845})};
    return {
        {"one-fault-each",
         {"WEIGHTS-20"},
         with_palette({{"weights", records{only(1), record_of({1, 2, 1, 1}, {40000, 40000, 0}), only(10),
                                           record_of({1, 1, 1, 1}, {40000, 25535, 0}),
                                           record_of({1, 2, 1, 1}, {25535, 40000, 0}),
                                           record_of({1, 0, 0, 0}, {65535, 0, 0})}}},
                      {}, 10),
         {{"faults", u8s{0, 1, 2, 4, 8, 16}}}},
        {"ties-by-skeleton-joint",
         {"WEIGHTS-20"},
         with_palette({{"weights", tied}}, {5, 4, 6}),
         {{"faults", u8s{8}}}},
        {"one-unit-from-each-fault",
         {"WEIGHTS-20"},
         with_palette({{"weights", records{record_of({4, 3, 2, 4}, {40000, 20000, 5535}),
                                           record_of({4, 3, 2, 4}, {40000, 20000, 5536}),
                                           record_of({4, 3, 2, 6}, {40000, 20000, 5534}),
                                           record_of({4, 3, 2, 2}, {40000, 20000, 5534}),
                                           record_of({4, 3, 4, 4}, {32767, 32768, 0}),
                                           record_of({3, 2, 1, 3}, {21845, 21845, 21845}),
                                           record_of({0, 1, 6, 0}, {21845, 21845, 21845}),
                                           record_of({4, 3, 4, 132}, {40000, 25535, 0})}}},
                      wide_skeleton()),
         {{"faults", u8s{0, 1, 2, 4, 8, 0, 2, 16}}}},
        {"empty-palette", {"WEIGHTS-20"}, with_palette({{"weights", only(0)}}, {}, 0), {{"faults", u8s{2}}}},
        {"joint-255",
         {"WEIGHTS-20"},
         with_palette({{"weights", only(255)}}, {}, 65536),
         {{"faults", u8s{0}}}},
        {"encoded-records",
         {"WEIGHTS-20"},
         with_palette({{"weights", valid_records(random, 67, 20)}}),
         {{"faults", u8s(67)}}},
        {"any-bits",
         {"WEIGHTS-20"},
         with_palette({{"weights", raw_records(random, 131, 8)}}, {6, 5, 4, 3, 2, 1, 0})},
    };
}

}  // namespace rigcoat::conformance::weights_cases
