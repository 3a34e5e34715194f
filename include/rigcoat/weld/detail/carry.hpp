#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "turns.hpp"

// Where a seam's sides have different weights, a pose pulls them apart and the weld moves them back. The
// points nearby move a little too, so that the seam does not pass over them. Spec: WELD-45.
namespace rigcoat::inline v1::detail {

/// The most vertices that one group carries.
inline constexpr std::size_t max_weld_carried = 64;

struct weld_carry {
    std::uint32_t node = 0, point = 0;
    std::uint32_t share = 0;  ///< of 2^16
};

/// How far from each node points are carried. A pose parts its leaders by their weight distance times a
/// lever, which grows with the seam. A seam that is shut in both shapes carries nothing.
inline std::vector<std::int64_t> carry_radii(const weld_nodes& nodes, std::span<const std::uint32_t> seams,
                                             const weld_turn_guard& guard) {
    std::vector<weld_box> boxes(seams.size());
    std::vector<bool> parted(seams.size());
    std::vector<std::int64_t> radii(seams.size());
    for (std::size_t slot = 0; slot < seams.size(); ++slot) {
        const weld_node& node = nodes.nodes()[slot];
        boxes[seams[slot]].add(node.place[at_rest_pose]);
        for (const std::uint32_t a : node.leaders) {
            if (guard.moves(a)) parted[seams[slot]] = true;
            for (const std::uint32_t b : node.leaders) {
                if (a < b)
                    radii[slot] = (std::max<std::int64_t>)(radii[slot], weight_distance(nodes.weights(a),
                                                                                        nodes.weights(b)));
            }
        }
    }
    for (std::size_t slot = 0; slot < seams.size(); ++slot) {
        const std::int64_t lever = parted[seams[slot]] ? boxes[seams[slot]].extent() : 0;
        radii[slot] = (std::min)(radii[slot] * lever >> 16, 2 * weld_reach);
    }
    return radii;
}

/// Spreads from the nodes a ring of points at a time. The result is by node, then point.
inline std::vector<weld_carry> find_carried(const weld_nodes& nodes, std::span<const std::uint32_t> seams,
                                            weld_turn_guard& guard) {
    struct front {
        std::uint32_t point, leader;
    };
    std::vector<front> ring;
    const std::vector<std::int64_t> radii = carry_radii(nodes, seams, guard);
    for (std::size_t slot = 0; slot < radii.size(); ++slot) {
        if (radii[slot] < weld_reach / 16) continue;
        for (const std::uint32_t leader : nodes.nodes()[slot].leaders) ring.push_back({leader, leader});
    }

    std::vector<weld_carry> carried;
    std::vector<std::size_t> loads(radii.size());
    std::vector<bool> tried(ring.empty() ? 0 : nodes.vertex_count());
    std::vector<std::array<std::uint32_t, 3>> offers;  // a point, the share that it lacks, and a leader
    while (!ring.empty()) {
        offers.clear();
        for (const front& from : std::exchange(ring, {})) {
            const std::int64_t radius = radii[nodes.slot(from.leader)];
            guard.each_neighbour(from.point, [&](std::uint32_t point) {
                const std::int64_t squared = squared_distance(nodes.position(at_rest_pose, point),
                                                              nodes.position(at_rest_pose, from.leader));
                if (squared >= radius * radius || tried[point] || !guard.is_free(point)) return;
                offers.push_back(
                    {point, static_cast<std::uint32_t>(wide_root(squared) * 65535 / radius), from.leader});
            });
        }
        std::sort(offers.begin(), offers.end());
        for (const std::array<std::uint32_t, 3>& offer : offers) {
            const std::uint32_t point = offer[0], share = 65535 - offer[1], leader = offer[2];
            if (tried[point]) continue;
            tried[point] = true;
            const auto target = [&](std::size_t shape) {
                const wide_vector move =
                    wide_difference(nodes.place(shape, leader), nodes.position(shape, leader));
                weld_position to = nodes.position(shape, point);
                for (std::size_t k = 0; k < 3; ++k)
                    to[k] = static_cast<std::int32_t>(std::clamp<std::int64_t>(
                        to[k] + (move[k] * share >> 16), 1 - (1 << 30), (1 << 30) - 1));
                return to;
            };
            std::size_t& load = loads[nodes.slot(leader)];
            const std::size_t copies = nodes.surface(nodes.mesh_of(point)).copies(nodes.member(point).vertex);
            if (load + copies > max_weld_carried ||
                !guard.shift(point, {target(in_bind_shape), target(at_rest_pose)}))
                continue;
            load += copies;
            carried.push_back({nodes.id(leader), point, share});
            ring.push_back({point, leader});
        }
    }
    std::sort(carried.begin(), carried.end(), [](const weld_carry& a, const weld_carry& b) {
        return std::pair(a.node, a.point) < std::pair(b.node, b.point);
    });
    return carried;
}

}  // namespace rigcoat::inline v1::detail
