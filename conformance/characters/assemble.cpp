#include "characters/assemble.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include <glm/gtc/matrix_transform.hpp>

#include "characters/gltf.hpp"
#include "characters/hierarchy.hpp"
#include "characters/mannequin.hpp"
#include "characters/mesh_streams.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace {

void check_scale(double scale) {
    const bool usable = scale >= 1e-9 && scale <= 1e9;
    if (!usable) throw std::runtime_error("a scale must be a number from 1e-9 to 1e9");
}

std::size_t add_node(character& who, const std::string& name, int parent, const glm::dmat4& local) {
    if (who.nodes.size() >= max_nodes) {
        throw std::runtime_error("the avatar is over the limit of " + std::to_string(max_nodes) + " nodes");
    }
    who.nodes.push_back({.name = name, .parent = parent, .matrix = local});
    return who.nodes.size() - 1;
}

/// A part's node as one of the avatar's, and the transform from the first's space to the second's.
struct counterpart {
    std::size_t node = 0;
    glm::dmat4 frame{1.0};
};

/// The joints, and the nodes above and below them: exporters leave the bones that nothing weighs out of a
/// skin.
std::vector<bool> skeleton_nodes(const character& who) {
    std::vector<bool> below = skin_joints(who), above = below;
    const std::vector<std::size_t> order = parents_first(who.nodes);
    for (const std::size_t at : order) {
        const int parent = who.nodes[at].parent;
        if (parent >= 0 && below[static_cast<std::size_t>(parent)]) below[at] = true;
    }
    for (auto at = order.rbegin(); at != order.rend(); ++at) {
        if (!above[*at]) continue;
        below[*at] = true;
        if (who.nodes[*at].parent >= 0) above[static_cast<std::size_t>(who.nodes[*at].parent)] = true;
    }
    return below;
}

/// The skeleton's first node of each name. Joints come first, as meshes are often named after them, and the
/// node of a skinned mesh is no place to hang anything.
std::map<std::string, std::size_t> nodes_by_name(const character& who) {
    const std::vector<bool> is_joint = skin_joints(who), in_skeleton = skeleton_nodes(who);
    std::vector<bool> holds_skin(who.nodes.size());
    for (const mesh& own : who.meshes) holds_skin[own.node] = holds_skin[own.node] || own.skinned;
    std::map<std::string, std::size_t> by_name;
    for (const bool joints : {true, false}) {
        for (std::size_t at = 0; at < who.nodes.size(); ++at) {
            if (in_skeleton[at] && is_joint[at] == joints && (joints || !holds_skin[at]))
                by_name.emplace(who.nodes[at].name, at);
        }
    }
    return by_name;
}

/// The nodes that a part's meshes follow.
struct part_nodes {
    std::map<std::size_t, counterpart> matched;  ///< those with a namesake in the avatar
    std::set<std::size_t> own;                   ///< the others, with their ancestors below any matched one
};

part_nodes match_joints(const character& who, const character& part) {
    const std::map<std::string, std::size_t> by_name = nodes_by_name(who);
    part_nodes nodes;
    for (const mesh& added : part.meshes) {
        for (const std::size_t start : added.skeleton) {
            for (int link = static_cast<int>(start); link >= 0;) {
                const auto at = static_cast<std::size_t>(link);
                const auto found = by_name.find(part.nodes[at].name);
                if (found != by_name.end() && (added.skinned || at != start)) {
                    nodes.matched[at].node = found->second;
                    break;
                }
                link = nodes.own.insert(at).second ? part.nodes[at].parent : -1;
            }
        }
    }
    // A weightless root that both files call "Armature" or "_rootJoint" proves nothing.
    const std::vector<bool> weighted = weighted_joints(part);
    std::vector<std::string> strangers;
    for (std::size_t at = 0; at < weighted.size(); ++at) {
        if (weighted[at] && nodes.matched.contains(at)) return nodes;
        if (weighted[at]) strangers.push_back(part.nodes[at].name);
    }
    if (strangers.empty()) throw std::runtime_error("it has no skin; attach it to a joint instead");
    std::vector<std::string> known;
    for (const auto& entry : by_name) known.push_back(entry.first);
    throw std::runtime_error("none of the joints that it weighs is in the avatar: " + quoted_list(strangers) +
                             "; the avatar has " + quoted_list(known));
}

/// Two exports of one rig may give its joints different axes and units. If the joints stand in the same
/// places, that is all that differs, and is undone. Otherwise the part is for another build of body, and
/// takes the avatar's proportions as it would in an engine, so only the units are undone.
void reconcile_frames(std::map<std::size_t, counterpart>& matched, const character& who,
                      const character& part) {
    pose theirs = bind_pose(part);
    for (glm::dmat4& transform : theirs) transform = who.placement * glm::inverse(part.placement) * transform;
    const std::vector<bool> weighted = weighted_joints(part);
    std::multimap<std::size_t, glm::dmat4> claims;
    for (const auto& [joint, other] : matched) {
        if (weighted[joint]) claims.emplace(other.node, theirs[joint]);
    }
    const pose own = bind_pose(who, claims);

    double reach = 0;
    double apart = 0;
    for (const auto& [joint, other] : matched) {
        if (!weighted[joint]) continue;
        reach = std::max(reach, glm::length(glm::dvec3(own[other.node][3])));
        apart = std::max(apart, glm::distance(own[other.node][3], theirs[joint][3]));
    }
    for (auto& [joint, other] : matched) {
        const glm::dmat4 frame = glm::inverse(own[other.node]) * theirs[joint];
        const double units = std::cbrt(std::abs(glm::determinant(frame)));
        if (!std::isnormal(units)) continue;
        other.frame = apart <= 1e-4 * reach ? frame : glm::scale(glm::dmat4(1.0), glm::dvec3(units));
    }
}

template <class Step>
void naming_file(const std::filesystem::path& file, Step step) {
    try {
        step();
    } catch (const std::runtime_error& failure) {
        throw std::runtime_error(file.string() + ": " + failure.what());
    }
}

}  // namespace

void set_scale(character& who, double scale) {
    check_scale(scale);
    who.placement = glm::scale(glm::dmat4(1.0), glm::dvec3(scale));
}

void add_part(character& who, const character& part) {
    auto [places, unmatched] = match_joints(who, part);
    reconcile_frames(places, who, part);

    character whole = who;
    for (const std::size_t at : parents_first(part.nodes)) {
        const node& own = part.nodes[at];
        if (!unmatched.contains(at) || places.contains(at)) continue;
        const counterpart above =
            own.parent < 0 ? counterpart{} : places.at(static_cast<std::size_t>(own.parent));
        places[at].node = add_node(whole, own.name, own.parent < 0 ? -1 : static_cast<int>(above.node),
                                   above.frame * local_transform(own));
    }
    int skins = 0;
    for (const mesh& own : who.meshes) skins = std::max(skins, own.skin + 1);
    std::map<std::size_t, std::size_t> holders;
    for (mesh added : part.meshes) {
        for (std::size_t n = 0; n < added.skeleton.size(); ++n) {
            const counterpart& joint = places.at(added.skeleton[n]);
            added.skeleton[n] = static_cast<std::uint16_t>(joint.node);
            added.inverse_bind[n] = joint.frame * added.inverse_bind[n];
        }
        // Meshes are told apart by their nodes, so each gets a new one. A rigid mesh's is its only joint.
        if (added.skinned && !holders.contains(added.node))
            holders[added.node] = add_node(whole, added.name, -1, glm::dmat4(1.0));
        added.node = added.skinned ? holders[added.node] : added.skeleton.front();
        if (added.skin >= 0) added.skin += skins;
        pack_weights(added);  // ties are settled by skeleton joint, and those have changed
        check_nodes_of(added, whole.nodes);
        whole.meshes.push_back(std::move(added));
    }
    whole.left_out.insert(whole.left_out.end(), part.left_out.begin(), part.left_out.end());
    wind_for_node_pose(whole);
    who = std::move(whole);
}

void attach(character& who, const character& prop, const mount& at) {
    check_scale(at.scale);
    if (!std::isfinite(glm::length(at.offset_m) + glm::length(at.rotation_degrees))) {
        throw std::runtime_error("a prop's offset and rotation must be finite");
    }
    const std::size_t joint = find_node(who, at.joint);
    const glm::dmat4 frame = node_pose(who)[joint];
    if (!std::isnormal(glm::determinant(frame))) {
        throw std::runtime_error("the joint " + in_quotes(at.joint) + " has a scale of zero");
    }
    const glm::dmat4 world = glm::translate(glm::dmat4(1.0), glm::dvec3(frame[3]) + at.offset_m) *
                             glm::mat4_cast(glm::dquat(glm::radians(at.rotation_degrees))) *
                             glm::scale(glm::dmat4(1.0), glm::dvec3(at.scale));
    character whole = who;
    for (const mesh& piece : prop.meshes) {
        const glm::dmat4 local = glm::inverse(frame) * world * bind_transform(prop, piece);
        bind_rigidly(whole.meshes.emplace_back(piece),
                     add_node(whole, piece.name, static_cast<int>(joint), local));
        check_nodes_of(whole.meshes.back(), whole.nodes);
    }
    whole.left_out.insert(whole.left_out.end(), prop.left_out.begin(), prop.left_out.end());
    wind_for_node_pose(whole);
    who = std::move(whole);
}

void hide(character& who, const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
        const auto matches = [&](const std::string& name) { return matches_any({&pattern, 1}, name); };
        if (std::ranges::none_of(who.meshes, matches, &mesh::name) &&
            std::ranges::none_of(who.left_out, matches))
            throw_unknown_name("mesh", pattern, names_of(who.meshes));
    }
    const auto hidden = [&](const mesh& part) { return matches_any(patterns, part.name); };
    if (std::ranges::none_of(who.meshes, [&](const mesh& part) { return part.skinned && !hidden(part); })) {
        throw std::runtime_error("no skinned mesh is left once those are hidden");
    }
    std::erase_if(who.meshes, hidden);
}

attachment parse_attachment(const std::string& text) {
    std::size_t split = text.rfind(':');
    for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(text.substr(0, colon), ignored)) split = colon;
    }
    if (split == std::string::npos || split == 0 || split + 1 == text.size()) {
        throw std::runtime_error("a prop is given as FILE:JOINT, not " + in_quotes(text));
    }
    return {text.substr(0, split), {.joint = text.substr(split + 1)}};
}

character assemble(const assembly& plan) {
    load_options options{.allow_outside_files = plan.allow_outside_files, .hidden = plan.hidden};
    character who =
        plan.files.empty() ? make_mannequin(plan.built_in) : load_character(plan.files.front(), options);
    if (!plan.files.empty()) who.up = plan.up;
    set_scale(who, plan.scale);
    options.with_clips = false;
    for (std::size_t n = 1; n < plan.files.size(); ++n) {
        const character part = load_character(plan.files[n], options);
        naming_file(plan.files[n], [&] { add_part(who, part); });
    }
    options.require_skin = false;
    for (const attachment& prop : plan.props) attach(who, load_character(prop.file, options), prop.at);
    hide(who, plan.hidden);
    return who;
}

}  // namespace rigcoat::conformance
