// `./run crowd`: plays the story without a window, and writes its frames.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>

#include <CLI/CLI.hpp>

#include "cli/inspect_options.hpp"
#include "crowd/drawing.hpp"
#include "system/outputs.hpp"
#include "system/streams.hpp"

namespace rigcoat::conformance {
namespace {

struct crowd_arguments {
    story_options story{};
    vulkan::device_options device{};
    std::string out = "crowd-frames";
    int every = 4;
};

std::string frame_name(int frame) {
    return "frame" + std::to_string(1000 + frame).substr(1) + ".png";
}

void print_frame(int frame, const crowd_plan& plan, const char* caption) {
    const auto mapped = [](const crowd_body& body) { return body.weather.has_map(); };
    std::printf("%5d  %5td  %4td  %6td  %6.1f  %s\n", frame,
                std::ranges::count(plan.bodies, true, &crowd_body::moved),
                std::ranges::count_if(plan.bodies, mapped),
                std::ranges::count(plan.commands, crowd_command::kind::dispatch, &crowd_command::what),
                static_cast<double>(plan.bytes) * 1e-6, caption != nullptr ? caption : "");
    std::fflush(stdout);
}

void play(crowd_arguments arguments) {
    // Only an earlier run's frames are replaced.
    const std::filesystem::path folder = arguments.out;
    const auto frames = picture_kind("a frame", [](std::uint32_t width, std::uint32_t height) {
        return width == crowd_story::width && height == crowd_story::height;
    });
    for (int frame = 0; frame < crowd_story::frames; frame += arguments.every)
        check_output(folder / frame_name(frame), frames);

    vulkan::device gpu(arguments.device);
    arguments.story.max_buffer_bytes = gpu.limits().maxStorageBufferRange;
    crowd_story story(arguments.story);
    example::vulkan_backend backend(vulkan::backend_options(gpu));
    crowd_drawing picture(gpu, story);

    const character& who = story.star().who();
    std::printf("%s: %u avatars of %zu skinned vertices, %.3g m tall\nframe  moved  maps  passes      MB\n",
                gpu.name().c_str(), arguments.story.avatars, skinned_vertices(who),
                static_cast<double>(story.star().size().z));
    bool clipped = false;
    for (int frame = 0; frame < crowd_story::frames; ++frame) {
        const crowd_plan& plan = story.plan(frame);
        const bool pictured = frame % arguments.every == 0;
        gpu.submit([&](vulkan::commands& list) {
            vulkan::record_plan(backend, list, plan);
            if (pictured) picture.record(list, frame, plan, backend);
        });
        if (pictured) write_output(folder / frame_name(frame), frames, to_png(picture.read()));

        for (const std::string& warning : story.take_warnings())
            std::fprintf(stderr, "warning: the crowd goes on without a job that failed: %s\n",
                         warning.c_str());
        if (plan.bodies[0].weather.clipped && !std::exchange(clipped, true))
            std::fprintf(stderr,
                         "warning: the avatar is too large for its shelter map. If one unit of the model is "
                         "not a metre, give --scale.\n");
        if (story.caption(frame) != nullptr || frame % 4 == 0) print_frame(frame, plan, story.caption(frame));
    }
    std::printf("The frames are in %s\n", folder.string().c_str());
}

int run(int argc, char** argv) {
    crowd_arguments to;
    CLI::App app("Plays a crowd's short story on Vulkan, and writes its frames as PNG files.");
    add_avatar_options(app, to.story.model, "--model");
    app.add_option_function<std::string>(
           "--clip", [&to](const std::string& name) { to.story.clip = name; },
           "The clip to stand in; by default one that is named like \"idle\"")
        ->type_name("NAME");
    app.add_option("--avatars", to.story.avatars, "How many there are")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--out", to.out, "The folder for the frames")->check(some_path())->capture_default_str();
    app.add_option("--every", to.every, "Write every Nth frame; there are 10 a second")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--device", to.device.name, "Part of the Vulkan device's name");
    app.add_flag("--validate", to.device.validate, "Run under synchronisation validation");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    play(to);
    return 0;
}

}  // namespace
}  // namespace rigcoat::conformance

int main(int argc, char** argv) try {
    rigcoat::conformance::reserve_standard_streams();
    const int exit_status = rigcoat::conformance::run(argc, argv);
    rigcoat::conformance::finish_standard_output();
    return exit_status;
} catch (const std::exception& error) {
    std::fprintf(stderr, "crowd: %s\n", error.what());
    return 2;
}
