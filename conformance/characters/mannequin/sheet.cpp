#include "characters/mannequin/sheet.hpp"

#include <algorithm>
#include <map>

#include "characters/mannequin/props.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::mannequin {
namespace {

piece piece_at(region where, bool on_left, bool halved) {
    switch (where) {
        case region::face:
        case region::hair:
            return piece::head;
        case region::left_hand:
            return piece::hand_left;
        case region::right_hand:
            return piece::hand_right;
        case region::trousers:
            return piece::lower;
        case region::shoes:
            return on_left ? piece::foot_left : piece::foot_right;
        default:
            return on_left || !halved ? piece::upper : piece::upper_right;
    }
}

surface_point point_between(const surface_point& from, const surface_point& to, double share) {
    surface_point mixed;
    mixed.add(from, 1 - share);
    mixed.add(to, share);
    return mixed;
}

std::uint32_t add_vertex(sheet& part, surface_point point, glm::vec3 normal) {
    part.points.push_back(point);
    part.normals.push_back(glm::normalize(normal));
    return static_cast<std::uint32_t>(part.points.size() - 1);
}

std::vector<glm::vec3> positions_of(const sheet& part) {
    std::vector<glm::vec3> positions;
    for (const surface_point& point : part.points) positions.emplace_back(point.position);
    return positions;
}

made_seam::edge edge_from(const sheet& part, std::size_t corner) {
    return {part.indices[corner], part.indices[corner - corner % 3 + (corner + 1) % 3]};
}

}  // namespace

divided_figure::divided_figure(std::size_t segments, bool halved)
    : whole_figure(segments), shared(positions.size()) {
    for (const quad& face : smooth.quads) {
        const bool on_left = positions[face.corners[0]].x + positions[face.corners[2]].x > 0;
        owners.push_back(piece_at(face.where, on_left, halved));
        for (const std::uint32_t corner : face.corners)
            shared[corner] |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(owners.back()));
    }
}

margin margin_of(const divided_figure& figure, piece within, piece beside, double width_m) {
    const std::vector<quad>& quads = figure.smooth.quads;
    std::vector<int> rows(figure.positions.size(), -1);
    for (std::uint32_t at = 0; at < rows.size(); ++at) {
        if (figure.has(at, within) && figure.has(at, beside)) rows[at] = 0;
    }
    margin found{std::vector<bool>(quads.size()), {}};
    int row = 0;
    for (double width = 0; width < width_m; ++row) {
        double steps = 0, length = 0;
        for (std::size_t n = 0; n < 4 * quads.size(); ++n) {
            const std::uint32_t from = quads[n / 4].corners[n % 4], to = quads[n / 4].corners[(n + 1) % 4];
            if (figure.owners[n / 4] != within || rows[from] != row || rows[to] >= 0) continue;
            rows[to] = row + 1;
            steps += 1;
            length += static_cast<double>(glm::distance(figure.positions[from], figure.positions[to]));
        }
        width += length / steps;
    }
    for (std::size_t n = 0; n < quads.size(); ++n) {
        found.quads[n] =
            figure.owners[n] == within &&
            std::ranges::all_of(quads[n].corners, [&](std::uint32_t at) { return rows[at] >= 0; });
    }
    for (const int own : rows) found.depth.push_back(std::max(own, 0) / static_cast<double>(row));
    return found;
}

sheet cut_sheet(const whole_figure& figure, const std::function<bool(std::size_t quad)>& chosen,
                const std::function<double(std::uint32_t point)>& lift) {
    constexpr std::uint32_t absent = ~0U;
    sheet part;
    std::vector<std::uint32_t> local(figure.positions.size(), absent);
    for (std::size_t face = 0; face < figure.smooth.quads.size(); ++face) {
        if (!chosen(face)) continue;
        for (const std::uint32_t at : std::span(figure.indices).subspan(6 * face, 6)) {
            if (local[at] == absent) {
                const glm::dvec3 place =
                    glm::dvec3(figure.positions[at]) + lift(at) * glm::dvec3(figure.normals[at]);
                local[at] = add_vertex(part, {place, figure.smooth.points[at].weights}, figure.normals[at]);
                part.origins.push_back(at);
            }
            part.indices.push_back(local[at]);
        }
    }
    return part;
}

rim rim_beside(const sheet& part, const divided_figure& figure, piece other) {
    rim edges;
    for (std::size_t corner = 0; corner < part.indices.size(); ++corner) {
        const auto [from, to] = edge_from(part, corner);
        if (figure.has(part.origins[from], other) && figure.has(part.origins[to], other))
            edges.push_back({from, to});
    }
    return edges;
}

void split_rim(sheet& part, rim& edges) {
    rim shorter;
    for (std::size_t corner = 0, end = part.indices.size(); corner < end; ++corner) {
        if (std::ranges::count(edges, edge_from(part, corner)) == 0) continue;
        const auto [from, to] = edge_from(part, corner);
        const std::size_t first = corner - corner % 3;
        const std::uint32_t apex = part.indices[first + (corner + 2) % 3];
        const auto at_share = [&, from = from, to = to](double share) {
            return add_vertex(part, point_between(part.points[from], part.points[to], share),
                              glm::mix(part.normals[from], part.normals[to], static_cast<float>(share)));
        };
        const std::uint32_t one = at_share(0.3), two = at_share(0.65);
        part.indices[first + (corner + 1) % 3] = one;
        part.indices.insert(part.indices.end(), {one, two, apex, two, to, apex});
        shorter.insert(shorter.end(), {{from, one}, {one, two}, {two, to}});
    }
    edges = std::move(shorter);
}

void stagger_rim(sheet& part, const rim& edges) {
    const sheet before = part;
    for (const auto [from, to] : edges) {
        part.points[from] = point_between(before.points[from], before.points[to], 0.35);
        part.normals[from] = glm::normalize(glm::mix(before.normals[from], before.normals[to], 0.35F));
    }
}

void cap_rim(sheet& part, const rim& edges, bool with_hub) {
    if (!with_hub) {
        const std::uint32_t pivot = edges.front()[0];
        for (const auto [from, to] : edges) {
            if (from != pivot && to != pivot) part.indices.insert(part.indices.end(), {to, from, pivot});
        }
        return;
    }
    surface_point middle;
    glm::dvec3 facing(0.0);
    for (const auto [from, to] : edges) {
        middle.add(part.points[from], 1 / static_cast<double>(edges.size()));
        facing += glm::cross(part.points[to].position, part.points[from].position);
    }
    const std::uint32_t hub = add_vertex(part, middle, glm::vec3(facing));
    std::map<std::uint32_t, std::uint32_t> copies;
    for (const auto [from, to] : edges) copies[from] = add_vertex(part, part.points[from], glm::vec3(facing));
    for (const auto [from, to] : edges)
        part.indices.insert(part.indices.end(), {copies[to], copies[from], hub});
}

void shade_alone(sheet& part) {
    part.normals = smooth_normals(positions_of(part), part.indices);
}

mesh bind_sheet(const sheet& part, const maker& habits, region look, const pose& bind) {
    mesh bound;
    bound.skin = 0;
    bound.positions = positions_of(part);
    bound.normals = part.normals;
    bound.tangents = tangents_round(part.normals);
    bound.indices = part.indices;
    bound.primitives = {{0, 0, part.points.size(), 0, part.indices.size(), colour_of(look)}};
    for (const surface_point& point : part.points) add_influences(bound.source, point, habits);
    choose_palette(bound, habits, bind);
    pack_weights(bound);
    return bound;
}

}  // namespace rigcoat::conformance::mannequin
