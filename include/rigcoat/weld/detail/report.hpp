#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "fit.hpp"
#include "nearest.hpp"

namespace rigcoat::inline v1::detail {

/// Measures the borders that discovery left open, and says why. Nothing here affects the list. Spec: WELD-42.
class weld_reporter {
public:
    std::vector<weld_open_border> borders;
    std::size_t unexamined = 0;

    weld_reporter(const weld_nodes& nodes, const weld_edges& edges, weld_surfaces& surfaces,
                  const weld_rule& rule)
        : nodes_(nodes), edges_(edges), surfaces_(surfaces), rule_(rule), open_(edges.all.size()) {
        const std::size_t budget = surfaces.work() + (std::size_t{1} << 19) + 8 * nodes.vertex_count();
        for (const weld_edge_list& stretch : stretches()) {
            const bool affordable = surfaces_.work() + work_ < budget;
            if (affordable) measure(stretch);
            if (!affordable || edges.all[stretch[0]].refusal == weld_open_reason::crowded) ++unexamined;
        }
        std::sort(borders.begin(), borders.end(), [](const weld_open_border& a, const weld_open_border& b) {
            return std::pair(a.mesh, a.vertex) < std::pair(b.mesh, b.vertex);
        });
    }

private:
    static constexpr std::int64_t reach = 2 * weld_reach;

    /// The connected open edges of each mesh. Meshes with few come first, so that hair cannot hide a neck.
    std::vector<weld_edge_list> stretches() {
        for (const std::uint32_t e : open_edges(nodes_, edges_)) open_[e] = true;
        weld_edge_list open;
        std::vector<std::size_t> counts(nodes_.mesh_count());
        std::vector<std::uint64_t> ends;
        for (std::uint32_t e = 0; e < edges_.border_starts.back(); ++e) {
            const weld_edge& edge = edges_.all[e];
            if (!open_[e] && edge.refusal != weld_open_reason::blocked) continue;
            for (const std::uint64_t end : {edge.points[0], edge.points[1]})
                ends.push_back(end << 32 | open.size());
            open.push_back(e);
            ++counts[edge.mesh];
        }
        std::sort(ends.begin(), ends.end());
        weld_partition sets(open.size());
        for (std::size_t i = 1; i < ends.size(); ++i) {
            if (ends[i] >> 32 == ends[i - 1] >> 32)
                sets.unite(static_cast<std::uint32_t>(ends[i]), static_cast<std::uint32_t>(ends[i - 1]));
        }
        std::vector<weld_edge_list> all = sets.split(open);
        std::sort(all.begin(), all.end(), [&](const weld_edge_list& a, const weld_edge_list& b) {
            return std::pair(counts[edges_.all[a[0]].mesh], a[0]) <
                   std::pair(counts[edges_.all[b[0]].mesh], b[0]);
        });
        return all;
    }

    void measure(const weld_edge_list& stretch) {
        const std::uint32_t mesh = edges_.all[stretch[0]].mesh;
        std::vector<weld_strand> strands;
        weld_box box;
        for (const std::uint32_t e : stretch)
            box.add(strands.emplace_back(nodes_, edges_.all[e], at_rest_pose).box);
        std::vector<std::uint32_t> others;
        for (std::uint32_t m = 0; m < nodes_.mesh_count(); ++m) {
            if (m != mesh && !nodes_.surface(m).triangles.empty() && box.gap(surfaces_.box(m)) <= reach)
                others.push_back(m);
        }
        work_ += nodes_.mesh_count();

        std::vector<weld_strand> beside;
        std::vector<std::uint32_t> votes;
        std::int64_t widest = -1, narrowest = INT64_MAX;
        std::uint32_t widest_at = 0;
        bool within_reach = false;
        for (const weld_strand& strand : strands) {
            std::array<weld_landing, 3> at;
            std::size_t found = 0;
            while (found < 3 && (at[found] = surfaces_.land(strand.samples[found], others, reach)).found())
                ++found;
            if (found < 3) continue;
            const std::int64_t most = (std::max)({at[0].squared, at[1].squared, at[2].squared});
            const std::int64_t least = (std::min)({at[0].squared, at[1].squared, at[2].squared});
            // An edge that runs away from the other mesh says nothing about the gap.
            const std::int64_t climb = wide_root(at[0].squared) - wide_root(at[1].squared);
            if (2 * climb * climb > strand.squared_length()) continue;
            if (most > widest) widest_at = strand.points[at[1].squared > at[0].squared ? 1 : 0];
            widest = (std::max)(widest, most);
            narrowest = (std::min)(narrowest, least);
            within_reach = within_reach || most <= weld_reach * weld_reach;
            votes.push_back(at[2].mesh);
            beside.push_back(strand);
        }
        if (!within_reach && beside.size() < strands.size()) return;

        const std::uint32_t other = most_common(votes);
        const auto metres = [](std::int64_t squared) {
            return static_cast<float>(wide_root(squared)) * 0x1p-20F;
        };
        borders.push_back({mesh, nodes_.member(widest_at).vertex, other,
                           static_cast<std::uint32_t>(beside.size()), metres(widest), metres(narrowest),
                           explain(edges_.all[stretch[0]], beside, box, other,
                                   beside.size() == strands.size(), wide_root(narrowest))});
    }

    static std::uint32_t most_common(std::vector<std::uint32_t>& votes) {
        std::sort(votes.begin(), votes.end());
        std::pair<std::ptrdiff_t, std::uint32_t> best{};
        for (auto first = votes.begin(); first != votes.end();) {
            const auto last = std::upper_bound(first, votes.end(), *first);
            if (last - first > best.first) best = {last - first, *first};
            first = last;
        }
        return best.second;
    }

    weld_open_reason explain(const weld_edge& first, std::span<const weld_strand> beside, const weld_box& box,
                             std::uint32_t other, bool whole, std::int64_t narrowest) {
        using enum weld_open_reason;
        if (first.refusal == crowded || first.refusal == blocked) return first.refusal;
        std::vector<weld_strand> theirs;
        weld_edge_list numbers;
        for (std::uint32_t e = edges_.border_starts[other]; e < edges_.border_starts[other + 1]; ++e) {
            weld_box around;
            for (std::size_t end = 0; end < 2; ++end)
                around.add(nodes_.place(at_rest_pose, edges_.all[e].points[end]));
            if (box.gap(around) > reach || around.extent() >= weld_extent_limit) continue;
            theirs.emplace_back(nodes_, edges_.all[e], at_rest_pose);
            numbers.push_back(e);
        }
        work_ +=
            edges_.border_starts[other + 1] - edges_.border_starts[other] + beside.size() * theirs.size();

        // The edges that lie about as near the other mesh's border as any lies to its surface.
        weld_fit fit;
        std::int64_t used = 0;
        const std::int64_t limit = (std::min)(reach, 2 * narrowest + weld_reach / 4);
        for (const weld_strand& strand : beside) {
            std::array<weld_mate, 3> mates;
            for (std::size_t i = 0; i < 3; ++i)
                mates[i] = find_mate(strand.samples[i], strand.mesh, theirs, limit);
            if (!mates[0].strand || !mates[1].strand || !mates[2].strand) continue;
            for (std::size_t i = 0; i < 3; ++i) add_sample(fit, nodes_, strand, i, mates[i], rule_);
            used += open_[numbers[static_cast<std::size_t>(mates[2].strand - theirs.data())]] ? 0 : 1;
            ++fit.edges;
        }
        const bool tested = first.refused_by == other;
        if (fit.edges == 0 || (whole && !tested && 4 * fit.edges < static_cast<std::int64_t>(beside.size())))
            return tested ? first.refusal : no_border;
        if (fit.layered(rule_)) return layered;
        if (fit.weights_differ(rule_)) return weights_differ;
        if (2 * used > fit.edges) return narrowest <= weld_slack(rule_) || tested ? taken : no_border;
        if (tested) return first.refusal;
        return whole || narrowest > weld_slack(rule_) ? too_far : partial;
    }

    const weld_nodes& nodes_;
    const weld_edges& edges_;
    weld_surfaces& surfaces_;
    weld_rule rule_;
    std::vector<bool> open_;
    std::size_t work_ = 0;
};

}  // namespace rigcoat::inline v1::detail
