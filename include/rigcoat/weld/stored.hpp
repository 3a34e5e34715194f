#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "detail/make_list.hpp"
#include "list.hpp"

namespace rigcoat::inline v1 {

/// The list as the `weld_apply` pass reads it, and as it is stored. Spec: WELD-14.
///
///     | G, M | G * (first, count + 2^16 welds) | M * (generation, vertex_count) | (mesh, vertex) ... |
[[nodiscard]] inline std::vector<std::uint32_t> encode_weld_list(const weld_list& list) {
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
inline result<weld_list> decode_weld_list(std::span<const std::uint32_t> words) {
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
    return detail::make_weld_list(std::move(groups), std::move(meshes), std::move(members));
}

}  // namespace rigcoat::inline v1
