#version 450
#extension GL_GOOGLE_include_directive : require
// Follows each drop across the map.

layout(local_size_x = 64) in;

#include "rigcoat/shelter_query.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 2) readonly buffer Drops { float drops[]; };
layout(std430, binding = 3) writeonly buffer Hits { uint hits[]; };
layout(std430, binding = 4) writeonly buffer Positions { float positions[]; };
layout(std430, binding = 5) writeonly buffer Normals { float normals[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint count;
};

uint rigcoat_load_shelter_top(uint texel) {
    return state[texel].x;
}

vec3 vector_at(uint at) {
    return vec3(drops[at], drops[at + 1u], drops[at + 2u]);
}

void follow(uint i) {
    rigcoat_shelter_splash splash =
        rigcoat_trace_shelter_drop(maps[0], vector_at(6u * i), vector_at(6u * i + 3u));
    hits[i] = splash.hit ? 1u : 0u;
    for (uint k = 0u; k < 3u; ++k) {
        positions[3u * i + k] = splash.position[k];
        normals[3u * i + k] = splash.normal[k];
    }
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) follow(i);
}
