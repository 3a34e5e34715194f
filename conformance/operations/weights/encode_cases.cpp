#include <bit>
#include <cmath>
#include <limits>

#include "operations/weights/cases.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weights_cases {
namespace {

template <class Weight>
buffers unpacked_inputs(const u16s& joints, const std::vector<Weight>& values, std::size_t per_vertex,
                        const u16s& skeleton = {}, std::uint32_t palette_size = 256) {
    return with_palette(
        {{"joints", joints}, {"values", values}, {"per_vertex", static_cast<std::uint32_t>(per_vertex)}},
        skeleton, palette_size);
}

/// One vertex of floats, with the record and repair counts worked out by hand.
test_case worked(const char* name, std::vector<std::string> requirements, const u16s& joints,
                 const f32s& values, const packed_weights& record, const u32s& repairs = u32s(5),
                 const u16s& skeleton = {}) {
    return {name,
            std::move(requirements),
            unpacked_inputs(joints, values, joints.size(), skeleton),
            {{"weights", record}, {"repairs", repairs}}};
}

template <class Weight, class Draw>
buffers random_inputs(std::uint32_t seed, std::size_t vertices, std::size_t per_vertex,
                      std::uint32_t joint_count, Draw draw) {
    generator random(seed);
    u16s joints(vertices * per_vertex);
    std::vector<Weight> values(joints.size());
    for (auto& joint : joints) joint = static_cast<std::uint16_t>(random.below(joint_count));
    for (auto& value : values) value = static_cast<Weight>(draw(random));
    return unpacked_inputs(joints, values, per_vertex, shuffled_skeleton(random, joint_count));
}

template <class Weight>
buffers model_inputs(const mesh& part) {
    std::vector<Weight> values;
    values.reserve(part.source.values.size());
    for (const float value : part.source.values) values.push_back(static_cast<Weight>(value));
    return unpacked_inputs(part.source.joints, values, part.source.per_vertex, part.skeleton);
}

float any_float(generator& random) {
    return std::bit_cast<float>(random.next());
}

float ordinary_float(generator& random) {
    return random.below(4) == 0 ? 0.0F : random.real(0, 1);
}

/// Each vertex has the same influences.
template <class Weight>
buffers repeated_inputs(const u16s& joints, const std::vector<Weight>& values, std::size_t vertices) {
    u16s all_joints;
    std::vector<Weight> all_values;
    for (std::size_t v = 0; v < vertices; ++v) {
        append(all_joints, joints);
        append(all_values, values);
    }
    return unpacked_inputs(all_joints, all_values, joints.size());
}

/// Floats of a few bits each, over 26 octaves, so that masses and remainders often tie or just vanish.
float sparse_float(generator& random) {
    const auto significand = static_cast<float>(1 + random.below(3));
    return std::ldexp(significand, -random.between(0, 1) * random.between(0, 26));
}

/// Each limit of the floats and the palette, from both sides.
std::vector<test_case> encode_limits() {
    constexpr float least = std::numeric_limits<float>::denorm_min();
    const u32s odd_bits{0x7F7FFFFF, 0x7F800000, 0x7F800001, 0x7FFFFFFF, 0x80000000, 0x80000001,
                        0x80800000, 0xFF800000, 0xFFFFFFFF, 0x007FFFFF, 0x00800000, 0x00000001};
    return {
        worked("negative-subnormal-is-invalid", {"WEIGHTS-4", "WEIGHTS-9"}, {1, 2}, {-least, 1}, only(2),
               {1, 1, 0, 0, 0}),
        worked("exponent-gap-of-23-has-mass", {"WEIGHTS-4", "WEIGHTS-9"}, {1, 1}, {1, 0x1p-23F}, only(1),
               {1, 0, 1, 0, 0}),
        worked("exponent-gap-of-24-has-none", {"WEIGHTS-4", "WEIGHTS-10"}, {1, 1, 300},
               {1, 0x1.fffffep-24F, 0x1.fffffep-24F}, only(1)),
        worked("five-influences-tie-for-fourth", {"WEIGHTS-6", "WEIGHTS-9"}, {0, 1, 2, 3, 4}, {1, 8, 4, 2, 1},
               record_of({1, 2, 3, 4}, {34952, 17476, 8738}), {1, 0, 0, 1, 0}, wide_skeleton()),
        worked("ties-by-16-bit-skeleton-joints", {"WEIGHTS-6", "CONV-6"}, {0, 1, 2, 3, 4, 5}, f32s(6, 1),
               record_of({5, 4, 3, 2}, {16384, 16384, 16384}), {1, 0, 0, 1, 0}, wide_skeleton()),
        worked("joints-of-8-bits", {"WEIGHTS-1", "WEIGHTS-6"}, {255, 127, 128, 0}, f32s(4, 1),
               record_of({0, 127, 128, 255}, {16384, 16384, 16384})),
        {"each-kind-of-float", {"WEIGHTS-4"}, unpacked_inputs(u16s(odd_bits.size(), 3), odd_bits, 1)},
        {"palette-of-one", {"WEIGHTS-10"}, unpacked_inputs(u16s{0, 9}, f32s{1, 0}, 1, {}, 1)},
        {"palette-of-2-to-the-31", {"WEIGHTS-10"}, unpacked_inputs(u16s{255}, f32s{1}, 1, {}, 1U << 31)},
        {"map-longer-than-a-palette",
         {"WEIGHTS-10"},
         unpacked_inputs(u16s{255, 254}, f32s{1, 3}, 2, u16s(300, 7), 300)},
        {"remainders-one-apart", {"WEIGHTS-7"}, unpacked_inputs(falling_joints(40), close_remainders(40), 3)},
        {"map-of-one-joint", {"WEIGHTS-10"}, unpacked_inputs(u16s{0}, f32s{1}, 1, {9})},
        {"joint-32768", {"WEIGHTS-10"}, unpacked_inputs(u16s{32768}, f32s{1}, 1)},
        {"dropped-joint-outside-palette",
         {"WEIGHTS-10"},
         unpacked_inputs(u16s{0, 1, 2, 3, 4}, f32s{1, 1, 1, 1, 0x1p-23F}, 5, {}, 4)},
        {"no-influences", {"WEIGHTS-10"}, unpacked_inputs(u16s{}, f32s{}, 0)},
        {"65537-influences", {"WEIGHTS-10"}, unpacked_inputs(u16s{}, f32s{}, 65537)},
        {"influences-before-sizes", {"WEIGHTS-10"}, unpacked_inputs(u16s(17), f32s{}, 17)},
        {"sizes-before-empty-palette", {"WEIGHTS-10"}, unpacked_inputs(u16s(1), f32s(2), 1, {}, 0)},
        {"ties-and-vanishing-masses",
         {"WEIGHTS-7", "WEIGHTS-4", "WEIGHTS-9"},
         random_inputs<float>(8, 1001, 5, 9, sparse_float),
         {},
         true},
        {"repairs-past-16-bits", {"WEIGHTS-9"}, repeated_inputs({1}, f32s{-1}, past_16_bits), {}, true},
    };
}

}  // namespace

std::vector<test_case> encode() {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN(),
                    infinity = std::numeric_limits<float>::infinity();
    constexpr float largest = std::numeric_limits<float>::max();
    std::vector<test_case> cases{
        worked("one-joint", {"WEIGHTS-8", "WEIGHTS-1"}, {7, 1, 2, 3}, {1, 0, 0, 0},
               record_of({7, 7, 7, 7}, {65535, 0, 0})),
        // 65535 × (1/4, 3/4) is 16383.75 and 49151.25, so the spare unit goes to the lighter joint.
        worked("largest-remainder", {"WEIGHTS-7"}, {9, 4}, {0.75F, 0.25F},
               record_of({9, 4, 9, 9}, {49151, 16384, 0})),
        worked("heaviest-first", {"WEIGHTS-8"}, {1, 2, 3, 4}, {1, 2, 4, 8},
               record_of({4, 3, 2, 1}, {34952, 17476, 8738})),
        worked("not-normalised", {"WEIGHTS-7", "WEIGHTS-9"}, {1, 2}, {0.125F, 0.0625F},
               record_of({1, 2, 1, 1}, {43690, 21845, 0})),
        worked("tie-half", {"WEIGHTS-7"}, {5, 2}, {0.5F, 0.5F}, record_of({2, 5, 2, 2}, {32768, 32767, 0})),
        worked("tie-three-way", {"WEIGHTS-8", "WEIGHTS-7"}, {8, 3, 5}, {1, 1, 1},
               record_of({3, 5, 8, 3}, {21845, 21845, 21845})),
        // Rounding each 16383.75 to nearest would sum to 65536.
        worked("tie-four-way", {"WEIGHTS-7"}, {3, 2, 1, 0}, {0.25F, 0.25F, 0.25F, 0.25F},
               record_of({0, 1, 2, 3}, {16384, 16384, 16384})),
        worked("tie-by-skeleton-joint", {"WEIGHTS-6", "CONV-6"}, {0, 1}, {0.5F, 0.5F},
               record_of({1, 0, 1, 1}, {32768, 32767, 0}), u32s(5), {300, 45}),
        worked("tie-on-one-skeleton-joint", {"WEIGHTS-6"}, {1, 0}, {0.5F, 0.5F},
               record_of({0, 1, 0, 0}, {32768, 32767, 0}), u32s(5), {4, 4}),
        worked("weight-rounds-to-nothing", {"WEIGHTS-8"}, {6, 2}, {1, 0x1p-20F},
               record_of({6, 6, 6, 6}, {65535, 0, 0})),
        worked("duplicate-joints", {"WEIGHTS-6", "WEIGHTS-9"}, {4, 9, 4, 9}, {1, 1, 1, 0},
               record_of({4, 9, 4, 4}, {43690, 21845, 0}), {1, 0, 1, 0, 0}),
        worked("six-influences", {"WEIGHTS-6", "WEIGHTS-9"}, {6, 5, 4, 3, 2, 1}, {1, 0.5F, 8, 2, 1, 4},
               record_of({4, 1, 3, 2}, {34952, 17476, 8738}), {1, 0, 0, 1, 0}),
        worked("merge-before-keeping-four", {"WEIGHTS-6"}, {1, 2, 3, 4, 5, 5}, {8, 4, 2, 0.75F, 0.5F, 0.5F},
               record_of({1, 2, 3, 5}, {34952, 17476, 8738}), {1, 0, 1, 1, 0}),
        worked("all-zero", {"WEIGHTS-6", "WEIGHTS-9"}, {3, 4, 5, 6}, {0, -0.0F, 0, 0}, packed_weights{},
               {1, 0, 0, 0, 1}),
        worked("nan-infinite-negative", {"WEIGHTS-4", "WEIGHTS-9"}, {1, 2, 3, 4}, {nan, infinity, -1, 0.25F},
               record_of({4, 4, 4, 4}, {65535, 0, 0}), {1, 1, 0, 0, 0}),
        worked("infinity-is-invalid", {"WEIGHTS-4", "WEIGHTS-9"}, {1, 2}, {infinity, 1},
               record_of({2, 2, 2, 2}, {65535, 0, 0}), {1, 1, 0, 0, 0}),
        worked("subnormal-has-no-weight", {"WEIGHTS-4"}, {1, 2}, {0x1p-127F, 0x1p-126F},
               record_of({2, 2, 2, 2}, {65535, 0, 0})),
        worked("sum-overflows-float", {"WEIGHTS-4"}, {1, 2, 3}, {largest, largest, largest},
               record_of({1, 2, 3, 1}, {21845, 21845, 21845})),
        // A shift by the full gap of 32 would wrap to no shift at all on most processors.
        worked("exponent-gap-of-32", {"WEIGHTS-4"}, {1, 2}, {1, 0x1p-32F},
               record_of({1, 1, 1, 1}, {65535, 0, 0})),
        worked("unweighted-joint-outside-palette", {"WEIGHTS-10"}, {1, 60000}, {1, 0},
               record_of({1, 1, 1, 1}, {65535, 0, 0}), u32s(5), {0, 1}),
        {"joint-outside-palette",
         {"WEIGHTS-10", "CONV-7"},
         unpacked_inputs(u16s{0, 1, 2, 5}, f32s{1, 1, 1, 1}, 2, {}, 5)},
        {"joint-outside-skeleton", {"WEIGHTS-10"}, unpacked_inputs(u16s{0, 2}, f32s{1, 1}, 2, {7, 8})},
        {"joint-256", {"WEIGHTS-10"}, unpacked_inputs(u16s{256}, f32s{1}, 1, {}, 1000)},
        {"sizes-differ", {"WEIGHTS-10"}, unpacked_inputs(u16s{0, 1, 2, 3}, f32s{1, 1}, 2)},
        {"seventeen-influences", {"WEIGHTS-10"}, unpacked_inputs(u16s(17), f32s(17), 17)},
        {"empty-palette", {"WEIGHTS-10"}, unpacked_inputs(u16s{0}, f32s{0}, 1, {}, 0)},
        {"no-vertices", {"WEIGHTS-10"}, unpacked_inputs(u16s{}, f32s{}, 4)},
        {"ordinary",
         {"WEIGHTS-7", "WEIGHTS-14", "NUM-1"},
         random_inputs<float>(1, 131, 4, 110, ordinary_float)},
        {"any-bits", {"WEIGHTS-4"}, random_inputs<float>(2, 131, 4, 6, any_float)},
        {"sixteen-heavy-influences",
         {"WEIGHTS-7", "WEIGHTS-6"},
         random_inputs<float>(3, 67, 16, 4, [](generator& r) { return r.real(0.9, 1); })},
        {"ordinary-large", {"WEIGHTS-7"}, random_inputs<float>(4, 10007, 8, 256, ordinary_float), {}, true},
        {"any-bits-large", {"WEIGHTS-4"}, random_inputs<float>(5, 10007, 4, 9, any_float), {}, true},
    };
    append(cases, encode_limits());
    return cases;
}

std::vector<test_case> encode_unorm8() {
    return {
        {"sums-to-255",
         {"WEIGHTS-5"},
         unpacked_inputs(u16s{1, 2, 3, 4}, u8s{55, 200, 0, 0}, 4),
         {{"weights", record_of({2, 1, 2, 2}, {200 * 257, 55 * 257, 0})}}},
        {"sums-to-254",
         {"WEIGHTS-5", "WEIGHTS-7"},
         unpacked_inputs(u16s{1, 2}, u8s{127, 127}, 2),
         {{"weights", record_of({1, 2, 1, 1}, {32768, 32767, 0})}}},
        {"seventeen-influences", {"WEIGHTS-10"}, unpacked_inputs(u16s(17), u8s(17, 1), 17)},
        {"more-joints-than-values", {"WEIGHTS-10"}, unpacked_inputs(u16s{1, 2}, u8s{1}, 1)},
        {"joint-at-the-palette-size", {"WEIGHTS-10"}, unpacked_inputs(u16s{5}, u8s{1}, 1, {}, 5)},
        {"many-ties",
         {"WEIGHTS-7", "WEIGHTS-6"},
         random_inputs<std::uint8_t>(6, 131, 8, 12, [](generator& r) { return r.below(4); })},
        {"repairs-past-16-bits",
         {"WEIGHTS-9"},
         repeated_inputs({1, 2, 3, 4, 5, 5}, u8s{255, 128, 127, 1, 1, 1}, past_16_bits),
         {},
         true},
    };
}

std::vector<test_case> encode_unorm16() {
    return {
        {"lossless",
         {"WEIGHTS-5"},
         unpacked_inputs(u16s{1, 2, 3, 4}, u16s{1, 20000, 45000, 534}, 4),
         {{"weights", record_of({3, 2, 4, 1}, {45000, 20000, 534})}}},
        {"seventeen-influences", {"WEIGHTS-10"}, unpacked_inputs(u16s(17), u16s(17, 1), 17)},
        {"more-joints-than-values", {"WEIGHTS-10"}, unpacked_inputs(u16s{1, 2}, u16s{1}, 1)},
        {"joint-at-the-palette-size", {"WEIGHTS-10"}, unpacked_inputs(u16s{5}, u16s{1}, 1, {}, 5)},
        {"any-values",
         {"WEIGHTS-5", "WEIGHTS-7"},
         random_inputs<std::uint16_t>(7, 131, 4, 200, [](generator& r) { return r.below(65536); })},
    };
}

std::vector<test_case> encode_model(const character& who, weight_format format) {
    std::vector<test_case> cases;
    for (std::size_t i = 0; i < who.meshes.size(); ++i) {
        const mesh& part = who.meshes[i];
        if (!part.skinned || part.source.format != format) continue;
        const auto inputs = format == weight_format::f32      ? model_inputs<float>
                            : format == weight_format::unorm8 ? model_inputs<std::uint8_t>
                                                              : model_inputs<std::uint16_t>;
        cases.push_back({"model-mesh-" + std::to_string(i), {"WEIGHTS-7"}, inputs(part)});
    }
    return cases;
}

}  // namespace rigcoat::conformance::weights_cases
