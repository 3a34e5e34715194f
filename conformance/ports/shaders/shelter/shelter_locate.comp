#version 450
#extension GL_GOOGLE_include_directive : require
// Takes world points to map space.

layout(local_size_x = 64) in;

#include "rigcoat/shelter_map.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Points { float points[]; };
layout(std430, binding = 1) writeonly buffer Located { float located[]; };
// clang-format on

layout(push_constant) uniform Constants {
    float x, y, z, cosine, sine;
    uint up;
    uint count;
};

void locate(uint i) {
    rigcoat_shelter_frame frame;
    frame.position = vec3(x, y, z);
    frame.heading = vec2(cosine, sine);
    frame.up = up;
    uint at = 3u * i;
    vec3 p = rigcoat_to_map_point(frame, vec3(points[at], points[at + 1u], points[at + 2u]));
    for (uint k = 0u; k < 3u; ++k) located[at + k] = p[k];
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) locate(i);
}
