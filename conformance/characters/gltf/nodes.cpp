#include "characters/gltf/nodes.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "characters/gltf/refusal.hpp"

namespace rigcoat::conformance::gltf {
namespace {

using child_lists = std::vector<std::vector<std::size_t>>;

/// The children of each node. One that cannot be found is noted as its parent's flaw.
child_lists read_children(const json& all, std::vector<node>& nodes) {
    child_lists children(nodes.size());
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        std::size_t count = 0;
        nodes[at].flaw = flaw_in([&] { count = all[at]["children"].size(); });
        for (std::size_t n = 0; n < count; ++n) {
            const json link = all[at]["children"][n];
            const std::string flaw = flaw_in([&] {
                if (link) children[at].push_back(link.in("nodes").index());
            });
            if (!flaw.empty()) nodes[at].flaw = flaw;
        }
    }
    return children;
}

/// Gives each node its parent, for which one in the scene outranks any other. Returns why a node has no one
/// place.
std::vector<std::string> link_nodes(std::vector<node>& nodes, const child_lists& children,
                                    const std::vector<bool>& in_scene) {
    std::vector<std::string> tangles(nodes.size());
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        for (const std::size_t child : children[at]) {
            const auto other = static_cast<std::size_t>(nodes[child].parent);
            if (nodes[child].parent >= 0 && other != at) {
                if (in_scene[other] && !in_scene[at]) continue;
                tangles[child] = in_scene[other] != in_scene[at]
                                     ? ""
                                     : "node " + std::to_string(child) + " is a child of both node " +
                                           std::to_string(other) + " and node " + std::to_string(at) +
                                           ": a node cycle or a shared node";
            }
            nodes[child].parent = static_cast<int>(at);
        }
    }
    // A climb that meets its own trail has gone round a cycle, which is cut there.
    std::vector<std::size_t> trail(nodes.size(), nodes.size());
    for (std::size_t start = 0; start < nodes.size(); ++start) {
        std::size_t at = start;
        for (; trail[at] == nodes.size() && nodes[at].parent >= 0;
             at = static_cast<std::size_t>(nodes[at].parent))
            trail[at] = start;
        if (trail[at] != start) continue;
        tangles[at] = "node " + std::to_string(at) + " is its own ancestor: a node cycle";
        nodes[at].parent = -1;
    }
    return tangles;
}

std::vector<bool> scene_members(const json& root, const child_lists& children) {
    std::vector<bool> in_scene(children.size(), root["scenes"].size() == 0);
    if (root["scenes"].size() == 0) return in_scene;
    const json tops = (root["scene"] ? root["scene"].in("scenes") : root["scenes"][0])["nodes"];
    std::vector<std::size_t> waiting;
    for (std::size_t n = 0; n < tops.size(); ++n) {
        if (tops[n]) waiting.push_back(tops[n].in("nodes").index());
    }
    for (std::size_t n = 0; n < waiting.size(); ++n) {
        const std::size_t at = waiting[n];
        if (!in_scene[at]) waiting.insert(waiting.end(), children[at].begin(), children[at].end());
        in_scene[at] = true;
    }
    return in_scene;
}

/// Returns the node's transform in the scene. If it is refused, the node is left as it was.
glm::dmat4 read_transform(node& to, const json& from, const glm::dmat4& above) {
    node read = to;
    glm::dvec4 turn(0, 0, 0, 1);
    from["matrix"].numbers({glm::value_ptr(read.matrix), 16});
    from["translation"].numbers({glm::value_ptr(read.translation), 3});
    from["rotation"].numbers({glm::value_ptr(turn), 4});
    from["scale"].numbers({glm::value_ptr(read.scale), 3});
    read.rotation = glm::normalize(glm::dquat(turn.w, glm::dvec3(turn)));
    const glm::dmat4 world = above * local_transform(read);
    if (!std::ranges::all_of(std::span(glm::value_ptr(world), 16),
                             [](double x) { return std::abs(x) < 1e30; }))
        refuse("the transform of node ", in_quotes(to.name), " is too large to compute with");
    to = std::move(read);
    return world;
}

}  // namespace

std::set<std::size_t> read_nodes(const json& root, character& who) {
    const json all = root["nodes"];
    who.nodes.resize(all.size());
    const child_lists children = read_children(all, who.nodes);
    const std::vector<bool> in_scene = scene_members(root, children);
    std::vector<std::string> doubts =
        link_nodes(who.nodes, children, in_scene);  // about whether a node is shown
    // A child that cannot be found matters only if some node is without a place, and so may have been meant.
    const bool all_placed = root["scenes"].size() != 0 && std::ranges::count(in_scene, false) == 0;
    std::vector<glm::dmat4> world(all.size());
    std::vector<bool> visible(all.size());
    std::set<std::size_t> shown;
    for (const std::size_t at : parents_first(who.nodes)) {
        const json from = all[at];
        node& to = who.nodes[at];
        to.name = "node" + std::to_string(at);
        flaw_in([&] {
            if (from["mesh"]) to.name = from["mesh"].in("meshes").name_or(to.name);
        });
        to.name = from.name_or(to.name);

        const auto parent = static_cast<std::size_t>(to.parent);
        const glm::dmat4 above = world[at] = to.parent < 0 ? glm::dmat4(1.0) : world[parent];
        const std::string misplaced = flaw_in([&] { world[at] = read_transform(to, from, above); });
        if (all_placed || to.flaw.empty()) to.flaw = doubts[at].empty() ? misplaced : doubts[at];

        visible[at] = to.parent < 0 || visible[parent];
        const std::string unsure = flaw_in([&] {
            visible[at] = visible[at] && from["extensions"]["KHR_node_visibility"]["visible"].flag(true);
        });
        if (doubts[at].empty()) doubts[at] = to.parent < 0 || !unsure.empty() ? unsure : doubts[parent];
        if (!in_scene[at]) continue;
        if (!visible[at]) {
            who.left_out.push_back(to.name);
        } else if (from["mesh"]) {
            if (!doubts[at].empty()) refuse(doubts[at]);
            shown.insert(at);
        }
    }
    return shown;
}

}  // namespace rigcoat::conformance::gltf
