#version 450
#extension GL_GOOGLE_include_directive : require
// The water and the dusting of each word.

layout(local_size_x = 64) in;

#include "rigcoat/wetness.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Wetness { uint wetness[]; };
layout(std430, binding = 1) writeonly buffer Shares { vec2 shares[]; };
layout(push_constant) uniform Constants { uint count; };
// clang-format on

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        rigcoat_vertex_wetness vertex = rigcoat_unpack_wetness(wetness[i]);
        shares[i] = vec2(vertex.water, vertex.dusting);
    }
}
