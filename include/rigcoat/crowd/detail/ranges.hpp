#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "../../core/version.hpp"

namespace rigcoat::inline v1::detail {

/// Some elements of a shared buffer. An empty range has no place.
struct crowd_range {
    std::uint32_t first = 0, count = 0;
};

/// Shares out a buffer that grows at its end. A range takes the first gap that holds it.
class crowd_ranges {
public:
    [[nodiscard]] std::uint64_t end() const noexcept { return end_; }
    [[nodiscard]] std::uint64_t used() const noexcept { return used_; }

    [[nodiscard]] crowd_range take(std::uint32_t count) noexcept {
        if (count == 0) return {};
        used_ += count;
        const auto gap = std::find_if(gaps_.begin(), gaps_.end(),
                                      [count](const crowd_range& each) { return each.count >= count; });
        if (gap == gaps_.end()) return {static_cast<std::uint32_t>(std::exchange(end_, end_ + count)), count};
        const crowd_range taken{gap->first, count};
        *gap = {gap->first + count, gap->count - count};
        if (gap->count == 0) gaps_.erase(gap);
        return taken;
    }

    /// Empties the range.
    void release(crowd_range& range) {
        crowd_range freed = std::exchange(range, {});
        if (freed.count == 0) return;
        used_ -= freed.count;
        auto after = std::find_if(gaps_.begin(), gaps_.end(),
                                  [&](const crowd_range& each) { return each.first > freed.first; });
        if (after != gaps_.end() && after->first == freed.first + freed.count) {
            freed.count += after->count;
            after = gaps_.erase(after);
        }
        if (after != gaps_.begin() && after[-1].first + after[-1].count == freed.first) {
            freed = {after[-1].first, after[-1].count + freed.count};
            after = gaps_.erase(after - 1);
        }
        if (freed.first + freed.count == end_) {
            end_ = freed.first;
        } else {
            gaps_.insert(after, freed);
        }
    }

private:
    std::vector<crowd_range> gaps_;  ///< ascending, and apart
    std::uint64_t end_ = 0, used_ = 0;
};

}  // namespace rigcoat::inline v1::detail
