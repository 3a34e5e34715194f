#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "../options.hpp"

// The step that every encoder ends with: from integer masses to a record.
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

/// What settles a joint's ties; its low byte is the palette index. Spec: WEIGHTS-6.
constexpr std::uint32_t weight_key(skeleton_map map, std::uint32_t joint) noexcept {
    return skeleton_joint(map, joint) << 8 | joint;
}

/// An amount and the key that breaks its ties, in one number: the greater number wins.
constexpr std::uint64_t rank(std::uint64_t amount, std::uint32_t key) noexcept {
    return amount << 24 | (0xFFFFFFU - key);
}
constexpr std::uint32_t key_of(std::uint64_t ranked) noexcept {
    return 0xFFFFFFU - static_cast<std::uint32_t>(ranked & 0xFFFFFFU);
}

/// Puts a rank among the four greatest, which are in descending order.
constexpr void keep_greatest(std::array<std::uint64_t, 4>& greatest, std::uint64_t candidate) noexcept {
    for (std::uint64_t& held : greatest) {
        const std::uint64_t lesser = candidate < held ? candidate : held;
        held = candidate < held ? held : candidate;
        candidate = lesser;
    }
}

/// Encodes masses whose sum fits 32 bits and whose weighted joints the map covers. It uses `list` as scratch,
/// and adds what it mends to `repairs`. Spec: WEIGHTS-6 to WEIGHTS-8.
constexpr packed_weights quantise(std::span<influence> list, skeleton_map map,
                                  std::uint32_t& repairs) noexcept {
    std::array<std::uint64_t, 4> kept{};
    std::size_t joints = 0;
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i].mass == 0) continue;
        for (std::size_t k = i + 1; k < list.size(); ++k) {
            if (list[k].joint != list[i].joint || list[k].mass == 0) continue;
            list[i].mass += std::exchange(list[k].mass, 0U);
            repairs |= repair_duplicate;
        }
        keep_greatest(kept, rank(list[i].mass, weight_key(map, list[i].joint)));
        ++joints;
    }
    if (joints > 4) repairs |= repair_excess;
    if (joints == 0) repairs |= repair_unweighted;
    if (joints <= 1) {
        const auto only = static_cast<std::uint8_t>(joints == 0 ? 0 : key_of(kept[0]));
        return {.joints = {only, only, only, only}};
    }

    const std::uint64_t total = (kept[0] >> 24) + (kept[1] >> 24) + (kept[2] >> 24) + (kept[3] >> 24);
    std::array<std::uint64_t, 4> share{};
    std::array<std::uint64_t, 4> remainder{};
    std::uint64_t left = weight_total;
    for (std::size_t i = 0; i < 4; ++i) {
        const std::uint64_t scaled = (kept[i] >> 24) * weight_total;
        share[i] = scaled / total;
        remainder[i] = rank(scaled % total, key_of(kept[i]));
        left -= share[i];
    }
    std::array<std::uint64_t, 4> sorted{};
    for (std::size_t i = 0; i < 4; ++i) {
        std::uint64_t ahead = 0;
        for (const std::uint64_t other : remainder) ahead += other > remainder[i] ? 1 : 0;
        keep_greatest(sorted, rank(share[i] + (ahead < left ? 1 : 0), key_of(kept[i])));
    }

    packed_weights record;
    for (std::size_t i = 0; i < 4; ++i) {
        record.joints[i] = static_cast<std::uint8_t>(key_of(sorted[i] >> 24 != 0 ? sorted[i] : sorted[0]));
        if (i < 3) record.weights[i] = static_cast<std::uint16_t>(sorted[i] >> 24);
    }
    return record;
}

}  // namespace rigcoat::inline v1::detail
