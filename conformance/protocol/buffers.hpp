#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <rigcoat/core/strided.hpp>

namespace rigcoat::conformance {

using bytes = std::vector<std::uint8_t>;

/// Bytes and nothing more. Under GLM_FORCE_CTOR_INIT glm's types are that, but not trivially copyable.
template <class T>
concept plain_data = std::is_trivially_copyable_v<T> || requires(T vector) { T::length(), vector.x; };

/// The stored form of some elements. A glm::vec3 is 12 bytes in every glm layout.
template <class T>
bytes to_bytes(const std::vector<T>& elements) {
    static_assert(plain_data<T>);
    constexpr std::size_t size = detail::stored_size<T>;
    bytes out(elements.size() * size);
    for (std::size_t i = 0; i < elements.size(); ++i) std::memcpy(&out[i * size], &elements[i], size);
    return out;
}

/// Throws if the bytes end inside an element.
template <class T>
std::vector<T> from_bytes(std::span<const std::uint8_t> data) {
    constexpr std::size_t size = detail::stored_size<T>;
    if (data.size() % size != 0) throw std::runtime_error("a buffer ends inside an element");
    std::vector<T> out(data.size() / size);
    for (std::size_t i = 0; i < out.size(); ++i)
        std::memcpy(static_cast<void*>(&out[i]), &data[i * size], size);
    return out;
}

/// The bytes of a vector or of one value, so that buffers can be written as `{{"name", value}, ...}`.
struct buffer_value {
    bytes data;

    template <class T>
    buffer_value(const std::vector<T>& elements) : data(to_bytes(elements)) {}
    template <class T>
        requires(plain_data<T> && !std::is_pointer_v<T>)
    buffer_value(const T& one) : data(to_bytes(std::vector<T>{one})) {}
};

/// The named little-endian buffers of a request or a reply.
class buffers {
public:
    buffers() = default;
    buffers(std::initializer_list<std::pair<std::string, buffer_value>> entries);

    void set(const std::string& name, buffer_value value);
    [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }

    /// Throws if there is no such buffer.
    [[nodiscard]] const bytes& raw(const std::string& name) const;

    template <class T>
    [[nodiscard]] std::vector<T> get(const std::string& name) const {
        return from_bytes<T>(raw(name));
    }

    /// A buffer that holds exactly one value.
    template <class T>
    [[nodiscard]] T one(const std::string& name) const {
        const auto all = get<T>(name);
        if (all.size() != 1) throw std::runtime_error("buffer " + name + " must hold one value");
        return all[0];
    }

    [[nodiscard]] auto begin() const { return entries_.begin(); }
    [[nodiscard]] auto end() const { return entries_.end(); }
    friend bool operator==(const buffers&, const buffers&) = default;

private:
    std::map<std::string, bytes> entries_;
};

}  // namespace rigcoat::conformance
