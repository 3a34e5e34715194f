// Plays the story without a window, and writes its frames. Read frame.cpp next.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>

#include <CLI/CLI.hpp>

#include "drawing.hpp"
#include "frame.hpp"
#include "story.hpp"
#include "system/outputs.hpp"
#include "system/streams.hpp"

namespace rigcoat::example {
namespace {

std::string frame_name(int frame) {
    return "frame" + std::to_string(1000 + frame).substr(1) + ".png";
}

void play(const vulkan::device_options& device, const std::filesystem::path& folder, int every) {
    // Only an earlier run's frames are replaced.
    const auto frames = conformance::picture_kind("a frame", [](std::uint32_t width, std::uint32_t height) {
        return width == story::width && height == story::height;
    });
    for (int frame = 0; frame < story::frames; frame += every)
        check_output(folder / frame_name(frame), frames);

    vulkan::device gpu(device);
    wardrobe assets;
    const story script(assets);
    const wardrobe::buffers uploaded = assets.upload(gpu);
    bodies skinned(gpu, uploaded);
    weather sky(story::quick_snow(), story::large_pixels);
    wetness wet(gpu, story::quick_wetness(), uploaded, skinned);
    drawing picture(gpu, story::camera(), story::width, story::height);

    std::printf("%s\nframe  weld groups  maps  drawn  passes\n", gpu.name().c_str());
    for (int frame = 0; frame < story::frames; ++frame) {
        const world now = script.at(frame);
        const bool pictured = frame % every == 0;

        skinned.plan(now);
        sky.plan(gpu, now, skinned);
        wet.plan(now, skinned, sky);
        std::size_t passes = 0;
        gpu.submit([&](vulkan::commands& cmd) {
            record_frame(cmd, skinned, sky, wet);
            if (pictured) picture.record(cmd, now, skinned, sky, wet);
            passes =
                cmd.passes().size() - static_cast<std::size_t>(std::ranges::count(cmd.passes(), "barrier"));
        });

        if (pictured) write_output(folder / frame_name(frame), frames, to_png(picture.read()));
        if (const char* caption = story::caption(frame); caption != nullptr || frame % 4 == 0) {
            std::printf("%5d  %11zu  %4zu  %5zu  %6zu  %s\n", frame, skinned.seams.groups().size(),
                        sky.frame.meshes.size() / 2, sky.frame.due.size(), passes,
                        caption != nullptr ? caption : "");
            std::fflush(stdout);
        }
    }
    std::printf("The frames are in %s\n", folder.string().c_str());
}

int run(int argc, char** argv) {
    vulkan::device_options device;
    std::string folder = "crowd-frames";
    int every = 4;
    CLI::App app("Plays a crowd's short story on Vulkan, and writes its frames as PNG files.");
    app.add_option("--out", folder, "The folder for the frames")->capture_default_str();
    app.add_option("--every", every, "Write every Nth frame; there are 10 a second")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--device", device.name, "Part of the Vulkan device's name");
    app.add_flag("--validate", device.validate, "Run under synchronisation validation");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    play(device, folder, every);
    return 0;
}

}  // namespace
}  // namespace rigcoat::example

int main(int argc, char** argv) try {
    rigcoat::conformance::reserve_standard_streams();
    const int exit_status = rigcoat::example::run(argc, argv);
    rigcoat::conformance::finish_standard_output();
    return exit_status;
} catch (const std::exception& error) {
    std::fprintf(stderr, "crowd: %s\n", error.what());
    return 2;
}
