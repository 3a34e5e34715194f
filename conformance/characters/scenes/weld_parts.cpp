#include "characters/scenes/weld_parts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "characters/mesh_streams.hpp"
#include "characters/pose.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance {
namespace {

using primitive_pair = std::pair<std::size_t, std::size_t>;  ///< the lower first

/// A number for each vertex, which those with the same position and weights share.
std::vector<std::size_t> point_numbers(const mesh& whole) {
    const source_weights& source = whole.source;
    std::map<std::pair<std::array<float, 3>, std::vector<std::pair<std::uint16_t, float>>>, std::size_t>
        known;
    std::vector<std::size_t> numbers;
    for (const glm::vec3& p : whole.positions) {
        std::vector<std::pair<std::uint16_t, float>> weights;
        for (std::size_t n = 0, at = numbers.size() * source.per_vertex; n < source.per_vertex; ++n, ++at) {
            if (has_weight(source.values[at])) weights.emplace_back(source.joints[at], source.values[at]);
        }
        std::ranges::sort(weights);
        numbers.push_back(
            known.try_emplace({{p.x, p.y, p.z}, std::move(weights)}, known.size()).first->second);
    }
    return numbers;
}

/// How the primitives of one mesh meet each other.
class primitive_contacts {
public:
    std::set<primitive_pair> stitched, parted;

    primitive_contacts(const mesh& whole, const glm::dmat4& to_metres)
        : whole_(whole), to_metres_(to_metres) {
        const std::vector<std::size_t> points = point_numbers(whole);
        std::vector<side> sides;
        for (std::size_t p = 0; p < whole.primitives.size(); ++p) {
            const primitive& run = whole.primitives[p];
            for (std::size_t corner = run.first_index; corner < run.first_index + run.index_count; ++corner) {
                const std::size_t from = points[vertex(corner, 0)], to = points[vertex(corner, 1)];
                if (from != to) sides.push_back({std::minmax(from, to), p, corner, from < to});
            }
        }
        std::ranges::sort(sides, {}, [](const side& one) { return std::pair(one.edge, one.corner); });
        for (std::size_t first = 0, end = 0; first < sides.size(); first = end) {
            while (end < sides.size() && sides[end].edge == sides[first].edge) ++end;
            if (end - first == 1) add_border(sides[first]);
            for (std::size_t n = first + 1; n < end; ++n) add_stitch(sides[n - 1], sides[n]);
        }
    }

private:
    /// One triangle's side of an edge.
    struct side {
        std::pair<std::size_t, std::size_t> edge;  ///< its points, the lower first
        std::size_t primitive, corner;
        bool rising;
    };

    [[nodiscard]] std::uint32_t vertex(std::size_t corner, std::size_t steps) const {
        return whole_.indices[corner - corner % 3 + (corner + steps) % 3];
    }

    [[nodiscard]] float agreement(std::uint32_t a, std::uint32_t b) const {
        return glm::dot(whole_.normals[a], whole_.normals[b]);
    }

    /// Smooth sides whose normals differ, but too little for a hard edge, make a shading line.
    void add_stitch(const side& a, const side& b) {
        constexpr float same = 0.9999F, hard = 0.866F;
        if (a.primitive == b.primitive) return;
        const auto is_smooth = [&](const side& one) {
            return std::min(agreement(vertex(one.corner, 0), vertex(one.corner, 1)),
                            agreement(vertex(one.corner, 0), vertex(one.corner, 2))) < same;
        };
        const float across = agreement(vertex(a.corner, 0), vertex(b.corner, a.rising == b.rising ? 0 : 1));
        const bool line = across < same && across >= hard && is_smooth(a) && is_smooth(b);
        (line ? parted : stitched).insert(std::minmax(a.primitive, b.primitive));
    }

    /// The two sides of a crack run opposite ways, where a border that passes from one material to the next
    /// keeps its direction.
    void add_border(const side& one) {
        constexpr double cell_m = 0.004;
        constexpr std::size_t most_in_cell = 32;
        const auto place = [&](std::size_t steps) {
            return glm::dvec3(to_metres_ * glm::dvec4(whole_.positions[vertex(one.corner, steps)], 1));
        };
        const glm::dvec3 from = place(0), to = place(1), along = glm::normalize(to - from);
        for (const double share : {0.0, 0.5, 1.0}) {
            const glm::dvec3 at = glm::mix(from, to, share) / cell_m;
            if (!(glm::length(at) < 1e15)) continue;
            for (int n = 0; n < 8; ++n) {
                const glm::dvec3 cell = glm::floor(at + glm::dvec3(n & 1, n >> 1 & 1, n >> 2) - 0.5);
                const auto found = borders_.find({cell.x, cell.y, cell.z});
                if (found == borders_.end()) continue;
                for (const auto& [other, direction] : found->second) {
                    if (other != one.primitive && glm::dot(along, direction) < -0.7)
                        parted.insert(std::minmax(other, one.primitive));
                }
            }
            auto& own = borders_[{std::floor(at.x), std::floor(at.y), std::floor(at.z)}];
            if (own.size() < most_in_cell) own.emplace_back(one.primitive, along);
        }
    }

    const mesh& whole_;
    glm::dmat4 to_metres_;
    std::map<std::array<double, 3>, std::vector<std::pair<std::size_t, glm::dvec3>>> borders_;
};

/// The primitives of each part, by their first.
std::vector<std::vector<std::size_t>> surfaces_of(const mesh& whole, const glm::dmat4& to_metres) {
    const primitive_contacts contacts(whole, to_metres);
    const std::size_t count = whole.primitives.size();
    std::vector<std::size_t> owner(count);
    std::iota(owner.begin(), owner.end(), 0);
    std::vector<std::vector<std::size_t>> members(count), rivals(count);
    for (std::size_t p = 0; p < count; ++p) members[p] = {p};
    for (const auto& [a, b] : contacts.parted) {
        rivals[a].push_back(b);
        rivals[b].push_back(a);
    }
    for (const auto& [a, b] : contacts.stitched) {
        std::size_t kept = owner[a], gone = owner[b];
        if (members[kept].size() < members[gone].size()) std::swap(kept, gone);
        if (kept == gone ||
            std::ranges::any_of(rivals[gone], [&](std::size_t p) { return owner[p] == kept; }))
            continue;
        for (const std::size_t p : members[gone]) owner[p] = kept;
        append(members[kept], std::exchange(members[gone], {}));
        append(rivals[kept], std::exchange(rivals[gone], {}));
    }
    std::erase(members, std::vector<std::size_t>{});
    for (std::vector<std::size_t>& one : members) std::ranges::sort(one);
    std::ranges::sort(members);
    return members;
}

void supply_normals(mesh& part) {
    if (std::ranges::count(part.normals, glm::vec3(0.0F)) == 0) return;
    std::vector<std::uint32_t> stored = part.indices;
    for (std::size_t n = 0; n < part.reversed.size(); ++n) {
        if (part.reversed[n]) std::swap(stored[3 * n + 1], stored[3 * n + 2]);
    }
    const std::vector<glm::vec3> made = smooth_normals(part.positions, stored);
    for (std::size_t n = 0; n < made.size(); ++n) {
        if (part.normals[n] == glm::vec3(0.0F)) part.normals[n] = made[n];
    }
}

std::span<const std::uint32_t> corners_of(const mesh& whole, std::size_t p) {
    return std::span(whole.indices).subspan(whole.primitives[p].first_index, whole.primitives[p].index_count);
}

mesh take_part(const mesh& whole, const part_origin& origin) {
    mesh part;
    part.name = whole.name;
    part.node = whole.node;
    part.skin = whole.skin;
    part.compacted = whole.compacted;
    part.skeleton = whole.skeleton;
    part.inverse_bind = whole.inverse_bind;
    part.source.format = whole.source.format;
    const std::size_t width = part.source.per_vertex = whole.source.per_vertex;
    for (const std::size_t v : origin.vertices) {
        part.positions.push_back(whole.positions[v]);
        part.normals.push_back(whole.normals[v]);
        if (!whole.tangents.empty()) part.tangents.push_back(whole.tangents[v]);
        for (std::size_t at = v * width; at < (v + 1) * width; ++at) {
            part.source.joints.push_back(whole.source.joints[at]);
            part.source.values.push_back(whole.source.values[at]);
        }
    }
    for (const std::size_t p : origin.primitives) {
        const primitive& run = whole.primitives[p];
        part.primitives.push_back(
            {run.index, 0, origin.vertices.size(), part.indices.size(), run.index_count, run.colour});
        for (const std::uint32_t v : corners_of(whole, p)) {
            const auto place = std::ranges::lower_bound(origin.vertices, v) - origin.vertices.begin();
            part.indices.push_back(static_cast<std::uint32_t>(place));
        }
        for (std::size_t n = run.first_index / 3; n < (run.first_index + run.index_count) / 3; ++n)
            part.reversed.push_back(n < whole.reversed.size() && whole.reversed[n]);
    }
    pack_weights(part);
    return part;
}

/// A vertex that no triangle uses goes to the first part that lists it.
std::vector<part_origin> origins_in(const mesh& whole, std::size_t number,
                                    const std::vector<std::vector<std::size_t>>& surfaces) {
    std::vector<bool> placed(whole.positions.size());
    for (const std::uint32_t v : whole.indices) placed[v] = true;
    std::vector<part_origin> origins;
    for (const std::vector<std::size_t>& primitives : surfaces) {
        std::vector<std::uint32_t>& vertices = origins.emplace_back(part_origin{number, primitives}).vertices;
        for (const std::size_t p : primitives) {
            const primitive& run = whole.primitives[p];
            vertices.insert(vertices.end(), corners_of(whole, p).begin(), corners_of(whole, p).end());
            for (std::size_t v = run.first_vertex; v < run.first_vertex + run.vertex_count; ++v) {
                if (!placed[v]) vertices.push_back(static_cast<std::uint32_t>(v));
                placed[v] = true;
            }
        }
        std::ranges::sort(vertices);
        vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
    }
    return origins;
}

}  // namespace

parted_character split_into_parts(const character& who) {
    parted_character out;
    out.who.name = who.name;
    out.who.nodes = who.nodes;
    out.who.placement = who.placement;
    out.who.up = who.up;
    out.who.faces_back = who.faces_back;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& whole = who.meshes[m];
        std::vector<std::vector<std::size_t>> surfaces;
        if (whole.skinned && whole.primitives.size() > 1)
            surfaces = surfaces_of(whole, bind_transform(who, whole));
        if (surfaces.size() > 1) {
            for (part_origin& origin : origins_in(whole, m, surfaces)) {
                out.who.meshes.push_back(take_part(whole, origin));
                out.origins.push_back(std::move(origin));
            }
            continue;
        }
        part_origin all{m, std::vector<std::size_t>(whole.primitives.size()),
                        std::vector<std::uint32_t>(whole.positions.size())};
        std::iota(all.primitives.begin(), all.primitives.end(), 0);
        std::iota(all.vertices.begin(), all.vertices.end(), 0);
        out.who.meshes.push_back(whole);
        out.origins.push_back(std::move(all));
    }
    for (mesh& part : out.who.meshes) supply_normals(part);
    return out;
}

result<std::vector<weld_boundary>> boundaries_at(const character& who, const pose& rest) {
    std::vector<weld_boundary> boundaries(who.meshes.size());
    for (std::size_t m = 0; m < boundaries.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (!part.skinned || part.indices.empty()) continue;
        const std::vector<glm::mat4> matrices = palette(part, rest);
        auto found = find_weld_boundary({part.input(), matrices, part.skeleton, part.indices});
        if (!found) return status{found.error().code, found.error().message, found.error().index, m};
        boundaries[m] = *std::move(found);
    }
    return boundaries;
}

}  // namespace rigcoat::conformance
