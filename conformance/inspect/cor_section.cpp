#include <algorithm>
#include <stdexcept>

#include <rigcoat/cor/skin.hpp>
#include <rigcoat/skin/linear.hpp>

#include "characters/mesh_streams.hpp"
#include "characters/scenes/cor.hpp"
#include "inspect/cor.hpp"
#include "inspect/framing.hpp"
#include "inspect/sections.hpp"
#include "inspect/shapes.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

constexpr unsigned clay = 0xD9B99B, still = 0xB9C2CF, warm = 0xF5B83D, hot = 0xD9262E, lost = 0x38B6FF;

/// The skinned meshes' vertices, one mesh after another, as `character_shape` numbers them.
struct skinned_vertex {
    const mesh* part = nullptr;
    std::size_t index = 0;
    glm::vec3 bind_position{0.0F};
    float to_centre = 0;
    float widest = 0;  ///< the furthest that its centre moves it from linear skinning, and in which pose
    std::size_t pose = 0;
};

/// How far centres of rotation move each vertex from where linear skinning puts it.
std::vector<glm::vec3> cor_shifts(const character& who, const cor_findings& found, const pose& nodes) {
    std::vector<glm::vec3> shifts;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (!part.skinned) continue;
        const std::vector<glm::mat4> matrices = palette(part, nodes);
        std::vector<cor_sheared_bone> bones(matrices.size());
        std::vector<glm::vec3> linear(part.positions.size()), centred(linear.size());
        if (!write_cor_bones(bones, matrices) || !skin_linear({linear}, part.input(), matrices) ||
            !skin_cor({centred}, part.input(), found.meshes[m].offsets, bones)) {
            throw std::runtime_error("the mesh " + part.name + " cannot be skinned");
        }
        for (std::size_t i = 0; i < linear.size(); ++i) shifts.push_back(centred[i] - linear[i]);
    }
    return shifts;
}

std::vector<skinned_vertex> widest_shifts(const subject& what, const cor_findings& found) {
    std::vector<skinned_vertex> vertices;
    for (std::size_t m = 0; m < what.who.meshes.size(); ++m) {
        const mesh& part = what.who.meshes[m];
        const cor_mesh_findings& baked = found.meshes[m];
        for (std::size_t i = 0; part.skinned && i < part.positions.size(); ++i)
            vertices.push_back({&part, i, baked.bind_positions[i],
                                glm::distance(baked.bind_positions[i], baked.centres[i])});
    }
    for (std::size_t p = 0; p < what.poses.size(); ++p) {
        what.progress("finding the most bent joints",
                      static_cast<double>(p) / static_cast<double>(what.poses.size()));
        const std::vector<glm::vec3> shifts = cor_shifts(what.who, found, what.poses[p].nodes);
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            if (!(glm::length(shifts[i]) > vertices[i].widest)) continue;
            vertices[i].widest = glm::length(shifts[i]);
            vertices[i].pose = p;
        }
    }
    return vertices;
}

/// The vertices that move most at two joints, which are neither neighbours nor each other's mirror image.
std::vector<std::size_t> most_bent(const std::vector<skinned_vertex>& vertices, float figure_size) {
    const auto folded = [&](std::size_t i) {
        const glm::vec3 p = vertices[i].bind_position;
        return glm::vec3(std::abs(p.x), p.y, p.z);
    };
    const auto main_joint = [&](std::size_t i) {
        return vertices[i].part->skeleton[heaviest_index(*vertices[i].part, vertices[i].index)];
    };
    const auto alike = [&](std::size_t a, std::size_t b) {
        return main_joint(a) == main_joint(b) || glm::distance(folded(a), folded(b)) < 0.15F * figure_size;
    };
    std::vector<std::size_t> chosen;
    while (chosen.size() < 2) {
        float widest = 1e-4F * figure_size;
        std::optional<std::size_t> next;
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            if (vertices[i].widest <= widest || (!chosen.empty() && alike(i, chosen[0]))) continue;
            widest = vertices[i].widest;
            next = i;
        }
        if (!next) break;
        chosen.push_back(*next);
    }
    return chosen;
}

std::string joint_names(const character& who, const skinned_vertex& vertex) {
    vertex_weights all = influences_of(*vertex.part, vertex.index);
    std::string names;
    for (std::uint32_t n = 0; n < std::min(all.count, 2U); ++n) {
        const std::size_t slot = detail::heaviest_slot(all);
        all.weights[slot] = 0;
        names += (n == 0 ? "" : " and ") + who.nodes[vertex.part->skeleton[all.joints[slot]]].name;
    }
    return names;
}

/// A centre lies among the vertices whose weights are like its own vertex's, so a distant one tells of a
/// fault in the rig.
void warn_of_stray_weights(section& out, const character& who, const std::vector<skinned_vertex>& vertices,
                           float figure_size) {
    const auto furthest = std::ranges::max_element(vertices, {}, &skinned_vertex::to_centre);
    if (furthest == vertices.end() || furthest->to_centre < 0.4F * figure_size) return;
    out.warnings.push_back("Vertex " + std::to_string(furthest->index) + " of " + furthest->part->name +
                           " lies " + millimetres(1000.0 * furthest->to_centre) +
                           " from its centre. Look for a stray weight: it mainly follows " +
                           joint_names(who, *furthest) + ".");
}

/// `figure` is the `character_shape` of the skinned meshes in this pose.
render::shape about_centres(render::shape figure, const character& who, const cor_findings& found,
                            const pose& nodes) {
    figure.method = found.sheared_poses == 0 ? render::skinning::cor : render::skinning::cor_sheared;
    std::size_t first = 0;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (!part.skinned) continue;
        const auto own = [&](auto& stream) {
            return std::span(stream).subspan(first, part.positions.size());
        };
        const std::vector<cor_offset>& offsets = found.meshes[m].offsets;
        if (part.runs.empty()) {
            std::ranges::copy(offsets, own(figure.offsets).begin());
        } else {
            throw_if_failed(skin_cor({own(figure.positions), own(figure.normals)}, part.input(), offsets,
                                     cor::bones_of<cor_sheared_bone>(palette(part, nodes))));
        }
        first += part.positions.size();
    }
    return figure;
}

render::shape coloured_by_shift(render::shape figure, const std::vector<glm::vec3>& shifts, float widest) {
    const glm::vec3 none = linear_colour(still), half = linear_colour(warm), most = linear_colour(hot);
    figure.look = {};
    for (const glm::vec3& shift : shifts) {
        const float t = std::min(2.0F, 2 * glm::length(shift) / widest);
        figure.colours.push_back(
            render::pack_colour(t < 1 ? glm::mix(none, half, t) : glm::mix(half, most, t - 1)));
    }
    return figure;
}

gallery compare_at(const subject& what, const cor_findings& found, const skinned_vertex& vertex,
                   std::size_t number, bool in_overview, studio& pictures) {
    const character& who = what.who;
    const named_pose& posed = what.poses[vertex.pose];
    render::shape figure = character_shape(who, posed.nodes, meshes_shown::skinned);
    figure.colours.clear();
    figure.look.colour = linear_colour(clay);

    // The two outlines differ most when the shift runs across the picture.
    const render::shape surface = skinned_on_host(figure);
    const std::vector<glm::vec3> shifts = cor_shifts(who, found, posed.nodes);
    const map_box bounds(surface.positions, who.up);
    const float half_height = std::clamp(7 * vertex.widest, 0.14F * bounds.size(), 0.3F * bounds.size());
    const glm::vec3 place = surface.positions[number] + shifts[number] / 2.0F;
    const glm::vec3 direction =
        clearest_direction(surface, place, 0.4F * half_height, who, [&](const glm::vec3& d) {
            return 2 * glm::length(glm::cross(d, shifts[number])) / vertex.widest +
                   0.4F * glm::dot(d, surface.normals[number]);
        });
    const glm::vec3 middle = place - 0.3F * half_height * surface.normals[number];
    const render::view camera = close_view(middle, direction, half_height, bounds.size(), who.up);

    const std::string moved = millimetres(1000.0 * vertex.widest);
    gallery row{joint_names(who, vertex) + " (" + posed.label + ")"};
    row.pictures.push_back(pictures.take(
        "Linear", "the picture is " + millimetres(2000.0 * half_height) + " tall",
        [&] {
            render::shape behind = about_centres(figure, who, found, posed.nodes);
            behind.look = {.kind = render::surface::silhouette, .colour = linear_colour(lost)};
            return render::scene{camera, {figure, behind}};
        },
        in_overview ? "linear skinning, with what it loses in blue" : ""));
    row.pictures.push_back(pictures.take(
        "Centres of rotation", "the skin in the middle moves by " + moved,
        [&] { return render::scene{camera, {about_centres(figure, who, found, posed.nodes)}}; },
        in_overview ? "centres of rotation" : ""));
    row.pictures.push_back(pictures.take("Where they differ", "red is " + moved + " or more", [&] {
        const glm::vec3 facing =
            clearest_direction(surface, place, 0.2F * half_height, who,
                               [&](const glm::vec3& d) { return glm::dot(d, surface.normals[number]); });
        return render::scene{
            view_of_all(surface.positions, facing, who.up),
            {coloured_by_shift(about_centres(figure, who, found, posed.nodes), shifts, vertex.widest)}};
    }));
    row.legend = {{"what linear skinning loses of the outline", {lost}},
                  {"0 to " + moved + " from linear skinning", {still, warm, hot}}};
    return row;
}

}  // namespace

void describe(section& out, const subject& what, const cor_findings& found, studio& pictures) {
    const cor_statistics& totals = found.statistics;
    out.introduction =
        "Linear skinning loses volume where a joint bends or twists. Turning each vertex about a baked "
        "centre "
        "keeps it, for 4 more bytes a vertex.";
    out.facts = {{grouped(totals.nonzero), "vertices with a centre"},
                 {millimetres(1000 * totals.mean_offset_m), "mean distance to it"},
                 {millimetres(1000 * totals.max_offset_m), "largest distance"},
                 {millimetres(found.max_difference_mm), "furthest from linear"},
                 {decimal(found.bake_ms, found.bake_ms < 10 ? 1 : 0) + " ms", "to bake"}};
    if (found.sheared_poses != 0) {
        out.warnings.push_back(
            grouped(found.sheared_poses) + " of the " + grouped(what.poses.size()) +
            " poses shear a bone. The default bones hold that, but the three rows of cor_bone would not.");
    }

    const std::vector<skinned_vertex> vertices = widest_shifts(what, found);
    std::vector<glm::vec3> bind_shape;
    bind_shape.reserve(vertices.size());
    for (const skinned_vertex& vertex : vertices) bind_shape.push_back(vertex.bind_position);
    const float figure_size = map_box(bind_shape, what.who.up).size();
    warn_of_stray_weights(out, what.who, vertices, figure_size);
    for (const std::size_t number : most_bent(vertices, figure_size))
        out.galleries.push_back(
            compare_at(what, found, vertices[number], number, out.galleries.empty(), pictures));
    if (out.galleries.empty())
        out.introduction += " Here the two give the same shape in every pose, so linear skinning is enough.";
}

}  // namespace rigcoat::conformance
