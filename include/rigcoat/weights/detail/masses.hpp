#pragma once

#include <array>
#include <bit>
#include <span>

#include "quantise.hpp"

// From a mesh's weights to integer masses, and the checks that every encoder shares.
namespace rigcoat::inline v1::detail {

inline std::size_t palette_limit(const weight_options& options) noexcept {
    const std::size_t covered = joints_covered(options.skeleton);
    const std::size_t limit = options.palette_size < covered ? options.palette_size : covered;
    return limit < max_palette_size ? limit : max_palette_size;
}

inline std::size_t run_palette_limit(const run_options& options) noexcept {
    const std::size_t covered = run_joints_covered(options.skeleton);
    return options.palette_size < covered ? options.palette_size : covered;
}

inline influences<std::uint8_t, float> four_floats(strided<const std::array<std::uint8_t, 4>> joints,
                                                   strided<const glm::vec4> weights) noexcept {
    return {.joints = {joints.data(), joints.size(), joints.stride()},
            .weights = {weights.data(), weights.size(), weights.stride()}};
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

/// A unorm weight, or a float's bits.
template <class Weight>
std::uint32_t stored_weight(strided<const Weight> view, std::size_t vertex, std::size_t n) noexcept {
    using stored = std::conditional_t<std::is_same_v<Weight, float>, std::uint32_t, Weight>;
    return strided<const stored>(view.data(vertex), n + 1, sizeof(stored))[n];
}

/// One vertex's masses, and what reading them mended. Spec: WEIGHTS-4, WEIGHTS-5.
template <class Joint, class Weight>
std::uint32_t read_masses(influence* out, const influences<Joint, Weight>& in, std::size_t vertex) noexcept {
    for (std::size_t n = 0; n < in.per_vertex; ++n)
        out[n] = {nth(in.joints, vertex, n), stored_weight(in.weights, vertex, n)};
    return std::is_same_v<Weight, float> ? float_masses({out, in.per_vertex}) : 0;
}

/// The first two errors of WEIGHTS-10, for an output of this size.
template <class Joint, class Weight, class Output>
status check_influences(const influences<Joint, Weight>& in, const Output& out) noexcept {
    if (in.per_vertex < 1 || in.per_vertex > max_influences)
        return {errc::invalid_option, "per_vertex must be from 1 to 16"};
    return same_sizes("the joints, weights and output differ in size", out, in.joints, in.weights);
}

/// Fails if any of the masses lies on a joint at or above the limit.
inline status check_masses(std::span<const influence> masses, std::size_t limit,
                           std::size_t vertex) noexcept {
    for (const influence& entry : masses) {
        if (entry.joint >= limit && entry.mass != 0)
            return {errc::joint_out_of_range, joint_outside_palette, vertex};
    }
    return {};
}

/// The last two errors of WEIGHTS-10.
template <class Joint, class Weight>
status check_joints(const influences<Joint, Weight>& in, std::size_t limit) noexcept {
    if (limit == 0) return empty_palette;
    if (limit >> (8 * sizeof(Joint)) != 0) return {};
    for (std::size_t vertex = 0; vertex < in.joints.size(); ++vertex) {
        // A joint at or above the limit leaves the top bit set.
        const auto room = [&](std::size_t n) { return limit - 1 - nth(in.joints, vertex, n); };
        std::size_t all = 0, n = 0;
        for (; n + 4 <= in.per_vertex; n += 4) all |= room(n) | room(n + 1) | room(n + 2) | room(n + 3);
        for (; n < in.per_vertex; ++n) all |= room(n);
        if (all <= SIZE_MAX / 2) continue;
        std::array<influence, max_influences> masses;
        read_masses(masses.data(), in, vertex);
        if (const status fits = check_masses({masses.data(), in.per_vertex}, limit, vertex); !fits)
            return fits;
    }
    return {};
}

/// The plain encoder, for a vertex whose weighted joints the map covers.
template <class Joint, class Weight>
packed_weights encode_vertex(const influences<Joint, Weight>& in, std::size_t vertex, skeleton_map map,
                             weight_repairs& counts) noexcept {
    std::array<influence, max_influences> masses;
    std::uint32_t repairs = read_masses(masses.data(), in, vertex);
    const packed_weights record = quantise({masses.data(), in.per_vertex}, map, repairs);
    count_repairs(counts, repairs);
    return record;
}

}  // namespace rigcoat::inline v1::detail
