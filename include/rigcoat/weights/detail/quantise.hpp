#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../options.hpp"

// The step that every encoder ends with: from integer masses to integer weights.
namespace rigcoat::inline v1::detail {

inline constexpr std::uint32_t repair_invalid = 1, repair_duplicate = 2, repair_excess = 4,
                               repair_unweighted = 8, repair_clamped = 16, repair_damaged = 32;

constexpr void count_repairs(weight_repairs& counts, std::uint32_t repairs) noexcept {
    counts.vertices += repairs != 0 ? 1 : 0;
    counts.invalid += (repairs & repair_invalid) != 0 ? 1 : 0;
    counts.duplicate += (repairs & repair_duplicate) != 0 ? 1 : 0;
    counts.excess += (repairs & repair_excess) != 0 ? 1 : 0;
    counts.unweighted += (repairs & repair_unweighted) != 0 ? 1 : 0;
    counts.clamped += (repairs & repair_clamped) != 0 ? 1 : 0;
    counts.damaged += (repairs & repair_damaged) != 0 ? 1 : 0;
}

struct influence {
    std::uint32_t joint;
    std::uint32_t mass;
};

/// What settles a joint's ties; its low half is the palette index. Spec: WEIGHTS-6.
constexpr std::uint32_t weight_key(skeleton_map map, std::uint32_t joint) noexcept {
    return skeleton_joint(map, joint) << 16 | joint;
}

/// Leaves an entry for each joint that has mass, by ascending key and with the key in place of the joint.
constexpr std::span<influence> merge_by_key(std::span<influence> list, skeleton_map map,
                                            std::uint32_t& repairs) noexcept {
    std::size_t count = 0;
    for (const influence entry : list) {
        if (entry.mass == 0) continue;
        const std::uint32_t key = weight_key(map, entry.joint);
        std::size_t at = 0;
        for (std::size_t k = 0; k < count; ++k) at += list[k].joint < key ? 1U : 0U;
        if (at < count && list[at].joint == key) {
            list[at].mass += entry.mass;
            repairs |= repair_duplicate;
            continue;
        }
        influence moving{key, entry.mass};
        for (++count; at < count; ++at) {
            const influence displaced = list[at];
            list[at] = moving;
            moving = displaced;
        }
    }
    return list.first(count);
}

/// How many of the amounts come before amount `i`: the greater ones, and the equal ones at lower places.
template <class Amount>
constexpr std::size_t place_among(std::size_t count, std::size_t i, Amount amount) noexcept {
    std::size_t ahead = 0;
    for (std::size_t k = 0; k < count; ++k)
        ahead += std::uint64_t{amount(k)} + (k < i ? 1U : 0U) > amount(i) ? 1U : 0U;
    return ahead;
}

/// Shares 65535 among the `most` greatest masses, and gives the joints by ascending key. The masses' sum fits
/// 32 bits, and the map covers their joints. It uses `list` as scratch, and adds what it mends to `repairs`.
/// Spec: WEIGHTS-6, WEIGHTS-7.
constexpr vertex_weights apportion(std::span<influence> list, skeleton_map map, std::size_t most,
                                   std::uint32_t& repairs) noexcept {
    list = merge_by_key(list, map, repairs);
    if (list.empty()) repairs |= repair_unweighted;
    vertex_weights out;
    if (list.size() <= 1) {
        add_slot(out, list.empty() ? 0 : list[0].joint & 0xFFFFU, weight_total);
        return out;
    }
    for (; list.size() > most; list = list.first(list.size() - 1)) {
        std::size_t least = 0;
        for (std::size_t k = 1; k < list.size(); ++k) least = list[k].mass <= list[least].mass ? k : least;
        for (; least + 1 < list.size(); ++least) list[least] = list[least + 1];
        repairs |= repair_excess;
    }

    std::uint64_t total = 0;
    for (const influence& entry : list) total += entry.mass;
    std::array<std::uint16_t, max_influences> shares{};
    std::size_t left = weight_total;
    for (std::size_t k = 0; k < list.size(); ++k) {
        const std::uint64_t scaled = std::uint64_t{list[k].mass} * weight_total;
        shares[k] = static_cast<std::uint16_t>(scaled / total);
        list[k].mass = static_cast<std::uint32_t>(scaled % total);
        left -= shares[k];
    }
    for (std::size_t k = 0; k < list.size(); ++k) {
        const std::size_t place = place_among(list.size(), k, [&](std::size_t i) { return list[i].mass; });
        add_slot(out, list[k].joint & 0xFFFFU, shares[k] + (place < left ? 1U : 0U));
    }
    return out;
}

/// The record of up to four influences that ascend by key, on joints below 256. Spec: WEIGHTS-8.
constexpr packed_weights record_of(const vertex_weights& vertex) noexcept {
    std::array<std::uint8_t, 4> joints{};
    std::array<std::uint16_t, 4> q{};
    for (std::size_t k = 0; k < 4; ++k) {
        const std::size_t slot = place_among(4, k, [&](std::size_t i) { return vertex.weights[i]; });
        joints[slot] = static_cast<std::uint8_t>(vertex.joints[k]);
        q[slot] = vertex.weights[k];
    }
    for (std::size_t slot = 1; slot < 4; ++slot) joints[slot] = q[slot] != 0 ? joints[slot] : joints[0];
    return {joints, {q[0], q[1], q[2]}};
}

/// The record of such masses as `apportion` takes. Spec: WEIGHTS-6 to WEIGHTS-8.
constexpr packed_weights quantise(std::span<influence> list, skeleton_map map,
                                  std::uint32_t& repairs) noexcept {
    return record_of(apportion(list, map, 4, repairs));
}

/// A vertex's four heaviest influences, scaled up to sum to 65535, by ascending key. Four or fewer keep their
/// weights. The map covers the joints.
constexpr vertex_weights heaviest_four(const vertex_weights& vertex, skeleton_map map) noexcept {
    std::array<influence, max_influences> masses{};
    for (std::size_t k = 0; k < vertex.count; ++k) masses[k] = {vertex.joints[k], vertex.weights[k]};
    std::uint32_t repairs = 0;
    return apportion({masses.data(), vertex.count}, map, 4, repairs);
}

}  // namespace rigcoat::inline v1::detail
