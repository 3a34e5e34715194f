#include <cmath>

#include "characters/mesh_streams.hpp"
#include "inspect/report.hpp"
#include "inspect/weld.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

using posed_vertex = std::array<float, 6>;

/// A pose that flattens a vertex leaves it no normal, so it takes that of its triangles.
void mend_posed_normals(weld_frame& frame, const character& who, const pose& nodes) {
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const weld_slot& slot = frame.slots[m];
        std::vector<glm::vec3> made;
        for (std::size_t v = 0; v < slot.vertex_count; ++v) {
            glm::vec3& normal = frame.normals[slot.first_vertex + v];
            if (std::abs(glm::length(normal) - 1) < 0.01F) continue;
            if (made.empty())
                made =
                    smooth_normals(std::span(frame.positions).subspan(slot.first_vertex, slot.vertex_count),
                                   wound_indices(who.meshes[m], nodes));
            normal = made[v];
        }
    }
}

}  // namespace

void add_posed_files(report& out, const subject& what, const weld_findings& found) {
    weld_frame frame = skinned_frame(found.parts.who, what.chosen, what.chosen);
    throw_if_failed(apply_weld(targets_of(frame), found.seams.list));
    mend_posed_normals(frame, found.parts.who, what.chosen);

    const std::vector<part_origin>& origins = found.parts.origins;
    std::vector<std::vector<posed_vertex>> meshes;
    for (const mesh& whole : what.who.meshes) meshes.emplace_back(whole.skinned ? whole.positions.size() : 0);
    const auto copy_part = [&](std::size_t part) {
        for (std::size_t v = 0; v < frame.slots[part].vertex_count; ++v) {
            const glm::vec3 p = frame.positions[frame.slots[part].first_vertex + v],
                            n = frame.normals[frame.slots[part].first_vertex + v];
            meshes[origins[part].mesh][origins[part].vertices[v]] = {p.x, p.y, p.z, n.x, n.y, n.z};
        }
    };
    for (std::size_t part = 0; part < origins.size(); ++part) copy_part(part);
    for (std::size_t part = 0; part < origins.size(); ++part) {
        const mesh& whole = what.who.meshes[origins[part].mesh];
        if (!whole.skinned) continue;
        copy_part(part);  // a vertex that two parts took from one list has this part's values in its files
        for (const std::size_t p : origins[part].primitives) {
            out.files[primitive_stem(whole, whole.primitives[p]) + ".posed"] =
                primitive_bytes(meshes[origins[part].mesh], whole.primitives[p]);
        }
    }
}

}  // namespace rigcoat::conformance
