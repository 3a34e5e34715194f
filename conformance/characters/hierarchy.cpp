#include "characters/hierarchy.hpp"

#include <stdexcept>

#include <glm/gtc/matrix_transform.hpp>

namespace rigcoat::conformance {

glm::dmat4 local_transform(const node& joint) {
    const glm::dmat4 turned =
        glm::translate(glm::dmat4(1.0), joint.translation) * glm::mat4_cast(joint.rotation);
    return glm::scale(turned, joint.scale) * joint.matrix;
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

std::string in_quotes(const std::string& text) {
    std::size_t length = text.size() < 200 ? text.size() : 200;
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // whole UTF-8 only
    std::string shown = text.substr(0, length);
    for (char& letter : shown) {
        if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F) letter = '?';
    }
    return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

void throw_unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& known) {
    std::string list;
    for (const std::string& other : known) list += (list.empty() ? "" : ", ") + in_quotes(other);
    throw std::runtime_error("there is no " + kind + " named " + in_quotes(name) + "; the model has " +
                             (list.empty() ? "none" : list));
}

}  // namespace rigcoat::conformance
