#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <source_location>
#include <span>
#include <vector>

/// Each target defines this.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace rigcoat::fuzz {

/// Stops the run, which makes the input a finding.
inline void require(bool holds, std::source_location where = std::source_location::current()) {
    if (holds) return;
    std::fprintf(stderr, "%s:%u: a requirement does not hold\n", where.file_name(), where.line());
    std::abort();
}

/// Deals a fuzzer's bytes out as values. Past their end it deals zeros.
class input {
public:
    input(const std::uint8_t* data, std::size_t size) : rest_(data, size) {}

    /// Any bit pattern of a T.
    template <class T>
    T any() {
        T value;
        std::memset(static_cast<void*>(&value), 0, sizeof value);
        const std::size_t count = std::min(sizeof value, rest_.size());
        if (count != 0) std::memcpy(static_cast<void*>(&value), rest_.data(), count);
        rest_ = rest_.subspan(count);
        return value;
    }

    template <class T>
    std::vector<T> many(std::size_t count) {
        std::vector<T> values(count);
        for (T& value : values) value = any<T>();
        return values;
    }

    /// From 0 to `count` − 1.
    std::uint32_t below(std::uint32_t count) {
        return (count <= 256 ? any<std::uint8_t>() : any<std::uint32_t>()) % count;
    }

    [[nodiscard]] std::span<const std::uint8_t> rest() const { return rest_; }

private:
    std::span<const std::uint8_t> rest_;
};

}  // namespace rigcoat::fuzz
