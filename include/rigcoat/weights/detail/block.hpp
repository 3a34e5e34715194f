#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../core/detail/inlining.hpp"
#include "masses.hpp"

// The fast path for up to four influences that need no mending. Its loops have a fixed length and no branch,
// so that compilers vectorise them. Floats only scale by powers of two, and guess a quotient that integers
// then correct, so the bytes are those of `quantise` under any flags.
namespace rigcoat::inline v1::detail {

class encoder_block {
public:
    static constexpr std::size_t size = 32;

    /// How many of `total` vertices the block that starts at `first` has.
    static constexpr std::size_t count_from(std::size_t first, std::size_t total) noexcept {
        return total - first < size ? total - first : size;
    }

    explicit encoder_block(skeleton_map map) noexcept {
        for (std::uint32_t joint = 0; joint < max_palette_size && joint < joints_covered(map); ++joint)
            key_of_joint_[joint] = skeleton_joint(map, joint) << 8 | joint;
    }

    /// Takes a vertex whose weighted joints are inside the palette. Slots past `count` are left at zero.
    template <class Joint, class Weight>
    RIGCOAT_DETAIL_INLINE void take(std::size_t i, const influences<Joint, Weight>& in, std::size_t vertex,
                                    std::size_t count) noexcept {
        constexpr bool floats = std::is_same_v<Weight, float>;
        const auto slot = [&](std::size_t n) RIGCOAT_DETAIL_LAMBDA {
            if (n >= count) return;
            keys_[n][i] = key_of_joint_[nth(in.joints, vertex, n) & 0xFFU];
            if constexpr (!floats) masses_[n][i] = stored_weight(in.weights, vertex, n);
        };
        if constexpr (floats)
            std::memcpy(float_bits_[i].data(), in.weights.data(vertex), count * sizeof(float));
        slot(0);
        slot(1);
        slot(2);
        slot(3);
    }

    /// The same for masses of at most 2^24.
    void take(std::size_t i, const std::array<influence, 4>& masses) noexcept {
        for (std::size_t n = 0; n < 4; ++n) {
            keys_[n][i] = key_of_joint_[masses[n].joint & 0xFFU];
            masses_[n][i] = masses[n].mass;
        }
    }

    /// Gives the floats their masses. A vertex with an invalid float, or with none from 2^-103
    /// up, gets no mass at all. Spec: WEIGHTS-4.
    void read_floats() noexcept {
        for (std::size_t i = 0; i < size; ++i) {
            const std::uint32_t a = float_bits_[i][0], b = float_bits_[i][1], c = float_bits_[i][2],
                                d = float_bits_[i][3];
            constexpr std::uint32_t step = 1U << 23;
            const std::uint32_t valid =
                ((a | b | c | d | (a + step) | (b + step) | (c + step) | (d + step)) >> 31) - 1;
            const float w = float_of(a & valid), x = float_of(b & valid), y = float_of(c & valid),
                        z = float_of(d & valid);
            const auto exponent = std::bit_cast<std::int32_t>(most(most(w, x), most(y, z))) & 0x7F800000;
            const float scale = float_of((277 * step - word(exponent)) & mask(exponent >= 24 << 23));
            masses_[0][i] = whole(w * scale);
            masses_[1][i] = whole(x * scale);
            masses_[2][i] = whole(y * scale);
            masses_[3][i] = whole(z * scale);
        }
    }

    /// Spec: WEIGHTS-6 to WEIGHTS-8.
    void quantise() noexcept {
        for (std::size_t i = 0; i < size; ++i) {
            const std::uint32_t sum = masses_[0][i] + masses_[1][i] + masses_[2][i] + masses_[3][i];
            const std::uint32_t total = sum - mask(sum == 0);
            const float scale = 65535.0F / static_cast<float>(number(total));
            share a = share_of(0, i, total, scale), b = share_of(1, i, total, scale),
                  c = share_of(2, i, total, scale), d = share_of(3, i, total, scale);
            special_[i] = mask(sum == 0) | compare(a, b) | compare(a, c) | compare(a, d) | compare(b, c) |
                          compare(b, d) | compare(c, d);

            const std::uint32_t left = weight_total - a.q - b.q - c.q - d.q;
            float w = ranked(a, left), x = ranked(b, left), y = ranked(c, left), z = ranked(d, left);
            order(w, x);
            order(y, z);
            order(w, y);
            order(x, z);
            order(x, y);
            const auto first = std::bit_cast<std::uint32_t>(w), second = std::bit_cast<std::uint32_t>(x),
                       third = std::bit_cast<std::uint32_t>(y), fourth = std::bit_cast<std::uint32_t>(z);
            joints_[i] = (first & 0xFFU) | joint_of(second, first) << 8 | joint_of(third, first) << 16 |
                         joint_of(fourth, first) << 24;
            first_two_[i] = (first >> 10 & 0xFFFFU) | (second >> 10) << 16;
            third_[i] = third >> 10;
        }
    }

    /// Whether the vertex must go through the plain function instead.
    [[nodiscard]] bool special(std::size_t i) const noexcept { return special_[i] != 0; }

    void put(std::size_t i, void* to) const noexcept {
        auto* const record = static_cast<std::byte*>(to);
        std::memcpy(record, &joints_[i], 4);
        std::memcpy(record + 4, &first_two_[i], 4);
        std::memcpy(record + 8, &third_[i], 2);
    }

private:
    using lanes = std::array<std::uint32_t, size>;

    struct share {
        std::uint32_t key, q, remainder;
        std::uint32_t ahead;  ///< how many slots have a better claim to a spare unit
        std::uint32_t later;  ///< how many have a greater key
    };

    /// Sets a rank's exponent field, so that ranks order alike as floats, for which SSE2 has min and max.
    static constexpr std::uint32_t as_float = 1U << 30;

    static constexpr std::uint32_t mask(bool set) noexcept { return 0U - static_cast<std::uint32_t>(set); }
    static constexpr std::uint32_t word(std::int32_t x) noexcept { return static_cast<std::uint32_t>(x); }
    static constexpr std::int32_t number(std::uint32_t x) noexcept { return static_cast<std::int32_t>(x); }
    static constexpr std::uint32_t whole(float x) noexcept { return word(static_cast<std::int32_t>(x)); }
    static constexpr float most(float a, float b) noexcept { return a > b ? a : b; }

    RIGCOAT_DETAIL_INLINE share share_of(std::size_t n, std::size_t i, std::uint32_t total,
                                         float scale) const noexcept {
        const std::uint32_t mass = masses_[n][i];
        const std::uint32_t guess = whole(static_cast<float>(number(mass)) * scale - 0.5F);  // or one too few
        const std::uint32_t remainder = mass * weight_total - guess * total;
        const std::uint32_t enough = mask(number(remainder) < number(total));
        // A slot without mass gets a key of its own, which can be no duplicate.
        const std::uint32_t key = keys_[n][i] | (mask(mass == 0) & static_cast<std::uint32_t>(n + 1) << 24);
        const auto after = static_cast<std::uint32_t>(3 - n);
        return {key, guess + 1 + enough, remainder - (total & ~enough), after, 3 - after};
    }

    /// The counts start as if every later slot won. Gives a mask that is set if the two have one joint.
    RIGCOAT_DETAIL_INLINE static std::uint32_t compare(share& a, share& b) noexcept {
        const std::uint32_t lower = mask(number(a.key) < number(b.key));
        const std::uint32_t wins = mask(number(a.remainder - lower) > number(b.remainder));
        a.ahead += wins;
        b.ahead -= wins;
        a.later -= lower;
        b.later += lower;
        return mask(a.key == b.key);
    }

    /// The final weight, the key's order and the joint, in one number.
    RIGCOAT_DETAIL_INLINE static float ranked(const share& s, std::uint32_t left) noexcept {
        const std::uint32_t q = s.q - mask(number(s.ahead) < number(left));
        return float_of(as_float | q << 10 | s.later << 8 | (s.key & 0xFFU));
    }

    RIGCOAT_DETAIL_INLINE static void order(float& a, float& b) noexcept {
        const float least = a < b ? a : b;
        a = most(a, b);
        b = least;
    }

    RIGCOAT_DETAIL_INLINE static std::uint32_t joint_of(std::uint32_t rank, std::uint32_t first) noexcept {
        return (number(rank) < number(as_float | 1U << 10) ? first : rank) & 0xFFU;
    }

    std::array<std::uint32_t, max_palette_size> key_of_joint_{};  ///< in 24 bits
    std::array<std::array<std::uint32_t, 4>, size> float_bits_{};
    std::array<lanes, 4> keys_{}, masses_{};
    lanes joints_{}, first_two_{}, third_{}, special_{};
};

/// Encodes up to four influences a vertex, whose weighted joints are inside the palette.
template <class Joint, class Weight>
weight_repairs encode_blocks(strided<packed_weights> out, const influences<Joint, Weight> in,
                             skeleton_map map) noexcept {
    weight_repairs counts;
    encoder_block block(map);
    for (std::size_t first = 0; first < out.size(); first += encoder_block::size) {
        const std::size_t count = encoder_block::count_from(first, out.size());
        if (in.per_vertex == 4) {
            for (std::size_t i = 0; i < count; ++i) block.take(i, in, first + i, 4);
        } else {
            for (std::size_t i = 0; i < count; ++i) block.take(i, in, first + i, in.per_vertex);
        }
        if constexpr (std::is_same_v<Weight, float>) block.read_floats();
        block.quantise();
        for (std::size_t i = 0; i < count; ++i) {
            if (block.special(i)) {
                out.set(first + i, encode_vertex(in, first + i, map, counts));
            } else {
                block.put(i, out.data(first + i));
            }
        }
    }
    return counts;
}

/// A vertex in one of Second Life's forms, read.
struct four_masses {
    std::array<influence, 4> masses{};
    std::uint32_t repairs = 0;
};

/// Encodes the `four_masses` that `read(vertex)` gives, once for each vertex and in order. What is written is
/// `settle(record, those)`.
template <class Read, class Settle>
weight_repairs encode_masses(strided<packed_weights> out, skeleton_map map, Read read,
                             Settle settle) noexcept {
    weight_repairs counts;
    encoder_block block(map);
    std::array<decltype(read(0U)), encoder_block::size> taken;
    for (std::size_t first = 0; first < out.size(); first += encoder_block::size) {
        const std::size_t count = encoder_block::count_from(first, out.size());
        for (std::size_t i = 0; i < count; ++i) block.take(i, (taken[i] = read(first + i)).masses);
        block.quantise();
        for (std::size_t i = 0; i < count; ++i) {
            packed_weights record;
            block.put(i, &record);
            if (block.special(i)) record = quantise(taken[i].masses, map, taken[i].repairs);
            out.set(first + i, settle(record, taken[i]));
            count_repairs(counts, taken[i].repairs);
        }
    }
    return counts;
}

template <class Read>
weight_repairs encode_masses(strided<packed_weights> out, skeleton_map map, Read read) noexcept {
    return encode_masses(out, map, read,
                         [](const packed_weights& record, const four_masses&) { return record; });
}

}  // namespace rigcoat::inline v1::detail
