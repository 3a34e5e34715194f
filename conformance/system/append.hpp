#pragma once

#include <vector>

namespace rigcoat::conformance {

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

}  // namespace rigcoat::conformance
