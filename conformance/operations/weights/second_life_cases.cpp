#include <limits>

#include "operations/weights/cases.hpp"

namespace rigcoat::conformance::weights_cases {
namespace {

buffers stream_inputs(const u8s& stream, std::uint32_t vertex_count, std::uint32_t palette_size = 110) {
    return with_palette({{"stream", stream}, {"vertex_count", vertex_count}}, {}, palette_size);
}

test_case mended(const char* name, buffers inputs, const records& weights, const u32s& repairs) {
    return {
        name, {"WEIGHTS-11", "WEIGHTS-9"}, std::move(inputs), {{"weights", weights}, {"repairs", repairs}}};
}

/// Four joints and weights for each vertex. A weight of 0 stands for the end mark, and must come last.
buffers entries_stream(const std::vector<std::array<std::uint32_t, 2>>& entries) {
    u8s stream;
    for (const auto [joint, weight] : entries) {
        for (const std::uint32_t byte : weight == 0 ? u32s{0xFF} : u32s{joint, weight, weight >> 8})
            stream.push_back(static_cast<std::uint8_t>(byte));
    }
    return stream_inputs(stream, static_cast<std::uint32_t>(entries.size() / 4));
}

buffers random_stream(std::uint32_t vertex_count) {
    generator random(11);
    u8s stream;
    for (std::uint32_t i = 0; i < vertex_count; ++i) {
        const std::uint32_t entries = random.below(5);
        for (std::uint32_t n = 0; n < entries; ++n) {
            const std::uint32_t weight = random.below(n % 2 == 0 ? 65536 : 300);
            for (const std::uint32_t byte : {random.below(110), weight, weight >> 8})
                stream.push_back(static_cast<std::uint8_t>(byte));
        }
        if (entries < 4) stream.push_back(0xFF);
    }
    return stream_inputs(stream, vertex_count);
}

/// Weights on both sides of both clamps, against others of every size.
buffers clamped_stream() {
    generator random(15);
    u8s stream;
    for (std::uint32_t i = 0; i < 1500; ++i) {
        const std::uint32_t weight = std::array{65U, 66U, 65469U, 65470U, 65535U}[i % 5];
        const std::uint32_t other = random.below(65536U >> i % 9);
        for (const std::uint32_t byte : {i % 7, weight, weight >> 8, 7 + i % 11, other, other >> 8, 0xFFU})
            stream.push_back(static_cast<std::uint8_t>(byte));
    }
    return stream_inputs(stream, 1500);
}

f32s random_reals(std::uint32_t seed, std::size_t count, double most) {
    generator random(seed);
    f32s values(count);
    for (float& value : values) value = random.real(0, most);
    return values;
}

}  // namespace

std::vector<test_case> second_life_stream() {
    const u32s clamped{1, 0, 0, 0, 0, 1, 0}, damaged{1, 0, 0, 0, 0, 0, 1};
    return {
        {"little-endian-weights",
         {"WEIGHTS-11", "CONV-8"},
         stream_inputs({3, 0x00, 0x40, 9, 0xFF, 0xBF, 0xFF}, 1),
         {{"weights", record_of({9, 3, 9, 9}, {0xBFFF, 0x4000, 0})}}},
        {"no-end-mark-after-four",
         {"WEIGHTS-11"},
         stream_inputs({1, 0, 8, 2, 0, 4, 3, 0, 2, 4, 0, 1, 5, 0, 1, 0xFF}, 2),
         {{"weights",
           records{record_of({1, 2, 3, 4}, {34952, 17476, 8738}), record_of({5, 5, 5, 5}, {65535, 0, 0})}}}},
        // 0.999 and 0.001 of 65535 are 65469.465 and 65.535.
        {"clamped-at-both-ends",
         {"WEIGHTS-11"},
         stream_inputs({1, 0xFF, 0xFF, 2, 0, 0, 0xFF}, 1),
         {{"weights", record_of({1, 2, 1, 1}, {65469, 66, 0})}}},
        mended("no-entries", stream_inputs({0xFF}, 1), {only(0)}, {1, 0, 0, 0, 1, 0, 0}),
        mended("ends-inside-an-entry", stream_inputs({1, 0, 8, 2, 0}, 1), {only(1)}, damaged),
        mended("ends-after-a-joint", stream_inputs({1, 0, 8, 2}, 1), {only(1)}, damaged),
        mended("ends-before-the-end-mark", stream_inputs({1, 0, 8}, 1), {only(1)}, damaged),
        mended("too-few-vertices", stream_inputs({1, 0, 8, 0xFF}, 3), {only(1), only(0), only(0)},
               {2, 0, 0, 0, 2, 0, 2}),
        mended("bytes-left-over", stream_inputs({1, 0, 8, 0xFF, 0xFF}, 1), {only(1)}, damaged),
        mended("end-mark-after-four-is-a-vertex",
               stream_inputs({1, 0, 8, 1, 0, 8, 1, 0, 8, 1, 0, 8, 0xFF, 2, 0, 8, 0xFF}, 2),
               {only(1), only(0)}, {2, 0, 1, 0, 1, 0, 1}),
        mended("joint-outside-palette", stream_inputs({20, 0, 8, 0xFF}, 1, 20), {only(19)}, clamped),
        mended("joint-outside-skeleton", with_palette(stream_inputs({120, 0, 8, 0xFF}, 1), {7, 8, 9}),
               {only(2)}, clamped),
        mended("joint-120", stream_inputs({120, 0, 8, 0xFF}, 1, 256), {only(109)}, clamped),
        mended("clamped-joints-merge", stream_inputs({109, 0, 8, 254, 0, 8, 0xFF}, 1), {only(109)},
               {1, 0, 1, 0, 0, 1, 0}),
        // The viewer holds 109.001 as 109 + 131 / 2^17, so joint 109 gets 32758.497 where the stored ratio is
        // a half.
        mended("follows-the-viewers-rounding", stream_inputs({0, 0, 0, 109, 0, 0, 0xFF}, 1),
               {record_of({0, 109, 0, 0}, {32777, 32758, 0})}, u32s(7)),
        {"empty-palette", {"WEIGHTS-10", "WEIGHTS-11"}, stream_inputs({0xFF}, 1, 0)},
        {"mixed", {"WEIGHTS-11"}, random_stream(131)},
        {"ties-by-skeleton-joint",
         {"WEIGHTS-11", "WEIGHTS-6"},
         with_palette(stream_inputs({1, 0, 8, 2, 0, 8, 0xFF}, 1), wide_skeleton())},
        mended("palette-of-one", stream_inputs({1, 0, 8, 0xFF}, 1, 1), {only(0)}, clamped),
        mended("no-vertices", stream_inputs({1, 0, 8, 0xFF}, 0), {}, u32s(7)),
        {"greatest-stored-mass",
         {"WEIGHTS-11"},
         entries_stream({{0, 65535}, {1, 52899}, {2, 12451}, {}, {0, 65535}, {1, 52139}, {2, 31345}, {}})},
        {"too-light-for-step-3",
         {"WEIGHTS-11"},
         entries_stream({{98, 1279}, {82, 65}, {83, 364}, {76, 152}})},
        {"either-side-of-step-3", {"WEIGHTS-11"}, random_stream(2001), {}, true},
        {"weights-at-the-clamps", {"WEIGHTS-11"}, clamped_stream(), {}, true},
        {"vertices-past-16-bits", {"WEIGHTS-11", "WEIGHTS-9"}, stream_inputs({}, past_16_bits), {}, true},
    };
}

std::vector<test_case> second_life_floats() {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN(),
                    infinity = std::numeric_limits<float>::infinity();
    return {
        {"joint-plus-fraction",
         {"WEIGHTS-12"},
         with_palette({{"values", f32s{3.25F, 100.5F, 7, 0}}}),
         {{"weights", record_of({100, 3, 100, 100}, {43690, 21845, 0})}}},
        {"not-clamped-again",
         {"WEIGHTS-12"},
         with_palette({{"values", f32s{1 + 65534 / 65536.0F, 2 + 1 / 65536.0F, 0, 0}}}),
         {{"weights", record_of({1, 2, 1, 1}, {65534, 1, 0})}}},
        {"joint-clamped-to-palette",
         {"WEIGHTS-12"},
         with_palette({{"values", f32s{50.5F, 2.25F, 0, 0}}}, {}, 10),
         {{"weights", record_of({9, 2, 9, 9}, {43690, 21845, 0})}}},
        {"joint-clamped-to-110",
         {"WEIGHTS-12"},
         with_palette({{"values", f32s{200.5F, 0, 0, 0}}}),
         {{"weights", only(109)}, {"repairs", u32s{1, 0, 0, 0, 0, 1, 0}}}},
        {"negative-follows-joint-0",
         {"WEIGHTS-12"},
         with_palette({{"values", f32s{-1.75F, 2.5F, -3, 0}}}),
         {{"weights", record_of({2, 0, 2, 2}, {43690, 21845, 0})}, {"repairs", u32s{1, 0, 0, 0, 0, 1, 0}}}},
        {"bad-values",
         {"WEIGHTS-12", "WEIGHTS-9"},
         with_palette({{"values", f32s{nan, -1, 1e30F, 4}}}),
         {{"weights", packed_weights{}}, {"repairs", u32s{1, 1, 0, 0, 1, 0, 0}}}},
        {"ends-of-the-floats",
         {"WEIGHTS-12", "WEIGHTS-9"},
         with_palette(
             {{"values", f32s{0x1p-126F,  0,    0, 0, 0x1p-127F, 0,    0, 0, -0x1p-126F, 2.5F, 0, 0,
                              -0x1p-127F, 2.5F, 0, 0, infinity,  2.5F, 0, 0, -infinity,  2.5F, 0, 0}}})},
        {"greatest-subnormals",
         {"WEIGHTS-12", "WEIGHTS-9"},
         with_palette({{"values", f32s{0x1.fffffcp-127F, 0, 0, 0, -0x1.fffffcp-127F, 2.5F, 0, 0}}})},
        {"either-side-of-joint-110",
         {"WEIGHTS-12", "WEIGHTS-9"},
         with_palette(
             {{"values", f32s{109.5F, 0, 0, 0, 110, 2.5F, 0, 0, 110 + 0x1p-17F, 0, 0, 0, -1, 0.5F, 0, 0}}}),
         {{"repairs", u32s{1, 0, 0, 0, 0, 1, 0}}}},
        {"ties-by-skeleton-joint",
         {"WEIGHTS-12", "WEIGHTS-6"},
         with_palette({{"values", f32s{0.5F, 1.5F, 2.5F, 9.5F}}}, wide_skeleton())},
        {"empty-palette", {"WEIGHTS-10"}, with_palette({{"values", f32s(4)}}, {}, 0)},
        {"no-vertices", {"WEIGHTS-9"}, with_palette({{"values", f32s{}}})},
        {"small-negative-values",
         {"WEIGHTS-12"},
         with_palette({{"values", random_reals(16, 2000, -0.4)}}),
         {},
         true},
        {"mixed", {"WEIGHTS-12"}, with_palette({{"values", random_reals(12, 400, 12)}})},
    };
}

std::vector<test_case> write_second_life_floats() {
    generator random(13);
    return {
        {"whole-weight-stays-below-one",
         {"WEIGHTS-12"},
         {{"weights", record_of({109, 200, 3, 3}, {65535, 0, 0})}},
         {{"values", f32s{109 + 65535 / 65536.0F, 0, 0, 0}}}},
        {"joint-110", {"WEIGHTS-12"}, {{"weights", record_of({110, 0, 0, 0}, {65535, 0, 0})}}},
        {"one-unit-on-joint-128", {"WEIGHTS-12"}, {{"weights", record_of({0, 0, 0, 128}, {65534, 0, 0})}}},
        {"any-bits", {"WEIGHTS-12"}, {{"weights", raw_records(random, 67, 110)}}},
    };
}

std::vector<test_case> second_life_slots() {
    return {
        {"blends-with-next",
         {"WEIGHTS-13"},
         with_palette({{"values", 4.75F}}),
         {{"weights", record_of({5, 4, 5, 5}, {49151, 16384, 0})}}},
        {"last-slot-alone",
         {"WEIGHTS-13"},
         with_palette({{"values", 14.0F}}, {}, 15),
         {{"weights", record_of({14, 14, 14, 14}, {65535, 0, 0})}}},
        {"not-clamped",
         {"WEIGHTS-13"},
         with_palette({{"values", 1 + 0x1p-14F}}),
         {{"weights", record_of({1, 2, 1, 1}, {65531, 4, 0})}}},
        {"negative",
         {"WEIGHTS-13", "WEIGHTS-9"},
         with_palette({{"values", f32s{-2.5F, -0.0F}}}),
         {{"weights", records(2)}, {"repairs", u32s{1, 1, 0, 0, 1}}}},
        {"past-the-last-slot", {"WEIGHTS-10", "WEIGHTS-13"}, with_palette({{"values", 14.5F}}, {}, 15)},
        {"least-mass-past-the-last-slot", {"WEIGHTS-13"}, with_palette({{"values", 0x1p-24F}}, {}, 1)},
        {"too-little-for-the-next-slot", {"WEIGHTS-13"}, with_palette({{"values", 0x1.fffffep-25F}}, {}, 1)},
        {"slot-255", {"WEIGHTS-13"}, with_palette({{"values", f32s{255, 254.5F, 127.5F}}})},
        {"not-numbers",
         {"WEIGHTS-13", "WEIGHTS-9"},
         with_palette({{"values", u32s{0x7F800000, 0x7FC00000, 0xFF800000, 0x80000001, 0x00000001}}}),
         {{"repairs", u32s{4, 4, 0, 0, 4}}}},
        {"ties-by-skeleton-joint",
         {"WEIGHTS-13", "WEIGHTS-6"},
         with_palette({{"values", f32s{0.5F, 1.5F, 2.5F, 3.5F}}}, wide_skeleton())},
        {"empty-palette", {"WEIGHTS-10"}, with_palette({{"values", 0.0F}}, {}, 0)},
        {"huge", {"WEIGHTS-10", "WEIGHTS-13"}, with_palette({{"values", 0x1p32F}})},
        {"mixed", {"WEIGHTS-13"}, with_palette({{"values", random_reals(14, 131, 14)}})},
    };
}

}  // namespace rigcoat::conformance::weights_cases
