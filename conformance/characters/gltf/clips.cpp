#include "characters/gltf/clips.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace rigcoat::conformance::gltf {
namespace {

constexpr std::array<std::string_view, 3> target_paths{"translation", "rotation", "scale"};

/// A channel without its keys, or nothing if it moves no node.
std::optional<channel> aim_of(const json& root, const json& target) {
    channel track;
    std::string_view path = target["path"].text();
    const std::string_view pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].text("");
    if (path == "pointer" && pointer.starts_with("/nodes/")) {
        const char* end =
            std::from_chars(pointer.data() + 7, pointer.data() + pointer.size(), track.node).ptr;
        if (track.node >= root["nodes"].size()) refuse("the file has no node for ", in_quotes(pointer));
        path = pointer.substr(std::min(pointer.size(), static_cast<std::size_t>(end - pointer.data()) + 1));
    } else if (target["node"] && path != "weights") {
        track.node = target["node"].in("nodes").index();
    } else {
        return std::nullopt;
    }
    const auto* known = std::ranges::find(target_paths, path);
    track.path = static_cast<channel::target>(known - target_paths.begin());
    if (known != target_paths.end()) return track;
    // Extensions and later versions may add paths. Without those, an unknown one is a mistake.
    if (root["asset"]["version"].text() == "2.0" && root["extensionsUsed"].size() == 0)
        refuse("glTF has no animation path ", in_quotes(path));
    return std::nullopt;
}

/// Calls `step` with each channel that moves a node and its sampler, and returns what was refused.
template <class Step>
std::vector<clip::flaw> visit_channels(const json& root, const json& animation, Step step) {
    std::vector<clip::flaw> flaws;
    const std::string whole = flaw_in([&] {
        const json channels = animation["channels"], samplers = animation["samplers"];
        for (std::size_t n = 0; n < channels.size(); ++n) {
            std::optional<channel> track = aim_of(root, channels[n]["target"]);
            if (!track) continue;
            const std::string cause = flaw_in([&] {
                const std::size_t index = channels[n]["sampler"].count();
                if (index >= samplers.size())
                    refuse("it uses sampler ", index, ", but the clip has ", samplers.size());
                step(*track, samplers[index]);
            });
            if (cause.empty()) continue;
            const std::string path(target_paths.at(static_cast<std::size_t>(track->path)));
            flaws.push_back(
                {track->node, "the " + path + " of node " + std::to_string(track->node) + ": " + cause});
        }
    });
    if (!whole.empty()) flaws.push_back({std::nullopt, whole});
    return flaws;
}

void read_keys(channel& track, accessor_reader& data, const json& sampler) {
    const std::string_view between = sampler["interpolation"].text("LINEAR");
    if (between == "STEP")
        track.between = channel::interpolation::step;
    else if (between == "CUBICSPLINE")
        track.between = channel::interpolation::cubic;
    else if (between != "LINEAR")
        refuse("glTF has no interpolation ", in_quotes(between));

    const json input = sampler["input"].in("accessors"), output = sampler["output"].in("accessors");
    const std::size_t keys = input["count"].count(), count = output["count"].count();
    if (keys == 0 || count != (track.between == channel::interpolation::cubic ? 3 * keys : keys))
        refuse("it has ", count, " values for ", keys, " ", between, " keys");
    const auto finite = [](double number) { return std::isfinite(number); };
    std::vector<double> times = data.values(input, 1);
    if (!std::ranges::all_of(times, finite) || !std::ranges::is_sorted(times))
        refuse("its key times are not finite and in order");
    const std::size_t width = track.path == channel::target::rotation ? 4 : 3;
    const std::vector<double> numbers = data.values(output, width);
    if (!std::ranges::all_of(numbers, finite)) refuse("one of its keys is not finite");
    track.times = std::move(times);
    track.values.reserve(count);
    for (std::size_t at = 0; at < numbers.size(); at += width)
        track.values.emplace_back(numbers[at], numbers[at + 1], numbers[at + 2],
                                  width == 4 ? numbers[at + 3] : 0);
}

std::size_t animation_count(const json& root) {
    std::size_t count = 0;
    flaw_in([&] { count = root["animations"].size(); });
    return count;
}

}  // namespace

std::size_t declared_keys(accessor_reader& data, const json& root) {
    std::size_t keys = 0;
    for (std::size_t n = 0; n < animation_count(root); ++n) {
        visit_channels(root, root["animations"][n], [&](const channel&, const json& sampler) {
            keys += sampler["output"].in("accessors")["count"].count();
            for (const char* side : {"input", "output"}) data.declare(sampler[side].in("accessors"));
        });
    }
    return keys;
}

std::vector<clip> read_clips(accessor_reader& data, const json& root) {
    std::vector<clip> clips;
    for (std::size_t n = 0; n < animation_count(root); ++n) {
        const json animation = root["animations"][n];
        clip motion;
        motion.name = animation.name_or("clip" + std::to_string(n));
        motion.flaws = visit_channels(root, animation, [&](channel& track, const json& sampler) {
            read_keys(track, data, sampler);
            motion.seconds = std::max(motion.seconds, track.times.back());
            motion.channels.push_back(std::move(track));
        });
        if (!motion.channels.empty() || !motion.flaws.empty()) clips.push_back(std::move(motion));
    }
    return clips;
}

}  // namespace rigcoat::conformance::gltf
