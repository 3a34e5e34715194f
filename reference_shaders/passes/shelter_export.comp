#version 450
#extension GL_GOOGLE_include_directive : require
// Writes the state as RG32F or as two R16F planes: x is a pair of texels and y the map. Spec: SHELTER-19.

#include "rigcoat/shelter_map.glsl"

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer State { uvec4 state[]; };
layout(std430, binding = 2) writeonly buffer Pairs { vec4 pairs[]; };
layout(std430, binding = 3) writeonly buffer Red { uint red[]; };
layout(std430, binding = 4) writeonly buffer Green { uint green[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint channel;  // 0 for snow depth, 1 for the second surface
    uint halves;   // 0 writes `pairs`; 1 writes `red` and `green`
};

void main() {
    rigcoat_shelter_map map = maps[gl_GlobalInvocationID.y];
    if (2u * gl_GlobalInvocationID.x >= map.size * map.size) return;
    uint at = map.first_texel / 2u + gl_GlobalInvocationID.x;
    rigcoat_shelter_texel even = rigcoat_unpack_shelter_texel(state[at].xy);
    rigcoat_shelter_texel odd = rigcoat_unpack_shelter_texel(state[at].zw);
    if (halves == 0u) {
        pairs[at] = vec4(rigcoat_shelter_rg32f(even, channel), rigcoat_shelter_rg32f(odd, channel));
    } else {
        uvec2 both = rigcoat_shelter_r16f(even, channel) | (rigcoat_shelter_r16f(odd, channel) << 16);
        red[at] = both.x;
        green[at] = both.y;
    }
}
