#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "../../shelter/query.hpp"
#include "../clock.hpp"
#include "../state.hpp"
#include "place.hpp"

namespace rigcoat::inline v1::detail {

/// A step whose values are inside their limits. Spec: WETNESS-8.
constexpr wetness_step limited(wetness_step step) noexcept {
    step.ticks = (std::min)(step.ticks, max_wetness_ticks);
    step.phase &= 255;
    step.guessed = step.sample != 0 ? (std::min)(step.guessed, full_wetness) : 0;
    step.rain = (std::min)(step.rain, 256U);
    for (std::uint32_t* rate :
         {&step.wetting, &step.level_drying, &step.steep_drying, &step.fall, &step.melt, &step.under_melt})
        *rate = (std::min)(*rate, max_wetness_rate);
    return step;
}

/// Moves a value towards a limit, by `rise` from below and by `fall` from above.
constexpr std::int32_t approach(std::int32_t value, std::uint32_t limit, std::int32_t rise,
                                std::int32_t fall) noexcept {
    return most_of(least_of(value + rise, least_of(static_cast<std::int32_t>(limit), full_wetness)),
                   value - fall);
}

/// A word after a `limited` step's ticks, for a normal that faces the rain by `facing` and is `level`, both
/// from 0 to 4096. Spec: WETNESS-10 to WETNESS-12.
RIGCOAT_DETAIL_INLINE std::uint32_t weather_vertex(std::uint32_t word, std::uint32_t facing,
                                                   std::uint32_t level, const wetness_step& step) noexcept {
    const auto amount = [&step](std::uint32_t rate) {
        return static_cast<std::int32_t>(wetness_amount(rate, step.phase, step.ticks));
    };
    const auto field = [word](int shift, std::uint32_t mask) {
        return static_cast<std::int32_t>(word >> shift & mask);
    };
    const auto cover = static_cast<std::uint32_t>(least_of(field(24, 63), full_wetness_cover));
    const std::uint32_t open = full_wetness_cover - cover, exposure = open * facing >> 5;
    const auto guessed = static_cast<std::int32_t>(step.guessed);
    const std::int32_t water = approach(field(0, full_wetness), 1024 * open, 0, guessed);
    const std::int32_t dust = approach(field(12, full_wetness), 256 * open, 0, guessed);

    const std::uint32_t falling = 0U - static_cast<std::uint32_t>(step.fall != 0);
    const std::int32_t dusted = approach(dust, 2 * exposure & falling, amount(step.fall * exposure >> 12),
                                         amount((step.melt * open + step.under_melt * cover) >> 5));
    const std::int32_t from_snow =
        most_of(amount(step.melt) & -field(30, 1), amount(step.under_melt) & -field(31, 1));
    const std::int32_t melted = least_of(most_of(from_snow, dust - dusted), full_wetness);

    const std::int32_t wetted =
        approach(water + 2 * melted, exposure * step.rain >> 5, amount(step.wetting * exposure >> 12),
                 amount((step.level_drying * level + step.steep_drying * (4096 - level)) >> 12));
    return (word & 0xFF000000U) | static_cast<std::uint32_t>(dusted << 12 | least_of(wetted, full_wetness));
}

/// Steps a block of vertices. Each stage is a loop of a fixed length with no branch, which compilers turn
/// into vector code; only the loads from the streams and the map go one by one.
class wetness_kernel {
public:
    static constexpr std::size_t block = 64;

    wetness_kernel(const wetness_transform& transform, const wetness_step& step,
                   const shelter_view& view) noexcept
        : transform_(transform),
          step_(limited(step)),
          texels_(view.texels),
          grid_(view.grid),
          slant_(cut_slant(view)) {}

    void run(std::span<vertex_wetness> state, const strided<const glm::vec3>& positions,
             const strided<const glm::vec3>& normals) const noexcept {
        const vectors n = placed<false>(normals);
        const vectors p = (step_.sample | step_.soak) != 0 ? placed<true>(positions) : vectors{};
        words all{};
        for (std::size_t i = 0; i < state.size(); ++i) all[i] = state[i].bits;
        if (step_.sample != 0) read_map(all, p, n);

        const wetness_step step = step_;
        const std::uint32_t kept = step.clear != 0 ? 0x3F000FFFU : ~0U;
        const std::int32_t su = slant_.x, sv = slant_.y;
        const std::int32_t water_level =
            step.soak != 0 && step.ticks != 0 ? step.water_level : -wetness_reach;
        for (std::size_t i = 0; i < block; ++i) {
            const std::int32_t facing =
                least_of(most_of(n.z[i] - ((su * n.x[i] + sv * n.y[i]) >> 12), 0), 4096);
            const std::uint32_t word = weather_vertex(all[i] & kept, static_cast<std::uint32_t>(facing),
                                                      static_cast<std::uint32_t>(std::abs(n.z[i])), step);
            const auto soaked =
                static_cast<std::uint32_t>(p.usable[i] & -static_cast<std::int32_t>(p.z[i] <= water_level));
            all[i] = (word & ~(soaked & 0xFFFFFFU)) | (soaked & full_wetness);
        }
        for (std::size_t i = 0; i < state.size(); ++i) state[i].bits = all[i];
    }

private:
    using words = std::array<std::uint32_t, block>;
    using integers = std::array<std::int32_t, block>;
    struct vectors {
        integers x, y, z, usable;
    };

    template <bool Points>
    [[nodiscard]] vectors placed(const strided<const glm::vec3>& stream) const noexcept {
        words x{}, y{}, z{};
        for (std::size_t i = 0; i < stream.size(); ++i) {
            const vector_bits bits = bits_at(stream, i);
            x[i] = bits[0], y[i] = bits[1], z[i] = bits[2];
        }
        const wetness_transform t = transform_;
        vectors out;
        for (std::size_t i = 0; i < block; ++i) {
            const cut_vector v =
                Points ? to_wetness_point(t, x[i], y[i], z[i]) : to_wetness_normal(t, x[i], y[i], z[i]);
            out.x[i] = v.x, out.y[i] = v.y, out.z[i] = v.z, out.usable[i] = v.usable;
        }
        return out;
    }

    /// Sets each word's top byte. The cover is `cover_at`'s, with its divisions made shifts and constants.
    /// Spec: WETNESS-9, SHELTER-21.
    void read_map(words& all, const vectors& p, const vectors& n) const noexcept {
        const auto width = static_cast<std::int32_t>(grid_.texel_width()),
                   size = static_cast<std::int32_t>(grid_.size);
        const int scale = std::countr_zero(grid_.texel_width() / 80);
        const std::int32_t origin = origin_height(grid_), su = slant_.x, sv = slant_.y;
        // In 256ths of a texel from the centre of texel 0. What is far beside the map stays beside it.
        const auto in_256ths = [=](std::int32_t along) {
            const auto from_border = static_cast<std::uint32_t>(most_of(along + width * (size / 2 + 1), 0));
            return static_cast<std::int32_t>((from_border << 4 >> scale) / 5) - 384;
        };
        integers x, y, z, column, row;
        for (std::size_t i = 0; i < block; ++i) {
            z[i] = least_of(most_of(p.z[i] + ((n.z[i] * width) >> 14) + width / 2 + origin, 0), 65535);
            x[i] = in_256ths(p.x[i] + ((n.x[i] * width) >> 14) + ((su * (z[i] - origin - 8192)) >> 12));
            y[i] = in_256ths(p.y[i] + ((n.y[i] * width) >> 14) + ((sv * (z[i] - origin - 8192)) >> 12));
            column[i] = (in_256ths(p.x[i]) + 128) >> 8;
            row[i] = (in_256ths(p.y[i]) + 128) >> 8;
        }
        for (std::size_t i = 0; i < block; ++i) {
            const std::int32_t f = x[i] & 255, g = y[i] & 255;
            const auto above = [&](std::int32_t a, std::int32_t b) {
                return -static_cast<std::int32_t>(
                    texel_at(grid_, texels_, (x[i] >> 8) + a, (y[i] >> 8) + b).height > z[i]);
            };
            const std::int32_t cover = ((above(0, 0) & (256 - f)) + (above(1, 0) & f)) * (256 - g) +
                                       ((above(0, 1) & (256 - f)) + (above(1, 1) & f)) * g;
            const auto lies = [&](std::int32_t height, std::int32_t depth) {
                return depth != 0 && height != 0 && std::abs(height - origin - p.z[i]) <= 2 * width ? 1 : 0;
            };
            const shelter_texel texel = texel_at(grid_, texels_, column[i], row[i]);
            const std::int32_t top = (cover + 1024) >> 11 | lies(texel.height, texel.depth) << 6 |
                                     lies(texel.under_height, texel.under_depth) << 7;
            all[i] = (all[i] & 0xFFFFFFU) | static_cast<std::uint32_t>(top & p.usable[i]) << 24;
        }
    }

    wetness_transform transform_;
    wetness_step step_;
    std::span<const shelter_texel> texels_;
    shelter_grid grid_;
    glm::ivec3 slant_;
};

}  // namespace rigcoat::inline v1::detail
