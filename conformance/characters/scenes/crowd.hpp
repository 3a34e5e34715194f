#pragma once

#include <stdexcept>
#include <vector>

#include <rigcoat/crowd/planner.hpp>

#include "characters/pose.hpp"

// A character as the crowd planner takes it. Its joints are all of its nodes.
namespace rigcoat::conformance {

/// For `add_avatar` and `set_shape` from `node_pose(who)`, and for `pose` from any other.
inline std::vector<glm::mat4> crowd_joints(const pose& nodes) {
    return {nodes.begin(), nodes.end()};
}

/// One mesh with every influence, or as a rigid attachment. It points into the character.
class crowd_mesh_source {
public:
    crowd_mesh_source(const character& who, const mesh& part)
        : part_(&part), inverse_bind_(part.inverse_bind.begin(), part.inverse_bind.end()) {
        if (part.skinned) placement_ = glm::mat4(bind_transform(who, part));
    }

    /// It points into this object too. A mesh without triangles is empty, and so never drawn.
    [[nodiscard]] crowd_mesh_input input() const {
        const mesh& part = *part_;
        if (part.indices.empty()) return {};
        const skin_input rigid{
            .positions = part.positions, .normals = part.normals, .tangents = part.tangents};
        return {.vertices = part.skinned ? part.input() : rigid,
                .indices = part.indices,
                .skeleton = part.skeleton,
                .inverse_bind = inverse_bind_,
                .placement = placement_};
    }

private:
    const mesh* part_;
    std::vector<glm::mat4> inverse_bind_;
    std::optional<glm::mat4> placement_;
};

/// Registers every mesh, and gives the outfit in the character's order. Throws an error that names the mesh.
inline std::vector<crowd_mesh> add_outfit(crowd_planner& crowd, const character& who) {
    std::vector<crowd_mesh> outfit;
    for (const mesh& part : who.meshes) {
        const auto added = crowd.add_mesh(crowd_mesh_source(who, part).input());
        if (!added) throw std::runtime_error("mesh " + part.name + ": " + added.error().message);
        outfit.push_back(*added);
    }
    return outfit;
}

/// Adds an avatar who wears that outfit, at rest in the pose that the nodes give. Throws if it cannot.
inline crowd_avatar add_wearer(crowd_planner& crowd, const character& who,
                               std::span<const crowd_mesh> outfit) {
    const auto added = crowd.add_avatar(crowd_joints(node_pose(who)), outfit);
    if (!added) throw std::runtime_error(who.name + ": " + added.error().message);
    return *added;
}

}  // namespace rigcoat::conformance
