// A hand is held out in the rain, an umbrella opens over it, and it dries.
#include <cstdio>
#include <vector>

#include <rigcoat/shelter/raster.hpp>
#include <rigcoat/wetness.hpp>

int main() {
    using namespace rigcoat;
    const wetness_rules rules = *make_wetness_rules();
    const wetness_transform skinned = *make_wetness_transform(up_axis::y);

    // A triangle for the hand, and a larger one above it for the umbrella.
    const std::vector<glm::vec3> positions{{0, 1, 0},   {0, 1, 0.1F}, {0.1F, 1, 0},
                                           {-1, 2, -1}, {0, 2, 1},    {1, 2, -1}};
    const std::vector<glm::vec3> normals(6, glm::vec3(0, 1, 0));
    const std::vector<std::uint32_t> hand{0, 1, 2}, with_umbrella{0, 1, 2, 3, 4, 5};

    // The avatar's own: all zeros to begin with.
    const shelter_grid grid{.size = 128};
    std::vector<shelter_texel> texels(grid.texel_count());
    std::vector<vertex_wetness> state(positions.size());
    wetness_clock clock;

    std::vector<float> water;
    for (std::uint64_t frame = 0; frame <= 90 * 30; ++frame) {
        // Here the map is drawn only every ten seconds. The umbrella opens after the first ten.
        const bool map_drawn = frame % 300 == 0;
        if (map_drawn) {
            std::vector<std::uint32_t> scratch(grid.texel_count());
            if (!raster_shelter(scratch, grid, {positions, frame == 0 ? hand : with_umbrella},
                                *make_shelter_transform(grid, up_axis::y)) ||
                !resolve_shelter(texels, scratch))
                return 1;
        }
        const wetness_step step = advance_wetness_clock(clock, frame * 33'334, {.rain = 1}, map_drawn, rules);
        if (const status s = tick_wetness(state, {positions, normals, skinned}, step, {texels, grid}); !s)
            return std::puts(s.message), 1;
        if (map_drawn) water.push_back(state[0].water());
    }
    std::printf("the hand's water after 10, 40 and 90 s: %.2f, %.2f, %.2f\n", water[1], water[4], water[9]);
    return water[1] > 0.99F && water[4] > 0.5F && water[9] == 0 ? 0 : 1;
}
