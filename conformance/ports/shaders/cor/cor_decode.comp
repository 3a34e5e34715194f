#version 450
#extension GL_GOOGLE_include_directive : require
// Decodes each offset as it is, and as a BGRA colour.

layout(local_size_x = 64) in;

#include "rigcoat/cor.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Offsets { uint offsets[]; };
layout(std430, binding = 1) writeonly buffer Vectors { float vectors[]; };
layout(std430, binding = 2) writeonly buffer FromBgra { float from_bgra[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint offset_count;
};

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < offset_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        vec3 plain = rigcoat_decode_cor_offset(offsets[i]);
        vec3 swapped = rigcoat_decode_cor_offset(rigcoat_cor_offset_from_bgra(offsets[i]));
        for (uint axis = 0u; axis < 3u; ++axis) {
            vectors[3u * i + axis] = plain[axis];
            from_bgra[3u * i + axis] = swapped[axis];
        }
    }
}
