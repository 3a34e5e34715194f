#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../group.hpp"

// A list rearranged for a CPU. Nearly every group joins two meshes, so those groups are gathered into runs
// whose loops look up no mesh and branch on no group's size. Groups share no values, so their order is free.
namespace rigcoat::inline v1::detail {

/// The leaders of a group of two meshes.
struct weld_leaders {
    std::uint32_t lower = 0, upper = 0;
};

/// Any other member of such a group.
struct weld_follower {
    weld_leaders leaders;
    std::uint32_t vertex = 0;
    bool in_upper = false;
};

/// A vertex that moves by a share of what its mesh's leader does.
struct weld_carried {
    weld_follower who;
    float share = 0;
};

/// One vertex that a pin writes. Its run's `lower` mesh is the host.
struct weld_pinned {
    std::array<std::uint32_t, 3> sources{};
    std::uint32_t vertex = 0;
    std::array<float, 3> weights{};
};

/// The groups that have the same two meshes and the same flags. The last leaders repeat up to a multiple of
/// four.
struct weld_run {
    std::uint32_t lower = 0, upper = 0, welds = 0;
    std::size_t first_leaders = 0, leaders = 0;
    std::size_t first_follower = 0, followers = 0;
    std::size_t first_pin = 0, pins = 0;
    std::size_t first_carried = 0, carried = 0;
};

struct weld_plan {
    std::vector<weld_run> runs;
    std::vector<weld_leaders> leaders;
    std::vector<weld_follower> followers;
    std::vector<weld_pinned> pins;
    std::vector<weld_carried> carried;
    std::vector<std::uint32_t> junctions;  ///< the groups of three meshes or more
    bool from_caches = true;               ///< whether every stamp is a cache's, whose generations only rise

    void append(weld_plan other, std::uint32_t first_group, std::uint32_t first_mesh) {
        from_caches = from_caches && other.from_caches;
        for (weld_run& run : other.runs) {
            run.lower += first_mesh;
            run.upper += first_mesh;
            run.first_leaders += leaders.size();
            run.first_follower += followers.size();
            run.first_pin += pins.size();
            run.first_carried += carried.size();
            runs.push_back(run);
        }
        for (const weld_leaders& pair : other.leaders) leaders.push_back(pair);
        for (const weld_follower& follower : other.followers) followers.push_back(follower);
        for (const weld_pinned& pin : other.pins) pins.push_back(pin);
        for (const weld_carried& vertex : other.carried) carried.push_back(vertex);
        for (const std::uint32_t group : other.junctions) junctions.push_back(first_group + group);
    }
};

}  // namespace rigcoat::inline v1::detail
