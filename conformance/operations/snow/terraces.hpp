#pragma once

#include "operations/snow/oracle.hpp"
#include "operations/snow/sweeps.hpp"

// The fields that the sweeps start from.
namespace rigcoat::conformance::snow_samples {

inline std::uint16_t in_16_bits(std::int64_t value, int least = 0) {
    return static_cast<std::uint16_t>(std::clamp<std::int64_t>(value, least, 65535));
}

/// A field whose steps in height, and whose depths, are at the thresholds that its options give.
struct terraces {
    edge_source& random;
    sample made;
    snow_oracle::rule_set rules = snow_oracle::rules_of(made.with({})).value();
    int width = width_in(made.grid), reach = static_cast<int>(rules.reach(width));

    /// The nth has the nth grid. Some windows run from one border of the map to the other.
    terraces(edge_source& source, std::uint32_t n, std::uint32_t columns, std::uint32_t rows)
        : random(source),
          made{.options = n % 3 == 0 ? snow_options{} : wide_options(source), .grid = nth_grid(n)} {
        columns = random.size(columns);
        rows = random.size(rows);
        if (n % 11 == 9) columns = made.grid.size, rows = 3;
        if (n % 11 == 10) columns = 3, rows = made.grid.size;
        made.window = std::bit_cast<snow_window>(shelter_ops::any_window(random, made.grid, columns, rows));
    }

    int step() {
        const auto over = [this](std::int64_t length, std::int64_t tangent) {
            return static_cast<int>(length * tangent >> 8);
        };
        const int gentle = over(width, rules.slide_start), steep = over(width, rules.slide_end);
        const int limit = random.one_of({gentle, steep, steep, (5 * gentle + 3 * steep) / 8, reach, reach,
                                         over(snow_oracle::root(2 * width * width), rules.slide_end)});
        return random.one_of({limit, limit + 1, random.between(0, steep), random.up_to(steep)});
    }

    /// Along one axis: level stretches, and slopes that mostly go on the way that they were going.
    std::vector<int> profile(int count, std::uint32_t level_stretch) {
        std::vector<int> all{0};
        for (int way = random.sign(); std::ssize(all) < count;) {
            if (random.one_in(3) || std::abs(all.back()) > 6 * reach) way = all.back() > 0 ? -1 : 1;
            all.push_back(all.back() + (random.one_in(level_stretch) ? way * step() : 0));
        }
        return all;
    }

    u16s heights(int base, std::uint32_t level_stretch, std::uint32_t one_hole_in) {
        const std::vector along = profile(made.window.width, level_stretch),
                          across = profile(made.window.height, level_stretch);
        u16s all;
        for (const int row : across) {
            for (const int column : along) {
                const int pit = random.one_in(one_hole_in) ? reach * random.between(-2, 2) : 0;
                const int height = base + row + column + (pit == 0 ? 0 : random.beside(pit));
                all.push_back(random.one_in(one_hole_in) ? 0 : in_16_bits(height, 1));
            }
        }
        return all;
    }

    std::uint16_t depth() {
        const auto visible = static_cast<int>(rules.visible_depth);
        return random.one_of({in_16_bits(random.beside(visible)), in_16_bits(random.beside(4 * visible)),
                              random.wide16(), in_16_bits(visible + 1 + random.up_to(9000)),
                              in_16_bits(random.between(visible, 65535)), std::uint16_t{65535}});
    }

    /// Tags are mostly below `tags`.
    sample& fill(std::uint32_t level_stretch = 2, std::uint32_t one_hole_in = 14, std::uint32_t tags = 5) {
        const int base = shelter_ops::any_base_height(random);
        const u16s top = heights(base, level_stretch, one_hole_in),
                   under = heights(base - random.up_to(2 * reach), level_stretch, one_hole_in);
        const auto tag = [&] { return static_cast<std::uint16_t>(random.alias(tags, 16)); };
        for (std::size_t k = 0; k < top.size(); ++k) {
            made.state.push_back({top[k], depth(), under[k], depth()});
            made.support.push_back({random.wide16(), random.wide16(), tag(), tag()});
            if (random.one_in(one_hole_in))
                (random.one_in(2) ? made.state[k].depth : made.state[k].under_depth) = 0;
            if (random.one_in(2 * one_hole_in)) made.state[k] = {};
        }
        return made;
    }
};

/// Patches of snow all over a whole map, some at the same place in each quarter.
inline sample islands(edge_source& random, shelter_grid grid) {
    const int size = static_cast<int>(grid.size), half = size / 2;
    sample all{.grid = grid, .window = {0, 0, size, size}, .state = texels(grid.texel_count())};
    all.raster.resize(all.state.size());
    for (int n = 0; n < 28; ++n) {
        terraces patch(random, grid.size == 256 ? 0 : 33, 4, 4);
        const sample& part = patch.fill(4);
        const snow_window where = n < 12
                                      ? snow_window{(half - 4) * (n / 4) / 2 + half * (n % 2),
                                                    (half - 4) * (n / 4) / 2 + half * (n / 2 % 2), 4, 4}
                                      : snow_window{std::min((n - 12) * size / 16 + size / 16 - 2, size - 4),
                                                    random.between(0, size - 4), 4, 4};
        for (std::size_t k = 0; k < where.count(); ++k) {
            const std::size_t at = where.in_map(k, grid);
            all.state[at] = part.state[k];
            all.support[at] = part.support[k];
            all.raster[at] = std::uint32_t{part.state[k].height} << 16 | part.support[k].tag;
        }
    }
    return all;
}

inline glm::ivec3 middle_of(const sample& field, int height) {
    return shelter_ops::middle_of(field.grid, std::bit_cast<shelter_ops::window>(field.window), height);
}

}  // namespace rigcoat::conformance::snow_samples
