#include "crowd/walkers.hpp"

#include <algorithm>
#include <cstdlib>

#include "characters/gltf.hpp"
#include "characters/modular_body.hpp"
#include "characters/scenes/crowd.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {

const character& dressed_character() {
    static const character who = [] {
        if (const char* corpus = std::getenv("RIGCOAT_CORPUS"); corpus != nullptr && *corpus != '\0')
            return load_character(std::filesystem::path(corpus) / "second_life/ruth2_clothed.glb");
        modular_options options = mixed_seams();
        options.extras.clothes = true;
        return make_modular_body(options).who;
    }();
    return who;
}

walkers::walkers(std::size_t count, const crowd_options& options, bool every_node)
    : crowd_(value_or_throw(make_crowd_planner(options))) {
    const character& who = dressed_character();
    for (std::size_t node = 0; node < who.nodes.size(); ++node) {
        const auto lists = [node](const mesh& part) { return std::ranges::count(part.skeleton, node) != 0; };
        if (every_node || std::ranges::any_of(who.meshes, lists))
            nodes_.push_back(static_cast<std::uint16_t>(node));
    }
    const auto joints_of = [&](const pose& nodes) {
        std::vector<glm::mat4> kept;
        for (const std::uint16_t node : nodes_) kept.emplace_back(nodes[node]);
        return kept;
    };
    std::vector<crowd_mesh> outfit;
    for (const mesh& part : who.meshes) {
        const crowd_mesh_source source(who, part);
        const std::vector<std::uint16_t> skeleton = skeleton_of(part);
        crowd_mesh_input input = source.input();
        input.skeleton = skeleton;
        outfit.push_back(value_or_throw(crowd_.add_mesh(input)));
    }
    const std::vector<glm::mat4> rest = joints_of(node_pose(who));
    for (std::size_t n = 0; n < count; ++n)
        avatars_.push_back(value_or_throw(crowd_.add_avatar(rest, outfit)));
    while (const crowd_job job = crowd_.take_job()) throw_if_failed(job.run());
    const clip& walk = find_clip(who, "walk");
    for (int frame = 0; frame < 60 * walk.seconds; ++frame)
        poses_.push_back(joints_of(clip_pose(who, walk, frame / 60.0)));
}

std::vector<std::uint16_t> walkers::skeleton_of(const mesh& part) const {
    std::vector<std::uint16_t> skeleton;
    for (const std::uint16_t node : part.skeleton)
        skeleton.push_back(static_cast<std::uint16_t>(std::ranges::find(nodes_, node) - nodes_.begin()));
    return skeleton;
}

const crowd_plan& walkers::next() {
    // The first frames are long, and in them everyone stands still to gather snow.
    const bool gathering = plan_.number < settling_frames / 2;
    microseconds_ += gathering ? 10'000'000 : 16'667;
    const std::size_t frame = gathering ? 0 : plan_.number - settling_frames / 2;
    for (std::size_t n = 0; n < avatars_.size(); ++n) {
        crowd_place place{.pixels = static_cast<std::uint32_t>(8000 / (8 + n)), .own = n == 0};
        place.placement[3] = {static_cast<float>(n), 0, static_cast<float>(frame % 36000) * 0.02F, 1};
        throw_if_failed(crowd_.pose(avatars_[n], joints(n, frame), place));
    }
    throw_if_failed(crowd_.plan(plan_, microseconds_, {.snowfall = 1}));
    return plan_;
}

}  // namespace rigcoat::conformance
