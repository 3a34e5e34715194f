#pragma once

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

/// The groups that have the same two meshes and the same flags. The last leaders repeat up to a multiple of
/// four.
struct weld_run {
    std::uint32_t lower = 0, upper = 0, welds = 0;
    std::size_t first_leaders = 0, leaders = 0;
    std::size_t first_follower = 0, followers = 0;
};

struct weld_plan {
    std::vector<weld_run> runs;
    std::vector<weld_leaders> leaders;
    std::vector<weld_follower> followers;
    std::vector<std::uint32_t> junctions;  ///< the groups of three meshes or more
    bool from_caches = true;               ///< whether every stamp is a cache's, whose generations only rise

    void append(weld_plan other, std::uint32_t first_group, std::uint32_t first_mesh) {
        from_caches = from_caches && other.from_caches;
        for (weld_run& run : other.runs) {
            run.lower += first_mesh;
            run.upper += first_mesh;
            run.first_leaders += leaders.size();
            run.first_follower += followers.size();
            runs.push_back(run);
        }
        for (const weld_leaders& pair : other.leaders) leaders.push_back(pair);
        for (const weld_follower& follower : other.followers) followers.push_back(follower);
        for (const std::uint32_t group : other.junctions) junctions.push_back(first_group + group);
    }
};

}  // namespace rigcoat::inline v1::detail
