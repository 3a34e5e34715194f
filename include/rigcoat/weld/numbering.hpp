#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "rule.hpp"

namespace rigcoat::inline v1::detail {

inline constexpr std::uint32_t no_element = 0xFFFFFFFFU;

/// Mixes a grid position and one more word, so that the high bits depend on all of them.
constexpr std::uint64_t hash_position(const weld_position& p, std::uint64_t extra) noexcept {
    const auto word = [](std::int32_t x) { return std::uint64_t{static_cast<std::uint32_t>(x)}; };
    const std::uint64_t sum = word(p[0]) * 0x9E3779B97F4A7C15U + word(p[1]) * 0xC2B2AE3D27D4EB4FU +
                              word(p[2]) * 0x165667B19E3779F9U + extra;
    return (sum ^ (sum >> 29)) * 0xBF58476D1CE4E5B9U;
}

/// A hash table of element numbers. The keys stay in the caller's arrays.
template <class = void>
class number_table {
public:
    /// Room for `most` numbers, with the table at most 1/`spread` full.
    number_table(std::size_t most, std::size_t spread)
        : slots_(std::bit_ceil(spread * most + 2), no_element),
          shift_(64 - std::countr_zero(slots_.size())) {}

    /// The slot of the number that `matches`, or else the free one, holding `no_element`, where it belongs.
    template <class Matches>
    std::uint32_t& find(std::uint64_t hash, Matches matches) noexcept {
        auto at = static_cast<std::size_t>(hash >> shift_);
        while (slots_[at] != no_element && !matches(slots_[at])) at = (at + 1) & (slots_.size() - 1);
        return slots_[at];
    }

private:
    std::vector<std::uint32_t> slots_;
    int shift_;
};

}  // namespace rigcoat::inline v1::detail
