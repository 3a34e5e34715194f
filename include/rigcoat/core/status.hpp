#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "version.hpp"

namespace rigcoat::inline v1 {

/// Why a call failed. The names are also the port protocol's error codes. Spec: CONV-7.
enum class errc : std::uint8_t {
    ok,
    size_mismatch,       ///< buffers that must have related sizes do not
    joint_out_of_range,  ///< a weighted joint is outside the palette or the skeleton map
    index_out_of_range,  ///< an index points outside its buffer
    truncated,           ///< a stream ends inside an element
    not_finite,          ///< NaN or infinity where a number is needed
    out_of_range,        ///< a value is too large for its format
    invalid_option,      ///< an option is outside its range; the message names it
    invalid_data,        ///< stored data breaks a rule of its format
    cancelled,           ///< the caller stopped a long job
};

/// The code as the specification spells it.
[[nodiscard]] constexpr const char* name_of(errc code) noexcept {
    switch (code) {
        case errc::ok:
            return "ok";
        case errc::size_mismatch:
            return "size_mismatch";
        case errc::joint_out_of_range:
            return "joint_out_of_range";
        case errc::index_out_of_range:
            return "index_out_of_range";
        case errc::truncated:
            return "truncated";
        case errc::not_finite:
            return "not_finite";
        case errc::out_of_range:
            return "out_of_range";
        case errc::invalid_option:
            return "invalid_option";
        case errc::invalid_data:
            return "invalid_data";
        case errc::cancelled:
            return "cancelled";
    }
    return "unknown";
}

/// The `index` or `part` of a failure that concerns no single one.
inline constexpr std::size_t no_index = ~std::size_t{0};

/// Success, or what went wrong and where. A call that fails has written nothing. Spec: CONV-7.
struct [[nodiscard]] status {
    errc code = errc::ok;
    const char* message = "";      ///< a string literal that names the cause
    std::size_t index = no_index;  ///< the first offending element, usually a vertex
    std::size_t part = no_index;   ///< the mesh that `index` is in, for calls that take several

    [[nodiscard]] constexpr bool ok() const noexcept { return code == errc::ok; }
    constexpr explicit operator bool() const noexcept { return ok(); }
};

namespace detail {
/// A size mismatch, whose index is the first element that one of the two buffers lacks.
constexpr status sizes_differ(const char* message, std::size_t a, std::size_t b) noexcept {
    return {errc::size_mismatch, message, a < b ? a : b};
}

/// Fails unless every view has the size of the first.
template <class First, class... Others>
constexpr status same_sizes(const char* message, const First& first, const Others&... others) noexcept {
    for (const std::size_t size : {others.size()...}) {
        if (size != first.size()) return sizes_differ(message, size, first.size());
    }
    return {};
}
}  // namespace detail

/// A value, or the status that says why there is none. `T` is default-constructible.
template <class T>
class [[nodiscard]] result {
public:
    constexpr result(T value) noexcept : value_(std::move(value)) {}
    constexpr result(status failure) noexcept : error_(failure) { assert(!failure.ok()); }

    [[nodiscard]] constexpr bool ok() const noexcept { return error_.ok(); }
    constexpr explicit operator bool() const noexcept { return ok(); }
    constexpr status error() const noexcept { return error_; }

    /// The value. Asking a failure for it is a mistake, which asserts.
    [[nodiscard]] constexpr const T& operator*() const& noexcept {
        assert_ok();
        return value_;
    }
    [[nodiscard]] constexpr T& operator*() & noexcept {
        assert_ok();
        return value_;
    }
    [[nodiscard]] constexpr T operator*() && noexcept {
        assert_ok();
        return std::move(value_);
    }
    [[nodiscard]] constexpr const T* operator->() const noexcept {
        assert_ok();
        return &value_;
    }
    [[nodiscard]] constexpr T* operator->() noexcept {
        assert_ok();
        return &value_;
    }

private:
    constexpr void assert_ok() const noexcept { assert(ok() && "this result holds an error(), not a value"); }

    T value_{};
    status error_;
};

}  // namespace rigcoat::inline v1
