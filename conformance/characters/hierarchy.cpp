#include "characters/hierarchy.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <glm/gtc/matrix_transform.hpp>

namespace rigcoat::conformance {
namespace {

bool matches_wildcards(std::string_view pattern, std::string_view name) {
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return pattern == name;
    if (!name.starts_with(pattern.substr(0, star))) return false;
    name.remove_prefix(star);
    pattern.remove_prefix(star + 1);
    while ((star = pattern.find('*')) != std::string_view::npos) {
        const std::size_t found = name.find(pattern.substr(0, star));
        if (found == std::string_view::npos) return false;
        name.remove_prefix(found + star);
        pattern.remove_prefix(star + 1);
    }
    return name.ends_with(pattern);
}

}  // namespace

glm::dmat4 local_transform(const node& joint) {
    const glm::dmat4 turned =
        glm::translate(glm::dmat4(1.0), joint.translation) * glm::mat4_cast(joint.rotation);
    return glm::scale(turned, joint.scale) * joint.matrix;
}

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

std::vector<std::size_t> parents_first(const std::vector<node>& nodes) {
    enum class state : std::uint8_t { unseen, climbing, placed };
    std::vector<state> states(nodes.size(), state::unseen);
    std::vector<std::size_t> order;
    std::vector<std::size_t> chain;
    for (std::size_t start = 0; start < nodes.size(); ++start) {
        for (int link = static_cast<int>(start); link >= 0;) {
            const auto at = static_cast<std::size_t>(link);
            if (states[at] == state::placed) break;
            if (states[at] == state::climbing) {
                throw std::runtime_error("node " + std::to_string(at) + " is its own ancestor: a node cycle");
            }
            states[at] = state::climbing;
            chain.push_back(at);
            link = nodes[at].parent;
        }
        for (; !chain.empty(); chain.pop_back()) {
            states[chain.back()] = state::placed;
            order.push_back(chain.back());
        }
    }
    return order;
}

std::vector<bool> skin_joints(const character& who) {
    std::vector<bool> is_joint(who.nodes.size());
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        for (const std::size_t joint : part.skeleton) is_joint[joint] = true;
    }
    return is_joint;
}

std::vector<bool> weighted_joints(const character& who) {
    std::vector<bool> weighted(who.nodes.size());
    for (const mesh& part : who.meshes) {
        for (std::size_t n = 0; part.skinned && n < part.skeleton.size(); ++n) {
            if (part.weighs(n)) weighted[part.skeleton[n]] = true;
        }
    }
    return weighted;
}

std::vector<bool> nodes_followed(std::span<const mesh> meshes, const std::vector<node>& nodes) {
    std::vector<bool> followed(nodes.size());
    for (const mesh& part : meshes) {
        for (std::size_t n = 0; n < part.skeleton.size(); ++n) {
            for (int link = part.weighs(n) ? part.skeleton[n] : -1; link >= 0;) {
                const auto at = static_cast<std::size_t>(link);
                link = followed[at] ? -1 : nodes[at].parent;
                followed[at] = true;
            }
        }
    }
    return followed;
}

void check_nodes_of(const mesh& part, const std::vector<node>& nodes) {
    const std::vector<bool> followed = nodes_followed({&part, 1}, nodes);
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        if (followed[at] && !nodes[at].flaw.empty()) throw std::runtime_error(nodes[at].flaw);
    }
}

bool matches_any(std::span<const std::string> patterns, std::string_view name) {
    return std::ranges::any_of(patterns,
                               [&](const std::string& one) { return matches_wildcards(one, name); });
}

std::string in_quotes(std::string_view text) {
    std::size_t length = text.size() < 200 ? text.size() : 200;
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // whole UTF-8 only
    std::string shown(text.substr(0, length));
    for (char& letter : shown) {
        if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F) letter = '?';
    }
    return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

std::string quoted_list(const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "" : ", ") + in_quotes(name);
    return list.empty() ? "none" : list;
}

void throw_unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& known) {
    throw std::runtime_error("there is no " + kind + " named " + in_quotes(name) + "; the model has " +
                             quoted_list(known));
}

}  // namespace rigcoat::conformance
