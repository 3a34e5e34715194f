#version 450
#extension GL_GOOGLE_include_directive : require
// Linear skinning for a whole crowd: one workgroup a batch. SKIN-9, SKIN-10.

layout(local_size_x = 128) in;

#include "preskin_streams.glsl"

// clang-format off
layout(std430, binding = 9) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
layout(std430, binding = 10) readonly buffer PreviousPalettes { rigcoat_matrix_rows previous_palettes[]; };
// clang-format on

void skin(skin_batch batch, uint offset) {
    uint from = batch.first_input + offset;
    uint to = batch.first_output + offset;
    uvec3 record = load_record(from);
    vec3 rest = LOAD_VEC3(rest_positions, from);
    uvec4 j = rigcoat_skin_joints(record) + batch.first_joint;
    vec4 w = rigcoat_decode_weights(record);
    rigcoat_matrix_rows m = rigcoat_blend_rows(w, palettes[j.x], palettes[j.y], palettes[j.z], palettes[j.w]);

    vec3 position = rigcoat_skin_position(m, rest);
    STORE_VEC3(positions, to, position)
    if ((streams & WRITE_NORMALS) != 0u) {
        vec3 normal = rigcoat_skin_normal(m, LOAD_VEC3(rest_normals, from), normal_rule);
        STORE_VEC3(normals, to, normal)
    }
    if ((streams & WRITE_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, rest_tangents[from]);
    if ((streams & WRITE_PREVIOUS) != 0u) {
        m = rigcoat_blend_rows(w, previous_palettes[j.x], previous_palettes[j.y], previous_palettes[j.z],
                               previous_palettes[j.w]);
        vec3 previous = rigcoat_skin_position(m, rest);
        STORE_VEC3(previous_positions, to, previous)
    }
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        skin_batch batch = batches[b];
        for (uint i = gl_LocalInvocationID.x; i < batch.vertex_count; i += gl_WorkGroupSize.x) skin(batch, i);
    }
}
