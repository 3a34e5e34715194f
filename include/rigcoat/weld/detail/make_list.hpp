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

/// Takes the extras out from among a stored list's members, and their count out of each group's flags.
inline status split_off_extras(weld_sections& list) {
    const auto extras = [](const weld_group& group) { return std::size_t{group.welds} >> 4; };
    for (std::size_t g = 0; g < list.groups.size(); ++g) {
        const weld_group& group = list.groups[g];
        if (std::uint64_t{group.first} + group.count + extras(group) > list.members.size())
            return {errc::index_out_of_range, "a group runs past the members", g};
    }
    std::size_t read = 0;
    std::uint32_t kept = 0;
    for (std::size_t g = 0; g < list.groups.size(); ++g) {
        weld_group& group = list.groups[g];
        if (std::exchange(group.first, kept) != read)
            return {errc::invalid_data, "a group does not start where the last ended", g};
        for (std::size_t i = 0; i < group.count; ++i) list.members[kept++] = list.members[read++];
        for (std::size_t i = 0; i < extras(group); ++i, ++read)
            list.extras.push_back({list.members[read].mesh, list.members[read].vertex});
        list.extra_ends.push_back(static_cast<std::uint32_t>(list.extras.size()));
        group.welds &= 15;
    }
    if (read != list.members.size())
        return {errc::invalid_data, "members follow the last group", list.groups.size()};
    list.members.resize(kept);
    return {};
}

inline status check_group_ranges(const weld_sections& list, std::size_t g) noexcept {
    const std::span<const weld_member> own = list.members_of(g);
    for (std::size_t i = 0; i < own.size(); ++i) {
        const std::size_t at = list.groups[g].first + i;
        if (own[i].mesh >= list.meshes.size())
            return {errc::index_out_of_range, "a member's mesh is not in the list", at};
        if (own[i].vertex >= list.meshes[own[i].mesh].vertex_count)
            return {errc::index_out_of_range, "a member is past its mesh's vertices", at, own[i].mesh};
    }
    if ((list.groups[g].welds & weld_group::positions) == 0) return {};
    for (const weld_extra& extra : list.extras_of(g)) {
        if (extra.carrier() >= own.size() ||
            extra.high >= list.meshes[own[extra.carrier()].mesh].vertex_count)
            return {errc::index_out_of_range, "a carried vertex has no such member, or is past its mesh's",
                    g};
    }
    return {};
}

inline status check_group_shape(const weld_sections& list, std::size_t g) noexcept {
    const weld_group& group = list.groups[g];
    const std::span<const weld_member> own = list.members_of(g);
    const std::span<const weld_extra> extras = list.extras_of(g);
    if (group.welds == 0 || (is_pin(group) && (group.welds & ~12) != 0) ||
        (group.welds == weld_group::normals && !extras.empty()))
        return {errc::invalid_data, "a group has unknown flags", g};
    std::size_t meshes = 1;
    for (std::size_t i = 1; i < own.size(); ++i) {
        if (own[i - 1].mesh > own[i].mesh && !is_pin(group))
            return {errc::invalid_data, "a group's meshes do not ascend", g};
        meshes += own[i - 1].mesh != own[i].mesh ? 1U : 0U;
    }
    if (meshes < 2 || meshes > max_weld_group_meshes || own.size() > max_weld_group_members)
        return {errc::invalid_data, "a group must have 2 to 8 meshes and at most 512 members", g};
    if (!is_pin(group)) {
        for (const weld_extra& extra : extras) {
            if (const std::size_t i = extra.carrier(); i != 0 && own[i - 1].mesh == own[i].mesh)
                return {errc::invalid_data, "a vertex is carried by a member that is not a leader", g};
        }
        return {};
    }
    if (meshes != 2 || own.size() < 4 || own[2].mesh == own[3].mesh)
        return {errc::invalid_data, "a pin must have three members of one mesh, then some of another", g};
    if (extras.size() != 1 || std::uint64_t{extras[0].low} + extras[0].high > 65536)
        return {errc::invalid_data, "a pin must have two shares, which add up to at most 1", g};
    return {};
}

/// Two writes of one value would race on a GPU, and so would a write of one that a pin reads.
inline status check_groups_disjoint(const weld_sections& list) {
    struct claim {
        std::uint64_t vertex = 0;
        std::uint32_t written = 0, read = 0;
    };
    std::vector<claim> claims;
    claims.reserve(list.members.size() + list.extras.size());
    number_table<> table(claims.capacity(), 2);
    const auto races = [&](const weld_member& member, std::uint32_t streams, bool reads) {
        const std::uint64_t key = member_key(member);
        std::uint32_t& at =
            table.slot(key * hash_factor, [&](std::uint32_t i) { return claims[i].vertex == key; });
        if (at == no_element) {
            at = static_cast<std::uint32_t>(claims.size());
            claims.push_back({key});
        }
        const std::uint32_t before = claims[at].written | (reads ? 0 : claims[at].read);
        (reads ? claims[at].read : claims[at].written) |= streams;
        return (streams & before) != 0;
    };
    for (std::size_t g = 0; g < list.groups.size(); ++g) {
        const weld_group& group = list.groups[g];
        const std::span<const weld_member> own = list.members_of(g);
        bool race = false;
        for (std::size_t i = 0; i < own.size(); ++i)
            race = races(own[i], streams_of(group), is_pin(group) && i < 3) || race;
        for (const weld_extra& extra : list.extras_of(g))
            race = race || (!is_pin(group) &&
                            races({own[extra.carrier()].mesh, extra.high}, weld_group::positions, false));
        if (race) return {errc::invalid_data, "a vertex is written twice, or written and read by a pin", g};
    }
    return {};
}

/// Adds a group of two meshes, or a pin, to the last run.
inline void plan_group(weld_plan& plan, const weld_sections& list, std::uint32_t g) {
    const std::span<const weld_member> own = list.members_of(g);
    if (is_pin(list.groups[g])) {
        for (const weld_member& member : own.subspan(3))
            plan.pins.push_back({{own[0].vertex, own[1].vertex, own[2].vertex},
                                 member.vertex,
                                 list.extras_of(g)[0].corner_shares()});
        return;
    }
    std::size_t second = 1;
    while (own[second].mesh == own.front().mesh) ++second;
    const weld_leaders pair{own.front().vertex, own[second].vertex};
    plan.leaders.push_back(pair);
    for (std::size_t i = 1; i < own.size(); ++i) {
        if (i != second) plan.followers.push_back({pair, own[i].vertex, i > second});
    }
    for (const weld_extra& extra : list.extras_of(g))
        plan.carried.push_back({{pair, extra.high, extra.carrier() >= second}, extra.carried_share()});
}

/// For sections that have passed WELD-15.
inline weld_plan make_weld_plan(const weld_sections& list) {
    weld_plan plan;
    plan.from_caches = false;
    std::vector<std::array<std::uint32_t, 4>> order;  // the run's key, then the group
    for (std::uint32_t g = 0; g < list.groups.size(); ++g) {
        const std::span<const weld_member> own = list.members_of(g);
        const auto at_an_end = [&](const weld_member& m) {
            return m.mesh == own.front().mesh || m.mesh == own.back().mesh;
        };
        if (std::all_of(own.begin(), own.end(), at_an_end)) {
            order.push_back({own.front().mesh, own.back().mesh, list.groups[g].welds, g});
        } else {
            plan.junctions.push_back(g);
        }
    }
    std::sort(order.begin(), order.end());

    for (std::size_t i = 0; i < order.size();) {
        weld_run run{
            order[i][0], order[i][1],      order[i][2], plan.leaders.size(), 0, plan.followers.size(),
            0,           plan.pins.size(), 0,           plan.carried.size(), 0};
        for (; i < order.size() && order[i][0] == run.lower && order[i][1] == run.upper &&
               order[i][2] == run.welds;
             ++i)
            plan_group(plan, list, order[i][3]);
        while (plan.leaders.size() % 4 != 0) plan.leaders.push_back(plan.leaders.back());
        run.leaders = plan.leaders.size() - run.first_leaders;
        run.followers = plan.followers.size() - run.first_follower;
        run.pins = plan.pins.size() - run.first_pin;
        run.carried = plan.carried.size() - run.first_carried;
        plan.runs.push_back(run);
    }
    return plan;
}

struct weld_list_maker {
    static weld_list join(weld_sections sections) {
        weld_list list;
        list.plan_ = make_weld_plan(sections);
        list.sections_ = std::move(sections);
        return list;
    }

    static void mark_from_cache(weld_list& list) noexcept { list.plan_.from_caches = true; }
};

/// A list from sections whose groups follow each other. Spec: WELD-15.
inline result<weld_list> make_weld_list(weld_sections sections) {
    sections.extra_ends.resize(sections.groups.size());
    for (std::size_t g = 0; g < sections.groups.size(); ++g) {
        if (const status within = check_group_ranges(sections, g); !within) return within;
    }
    for (std::size_t g = 0; g < sections.groups.size(); ++g) {
        if (const status shaped = check_group_shape(sections, g); !shaped) return shaped;
    }
    if (const status disjoint = check_groups_disjoint(sections); !disjoint) return disjoint;
    return weld_list_maker::join(std::move(sections));
}

}  // namespace rigcoat::inline v1::detail
