#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <glm/vec4.hpp>

#include "../core/detail/bits.hpp"
#include "../core/status.hpp"
#include "../core/strided.hpp"

namespace rigcoat::inline v1 {

/// What the four integer weights of every record sum to.
inline constexpr std::uint32_t weight_total = 65535;

/// The most joints that a record can address.
inline constexpr std::size_t max_palette_size = 256;

/// One vertex's skin weights in 10 bytes. Spec: WEIGHTS-1.
///
///     byte  0    1    2    3    4    5    6    7    8    9
///         | j0 | j1 | j2 | j3 |   q0    |   q1    |   q2    |      q3 = 65535 - q0 - q1 - q2
///
/// The default value binds the vertex to joint 0.
struct packed_weights {
    std::array<std::uint8_t, 4> joints{};                      ///< palette indices, heaviest first
    std::array<std::uint16_t, 3> weights{weight_total, 0, 0};  ///< in units of 1/65535

    friend constexpr bool operator==(const packed_weights&, const packed_weights&) = default;
};
static_assert(sizeof(packed_weights) == 10 && alignof(packed_weights) == 2);

/// Gives the skeleton joint of each palette index, so that meshes which order their joints differently can
/// be compared. An empty map stands for the identity. Spec: CONV-6.
using skeleton_map = std::span<const std::uint16_t>;

/// The four integer weights, which sum to 65535 for every bit pattern. Spec: WEIGHTS-2.
[[nodiscard]] constexpr std::array<std::uint32_t, 4> integer_weights(const packed_weights& record) noexcept {
    const std::uint32_t q0 = record.weights[0];
    const std::uint32_t q1 = record.weights[1] < weight_total - q0 ? record.weights[1] : weight_total - q0;
    const std::uint32_t left = weight_total - q0 - q1;
    const std::uint32_t q2 = record.weights[2] < left ? record.weights[2] : left;
    return {q0, q1, q2, left - q2};
}

namespace detail {
/// The float value of one integer weight. A product, since a division by 65535 is not the same everywhere.
inline constexpr float weight_unit = float_of(0x37800080U);
}  // namespace detail

/// The four weights as floats, for any bit pattern. Spec: WEIGHTS-3.
[[nodiscard]] inline glm::vec4 decode_weights(const packed_weights& record) noexcept {
    const auto q = integer_weights(record);
    return glm::vec4(q[0], q[1], q[2], q[3]) * detail::weight_unit;
}

namespace detail {

/// The skeleton joint of a palette index that the map covers.
[[nodiscard]] constexpr std::uint32_t skeleton_joint(skeleton_map map, std::uint32_t joint) noexcept {
    return map.empty() ? joint : map[joint];
}

/// How many joints a record may address under a map.
[[nodiscard]] constexpr std::size_t joints_covered(skeleton_map map) noexcept {
    return map.empty() ? max_palette_size : map.size();
}

/// Whether every slot that has weight names a joint below `palette_size`.
[[nodiscard]] constexpr bool fits_palette(const packed_weights& record, std::size_t palette_size) noexcept {
    const auto q = integer_weights(record);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] != 0 && record.joints[slot] >= palette_size) return false;
    }
    return true;
}

inline constexpr const char* joint_outside_palette = "a weighted joint is outside the palette";
inline constexpr const char* weights_and_output_differ = "the weights and the output differ in size";

/// Names the first record that does not fit the palette.
inline status check_palette(strided<const packed_weights> records, std::size_t palette_size) noexcept {
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (!fits_palette(records[i], palette_size))
            return {errc::joint_out_of_range, joint_outside_palette, i};
    }
    return {};
}

}  // namespace detail
}  // namespace rigcoat::inline v1
