#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "inspect/inspect.hpp"

namespace rigcoat::conformance {

/// CLI::Range lets a NaN through.
inline CLI::Validator number_within(double low, double high, const std::string& in_words) {
    const auto check = [=](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        const bool good = !text.empty() && *end == '\0' && value >= low && value <= high;
        return good ? std::string() : "must be a number " + in_words + ", not \"" + text + "\"";
    };
    return {check, ""};
}

inline CLI::Validator some_path() {
    return {[](const std::string& text) { return std::string(text.empty() ? "must not be empty" : ""); }, ""};
}

inline CLI::Validator some_scale() {
    return number_within(1e-9, 1e9, "above 0, from 1e-9 to 1e9");
}

/// Each of these is acted on as it is read, so that a placement goes with the --attach before it.
inline void add_attachment_options(CLI::App& command, std::vector<attachment>& props) {
    const auto last_mount = [&props](const std::string& option) -> mount& {
        if (props.empty()) throw CLI::ValidationError(option, "must follow an --attach");
        return props.back().at;
    };
    const auto add_prop = [&props](const std::string& text) {
        try {
            props.push_back(parse_attachment(text));
        } catch (const std::runtime_error& error) {
            throw CLI::ValidationError("--attach", error.what());
        }
    };
    command.add_option_function<std::string>("--attach", add_prop, "Fix a prop to a joint; may be repeated")
        ->type_name("FILE:JOINT")
        ->trigger_on_parse();

    const auto add_vector = [&](const std::string& option, glm::dvec3 mount::* member, const char* purpose) {
        const auto set = [=](const std::string& text) {
            const std::vector<std::string> parts = CLI::detail::split(text, ',');
            if (parts.size() != 3) throw CLI::ValidationError(option, "must be X,Y,Z, not \"" + text + "\"");
            for (int axis = 0; axis < 3; ++axis) {
                const std::string& part = parts[static_cast<std::size_t>(axis)];
                const std::string fault = number_within(-1e4, 1e4, "within ±10000")(part);
                if (!fault.empty()) throw CLI::ValidationError(option, fault);
                (last_mount(option).*member)[axis] = std::strtod(part.c_str(), nullptr);
            }
        };
        command.add_option_function<std::string>(option, set, purpose)
            ->type_name("X,Y,Z")
            ->trigger_on_parse();
    };
    add_vector("--attach-offset", &mount::offset_m, "Move that prop from its joint, in metres");
    add_vector("--attach-rotation", &mount::rotation_degrees, "Turn it about x, y, then z, in degrees");
    command
        .add_option_function<double>(
            "--attach-scale", [=](double scale) { last_mount("--attach-scale").scale = scale; },
            "Metres in one of its units (default 1)")
        ->type_name("METRES")
        ->check(some_scale())
        ->trigger_on_parse();
}

inline void add_avatar_options(CLI::App& command, assembly& to, const std::string& files = "MODEL") {
    const auto set_files = [&to](const std::vector<std::string>& names) {
        to.files.assign(names.begin(), names.end());
    };
    command
        .add_option_function<std::vector<std::string>>(
            files, set_files,
            "A glTF character, then any further parts of it; the built-in mannequin if left out")
        ->type_name(files == "MODEL" ? "" : "FILE");
    command.add_option("--scale", to.scale, "Metres in one of the model's units (default 1)")
        ->type_name("METRES")
        ->check(some_scale());
    command
        .add_option_function<std::string>(
            "--up", [&to](const std::string& axis) { to.up = axis == "z" ? up_axis::z : up_axis::y; },
            "The model's up axis (default y)")
        ->type_name("y|z")
        ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case).description(""));
    command.add_option("--hide", to.hidden, "Leave out this node's mesh; * is any text; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    add_attachment_options(command, to.props);
    command.add_flag("--allow-outside-files", to.allow_outside_files,
                     "Let the model read buffers outside its folder");
}

inline void add_weld_options(CLI::App& command, weld_options& to) {
    command
        .add_option("--weld-distance", to.max_distance_m,
                    "How near two borders must be at rest (default 0.0002)")
        ->type_name("METRES")
        ->check(number_within(0, 1.0 / 64, "of metres from 0 to 0.015625"));
    command
        .add_option("--weld-weight-distance", to.max_weight_distance,
                    "How much their weights may differ (default 0.125)")
        ->type_name("SHARE")
        ->check(number_within(0, 1, "from 0 to 1"));
    command
        .add_option("--weld-dominant-margin", to.dominant_margin,
                    "A joint this near the heaviest is dominant too (default 0.0625)")
        ->type_name("SHARE")
        ->check(number_within(0, 1, "from 0 to 1"));
    command
        .add_option("--weld-layer-cosine", to.layer_cosine,
                    "Borders that face this much alike are layers (default 0.707)")
        ->type_name("COS")
        ->check(number_within(-1, 2, "from -1 to 2"));
    command
        .add_option("--weld-smooth-cosine", to.smooth_cosine,
                    "Normals that agree this much are averaged (default 0.866)")
        ->type_name("COS")
        ->check(number_within(0.0001, 2, "from 0.0001 to 2"));
}

inline void add_inspect_options(CLI::App& command, inspect_arguments& to) {
    command.add_option("--out", to.out, "The folder to write to (default report)")
        ->type_name("DIR")
        ->check(some_path());
    add_avatar_options(command, to.avatar);
    command
        .add_option_function<std::string>(
            "--rest", [&to](const std::string& shape) { to.rest_is_bind = shape == "bind"; },
            "The rest pose: the nodes' own (default) or the bind shape")
        ->type_name("node|bind")
        ->check(CLI::IsMember({"node", "bind"}).description(""));
    auto* clip = command
                     .add_option_function<std::string>(
                         "--clip", [&to](const std::string& name) { to.clip = name; },
                         "Stand in the weather as this clip has it")
                     ->type_name("NAME");
    command.add_option("--time", to.time, "The time in that clip (default 0)")
        ->type_name("SECONDS")
        ->check(number_within(0, 1e9, "of seconds from 0 to 1e9"))
        ->needs(clip);
    command.add_flag("--loop", to.loop, "Play that clip while it rains and snows")->needs(clip);
    command.add_option("--snow-seconds", to.snow_seconds, "How long it snows (default 240)")
        ->type_name("SECONDS")
        ->check(number_within(0, 3600, "of seconds from 0 to 3600"));
    command
        .add_option("--map-age", to.map_age,
                    "Take the map and its snow from this long before the pose (default 0)")
        ->type_name("SECONDS")
        ->check(number_within(0, 3600, "of seconds from 0 to 3600"));
    add_weld_options(command, to.weld);

    auto* no_pictures = command.add_flag("--no-pictures", to.no_pictures, "Write the figures alone");
    command.add_option("--device", to.device, "Part of a Vulkan device's name")
        ->type_name("NAME")
        ->excludes(no_pictures);
    command
        .add_option_function<std::string>(
            "--overview", [&to](const std::string& file) { to.overview = file; },
            "Also write the page's top strip as a PNG file")
        ->type_name("FILE")
        ->check(some_path())
        ->excludes(no_pictures);
}

}  // namespace rigcoat::conformance
