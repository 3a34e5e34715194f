#include "characters/gltf/clips.hpp"

#include <algorithm>
#include <cmath>

#include "characters/hierarchy.hpp"

namespace rigcoat::conformance::gltf {
namespace {

channel::interpolation interpolation_named(const std::string& name) {
    if (name == "LINEAR") return channel::interpolation::linear;
    if (name == "STEP") return channel::interpolation::step;
    if (name == "CUBICSPLINE") return channel::interpolation::cubic;
    refuse("glTF has no interpolation ", in_quotes(name));
}

/// Extensions and later versions may add paths. Without those, an unknown one is a mistake.
void check_skipped_path(const tinygltf::Model& model, const tinygltf::AnimationChannel& track) {
    const bool plain = model.asset.version == "2.0" && model.extensionsUsed.empty();
    if (plain && track.target_node >= 0 && track.target_path != "weights")
        refuse("glTF has no animation path ", in_quotes(track.target_path));
}

channel read_channel(accessor_reader& data, const tinygltf::AnimationChannel& from,
                     const tinygltf::AnimationSampler& sampler) {
    channel track;
    track.node = static_cast<std::size_t>(from.target_node);
    if (from.target_path == "rotation") track.path = channel::target::rotation;
    if (from.target_path == "scale") track.path = channel::target::scale;
    track.between = interpolation_named(sampler.interpolation);

    const std::size_t keys = data.accessor(sampler.input).count;
    const std::size_t count = data.accessor(sampler.output).count;
    if (keys == 0 || count != (track.between == channel::interpolation::cubic ? 3 * keys : keys)) {
        refuse("it has ", count, " values for ", keys, " ", sampler.interpolation, " keys");
    }
    const auto finite = [](double number) { return std::isfinite(number); };
    track.times = data.values(sampler.input, 1);
    if (!std::ranges::all_of(track.times, finite) || !std::ranges::is_sorted(track.times)) {
        refuse("its key times are not finite and in order");
    }
    const std::size_t width = track.path == channel::target::rotation ? 4 : 3;
    const std::vector<double> numbers = data.values(sampler.output, width);
    if (!std::ranges::all_of(numbers, finite)) refuse("one of its keys is not finite");
    track.values.reserve(count);
    for (std::size_t at = 0; at < numbers.size(); at += width) {
        track.values.emplace_back(numbers[at], numbers[at + 1], numbers[at + 2],
                                  width == 4 ? numbers[at + 3] : 0);
    }
    return track;
}

}  // namespace

bool moves_node(const tinygltf::AnimationChannel& track) {
    const std::string& path = track.target_path;
    return track.target_node >= 0 && (path == "translation" || path == "rotation" || path == "scale");
}

const tinygltf::AnimationSampler& sampler_of(const tinygltf::Animation& motion,
                                             const tinygltf::AnimationChannel& track) {
    if (static_cast<std::size_t>(track.sampler) >= motion.samplers.size()) {
        refuse("clip ", in_quotes(motion.name), " uses sampler ", track.sampler, ", but has ",
               motion.samplers.size());
    }
    return item(motion.samplers, track.sampler);
}

std::vector<clip> read_clips(accessor_reader& data) {
    std::vector<clip> clips;
    for (std::size_t index = 0; index < data.model().animations.size(); ++index) {
        const tinygltf::Animation& from = data.model().animations[index];
        clip motion;
        motion.name = from.name.empty() ? "clip" + std::to_string(index) : from.name;
        for (const tinygltf::AnimationChannel& track : from.channels) {
            if (!moves_node(track)) {
                within("clip " + in_quotes(motion.name), [&] { check_skipped_path(data.model(), track); });
                continue;
            }
            const std::string place = "clip " + in_quotes(motion.name) + ": the " + track.target_path +
                                      " of node " + std::to_string(track.target_node);
            motion.channels.push_back(
                within(place, [&] { return read_channel(data, track, sampler_of(from, track)); }));
            motion.seconds = std::max(motion.seconds, motion.channels.back().times.back());
        }
        if (!motion.channels.empty()) clips.push_back(std::move(motion));
    }
    return clips;
}

}  // namespace rigcoat::conformance::gltf
