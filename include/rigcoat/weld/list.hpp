#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../core/detail/number_table.hpp"
#include "../core/status.hpp"
#include "detail/plan.hpp"
#include "group.hpp"

namespace rigcoat::inline v1 {

class weld_list;
namespace detail {
inline const weld_plan& plan_of(const weld_list& list) noexcept;
}
template <class = void>
result<weld_list> make_weld_list(std::vector<weld_group> groups, std::vector<weld_stamp> meshes,
                                 std::vector<weld_member> members);

/// The groups of one avatar or of a whole crowd. Every list has passed the checks of WELD-15, so a frame only
/// has to check each mesh, not each member.
class weld_list {
public:
    [[nodiscard]] std::span<const weld_group> groups() const noexcept {
        return {groups_.data(), groups_.size()};
    }
    [[nodiscard]] std::span<const weld_stamp> meshes() const noexcept {
        return {meshes_.data(), meshes_.size()};
    }
    [[nodiscard]] std::span<const weld_member> members() const noexcept {
        return {members_.data(), members_.size()};
    }
    [[nodiscard]] std::span<const weld_member> members(const weld_group& group) const noexcept {
        return members().subspan(group.first, group.count);
    }

    /// Adds another avatar, whose meshes are numbered after those already here. Fails, changing nothing, if
    /// the list would reach 2^28 entries. Spec: WELD-14.
    template <class = void>
    status append(weld_list other) {
        if (entries() + other.entries() >= std::size_t{1} << 28)
            return {errc::out_of_range, "the joined list would have 2^28 entries or more"};
        plan_.append(std::move(other.plan_), static_cast<std::uint32_t>(groups_.size()),
                     static_cast<std::uint32_t>(meshes_.size()));
        for (weld_group& group : other.groups_) group.first += static_cast<std::uint32_t>(members_.size());
        for (weld_member& member : other.members_) member.mesh += static_cast<std::uint32_t>(meshes_.size());
        detail::append_all(groups_, other.groups_);
        detail::append_all(meshes_, other.meshes_);
        detail::append_all(members_, other.members_);
        return {};
    }

    template <class = void>
    bool operator==(const weld_list& other) const noexcept {
        return groups_ == other.groups_ && meshes_ == other.meshes_ && members_ == other.members_;
    }

private:
    friend const detail::weld_plan& detail::plan_of(const weld_list&) noexcept;
    template <class>
    friend result<weld_list> make_weld_list(std::vector<weld_group>, std::vector<weld_stamp>,
                                            std::vector<weld_member>);

    [[nodiscard]] std::size_t entries() const noexcept {
        return groups_.size() + meshes_.size() + members_.size();
    }

    std::vector<weld_group> groups_;
    std::vector<weld_stamp> meshes_;
    std::vector<weld_member> members_;
    detail::weld_plan plan_;
};

namespace detail {

inline const weld_plan& plan_of(const weld_list& list) noexcept {
    return list.plan_;
}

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
template <class = void>
status check_groups_disjoint(std::span<const weld_group> groups, std::span<const weld_member> members) {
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

}  // namespace detail

/// A list from its three sections, for seams that were found some other way. Fails if anything points outside
/// its buffer or breaks a rule of the format. Spec: WELD-15.
template <class>
result<weld_list> make_weld_list(std::vector<weld_group> groups, std::vector<weld_stamp> meshes,
                                 std::vector<weld_member> members) {
    for (std::size_t g = 0; g < groups.size(); ++g) {
        if (std::uint64_t{groups[g].first} + groups[g].count > members.size())
            return status{errc::index_out_of_range, "a group runs past the members", g};
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto [mesh, vertex] = members[i];
        if (mesh >= meshes.size())
            return status{errc::index_out_of_range, "a member's mesh is not in the list", i};
        if (vertex >= meshes[mesh].vertex_count)
            return status{errc::index_out_of_range, "a member is past its mesh's vertices", i, mesh};
    }
    const auto all_groups = detail::view_of(groups);
    const auto all_members = detail::view_of(members);
    if (const status shapes = detail::check_group_shapes(all_groups, all_members); !shapes) return shapes;
    if (const status disjoint = detail::check_groups_disjoint(all_groups, all_members); !disjoint)
        return disjoint;

    weld_list list;
    list.plan_ = detail::make_weld_plan(all_groups, all_members);
    list.groups_ = std::move(groups);
    list.meshes_ = std::move(meshes);
    list.members_ = std::move(members);
    return list;
}

/// The list as the `weld_apply` pass reads it, and as it is stored. Spec: WELD-14.
///
///     | G, M | G * (first, count + 2^16 welds) | M * (generation, vertex_count) | (mesh, vertex) ... |
template <class = void>
[[nodiscard]] std::vector<std::uint32_t> encode_weld_list(const weld_list& list) {
    std::vector<std::uint32_t> words;
    words.reserve(2 * (1 + list.groups().size() + list.meshes().size() + list.members().size()));
    const auto put = [&](std::size_t a, std::size_t b) {
        words.push_back(static_cast<std::uint32_t>(a));
        words.push_back(static_cast<std::uint32_t>(b));
    };
    put(list.groups().size(), list.meshes().size());
    for (const weld_group& group : list.groups())
        put(group.first, group.count | std::size_t{group.welds} << 16);
    for (const weld_stamp& stamp : list.meshes()) put(stamp.generation, stamp.vertex_count);
    for (const weld_member& member : list.members()) put(member.mesh, member.vertex);
    return words;
}

/// Reads and checks a stored list. Any words are safe input. Spec: WELD-14, WELD-15.
template <class = void>
result<weld_list> decode_weld_list(std::span<const std::uint32_t> words) {
    if (words.empty() || words.size() % 2 != 0 || std::uint64_t{words[0]} + words[1] >= words.size() / 2)
        return status{errc::truncated, "the list ends before its groups and stamps do, or inside an entry",
                      words.size()};
    std::vector<weld_group> groups(words[0]);
    std::vector<weld_stamp> meshes(words[1]);
    std::vector<weld_member> members(words.size() / 2 - 1 - groups.size() - meshes.size());
    std::size_t at = 2;
    for (weld_group& group : groups) {
        group = {words[at], static_cast<std::uint16_t>(words[at + 1]),
                 static_cast<std::uint16_t>(words[at + 1] >> 16)};
        at += 2;
    }
    for (weld_stamp& stamp : meshes) stamp = {words[at++], words[at++]};
    for (weld_member& member : members) member = {words[at++], words[at++]};
    return make_weld_list(std::move(groups), std::move(meshes), std::move(members));
}

}  // namespace rigcoat::inline v1
