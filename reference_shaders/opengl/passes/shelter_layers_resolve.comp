#version 430
// Translated from passes/shelter_layers_resolve.comp. Change that, and run scripts/shaders write.
//
// Turns a copy of the depth layers into scratch words: x is the texel and y the map. Spec: SHELTER-17.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Depths { float depths[]; };
layout(std430, binding = 2) buffer Scratch { uint scratch[]; };

void main() {
    uint texel = gl_GlobalInvocationID.x;
    uint layer = gl_GlobalInvocationID.y;
    rigcoat_shelter_map map = maps[layer];
    if (texel >= map.size * map.size) return;
    float depth = depths[(layer * 256u + texel / map.size) * 256u + texel % map.size];
    uint height = (uint(depth * 2097152.0) + 1u) >> 1;
    scratch[map.first_texel + texel] = min(height, 65535u) << 16;
}
