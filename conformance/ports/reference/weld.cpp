#include <rigcoat/weld.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/skin.hpp"
#include "protocol/weld.hpp"

namespace rigcoat::conformance {
namespace {

reply answer_weld_snap(const buffers& in) {
    const auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    std::vector<weld_vertex> vertices;
    for (std::size_t v = 0; v < positions.size(); ++v)
        vertices.push_back(detail::snap_weld_vertex(positions[v], normals.at(v)));
    return buffers{{"vertices", vertices}};
}

reply answer_weld_rest(const buffers& in) {
    const auto weights = in.get<packed_weights>("weights");
    const auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    const std::vector<glm::mat4> matrices = read_palette(in, "palette");
    std::vector<weld_vertex> vertices(weights.size());
    if (const status skinned = detail::skin_weld_vertices(vertices, {weights, positions, normals}, matrices);
        !skinned)
        return skinned;
    return rest_reply(vertices);
}

reply answer_weld_compare(const buffers& in) {
    const auto rule = detail::make_weld_rule(in.one<weld_options>("options"));
    if (!rule) return rule.error();
    const auto first = in.get<weld_point>("first"), second = in.get<weld_point>("second");
    std::vector<weld_verdict> verdicts;
    for (std::size_t i = 0; i < first.size(); ++i)
        verdicts.push_back(detail::compare_weld_points(first[i], second.at(i), *rule));
    return buffers{{"verdicts", verdicts}};
}

reply answer_weld_boundary(const buffers& in) {
    const grid_mesh part = requested_mesh(in);
    const auto found = find_weld_boundary(part.view(), part.vertices);
    if (!found) return found.error();
    std::vector<std::uint32_t> counts, copies;
    for (std::size_t p = 0; p < found->points.size(); ++p)
        counts.push_back(static_cast<std::uint32_t>(found->copies_of(p).size()));
    for (const weld_boundary::copy& copy : found->copies) copies.push_back(copy.vertex);
    return buffers{{"points", found->points},
                   {"counts", counts},
                   {"copies", copies},
                   {"skipped", found->skipped_vertices}};
}

reply answer_weld_pairs(const buffers& in) {
    const auto pairs = detail::find_weld_pairs(in.get<weld_point>("points"), in.one<weld_options>("options"));
    if (!pairs) return pairs.error();
    return buffers{{"pairs", *pairs}};
}

reply answer_weld_discover(const buffers& in) {
    const auto seams = seams_of(requested_meshes(in), in.one<weld_options>("options"));
    if (!seams) return seams.error();
    return buffers{{"list", encode_weld_list(seams->list)}, {"pairs", seams->pairs}};
}

reply answer_weld_apply(const buffers& in) {
    weld_frame frame = requested_frame(in);
    const auto list = decode_weld_list(frame.list);
    if (!list) return list.error();
    if (const status fits = check_weld_slots(frame.slots, *list, frame.positions.size()); !fits) return fits;
    if (const status welded = apply_weld(targets_of(frame), *list); !welded) return welded;
    return buffers{{"positions", frame.positions},
                   {"normals", frame.normals},
                   {"previous_positions", frame.previous_positions},
                   {"tangents", frame.tangents}};
}

}  // namespace

handlers weld_reference() {
    return {{"weld.snap", answer_weld_snap},       {"weld.rest", answer_weld_rest},
            {"weld.compare", answer_weld_compare}, {"weld.boundary", answer_weld_boundary},
            {"weld.pairs", answer_weld_pairs},     {"weld.discover", answer_weld_discover},
            {"weld.apply", answer_weld_apply}};
}

}  // namespace rigcoat::conformance
