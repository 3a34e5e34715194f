#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "../../core/detail/number_table.hpp"

namespace rigcoat::inline v1::detail {

/// Numbers distinct keys from 0 in the order in which they come. A key is a whole number of words without
/// padding.
template <class Key>
class numbering {
public:
    /// The key's number, or `no_element`.
    [[nodiscard]] std::uint32_t find(const Key& key) const noexcept {
        return keys_.empty() ? no_element : table_.find(hash(key), is(key));
    }

    /// The key's number, which is the next one if the key is new.
    std::uint32_t insert(const Key& key) {
        if (keys_.size() == room_) {
            room_ = room_ == 0 ? 511 : 4 * room_ + 3;
            table_ = {room_, 2};
            for (std::uint32_t i = 0; i < keys_.size(); ++i) table_.slot(hash(keys_[i]), is(keys_[i])) = i;
        }
        std::uint32_t& number = table_.slot(hash(key), is(key));
        if (number == no_element) {
            number = static_cast<std::uint32_t>(keys_.size());
            keys_.push_back(key);
        }
        return number;
    }

    [[nodiscard]] std::span<const Key> keys() const noexcept { return {keys_.data(), keys_.size()}; }

private:
    static std::uint64_t hash(const Key& key) noexcept {
        std::uint64_t sum = 0;
        for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, sizeof(Key) / 4>>(key))
            sum = (sum + word) * hash_factor;
        return sum;
    }

    [[nodiscard]] auto is(const Key& key) const noexcept {
        return
            [this, &key](std::uint32_t number) { return std::memcmp(&keys_[number], &key, sizeof key) == 0; };
    }

    std::vector<Key> keys_;
    std::size_t room_ = 0;
    number_table<> table_{0, 2};
};

}  // namespace rigcoat::inline v1::detail
