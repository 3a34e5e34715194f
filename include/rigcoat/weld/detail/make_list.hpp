#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../../core/detail/number_table.hpp"
#include "../list.hpp"

// Checks a list's sections, and plans its work for a CPU. Spec: WELD-15.
namespace rigcoat::inline v1::detail {

constexpr std::uint64_t member_key(const weld_member& member) noexcept {
    return std::uint64_t{member.mesh} << 32 | member.vertex;
}

inline status check_group_shapes(std::span<const weld_group> groups,
                                 std::span<const weld_member> members) noexcept {
    std::size_t next = 0;
    for (std::size_t g = 0; g < groups.size(); next += groups[g++].count) {
        const weld_group& group = groups[g];
        if (group.first != next)
            return {errc::invalid_data, "a group does not start where the last ended", g};
        if (group.welds == 0 || group.welds > 3) return {errc::invalid_data, "a group has unknown flags", g};
        std::size_t meshes = 1;
        for (std::size_t i = next + 1; i < next + group.count; ++i) {
            if (member_key(members[i - 1]) >= member_key(members[i]))
                return {errc::invalid_data, "a group's members do not ascend", g};
            meshes += members[i - 1].mesh != members[i].mesh ? 1U : 0U;
        }
        if (meshes < 2 || meshes > max_weld_group_meshes || group.count > max_weld_group_members)
            return {errc::invalid_data, "a group must have 2 to 8 meshes and at most 512 members", g};
    }
    if (next != members.size()) return {errc::invalid_data, "members follow the last group", groups.size()};
    return {};
}

/// Two groups that write the same value would race on a GPU.
inline status check_groups_disjoint(std::span<const weld_group> groups,
                                    std::span<const weld_member> members) {
    number_table<> first_seen(members.size(), 2);
    std::vector<std::uint32_t> claimed(members.size());  // by a vertex's first place among the members
    for (std::size_t g = 0; g < groups.size(); ++g) {
        for (std::uint32_t i = groups[g].first; i - groups[g].first < groups[g].count; ++i) {
            std::uint32_t& first =
                first_seen.slot(member_key(members[i]) * hash_factor,
                                [&](std::uint32_t other) { return members[other] == members[i]; });
            if (first == no_element) first = i;
            if ((claimed[first] & groups[g].welds) != 0)
                return {errc::invalid_data, "two groups write the same vertex", g};
            claimed[first] |= groups[g].welds;
        }
    }
    return {};
}

inline status check_weld_list(std::span<const weld_group> groups, std::span<const weld_stamp> meshes,
                              std::span<const weld_member> members) {
    for (std::size_t g = 0; g < groups.size(); ++g) {
        if (std::uint64_t{groups[g].first} + groups[g].count > members.size())
            return {errc::index_out_of_range, "a group runs past the members", g};
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto [mesh, vertex] = members[i];
        if (mesh >= meshes.size()) return {errc::index_out_of_range, "a member's mesh is not in the list", i};
        if (vertex >= meshes[mesh].vertex_count)
            return {errc::index_out_of_range, "a member is past its mesh's vertices", i, mesh};
    }
    if (const status shapes = check_group_shapes(groups, members); !shapes) return shapes;
    return check_groups_disjoint(groups, members);
}

/// For sections that have passed WELD-15.
inline weld_plan make_weld_plan(std::span<const weld_group> groups, std::span<const weld_member> members) {
    weld_plan plan;
    plan.from_caches = false;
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
    std::sort(order.begin(), order.end());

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

struct weld_list_maker {
    static weld_list join(std::vector<weld_group> groups, std::vector<weld_stamp> meshes,
                          std::vector<weld_member> members) {
        weld_list list;
        list.plan_ = make_weld_plan(groups, members);
        list.groups_ = std::move(groups);
        list.meshes_ = std::move(meshes);
        list.members_ = std::move(members);
        return list;
    }

    static void mark_from_cache(weld_list& list) noexcept { list.plan_.from_caches = true; }
};

/// A list from its three sections. Spec: WELD-15.
inline result<weld_list> make_weld_list(std::vector<weld_group> groups, std::vector<weld_stamp> meshes,
                                        std::vector<weld_member> members) {
    if (const status valid = check_weld_list(groups, meshes, members); !valid) return valid;
    return weld_list_maker::join(std::move(groups), std::move(meshes), std::move(members));
}

}  // namespace rigcoat::inline v1::detail
