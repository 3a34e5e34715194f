#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "record.hpp"
#include "runs.hpp"

namespace rigcoat::inline v1 {

/// A record by skeleton joint, in a form that does not depend on the palette's order: distinct joints
/// ascending, each with a weight above zero, then unused slots of zeros. Spec: WEIGHTS-17.
struct skeleton_weights {
    std::array<std::uint16_t, 4> joints{};
    std::array<std::uint16_t, 4> weights{};  ///< they sum to 65535

    friend constexpr bool operator==(const skeleton_weights&, const skeleton_weights&) = default;
};

namespace detail {
/// Some `joints` and `weights` in the form of `skeleton_weights`, with room for `count`. The map covers them.
template <class Merged, class Joints, class Weights>
constexpr Merged merge_by_skeleton_joint(const Joints& joints, const Weights& weights, std::size_t count,
                                         skeleton_map map) noexcept {
    Merged out;
    std::size_t used = 0;
    for (std::size_t slot = 0; slot < count; ++slot) {
        if (weights[slot] == 0) continue;
        const std::uint32_t joint = skeleton_joint(map, joints[slot]);
        std::size_t at = 0;
        while (at < used && out.joints[at] < joint) ++at;
        if (at == used || out.joints[at] != joint) {
            for (std::size_t i = used++; i > at; --i) {
                out.joints[i] = out.joints[i - 1];
                out.weights[i] = out.weights[i - 1];
            }
            out.joints[at] = static_cast<std::uint16_t>(joint);
            out.weights[at] = 0;
        }
        out.weights[at] = static_cast<std::uint16_t>(out.weights[at] + weights[slot]);
    }
    return out;
}
}  // namespace detail

/// Restates any record by skeleton joint. Fails if a weighted joint is outside the map. Spec: WEIGHTS-17.
constexpr result<skeleton_weights> to_skeleton_weights(const packed_weights& record,
                                                       skeleton_map map = {}) noexcept {
    if (!detail::fits_palette(record, detail::joints_covered(map))) {
        return status{errc::joint_out_of_range, "a weighted joint is outside the skeleton map"};
    }
    return detail::merge_by_skeleton_joint<skeleton_weights>(record.joints, integer_weights(record), 4, map);
}

/// Writes the skeleton joint of each record's heaviest slot, or of the first among equals: the tags that snow
/// needs. Fails, writing nothing, if the sizes differ or a weighted joint is outside the map.
inline status write_heaviest_joints(strided<std::uint16_t> out, strided<const packed_weights> in,
                                    skeleton_map map = {}) noexcept {
    if (const status same = detail::same_sizes(detail::weights_and_output_differ, in, out); !same)
        return same;
    if (const status fits = detail::check_palette(in, detail::joints_covered(map)); !fits) return fits;
    for (std::size_t i = 0; i < in.size(); ++i) {
        const packed_weights record = in[i];
        const auto q = integer_weights(record);
        std::size_t heaviest = 0;
        for (std::size_t slot = 1; slot < 4; ++slot) heaviest = q[slot] > q[heaviest] ? slot : heaviest;
        out.set(i, static_cast<std::uint16_t>(detail::skeleton_joint(map, record.joints[heaviest])));
    }
    return {};
}

/// The same for runs, where the first among equals is the lowest skeleton joint.
inline status write_heaviest_joints(strided<std::uint16_t> out, weight_runs in,
                                    skeleton_map map = {}) noexcept {
    if (const status whole = detail::check_run_table(in); !whole) return whole;
    if (const status same = detail::same_sizes(detail::weights_and_output_differ, in, out); !same)
        return same;
    if (const status fits = detail::check_runs(in, detail::run_joints_covered(map)); !fits) return fits;
    detail::for_each_vertex(in, [&](std::size_t i, const vertex_weights& vertex) {
        const std::uint32_t joint = vertex.joints[detail::heaviest_slot(vertex)];
        out.set(i, static_cast<std::uint16_t>(detail::skeleton_joint(map, joint)));
    });
    return {};
}

/// Half the L1 difference: 0 for equal weights, 65535 when no joint is shared. Spec: WEIGHTS-18.
[[nodiscard]] constexpr std::uint32_t weight_distance(const skeleton_weights& a,
                                                      const skeleton_weights& b) noexcept {
    std::uint32_t shared = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t k = 0; k < 4; ++k) {
            if (a.joints[i] != b.joints[k]) continue;
            shared += a.weights[i] < b.weights[k] ? a.weights[i] : b.weights[k];
        }
    }
    return weight_total - shared;
}

}  // namespace rigcoat::inline v1
