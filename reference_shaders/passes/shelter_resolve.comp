#version 450
#extension GL_GOOGLE_include_directive : require
// Makes a snowless state from the scratch: x is the texel and y the map. Spec: SHELTER-14.

#include "rigcoat/shelter_map.glsl"

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 2) readonly buffer Second { uint second[]; };
layout(std430, binding = 3) writeonly buffer State { uvec2 state[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint has_second;
};

void main() {
    rigcoat_shelter_map map = maps[gl_GlobalInvocationID.y];
    if (gl_GlobalInvocationID.x >= map.size * map.size) return;
    uint at = map.first_texel + gl_GlobalInvocationID.x;
    uint under = 0u;
    if (has_second != 0u) under = second[at] >> 16;
    state[at] = uvec2(scratch[at] >> 16, under);
}
