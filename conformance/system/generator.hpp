#pragma once

#include <cstdint>

namespace rigcoat::conformance {

/// The source of every generated case: the same numbers on every platform. Take each number in a statement of
/// its own or inside braces, since the order of a call's arguments differs between compilers.
class generator {
public:
    explicit generator(std::uint32_t seed) : state_(seed) {}

    /// A Weyl sequence through a multiply and xor-shift mix.
    std::uint32_t next() {
        state_ += 0x9E3779B9U;
        std::uint32_t x = state_;
        x = (x ^ (x >> 16)) * 0x85EBCA6BU;
        x = (x ^ (x >> 13)) * 0xC2B2AE35U;
        return x ^ (x >> 16);
    }

    /// From 0 to `count` − 1.
    std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>((std::uint64_t{next()} * count) >> 32);
    }

    /// From `low` to `high`, both included.
    int between(int low, int high) {
        return low + static_cast<int>(below(static_cast<std::uint32_t>(high - low + 1)));
    }

    float real(double low, double high) {
        return static_cast<float>(low + (high - low) * (next() * 0x1p-32));
    }

private:
    std::uint32_t state_;
};

}  // namespace rigcoat::conformance
