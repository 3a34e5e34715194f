#include "crowd/actor.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/shelter/frame.hpp>

namespace rigcoat::conformance {
namespace {

/// The clip with the shortest name that holds the first of these words that any does, or else `otherwise`.
const clip* clip_like(const character& who, std::initializer_list<const char*> words, const clip* otherwise) {
    for (const char* word : words) {
        const clip* best = nullptr;
        for (const clip* each : playable_clips(who)) {
            std::string name = each->name;
            for (char& letter : name)
                letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
            if (name.find(word) != std::string::npos && (best == nullptr || name.size() < best->name.size()))
                best = each;
        }
        if (best != nullptr) return best;
    }
    return otherwise;
}

}  // namespace

actor::actor(character model, const std::optional<std::string>& standing)
    : who_(std::move(model)), rest_(root_motion(who_, node_pose(who_)).at(0)) {
    const std::vector<const clip*> all = playable_clips(who_);
    const clip* const stand =
        standing ? &find_clip(who_, *standing)
                 : clip_like(who_, {"idle", "stand", "walk"}, all.empty() ? nullptr : all[0]);
    const clip* const walk = clip_like(who_, {"walk"}, stand);
    const std::array chosen{stand, walk, clip_like(who_, {"run", "sprint", "jog"}, walk)};
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        if (chosen[i] != nullptr)
            gaits_[i].emplace(motion{root_motion(who_, *chosen[i]), chosen[i]->seconds});
    }

    low_ = glm::vec3(std::numeric_limits<float>::max());
    high_ = -low_;
    for (const double share : {0.0, 0.25, 0.5, 0.75}) {
        const pose nodes = pose_at(gait::standing, gaits_[0] ? share * gaits_[0]->seconds : 0);
        for (const mesh& part : who_.meshes) {
            const std::vector<glm::dvec3> points = exact_positions(part, nodes);
            for (const std::uint32_t index : part.indices) {
                const glm::vec3 point = to_map_axes(glm::vec3(points[index]), who_.up);
                low_ = glm::min(low_, point);
                high_ = glm::max(high_, point);
            }
        }
    }
    const float extent = std::max({size().x, size().y, size().z});
    if (!(extent > 1e-6F && extent < 1e6F))
        throw std::runtime_error(who_.name + " has no triangles of a size that can be drawn; see --scale");
}

pose actor::pose_at(gait how, double seconds) const {
    if (const std::optional<motion>& played = gaits_[static_cast<std::size_t>(how)])
        return played->travel.at(played->seconds > 0 ? std::fmod(seconds, played->seconds) : 0).nodes;
    pose nodes = bent_pose(who_, 1.5 * std::sin(2 * seconds));
    const glm::dmat4 home = glm::inverse(rest_.placement);
    for (glm::dmat4& node : nodes) node = home * node;
    return nodes;
}

std::vector<glm::mat4> actor::rest_joints() const {
    return {rest_.nodes.begin(), rest_.nodes.end()};
}

std::vector<glm::mat4> actor::joints(gait how, double seconds) const {
    const pose nodes = pose_at(how, seconds);
    return {nodes.begin(), nodes.end()};
}

glm::mat4 actor::placement(const glm::vec2& place, float turn) const {
    const auto in_world = [&](const glm::vec3& v) { return from_map_axes(v, who_.up); };
    const glm::mat4 there = glm::translate(glm::mat4(1), in_world({place, 0}));
    const float facing = turn + (who_.faces_back ? std::numbers::pi_v<float> : 0);
    return glm::translate(glm::rotate(there, facing, in_world({0, 0, 1})),
                          -in_world({glm::vec2(low_ + high_) / 2.0F, low_.z}));
}

}  // namespace rigcoat::conformance
