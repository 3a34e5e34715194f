// Translated from rigcoat/shelter_map.glsl. Change that, and run scripts/shaders write.
//
// The shelter map's layout. Spec: SHELTER-1 to SHELTER-5.
#ifndef RIGCOAT_SHELTER_MAP_HLSLI
#define RIGCOAT_SHELTER_MAP_HLSLI

#define RIGCOAT_SHELTER_HEIGHT_UNIT (1.0f / 8192.0f)
#define RIGCOAT_SHELTER_DEPTH_UNIT (1.0f / 262144.0f)

#define RIGCOAT_UP_AXIS_Y 0u
#define RIGCOAT_UP_AXIS_Z 1u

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
    return (map.size == 128u ? 160u : 80u) << (map.level & 3u);
}

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uint2 words) {
    rigcoat_shelter_texel texel = (rigcoat_shelter_texel)0;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// The height of the avatar's origin.
int rigcoat_detail_origin_height(rigcoat_shelter_map map) {
    return int(8192u * (1u + (map.level >> 2)));
}

// A stored height as metres above the origin.
float rigcoat_shelter_height_m(rigcoat_shelter_map map, uint height) {
    return float(int(height) - rigcoat_detail_origin_height(map)) * RIGCOAT_SHELTER_HEIGHT_UNIT;
}

float3 rigcoat_to_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : float3(v.x, -v.z, v.y);
}

float3 rigcoat_from_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : float3(v.x, v.z, -v.y);
}

// Where an avatar stands: its origin, the cosine and sine of its yaw, and the up axis.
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
    // This comes first, or precision would fall far from the origin.
    precise float3 offset = p - frame.position;
    return rigcoat_to_map_direction(frame, offset);
}

float3 rigcoat_from_map_direction(rigcoat_shelter_frame frame, float3 v) {
    float2 h = frame.heading;
    return rigcoat_from_map_axes(float3(h.x * v.x - h.y * v.y, h.y * v.x + h.x * v.y, v.z), frame.up);
}

float3 rigcoat_from_map_point(rigcoat_shelter_frame frame, float3 p) {
    return rigcoat_from_map_direction(frame, p) + frame.position;
}

#endif
