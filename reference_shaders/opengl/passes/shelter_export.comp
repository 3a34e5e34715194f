#version 430
// Translated from passes/shelter_export.comp. Change that, and run scripts/shaders write.
//
// Writes the state as RG32F or as two R16F planes: x is a pair of texels and y the map. Spec: SHELTER-19.

#define RIGCOAT_SHELTER_HEIGHT_UNIT (1.0 / 8192.0)
#define RIGCOAT_SHELTER_DEPTH_UNIT (1.0 / 262144.0)

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// One texel of the state, which is stored as a uvec2.
struct rigcoat_shelter_texel {
    uint height;
    uint depth;
    uint under_height;
    uint under_depth;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer State { uvec4 state[]; };
layout(std430, binding = 2) buffer Pairs { vec4 pairs[]; };
layout(std430, binding = 3) buffer Red { uint red[]; };
layout(std430, binding = 4) buffer Green { uint green[]; };

layout(std140, binding = 0) uniform Constants {
    uint channel;  // 0 for snow depth, 1 for the second surface
    uint halves;  // 0 writes `pairs`; 1 writes `red` and `green`
};

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uvec2 words) {
    rigcoat_shelter_texel texel;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// The top height and the channel, in metres.
vec2 rg32f(rigcoat_shelter_texel texel) {
    float second = channel == 0u ?
        float(texel.depth) * RIGCOAT_SHELTER_DEPTH_UNIT : float(texel.under_height) * RIGCOAT_SHELTER_HEIGHT_UNIT;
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
    return uvec2(half_bits(texel.height << 11), half_bits(channel == 0u ? texel.depth << 6 : texel.under_height << 11));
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
