#include <algorithm>
#include <array>

#include "characters/armatures.hpp"
#include "characters/gltf.hpp"
#include "characters/gltf/clips.hpp"
#include "characters/gltf/files.hpp"
#include "characters/gltf/meshes.hpp"
#include "characters/gltf/nodes.hpp"
#include "characters/pose.hpp"
#include "system/text.hpp"

namespace rigcoat::conformance {
namespace gltf {
namespace {

/// Whether an extension is read here, or has no bearing on the model's shape.
bool can_honour(std::string_view extension) {
    constexpr std::array read{"KHR_mesh_quantization",   "KHR_draco_mesh_compression",
                              "KHR_meshopt_compression", "EXT_meshopt_compression",
                              "KHR_node_visibility",     "KHR_animation_pointer"};
    constexpr std::array words{
        "texture",          "material",       "image",         "_lights",       "_lightmap",
        "_technique",       "_xmp",           "MSFT_packing_", "_audio",        "_physics",
        "_implicit_shapes", "_interactivity", "_hoverability", "_selectability"};
    return std::ranges::count(read, extension) != 0 || extension.starts_with("VRM") ||
           std::ranges::any_of(words,
                               [&](const char* word) { return extension.find(word) != extension.npos; });
}

void check_demands(json_tree& tree) {
    const json root(tree), version = root["asset"]["version"], required = root["extensionsRequired"];
    if (!version) refuse("it is JSON but not glTF: asset.version is missing");
    if (!version.text().starts_with("2."))
        refuse("it is glTF ", in_quotes(version.text()), "; only glTF 2 is read");
    if (const std::string_view least = root["asset"]["minVersion"].text("2.0"); least > "2.0")
        refuse("it needs a reader of glTF ", in_quotes(least), "; export it as glTF 2.0");
    std::set<std::string_view> unknown;
    for (std::size_t n = 0; n < required.size(); ++n) {
        if (!can_honour(required[n].text())) unknown.insert(required[n].text());
    }
    // One that no object has may change the meaning of any, as KHR_mesh_quantization does.
    for (const std::string_view name : tree.bar_extensions(unknown)) refuse_extension(name);
}

/// VRM 1.0 turned its avatars round, and renamed its extension.
bool is_vrm_0(const json& root) {
    bool old = false;
    flaw_in([&] { old = root["extensions"]["VRM"] && !root["extensions"]["VRMC_vrm"]; });
    return old;
}

/// Lists that read the same positions would each copy them all. A mesh that several nodes show is no such
/// case.
void trim_shared_lists(std::map<std::size_t, std::vector<vertex_list>>& shown, const json& nodes) {
    std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>> readers;
    for (const auto& [at, lists] : shown) {
        for (const vertex_list& list : lists)
            readers[list.positions].emplace(nodes[at]["mesh"].count(), list.runs[0].index());
    }
    for (auto& [at, lists] : shown) {
        for (vertex_list& list : lists) list.trimmed = readers[list.positions].size() > 1;
    }
}

/// Reads the nodes, the meshes and the clips, once all that they declare is known to be within the limits.
character read_scene(const json& root, accessor_reader& data, const load_options& options) {
    character who;
    const json nodes = root["nodes"];
    std::map<std::size_t, std::vector<vertex_list>> shown;
    for (const std::size_t at : read_nodes(root, who)) shown[at] = {};
    const auto for_each_mesh = [&](auto step) {
        std::erase_if(shown, [&](const auto& entry) {
            const std::string& name = who.nodes[entry.first].name;
            const std::string flaw = flaw_in([&] { step(nodes[entry.first], shown.at(entry.first)); });
            if (flaw.empty()) return false;
            if (!matches_any(options.hidden, name)) refuse("mesh ", in_quotes(name), ": ", flaw);
            who.left_out.push_back(name);
            return true;
        });
    };
    geometry_budget budget{options.limits};
    for_each_mesh([&](const json& holder, auto& lists) { lists = vertex_lists(holder, budget); });
    trim_shared_lists(shown, nodes);
    for_each_mesh([&](const json& holder, const auto& lists) { spend_on(holder, lists, budget, data); });
    if (options.with_clips) allowance(options.limits.keys, "animation keys").spend(declared_keys(data, root));
    allowance(options.limits.buffer_bytes, "bytes of buffers").spend(data.declared_bytes());

    for_each_mesh([&](const json& holder, const auto& lists) {
        std::vector<mesh> parts = read_meshes(data, holder, lists, budget);
        for (const mesh& part : parts) check_nodes_of(part, who.nodes);
        for (mesh& part : parts)
            who.meshes.emplace_back(std::move(part)).name = who.nodes[holder.index()].name;
    });
    if (options.with_clips) who.clips = read_clips(data, root);
    return who;
}

character read_character(std::string bytes, std::optional<std::filesystem::path> folder,
                         const load_options& options) try {
    allowance(options.limits.file_bytes, "bytes").spend(bytes.size());
    const chunks container = split_container(bytes);
    json_tree tree({bytes.data() + (container.json.data() - bytes.data()), container.json.size()},
                   options.limits);
    check_demands(tree);
    accessor_reader data(container.binary, std::move(folder), options);
    character who = read_scene(json(tree), data, options);
    if (who.meshes.empty()) refuse("its scene has no mesh with triangles");
    if (options.require_skin && std::ranges::none_of(who.meshes, &mesh::skinned))
        refuse("none of its meshes has a skin; export it with its armature and weights");

    who.faces_back = is_vrm_0(json(tree));
    join_armatures(who);
    // glTF forbids a matrix on an animated node, but exporters write one. A clip replaces it.
    for (const clip& motion : who.clips) {
        for (const channel& track : motion.channels) split_matrix(who.nodes[track.node]);
    }
    wind_for_node_pose(who);
    return who;
} catch (const std::bad_alloc&) {
    refuse("there is not enough memory for it");
}

}  // namespace
}  // namespace gltf

character load_character(const std::filesystem::path& file, const load_options& options) {
    character who = gltf::within(gltf::utf8(file), [&] {
        std::string bytes = gltf::read_model_file(file, options.limits.file_bytes);
        if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = read_text_file(file);
        return gltf::read_character(std::move(bytes), std::filesystem::absolute(file).parent_path(), options);
    });
    who.name = gltf::utf8(file.stem());
    return who;
}

character parse_character(std::string_view bytes, const load_options& options) {
    return gltf::read_character(std::string(bytes), std::nullopt, options);
}

}  // namespace rigcoat::conformance
