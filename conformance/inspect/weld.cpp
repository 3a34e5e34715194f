#include "inspect/weld.hpp"

#include <algorithm>
#include <stdexcept>

#include "characters/scenes/weld.hpp"
#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// Adds a mark for each group and each rejected pair, and returns the vertices whose gap each one measures.
std::vector<std::vector<weld_member>> mark_seams(weld_findings& found, const std::vector<grid_mesh>& meshes,
                                                 const std::vector<weld_boundary>& boundaries) {
    std::vector<std::vector<weld_member>> measured;
    const auto mark = [&](std::vector<weld_member> members, weld_verdict verdict) {
        const weld_position& p = meshes[members[0].mesh].vertices[members[0].vertex].position;
        found.marks.push_back({members[0], glm::vec3(p[0], p[1], p[2]) * 0x1p-20F, verdict});
        measured.push_back(std::move(members));
    };
    for (const weld_group& group : found.seams.list.groups()) {
        const auto members = found.seams.list.members(group);
        if ((group.welds & weld_group::positions) != 0)
            mark({members.begin(), members.end()}, weld_verdict::similar);
    }
    std::vector<weld_member> points;
    for (std::uint32_t m = 0; m < boundaries.size(); ++m) {
        for (std::size_t p = 0; p < boundaries[m].points.size(); ++p)
            points.push_back({m, boundaries[m].copies_of(p)[0].vertex});
    }
    for (const weld_pair& pair : found.seams.pairs) {
        if (pair.verdict == weld_verdict::similar) continue;
        ++found.rejected[name_of(pair.verdict)];
        mark({points[pair.first], points[pair.second]}, pair.verdict);
    }
    return measured;
}

void measure_seam_gaps(weld_findings& found, const subject& what,
                       const std::vector<std::vector<weld_member>>& measured) {
    for (std::size_t p = 0; p < what.poses.size() && !measured.empty(); ++p) {
        what.progress("measuring seams", static_cast<double>(p) / static_cast<double>(what.poses.size()));
        weld_frame frame = skinned_frame(what.who, what.poses[p].nodes, what.rest);
        for (std::size_t n = 0; n < measured.size(); ++n) {
            const double gap_mm = 1000 * group_gap(frame, measured[n]);
            found.marks[n].gap_mm = std::max(found.marks[n].gap_mm, gap_mm);
            const bool welded = n < found.seams.position_groups;
            if (welded && gap_mm > found.gap_before_mm) found.worst_pose = p;
            double& widest = welded ? found.gap_before_mm : found.gap_left_open_mm;
            widest = std::max(widest, gap_mm);
        }
        if (const status welded = apply_weld(targets_of(frame), found.seams.list); !welded)
            throw std::logic_error(welded.message);
        for (std::size_t n = 0; n < found.seams.position_groups; ++n)
            found.gap_after_mm = std::max(found.gap_after_mm, 1000 * group_gap(frame, measured[n]));
    }
}

}  // namespace

weld_findings inspect_weld(const subject& what, const weld_options& options) {
    using enum weld_verdict;
    weld_findings found;
    for (const weld_verdict reason :
         {weights_differ, dominant_differs, layered, crowded, group_full, group_conflict})
        found.rejected[name_of(reason)] = 0;

    const std::vector<grid_mesh> meshes = grid_meshes(what.who, what.rest);
    const auto boundaries = boundaries_of(meshes);
    if (!boundaries) {
        // The other features can still report on a model in the wrong unit.
        const status error = boundaries.error();
        found.error = "mesh " + what.who.meshes[error.part].name + ", vertex " + std::to_string(error.index) +
                      ": " + error.message;
        return found;
    }
    found.seams = value_or_throw(discover_weld_seams(*boundaries, options));
    measure_seam_gaps(found, what, mark_seams(found, meshes, *boundaries));
    return found;
}

void add_to_report(report& out, const subject& /*what*/, const weld_findings& found) {
    nlohmann::json& figures = out.figures["weld"];
    figures = {{"groups", found.seams.position_groups},
               {"boundary_vertices", found.seams.boundary_vertices},
               {"skipped_vertices", found.seams.skipped_vertices},
               {"gap_before_mm", found.gap_before_mm},
               {"gap_after_mm", found.gap_after_mm},
               {"gap_left_open_mm", found.gap_left_open_mm},
               {"rejected", found.rejected}};
    if (!found.error.empty()) {
        figures["error"] = found.error;
        out.summary.push_back("weld     not run; " + found.error);
        return;
    }
    std::string line = "weld     " + std::to_string(found.seams.position_groups) + " groups";
    if (found.seams.position_groups != 0)
        line += ", gap " + decimal(found.gap_before_mm, 3) + " mm before and " +
                decimal(found.gap_after_mm, 3) + " mm after";
    for (const auto& [reason, count] : found.rejected) {
        if (count != 0) line += ", " + std::to_string(count) + " left open (" + reason + ")";
    }
    out.summary.push_back(line);
}

}  // namespace rigcoat::conformance
