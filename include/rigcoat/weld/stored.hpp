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
///     | G, M | G * (first, count + 2^16 welds + 2^20 extras) | M * (generation, vertex_count) | entries |
///
/// The entries are each group's members, as (mesh, vertex), and then its extras.
[[nodiscard]] inline std::vector<std::uint32_t> encode_weld_list(const weld_list& list) {
    const detail::weld_sections& all = detail::sections_of(list);
    std::vector<std::uint32_t> words;
    words.reserve(2 * (1 + all.groups.size() + all.meshes.size() + all.members.size() + all.extras.size()));
    const auto put = [&](std::size_t a, std::size_t b) {
        words.push_back(static_cast<std::uint32_t>(a));
        words.push_back(static_cast<std::uint32_t>(b));
    };
    put(all.groups.size(), all.meshes.size());
    for (std::size_t g = 0; g < all.groups.size(); ++g) {
        const std::size_t extras = all.extras_of(g).size();
        put(all.groups[g].first + all.extra_ends[g] - extras,
            all.groups[g].count | std::size_t{all.groups[g].welds} << 16 | extras << 20);
    }
    for (const weld_stamp& stamp : all.meshes) put(stamp.generation, stamp.vertex_count);
    for (std::size_t g = 0; g < all.groups.size(); ++g) {
        for (const weld_member& member : all.members_of(g)) put(member.mesh, member.vertex);
        for (const detail::weld_extra& extra : all.extras_of(g)) put(extra.low, extra.high);
    }
    return words;
}

/// Reads and checks a stored list. Any words are safe input. Spec: WELD-14, WELD-15.
inline result<weld_list> decode_weld_list(std::span<const std::uint32_t> words) {
    if (words.empty() || words.size() % 2 != 0 || std::uint64_t{words[0]} + words[1] >= words.size() / 2)
        return status{errc::truncated, "the list ends before its groups and stamps do, or inside an entry",
                      words.size()};
    detail::weld_sections list{std::vector<weld_group>(words[0]), std::vector<weld_stamp>(words[1]),
                               std::vector<weld_member>(words.size() / 2 - 1 - words[0] - words[1])};
    std::size_t at = 2;
    for (weld_group& group : list.groups) {
        group = {words[at], static_cast<std::uint16_t>(words[at + 1]),
                 static_cast<std::uint16_t>(words[at + 1] >> 16)};
        at += 2;
    }
    for (weld_stamp& stamp : list.meshes) stamp = {words[at++], words[at++]};
    for (weld_member& member : list.members) member = {words[at++], words[at++]};
    if (const status split = detail::split_off_extras(list); !split) return split;
    return detail::make_weld_list(std::move(list));
}

}  // namespace rigcoat::inline v1
