#pragma once

#include "characters/gltf/accessors.hpp"

// What the JSON alone says of the meshes. A few bytes of it can declare any amount of geometry, through an
// accessor without data or a mesh that many nodes show, so it is added up before any is read.
namespace rigcoat::conformance::gltf {

/// What is left of the limits on geometry.
struct geometry_budget {
    model_limits limits;
    allowance primitives{limits.primitives, "primitives"};
    allowance vertices{limits.vertices, "vertices"};
    allowance triangles{limits.triangles, "triangles"};
    allowance morphed{limits.morphed_vertices, "morphed vertices"};
    allowance targets{limits.json_values, "morph targets, counted for each primitive"};
    allowance listed{limits.listed_vertices, "vertices, counted for each primitive"};
    allowance joints{limits.skin_joints, "joints, counted for each mesh"};
};

/// The primitives of one node's mesh that have the same vertices, and differ only in triangles and material.
struct vertex_list {
    std::vector<json> runs;
    std::vector<std::pair<json, double>> morphs{};  ///< the targets that have weight
    std::size_t weight_sets = 0;                    ///< pairs of JOINTS_n and WEIGHTS_n; none if it is rigid
    std::size_t vertices = 0, triangles = 0;        ///< at most
    std::string positions{};                        ///< the same for all lists that read the same positions
    bool trimmed = false;  ///< it has a share of those positions, so it keeps only what its triangles use
};

/// The lists of a node's primitives, but for points, lines and empty ones.
std::vector<vertex_list> vertex_lists(const json& holder, geometry_budget& budget);

/// Spends what a node's lists and skin declare, and declares their accessors to the reader.
void spend_on(const json& holder, std::span<const vertex_list> lists, geometry_budget& budget,
              accessor_reader& data);

inline json draco_of(const json& run) {
    return run["extensions"]["KHR_draco_mesh_compression"];
}

/// The values of a primitive's mode that have triangles.
enum surface_mode : std::uint8_t { triangle_list = 4, triangle_strip, triangle_fan };

}  // namespace rigcoat::conformance::gltf
