#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "../../core/version.hpp"

// The standard's versions of these are constexpr, so a compiler instantiates them wherever it sees a call,
// even inside a template that is never used. Behind these they cost nothing until they are needed.
namespace rigcoat::inline v1::detail {

template <class T>
void append_all(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

template <class T>
void sort_from(std::vector<T>& all, std::size_t first) {
    std::sort(all.data() + first, all.data() + all.size());
}

template <class T, class Less>
void sort_from(std::vector<T>& all, std::size_t first, Less less) {
    std::sort(all.data() + first, all.data() + all.size(), less);
}

template <class T>
std::span<const T> view_of(const std::vector<T>& all) noexcept {
    return all;
}

}  // namespace rigcoat::inline v1::detail
