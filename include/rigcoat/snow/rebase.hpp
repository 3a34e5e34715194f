#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "detail/cap.hpp"
#include "field.hpp"
#include "motion.hpp"

namespace rigcoat::inline v1 {

/// A rebase's working memory for one texel. It needs no clearing and keeps nothing, so one thread's serves
/// every map in turn.
struct snow_landing {
    std::uint32_t depth = 0;
    std::uint32_t under_depth = 0;  ///< the greatest `height << 16 | depth` of the covered snow
    std::uint32_t under_tag = 0;    ///< the greatest `height << 16 | tag`
};

/// What snow adds to a texel's memory: its support, and the rebase's landing.
inline constexpr std::size_t snow_bytes_per_texel = sizeof(snow_support) + sizeof(snow_landing);

namespace detail::inline RIGCOAT_DETAIL_TARGET {

/// How far a point moves: along u and v in 256ths of a texel, and up in height units. Spec: SNOW-10.
inline std::array<int, 3> snow_shift(shelter_grid grid, const snow_motion& motion, int i, int j,
                                     std::uint32_t height) noexcept {
    // The sums wrap, which cancels the large terms of a turn far from the origin exactly.
    const std::uint32_t half = grid.texel_width() / 2;
    const std::array point{(2 * static_cast<std::uint32_t>(i) + 1 - grid.size) * half,
                           (2 * static_cast<std::uint32_t>(j) + 1 - grid.size) * half,
                           height - static_cast<std::uint32_t>(origin_height(grid)), 8192U};
    std::array<int, 3> shift{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::uint32_t sum = 0U - point[axis] * 65536;
        for (std::size_t k = 0; k < 4; ++k)
            sum += static_cast<std::uint32_t>(motion.rows[4 * axis + k]) * point[k];
        const bool negative = sum >> 31 != 0;
        const std::uint32_t length = negative ? 0U - sum : sum;
        const auto rounded = static_cast<int>(
            axis == 2 ? (length + 32768) >> 16 : ((length + 256 * half) >> snow_scale(grid)) / 20480);
        shift[axis] = negative ? -rounded : rounded;
    }
    return shift;
}

/// The new surfaces that a rebase lays the old snow on.
struct snow_rebase {
    snow_field field;
    std::span<const std::uint32_t> scratch;
    std::span<const snow_motion> motions;
    std::span<snow_landing> landings;
    std::uint32_t match_height, deepest;

    [[nodiscard]] std::uint32_t object_of(std::uint32_t tag) const noexcept {
        return tag < motions.size() ? motions[tag].object : tag;
    }

    /// Moves the snow of one slot of texel (i, j). Spec: SNOW-10 to SNOW-13.
    void carry(int i, int j, std::uint32_t old_height, std::uint32_t depth,
               std::uint32_t tag) const noexcept {
        if (old_height == 0 || depth == 0) return;
        const shelter_grid grid = field.grid;
        const auto [du, dv, dh] =
            tag < motions.size() ? snow_shift(grid, motions[tag], i, j, old_height) : std::array<int, 3>{};
        const auto height = static_cast<std::uint32_t>(static_cast<int>(old_height) + dh);
        if (height - 1 >= 65535) return;

        const auto whole = [](int shift) { return shift < 0 ? -((128 - shift) >> 8) : (shift + 128) >> 8; };
        const int nearest_i = i + whole(du), nearest_j = j + whole(dv);
        const std::uint32_t nearest = texel_at(grid, scratch, nearest_i, nearest_j);
        const bool covered = nearest >> 16 > height;
        const bool own_cover = object_of(nearest & 0xFFFF) == object_of(tag);
        if ((!covered || own_cover) && share(256 * i + du, 256 * j + dv, height, depth, object_of(tag)))
            return;
        if (!covered) return;
        snow_landing& landing = landings[texel_index(grid, nearest_i, nearest_j)];
        landing.under_depth = (std::max)(landing.under_depth, height << 16 | depth);
        landing.under_tag = (std::max)(landing.under_tag, height << 16 | tag);
    }

    /// Divides snow among the matching texels round a point, if there are any. Spec: SNOW-11, SNOW-12.
    [[nodiscard]] bool share(int x, int y, std::uint32_t height, std::uint32_t depth,
                             std::uint32_t object) const noexcept {
        std::array<std::uint32_t, 4> weights{};
        std::array<std::size_t, 4> targets{};
        std::uint32_t total = 0, heaviest = 0;
        for (std::size_t k = 0; k < 4; ++k) {
            const int i = (x >> 8) + static_cast<int>(k & 1), j = (y >> 8) + static_cast<int>(k >> 1);
            const std::uint32_t word = texel_at(field.grid, scratch, i, j);
            if (!heights_match(word >> 16, height, match_height) || object_of(word & 0xFFFF) != object)
                continue;
            const int area = ((k & 1) != 0 ? x & 255 : 256 - (x & 255)) * (k > 1 ? y & 255 : 256 - (y & 255));
            targets[k] = texel_index(field.grid, i, j);
            weights[k] = (static_cast<std::uint32_t>(area) * field.support[targets[k]].grip + 255) >> 8;
            total += weights[k];
            heaviest = (std::max)(heaviest, weights[k]);
        }
        if (total == 0) return false;

        // Rounding leaves up to 3 units a frame, which is far more than falls, so it must not be dropped.
        std::uint32_t rest = depth, ties = 0;
        for (std::size_t k = 0; k < 4; ++k) {
            if (weights[k] == 0) continue;
            const std::uint32_t amount = depth * weights[k] / total;
            landings[targets[k]].depth += amount;
            rest -= amount;
            if (weights[k] == heaviest) ++ties;
        }
        for (std::size_t k = 0; k < 4; ++k)
            if (weights[k] == heaviest) landings[targets[k]].depth += rest / ties;
        return true;
    }

    /// Works out the new caps, and empties the landings that can be reached.
    void prepare(const snow_rules& rules) const noexcept {
        for (std::size_t first = 0; first < scratch.size(); first += simd::width) {
            if (all_zero<simd::width>(&scratch[first])) continue;
            const simd::i32xn caps = snow_caps(field.grid, scratch, column_of(first), row_of(first), rules);
            for (std::size_t k = 0; k < simd::width; ++k) {
                snow_support& support = field.support[first + k];
                support.cap = static_cast<std::uint16_t>(caps[k]);
                support.grip = snow_grip(support.cap);
                landings[first + k] = {};
            }
        }
    }

    /// Moves all the snow, and returns the sum of its depths.
    [[nodiscard]] std::uint64_t carry_all() const noexcept {
        std::uint64_t sum = 0;
        for (std::size_t first = 0; first < scratch.size(); first += 8) {
            if (all_zero<8>(&field.texels[first])) continue;
            for (std::size_t at = first; at < first + 8; ++at) {
                const shelter_texel old = field.texels[at];
                carry(column_of(at), row_of(at), old.height, old.depth, field.support[at].tag);
                carry(column_of(at), row_of(at), old.under_height, old.under_depth,
                      field.support[at].under_tag);
                sum += std::uint64_t{old.depth} + old.under_depth;
            }
        }
        return sum;
    }

    /// Writes the new field, and returns the sum of its depths. Spec: SNOW-14.
    [[nodiscard]] std::uint64_t settle() const noexcept {
        const auto low = [](std::uint32_t word) { return static_cast<std::uint16_t>(word); };
        std::uint64_t sum = 0;
        for (std::size_t first = 0; first < scratch.size(); first += 8) {
            std::memset(static_cast<void*>(&field.texels[first]), 0, 8 * sizeof(shelter_texel));
            if (all_zero<8>(&scratch[first])) {
                std::memset(static_cast<void*>(&field.support[first]), 0, 8 * sizeof(snow_support));
                continue;
            }
            for (std::size_t at = first; at < first + 8; ++at) {
                if (scratch[at] >> 16 == 0) {
                    field.support[at] = {};
                    continue;
                }
                const snow_landing landed = landings[at];
                field.texels[at] = {low(scratch[at] >> 16), low((std::min)(landed.depth, deepest)),
                                    low(landed.under_depth >> 16), low(landed.under_depth)};
                field.support[at].tag = low(scratch[at]);
                field.support[at].under_tag = low(landed.under_tag);
                sum += std::uint64_t{field.texels[at].depth} + field.texels[at].under_depth;
            }
        }
        return sum;
    }

    [[nodiscard]] int column_of(std::size_t at) const noexcept {
        return static_cast<int>(at & (field.grid.size - 1));
    }
    [[nodiscard]] int row_of(std::size_t at) const noexcept {
        return static_cast<int>(at >> (field.grid.size == 128 ? 7 : 8));
    }
};

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {

/// Puts a field on the surfaces that `raster_shelter` has just drawn into `scratch`. Each texel's snow
/// follows its tag's motion, goes under whatever now covers it, comes out again, or is lost with its surface;
/// none is ever made. `motions` is indexed by tag. A tag beyond it stands still and is an object of its own.
/// Fails, writing nothing, on a bad grid or size; `landings` may be larger than the map. Spec: SNOW-6 to
/// SNOW-14.
inline result<snow_ledger> rebase_snow(const snow_field& field, std::span<snow_landing> landings,
                                       std::span<const std::uint32_t> scratch,
                                       std::span<const snow_motion> motions,
                                       const snow_rules& rules) noexcept {
    if (const status checked = detail::check_field(field, rules); !checked) return checked;
    if (const status checked = detail::check_grid(field.grid, scratch.size()); !checked) return checked;
    if (landings.size() < scratch.size())
        return detail::sizes_differ("there are fewer landings than texels", landings.size(), scratch.size());

    const detail::snow_rebase rebase{
        field, scratch, motions, landings, rules.match_height, (std::min)(2 * rules.max_depth, 65535U)};
    rebase.prepare(rules);
    const std::uint64_t before = rebase.carry_all();
    return detail::as_volumes({.rebased = before - rebase.settle()}, field.grid);
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
