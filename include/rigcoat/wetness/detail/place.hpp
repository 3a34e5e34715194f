#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "../../core/detail/inlining.hpp"
#include "../mesh.hpp"

// A vertex's way to map space. It has no branches, so compilers turn a loop over it into vector code.
namespace rigcoat::inline v1::detail {

/// A vector's three floats, as their bits, which no compiler flag reinterprets.
using vector_bits = std::array<std::uint32_t, 3>;

inline vector_bits bits_at(const strided<const glm::vec3>& stream, std::size_t i) noexcept {
    vector_bits bits;
    std::memcpy(bits.data(), stream.data(i), sizeof bits);
    return bits;
}

/// Three integers, which are zeros unless `usable`, which is all ones or 0.
struct cut_vector {
    std::int32_t x = 0, y = 0, z = 0, usable = 0;
};

/// cut(v, bits), if it is within 2^(`limit` - bits).
RIGCOAT_DETAIL_INLINE cut_vector cut_bits(std::uint32_t x, std::uint32_t y, std::uint32_t z,
                                          std::int32_t bits, std::int32_t limit) noexcept {
    const auto below = [end = (127 + limit - bits) << 23](std::uint32_t word) {
        return -static_cast<std::int32_t>(static_cast<std::int32_t>(word & 0x7FFFFFFFU) < end);
    };
    const std::int32_t usable = below(x) & below(y) & below(z);
    const auto cut = [&](std::uint32_t word) {
        return static_cast<std::int32_t>(float_of(word & static_cast<std::uint32_t>(usable)) *
                                         power_of_two(bits));
    };
    return {cut(x), cut(y), cut(z), usable};
}

template <class Row>
RIGCOAT_DETAIL_INLINE std::int32_t apply_row(const Row& row, const cut_vector& v) noexcept {
    return (row[0] * v.x + row[1] * v.y + row[2] * v.z + 2048) >> 12;
}

/// The same with the row's offset, for 28 bits. The low 12 are taken apart, so that no product overflows.
RIGCOAT_DETAIL_INLINE std::int32_t apply_wide_row(const std::array<std::int32_t, 4>& row,
                                                  const cut_vector& v) noexcept {
    return row[0] * (v.x >> 12) + row[1] * (v.y >> 12) + row[2] * (v.z >> 12) + row[3] +
           apply_row(row, {v.x & 4095, v.y & 4095, v.z & 4095});
}

/// Unlike `std::min` and `std::max`, these take no address, which would keep a loop from becoming vector
/// code.
constexpr std::int32_t least_of(std::int32_t a, std::int32_t b) noexcept {
    return a < b ? a : b;
}
constexpr std::int32_t most_of(std::int32_t a, std::int32_t b) noexcept {
    return a < b ? b : a;
}

/// A position in map space, in 2^-13 m. Spec: WETNESS-4.
RIGCOAT_DETAIL_INLINE cut_vector to_wetness_point(const wetness_transform& t, std::uint32_t x,
                                                  std::uint32_t y, std::uint32_t z) noexcept {
    const cut_vector q = cut_bits(x, y, z, t.fraction_bits, 28);
    const std::int32_t u = apply_wide_row(t.rows[0], q), v = apply_wide_row(t.rows[1], q);
    const std::int32_t h = apply_wide_row(t.rows[2], q);
    const std::int32_t usable =
        q.usable & -static_cast<std::int32_t>((std::abs(u) | std::abs(v) | std::abs(h)) < wetness_reach);
    return {u & usable, v & usable, h & usable, usable};
}

/// A normal in map space, in 4096ths. Spec: WETNESS-4.
RIGCOAT_DETAIL_INLINE cut_vector to_wetness_normal(const wetness_transform& t, std::uint32_t x,
                                                   std::uint32_t y, std::uint32_t z) noexcept {
    const cut_vector n = cut_bits(x, y, z, 12, 13);
    const auto limit = [](std::int32_t value) { return least_of(most_of(value, -4096), 4096); };
    return {limit(apply_row(t.normal_rows[0], n)), limit(apply_row(t.normal_rows[1], n)),
            limit(apply_row(t.normal_rows[2], n)), n.usable};
}

}  // namespace rigcoat::inline v1::detail
