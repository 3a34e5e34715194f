#version 450
#extension GL_GOOGLE_include_directive : require
// Puts each position and normal on the grid.

layout(local_size_x = 64) in;

#include "rigcoat/weld.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Positions { float positions[]; };
layout(std430, binding = 1) readonly buffer Normals { float normals[]; };
layout(std430, binding = 2) writeonly buffer Vertices { rigcoat_detail_weld_vertex grid_vertices[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint vertex_count;
};

void main() {
    for (uint v = gl_GlobalInvocationID.x; v < vertex_count; v += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uint i = 3u * v;
        grid_vertices[v] =
            rigcoat_detail_snap_weld_vertex(vec3(positions[i], positions[i + 1u], positions[i + 2u]),
                                            vec3(normals[i], normals[i + 1u], normals[i + 2u]));
    }
}
