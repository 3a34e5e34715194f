#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

// The integer geometry of WELD-6, WELD-24 and WELD-25.
namespace rigcoat::conformance::weld_oracle {

using wide = std::int64_t;

struct triple : std::array<wide, 3> {
    template <class Make>
    static triple of(Make make) {
        return {{make(0U), make(1U), make(2U)}};
    }

    template <class Numbers>
    static triple from(const Numbers& numbers) {
        return {{numbers[0], numbers[1], numbers[2]}};
    }
};

inline constexpr wide reach = 1 << 14, too_large = 1 << 22, unit_dot = 1 << 28;

inline triple operator+(const triple& a, const triple& b) {
    return triple::of([&](std::size_t k) { return a[k] + b[k]; });
}

inline triple operator-(const triple& a, const triple& b) {
    return triple::of([&](std::size_t k) { return a[k] - b[k]; });
}

inline triple operator*(wide factor, const triple& v) {
    return triple::of([&](std::size_t k) { return factor * v[k]; });
}

/// Rounds down.
inline triple operator/(const triple& v, wide divisor) {
    return triple::of([&](std::size_t k) { return v[k] / divisor - (v[k] % divisor < 0 ? 1 : 0); });
}

inline wide dot(const triple& a, const triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline triple cross(const triple& a, const triple& b) {
    return triple::of(
        [&](std::size_t k) { return a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]; });
}

/// For values below 2⁵², where a float64 root rounds down to the integer one.
inline wide root(wide square) {
    return static_cast<wide>(std::sqrt(static_cast<double>(square)));
}

inline triple unit(const triple& v) {
    if (v == triple{}) return v;
    triple m = triple::of([&](std::size_t k) { return std::abs(v[k]); });
    while (std::ranges::max(m) >= 1 << 20) m = m / 2;
    while (std::ranges::max(m) < 1 << 19) m = 2 * m;
    const wide length = root(dot(m, m));
    return triple::of(
        [&](std::size_t k) { return (16384 * m[k] + length / 2) / length * (v[k] < 0 ? -1 : 1); });
}

/// The t of an edge from a to b whose third is c.
inline triple outward_of(const triple& a, const triple& b, const triple& c) {
    return unit(cross(b - a, unit(cross(b - a, c - a))));
}

inline triple normal_of(const triple& a, const triple& b, const triple& c) {
    return unit(cross(b - a, c - a));
}

inline wide squared(const triple& p, const triple& q) {
    const triple gap =
        triple::of([&](std::size_t k) { return std::min<wide>(std::abs(p[k] - q[k]), 1 << 24); });
    return dot(gap, gap);
}

inline wide along(const triple& v, const triple& direction) {
    return dot(v, direction) >> 14;
}

struct bounds {
    triple low, high;

    explicit bounds(const triple& first) : low(first), high(first) {}

    bounds& add(const triple& p) {
        low = triple::of([&](std::size_t k) { return std::min(low[k], p[k]); });
        high = triple::of([&](std::size_t k) { return std::max(high[k], p[k]); });
        return *this;
    }

    [[nodiscard]] wide extent() const { return std::ranges::max(high - low); }

    /// Along the axis where it is greatest.
    [[nodiscard]] wide apart_from(const bounds& other) const {
        return std::max(std::ranges::max(low - other.high), std::ranges::max(other.low - high));
    }
};

using corner_triples = std::array<triple, 3>;

inline triple place_with(const triple& shares, const corner_triples& at) {
    return (shares[0] * at[0] + shares[1] * at[1] + shares[2] * at[2] + triple{{32768, 32768, 32768}}) /
           65536;
}

/// The shares of the foot on the edge from corner k to the next.
inline triple foot_on_edge(const triple& p, const corner_triples& at, std::size_t k) {
    const triple e = at[(k + 1) % 3] - at[k];
    const wide x = dot(p - at[k], e);
    triple shares{};
    shares[(k + 1) % 3] = x <= 0 ? 0 : x >= dot(e, e) ? 65536 : 65536 * x / dot(e, e);
    shares[k] = 65536 - shares[(k + 1) % 3];
    return shares;
}

inline triple foot_on_triangle(const triple& p, const corner_triples& at) {
    const triple normal = normal_of(at[0], at[1], at[2]);
    const triple w = triple::of(
        [&](std::size_t k) { return along(cross(at[(k + 1) % 3] - p, at[(k + 2) % 3] - p), normal); });
    if (const wide sum = w[0] + w[1] + w[2]; std::ranges::min(w) >= 0 && sum > 0) {
        const wide second = 65536 * w[1] / sum, third = 65536 * w[2] / sum;
        return {{65536 - second - third, second, third}};
    }
    return std::ranges::min({foot_on_edge(p, at, 0), foot_on_edge(p, at, 1), foot_on_edge(p, at, 2)}, {},
                            [&](const triple& shares) { return squared(p, place_with(shares, at)); });
}

}  // namespace rigcoat::conformance::weld_oracle
