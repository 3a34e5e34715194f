// Lets it snow for a minute on a swaying tray, and moves the snow's mesh with it.
#include <cmath>
#include <cstdio>
#include <vector>

#include <rigcoat/shelter/raster.hpp>
#include <rigcoat/snow.hpp>

int main() {
    using namespace rigcoat;
    const result<snow_rules> rules = make_snow_rules({.max_depth_m = 0.04F});
    if (!rules) return std::puts(rules.error().message), 1;

    // The avatar's own: all zeros to begin with.
    const shelter_grid grid{.size = 128};
    std::vector<shelter_texel> texels(grid.texel_count());
    std::vector<snow_support> support(grid.texel_count());
    const snow_field field{grid, texels, support};
    snow_clock clock;
    // Working memory, which every avatar can share.
    std::vector<std::uint32_t> scratch;
    std::vector<snow_landing> landings(grid.texel_count());

    // With no tags it is all tag 0. A skinned mesh tags each vertex with its heaviest joint.
    const std::vector<glm::vec3> tray{{-0.2F, 0, -0.2F}, {-0.2F, 0, 0.2F}, {0.2F, 0, 0.2F}, {0.2F, 0, -0.2F}};
    const std::vector<std::uint32_t> triangles{0, 1, 2, 0, 2, 3};
    glm::mat4 before(1.0F), now(1.0F);

    for (std::uint64_t time = 0; time <= 60'000'000; time += 33'333, before = now) {
        now[3] = {0.1F * std::sin(1e-6F * static_cast<float>(time)), 1.2F, 0, 1};
        scratch.assign(grid.texel_count(), 0);
        const snow_motion motion = make_snow_motion(before, now, up_axis::y);
        const snow_step step = advance_snow_clock(clock, time, {.snowfall = 1, .open_sky = 1}, *rules);
        if (!raster_shelter(scratch, grid, {tray, triangles},
                            *make_shelter_transform(grid, up_axis::y, {.placement = now})) ||
            !rebase_snow(field, landings, scratch, {&motion, 1}, *rules) || !tick_snow(field, step, *rules))
            return 1;
    }

    const snow_mesh_size size = *measure_snow_mesh(grid, texels, *rules);
    std::vector<glm::vec3> positions(size.vertices), normals(size.vertices);
    std::vector<std::uint32_t> indices(size.indices);
    if (!build_snow_mesh({positions, normals, indices}, grid, texels, *rules, up_axis::y)) return 1;

    // A frame later the map has not been drawn again, but the tray has risen.
    now[3].y += 0.1F;
    const shelter_motion since = make_shelter_motion(before, now, up_axis::y);
    std::vector<glm::vec3> moved(size.vertices), turned(size.vertices);
    if (!ride_snow_mesh({moved, turned}, {positions, normals}, grid, support, {&since, 1}, up_axis::y))
        return 1;
    std::printf("%.0f ml of snow in %u triangles\n",
                static_cast<double>(snow_volume(grid, texels)) * snow_volume_unit_ml, size.indices / 3);
    return size.indices > 0 && moved[0].y > 1.3F ? 0 : 1;
}
