#include <algorithm>
#include <array>

#include "inspect/framing.hpp"
#include "inspect/sections.hpp"
#include "inspect/shapes.hpp"
#include "inspect/weld.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

constexpr unsigned welded_colour = 0x35E07A, left_open_colour = 0xFFA51F, inside_colour = 0xFF3050;
constexpr unsigned layer_colour = 0x6FA8FF;
constexpr std::size_t most_border_rows = 40;

struct rejection {
    weld_verdict verdict;
    const char *meaning, *remedy;
};

constexpr std::array<rejection, 6> rejections{{
    {weld_verdict::weights_differ, "the two sides are weighted too differently to be one surface",
     "raise --weld-weight-distance, or copy one side's weights to the other"},
    {weld_verdict::dominant_differs, "the two sides mainly follow different joints",
     "raise --weld-dominant-margin"},
    {weld_verdict::layered, "both surfaces end on the same side, like a sleeve over an arm",
     "usually right; --weld-layer-cosine 2 welds them"},
    {weld_verdict::crowded, "too many border points lie in one place to search", "remove collapsed geometry"},
    {weld_verdict::group_full, "too many meshes meet at the point", "merge or --hide some"},
    {weld_verdict::group_conflict, "the pair is alike, but other points that it would join are not",
     "make the weights agree"},
}};

/// Each mesh in a colour of its own, so that the seams show.
render::shape seam_shape(const character& who, const pose& nodes, weld_frame frame) {
    constexpr std::array colours{0xD9B99BU, 0x8FA9CCU, 0xA9BF98U, 0xB9A5CCU, 0xD6CC99U, 0x8FC4C4U, 0xC2C6CCU};
    render::shape out{.positions = std::move(frame.positions), .normals = std::move(frame.normals)};
    std::size_t shown = 0;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        if (!who.meshes[m].skinned) continue;
        for (const std::uint32_t index : wound_indices(who.meshes[m], nodes))
            out.indices.push_back(frame.slots[m].first_vertex + index);
        out.colours.insert(out.colours.end(), frame.slots[m].vertex_count,
                           render::pack_colour(linear_colour(colours[shown++ % colours.size()])));
    }
    return out;
}

render::scene seam_overview(const subject& what, const weld_findings& found) {
    const up_axis up = what.who.up;
    const weld_frame frame = skinned_frame(found.parts.who, what.rest, what.rest);
    const render::shape figure = seam_shape(found.parts.who, what.rest, frame);
    const render::view camera = view_of_all(
        figure.positions, three_quarter_direction(map_box(figure.positions, up), what.who, 0.3F), up);
    render::shape marks{.look = {.kind = render::surface::marker}};
    const auto draw = [&](weld_member at, float size, unsigned colour) {
        add_diamond(marks, frame.positions[frame.slots[at.mesh].first_vertex + at.vertex],
                    glm::vec3(size * camera.half_height), colour);
    };
    for (const weld_mark& mark : found.marks) {
        if (mark.verdict == weld_verdict::similar) draw(mark.vertex, 0.012F, welded_colour);
    }
    for (const open_border& border : found.open_borders) {
        const bool meant = is_usually_meant(border.found.reason);
        draw({border.found.mesh, border.found.vertex}, meant ? 0.012F : 0.024F,
             meant ? layer_colour : left_open_colour);
    }
    return {camera, {figure, marks}};
}

render::view view_of_crack(const render::shape& open, const weld_frame& frame, const seam_gauge& crack,
                           const character& who) {
    const up_axis up = who.up;
    const glm::vec3 a(crack.ends(frame)[0]), b(crack.ends(frame)[1]), place = (a + b) / 2.0F;
    const float size = map_box(open.positions, up).size(), gap = glm::distance(a, b);
    const float half_height = std::clamp(20 * gap, 0.02F * size, 0.12F * size);
    const float margin = std::max(2 * gap, 0.002F * size);
    const std::vector<glm::vec3> normals = outward_normals(open);
    const auto normal_at = [&](weld_member at) {
        return normals[frame.slots[at.mesh].first_vertex + at.vertex];
    };
    const glm::vec3 outward = (normal_at(crack.from) + normal_at(crack.to[0])) / 2.0F;
    const glm::vec3 direction = clearest_direction(open, place, margin, who, [&](const glm::vec3& d) {
        if (gap < 1e-5F * size) return glm::dot(d, outward);
        const auto hit = cast_ray(open, place + margin * d, -d);
        return glm::dot(d, outward) + glm::length(glm::cross(d, b - a)) / gap +
               (hit && hit->from_behind ? 1.0F : 0.0F);
    });
    return close_view(place, direction, half_height, size, up);
}

void add_before_and_after(gallery& row, const subject& what, const weld_findings& found, studio& pictures) {
    const named_pose& posed = what.poses.at(found.worst_pose);
    weld_frame frame = skinned_frame(found.parts.who, posed.nodes, what.rest);
    render::shape open = seam_shape(found.parts.who, posed.nodes, frame);
    const render::view camera = view_of_crack(open, frame, found.worst_place, what.who);
    throw_if_failed(apply_weld(targets_of(frame), found.seams.list));
    render::shape closed = seam_shape(found.parts.who, posed.nodes, std::move(frame));
    open.look.kind = closed.look.kind = render::surface::hollow;

    row.heading += ", and the widest gap (" + posed.label + ")";
    row.pictures.push_back(pictures.take("Before the weld",
                                         "a gap of " + millimetres(found.gap_before_mm) +
                                             "; the picture is " + millimetres(2000.0 * camera.half_height) +
                                             " tall",
                                         [&] { return render::scene{camera, {open}}; }));
    row.pictures.push_back(pictures.take("After the weld", "a gap of " + millimetres(found.gap_after_mm),
                                         [&] { return render::scene{camera, {closed}}; }));
    row.legend.push_back({"the inside of a mesh", {inside_colour}});
}

std::string vertex_words(const file_vertex& at) {
    return "vertex " + std::to_string(at.vertex) + " of n" + std::to_string(at.node) + "p" +
           std::to_string(at.primitive);
}

text_table border_table(const character& who, const weld_findings& found) {
    text_table rows{{"Open border of", "Near", "Edges", "Gap at rest", "Reason", "Advice"}};
    for (const open_border& border : found.open_borders) {
        if (rows.size() > most_border_rows) {
            rows.push_back({grouped(found.open_borders.size() - most_border_rows) + " more", "", "", "", "",
                            "report.json lists them all."});
            break;
        }
        rows.push_back({part_name(who, found.parts, border.found.mesh),
                        part_name(who, found.parts, border.found.other_mesh), grouped(border.found.edges),
                        millimetres(1000.0 * border.found.gap_m) + " at " + vertex_words(border.widest),
                        std::string(name_of(border.found.reason)) + ": " + border.cause, border.advice});
    }
    return rows;
}

std::string open_border_caption(const weld_findings& found) {
    const std::size_t count = found.open_borders.size();
    if (count == 0)
        return found.seams.unexamined_borders == 0 ? "no border near another part stays open"
                                                   : "some borders were not examined";
    return grouped(count) +
           (count == 1 ? " border near another part stays open" : " borders near other parts stay open");
}

text_table rejection_table(const character& who, const weld_findings& found) {
    text_table rows{{"Near points left apart", "Reason", "Meaning", "Widest gap", "On", "Remedy"}};
    for (const rejection& reason : rejections) {
        const weld_mark* widest = nullptr;
        for (const weld_mark& mark : found.marks) {
            if (mark.verdict == reason.verdict && (widest == nullptr || mark.gap_mm > widest->gap_mm))
                widest = &mark;
        }
        if (widest == nullptr) continue;
        const file_vertex place = vertex_in_file(who, found.parts, widest->vertex);
        rows.push_back({grouped(found.rejected.at(name_of(reason.verdict))), name_of(reason.verdict),
                        reason.meaning, millimetres(widest->gap_mm),
                        part_name(who, found.parts, widest->vertex.mesh) + ", " + vertex_words(place),
                        reason.remedy});
    }
    return rows;
}

}  // namespace

void describe(section& out, const subject& what, const weld_findings& found, studio& pictures) {
    const bool any_welded = found.seams.position_groups + found.seams.pins != 0;
    out.introduction =
        "Parts that meet in the bind shape or at rest drift apart in motion if their weights differ. The "
        "weld "
        "finds those seams once, and closes them after skinning in every frame.";
    out.facts = {{grouped(found.seams.position_groups), "groups welded"},
                 {grouped(found.seams.pins), "points pinned to a surface"},
                 {millimetres(found.gap_before_mm), "widest gap before"},
                 {millimetres(found.gap_after_mm), "widest gap after"},
                 {grouped(found.open_borders.size()), "borders open near another part"}};
    if (found.seams.unexamined_borders != 0)
        out.warnings.push_back(grouped(found.seams.unexamined_borders) +
                               " borders were not examined, because too many lie together. --hide leaves out "
                               "a mesh, such as hair.");
    if (found.marks.empty() && found.open_borders.empty()) {
        if (found.seams.unexamined_borders == 0)
            out.introduction += " Here no part has a border near another part.";
        return;
    }
    if (any_welded && found.gap_before_mm < 0.01)
        out.introduction +=
            " Here the welded seams hardly open, because their two sides have the same weights.";

    gallery& row = out.galleries.emplace_back(gallery{"The seams at rest"});
    row.legend = {
        {"welded", {welded_colour}}, {"left open", {left_open_colour}}, {"a layer's border", {layer_colour}}};
    row.pictures.push_back(pictures.take("Seams, with a colour for each part", open_border_caption(found),
                                         [&] { return seam_overview(what, found); }));
    if (any_welded) add_before_and_after(row, what, found, pictures);
    if (!found.open_borders.empty()) out.tables.push_back(border_table(what.who, found));
    if (text_table pairs = rejection_table(what.who, found); pairs.size() > 1)
        out.tables.push_back(std::move(pairs));
}

}  // namespace rigcoat::conformance
