#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../version.hpp"

namespace rigcoat::inline v1::detail {

inline constexpr std::uint32_t no_element = 0xFFFFFFFFU;

/// 2^64 over the golden ratio. A product with it is a hash whose high bits depend on all of the other
/// factor's.
inline constexpr std::uint64_t hash_factor = 0x9E3779B97F4A7C15U;

/// A hash table of element numbers, whose keys stay in the caller's arrays. It stands in for
/// std::unordered_map, which is slower both to run and to compile.
template <class Number = std::uint32_t>
class number_table {
public:
    /// Room for `most` numbers, with the table at most 1/`spread` full.
    number_table(std::size_t most, std::size_t spread)
        : slots_(std::bit_ceil(spread * most + 2), no_element),
          shift_(64 - std::countr_zero(slots_.size())) {}

    /// The slot of the number that `matches`, or else the free one, holding `no_element`, where it belongs.
    template <class Matches>
    Number& slot(std::uint64_t hash, Matches matches) noexcept {
        return slots_[place(hash, matches)];
    }

    /// The number that `matches`, or `no_element`.
    template <class Matches>
    [[nodiscard]] Number find(std::uint64_t hash, Matches matches) const noexcept {
        return slots_[place(hash, matches)];
    }

private:
    template <class Matches>
    [[nodiscard]] std::size_t place(std::uint64_t hash, Matches matches) const noexcept {
        auto at = static_cast<std::size_t>(hash >> shift_);
        while (slots_[at] != no_element && !matches(slots_[at])) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    std::vector<Number> slots_;
    int shift_;
};

}  // namespace rigcoat::inline v1::detail
