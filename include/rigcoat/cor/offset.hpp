#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <glm/vec3.hpp>

#include "../core/detail/bits.hpp"
#include "../core/status.hpp"

namespace rigcoat::inline v1 {

/// The vector from a vertex to its centre of rotation, in the space of the stored positions. Spec: COR-1.
///
///     byte  0   1   2   3
///         | x | y | z | scale |      offset = (x, y, z) * 2^((scale - 200) / 8), by the table of COR-2
///
/// The default value is the zero offset.
struct cor_offset {
    std::int8_t x = 0, y = 0, z = 0;
    std::uint8_t scale = 0;

    friend constexpr bool operator==(const cor_offset&, const cor_offset&) = default;
};
static_assert(sizeof(cor_offset) == 4);

/// How `encode_cor_offset` picks the scale. One decoder reads both.
enum class cor_encoder : std::uint8_t {
    canonical,  ///< the finest scale that fits; encoding a decoded result gives the same bytes. Spec: COR-3
    refined,    ///< the closest of eight scales, for about 30% less error. Spec: COR-5
};

namespace detail {

/// 2^(16 + i / 8) in 17 bits, so that its product with a byte is exact in a float.
inline constexpr std::array<std::uint32_t, 8> cor_mantissas{65536, 71468,  77936,  84990,
                                                            92682, 101070, 110218, 120194};

/// What one unit of an offset's bytes is worth, by scale.
inline constexpr std::array<float, 256> cor_steps = [] {
    std::array<float, 256> steps{};
    for (std::uint32_t scale = 0; scale < 256; ++scale) {
        steps[scale] = float_of((((scale >> 3) + 101) << 23) + (cor_mantissas[scale & 7] << 7));
    }
    return steps;
}();

/// floor(|x| * 2^(42 - octave)), for a result that fits. In this unit a step of that octave is twice its
/// mantissa.
[[nodiscard]] constexpr std::uint32_t cor_units(float x, std::uint32_t octave) noexcept {
    const std::uint32_t significand = (bits_of(x) & 0x7FFFFFU) | 0x800000U;
    const int shift = static_cast<int>((bits_of(x) >> 23) & 0xFFU) - 108 - static_cast<int>(octave);
    return shift >= 0 ? significand << shift : shift > -24 ? significand >> -shift : 0;
}

/// The smallest scale at which a magnitude is under 127.5 steps, or 256 if there is none.
[[nodiscard]] constexpr std::uint32_t finest_cor_scale(float largest) noexcept {
    // No scale below the magnitude's own octave can hold it, so the search ends within ten tries.
    const std::uint32_t exponent = bits_of(largest) >> 23;
    std::uint32_t scale = exponent > 109 ? (exponent - 109) * 8 : 0;
    while (scale < 256 && cor_units(largest, scale >> 3) >= 255 * cor_mantissas[scale & 7]) ++scale;
    return scale < 256 ? scale : 256;
}

}  // namespace detail

/// The offset that any four bytes stand for. It is exact, so every CPU and GPU agrees. Spec: COR-2.
[[nodiscard]] inline glm::vec3 decode_cor_offset(cor_offset offset) noexcept {
    return glm::vec3(offset.x, offset.y, offset.z) * detail::cor_steps[offset.scale];
}

/// Packs an offset to within 0.74% of its length. Fails on NaN or infinity, and on a component of 14,965.6
/// or more. Spec: COR-3 to COR-6.
inline result<cor_offset> encode_cor_offset(const glm::vec3& offset,
                                            cor_encoder encoder = cor_encoder::canonical) noexcept {
    if (!detail::is_finite(offset)) return status{errc::not_finite, "an offset is not finite"};
    const std::array<float, 3> axes{offset.x, offset.y, offset.z};
    std::uint32_t largest = 0;
    for (const float axis : axes) {
        const std::uint32_t magnitude = detail::bits_of(axis) & 0x7FFFFFFFU;
        largest = magnitude > largest ? magnitude : largest;
    }
    const std::uint32_t finest = detail::finest_cor_scale(detail::float_of(largest));
    if (finest > 255) return status{errc::out_of_range, "an offset is too large to encode"};

    const std::uint32_t octave = finest >> 3;
    const std::uint32_t last = finest + (encoder == cor_encoder::refined ? 7 : 0);
    const std::array units{detail::cor_units(axes[0], octave), detail::cor_units(axes[1], octave),
                           detail::cor_units(axes[2], octave)};
    std::uint32_t best = 0;
    std::int64_t least_error = INT64_MAX;
    for (std::uint32_t scale = finest; scale <= last && scale < 256; ++scale) {
        const std::uint32_t half_step = detail::cor_mantissas[scale & 7] << ((scale >> 3) - octave);
        std::int64_t error = 0;
        const auto steps_of = [&](std::size_t i) {
            const std::int64_t steps = (units[i] + half_step) / (2 * half_step);
            const std::int64_t miss = units[i] - steps * 2 * half_step;
            error += miss * miss;
            return static_cast<std::uint32_t>(steps) << (8 * i);
        };
        const std::uint32_t tried = steps_of(0) | steps_of(1) | steps_of(2) | scale << 24;
        best = error < least_error ? tried : best;
        least_error = error < least_error ? error : least_error;
    }
    const auto sizes = std::bit_cast<cor_offset>(best);
    const auto signed_as = [](std::int8_t size, float axis) {
        return static_cast<std::int8_t>(detail::bits_of(axis) >> 31 != 0 ? -size : size);
    };
    return cor_offset{signed_as(sizes.x, axes[0]), signed_as(sizes.y, axes[1]), signed_as(sizes.z, axes[2]),
                      sizes.scale};
}

/// Turns an offset into a BGRA colour, whose bytes in memory are z, y, x, scale. Spec: COR-7.
[[nodiscard]] constexpr std::uint32_t cor_offset_to_bgra(cor_offset offset) noexcept {
    return std::bit_cast<std::uint32_t>(cor_offset{offset.z, offset.y, offset.x, offset.scale});
}

/// The inverse of `cor_offset_to_bgra`. Spec: COR-7.
[[nodiscard]] constexpr cor_offset cor_offset_from_bgra(std::uint32_t colour) noexcept {
    const auto swapped = std::bit_cast<cor_offset>(colour);
    return {swapped.z, swapped.y, swapped.x, swapped.scale};
}

}  // namespace rigcoat::inline v1
