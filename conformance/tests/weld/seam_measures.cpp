#include "tests/weld/seam_measures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "system/or_throw.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

using exact_place = std::array<float, 3>;
using corner_numbers = std::array<std::size_t, 3>;  ///< in a frame's buffers
using corner_places = std::array<glm::dvec3, 3>;

exact_place exactly(const glm::vec3& p) {
    return {p.x, p.y, p.z};
}

std::size_t number_in(const weld_frame& frame, std::size_t mesh, std::uint32_t vertex) {
    return std::size_t{frame.slots[mesh].first_vertex} + vertex;
}

std::array<glm::dvec3, 2> ends_in(const weld_frame& frame, const rim_edge& edge) {
    return {glm::dvec3(frame.positions[number_in(frame, edge.mesh, edge.from)]),
            glm::dvec3(frame.positions[number_in(frame, edge.mesh, edge.to)])};
}

corner_places places_in(const weld_frame& frame, const corner_numbers& corners) {
    return {glm::dvec3(frame.positions[corners[0]]), glm::dvec3(frame.positions[corners[1]]),
            glm::dvec3(frame.positions[corners[2]])};
}

glm::dvec3 area_of(const corner_places& p) {
    return glm::cross(p[1] - p[0], p[2] - p[0]);
}

double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

std::vector<corner_numbers> triangles_in(const character& who, const weld_frame& frame, std::size_t mesh) {
    const std::vector<std::uint32_t>& indices = who.meshes[mesh].indices;
    std::vector<corner_numbers> all;
    for (std::size_t n = 0; who.meshes[mesh].skinned && n < indices.size(); n += 3) {
        all.push_back({number_in(frame, mesh, indices[n]), number_in(frame, mesh, indices[n + 1]),
                       number_in(frame, mesh, indices[n + 2])});
    }
    return all;
}

/// Those whose boxes come within a margin of the box round some edges.
std::vector<corner_numbers> close_to(const weld_frame& frame, const std::vector<corner_numbers>& triangles,
                                     std::span<const rim_edge> edges, double margin) {
    glm::dvec3 low(1e30), high(-1e30);
    for (const rim_edge& edge : edges) {
        for (const glm::dvec3& end : ends_in(frame, edge)) {
            low = glm::min(low, end - margin);
            high = glm::max(high, end + margin);
        }
    }
    std::vector<corner_numbers> kept;
    for (const corner_numbers& corners : triangles) {
        bool apart = false;
        for (int axis = 0; axis < 3 && !apart; ++axis) {
            const auto [least, most] =
                std::minmax({frame.positions[corners[0]][axis], frame.positions[corners[1]][axis],
                             frame.positions[corners[2]][axis]});
            apart = least > high[axis] || most < low[axis];
        }
        if (!apart) kept.push_back(corners);
    }
    return kept;
}

struct foot_point {
    double distance = 1;  ///< a metre if nothing is near
    glm::dvec3 normal{0.0};
};

foot_point foot_on(const weld_frame& frame, const std::vector<corner_numbers>& triangles,
                   const glm::dvec3& from) {
    foot_point best;
    for (const corner_numbers& corners : triangles) {
        const corner_places p = places_in(frame, corners);
        const auto offer = [&](const std::array<double, 3>& shares) {
            glm::dvec3 place(0.0), normal(0.0);
            for (std::size_t n = 0; n < 3; ++n) {
                place += shares[n] * p[n];
                normal += shares[n] * glm::dvec3(frame.normals[corners[n]]);
            }
            if (glm::distance(place, from) < best.distance) best = {glm::distance(place, from), normal};
        };
        const glm::dvec3 area = area_of(p);
        std::array<double, 3> inside{};
        for (std::size_t n = 0; n < 3; ++n) {
            const glm::dvec3 start = p[(n + 1) % 3], along = p[(n + 2) % 3] - start;
            inside[n] = glm::dot(glm::cross(along, from - start), area) / glm::dot(area, area);
            std::array<double, 3> on_edge{};
            on_edge[(n + 2) % 3] =
                std::clamp(glm::dot(from - start, along) / (glm::dot(along, along) + 1e-30), 0.0, 1.0);
            on_edge[(n + 1) % 3] = 1 - on_edge[(n + 2) % 3];
            offer(on_edge);
        }
        if (inside[0] >= 0 && inside[1] >= 0 && inside[2] >= 0) offer(inside);
    }
    return best;
}

/// Whether a line meets a triangle. An edge gives its two triangles opposite values, so none slips between.
bool line_meets(const corner_places& p, const glm::dvec3& through, const glm::dvec3& direction) {
    std::array<double, 3> sides{};
    for (std::size_t n = 0; n < 3; ++n) {
        const glm::dvec3 a = p[n], b = p[(n + 1) % 3];
        const bool rising = std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
        const double side =
            glm::dot(direction, glm::cross((rising ? a : b) - through, (rising ? b : a) - through));
        sides[n] = rising ? side : -side;
    }
    const auto [least, most] = std::ranges::minmax(sides);
    return glm::length(area_of(p)) > 0 && (least >= 0 || most <= 0);
}

/// Whether triangles of an edge face both ways along a direction, so that rays rightly pass beside it.
bool is_silhouette(const weld_frame& frame, const std::vector<corner_numbers>& triangles,
                   const rim_edge& edge, const glm::dvec3& direction) {
    const std::array<glm::dvec3, 2> ends = ends_in(frame, edge);
    std::set<bool> facings;
    for (const corner_numbers& corners : triangles) {
        const corner_places p = places_in(frame, corners);
        if (std::ranges::count(p, ends[0]) == 1 && std::ranges::count(p, ends[1]) == 1)
            facings.insert(glm::dot(area_of(p), direction) > 0);
    }
    return facings.size() == 2;
}

/// Rays go in along the normals, just beyond each edge, where a crack of any width begins.
std::size_t count_leaks(const weld_frame& frame, const rim_edges& butts,
                        const std::vector<corner_numbers>& triangles) {
    std::size_t leaks = 0;
    for (const rim_edge& edge : butts) {
        const auto [a, b] = ends_in(frame, edge);
        const glm::dvec3 normal(frame.normals[number_in(frame, edge.mesh, edge.from)] +
                                frame.normals[number_in(frame, edge.mesh, edge.to)]);
        if (a == b) continue;
        const glm::dvec3 beyond = glm::normalize(glm::cross(b - a, normal));
        const std::vector<corner_numbers> nearby = close_to(frame, triangles, {&edge, 1}, 0.002);
        if (is_silhouette(frame, nearby, edge, normal)) continue;
        for (const double share : {0.2, 0.5, 0.8}) {
            for (const double step : {1e-9, 1e-8, 1e-7}) {
                const glm::dvec3 through = glm::mix(a, b, share) + step * beyond;
                leaks += std::ranges::none_of(nearby, [&](const corner_numbers& corners) {
                    return line_meets(places_in(frame, corners), through, normal);
                });
            }
        }
    }
    return leaks;
}

std::size_t count_open_edges(const weld_frame& frame, const rim_edges& butts) {
    std::map<std::pair<exact_place, exact_place>, int> uses;
    for (const rim_edge& edge : butts) {
        const exact_place a = exactly(frame.positions[number_in(frame, edge.mesh, edge.from)]),
                          b = exactly(frame.positions[number_in(frame, edge.mesh, edge.to)]);
        if (a != b) ++uses[std::minmax(a, b)];
    }
    return static_cast<std::size_t>(
        std::ranges::count_if(uses, [](const auto& one) { return one.second % 2 != 0; }));
}

double butt_shading(const weld_frame& frame, const rim_edges& butts) {
    std::map<exact_place, std::vector<std::pair<std::size_t, glm::dvec3>>> at_place;
    for (const rim_edge& edge : butts) {
        for (const std::uint32_t vertex : {edge.from, edge.to}) {
            const std::size_t at = number_in(frame, edge.mesh, vertex);
            at_place[exactly(frame.positions[at])].emplace_back(edge.mesh, frame.normals[at]);
        }
    }
    double worst = 0;
    for (const auto& entry : at_place) {
        for (const auto& [mesh, normal] : entry.second) {
            double least = 360;
            for (const auto& other : entry.second) {
                if (other.first != mesh) least = std::min(least, degrees_between(normal, other.second));
            }
            if (least < 360) worst = std::max(worst, least);
        }
    }
    return worst;
}

/// The vertices of seams, with their copies, and those of the hosts' triangles under the laps.
std::vector<bool> seam_vertices(const character& who, const true_seams& seams, const weld_frame& frame) {
    std::vector<bool> marked(frame.positions.size());
    std::set<std::pair<std::size_t, exact_place>> places;
    const auto add_rim = [&](const rim_edges& rim) {
        for (const rim_edge& edge : rim) {
            for (const std::uint32_t vertex : {edge.from, edge.to})
                places.emplace(edge.mesh, exactly(who.meshes[edge.mesh].positions[vertex]));
        }
    };
    add_rim(seams.butts);
    for (const true_seams::lap& lap : seams.laps) {
        add_rim(lap.rim);
        for (const corner_numbers& corners :
             close_to(frame, triangles_in(who, frame, lap.host), lap.rim, 0.002)) {
            for (const std::size_t corner : corners) marked[corner] = true;
        }
    }
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        for (std::uint32_t v = 0; v < frame.slots[m].vertex_count; ++v) {
            if (places.contains({m, exactly(who.meshes[m].positions[v])}))
                marked[number_in(frame, m, v)] = true;
        }
    }
    return marked;
}

}  // namespace

true_seams seams_as_made(const modular_body& body) {
    true_seams seams;
    for (const made_seam& made : body.seams) {
        rim_edges& rim =
            is_lap(made.kind) ? seams.laps.emplace_back(true_seams::lap{{}, made.host}).rim : seams.butts;
        for (const auto [from, to] : made.guest_rim)
            rim.push_back({static_cast<std::uint32_t>(made.guest), from, to});
        for (const auto [from, to] : made.host_rim)
            rim.push_back({static_cast<std::uint32_t>(made.host), from, to});
    }
    return seams;
}

std::vector<rim_edges> border_loops(const character& who, std::size_t mesh) {
    const conformance::mesh& part = who.meshes[mesh];
    std::map<exact_place, std::uint32_t> firsts;
    std::vector<std::uint32_t> point;
    for (const glm::vec3& p : part.positions)
        point.push_back(firsts.emplace(exactly(p), static_cast<std::uint32_t>(point.size())).first->second);
    std::set<std::set<std::uint32_t>> triangles;
    std::map<std::pair<std::uint32_t, std::uint32_t>, rim_edges> sides;
    for (std::size_t first = 0; first < part.indices.size(); first += 3) {
        const auto corner = [&](std::size_t n) { return part.indices[first + n % 3]; };
        const std::set points{point[corner(0)], point[corner(1)], point[corner(2)]};
        if (points.size() < 3 || !triangles.insert(points).second) continue;
        for (std::size_t n = 0; n < 3; ++n) {
            sides[std::minmax(point[corner(n)], point[corner(n + 1)])].push_back(
                {static_cast<std::uint32_t>(mesh), corner(n), corner(n + 1)});
        }
    }
    std::erase_if(sides, [](const auto& one) { return one.second.size() != 1; });
    std::vector<std::uint32_t> above(point.size());
    std::iota(above.begin(), above.end(), 0);
    const auto top = [&](std::uint32_t at) {
        while (above[at] != at) at = above[at] = above[above[at]];
        return at;
    };
    for (const auto& one : sides) above[top(one.first.first)] = top(one.first.second);
    std::map<std::uint32_t, rim_edges> by_top;
    for (const auto& one : sides) by_top[top(one.first.first)].push_back(one.second.front());
    std::vector<rim_edges> loops;
    for (auto& one : by_top) loops.push_back(std::move(one.second));
    return loops;
}

double gap_to_surface_mm(const character& who, const weld_frame& frame, const rim_edges& rim,
                         std::size_t mesh) {
    const std::vector<corner_numbers> around = close_to(frame, triangles_in(who, frame, mesh), rim, 0.02);
    double gap = 0;
    for (const rim_edge& edge : rim) {
        const std::vector<corner_numbers> nearby = close_to(frame, around, {&edge, 1}, 0.02);
        const auto [a, b] = ends_in(frame, edge);
        for (const double share : {0.0, 0.25, 0.5, 0.75})
            gap = std::max(gap, foot_on(frame, nearby, glm::mix(a, b, share)).distance);
    }
    return 1000 * gap;
}

void seam_figures::add(const character& who, const true_seams& seams, const weld_frame& skinned,
                       const weld_frame& welded) {
    const std::vector<bool> on_seam = seam_vertices(who, seams, skinned);
    const auto moved = [&](std::size_t at) { return skinned.positions[at] != welded.positions[at]; };
    std::vector<corner_numbers> touched;
    std::set<exact_place> beside_seam;
    std::size_t turned = 0, changed = 0;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        for (const corner_numbers& corners : triangles_in(who, skinned, m)) {
            const bool at_seam = on_seam[corners[0]] || on_seam[corners[1]] || on_seam[corners[2]];
            if (!at_seam && std::ranges::none_of(corners, moved)) continue;
            touched.push_back(corners);
            for (const std::size_t corner : corners) {
                if (at_seam) beside_seam.insert(exactly(skinned.positions[corner]));
            }
            // Rounding alone can turn a sliver of less than a hundredth of a square millimetre.
            const glm::dvec3 before = area_of(places_in(skinned, corners)),
                             after = area_of(places_in(welded, corners));
            turned += std::min(glm::length(before), glm::length(after)) > 2e-8 && glm::dot(before, after) < 0;
        }
    }
    const auto move_of = [&](std::size_t at) {
        return glm::distance(skinned.positions[at], welded.positions[at]);
    };
    std::vector<std::size_t> on, off;
    for (std::size_t at = 0; at < on_seam.size(); ++at) {
        if (!moved(at) && skinned.normals[at] == welded.normals[at]) continue;
        (on_seam[at] || beside_seam.contains(exactly(skinned.positions[at])) ? on : off).push_back(at);
        move_mm = std::max(move_mm, 1000.0 * move_of(at));
    }
    const float reach = 0.04F * static_cast<float>(std::max(1.0, glm::length(who.placement[0])));
    for (const std::size_t at : off) {
        const auto leads = [&](std::size_t other) {
            return glm::distance(skinned.positions[at], skinned.positions[other]) < reach &&
                   move_of(at) <= move_of(other) + 1e-6F;
        };
        changed += skinned.normals[at] != welded.normals[at] || std::ranges::none_of(on, leads);
    }
    off_seam = std::max(off_seam, off.size());
    flips = std::max(flips, turned);
    strays = std::max(strays, changed);
    open_edges = std::max(open_edges, count_open_edges(welded, seams.butts));
    leaks = std::max(leaks, count_leaks(welded, seams.butts, touched));
    butt_shading_degrees = std::max(butt_shading_degrees, butt_shading(welded, seams.butts));
    for (const true_seams::lap& lap : seams.laps) {
        lap_gap_mm = std::max(lap_gap_mm, gap_to_surface_mm(who, welded, lap.rim, lap.host));
        const std::vector<corner_numbers> host =
            close_to(welded, triangles_in(who, welded, lap.host), lap.rim, 0.02);
        for (const rim_edge& edge : lap.rim) {
            const foot_point under = foot_on(welded, host, ends_in(welded, edge)[0]);
            const glm::dvec3 own(welded.normals[number_in(welded, edge.mesh, edge.from)]);
            lap_shading_degrees = std::max(lap_shading_degrees, degrees_between(own, under.normal));
        }
    }
}

weld_seams discover_seams(const character& who, const pose& rest) {
    return value_or_throw(discover_weld_seams(value_or_throw(boundaries_at(who, rest))));
}

std::vector<pose> poses_to_judge(const character& who) {
    std::vector<pose> poses{node_pose(who)};
    for (named_pose& one : sample_poses(who, std::clamp<std::size_t>(3 * who.clips.size(), 3, 12)))
        poses.push_back(std::move(one.nodes));
    return poses;
}

weld_frame welded_copy(weld_frame frame, const weld_list& list) {
    throw_if_failed(apply_weld(targets_of(frame), list));
    return frame;
}

seam_figures measure_weld(const character& who, const true_seams& seams, const weld_list& list) {
    seam_figures figures;
    for (const pose& nodes : poses_to_judge(who)) {
        const weld_frame skinned = skinned_frame(who, nodes, nodes);
        figures.add(who, seams, skinned, welded_copy(skinned, list));
    }
    return figures;
}

}  // namespace rigcoat::conformance::weld_tests
