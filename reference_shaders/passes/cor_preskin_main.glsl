// The body of both pre-skin passes with centres of rotation, which first define BONE and TRANSFORM. COR-27.

layout(local_size_x = 128) in;

#include "../rigcoat/cor.glsl"
#include "preskin_streams.glsl"

// clang-format off
layout(std430, binding = 9) readonly buffer Bones { BONE bones[]; };
layout(std430, binding = 10) readonly buffer PreviousBones { BONE previous_bones[]; };
layout(std430, binding = 11) readonly buffer Offsets { uint offsets[]; };
// clang-format on

void skin(skin_batch batch, uint offset) {
    uint from = batch.first_input + offset;
    uint to = batch.first_output + offset;
    uvec3 record = load_record(from);
    vec3 rest = LOAD_VEC3(rest_positions, from);
    vec3 centre = rest + rigcoat_decode_cor_offset(offsets[from]);
    uvec4 j = rigcoat_skin_joints(record) + batch.first_joint;
    vec4 w = rigcoat_decode_weights(record);
    rigcoat_matrix_rows m = TRANSFORM(w, centre, bones[j.x], bones[j.y], bones[j.z], bones[j.w]);

    vec3 position = rigcoat_skin_position(m, rest);
    STORE_VEC3(positions, to, position)
    if ((streams & WRITE_NORMALS) != 0u) {
        vec3 normal = rigcoat_skin_normal(m, LOAD_VEC3(rest_normals, from), normal_rule);
        STORE_VEC3(normals, to, normal)
    }
    if ((streams & WRITE_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, rest_tangents[from]);
    if ((streams & WRITE_PREVIOUS) != 0u) {
        m = TRANSFORM(w, centre, previous_bones[j.x], previous_bones[j.y], previous_bones[j.z],
                      previous_bones[j.w]);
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
