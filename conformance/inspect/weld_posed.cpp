#include <cmath>

#include "characters/mesh_streams.hpp"
#include "inspect/rehearsal.hpp"
#include "inspect/report.hpp"
#include "inspect/weld.hpp"

namespace rigcoat::conformance {
namespace {

using posed_vertex = std::array<float, 6>;

/// A pose that flattens a vertex leaves it no normal, so it takes that of its triangles.
void mend_posed_normals(posed_surface& surface) {
    std::vector<glm::vec3> made;
    for (std::size_t v = 0; v < surface.normals.size(); ++v) {
        if (std::abs(glm::length(surface.normals[v]) - 1) < 0.01F) continue;
        if (made.empty()) made = smooth_normals(surface.positions, surface.indices);
        surface.normals[v] = made[v];
    }
}

}  // namespace

void add_posed_files(report& out, const subject& what, const weld_findings& found) {
    posed_surface posed = play_pose(found.parts.who, what.rest, what.chosen, found.options);
    mend_posed_normals(posed);
    std::vector<std::size_t> firsts{0};
    for (const mesh& part : found.parts.who.meshes) firsts.push_back(firsts.back() + part.positions.size());

    const std::vector<part_origin>& origins = found.parts.origins;
    std::vector<std::vector<posed_vertex>> meshes;
    for (const mesh& whole : what.who.meshes) meshes.emplace_back(whole.skinned ? whole.positions.size() : 0);
    const auto copy_part = [&](std::size_t part) {
        const bool skinned = found.parts.who.meshes[part].skinned;
        for (std::size_t v = 0; skinned && firsts[part] + v < firsts[part + 1]; ++v) {
            const glm::vec3 p = posed.positions[firsts[part] + v], n = posed.normals[firsts[part] + v];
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
