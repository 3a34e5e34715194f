// `./run crowd`. This is a program of its own, as it is the only test that needs that command built.
#include <algorithm>

#include <rigcoat/crowd/cpu.hpp>

#include "build_config.hpp"
#include "crowd/drawing.hpp"
#include "system/or_throw.hpp"
#include "tests/characters/model_file.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

using story = crowd_story;

struct avatar_figures {
    bool has_map = false;
    std::uint32_t lod = 0;
    double snow_ml = 0, covered_ml = 0, water = 0;
};

avatar_figures figures_of(const crowd_cpu& cpu, const crowd_body& body) {
    avatar_figures of{body.weather.has_map(), body.draws[0].lod};
    const shelter_view map = cpu.shelter(body);
    const double ml = std::pow(map.grid.texel_width_m(), 2) * 0x1p-18 * 1e6;
    for (const shelter_texel& texel : map.texels) {
        of.snow_ml += ml * (texel.depth + texel.under_depth);
        of.covered_ml += ml * texel.under_depth;
    }
    for (const crowd_draw& draw : body.draws) {
        for (const vertex_wetness vertex : cpu.wetness(draw))
            of.water = std::max<double>(of.water, vertex.water());
    }
    return of;
}

std::size_t white_pixels(const render::image& picture) {
    std::size_t white = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); i += 3)
        white += std::min({picture.pixels[i], picture.pixels[i + 1], picture.pixels[i + 2]}) > 215 ? 1U : 0U;
    return white;
}

command_result run_crowd(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), RIGCOAT_BUILD_DIR "/conformance/crowd/rigcoat-crowd");
    return run_command(arguments);
}

}  // namespace

TEST_CASE("the crowd's story happens as its captions say") {
    story played({.avatars = 4});
    crowd_cpu cpu = make_crowd_cpu();
    vulkan::device gpu;
    example::vulkan_backend backend(vulkan::backend_options(gpu));
    crowd_drawing picture(gpu, played);
    std::vector<std::vector<avatar_figures>> frames;
    std::vector<std::size_t> white;
    for (int frame = 0; frame < story::frames; ++frame) {
        const crowd_plan& plan = played.plan(frame);
        const bool pictured = frame == story::rain_starts - 1 || frame == story::frames - 1;
        gpu.submit([&](vulkan::commands& list) {
            vulkan::record_plan(backend, list, plan);
            if (pictured) picture.record(list, frame, plan, backend);
        });
        if (pictured) white.push_back(white_pixels(picture.read()));
        throw_if_failed(cpu.run(plan));
        frames.emplace_back();
        for (const crowd_body& body : plan.bodies) frames.back().push_back(figures_of(cpu, body));
    }
    const auto at = [&](int frame, std::size_t who) { return frames[static_cast<std::size_t>(frame)][who]; };
    CHECK(played.take_warnings().empty());
    CHECK(white[0] > 4000);
    CHECK(white[1] < white[0] / 10);

    for (const std::size_t who : {story::own, story::bystander, story::runner}) {
        CAPTURE(who);
        CHECK(at(0, who).snow_ml == 0);
        CHECK(at(story::umbrella_opens, who).snow_ml > 300);
        CHECK(at(story::weather_stops - 1, who).snow_ml == 0);
        CHECK(at(story::weather_stops - 1, who).water > 0.9);
        CHECK(at(story::frames - 1, who).water == 0);
        CHECK_FALSE(at(story::frames - 1, who).has_map);
    }
    const double before = at(story::umbrella_opens, story::own).snow_ml;
    CHECK(at(story::umbrella_opens, story::own).covered_ml < 0.2 * before);
    CHECK(at(story::umbrella_is_open, story::own).covered_ml > 0.5 * before);
    CHECK(at(story::rain_starts, story::own).snow_ml > 10 * before);

    CHECK(at(story::lod_changes, story::bystander).lod != at(story::lod_changes - 1, story::bystander).lod);
    CHECK(at(story::lod_changes, story::bystander).snow_ml >
          0.8 * at(story::lod_changes - 1, story::bystander).snow_ml);
    CHECK(at(story::run_ends - 8, story::runner).snow_ml <
          0.5 * at(story::run_starts, story::runner).snow_ml);

    CHECK_FALSE(at(story::visitor_comes, story::visitor).has_map);
    CHECK(at(story::visitor_comes + 1, story::visitor).snow_ml > 300);
    CHECK_FALSE(at(story::visitor_returns, story::visitor).has_map);
    CHECK(at(story::visitor_returns + 1, story::visitor).snow_ml >
          0.8 * at(story::visitor_leaves - 1, story::visitor).snow_ml);
}

TEST_CASE("a crowd of any model stands on the ground, and fills the picture") {
    testing::model_folder folder;
    testing::model_file ribbon;
    story_options options{.avatars = GENERATE(1U, 3U, 200U)};
    if (GENERATE(false, true)) {
        // Without clips, z up, in centimetres and away from its origin.
        ribbon.json.erase("animations");
        ribbon.json["nodes"][1].update({{"rotation", {0.70710678, 0, 0, 0.70710678}},
                                        {"scale", {100, 100, 100}},
                                        {"translation", {900, 0, 40}}});
        options.model = {.scale = 0.01, .up = up_axis::z};
    }
    options.model.files = {folder.save("ribbon.glb", ribbon.glb())};
    story played(options);
    crowd_cpu cpu = make_crowd_cpu();
    const crowd_plan& plan = played.plan(0);
    throw_if_failed(cpu.run(plan));

    const glm::mat4 to_clip = render::clip_from_world(played.camera(), 16.0F / 9);
    float furthest = 0, lowest = 1e9F;
    for (const crowd_body& body : plan.bodies) {
        const strided<const glm::vec3> points = cpu.positions(body.draws[0]);
        for (std::size_t v = 0; body.avatar.index != story::visitor && v < points.size(); ++v) {
            const glm::vec4 world = body.placement * glm::vec4(points[v], 1), clip = to_clip * world;
            REQUIRE((clip.z > 0 && clip.z < clip.w));
            furthest = std::max({furthest, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
            lowest = std::min(lowest, to_map_axes(glm::vec3(world), options.model.up).z);
        }
    }
    CHECK(furthest > 0.6F);
    CHECK(furthest < 1);
    CHECK(std::abs(lowest) < 0.05F);
    const auto maps =
        std::ranges::count_if(plan.bodies, [](const crowd_body& body) { return body.weather.has_map(); });
    CHECK(maps > 0);
}

TEST_CASE("the crowd command writes a model's frames, and names a bad value") {
    testing::model_folder folder;
    const std::string model = folder.save("ribbon.glb", testing::model_file().glb()).string();
    const std::string out = folder.path("frames").string();
    const std::pair<std::vector<std::string>, const char*> slips[] = {
        {{"--avatars", "0"}, "--avatars"},
        {{"--avatars", "-3"}, "--avatars"},
        {{"--avatars", "1001"}, "--avatars"},
        {{"--every", "0"}, "--every"},
        {{"--model", folder.path("absent.glb").string()}, "absent.glb"},
        {{"--model", model, "--scale", "0"}, "--scale"},
        {{"--model", model, "--clip", "dance"}, "bend"},
    };
    for (auto [arguments, cause] : slips) {
        arguments.insert(arguments.end(), {"--out", out});
        const command_result refused = run_crowd(arguments);
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err, says(cause));
        CHECK_FALSE(std::filesystem::exists(out));
    }
    const command_result done =
        run_crowd({"--model", model, "--avatars", "3", "--every", "40", "--scale", "30", "--out", out});
    CHECK(done.status == 0);
    CHECK_THAT(done.out, says("3 avatars of 6 skinned vertices"));
    CHECK_THAT(done.err, says("give --scale"));
    CHECK(std::filesystem::exists(std::filesystem::path(out) / "frame040.png"));
}

}  // namespace rigcoat::conformance
