#include "characters/mannequin.hpp"

#include <stdexcept>

#include <glm/gtc/matrix_transform.hpp>

#include "characters/mannequin/figure.hpp"
#include "characters/mannequin/motion.hpp"
#include "characters/mannequin/props.hpp"
#include "characters/mesh_streams.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace mannequin {
namespace {

/// One skinned mesh.
struct part_plan {
    std::size_t node;
    std::vector<region> regions;
    maker habits;
};

mesh cut_part(const whole_figure& figure, const part_plan& plan, const character& who, const pose& bind) {
    constexpr std::uint32_t absent = ~0U;
    mesh part;
    part.name = who.nodes[plan.node].name;
    part.node = plan.node;
    part.skin = 0;
    for (const region where : plan.regions) {
        primitive run{part.primitives.size(), part.positions.size(), 0, part.indices.size(), 0,
                      colour_of(where)};
        std::vector<std::uint32_t> local(figure.positions.size(), absent);
        for (std::size_t n = 0; n < figure.indices.size(); ++n) {
            if (figure.smooth.quads[n / 6].where != where) continue;
            const std::uint32_t at = figure.indices[n];
            if (local[at] == absent) {
                local[at] = static_cast<std::uint32_t>(part.positions.size());
                part.positions.push_back(figure.positions[at]);
                part.normals.push_back(figure.normals[at]);
                add_influences(part.source, figure.smooth.points[at], plan.habits);
            }
            part.indices.push_back(local[at]);
        }
        run.vertex_count = part.positions.size() - run.first_vertex;
        run.index_count = part.indices.size() - run.first_index;
        part.primitives.push_back(run);
    }
    part.tangents = tangents_round(part.normals);
    choose_palette(part, plan.habits, bind);
    pack_weights(part);
    return part;
}

/// Hangs a prop from a joint, so that it has this transform in the node pose.
void add_prop(character& who, mesh prop, std::size_t bone, const glm::dmat4& world) {
    const glm::dmat4 local = glm::inverse(node_pose(who)[bone]) * world;
    bind_rigidly(prop, who.nodes.size());
    who.nodes.push_back({.name = prop.name, .parent = static_cast<int>(bone), .matrix = local});
    who.meshes.push_back(std::move(prop));
}

/// From the closed right hand, leaning just enough to put the canopy over the whole figure.
glm::dmat4 umbrella_transform(const character& who, const pose& bind) {
    const std::size_t fist = on_side(side::right, hand);
    const glm::dvec4 in_fist(on_side(side::right, arm_point(0.648, -0.027)), 1);
    const glm::dvec3 grip(node_pose(who)[fist] * glm::inverse(bind[fist]) * in_fist);
    const glm::dvec3 shaft = glm::normalize(glm::dvec3(-0.11, 2.0, 0.15) - grip);
    const glm::dvec3 across = glm::normalize(glm::cross(shaft, z_axis));
    return glm::translate(glm::dmat4(1.0), grip) *
           glm::dmat4(glm::dmat3(across, shaft, glm::cross(across, shaft)));
}

}  // namespace
}  // namespace mannequin

character make_mannequin(const mannequin_options& options) {
    using namespace mannequin;
    if (options.detail < 1 || options.detail > 16) {
        throw std::runtime_error("the mannequin's detail must be from 1 to 16");
    }
    const auto detail = static_cast<std::size_t>(options.detail);

    character who;
    who.name = "mannequin";
    who.nodes = make_skeleton();
    who.nodes.push_back({.name = "body"});
    const pose bind = node_pose(who);

    const whole_figure figure(2 * detail);
    const std::size_t right_hand = on_side(side::right, hand);
    const std::array<part_plan, 4> plans{{
        {joint_count, {region::shirt, region::trousers, region::shoes, region::bare}, {root, 1.0F, 1}},
        {head, {region::face, region::hair}, {head, 1.45F, joint_count - 1}},
        {hand, {region::left_hand}, {hand, 1.38F, 7}},
        {right_hand, {region::right_hand}, {right_hand, 1.3F, 11}},
    }};
    for (const part_plan& plan : plans) who.meshes.push_back(cut_part(figure, plan, who, bind));

    if (options.hat) {
        const glm::dmat4 on_head = glm::translate(glm::dmat4(1.0), glm::dvec3(0, 1.735, -0.001));
        add_prop(who, make_hat(detail), head, glm::rotate(on_head, glm::radians(-5.0), x_axis));
    }
    if (options.umbrella) {
        hold_umbrella(who.nodes);
        add_prop(who, make_umbrella(detail), right_hand, umbrella_transform(who, bind));
    }
    who.clips = make_clips(who.nodes, options.umbrella);
    return who;
}

}  // namespace rigcoat::conformance
