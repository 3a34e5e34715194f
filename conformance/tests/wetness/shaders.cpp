#include "characters/mannequin.hpp"
#include "characters/scenes/snow.hpp"
#include "characters/scenes/wetness.hpp"
#include "gpu/host/device.hpp"
#include "system/append.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Three avatars with a job for each mesh. Two have maps with snow in them, and the third has only a wind.
struct walking_crowd {
    static constexpr std::size_t frame_count = 8;
    character who = make_mannequin({.detail = 1});
    std::array<shelter_map, 3> maps{{{4, {128, 4}}, {4 + 128 * 128, {256, 0}}, {0, {0, 0}}}};
    std::array<glm::vec2, 3> slants{{{0, 0}, {0, 0}, {0.5F, -0.3F}}};

    struct frame {
        posed_surface surface;
        std::vector<shelter_texel> state;
    };
    std::vector<frame> frames;

    walking_crowd() {
        const clip& walk = find_clip(who, "walk");
        std::array snow{snow_avatar(maps[0].grid), snow_avatar(maps[1].grid)};
        for (std::size_t k = 0; k < frame_count; ++k) {
            const double seconds = walk.seconds * static_cast<double>(k) / frame_count;
            frames.push_back(
                {pose_surface(who, clip_pose(who, walk, seconds)), std::vector<shelter_texel>(4)});
            for (snow_avatar& each : snow) {
                each.rebase(make_snow_scene(who, each.store.grid, walk, k, frame_count));
                each.wait(5'000'000);
                append(frames.back().state, each.store.texels);
            }
        }
    }
};

wetness_weather weather_at(std::size_t tick) {
    if (tick < 150) return {.rain = 0.6F, .water_level_m = tick < 40 ? 0.5F : -99};
    if (tick < 550) return {.snowfall = 1, .open_sky = 0.9F, .teleported = tick == 250};
    return {.rain = tick > 900 ? 0.05F : 0, .indoors = tick > 700 && tick < 800, .thaw = 0.2F};
}

TEST_CASE("the C++ and the shader agree after 1,000 ticks of a walking crowd", "[WETNESS-16]") {
    const walking_crowd crowd;
    const std::size_t each = crowd.frames[0].surface.positions.size();
    const wetness_rules rules = *make_wetness_rules();
    const wetness_transform skinned = *make_wetness_transform(up_axis::y);
    std::vector<vertex_wetness> expected(1 + 3 * each);
    std::array<wetness_clock, 3> clocks{};

    vulkan::device gpu;
    const vulkan::buffer words = gpu.upload(expected), table = gpu.create_buffer(32 * sizeof(wetness_job));
    std::vector<wetness_buffers<vulkan::buffer>> buffers;
    for (const auto& [surface, state] : crowd.frames)
        buffers.push_back(
            {table, gpu.upload(surface.positions), gpu.upload(surface.normals), gpu.upload(state), words});

    const auto record_tick = [&](vulkan::commands& list, std::size_t tick) {
        const auto& [surface, state] = crowd.frames[tick % walking_crowd::frame_count];
        std::vector<wetness_job> jobs;
        for (std::size_t a = 0; a < 3; ++a) {
            const bool drawn = a < 2 && tick > 20 && tick % (3 + 2 * a) == 0;
            const wetness_step step =
                advance_wetness_clock(clocks[a], 62500 * tick, weather_at(tick), drawn, rules);
            shelter_view view{{}, crowd.maps[a].grid, crowd.slants[a]};
            if (drawn) view.texels = crowd.maps[a].in(std::span(state));
            REQUIRE(tick_wetness(std::span(expected).subspan(1 + a * each, each),
                                 {surface.positions, surface.normals, skinned}, step, view));
            std::uint32_t first = 0;
            for (const mesh& part : crowd.who.meshes) {
                const auto count = static_cast<std::uint32_t>(part.positions.size());
                jobs.push_back({static_cast<std::uint32_t>(1 + a * each) + first,
                                count,
                                first,
                                crowd.maps[a],
                                {view.slant.x, view.slant.y},
                                skinned,
                                step});
                first += count;
            }
        }
        list.barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                     VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.update(table, jobs);
        list.barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.dispatch(wetness_pass(buffers[tick % walking_crowd::frame_count], jobs));
    };
    std::uint32_t seen = 0;
    for (std::size_t first = 0; first <= 1000; first += 91) {
        gpu.submit([&](vulkan::commands& list) {
            for (std::size_t tick = first; tick < first + 91; ++tick) record_tick(list, tick);
        });
        INFO("from tick " << first);
        REQUIRE((gpu.read<vertex_wetness>(words, expected.size()) == expected));
        for (const vertex_wetness vertex : expected) seen |= vertex.bits;
    }
    CHECK(seen == ~0U);
    CHECK(std::ranges::count_if(expected, [](vertex_wetness vertex) { return vertex.water() > 0; }) > 500);
}

}  // namespace
}  // namespace rigcoat::conformance
