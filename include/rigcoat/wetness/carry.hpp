#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "state.hpp"

namespace rigcoat::inline v1 {

/// The three vertices of another LOD from which a vertex takes its weather, nearest first. Each word is a
/// vertex's number, and the last two have their weight in 256ths in the top byte. Spec: WETNESS-14.
struct wetness_source {
    std::array<std::uint32_t, 3> words{};

    friend constexpr bool operator==(const wetness_source&, const wetness_source&) = default;
};
static_assert(sizeof(wetness_source) == 12);

namespace detail {
inline constexpr std::uint32_t source_vertex_mask = 0xFFFFFFU;
}

/// Gives a mesh the weather of the one that it replaces, through a table from `match_wetness`. Fails if the
/// table is for other meshes, or if `to` and `from` overlap. Spec: WETNESS-15.
inline status carry_wetness(std::span<vertex_wetness> to, std::span<const vertex_wetness> from,
                            std::span<const wetness_source> sources) noexcept {
    if (const status s = detail::same_sizes("there must be a source for each vertex", to, sources); !s)
        return s;
    const auto address = [](const vertex_wetness* at) { return reinterpret_cast<std::uintptr_t>(at); };
    if (!to.empty() && address(to.data()) < address(from.data()) + from.size_bytes() &&
        address(from.data()) < address(to.data()) + to.size_bytes())
        return {errc::invalid_option, "the old and the new state overlap; copy the old one out first"};
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (const std::uint32_t word : sources[i].words) {
            if ((word & detail::source_vertex_mask) >= from.size())
                return {errc::index_out_of_range, "a source names a vertex that the old state lacks", i};
        }
    }
    for (std::size_t i = 0; i < to.size(); ++i) {
        const std::array<std::uint32_t, 3>& words = sources[i].words;
        const auto old = [&](std::size_t k) { return from[words[k] & detail::source_vertex_mask].bits; };
        const std::uint32_t w1 = (std::min)(words[1] >> 24, 128U), w2 = (std::min)(words[2] >> 24, 128U);
        const auto blend = [&](int shift) {
            const auto field = [&](std::size_t k) { return old(k) >> shift & detail::full_wetness; };
            return (field(0) * (256 - w1 - w2) + field(1) * w1 + field(2) * w2 + 128) >> 8 << shift;
        };
        to[i].bits = (old(0) & 0xFF000000U) | blend(12) | blend(0);
    }
    return {};
}

}  // namespace rigcoat::inline v1
