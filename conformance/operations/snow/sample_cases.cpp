// The made-up fields that cases, properties and the fuzzer are built from.
#include "operations/snow/cases.hpp"

#include <algorithm>

#include "characters/scenes/snow.hpp"

namespace rigcoat::conformance::snow_samples {

buffers sample::with(buffers more) const {
    more.set("options", options);
    more.set("grid", grid);
    more.set("window", window);
    return more;
}

buffers sample::cap_request() const {
    u16s heights;
    for (const shelter_texel& texel : state) heights.push_back(texel.height);
    return with({{"heights", heights}});
}

buffers sample::rebase_request(const snow_step& step) const {
    return with(
        {{"state", state}, {"support", support}, {"scratch", raster}, {"motions", motions}, {"step", step}});
}

buffers sample::tick_request(const std::vector<snow_step>& steps) const {
    u16s caps;
    for (const snow_support& each : support) caps.push_back(each.cap);
    return with({{"state", state}, {"caps", caps}, {"steps", steps}});
}

buffers sample::resample_request(shelter_grid to, snow_window area) const {
    return with({{"state", state}, {"support", support}, {"new_grid", to}, {"new_window", area}});
}

buffers sample::mesh_request(std::uint32_t up, std::uint32_t layer) const {
    return with({{"state", state}, {"up", up}, {"layer", layer}});
}

buffers sample::depth_request(const std::vector<float>& points,
                              const std::vector<shelter_motion>& since) const {
    // The points take the motions in turn, and then none.
    std::vector<std::uint32_t> tags;
    for (std::size_t k = 0; k < points.size() / 3; ++k)
        tags.push_back(static_cast<std::uint32_t>(k % (since.size() + 1)));
    return with({{"state", state}, {"points", points}, {"motions", since}, {"tags", tags}});
}

sample row_of(texels state) {
    return {.window = {128, 128, static_cast<int>(state.size()), 1}, .state = std::move(state)};
}

sample hills(generator& random, shelter_grid grid, snow_window window) {
    sample made{.grid = grid, .window = window};
    const int width = static_cast<int>(grid.texel_width());
    const int peak_i = window.i + random.between(0, window.width),
              peak_j = window.j + random.between(0, window.height);
    const int ledge = window.i + random.between(window.width / 2, window.width);
    const auto any = [&random](int low, int high) {
        return static_cast<std::uint16_t>(random.between(low, high));
    };
    for (std::size_t k = 0; k < window.count(); ++k) {
        const int i = window.column(k), j = window.row(k);
        const int fall = ((i - peak_i) * (i - peak_i) + (j - peak_j) * (j - peak_j)) * width / 10;
        const int height = std::max(22000 - fall, 4000) - (i >= ledge ? 2500 : 0);
        const auto tag = static_cast<std::uint16_t>(i >= ledge ? 2 : j > peak_j ? 1 : 0);
        const bool hole = random.below(50) == 0, covers = i < ledge && random.below(4) == 0;
        shelter_texel texel{any(height, height + width / 4), any(0, 9000)};
        if (covers) texel = {texel.height, texel.depth, any(height - 2500, height - 2400), any(0, 5000)};
        made.state.push_back(hole ? shelter_texel{} : texel);
        made.support.push_back({any(0, 8192), 0, tag, static_cast<std::uint16_t>(covers ? 2 : 0)});
        const std::uint32_t lower = static_cast<std::uint32_t>(any(height - 2500, height - 2400)) << 16 | 2;
        const std::uint32_t word = static_cast<std::uint32_t>(any(height, height + width / 4)) << 16 | tag;
        const std::uint32_t change = random.below(40);
        made.raster.push_back(change == 0   ? 0
                              : change < 3  ? lower
                              : change == 3 ? word + (3000 << 16) + 3
                                            : word);
    }
    for (const std::uint32_t object : {0U, 0U, 7U}) {
        snow_motion motion{.object = object};
        for (std::size_t k = 0; k < 12; ++k)
            motion.rows[k] += random.between(-4, 4) * (k % 4 == 3 ? width + 7 : 37);
        made.motions.push_back(motion);
    }
    return made;
}

sample noise(generator& random, shelter_grid grid, snow_window window) {
    sample made{.options = any_options(random), .grid = grid, .window = window};
    const auto bits = [&random] {
        const std::uint32_t word = random.next();
        return static_cast<std::uint16_t>(word % 8 == 0 ? 0 : word % 8 == 1 ? 65535 : word >> 16);
    };
    const std::uint16_t base = bits();
    const auto height = [&] {
        return random.below(4) == 0 ? bits() : static_cast<std::uint16_t>(base ^ random.below(256));
    };
    const auto tag = [&] {
        return random.below(8) == 0 ? bits() : static_cast<std::uint16_t>(random.below(4));
    };
    for (std::size_t k = 0; k < window.count(); ++k) {
        made.state.push_back({height(), bits(), height(), bits()});
        made.support.push_back({bits(), bits(), tag(), tag()});
        const std::uint32_t top = height();
        made.raster.push_back(top << 16 | tag());
    }
    for (const int spread : {200, 2000, 0}) {
        snow_motion motion{.object = random.below(2)};
        for (std::int32_t& entry : motion.rows)
            entry = spread == 0 ? static_cast<std::int32_t>(random.next())
                                : entry + random.between(-spread, spread);
        made.motions.push_back(motion);
    }
    return made;
}

snow_options any_options(generator& random) {
    const auto upto = [&random](float most) {
        const std::uint32_t pick = random.below(4);
        return pick == 0 ? 0 : pick == 1 ? most : most * (static_cast<float>(random.below(1024)) / 1024);
    };
    snow_options o{upto(0.125F), upto(0.12F),  upto(0.25F),  upto(1),      upto(0.125F), upto(0.125F),
                   upto(0.125F), upto(0.125F), upto(0.125F), upto(0.125F), upto(16),     upto(16)};
    o.shed_speed_start_m_per_s = upto(127);
    o.shed_speed_full_m_per_s = o.shed_speed_start_m_per_s + 1 + upto(128);
    o.shed_acceleration_start_m_per_s2 = upto(2047);
    o.shed_acceleration_full_m_per_s2 = o.shed_acceleration_start_m_per_s2 + 1 + upto(2048);
    o.slide_end_degrees = 1 + static_cast<std::uint32_t>(upto(79));
    o.slide_start_degrees = static_cast<std::uint32_t>(upto(static_cast<float>(o.slide_end_degrees - 1)));
    o.repose_degrees = 1 + static_cast<std::uint32_t>(upto(84));
    return o;
}

snow_step any_step(generator& random) {
    const auto amount = [&random] {
        const std::uint32_t word = random.next();
        return word % 4 == 0 ? 0 : word % 16 == 1 ? word : word >> (16 + random.below(16));
    };
    return {1 + random.below(3), 0, amount(), amount(), amount(), amount(), amount(), amount()};
}

sample from_character(const character& who) {
    const shelter_grid grid{128};
    const pose rest = node_pose(who), bent = bent_pose(who, 2);
    snow_avatar avatar(grid);
    avatar.rebase(make_snow_scene(who, grid, rest, rest));
    avatar.wait(100'000'000);
    const snow_scene next = make_snow_scene(who, grid, rest, bent);

    int low_i = 63, low_j = 63, high_i = 64, high_j = 64;
    for (std::size_t k = 0; k < grid.texel_count(); ++k) {
        if (next.raster[k] == 0 && avatar.store.texels[k].height == 0) continue;
        const int i = static_cast<int>(k % 128), j = static_cast<int>(k / 128);
        low_i = std::min(low_i, i), low_j = std::min(low_j, j);
        high_i = std::max(high_i, i), high_j = std::max(high_j, j);
    }
    const snow_window window{low_i, low_j, high_i - low_i + 1, high_j - low_j + 1};
    return {{},
            grid,
            window,
            window.cut(avatar.store.texels, grid),
            window.cut(avatar.store.support, grid),
            window.cut(next.raster, grid),
            next.motions};
}

}  // namespace rigcoat::conformance::snow_samples
