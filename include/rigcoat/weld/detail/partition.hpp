#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../core/detail/number_table.hpp"

namespace rigcoat::inline v1::detail {

/// Disjoint sets of the numbers below a count, each named by its lowest.
class weld_partition {
public:
    explicit weld_partition(std::size_t count) : parent_(count) {
        for (std::uint32_t i = 0; i < count; ++i) parent_[i] = i;
    }

    [[nodiscard]] std::uint32_t lowest(std::uint32_t i) noexcept {
        while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
        return i;
    }

    void unite(std::uint32_t a, std::uint32_t b) noexcept {
        a = lowest(a);
        b = lowest(b);
        (a < b ? parent_[b] : parent_[a]) = a < b ? a : b;
    }

    /// The sets of `items`, whose places are the numbers, in the order of their lowest.
    template <class Item>
    [[nodiscard]] std::vector<std::vector<Item>> split(const std::vector<Item>& items) {
        std::vector<std::vector<Item>> sets;
        std::vector<std::size_t> set_of(items.size());
        for (std::uint32_t i = 0; i < items.size(); ++i) {
            if (lowest(i) == i) {
                set_of[i] = sets.size();
                sets.emplace_back();
            }
            sets[set_of[lowest(i)]].push_back(items[i]);
        }
        return sets;
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace rigcoat::inline v1::detail
