#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "../field.hpp"

// The shape of one layer's mesh: which texels it covers, how they join, and where their vertices lie.
namespace rigcoat::inline v1::detail {

/// Directions count modulo 4, and 0 to 3 are +u, +v, -u and -v.
constexpr int step_i(int direction) noexcept {
    return (direction & 1) == 0 ? 1 - (direction & 3) : 0;
}
constexpr int step_j(int direction) noexcept {
    return (direction & 1) == 0 ? 0 : 2 - (direction & 3);
}

/// A texel, and one of its sides.
struct snow_side {
    int i = 0, j = 0, direction = 0;

    [[nodiscard]] constexpr snow_side turned(int quarters) const noexcept {
        return {i, j, (direction + quarters) & 3};
    }
    /// The same side of the next texel in a direction.
    [[nodiscard]] constexpr snow_side moved(int toward) const noexcept {
        return {i + step_i(toward), j + step_j(toward), direction};
    }
};

/// u, v and the level, in depth units.
using snow_point = std::array<int, 3>;

struct snow_centre {
    snow_point point{};
    std::array<float, 2> rise{};  ///< of the surface over two texels, along u and v
};

/// The 5 by 5 texels round one, row by row, and padding.
using snow_window_values = std::array<std::uint16_t, 32>;

/// Their weights in SNOW-29's S, Su and Sv.
inline constexpr auto snow_kernels = [] {
    constexpr std::array<int, 5> bell{1, 4, 6, 4, 1}, slope{-1, -2, 0, 2, 1};
    std::array<std::array<std::int16_t, 32>, 3> all{};
    for (std::size_t k = 0; k < 25; ++k) {
        all[0][k] = static_cast<std::int16_t>(bell[k % 5] * bell[k / 5]);
        all[1][k] = static_cast<std::int16_t>(slope[k % 5] * bell[k / 5]);
        all[2][k] = static_cast<std::int16_t>(bell[k % 5] * slope[k / 5]);
    }
    return all;
}();

class snow_blanket {
public:
    snow_blanket(shelter_grid grid, std::span<const shelter_texel> texels, const snow_rules& rules,
                 bool under) noexcept
        : grid_(grid),
          texels_(texels),
          height_(under ? &shelter_texel::under_height : &shelter_texel::height),
          depth_(under ? &shelter_texel::under_depth : &shelter_texel::depth),
          width_(static_cast<int>(grid.texel_width())),
          reach_(static_cast<int>(snow_reach(rules, grid.texel_width()))),
          visible_(static_cast<int>(rules.visible_depth)),
          gentle_(static_cast<int>(grid.texel_width() * rules.slide_start >> 8)),
          steep_(static_cast<int>(grid.texel_width() * rules.slide_end >> 8)) {
        for (std::size_t k = 0; k < 25; ++k)
            reaches_[k] = static_cast<std::uint16_t>(k % 5 % 4 == 0 || k / 5 % 4 == 0 ? 2 * reach_ : reach_);
        const int size = static_cast<int>(grid.size);
        for (int j = 0; j < size; ++j) {
            for (int first = 0; first < size; first += 8) {
                if (all_zero<8>(&texels[texel_index(grid, first, j)])) continue;
                unsigned bits = 0;
                for (int k = 0; k < 8; ++k) bits |= (shows_snow(first + k, j) ? 1U : 0U) << k;
                snowy_[texel_index(grid, first, j) / 8] = static_cast<std::uint8_t>(bits);
            }
        }
    }

    [[nodiscard]] shelter_grid grid() const noexcept { return grid_; }

    /// A bit for each snowy texel of the eight that hold (i, j), which is on the map. Spec: SNOW-24.
    [[nodiscard]] unsigned snowy_eight(int i, int j) const noexcept {
        return snowy_[texel_index(grid_, i, j) / 8];
    }

    /// Whether a snowy texel is joined to the next on this side, where otherwise it has a rim. Spec: SNOW-24.
    [[nodiscard]] bool joined(snow_side side) const noexcept {
        const snow_side next = side.moved(side.direction);
        return on_grid(grid_, next.i, next.j) && (snowy_eight(next.i, next.j) >> (next.i & 7) & 1) != 0 &&
               std::abs(known_height(side) - known_height(next)) <= reach_;
    }

    /// A snowy texel's centre vertex. Spec: SNOW-26, SNOW-29.
    [[nodiscard]] snow_centre centre(int i, int j) const noexcept {
        snow_window_values heights{}, depths{};
        const bool inside = on_grid(grid_, i - 2, j - 2) && on_grid(grid_, i + 2, j + 2);
        for (int b = -2; b <= 2; ++b) {
            const auto take = [&](int a) {
                if (!inside && !on_grid(grid_, i + a, j + b)) return;
                const shelter_texel& other = texels_[texel_index(grid_, i + a, j + b)];
                const int k = 5 * b + a + 12;
                heights[static_cast<std::size_t>(k)] = other.*height_;
                depths[static_cast<std::size_t>(k)] = other.*depth_;
            };
            take(-2), take(-1), take(0), take(1), take(2);
        }
        const std::uint16_t height = heights[12], own_depth = depths[12];
        // In 16 bits and without branches, so that compilers use vectors. A depth goes in as its two bytes.
        const auto visible = static_cast<std::uint16_t>(visible_);
        int weights = 0;
        std::array<int, 3> low{}, high{};
        for (std::size_t k = 0; k < heights.size(); ++k) {
            const std::uint16_t other = heights[k];
            const auto apart = static_cast<std::uint16_t>(other > height ? other - height : height - other);
            const auto counts = static_cast<std::uint16_t>(
                -(int{other != 0} & int{apart <= reaches_[k]} & int{depths[k] > visible}));
            const auto low_byte = static_cast<std::int16_t>(depths[k] & counts & 255),
                       high_byte = static_cast<std::int16_t>((depths[k] & counts) >> 8);
            heights[k] = other & counts;
            weights += static_cast<std::int16_t>(counts & 1) * snow_kernels[0][k];
            low[0] += low_byte * snow_kernels[0][k], high[0] += high_byte * snow_kernels[0][k];
            low[1] += low_byte * snow_kernels[1][k], high[1] += high_byte * snow_kernels[1][k];
            low[2] += low_byte * snow_kernels[2][k], high[2] += high_byte * snow_kernels[2][k];
        }
        const auto sum = [&](std::size_t kernel) { return 256 * high[kernel] + low[kernel]; };
        const auto surface_rise = [&](int of_snow, std::size_t along, std::size_t aside) {
            int pairs = 0, steps = 0;
            for (std::size_t k = 0; k < 6; ++k) {
                const std::size_t first = 6 + k / 2 * aside + k % 2 * along;
                const int weight = heights[first] == 0 || heights[first + along] == 0 ? 0
                                   : k / 2 == 1                                       ? 2
                                                                                      : 1;
                pairs += weight;
                steps += weight * (heights[first + along] - heights[first]);
            }
            pairs = (std::max)(pairs, 1);
            return static_cast<float>((of_snow >> 6) * pairs + 64 * steps) / static_cast<float>(pairs);
        };
        const int depth = (std::max)((sum(0) >> 8) * weights >> 8, (std::min)(int{own_depth}, 4 * visible_));
        return {{across(2 * i + 1), across(2 * j + 1), 32 * height + depth},
                {surface_rise(sum(1), 1, 5), surface_rise(sum(2), 5, 1)}};
    }

    /// The vertex of a rim. Spec: SNOW-30 to SNOW-32.
    [[nodiscard]] snow_point rim(snow_side own) const noexcept {
        const snow_point start = foot(own);
        snow_point pull{};
        for (const int way : {1, -1}) {
            snow_side side = own;
            for (const int weight : {14, 9, 4, -1, -2}) {
                side = next_rim(side, way);
                const snow_point other = foot(side);
                for (std::size_t k = 0; k < 3; ++k) pull[k] += weight * (other[k] - start[k]);
            }
        }
        const int di = step_i(own.direction), dj = step_j(own.direction);
        const int out = std::clamp((pull[0] * di + pull[1] * dj) / 64, -13 * width_, 13 * width_);
        const auto room = [&](int way) {
            const int most = 15 * width_ - std::abs(out);
            const bool hollow = joined(own.turned(way)) && joined(own.moved(own.direction + way));
            return hollow ? (std::min)(most, (16 * width_ + out) / 24 * 2) : most;
        };
        const int aside = std::clamp((pull[1] * di - pull[0] * dj) / 64, -room(-1), room(1));
        // An odd coordinate tells `ride_snow_mesh` that the vertex has left its texel.
        const int marked = out >= 0 ? out + 1 : out;
        return {start[0] + marked * di - aside * dj, start[1] + marked * dj + aside * di,
                start[2] + (pull[2] >> 6)};
    }

private:
    /// The u or v of a place that is counted in half texels from the map's corner.
    [[nodiscard]] int across(int halves) const noexcept {
        return (halves - static_cast<int>(grid_.size)) * 16 * width_;
    }

    [[nodiscard]] int known_height(snow_side on_map) const noexcept {
        return texels_[texel_index(grid_, on_map.i, on_map.j)].*height_;
    }

    [[nodiscard]] bool shows_snow(int i, int j) const noexcept {
        const shelter_texel& own = texels_[texel_index(grid_, i, j)];
        if (own.*height_ == 0 || own.*depth_ <= visible_) return false;
        const auto is_wall = [&](int a, int b) {
            const int one = texel_at(grid_, texels_, i + a, j + b).*height_;
            const int other = texel_at(grid_, texels_, i - a, j - b).*height_;
            const int low = (std::min)(one, other);
            const int up = (std::max)(one, other) - own.*height_, down = own.*height_ - low;
            return low != 0 && ((up > steep_ && down > gentle_) ||
                                (up > (5 * gentle_ + 3 * steep_) / 8 && down > steep_));
        };
        return !is_wall(1, 0) && !is_wall(0, 1);
    }

    /// Where a rim meets the body before it is smoothed.
    [[nodiscard]] snow_point foot(snow_side side) const noexcept {
        const snow_side behind = joined(side.turned(2)) ? side.moved(side.direction + 2) : side;
        return {across(2 * side.i + 1 + step_i(side.direction)),
                across(2 * side.j + 1 + step_j(side.direction)),
                48 * known_height(side) - 16 * known_height(behind)};
    }

    /// The next rim along the snow's edge: counter-clockwise for a `way` of 1, and clockwise for -1.
    [[nodiscard]] snow_side next_rim(snow_side side, int way) const noexcept {
        side = side.turned(way);
        while (joined(side)) side = side.moved(side.direction).turned(-way);
        return side;
    }

    shelter_grid grid_;
    std::span<const shelter_texel> texels_;
    std::uint16_t shelter_texel::* height_;
    std::uint16_t shelter_texel::* depth_;
    int width_, reach_, visible_, gentle_, steep_;
    snow_window_values reaches_{};
    std::array<std::uint8_t, 256 * 256 / 8> snowy_{};
};

}  // namespace rigcoat::inline v1::detail
