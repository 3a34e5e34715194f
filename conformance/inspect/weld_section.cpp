#include <algorithm>
#include <array>

#include "characters/scenes/weld.hpp"
#include "inspect/framing.hpp"
#include "inspect/sections.hpp"
#include "inspect/shapes.hpp"
#include "inspect/weld.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

constexpr unsigned welded_colour = 0x35E07A, left_open_colour = 0xFFA51F, inside_colour = 0xFF3050;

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
    const render::shape figure =
        seam_shape(what.who, what.rest, skinned_frame(what.who, what.rest, what.rest));
    const render::view camera = view_of_all(
        figure.positions, three_quarter_direction(map_box(figure.positions, up), what.who, 0.3F), up);
    render::shape marks{.look = {.kind = render::surface::marker}};
    for (const weld_mark& mark : found.marks) {
        add_diamond(marks, mark.rest_position, glm::vec3(0.012F * camera.half_height),
                    mark.verdict == weld_verdict::similar ? welded_colour : left_open_colour);
    }
    return {camera, {figure, marks}};
}

/// The ends of the widest gap within any group.
std::array<std::size_t, 2> widest_crack(const weld_frame& frame, const weld_list& list) {
    std::array<std::size_t, 2> ends{};
    float widest = -1;
    for (const weld_group& group : list.groups()) {
        if ((group.welds & weld_group::positions) == 0) continue;
        for (const weld_member& a : list.members(group)) {
            for (const weld_member& b : list.members(group)) {
                const std::array<std::size_t, 2> pair{frame.slots[a.mesh].first_vertex + a.vertex,
                                                      frame.slots[b.mesh].first_vertex + b.vertex};
                const float gap = glm::distance(frame.positions[pair[0]], frame.positions[pair[1]]);
                if (a.mesh == b.mesh || !(gap > widest)) continue;
                widest = gap;
                ends = pair;
            }
        }
    }
    return ends;
}

render::view view_of_crack(const render::shape& open, const std::array<std::size_t, 2>& ends,
                           const character& who) {
    const up_axis up = who.up;
    const glm::vec3 a = open.positions[ends[0]], b = open.positions[ends[1]], place = (a + b) / 2.0F;
    const float size = map_box(open.positions, up).size(), gap = glm::distance(a, b);
    const float half_height = std::clamp(20 * gap, 0.02F * size, 0.12F * size);
    const float margin = std::max(2 * gap, 0.002F * size);
    const std::vector<glm::vec3> normals = outward_normals(open);
    const glm::vec3 outward = (normals[ends[0]] + normals[ends[1]]) / 2.0F;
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
    weld_frame frame = skinned_frame(what.who, posed.nodes, what.rest);
    render::shape open = seam_shape(what.who, posed.nodes, frame);
    const render::view camera = view_of_crack(open, widest_crack(frame, found.seams.list), what.who);
    throw_if_failed(apply_weld(targets_of(frame), found.seams.list));
    render::shape closed = seam_shape(what.who, posed.nodes, std::move(frame));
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

text_table rejection_table(const character& who, const weld_findings& found) {
    text_table rows{{"Left open", "Reason", "Meaning", "Widest gap", "On", "Remedy"}};
    for (const rejection& reason : rejections) {
        const weld_mark* widest = nullptr;
        for (const weld_mark& mark : found.marks) {
            if (mark.verdict == reason.verdict && (widest == nullptr || mark.gap_mm > widest->gap_mm))
                widest = &mark;
        }
        if (widest == nullptr) continue;
        rows.push_back(
            {grouped(found.rejected.at(name_of(reason.verdict))), name_of(reason.verdict), reason.meaning,
             millimetres(widest->gap_mm),
             who.meshes[widest->vertex.mesh].name + ", vertex " + std::to_string(widest->vertex.vertex),
             reason.remedy});
    }
    return rows;
}

}  // namespace

void describe(section& out, const subject& what, const weld_findings& found, studio& pictures) {
    std::size_t left_open = 0;
    for (const auto& entry : found.rejected) left_open += entry.second;
    out.introduction =
        "Meshes that meet at rest drift apart in motion if their weights differ. The weld finds those border "
        "vertices once, and closes them after skinning in every frame.";
    out.facts = {{grouped(found.seams.boundary_vertices), "vertices on open borders"},
                 {grouped(found.seams.position_groups), "groups welded"},
                 {millimetres(found.gap_before_mm), "widest gap before"},
                 {millimetres(found.gap_after_mm), "widest gap after"},
                 {grouped(left_open), "near pairs left open"}};
    if (found.marks.empty()) {
        out.introduction +=
            " Here no two skinned meshes meet at their borders. If some should, try a larger "
            "--weld-distance, or --rest bind.";
        return;
    }
    if (found.seams.position_groups != 0 && found.gap_before_mm < 0.01)
        out.introduction +=
            " Here the welded seams hardly open, because their two sides have the same weights.";

    gallery& row = out.galleries.emplace_back(gallery{"The seams at rest"});
    row.legend = {{"welded", {welded_colour}}, {"left open", {left_open_colour}}};
    row.pictures.push_back(
        pictures.take("Seams, with a colour for each mesh",
                      left_open == 0 ? "every near pair is welded"
                                     : "those left open part by up to " + millimetres(found.gap_left_open_mm),
                      [&] { return seam_overview(what, found); }));
    if (found.seams.position_groups != 0) add_before_and_after(row, what, found, pictures);
    if (left_open != 0) out.tables.push_back(rejection_table(what.who, found));
}

}  // namespace rigcoat::conformance
