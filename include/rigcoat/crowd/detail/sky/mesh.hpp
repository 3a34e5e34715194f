#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "../state.hpp"
#include "motions.hpp"
#include "tables.hpp"

namespace rigcoat::inline v1::detail {

/// What the weather knows of a mesh.
struct sky_mesh {
    /// The vertices of every LOD whose heaviest joint is one joint, with their box in that joint's space.
    struct patch {
        std::uint32_t joint = 0;
        sky_box box{};
    };
    struct lod {
        std::vector<std::uint16_t> heaviest;  ///< a palette index for each vertex
        std::vector<std::uint16_t> patches;   ///< by palette index
    };

    std::vector<patch> patches;
    std::vector<lod> lods;
    sky_tables tables;

    /// A hat or an umbrella follows few joints, and a body and its clothes many.
    [[nodiscard]] bool is_attachment() const noexcept { return patches.size() <= 12; }
};

/// One vertex in its joint's space.
[[nodiscard]] inline sky_box box_of_vertex(const glm::mat4& inverse_bind,
                                           const glm::vec3& position) noexcept {
    const glm::vec3 point(inverse_bind * glm::vec4(position, 1.0F));
    return {point, point};
}

inline std::shared_ptr<sky_mesh> make_sky_mesh(const crowd_mesh_state& mesh, const crowd_options& options) {
    if (!options.shelter && !options.wetness) return nullptr;
    auto made = std::make_shared<sky_mesh>();
    std::vector<std::size_t> patch_of_joint;
    for (const crowd_lod& each : mesh.lods) {
        const crowd_geometry& geometry = *each.geometry;
        const crowd_bind& bind = *geometry.bind;
        sky_mesh::lod& lod = made->lods.emplace_back();
        if (geometry.vertex_count() == 0) continue;
        lod.heaviest.resize(geometry.vertex_count());
        lod.patches.resize(bind.skeleton.size());
        patch_of_joint.resize((std::max)(patch_of_joint.size(), geometry.least_joints), no_index);
        for_each_vertex(geometry.words, [&](std::size_t v, const vertex_weights& vertex) {
            std::size_t best = 0;
            for (std::size_t k = 1; k < vertex.count; ++k) {
                if (vertex.weights[k] > vertex.weights[best]) best = k;
            }
            const std::uint16_t index = lod.heaviest[v] = vertex.joints[best];
            std::size_t& patch = patch_of_joint[bind.skeleton[index]];
            if (patch == no_index) {
                patch = made->patches.size();
                made->patches.push_back({bind.skeleton[index]});
            }
            lod.patches[index] = static_cast<std::uint16_t>(patch);
            made->patches[patch].box.add(
                box_of_vertex(bind.inverse_bind[index], geometry.vertices.positions[v]));
        });
    }
    if (options.wetness && mesh.lods.size() > 1) made->tables = sky_tables(mesh);
    return made;
}

}  // namespace rigcoat::inline v1::detail
