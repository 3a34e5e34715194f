#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../group.hpp"
#include "vectors.hpp"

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

    template <class = void>
    void append(weld_plan other, std::uint32_t first_group, std::uint32_t first_mesh) {
        for (weld_run& run : other.runs) {
            run.lower += first_mesh;
            run.upper += first_mesh;
            run.first_leaders += leaders.size();
            run.first_follower += followers.size();
            runs.push_back(run);
        }
        append_all(leaders, other.leaders);
        append_all(followers, other.followers);
        for (const std::uint32_t group : other.junctions) junctions.push_back(first_group + group);
    }
};

/// For sections that have passed WELD-15.
template <class = void>
weld_plan make_weld_plan(std::span<const weld_group> groups, std::span<const weld_member> members) {
    weld_plan plan;
    std::vector<std::array<std::uint32_t, 5>> order;  // the run's key, the group, its upper leader's vertex
    for (std::uint32_t g = 0; g < groups.size(); ++g) {
        const auto own = members.subspan(groups[g].first, groups[g].count);
        std::size_t second = 1;
        while (own[second].mesh == own.front().mesh) ++second;
        if (own[second].mesh == own.back().mesh) {
            order.push_back({own.front().mesh, own.back().mesh, groups[g].welds, g, own[second].vertex});
        } else {
            plan.junctions.push_back(g);
        }
    }
    sort_from(order, 0);

    for (std::size_t i = 0; i < order.size();) {
        weld_run run{order[i][0], order[i][1], order[i][2], plan.leaders.size(), 0, plan.followers.size(), 0};
        for (; i < order.size() && order[i][0] == run.lower && order[i][1] == run.upper &&
               order[i][2] == run.welds;
             ++i) {
            const weld_group& group = groups[order[i][3]];
            const weld_leaders pair{members[group.first].vertex, order[i][4]};
            plan.leaders.push_back(pair);
            for (const auto& [mesh, vertex] : members.subspan(group.first, group.count)) {
                const bool in_upper = mesh == run.upper;
                if (vertex != (in_upper ? pair.upper : pair.lower))
                    plan.followers.push_back({pair, vertex, in_upper});
            }
        }
        while (plan.leaders.size() % 4 != 0) plan.leaders.push_back(plan.leaders.back());
        run.leaders = plan.leaders.size() - run.first_leaders;
        run.followers = plan.followers.size() - run.first_follower;
        plan.runs.push_back(run);
    }
    return plan;
}

}  // namespace rigcoat::inline v1::detail
