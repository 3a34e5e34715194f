#version 450
#extension GL_GOOGLE_include_directive : require
// Turns a copy of the depth layers into scratch words: x is the texel and y the map. Spec: SHELTER-17.

#include "rigcoat/shelter_map.glsl"

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Depths { float depths[]; };
layout(std430, binding = 2) writeonly buffer Scratch { uint scratch[]; };
// clang-format on

void main() {
    uint texel = gl_GlobalInvocationID.x;
    uint layer = gl_GlobalInvocationID.y;
    rigcoat_shelter_map map = maps[layer];
    if (texel >= map.size * map.size) return;
    float depth = depths[(layer * 256u + texel / map.size) * 256u + texel % map.size];
    uint height = (uint(depth * 2097152.0) + 1u) >> 1;
    scratch[map.first_texel + texel] = min(height, 65535u) << 16;
}
