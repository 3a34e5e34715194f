#version 450
#extension GL_GOOGLE_include_directive : require
// Skins one mesh as a vertex shader would, from a record's seven attributes.

layout(local_size_x = 64) in;

#include "passes/preskin_common.glsl"
#include "rigcoat/skin.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Attributes { uint attributes[]; };
layout(std430, binding = 1) readonly buffer RestPositions { packed_vec3 rest_positions[]; };
layout(std430, binding = 2) readonly buffer RestNormals { packed_vec3 rest_normals[]; };
layout(std430, binding = 3) readonly buffer Palette { rigcoat_matrix_rows palette[]; };
layout(std430, binding = 4) writeonly buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 5) writeonly buffer Normals { packed_vec3 normals[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint count;
    uint normal_rule;
};

void skin(uint i) {
    uint at = 7u * i;
    uvec3 record = rigcoat_weights_from_attributes(
        uvec4(attributes[at], attributes[at + 1u], attributes[at + 2u], attributes[at + 3u]),
        uvec3(attributes[at + 4u], attributes[at + 5u], attributes[at + 6u]));
    uvec4 j = rigcoat_skin_joints(record);
    vec4 w = rigcoat_decode_weights(record);
    rigcoat_matrix_rows m = rigcoat_blend_rows(w, palette[j.x], palette[j.y], palette[j.z], palette[j.w]);
    vec3 position = rigcoat_skin_position(m, LOAD_VEC3(rest_positions, i));
    vec3 normal = LOAD_VEC3(rest_normals, i);
    if (normal_rule > RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE) {
        normal = rigcoat_blend_normal(w, normal, palette[j.x], palette[j.y], palette[j.z], palette[j.w]);
    } else {
        normal = rigcoat_skin_normal(m, normal, normal_rule);
    }
    STORE_VEC3(positions, i, position)
    STORE_VEC3(normals, i, normal)
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) skin(i);
}
