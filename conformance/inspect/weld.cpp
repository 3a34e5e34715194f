#include "inspect/weld.hpp"

#include <algorithm>

#include "inspect/report.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

using vertex_key = std::pair<std::uint32_t, std::uint32_t>;

glm::dvec3 place_of(const weld_frame& frame, weld_member at) {
    return glm::dvec3(frame.positions[frame.slots[at.mesh].first_vertex + at.vertex]);
}

/// Makes a mark for each group, pin and rejected pair, and the gauges that measure it.
class seam_marker {
public:
    std::vector<std::pair<std::size_t, seam_gauge>> gauges;  ///< each after its mark's place

    seam_marker(weld_findings& found, const subject& what, std::span<const weld_boundary> boundaries)
        : found_(found), rest_(skinned_frame(found.parts.who, what.rest, what.rest)) {
        const weld_list& list = found.seams.list;
        for (std::size_t g = 0; g < list.groups().size(); ++g) {
            if ((list.groups()[g].welds & weld_group::positions) == 0) continue;
            for (const weld_member& member : list.members(list.groups()[g]))
                welded_[{member.mesh, member.vertex}].group = g;
        }
        find_neighbours();
        for (std::size_t g = 0; g < list.groups().size(); ++g) {
            const auto members = list.members(list.groups()[g]);
            if ((list.groups()[g].welds & weld_group::positions) != 0) mark_group(members);
            if ((list.groups()[g].welds & weld_group::pinned_positions) != 0)
                mark({members[3], {members[0], members[1], members[2]}, list.shares(g)});
        }
        mark_rejected_pairs(boundaries);
    }

private:
    struct welded_vertex {
        std::size_t group = 0;
        std::vector<std::uint32_t> neighbours;
    };

    void find_neighbours() {
        for (std::uint32_t m = 0; m < found_.parts.who.meshes.size(); ++m) {
            const std::vector<std::uint32_t>& indices = found_.parts.who.meshes[m].indices;
            for (std::size_t n = 0; n < indices.size(); ++n) {
                const auto own = welded_.find({m, indices[n]});
                if (own == welded_.end()) continue;
                for (const std::size_t step : {1U, 2U})
                    own->second.neighbours.push_back(indices[n - n % 3 + (n + step) % 3]);
            }
        }
    }

    void mark(const seam_gauge& gauge, weld_verdict verdict = weld_verdict::similar) {
        gauges.emplace_back(found_.marks.size(), gauge);
        found_.marks.push_back({gauge.from, verdict});
    }

    /// A point that collapses along a seam is as open as it is far from the other side's edges.
    [[nodiscard]] seam_gauge across_to_edge(weld_member from, std::span<const weld_member> members) const {
        seam_gauge best{from, {members[0], members[0], members[0]}};
        double least = 1e30;
        for (const weld_member& start : members) {
            if (start.mesh == from.mesh) continue;
            for (const std::uint32_t end : welded_.at({start.mesh, start.vertex}).neighbours) {
                const glm::dvec3 origin = place_of(rest_, start),
                                 along = place_of(rest_, {start.mesh, end}) - origin;
                const double reach =
                    glm::dot(place_of(rest_, from) - origin, along) / (glm::dot(along, along) + 1e-30);
                const auto share = static_cast<float>(std::clamp(reach, 0.0, 1.0));
                const seam_gauge gauge{from, {start, {start.mesh, end}, start}, {1 - share, share, 0}};
                if (gauge.gap_mm(rest_) < least)
                    std::tie(best, least) = std::pair(gauge, gauge.gap_mm(rest_));
            }
        }
        return best;
    }

    void mark_group(std::span<const weld_member> members) {
        std::vector<weld_member> leaders;
        for (const weld_member& member : members) {
            if (leaders.empty() || leaders.back().mesh != member.mesh) {
                for (const weld_member& other : leaders)
                    gauges.emplace_back(found_.marks.size(), seam_gauge{other, {member, member, member}});
                leaders.push_back(member);
            } else if (place_of(rest_, member) != place_of(rest_, leaders.back())) {
                gauges.emplace_back(found_.marks.size(), across_to_edge(member, members));
            }
        }
        found_.marks.push_back({members[0]});
    }

    /// A pair that fails as two points may still be welded as part of a whole seam.
    void mark_rejected_pairs(std::span<const weld_boundary> boundaries) {
        std::vector<weld_member> points;
        for (std::uint32_t m = 0; m < boundaries.size(); ++m) {
            for (std::size_t p = 0; p < boundaries[m].points.size(); ++p)
                points.push_back({m, boundaries[m].copies_of(p)[0].vertex});
        }
        for (const weld_pair& pair : found_.seams.pairs) {
            const weld_member a = points[pair.first], b = points[pair.second];
            const auto first = welded_.find({a.mesh, a.vertex}), second = welded_.find({b.mesh, b.vertex});
            if (pair.verdict == weld_verdict::similar || (first != welded_.end() && second != welded_.end() &&
                                                          first->second.group == second->second.group))
                continue;
            ++found_.rejected[name_of(pair.verdict)];
            mark({a, {b, b, b}}, pair.verdict);
        }
    }

    weld_findings& found_;
    weld_frame rest_;
    std::map<vertex_key, welded_vertex> welded_;
};

double widest_welded_gap_mm(const weld_frame& frame, const weld_list& list) {
    double widest = 0;
    for (std::size_t g = 0; g < list.groups().size(); ++g) {
        const auto members = list.members(list.groups()[g]);
        if ((list.groups()[g].welds & weld_group::positions) != 0)
            widest = std::max(widest, 1000 * group_gap(frame, members));
        if ((list.groups()[g].welds & weld_group::pinned_positions) != 0) {
            const seam_gauge pin{members[3], {members[0], members[1], members[2]}, list.shares(g)};
            widest = std::max(widest, pin.gap_mm(frame));
        }
    }
    return widest;
}

void measure_seam_gaps(weld_findings& found, const subject& what,
                       const std::vector<std::pair<std::size_t, seam_gauge>>& gauges) {
    if (!gauges.empty()) found.worst_place = gauges.front().second;
    for (std::size_t p = 0; p < what.poses.size() && !gauges.empty(); ++p) {
        what.progress("measuring seams", static_cast<double>(p) / static_cast<double>(what.poses.size()));
        weld_frame frame = skinned_frame(found.parts.who, what.poses[p].nodes, what.rest);
        for (const auto& [at, gauge] : gauges) {
            weld_mark& mark = found.marks[at];
            const double gap_mm = gauge.gap_mm(frame);
            mark.gap_mm = std::max(mark.gap_mm, gap_mm);
            const bool welded = mark.verdict == weld_verdict::similar;
            if (welded && gap_mm > found.gap_before_mm)
                std::tie(found.worst_pose, found.worst_place) = std::pair(p, gauge);
            double& widest = welded ? found.gap_before_mm : found.gap_left_open_mm;
            widest = std::max(widest, gap_mm);
        }
        throw_if_failed(apply_weld(targets_of(frame), found.seams.list));
        found.gap_after_mm = std::max(found.gap_after_mm, widest_welded_gap_mm(frame, found.seams.list));
    }
}

nlohmann::json open_border_figures(const weld_findings& found) {
    nlohmann::json all = nlohmann::json::array();
    for (const open_border& border : found.open_borders) {
        const mesh& other = found.parts.who.meshes[border.found.other_mesh];
        all.push_back({{"mesh", found.parts.who.meshes[border.found.mesh].name},
                       {"node", border.widest.node},
                       {"primitive", border.widest.primitive},
                       {"vertex", border.widest.vertex},
                       {"other_mesh", other.name},
                       {"other_node", other.node},
                       {"other_primitive", other.primitives.front().index},
                       {"edges", border.found.edges},
                       {"gap_mm", 1000.0 * border.found.gap_m},
                       {"least_gap_mm", 1000.0 * border.found.least_gap_m},
                       {"reason", name_of(border.found.reason)},
                       {"cause", border.cause},
                       {"advice", border.advice}});
        if (!border.option.empty()) all.back()["option"] = border.option;
    }
    return all;
}

std::string weld_summary(const weld_findings& found) {
    std::string line = "weld     " + std::to_string(found.seams.position_groups) + " groups";
    if (found.seams.pins != 0) line += " and " + std::to_string(found.seams.pins) + " pins";
    if (found.seams.position_groups + found.seams.pins != 0)
        line += ", gap " + decimal(found.gap_before_mm, 3) + " mm before and " +
                decimal(found.gap_after_mm, 3) + " mm after";
    std::map<std::string, std::size_t> reasons;
    for (const open_border& border : found.open_borders) ++reasons[name_of(border.found.reason)];
    for (const auto& [reason, count] : reasons)
        line +=
            ", " + std::to_string(count) + (count == 1 ? " border" : " borders") + " open (" + reason + ")";
    if (found.seams.unexamined_borders != 0)
        line += ", " + std::to_string(found.seams.unexamined_borders) + " not examined";
    return line;
}

}  // namespace

std::array<glm::dvec3, 2> seam_gauge::ends(const weld_frame& frame) const {
    glm::dvec3 other = place_of(frame, to[0]);
    for (const std::size_t n : {1U, 2U})
        other += static_cast<double>(shares[n]) * (place_of(frame, to[n]) - place_of(frame, to[0]));
    return {place_of(frame, from), other};
}

double seam_gauge::gap_mm(const weld_frame& frame) const {
    const auto [a, b] = ends(frame);
    return 1000 * glm::distance(a, b);
}

weld_findings inspect_weld(const subject& what, const weld_options& options) {
    using enum weld_verdict;
    weld_findings found;
    for (const weld_verdict reason :
         {weights_differ, dominant_differs, layered, crowded, group_full, group_conflict})
        found.rejected[name_of(reason)] = 0;

    found.options = options;
    found.parts = split_into_parts(what.who);
    const auto boundaries = boundaries_at(found.parts.who, what.rest);
    if (!boundaries) {
        // The other features can still report on a model in the wrong unit.
        const status error = boundaries.error();
        found.error = "mesh " + part_name(what.who, found.parts, error.part) + ", vertex " +
                      std::to_string(error.index) + ": " + error.message;
        return found;
    }
    found.seams = value_or_throw(discover_weld_seams(*boundaries, options));
    measure_seam_gaps(found, what, seam_marker(found, what, *boundaries).gauges);
    found.open_borders = explain_open_borders(what, found, *boundaries, options);
    return found;
}

void add_to_report(report& out, const subject& what, const weld_findings& found) {
    nlohmann::json& figures = out.figures["weld"];
    figures = {{"groups", found.seams.position_groups},
               {"pins", found.seams.pins},
               {"parts", std::ranges::count(found.parts.who.meshes, true, &mesh::skinned)},
               {"boundary_vertices", found.seams.boundary_vertices},
               {"skipped_vertices", found.seams.skipped_vertices},
               {"gap_before_mm", found.gap_before_mm},
               {"gap_after_mm", found.gap_after_mm},
               {"gap_left_open_mm", found.gap_left_open_mm},
               {"rejected", found.rejected},
               {"open_borders", open_border_figures(found)},
               {"unexamined_borders", found.seams.unexamined_borders}};
    if (!found.error.empty()) {
        figures["error"] = found.error;
        out.summary.push_back("weld     not run; " + found.error);
        return;
    }
    add_posed_files(out, what, found);
    out.summary.push_back(weld_summary(found));
}

}  // namespace rigcoat::conformance
