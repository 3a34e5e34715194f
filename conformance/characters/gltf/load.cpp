#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "characters/gltf.hpp"
#include "characters/gltf/clips.hpp"
#include "characters/gltf/files.hpp"
#include "characters/gltf/meshes.hpp"
#include "characters/gltf/primitives.hpp"
#include "characters/hierarchy.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace gltf {
namespace {

std::vector<node> read_nodes(const tinygltf::Model& model) {
    std::vector<node> nodes(model.nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const tinygltf::Node& from = model.nodes[index];
        node& to = nodes[index];
        to.name = from.name.empty() && from.mesh >= 0 ? item(model.meshes, from.mesh).name : from.name;
        if (to.name.empty()) to.name = "node" + std::to_string(index);
        if (!from.matrix.empty()) to.matrix = glm::make_mat4(from.matrix.data());
        if (!from.translation.empty()) to.translation = glm::make_vec3(from.translation.data());
        if (!from.scale.empty()) to.scale = glm::make_vec3(from.scale.data());
        if (!from.rotation.empty())
            to.rotation = glm::normalize(glm::dquat(from.rotation[3], glm::make_vec3(from.rotation.data())));
        for (const int child : from.children) {
            int& parent = nodes[static_cast<std::size_t>(child)].parent;
            if (parent >= 0 && parent != static_cast<int>(index)) {
                refuse("node ", child, " is a child of both node ", parent, " and node ", index,
                       ": a node cycle or a shared node");
            }
            parent = static_cast<int>(index);
        }
    }
    return nodes;
}

/// The nodes whose meshes are shown: those of the default scene, or else of the first, or else all.
std::vector<std::size_t> shown_nodes(const tinygltf::Model& model, const std::vector<node>& nodes) {
    std::vector<bool> in_scene(nodes.size(), model.scenes.empty());
    if (!model.scenes.empty()) {
        for (const int top : item(model.scenes, std::max(model.defaultScene, 0)).nodes)
            in_scene[static_cast<std::size_t>(top)] = true;
    }
    std::vector<std::size_t> shown;
    for (const std::size_t at : parents_first(nodes)) {
        if (nodes[at].parent >= 0 && in_scene[static_cast<std::size_t>(nodes[at].parent)])
            in_scene[at] = true;
        if (in_scene[at] && model.nodes[at].mesh >= 0) shown.push_back(at);
    }
    std::ranges::sort(shown);
    return shown;
}

/// Adds up what the model declares. A few bytes can declare any amount, through an accessor without data or a
/// mesh that many nodes show.
void check_counts(const tinygltf::Model& model, const std::vector<std::size_t>& shown,
                  const model_limits& limits) {
    allowance primitives(limits.primitives, "primitives");
    allowance vertices(limits.vertices, "vertices");
    allowance triangles(limits.triangles, "triangles");
    allowance morphed(limits.morphed_vertices, "morphed vertices");
    allowance joints(limits.skin_joints, "joints, counted for each mesh");
    for (const std::size_t at : shown) {
        if (model.nodes[at].skin >= 0) {
            const tinygltf::Skin& skin = item(model.skins, model.nodes[at].skin);
            const std::size_t matrices =
                skin.inverseBindMatrices < 0 ? 0 : item(model.accessors, skin.inverseBindMatrices).count;
            allowance(max_nodes, "joints in a skin").spend(std::max(skin.joints.size(), matrices));
            joints.spend(std::max(skin.joints.size(), matrices));
        }
        const std::vector<double>& weights = morph_weights_of(model, model.nodes[at]);
        const std::vector<tinygltf::Primitive>& runs = item(model.meshes, model.nodes[at].mesh).primitives;
        primitives.spend(std::max<std::size_t>(runs.size(), 1));
        for (const tinygltf::Primitive& run : runs) {
            if (!is_surface(run)) continue;
            const std::size_t count = item(model.accessors, run.attributes.at("POSITION")).count;
            vertices.spend(count);
            triangles.spend(most_triangles(model, run));
            if (model.nodes[at].skin >= 0)
                allowance(max_influences, "influences a vertex").spend(4 * weight_sets(run));
            for (std::size_t target = 0; target < std::min(weights.size(), run.targets.size()); ++target) {
                if (weights[target] != 0) morphed.spend(count + 1);
            }
        }
    }
    allowance keys(limits.keys, "animation keys");
    for (const tinygltf::Animation& motion : model.animations) {
        for (const tinygltf::AnimationChannel& track : motion.channels) {
            if (moves_node(track)) keys.spend(item(model.accessors, sampler_of(motion, track).output).count);
        }
    }
}

/// glTF forbids a matrix on an animated node, but exporters write one. A clip must replace it, not add to it.
void split_matrix(node& joint) {
    const glm::dmat3 linear(joint.matrix);
    const double volume = glm::determinant(linear);
    if (joint.matrix == glm::dmat4(1.0) || !std::isnormal(volume)) return;
    joint.translation = glm::dvec3(joint.matrix[3]);
    joint.scale = {std::copysign(glm::length(linear[0]), volume), glm::length(linear[1]),
                   glm::length(linear[2])};
    joint.rotation = glm::normalize(glm::quat_cast(
        glm::dmat3(linear[0] / joint.scale.x, linear[1] / joint.scale.y, linear[2] / joint.scale.z)));
    joint.matrix = glm::dmat4(1.0);
}

void check_transforms(const character& who) {
    const pose world = node_pose(who);
    for (std::size_t at = 0; at < world.size(); ++at) {
        const auto fits_float = [](double number) { return std::abs(number) < 1e30; };
        if (!std::ranges::all_of(std::span(glm::value_ptr(world[at]), 16), fits_float)) {
            refuse("the transform of node ", in_quotes(who.nodes[at].name), " is too large to compute with");
        }
    }
}

character read_character(std::string_view bytes, std::optional<std::filesystem::path> folder,
                         const load_options& options) {
    const chunks container = split_container(bytes);
    const document parsed = parse_document(container.json, options.limits);
    accessor_reader data(parsed, container.binary, std::move(folder), options);

    character who;
    who.nodes = read_nodes(parsed.model);
    const std::vector<std::size_t> shown = shown_nodes(parsed.model, who.nodes);
    check_counts(parsed.model, shown, options.limits);
    for (const std::size_t at : shown) {
        const std::string& name = who.nodes[at].name;
        for (mesh& part : within("mesh " + in_quotes(name), [&] { return read_meshes(data, at, name); })) {
            who.meshes.push_back(std::move(part));
        }
    }
    if (who.meshes.empty()) refuse("its scene has no mesh with triangles");
    if (options.require_skin && std::ranges::none_of(who.meshes, &mesh::skinned)) {
        refuse("none of its meshes has a skin; export it with its armature and weights");
    }
    who.clips = read_clips(data);
    for (const clip& motion : who.clips) {
        for (const channel& track : motion.channels) split_matrix(who.nodes[track.node]);
    }
    check_transforms(who);
    return who;
}

template <class Step>
character within_memory(Step step) {
    try {
        return step();
    } catch (const std::bad_alloc&) {
        refuse("there is not enough memory for it");
    } catch (const std::length_error&) {
        refuse("there is not enough memory for it");
    }
}

}  // namespace
}  // namespace gltf

character load_character(const std::filesystem::path& file, const load_options& options) {
    character who = gltf::within(gltf::utf8(file), [&] {
        return gltf::within_memory([&] {
            const std::string bytes = gltf::read_model_file(file, options.limits.file_bytes);
            return gltf::read_character(bytes, std::filesystem::absolute(file).parent_path(), options);
        });
    });
    who.name = gltf::utf8(file.stem());
    return who;
}

character parse_character(std::string_view bytes, const load_options& options) {
    return gltf::within_memory([&] { return gltf::read_character(bytes, std::nullopt, options); });
}

}  // namespace rigcoat::conformance
