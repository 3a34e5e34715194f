#pragma once

#include <array>
#include <bit>
#include <span>

#include "quantise.hpp"

// From a mesh's weights to integer masses, and the loop that every encoder shares.
namespace rigcoat::inline v1::detail {

inline std::size_t palette_limit(const weight_options& options) noexcept {
    const std::size_t covered = joints_covered(options.skeleton);
    const std::size_t limit = options.palette_size < covered ? options.palette_size : covered;
    return limit < max_palette_size ? limit : max_palette_size;
}

inline constexpr status empty_palette{errc::invalid_option, "palette_size must be at least 1"};

template <class T>
T nth(strided<const T> view, std::size_t vertex, std::size_t n) noexcept {
    return strided<const T>(view.data(vertex), n + 1, sizeof(T))[n];
}

/// A float's exponent field if it has weight, else 0. Spec: WEIGHTS-4.
constexpr std::uint32_t weight_exponent(std::uint32_t bits) noexcept {
    const std::uint32_t sign_and_exponent = bits >> 23;
    return sign_and_exponent < 255 ? sign_and_exponent : 0;
}

/// NaN, infinite or below zero.
constexpr bool is_invalid_weight(std::uint32_t bits) noexcept {
    return bits >= 0x7F800000U && bits != 0x80000000U;
}

/// Replaces the bits of float weights by their masses, and says what that mended. Spec: WEIGHTS-4.
constexpr std::uint32_t float_masses(std::span<influence> list) noexcept {
    std::uint32_t repairs = 0;
    std::uint32_t largest = 0;
    for (const influence& entry : list) {
        if (is_invalid_weight(entry.mass)) repairs = repair_invalid;
        if (weight_exponent(entry.mass) > largest) largest = weight_exponent(entry.mass);
    }
    for (influence& entry : list) {
        const std::uint32_t exponent = weight_exponent(entry.mass);
        const std::uint32_t significand = (entry.mass & 0x7FFFFFU) | 0x800000U;
        entry.mass = exponent == 0 || largest - exponent > 23 ? 0 : significand >> (largest - exponent);
    }
    return repairs;
}

/// One vertex's masses, and what reading them mended. Spec: WEIGHTS-4, WEIGHTS-5.
template <class Joint, class Weight>
std::uint32_t read_masses(influence* out, const influences<Joint, Weight>& in, std::size_t vertex) noexcept {
    constexpr bool floats = std::is_same_v<Weight, float>;
    using stored = std::conditional_t<floats, std::uint32_t, Weight>;
    for (std::size_t n = 0; n < in.per_vertex; ++n) {
        out[n] = {nth(in.joints, vertex, n), std::bit_cast<stored>(nth(in.weights, vertex, n))};
    }
    return floats ? float_masses({out, in.per_vertex}) : 0;
}

/// Checks, then encodes, `out.size()` vertices whose masses `read(masses, vertex)` gives. The check is left
/// out if every joint, weighted or not, is known to lie below `joints_below` and that fits. Spec: WEIGHTS-10.
template <class Read>
result<weight_repairs> encode_all(strided<packed_weights> out, std::size_t per_vertex,
                                  std::size_t joints_below, const weight_options& options,
                                  Read read) noexcept {
    const std::size_t limit = palette_limit(options);
    if (limit == 0) return empty_palette;
    std::array<influence, max_influences> masses;
    for (std::size_t vertex = 0; vertex < out.size() && joints_below > limit; ++vertex) {
        read(masses.data(), vertex);
        for (std::size_t n = 0; n < per_vertex; ++n) {
            if (masses[n].joint >= limit && masses[n].mass != 0) {
                return status{errc::joint_out_of_range, joint_outside_palette, vertex};
            }
        }
    }
    weight_repairs counts;
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex) {
        std::uint32_t repairs = read(masses.data(), vertex);
        out.set(vertex, quantise({masses.data(), per_vertex}, options.skeleton, repairs));
        count_repairs(counts, repairs);
    }
    return counts;
}

}  // namespace rigcoat::inline v1::detail
