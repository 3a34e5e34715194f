#version 430
// Translated from passes/shelter_resolve.comp. Change that, and run scripts/shaders write.
//
// Makes a snowless state from the scratch: x is the texel and y the map. Spec: SHELTER-14.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 2) readonly buffer Second { uint second[]; };
layout(std430, binding = 3) buffer State { uvec2 state[]; };

layout(std140, binding = 0) uniform Constants {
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
