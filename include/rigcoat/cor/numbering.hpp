#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "../core/status.hpp"

namespace rigcoat::inline v1::detail {

/// Numbers distinct keys from 0 in the order in which they come. It stands in for std::unordered_map, which
/// is slower both to run and to compile. A key is a whole number of words without padding.
template <class Key>
class numbering {
public:
    /// The key's number, or `no_index`.
    [[nodiscard]] std::size_t find(const Key& key) const noexcept {
        return slots_.empty() ? no_index : slots_[slot_of(key)];
    }

    /// The key's number, which is the next one if the key is new.
    std::size_t insert(const Key& key) {
        if (2 * keys_.size() >= slots_.size()) {
            slots_.assign(slots_.empty() ? 1024 : 4 * slots_.size(), no_index);
            for (std::size_t i = 0; i < keys_.size(); ++i) slots_[slot_of(keys_[i])] = i;
        }
        std::size_t& number = slots_[slot_of(key)];
        if (number == no_index) {
            number = keys_.size();
            keys_.push_back(key);
        }
        return number;
    }

    [[nodiscard]] std::span<const Key> keys() const noexcept { return keys_; }

private:
    using words = std::array<std::uint32_t, sizeof(Key) / 4>;

    [[nodiscard]] std::size_t slot_of(const Key& key) const noexcept {
        std::uint64_t hash = 0;
        for (const std::uint32_t word : std::bit_cast<words>(key)) hash = (hash + word) * 0x9E3779B97F4A7C15U;
        const std::size_t mask = slots_.size() - 1;
        auto slot = static_cast<std::size_t>(hash >> std::countl_zero(std::uint64_t{mask}));
        while (slots_[slot] != no_index && std::memcmp(&keys_[slots_[slot]], &key, sizeof key) != 0)
            slot = (slot + 1) & mask;
        return slot;
    }

    std::vector<Key> keys_;
    std::vector<std::size_t> slots_;
};

}  // namespace rigcoat::inline v1::detail
