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

// The top height and the channel, in metres.
vec2 rg32f(rigcoat_shelter_texel texel) {
    float second = channel == 0u ? float(texel.depth) * RIGCOAT_SHELTER_DEPTH_UNIT
                                 : float(texel.under_height) * RIGCOAT_SHELTER_HEIGHT_UNIT;
    return vec2(float(texel.height) * RIGCOAT_SHELTER_HEIGHT_UNIT, second);
}

// A count of 2^-24 as a half, to nearest even. packHalf2x16 may round otherwise and flush small values.
uint half_bits(uint count) {
    int shift = max(findMSB(count) - 10, 0);
    uint doubled = 2u * count + (1u << shift) - 1u + ((count >> shift) & 1u);
    return (uint(shift) << 10) + (doubled >> (shift + 1));
}

// The bits of the two halves.
uvec2 r16f(rigcoat_shelter_texel texel) {
    return uvec2(half_bits(texel.height << 11),
                 half_bits(channel == 0u ? texel.depth << 6 : texel.under_height << 11));
}

void main() {
    rigcoat_shelter_map map = maps[gl_GlobalInvocationID.y];
    if (2u * gl_GlobalInvocationID.x >= map.size * map.size) return;
    uint at = map.first_texel / 2u + gl_GlobalInvocationID.x;
    rigcoat_shelter_texel even = rigcoat_unpack_shelter_texel(state[at].xy);
    rigcoat_shelter_texel odd = rigcoat_unpack_shelter_texel(state[at].zw);
    if (halves == 0u) {
        pairs[at] = vec4(rg32f(even), rg32f(odd));
    } else {
        uvec2 both = r16f(even) | (r16f(odd) << 16);
        red[at] = both.x;
        green[at] = both.y;
    }
}
