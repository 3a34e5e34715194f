#pragma once

#include <rigcoat/cor/bake.hpp>

#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

/// What centres of rotation do to one mesh. A rigid mesh has zero offsets and equal shapes.
struct cor_mesh_findings {
    std::vector<cor_offset> offsets;
    /// The bind shape and each vertex's centre there, in avatar space.
    std::vector<glm::vec3> bind_positions, centres;
    /// The mesh in the pose `widest_pose`, skinned each way.
    std::vector<glm::vec3> linear_positions, linear_normals, positions, normals;
};

struct cor_findings {
    cor_statistics statistics;
    double bake_ms = 0;
    std::vector<cor_mesh_findings> meshes;  ///< one for each of the character's

    /// Where the centres move a vertex furthest from linear skinning.
    std::size_t widest_pose = 0, widest_mesh = 0, widest_vertex = 0;
    double max_difference_mm = 0;
    /// How many of the poses hold a bone that three rows cannot.
    std::size_t sheared_poses = 0;
};

/// Throws, naming the mesh and the vertex, if the bake fails.
cor_findings inspect_cor(const subject& what);
void add_to_report(report& out, const subject& what, const cor_findings& found);

}  // namespace rigcoat::conformance
