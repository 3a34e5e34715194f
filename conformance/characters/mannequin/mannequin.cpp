#include "characters/mannequin.hpp"

#include <algorithm>
#include <stdexcept>

#include <glm/gtc/matrix_transform.hpp>

#include "characters/mannequin/motion.hpp"
#include "characters/mannequin/props.hpp"
#include "characters/mannequin/surface.hpp"
#include "characters/mesh_streams.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance {
namespace mannequin {
namespace {

/// One skinned mesh. Parts from different makers never weigh a seam quite alike, so each of these favours
/// one joint a little, and lists its joints in an order of its own.
struct part_plan {
    std::size_t node;
    std::vector<region> regions;
    std::size_t favoured;
    float favour;
    std::size_t order_step;  ///< shares no factor with the joint count
};

glm::vec3 colour_of(region where) {
    switch (where) {
        case region::shirt:
            return {0.07F, 0.30F, 0.36F};
        case region::trousers:
            return {0.06F, 0.08F, 0.15F};
        case region::shoes:
            return {0.16F, 0.085F, 0.045F};
        case region::hair:
            return {0.09F, 0.05F, 0.03F};
        default:
            return {0.72F, 0.47F, 0.32F};
    }
}

/// The whole figure's streams, from which the parts are cut, so that their seams agree to the bit.
struct whole_figure {
    surface smooth;
    std::vector<glm::vec3> positions, normals;
    std::vector<std::uint32_t> indices;  ///< six for each quad

    explicit whole_figure(std::size_t detail) : smooth(refine(make_cage(), 2 * detail)) {
        for (const surface_point& point : smooth.points) positions.emplace_back(sculpt(point.position));
        for (const quad& face : smooth.quads) {
            const auto [a, b, c, d] = face.corners;
            indices.insert(indices.end(), {a, b, c, a, c, d});
        }
        normals = smooth_normals(positions, indices);
    }
};

/// Appends a point's four heaviest nodes. Each loses the fifth's weight, so that no joint drops out abruptly.
void add_influences(source_weights& out, const surface_point& point, const part_plan& plan) {
    std::array<std::pair<float, std::uint16_t>, joint_count> ranked{};
    std::size_t count = 0;
    for (std::uint16_t bone = 0; bone < joint_count; ++bone) {
        const float weight = point.weights[bone] * (bone == plan.favoured ? plan.favour : 1.0F);
        if (weight > 0) ranked[count++] = {weight, bone};
    }
    std::ranges::sort(std::span(ranked).first(count), std::greater{});
    const float floor = std::max(ranked[4].first, 0.002F);
    float total = 0;
    for (std::size_t n = 0; n < 4; ++n) total += ranked[n].first = std::max(ranked[n].first - floor, 0.0F);
    for (std::size_t n = 0; n < 4; ++n) {
        out.joints.push_back(ranked[ranked[n].first > 0 ? n : 0].second);
        out.values.push_back(ranked[n].first / total);
    }
}

/// Gives the mesh a palette of the nodes that its source weights name, and renumbers them to match.
void choose_palette(mesh& part, const part_plan& plan, const pose& bind) {
    std::array<bool, joint_count> used{};
    for (const std::uint16_t bone : part.source.joints) used[bone] = true;
    std::array<std::uint16_t, joint_count> slots{};
    for (std::size_t n = 0; n < joint_count; ++n) {
        const std::size_t bone = n * plan.order_step % joint_count;
        if (!used[bone]) continue;
        slots[bone] = static_cast<std::uint16_t>(part.skeleton.size());
        part.skeleton.push_back(static_cast<std::uint16_t>(bone));
        part.inverse_bind.push_back(glm::inverse(bind[bone]));
    }
    for (std::uint16_t& bone : part.source.joints) bone = slots[bone];
}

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
                add_influences(part.source, figure.smooth.points[at], plan);
            }
            part.indices.push_back(local[at]);
        }
        run.vertex_count = part.positions.size() - run.first_vertex;
        run.index_count = part.indices.size() - run.first_index;
        part.primitives.push_back(run);
    }
    part.tangents = tangents_round(part.normals);
    choose_palette(part, plan, bind);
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

    const whole_figure figure(detail);
    const std::size_t right_hand = on_side(side::right, hand);
    const std::array<part_plan, 4> plans{{
        {joint_count, {region::shirt, region::trousers, region::shoes, region::bare}, root, 1.0F, 1},
        {head, {region::face, region::hair}, head, 1.45F, joint_count - 1},
        {hand, {region::left_hand}, hand, 1.38F, 7},
        {right_hand, {region::right_hand}, right_hand, 1.3F, 11},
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
