#pragma once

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

/// The map covers the joints.
[[nodiscard]] inline cor_weights to_cor_weights(const vertex_weights& stored, skeleton_map map) noexcept {
    return merge_by_skeleton_joint<cor_weights>(stored.joints, stored.weights, stored.count, map);
}

[[nodiscard]] inline std::size_t vertex_count(const cor_part& part) noexcept {
    return part.weights.empty() ? part.runs.size() : part.weights.size();
}

[[nodiscard]] inline cor_weights to_cor_weights(const skeleton_weights& four, skeleton_map map) noexcept {
    return merge_by_skeleton_joint<cor_weights>(four.joints, four.weights, 4, map);
}

/// For a part that has been checked.
[[nodiscard]] inline cor_weights cor_weights_at(const cor_part& part, std::size_t vertex) noexcept {
    if (part.weights.empty()) return to_cor_weights(part.runs[vertex], part.skeleton);
    const packed_weights record = part.weights[vertex];
    return merge_by_skeleton_joint<cor_weights>(record.joints, integer_weights(record), 4, part.skeleton);
}

}  // namespace rigcoat::inline v1::detail
