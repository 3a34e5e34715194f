#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "record.hpp"

// The record in the three layouts that graphics APIs need. An array of `packed_weights` is the packed one.
namespace rigcoat::inline v1 {

/// The size of a GPU buffer for a packed stream, which shaders read in whole words. Spec: WEIGHTS-14.
[[nodiscard]] constexpr std::size_t packed_weights_bytes(std::size_t vertex_count) noexcept {
    return (vertex_count * sizeof(packed_weights) + 3) / 4 * 4;
}

/// The record in 12 bytes, with the fourth weight written out: an R8G8B8A8 and an R16G16B16A16 attribute, as
/// glTF and WebGPU allow. Spec: WEIGHTS-16.
struct padded_weights {
    packed_weights record;
    std::uint16_t fourth_weight = 0;
};
static_assert(sizeof(padded_weights) == 12);

[[nodiscard]] constexpr padded_weights to_padded_weights(const packed_weights& record) noexcept {
    return {record, static_cast<std::uint16_t>(integer_weights(record)[3])};
}

/// The record in three planes of 4, 4 and 2 bytes a vertex. Spec: WEIGHTS-15.
struct planar_weights {
    strided<std::array<std::uint8_t, 4>> joints{};
    strided<std::array<std::uint16_t, 2>> first_two{};
    strided<std::uint16_t> third{};
};

/// Splits records into planes. Fails, writing nothing, if the sizes differ.
inline status write_planar_weights(const planar_weights& out, strided<const packed_weights> in) noexcept {
    if (const status same =
            detail::same_sizes(detail::weights_and_output_differ, in, out.joints, out.first_two, out.third);
        !same) {
        return same;
    }
    for (std::size_t i = 0; i < in.size(); ++i) {
        const packed_weights record = in[i];
        out.joints.set(i, record.joints);
        out.first_two.set(i, {record.weights[0], record.weights[1]});
        out.third.set(i, record.weights[2]);
    }
    return {};
}

/// Joins planes into records. Fails, writing nothing, if the sizes differ.
inline status read_planar_weights(strided<packed_weights> out,
                                  strided<const std::array<std::uint8_t, 4>> joints,
                                  strided<const std::array<std::uint16_t, 2>> first_two,
                                  strided<const std::uint16_t> third) noexcept {
    if (const status same =
            detail::same_sizes(detail::weights_and_output_differ, out, joints, first_two, third);
        !same) {
        return same;
    }
    for (std::size_t i = 0; i < out.size(); ++i)
        out.set(i, {joints[i], {first_two[i][0], first_two[i][1], third[i]}});
    return {};
}

}  // namespace rigcoat::inline v1
