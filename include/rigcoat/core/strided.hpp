#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include <glm/vec3.hpp>

#include "version.hpp"

namespace rigcoat::inline v1 {

namespace detail {
/// The bytes of a T that a view touches. glm's aligned mode pads vec3 to 16; engines' buffers do not.
template <class T>
inline constexpr std::size_t stored_size = sizeof(T);
template <>
inline constexpr std::size_t stored_size<glm::vec3> = 3 * sizeof(float);
}  // namespace detail

/// A view of elements that lie a fixed number of bytes apart, such as one attribute of an interleaved
/// vertex buffer. It owns nothing, needs no alignment and never touches the bytes between elements.
///
///     strided<const glm::vec3> a = positions;                                  // a vector, array or span
///     strided<const glm::vec3> b(&vertices[0].normal, count, sizeof(vertex));  // the engine's own type
template <class T>
class strided {
    static constexpr bool read_only = std::is_const_v<T>;
    using byte_type = std::conditional_t<read_only, const std::byte, std::byte>;
    using void_type = std::conditional_t<read_only, const void, void>;

public:
    using value_type = std::remove_const_t<T>;

    constexpr strided() noexcept = default;

    strided(void_type* first, std::size_t count, std::size_t stride_bytes) noexcept
        : data_(static_cast<byte_type*>(first)), size_(count), stride_(stride_bytes) {}

    template <class Range>
        requires std::is_constructible_v<std::span<T>, Range&&>
    strided(Range&& range) noexcept {  // NOLINT(bugprone-forwarding-reference-overload): constrained
        const std::span<T> all(static_cast<Range&&>(range));
        *this = strided(all.data(), all.size(), sizeof(T));
    }

    /// A writable view is also a read-only one.
    template <class Writable>
        requires(read_only && std::is_same_v<Writable, value_type>)
    strided(strided<Writable> other) noexcept : strided(other.data(), other.size(), other.stride()) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] std::size_t stride() const noexcept { return stride_; }

    /// The first byte of element `i`.
    [[nodiscard]] byte_type* data(std::size_t i = 0) const noexcept { return data_ + i * stride_; }

    /// A copy of element `i`. It is const so that `view[i] = x` does not compile: use `set`.
    [[nodiscard]] const value_type operator[](std::size_t i) const noexcept {
        assert(i < size_);
        value_type value{};
        std::memcpy(static_cast<void*>(&value), data(i), detail::stored_size<value_type>);
        return value;
    }

    void set(std::size_t i, const value_type& value) const noexcept
        requires(!read_only)
    {
        assert(i < size_);
        std::memcpy(data(i), &value, detail::stored_size<value_type>);
    }

    /// `count` elements from `first`, for splitting a job. An empty view stays empty, so optional streams
    /// can be split like the others.
    [[nodiscard]] strided subview(std::size_t first, std::size_t count) const noexcept {
        if (empty()) return {};
        assert(first <= size_ && count <= size_ - first);
        return {data(first), count, stride_};
    }

private:
    byte_type* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;
};

}  // namespace rigcoat::inline v1
