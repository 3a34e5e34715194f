// Translated from passes/shelter_export.comp. Change that, and run scripts/shaders write.
//
// Writes the state as RG32F or as two R16F planes: x is a pair of texels and y the map. Spec: SHELTER-19.

#define RIGCOAT_SHELTER_HEIGHT_UNIT (1.0f / 8192.0f)
#define RIGCOAT_SHELTER_DEPTH_UNIT (1.0f / 262144.0f)

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// One texel of the state, which is stored as a uint2.
struct rigcoat_shelter_texel {
    uint height;
    uint depth;
    uint under_height;
    uint under_depth;
};

StructuredBuffer<rigcoat_shelter_map> maps : register(t0);
StructuredBuffer<uint4> state : register(t1);
RWStructuredBuffer<float4> pairs : register(u2);
RWStructuredBuffer<uint> red : register(u3);
RWStructuredBuffer<uint> green : register(u4);

cbuffer Constants : register(b0) {
    uint channel;  // 0 for snow depth, 1 for the second surface
    uint halves;  // 0 writes `pairs`; 1 writes `red` and `green`
};

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uint2 words) {
    rigcoat_shelter_texel texel = (rigcoat_shelter_texel)0;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// The top height and the channel, in metres.
float2 rg32f(rigcoat_shelter_texel texel) {
    float second = channel == 0u ?
        float(texel.depth) * RIGCOAT_SHELTER_DEPTH_UNIT : float(texel.under_height) * RIGCOAT_SHELTER_HEIGHT_UNIT;
    return float2(float(texel.height) * RIGCOAT_SHELTER_HEIGHT_UNIT, second);
}

// A count of 2^-24 as a half, to nearest even. packHalf2x16 may round otherwise and flush small values.
uint half_bits(uint count) {
    int shift = max(asint(firstbithigh(count)) - 10, 0);
    uint doubled = 2u * count + (1u << shift) - 1u + ((count >> shift) & 1u);
    return (uint(shift) << 10) + (doubled >> (shift + 1));
}

// The bits of the two halves.
uint2 r16f(rigcoat_shelter_texel texel) {
    return uint2(half_bits(texel.height << 11), half_bits(channel == 0u ? texel.depth << 6 : texel.under_height << 11));
}

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    rigcoat_shelter_map map = maps[global_invocation_id.y];
    if (2u * global_invocation_id.x >= map.size * map.size) return;
    uint at = map.first_texel / 2u + global_invocation_id.x;
    rigcoat_shelter_texel even = rigcoat_unpack_shelter_texel(state[at].xy);
    rigcoat_shelter_texel odd = rigcoat_unpack_shelter_texel(state[at].zw);
    if (halves == 0u) {
        pairs[at] = float4(rg32f(even), rg32f(odd));
    } else {
        uint2 both = r16f(even) | (r16f(odd) << 16);
        red[at] = both.x;
        green[at] = both.y;
    }
}
