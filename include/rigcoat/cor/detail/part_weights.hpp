#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../parts.hpp"

// A part's weights as the bake compares them, whichever form they are stored in. Spec: COR-8.
namespace rigcoat::inline v1::detail {

/// Distinct skeleton joints ascending, each with a weight above zero, then unused slots of zeros.
struct cor_weights {
    std::array<std::uint16_t, max_influences> joints{}, weights{};

    [[nodiscard]] bool has_slot(std::size_t slot) const noexcept {
        return slot < max_influences && weights[slot] != 0;
    }
};

[[nodiscard]] inline cor_weights to_cor_weights(const skeleton_weights& four) noexcept {
    cor_weights out;
    std::ranges::copy(four.joints, out.joints.begin());
    std::ranges::copy(four.weights, out.weights.begin());
    return out;
}

/// The map covers the joints.
[[nodiscard]] inline cor_weights to_cor_weights(const vertex_weights& stored, skeleton_map map) noexcept {
    std::array<std::uint32_t, max_influences> sorted{};
    std::size_t count = 0;
    for (std::size_t k = 0; k < stored.count; ++k) {
        if (stored.weights[k] != 0)
            sorted[count++] = skeleton_joint(map, stored.joints[k]) << 16 | stored.weights[k];
    }
    std::ranges::sort(std::span(sorted).first(count));
    cor_weights out;
    for (std::size_t k = 0, slot = 0; k < count; ++k) {
        if (k > 0 && sorted[k] >> 16 != out.joints[slot]) ++slot;
        out.joints[slot] = static_cast<std::uint16_t>(sorted[k] >> 16);
        out.weights[slot] = static_cast<std::uint16_t>(out.weights[slot] + (sorted[k] & 0xFFFFU));
    }
    return out;
}

[[nodiscard]] inline std::size_t vertex_count(const cor_part& part) noexcept {
    return part.weights.empty() ? part.runs.size() : part.weights.size();
}

/// For a part that has been checked.
[[nodiscard]] inline cor_weights cor_weights_at(const cor_part& part, std::size_t vertex) noexcept {
    return part.weights.empty() ? to_cor_weights(part.runs[vertex], part.skeleton)
                                : to_cor_weights(*to_skeleton_weights(part.weights[vertex], part.skeleton));
}

}  // namespace rigcoat::inline v1::detail
