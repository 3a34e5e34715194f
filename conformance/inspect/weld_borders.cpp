// Says why each open border is open, and what would close it. An option is advised only after discovery has
// been run with it, and has closed that border.

#include <algorithm>
#include <set>

#include "inspect/report.hpp"
#include "inspect/weld.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

struct border_words {
    const char *cause, *advice;
};

border_words words_for(weld_open_reason reason) {
    switch (reason) {
        case weld_open_reason::no_border:
            return {"it lies over the other part, which goes on under it",
                    "Right for clothes and hair. To make a seam, end the other part under this one, or at "
                    "its rim."};
        case weld_open_reason::layered:
            return {"the other part ends beside it and on the same side, as a layer does",
                    "Right for layers. If only one should be worn, --hide the other."};
        case weld_open_reason::taken:
            return {
                "the other part's border is joined to a nearer part",
                "Right for layers and clothes. If this part should have the seam, --hide the nearer one."};
        case weld_open_reason::weights_differ:
            return {"the two sides are weighted too differently to be one surface",
                    "If they should stay together, copy one side's weights to the other."};
        case weld_open_reason::too_far:
            return {"the borders face each other, but do not touch or are too far apart in places",
                    "If they should meet, snap one border on to the other."};
        case weld_open_reason::angled:
            return {"the surfaces meet at a sharp angle, and share too few vertices for a hard edge",
                    "If they should meet, give both borders the same vertices."};
        case weld_open_reason::partial:
            return {"the borders run together for a stretch that does not end on shared vertices",
                    "If they should meet, give both borders a vertex at each end of that stretch."};
        case weld_open_reason::crowded:
            return {"too many borders lie here, or the loop is too long to search",
                    "Remove collapsed or repeated geometry, or --hide some of the parts."};
        case weld_open_reason::blocked:
            break;
    }
    return {"closing it would turn a triangle over, or join too many vertices in one place",
            "Give the coarser border more vertices, or both borders the same ones."};
}

struct option_trial {
    weld_open_reason reason;
    std::string words;
    weld_options options;
};

/// Wider options than those given, the mildest first.
std::vector<option_trial> trials_beyond(const weld_options& given) {
    std::vector<option_trial> trials;
    const auto add = [&](weld_open_reason reason, const char* name, float weld_options::* member,
                         const char* text) {
        weld_options wider = given;
        wider.*member = std::stof(text);
        if (wider.*member > given.*member) trials.push_back({reason, std::string(name) + " " + text, wider});
    };
    for (const char* share : {"0.25", "0.5", "1"})
        add(weld_open_reason::weights_differ, "--weld-weight-distance", &weld_options::max_weight_distance,
            share);
    for (const char* metres : {"0.0005", "0.001", "0.002", "0.004", "0.008", "0.015"})
        add(weld_open_reason::too_far, "--weld-distance", &weld_options::max_distance_m, metres);
    return trials;
}

/// What a discovery joined and left open between each part and each other.
class seam_outcome {
public:
    explicit seam_outcome(const weld_seams& seams) {
        for (const weld_open_border& border : seams.open_borders)
            open_edges_[{border.mesh, border.other_mesh}] += border.edges;
        for (const weld_group& group : seams.list.groups()) {
            for (const weld_member& member : seams.list.members(group)) {
                for (const weld_member& other : seams.list.members(group)) {
                    if (member.mesh != other.mesh) ++joins_[{member.mesh, other.mesh}];
                }
            }
        }
    }

    [[nodiscard]] bool closes(const weld_open_border& border, const seam_outcome& before) const {
        const part_pair parts{border.mesh, border.other_mesh};
        return count_in(joins_, parts) > count_in(before.joins_, parts) &&
               count_in(open_edges_, parts) + border.edges <= count_in(before.open_edges_, parts);
    }

    [[nodiscard]] std::size_t joined_pairs() const { return joins_.size() / 2; }

private:
    using part_pair = std::pair<std::uint32_t, std::uint32_t>;

    static std::size_t count_in(const std::map<part_pair, std::size_t>& counts, part_pair parts) {
        const auto found = counts.find(parts);
        return found == counts.end() ? 0 : found->second;
    }

    std::map<part_pair, std::size_t> joins_, open_edges_;
};

void try_options(std::vector<open_border>& borders, const weld_seams& seams,
                 std::span<const weld_boundary> boundaries, const weld_options& given) {
    const seam_outcome before(seams);
    for (const option_trial& trial : trials_beyond(given)) {
        const auto waits = [&](const open_border& one) {
            return one.found.reason == trial.reason && one.option.empty();
        };
        if (std::ranges::none_of(borders, waits)) continue;
        const weld_seams tried = value_or_throw(discover_weld_seams(boundaries, trial.options));
        const seam_outcome after(tried);
        std::set<std::pair<std::uint32_t, std::uint32_t>> still_open;
        for (const weld_open_border& border : tried.open_borders)
            still_open.emplace(border.mesh, border.vertex);
        for (open_border& border : borders) {
            if (!waits(border) || still_open.contains({border.found.mesh, border.found.vertex}) ||
                !after.closes(border.found, before))
                continue;
            border.option = trial.words;
            border.advice += " " + trial.words + " also closes it";
            border.advice +=
                after.joined_pairs() > before.joined_pairs() + 1 ? ", but joins other parts too." : ".";
        }
    }
}

}  // namespace

bool is_usually_meant(weld_open_reason reason) {
    using enum weld_open_reason;
    return reason == no_border || reason == layered || reason == taken;
}

file_vertex vertex_in_file(const character& who, const parted_character& parts, weld_member vertex) {
    const part_origin& origin = parts.origins[vertex.mesh];
    const mesh& whole = who.meshes[origin.mesh];
    const std::uint32_t number = origin.vertices[vertex.vertex];
    file_vertex found{whole.node, 0, number};
    for (const std::size_t p : origin.primitives) {
        const primitive& run = whole.primitives[p];
        const std::size_t own = number - run.first_vertex;
        if (number < run.first_vertex || own >= run.vertex_count) continue;
        found = {whole.node, run.index, run.share ? run.share->kept[own] : own};
        const auto corners = std::span(whole.indices).subspan(run.first_index, run.index_count);
        if (origin.primitives.size() == 1 || std::ranges::find(corners, number) != corners.end()) break;
    }
    return found;
}

std::string part_name(const character& who, const parted_character& parts, std::size_t part) {
    const part_origin& origin = parts.origins[part];
    const mesh& whole = who.meshes[origin.mesh];
    if (origin.primitives.size() == whole.primitives.size()) return whole.name;
    return whole.name + " (primitive " + std::to_string(whole.primitives[origin.primitives[0]].index) + ")";
}

std::vector<open_border> explain_open_borders(const subject& what, const weld_findings& found,
                                              std::span<const weld_boundary> boundaries,
                                              const weld_options& options) {
    std::vector<open_border> borders;
    for (const weld_open_border& border : found.seams.open_borders) {
        const border_words words = words_for(border.reason);
        borders.push_back({border, vertex_in_file(what.who, found.parts, {border.mesh, border.vertex}),
                           words.cause, words.advice});
    }
    try_options(borders, found.seams, boundaries, options);
    std::ranges::stable_sort(borders, {}, [](const open_border& one) {
        return std::pair(is_usually_meant(one.found.reason), -one.found.gap_m);
    });
    return borders;
}

}  // namespace rigcoat::conformance
