#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "operations/choices.hpp"
#include "operations/operation.hpp"

// A sweep is a list of generated cases whose numbers gather where mistakes show: at thresholds, at ties and
// in the high bits of a field.
namespace rigcoat::conformance::sweeps {

using case_list = std::vector<test_case>;

/// Gathers generated cases that cite the same requirements, and numbers them by name.
class sweep {
public:
    explicit sweep(std::vector<std::string> requirements) : requirements_(std::move(requirements)) {}

    void add(const std::string& name, buffers inputs) {
        cases_.push_back({.name = name + "-" + std::to_string(++counts_[name]),
                          .requirements = requirements_,
                          .inputs = std::move(inputs),
                          .generated = true});
    }

    [[nodiscard]] case_list done() { return std::move(cases_); }

private:
    std::vector<std::string> requirements_;
    std::map<std::string, int> counts_;
    case_list cases_;
};

/// An operation's stored cases, and then its sweep.
inline std::function<case_list()> both(case_list (*stored)(), case_list (*swept)()) {
    return [=] {
        case_list all = stored();
        for (test_case& one : swept()) all.push_back(std::move(one));
        return all;
    };
}

/// A request with one input replaced.
inline buffers replaced(buffers request, const std::string& name, buffer_value value) {
    request.set(name, std::move(value));
    return request;
}

/// Draws numbers at and beside the edges, from a seed for a sweep or from the judge's choices. Take each in a
/// statement of its own, or inside braces.
class edge_source {
public:
    explicit edge_source(std::uint32_t seed) : seeded_(seed) {}
    explicit edge_source(choices& draw) : draw_(&draw) {}

    std::uint32_t next() { return draw_ != nullptr ? draw_->bits() : seeded_.next(); }
    std::uint32_t below(std::uint32_t count) {
        return draw_ != nullptr ? draw_->below(count) : seeded_.below(count);
    }
    int between(int low, int high) {
        return draw_ != nullptr ? draw_->between(low, high) : seeded_.between(low, high);
    }
    float real(double low, double high) {
        return draw_ != nullptr ? draw_->real(low, high) : seeded_.real(low, high);
    }

    /// `most` in a sweep. The judge may choose fewer, down to 1.
    std::uint32_t size(std::uint32_t most) { return draw_ != nullptr ? 1 + draw_->below(most) : most; }
    /// Calls `turn(k)` that many times, in such a way that the judge can drop a turn.
    void repeat(std::size_t most, const std::function<void(int)>& turn) {
        int k = 0;
        if (draw_ != nullptr) draw_->repeat(1, most, [&] { turn(k++); });
        while (draw_ == nullptr && std::cmp_less(k, most)) turn(k++);
    }

    bool one_in(std::uint32_t count) { return below(count) + 1 == count; }
    std::uint32_t flag(std::uint32_t count) { return one_in(count) ? 1 : 0; }
    int sign() { return one_in(2) ? -1 : 1; }

    template <class T>
    T among(const std::vector<T>& choices) {
        return choices[below(static_cast<std::uint32_t>(choices.size()))];
    }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(static_cast<std::uint32_t>(choices.size()))];
    }

    /// A threshold, or the integer on either side of it.
    int beside(int threshold) { return threshold + between(-1, 1); }

    /// A number of any length up to `bits`: often all ones, one bit, or one bit and a few low ones.
    std::uint32_t wide(std::uint32_t bits = 32) {
        const std::uint32_t top = 1U << (one_in(4) ? bits - 1 : below(bits));
        return one_of({top | (next() & (top - 1)), top | (next() & (top - 1)), top | (next() & (top - 1)),
                       top - 1, top | (top - 1), top, top | below(std::min(top, 4U))});
    }
    std::uint16_t wide16() { return static_cast<std::uint16_t>(wide(16)); }

    /// From 0 to `most`, of any length.
    int up_to(int most) {
        const auto limit = static_cast<std::uint32_t>(most);
        return static_cast<int>(std::min(wide(static_cast<std::uint32_t>(std::bit_width(limit | 1))), limit));
    }
    /// The same with either sign.
    int within(int most) {
        const int size = up_to(most);
        return size * sign();
    }

    /// A number below `count`, or one that a narrower field of `bits` would take for it.
    std::uint32_t alias(std::uint32_t count, int bits) {
        const std::uint32_t low = below(count);
        return one_in(4) ? low | 1U << between(4, bits - 1) : low;
    }

    /// Either sign and every bit of the fraction, from 2^least up to 2^(greatest + 1).
    float scaled(int least, int greatest) {
        const auto exponent = static_cast<std::uint32_t>(127 + between(least, greatest));
        return std::bit_cast<float>(exponent << 23 | (next() & 0x807FFFFFU));
    }

    /// Infinities and NaNs of both signs.
    float not_finite() {
        return std::bit_cast<float>(one_of({0x7F800000U, 0xFF800000U, 0x7FC00000U, 0xFFC00001U}));
    }

    /// A limit or the float before it, with either sign; or no number at all.
    float at_limit(float limit) {
        const float size = one_of({limit, step(limit, -1), step(limit, -1), not_finite()});
        return one_in(2) ? -size : size;
    }

    /// A float x with cut(x, bits) = units, often the first or the last such.
    float cut_to(int units, int bits) {
        const float away = units < 0 || (units == 0 && one_in(2)) ? -1.0F : 1.0F;
        const auto first = static_cast<float>(std::abs(units));
        const float last = std::max(step(first + 1, -1), first);
        return away * std::ldexp(one_of({first, last, real(first, last)}), -bits);
    }

    /// A float x with fixed(x, bits) = units, often a tie or the float before one.
    float rounds_to(int units, int bits) {
        const auto size = static_cast<float>(std::abs(units));
        if (size >= 0x1p22F) return std::ldexp(static_cast<float>(units), -bits);
        const float away = units < 0 || (units == 0 && one_in(2)) ? -1.0F : 1.0F;
        const float first = std::max(size - 0.5F, 0.0F), last = step(size + 0.5F, -1);
        return away * std::ldexp(one_of({size, first, last, real(first, last)}), -bits);
    }

    /// The float that is `count` further from zero.
    static float step(float x, int count) { return std::bit_cast<float>(std::bit_cast<int>(x) + count); }

private:
    generator seeded_{0};
    choices* draw_ = nullptr;
};

/// Makes one kind of request for a sweep, where n counts them, and for `conform --random`, where it is any.
using request_maker = buffers(edge_source& random, std::uint32_t n);

inline std::function<buffers(choices&)> drawn(request_maker* make) {
    return [make](choices& draw) {
        edge_source random(draw);
        return make(random, draw.below(1848));
    };
}

/// A well-conditioned affine transform (CONV-4) with entries of about 2^exponent, which may mirror.
inline std::array<float, 12> any_placement(edge_source& random, int exponent, int distance_exponent) {
    std::array<float, 12> rows{};
    const std::uint32_t turn = random.below(3);
    for (std::uint32_t k = 0; k < 12; ++k) {
        const int size = k % 4 == 3 ? distance_exponent : exponent;
        rows[k] = k % 4 == (k / 4 + turn) % 3 ? random.scaled(size, size) : random.scaled(size - 5, size - 3);
    }
    return rows;
}

/// A transform that only scales, alike along each axis.
inline std::array<float, 12> scaled_by(float scale) {
    return {scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0};
}

/// Transforms that a shortcut would take for the identity or for a rotation. Each eight are stretched,
/// sheared, turned or shifted by one small amount, and the amounts fall.
inline std::vector<std::array<float, 12>> nearly_plain_placements() {
    constexpr std::array<float, 12> rotation{0.36F, 0.48F, -0.8F, 0,     -0.8F, 0.6F,
                                             0,     0,     0.48F, 0.64F, 0.6F,  0};
    std::vector<std::array<float, 12>> all;
    for (const float by : {1e-2F, 2e-3F, 4e-4F, 6e-5F, 1e-5F}) {
        for (std::uint32_t n = 0; n < 8; ++n) {
            std::array<float, 12> rows = n < 4 ? scaled_by(1) : rotation;
            for (std::size_t r = 0; r < 12; r += 4) {
                const float x = by * rows[r], y = by * rows[r + 1];
                rows[r] += std::array{x, 0.0F, -y, 0.0F}.at(n % 4);
                rows[r + 1] += std::array{-y, x, x, 0.0F}.at(n % 4);
                rows[r + 3] = n % 4 == 3 ? by : 0;
            }
            all.push_back(rows);
        }
    }
    return all;
}

/// Frames at times that fewer than 64 unsigned bits would get wrong. They pause for each power of two ticks
/// from 2^16 and a few more, and then cross 2^63 microseconds both ways.
template <class Frame>
std::vector<Frame> over_long_times(Frame frame) {
    constexpr std::uint64_t tick = 62500, middle = std::uint64_t{1} << 63;
    std::vector<std::uint64_t> times{0};
    for (int bit = 16; bit < 46; ++bit) times.push_back(times.back() + (tick << bit) + 3 * tick);
    times.insert(times.end(), {middle - tick, middle + tick, middle - tick, middle});
    std::vector<Frame> frames;
    for (const std::uint64_t time : times) {
        frame.time_low = static_cast<std::uint32_t>(time);
        frame.time_high = static_cast<std::uint32_t>(time >> 32);
        frames.push_back(frame);
    }
    return frames;
}

/// An array with one element replaced.
template <class Array>
Array changed(Array all, std::size_t place, typename Array::value_type value) {
    all.at(place) = value;
    return all;
}

}  // namespace rigcoat::conformance::sweeps
