#pragma once

#include "../version.hpp"

namespace rigcoat::inline v1::detail {

/// A member with no default, so that leaving it out does not compile.
template <class T>
class must_be_given {
public:
    must_be_given() = delete;
    constexpr must_be_given(T value) noexcept : value_(value) {}
    constexpr operator T() const noexcept { return value_; }

private:
    T value_;
};

}  // namespace rigcoat::inline v1::detail
