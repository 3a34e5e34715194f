#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "block.hpp"

// How the Second Life viewer reads weights.
namespace rigcoat::inline v1::detail {

/// The most joints that the viewer gives one mesh.
inline constexpr std::size_t second_life_max_joints = 110;

/// The last joint that a vertex may follow, for a palette that is not empty.
inline std::uint32_t last_viewer_joint(const weight_options& options) noexcept {
    return static_cast<std::uint32_t>((std::min)(palette_limit(options), second_life_max_joints) - 1);
}

struct whole_and_fraction {
    std::uint32_t whole = 0;
    float fraction = 0;
};

/// Splits a finite float that is not negative, exactly. From 2^23 on there is no fraction.
inline whole_and_fraction split_float(float x) noexcept {
    if (bits_of(x) >= bits_of(0x1p23F)) return {1U << 23, 0.0F};
    const auto whole = static_cast<std::uint32_t>(x);
    return {whole, x - static_cast<float>(whole)};
}

/// The masses of the viewer's four floats, and what reading them mended. Spec: WEIGHTS-12.
inline std::uint32_t read_viewer_floats(influence* masses, const glm::vec4& values,
                                        std::uint32_t last) noexcept {
    std::uint32_t repairs = 0;
    for (glm::length_t n = 0; n < 4; ++n) {
        const std::uint32_t bits = bits_of(values[n]), magnitude = bits & 0x7FFFFFFFU;
        masses[n] = {0, bits};
        if (weight_exponent(magnitude) == 0) continue;
        const auto [whole, fraction] = split_float(float_of(magnitude));
        const bool negative = bits != magnitude;
        masses[n] = {negative ? 0 : (std::min)(whole, last), bits_of(fraction)};
        if (masses[n].mass == 0) continue;
        if (negative) masses[n].mass = bits_of(1.0F - fraction);
        if (negative || whole > last) repairs = repair_clamped;
    }
    return repairs | float_masses({masses, 4});
}

/// The float that the viewer makes of a stream's entry. Its two roundings are conversions from units of
/// 2^-48, which no fast-math flag can rearrange. Spec: WEIGHTS-11.
inline float viewer_float(std::uint32_t joint, std::uint32_t stored) noexcept {
    const auto weight = static_cast<std::int64_t>(static_cast<float>(std::int64_t{stored} * 0x100010001));
    constexpr std::int64_t least = std::int64_t{0x83126F} << 15, most = std::int64_t{0xFFBE77} << 24;
    return static_cast<float>((std::int64_t{joint} << 48) + std::clamp(weight, least, most)) * 0x1p-48F;
}

/// Whether each joint's weight in the record is within 15/16 of a unit of its share of the masses.
inline bool matches_masses(const packed_weights& record, const std::array<influence, 4>& masses) noexcept {
    const auto q = integer_weights(record);
    const std::int64_t total = masses[0].mass + masses[1].mass + masses[2].mass + masses[3].mass;
    for (const influence& entry : masses) {
        std::int64_t error = 0;  // in units of 1 / total
        for (std::size_t n = 0; n < 4; ++n) {
            if (record.joints[n] == entry.joint) error += q[n] * total;
            if (masses[n].joint == entry.joint) error -= std::int64_t{weight_total} * masses[n].mass;
        }
        if (entry.mass != 0 && 16 * (error < 0 ? -error : error) > 15 * total) return false;
    }
    return true;
}

/// A vertex of an asset: its stored masses, and those that the viewer draws.
struct asset_vertex : four_masses {
    std::array<influence, 4> drawn{};
};

/// Reads the next vertex of an asset's stream, and moves `rest` past it. Spec: WEIGHTS-11.
inline asset_vertex read_asset_vertex(std::span<const std::uint8_t>& rest, std::uint32_t last) noexcept {
    asset_vertex vertex;
    glm::vec4 floats(0.0F);
    for (std::size_t n = 0; n < 4; ++n) {
        if (!rest.empty() && rest[0] == 0xFF) {
            rest = rest.subspan(1);
            break;
        }
        if (rest.size() < 3) {
            vertex.repairs |= repair_damaged;
            rest = {};
            break;
        }
        const std::uint32_t joint = rest[0], weight = rest[1] + 256U * rest[2];
        // The viewer's clamp to 0.001 and 0.999, in units of 1 / (200 * 65535).
        vertex.masses[n] = {(std::min)(joint, last), std::clamp(200 * weight, 13107U, 13093893U)};
        floats[static_cast<glm::length_t>(n)] = viewer_float(joint, weight);
        rest = rest.subspan(3);
    }
    vertex.repairs |= read_viewer_floats(vertex.drawn.data(), floats, last);
    return vertex;
}

}  // namespace rigcoat::inline v1::detail
