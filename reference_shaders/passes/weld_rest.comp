#version 450
#extension GL_GOOGLE_include_directive : require
// Skins a crowd to its rest pose, onto the weld's grid: one workgroup a batch. WELD-2.

layout(local_size_x = 128) in;

#include "../rigcoat/weld.glsl"
#include "preskin_common.glsl"
#include "preskin_records.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Batches { skin_batch batches[]; };
layout(std430, binding = 2) readonly buffer RestPositions { packed_vec3 rest_positions[]; };
layout(std430, binding = 3) readonly buffer RestNormals { packed_vec3 rest_normals[]; };
layout(std430, binding = 4) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
layout(std430, binding = 5) writeonly buffer Vertices { rigcoat_detail_weld_vertex grid_vertices[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint batch_count;
    uint has_normals;
};

void skin(skin_batch batch, uint offset) {
    uint from = batch.first_input + offset;
    uvec3 record = load_record(from);
    uvec4 j = rigcoat_skin_joints(record) + batch.first_joint;
    rigcoat_matrix_rows m = rigcoat_blend_rows(rigcoat_decode_weights(record), palettes[j.x], palettes[j.y],
                                               palettes[j.z], palettes[j.w]);
    vec3 position = rigcoat_skin_position(m, LOAD_VEC3(rest_positions, from));
    vec3 normal = vec3(0.0, 0.0, 0.0);
    if (has_normals != 0u)
        normal = rigcoat_skin_normal(m, LOAD_VEC3(rest_normals, from), RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE);
    grid_vertices[batch.first_output + offset] = rigcoat_detail_snap_weld_vertex(position, normal);
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        skin_batch batch = batches[b];
        for (uint i = gl_LocalInvocationID.x; i < batch.vertex_count; i += gl_WorkGroupSize.x) skin(batch, i);
    }
}
