#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "../version.hpp"

// Floats are classified and quantised through their bits, which no compiler flag or rounding mode changes.
namespace rigcoat::inline v1::detail {

/// A direction whose squared length is below this has none. Spec: SKIN-6.
inline constexpr float least_squared_length = 0x1p-120F;
/// Below this, squares that are flushed to zero would tell, so a vector is multiplied by `faint_lift` first.
/// It is also the least squared length after that.
inline constexpr float faint_squared_length = 0x1p-88F, faint_lift = 0x1p16F;

[[nodiscard]] constexpr std::uint32_t bits_of(float x) noexcept {
#if defined(__clang__) && __FINITE_MATH_ONLY__
    // Clang recognises a test of the bits as a test of the float, and under -ffast-math would fold it away.
    if (!std::is_constant_evaluated()) {
        auto hidden = std::bit_cast<std::uint32_t>(x);
        __asm__("" : "+r"(hidden));
        return hidden;
    }
#endif
    return std::bit_cast<std::uint32_t>(x);
}

[[nodiscard]] constexpr float float_of(std::uint32_t bits) noexcept {
    return std::bit_cast<float>(bits);
}

[[nodiscard]] constexpr bool is_finite(float x) noexcept {
    return (bits_of(x) & 0x7F800000U) != 0x7F800000U;
}

[[nodiscard]] inline bool is_finite(const glm::vec3& v) noexcept {
    return is_finite(v.x) && is_finite(v.y) && is_finite(v.z);
}

/// But for the bottom row, which nothing reads. Spec: CONV-4.
[[nodiscard]] inline bool is_finite(const glm::mat4& m) noexcept {
    return is_finite(glm::vec3(m[0])) && is_finite(glm::vec3(m[1])) && is_finite(glm::vec3(m[2])) &&
           is_finite(glm::vec3(m[3]));
}

/// x * 2^fraction_bits rounded half away from zero, saturating at +-(2^31 - 1). Infinities saturate, and so
/// does NaN, by its sign bit. `fraction_bits` is at most 100. Spec: NUM-3.
[[nodiscard]] constexpr std::int32_t to_fixed(float x, int fraction_bits) noexcept {
    const std::uint32_t bits = bits_of(x);
    const std::uint32_t significand = (bits & 0x7FFFFFU) | 0x800000U;
    const int shift = static_cast<int>((bits >> 23) & 0xFFU) - 150 + fraction_bits;
    std::uint32_t magnitude = 0;
    if (shift >= 8 || !is_finite(x)) {
        magnitude = 0x7FFFFFFFU;
    } else if (shift >= 0) {
        magnitude = significand << shift;
    } else if (shift >= -24) {
        magnitude = (significand + (1U << (-shift - 1))) >> -shift;
    }
    const auto value = static_cast<std::int32_t>(magnitude);
    return (bits >> 31) != 0 ? -value : value;
}

/// The largest r with r^2 <= n. Spec: NUM-2.
[[nodiscard]] constexpr std::uint32_t isqrt(std::uint64_t n) noexcept {
    std::uint64_t root = 0;
    for (std::uint64_t bit = std::uint64_t{1} << (std::bit_width(n) / 2) >> (n >> 63); bit != 0; bit >>= 1) {
        if ((root | bit) * (root | bit) <= n) root |= bit;
    }
    return static_cast<std::uint32_t>(root);
}

}  // namespace rigcoat::inline v1::detail
