#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "field.hpp"

namespace rigcoat::inline v1 {

namespace detail {

template <class T>
bool overlap(std::span<T> a, std::span<T> b) noexcept {
    const auto address = [](const T* element) { return reinterpret_cast<std::uintptr_t>(element); };
    return address(a.data()) < address(b.data() + b.size()) &&
           address(b.data()) < address(a.data() + a.size());
}

struct snow_slot {
    std::uint16_t height = 0, depth = 0, tag = 0, cap = 0;
};

/// One slot of a texel from the `count` x `count` texels at (i, j) of another field that it covers, whose
/// floor is `rise` higher. Spec: SNOW-23.
inline snow_slot merge_snow_slots(const snow_field& from, int i, int j, int count, bool under, int rise,
                                  const snow_rules& rules) noexcept {
    const auto slot = [&](int k) -> snow_slot {
        const shelter_texel texel = texel_at(from.grid, from.texels, i + k % count, j + k / count);
        const snow_support support = texel_at(from.grid, from.support, i + k % count, j + k / count);
        if ((under ? texel.under_height : texel.height) == 0) return {};
        if (under) return {texel.under_height, texel.under_depth, support.under_tag};
        return {texel.height, texel.depth, support.tag, support.cap};
    };
    const auto rank = [](snow_slot s) {
        return std::uint64_t{s.depth} << 48 | std::uint64_t{s.height} << 32 | std::uint64_t{s.tag} << 16 |
               s.cap;
    };
    // The deepest leads: beside a ledge the highest is often a bare flank.
    snow_slot leader;
    for (int k = 0; k < count * count; ++k)
        if (rank(slot(k)) > rank(leader)) leader = slot(k);
    const int height = leader.height + rise;
    if (leader.height == 0 || height < 1 || height > 65535) return {};

    int sum = 0;
    for (int k = 0; k < count * count; ++k)
        if (heights_match(slot(k).height, leader.height, rules.match_height)) sum += slot(k).depth;
    leader.depth = static_cast<std::uint16_t>(sum / (count * count));
    leader.height = static_cast<std::uint16_t>(height);
    return leader;
}

}  // namespace detail

/// Carries snow to another tier or coverage without making any. The heights are only approximate until the
/// next raster and rebase. `from` is only read. Fails, writing nothing, on a bad grid or size, or if the
/// fields overlap. Spec: SNOW-23.
inline result<snow_ledger> resample_snow(const snow_field& to, const snow_field& from,
                                         const snow_rules& rules) noexcept {
    if (const status checked = detail::check_field(to, rules); !checked) return checked;
    if (const status checked = detail::check_field(from, rules); !checked) return checked;
    if (detail::overlap(to.texels, from.texels) || detail::overlap(to.support, from.support))
        return status{errc::invalid_option, "the fields overlap; copy the old one out first"};

    const auto new_scale = detail::snow_scale(to.grid), old_scale = detail::snow_scale(from.grid);
    const int size = static_cast<int>(to.grid.size), count = (std::max)(1 << new_scale >> old_scale, 1);
    const int rise = detail::origin_height(to.grid) - detail::origin_height(from.grid);
    const auto source = [&](int i) {
        return ((i - size / 2) * (1 << new_scale) >> old_scale) + static_cast<int>(from.grid.size / 2);
    };
    for (int j = 0; j < size; ++j) {
        for (int i = 0; i < size; ++i) {
            detail::snow_slot top, under;
            if (detail::on_grid(from.grid, source(i), source(j))) {
                top = detail::merge_snow_slots(from, source(i), source(j), count, false, rise, rules);
                under = detail::merge_snow_slots(from, source(i), source(j), count, true, rise, rules);
            }
            const std::size_t at = detail::texel_index(to.grid, i, j);
            to.texels[at] = {top.height, top.depth, under.height, under.depth};
            to.support[at] = {.cap = top.cap, .tag = top.tag, .under_tag = under.tag};
        }
    }
    return snow_ledger{.rebased = snow_volume(from.grid, from.texels) - snow_volume(to.grid, to.texels)};
}

}  // namespace rigcoat::inline v1
