#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "../../core/detail/number_table.hpp"
#include "../group.hpp"
#include "compare.hpp"

namespace rigcoat::inline v1::detail {

/// A proposal to merge the sets of two elements. The least cost goes first, then the least ids.
struct weld_link {
    std::uint64_t cost = 0;
    std::uint32_t first = 0, second = 0;
    std::size_t source = 0;  ///< the caller's own number for it

    friend constexpr bool operator<(const weld_link& a, const weld_link& b) noexcept {
        return a.cost != b.cost     ? a.cost < b.cost
               : a.first != b.first ? a.first < b.first
                                    : a.second < b.second;
    }
};

/// Small sets in which every two elements agree: the points of a seam, and the normals at one. Each set is a
/// chain in ascending order. Spec: WELD-12, WELD-13.
class weld_sets {
public:
    void reset(std::size_t count) {
        nodes_.resize(count);
        for (std::uint32_t i = 0; i < count; ++i) nodes_[i] = {i, no_element, 1};
    }

    /// Merges the sets of `a` and `b`, or says why not.
    template <class Agree>
    weld_verdict merge(std::uint32_t a, std::uint32_t b, Agree agree) {
        a = nodes_[a].lowest;
        b = nodes_[b].lowest;
        if (a == b) return weld_verdict::similar;
        if (size(a) + size(b) > max_weld_group_meshes) return weld_verdict::group_full;
        for (std::uint32_t i = a; i != no_element; i = next(i)) {
            for (std::uint32_t k = b; k != no_element; k = next(k)) {
                if (!agree(i, k)) return weld_verdict::group_conflict;
            }
        }
        splice(a, b);
        return weld_verdict::similar;
    }

    /// Whether `i` is the lowest of a set of two or more.
    [[nodiscard]] bool leads(std::uint32_t i) const noexcept { return nodes_[i].lowest == i && size(i) > 1; }
    [[nodiscard]] std::uint32_t lowest(std::uint32_t i) const noexcept { return nodes_[i].lowest; }
    [[nodiscard]] std::size_t size(std::uint32_t first) const noexcept { return nodes_[first].size; }
    [[nodiscard]] std::uint32_t next(std::uint32_t i) const noexcept { return nodes_[i].next; }

private:
    struct node {
        std::uint32_t lowest = 0, next = 0, size = 0;
    };

    void splice(std::uint32_t a, std::uint32_t b) noexcept {
        const std::uint32_t first = a < b ? a : b;
        nodes_[first].size = nodes_[a].size + nodes_[b].size;
        for (std::uint32_t last = no_element; a != no_element || b != no_element;) {
            std::uint32_t& lesser = a < b ? a : b;
            const std::uint32_t taken = std::exchange(lesser, next(lesser));
            nodes_[taken].lowest = first;
            if (last != no_element) nodes_[last].next = taken;
            last = taken;
        }
    }

    std::vector<node> nodes_;
};

}  // namespace rigcoat::inline v1::detail
