#version 450
#extension GL_GOOGLE_include_directive : require
// Asks each point's cover, exposure and dryness.

layout(local_size_x = 64) in;

#include "rigcoat/shelter_query.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 2) readonly buffer Points { float points[]; };
layout(std430, binding = 3) writeonly buffer Cover { float cover[]; };
layout(std430, binding = 4) writeonly buffer Exposure { float exposure[]; };
layout(std430, binding = 5) writeonly buffer Dryness { float dryness[]; };
// clang-format on

layout(push_constant) uniform Constants {
    vec2 slant;
    uint strength;
    uint count;
};

uint rigcoat_load_shelter_top(uint texel) {
    return state[texel].x;
}

vec3 vector_at(uint at) {
    return vec3(points[at], points[at + 1u], points[at + 2u]);
}

void ask(uint i) {
    vec3 position = vector_at(6u * i);
    vec3 normal = vector_at(6u * i + 3u);
    cover[i] = rigcoat_shelter_cover(maps[0], slant, position, normal);
    exposure[i] = rigcoat_shelter_exposure(maps[0], slant, position, normal);
    dryness[i] = rigcoat_shelter_ground_dryness(maps[0], slant, position, strength);
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) ask(i);
}
