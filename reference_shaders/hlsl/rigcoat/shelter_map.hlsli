// Translated from shelter_map.glsl. Change that, and run scripts/hlsl write.
//
// The shelter map's layout. Spec: SHELTER-1 to SHELTER-5, SHELTER-19.
#ifndef RIGCOAT_SHELTER_MAP_HLSLI
#define RIGCOAT_SHELTER_MAP_HLSLI

#define RIGCOAT_SHELTER_HEIGHT_UNIT (1.0f / 8192.0f)
#define RIGCOAT_SHELTER_DEPTH_UNIT (1.0f / 262144.0f)
#define RIGCOAT_SHELTER_FEET_HEIGHT 8192u

#define RIGCOAT_UP_AXIS_Y 0u
#define RIGCOAT_UP_AXIS_Z 1u

// What an export holds beside the top height.
#define RIGCOAT_SHELTER_CHANNEL_SNOW_DEPTH 0u
#define RIGCOAT_SHELTER_CHANNEL_SECOND_SURFACE 1u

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

bool rigcoat_is_on_shelter_map(rigcoat_shelter_map map, int2 at) {
    return uint(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, int2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// A texel's width in height units.
uint rigcoat_shelter_texel_width(rigcoat_shelter_map map) {
    return (map.size == 128u ? 160u : 80u) << map.level;
}

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uint2 words) {
    rigcoat_shelter_texel texel;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// Every field must be below 65536.
uint2 rigcoat_pack_shelter_texel(rigcoat_shelter_texel texel) {
    return uint2(texel.height | (texel.depth << 16), texel.under_height | (texel.under_depth << 16));
}

uint rigcoat_shelter_scratch_height(uint word) {
    return word >> 16;
}

uint rigcoat_shelter_scratch_tag(uint word) {
    return word & 0xFFFFu;
}

float rigcoat_shelter_height_m(uint height) {
    return float(height) * RIGCOAT_SHELTER_HEIGHT_UNIT - 1.0f;
}

float3 rigcoat_to_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Y ? float3(v.x, -v.z, v.y) : v;
}

float3 rigcoat_from_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Y ? float3(v.x, v.z, -v.y) : v;
}

// Where an avatar stands: its feet, the cosine and sine of its yaw, and the up axis.
struct rigcoat_shelter_frame {
    float3 position;
    float2 heading;
    uint up;
};

float3 rigcoat_to_map_direction(rigcoat_shelter_frame frame, float3 v) {
    float3 a = rigcoat_to_map_axes(v, frame.up);
    float2 h = frame.heading;
    return float3(h.x * a.x + h.y * a.y, h.x * a.y - h.y * a.x, a.z);
}

float3 rigcoat_to_map_point(rigcoat_shelter_frame frame, float3 p) {
    precise float3 offset = p - frame.position;  // first, or precision would fall far from the origin
    return rigcoat_to_map_direction(frame, offset);
}

float3 rigcoat_from_map_direction(rigcoat_shelter_frame frame, float3 v) {
    float2 h = frame.heading;
    return rigcoat_from_map_axes(float3(h.x * v.x - h.y * v.y, h.y * v.x + h.x * v.y, v.z), frame.up);
}

float3 rigcoat_from_map_point(rigcoat_shelter_frame frame, float3 p) {
    return rigcoat_from_map_direction(frame, p) + frame.position;
}

// The top height and the channel, in metres.
float2 rigcoat_shelter_rg32f(rigcoat_shelter_texel texel, uint channel) {
    float second = channel == RIGCOAT_SHELTER_CHANNEL_SNOW_DEPTH
                       ? float(texel.depth) * RIGCOAT_SHELTER_DEPTH_UNIT
                       : float(texel.under_height) * RIGCOAT_SHELTER_HEIGHT_UNIT;
    return float2(float(texel.height) * RIGCOAT_SHELTER_HEIGHT_UNIT, second);
}

// A count of 2^-24 as a half, to nearest even. packHalf2x16 may round otherwise and flush small values.
uint rigcoat_detail_shelter_half(uint count) {
    int shift = max(asint(firstbithigh(count)) - 10, 0);
    uint doubled = 2u * count + (1u << shift) - 1u + ((count >> shift) & 1u);
    return (uint(shift) << 10) + (shift == 0 ? count : doubled >> (shift + 1));
}

// The bits of the two halves.
uint2 rigcoat_shelter_r16f(rigcoat_shelter_texel texel, uint channel) {
    return uint2(rigcoat_detail_shelter_half(texel.height << 11),
                 rigcoat_detail_shelter_half(channel == RIGCOAT_SHELTER_CHANNEL_SNOW_DEPTH
                                                 ? texel.depth << 6
                                                 : texel.under_height << 11));
}

#endif
