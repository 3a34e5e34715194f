#pragma once

#include "characters/character.hpp"
#include "operations/operation.hpp"
#include "operations/weights/samples.hpp"

namespace rigcoat::conformance::weights_cases {

using records = std::vector<packed_weights>;
using u8s = std::vector<std::uint8_t>;
using u16s = std::vector<std::uint16_t>;
using u32s = std::vector<std::uint32_t>;
using f32s = std::vector<float>;

constexpr packed_weights only(std::uint8_t joint) {
    return record_of({joint, joint, joint, joint}, {65535, 0, 0});
}

/// More than a u16 can count.
inline constexpr std::uint32_t past_16_bits = 65536 + 7;

/// A skeleton map whose order changes if any of its high bits is lost, or if it is taken as signed.
inline u16s wide_skeleton() {
    return {65535, 32768, 32767, 256, 255, 0};
}

/// Floats for `vertices` vertices of three influences, in which two remainders of WEIGHTS-7 differ by only 1.
/// The earlier has the greater, so give it the greater key.
inline f32s close_remainders(std::size_t vertices) {
    generator random(9);
    f32s values;
    while (values.size() < 3 * vertices) {
        const std::uint32_t apart = 128 + random.below(128), total = 65535 * apart - 1;
        const std::uint32_t second = 1 + random.below(total / 2 - apart);
        for (const std::uint32_t mass : {second + apart, second, total - 2 * second - apart})
            values.push_back(static_cast<float>(mass));
    }
    return values;
}

/// The joints for those.
inline u16s falling_joints(std::size_t vertices) {
    u16s joints;
    while (joints.size() < 3 * vertices) joints.insert(joints.end(), {2, 1, 0});
    return joints;
}

/// A map under which the keys of the indices 0, 1, 32768 and 32769 are in the order 1, 32768,
/// 32769, 0. Any shorter key has another order.
inline u16s long_skeleton() {
    u16s skeleton(32770, 5);
    skeleton[0] = 6;
    return skeleton;
}

/// Adds the two inputs that every encoder takes.
inline buffers with_palette(buffers inputs, const u16s& skeleton = {}, std::uint32_t palette_size = 256) {
    inputs.set("skeleton", skeleton);
    inputs.set("palette_size", palette_size);
    return inputs;
}

std::vector<test_case> encode();
std::vector<test_case> encode_unorm8();
std::vector<test_case> encode_unorm16();
std::vector<test_case> encode_model(const character& who, weight_format format);
std::vector<test_case> second_life_stream();
std::vector<test_case> second_life_floats();
std::vector<test_case> write_second_life_floats();
std::vector<test_case> second_life_slots();
std::vector<test_case> decode();
std::vector<test_case> decode_model(const character& who);
std::vector<test_case> layouts();
std::vector<test_case> distance();
std::vector<test_case> blend();
std::vector<test_case> validate();
std::vector<test_case> encode_runs();
std::vector<test_case> encode_runs_model(const character& who);
std::vector<test_case> decode_runs();
std::vector<test_case> decode_runs_model(const character& who);
std::vector<test_case> records_to_runs();
std::vector<test_case> runs_to_records();
std::vector<test_case> validate_runs();

}  // namespace rigcoat::conformance::weights_cases
