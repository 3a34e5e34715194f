#version 450
#extension GL_GOOGLE_include_directive : require
// Skins one mesh through the functions that a vertex shader calls, which the passes do not, with both forms
// of bone.

layout(local_size_x = 64) in;

#include "passes/preskin_common.glsl"
#include "passes/preskin_records.glsl"
#include "rigcoat/cor.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer RestPositions { packed_vec3 rest_positions[]; };
layout(std430, binding = 2) readonly buffer Offsets { uint offsets[]; };
layout(std430, binding = 3) readonly buffer Bones { rigcoat_cor_bone bones[]; };
layout(std430, binding = 4) readonly buffer ShearedBones { rigcoat_cor_sheared_bone sheared[]; };
layout(std430, binding = 5) writeonly buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 6) writeonly buffer ShearedPositions { packed_vec3 sheared_positions[]; };
layout(push_constant) uniform Constants { uint count; };
// clang-format on

void skin(uint i) {
    uvec3 record = load_record(i);
    uvec4 j = rigcoat_skin_joints(record);
    vec4 w = rigcoat_decode_weights(record);
    vec3 rest = LOAD_VEC3(rest_positions, i);
    vec3 centre = rest + rigcoat_decode_cor_offset(offsets[i]);
    vec3 posed = rigcoat_skin_position(
        rigcoat_cor_transform(w, centre, bones[j.x], bones[j.y], bones[j.z], bones[j.w]), rest);
    STORE_VEC3(positions, i, posed)
    posed = rigcoat_skin_position(
        rigcoat_cor_sheared_transform(w, centre, sheared[j.x], sheared[j.y], sheared[j.z], sheared[j.w]),
        rest);
    STORE_VEC3(sheared_positions, i, posed)
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) skin(i);
}
