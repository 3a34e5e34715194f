#include "characters/gltf/clips.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace rigcoat::conformance::gltf {
namespace {

constexpr std::array<std::string_view, 3> target_paths{"translation", "rotation", "scale"};

/// The node that a channel aims at, unless it is for a morph, a material or the like.
std::optional<std::size_t> node_of(const json& root, const json& target) {
    const std::string_view pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].text("");
    if (target["node"]) return target["node"].in("nodes").index();
    if (!pointer.starts_with("/nodes/")) return std::nullopt;
    std::size_t at = max_nodes;
    std::from_chars(pointer.data() + 7, pointer.data() + pointer.size(), at);
    if (at >= root["nodes"].size()) refuse("the file has no node for ", in_quotes(pointer));
    return at;
}

/// Which part of its node's transform a channel sets, if any.
std::optional<channel::target> path_of(const json& root, const json& target) {
    std::string_view path = target["path"].text();
    if (path == "pointer") {
        path = target["extensions"]["KHR_animation_pointer"]["pointer"].text();
        path.remove_prefix(path.find('/', 7) + 1);
    }
    const auto* known = std::ranges::find(target_paths, path);
    if (known != target_paths.end()) return static_cast<channel::target>(known - target_paths.begin());
    // Extensions and later versions may add paths. Without those, an unknown one is a mistake.
    if (path != "weights" && root["asset"]["version"].text() == "2.0" && root["extensionsUsed"].size() == 0)
        refuse("glTF has no animation path ", in_quotes(path));
    return std::nullopt;
}

/// Calls `step` with each channel that moves a node and its sampler, and returns what was refused. A channel
/// without a node moves nothing, so its flaw counts only if the clip has nothing else to play.
template <class Step>
std::vector<clip::flaw> visit_channels(const json& root, const json& animation, Step step) {
    std::vector<clip::flaw> flaws;
    std::size_t count = 0, played = 0;
    std::string astray = flaw_in([&] { count = animation["channels"].size(); });
    for (std::size_t n = 0; n < count; ++n) {
        std::optional<std::size_t> at;
        std::optional<channel::target> path;
        const std::string cause = flaw_in([&] {
            const json entry = animation["channels"][n];
            at = node_of(root, entry["target"]);
            path = at ? path_of(root, entry["target"]) : std::nullopt;
            if (!at || !path) return;
            const std::size_t index = entry["sampler"].count(), samplers = animation["samplers"].size();
            if (index >= samplers) refuse("it uses sampler ", index, ", but the clip has ", samplers);
            step(channel{*at, *path, channel::interpolation::linear, {}, {}}, animation["samplers"][index]);
            ++played;
        });
        if (cause.empty()) continue;
        const std::string what(path ? target_paths.at(static_cast<std::size_t>(*path)) : "channel");
        if (at)
            flaws.push_back({at, "the " + what + " of node " + std::to_string(*at) + ": " + cause});
        else
            astray = cause;
    }
    if (played == 0 && !astray.empty()) flaws.push_back({std::nullopt, astray});
    return flaws;
}

/// A sampler's count of values. One that its view cannot hold is a flaw, and so never counts towards the
/// limit.
std::size_t value_count(const json& sampler) {
    const json output = sampler["output"].in("accessors");
    const std::size_t count = output["count"].count();
    if (output["bufferView"] && 3 * count > output["bufferView"].in("bufferViews")["byteLength"].count())
        refuse("its ", count, " values run past their buffer view");
    return count;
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
    const std::size_t keys = input["count"].count(), count = value_count(sampler);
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
            keys += value_count(sampler);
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
        motion.flaws = visit_channels(root, animation, [&](channel track, const json& sampler) {
            read_keys(track, data, sampler);
            motion.seconds = std::max(motion.seconds, track.times.back());
            motion.channels.push_back(std::move(track));
        });
        if (!motion.channels.empty() || !motion.flaws.empty()) clips.push_back(std::move(motion));
    }
    return clips;
}

}  // namespace rigcoat::conformance::gltf
