// Translated from rigcoat/shelter_query.glsl. Change that, and run scripts/shaders write.
//
// Queries on a shelter map, in map space. Spec: SHELTER-20 to SHELTER-27.
//
// The including shader says where the state is, by defining this function before or after the include:
//     uint rigcoat_load_shelter_top(uint texel) { return state[texel].x; }
#ifndef RIGCOAT_SHELTER_QUERY_HLSLI
#define RIGCOAT_SHELTER_QUERY_HLSLI

#include "shelter_map.hlsli"

uint rigcoat_load_shelter_top(uint texel);

// Where a drop lands. A miss is all zeros.
struct rigcoat_shelter_splash {
    bool hit;
    float3 position;
    float3 normal;
};

#ifndef RIGCOAT_DETAIL_QUOTIENT
#define RIGCOAT_DETAIL_QUOTIENT
// a / b, which FXC would warn of.
int rigcoat_detail_quotient(int a, int b) {
    return sign(a) * sign(b) * int(uint(abs(a)) / uint(abs(b)));
}
#endif

bool rigcoat_detail_is_within(float3 v, float limit) {
    uint3 size = asuint(v) & 0x7FFFFFFFu;
    return max(max(size.x, size.y), size.z) < asuint(limit);
}

int3 rigcoat_detail_cut_direction(float3 v) {
    if (!rigcoat_detail_is_within(v, 2.0f)) return (int3)0;
    return int3(v * 4096.0f);
}

// Height and depth, which are 0 beside the map.
uint rigcoat_detail_top_at(rigcoat_shelter_map map, int2 texel) {
    uint2 at = uint2(texel);
    if (max(at.x, at.y) >= map.size) return 0u;
    return rigcoat_load_shelter_top(map.first_texel + at.y * map.size + at.x);
}

int rigcoat_detail_is_above(rigcoat_shelter_map map, int2 texel, int height) {
    return int(rigcoat_detail_top_at(map, texel) & 0xFFFFu) > height ? 1 : 0;
}

// 256 * length / width, for lengths from 0. A width is 5 times a power of two, which saves the division.
int2 rigcoat_detail_over_width(rigcoat_shelter_map map, int2 lengths) {
    return int2(((uint2(lengths) << 4) >> ((map.level & 3u) + (map.size == 128u ? 1u : 0u))) / 5u);
}

// The share, in 1/65536, of the four texels round a point that lie above it. Spec: SHELTER-21.
int rigcoat_detail_cover_at(rigcoat_shelter_map map, float2 slant, int3 p) {
    int width = int(rigcoat_shelter_texel_width(map));
    int origin = rigcoat_detail_origin_height(map);
    int height = max(p.z + origin, 0);
    if (height >= 65535) return 0;
    int2 drift = (rigcoat_detail_cut_direction(float3(slant, 0.0f)).xy * (height - origin - 8192)) >> 12;
    int2 from_border = p.xy + drift + width * (rigcoat_detail_quotient(int(map.size), 2) + 1);
    if (min(from_border.x, from_border.y) < 0) return 0;

    int2 at = rigcoat_detail_over_width(map, from_border) - 384;
    int2 texel = at >> 8;
    int2 share = at & 255;
    int lower = rigcoat_detail_is_above(map, texel, height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + int2(1, 0), height) * share.x;
    int upper = rigcoat_detail_is_above(map, texel + int2(0, 1), height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + int2(1, 1), height) * share.x;
    return lower * (256 - share.y) + upper * share.y;
}

// A surface must not shelter itself, so its point is lifted off it. Spec: SHELTER-22.
int3 rigcoat_detail_lifted(rigcoat_shelter_map map, float3 position, float3 normal) {
    int width = int(rigcoat_shelter_texel_width(map));
    int3 lift = (rigcoat_detail_cut_direction(normal) * width) >> 14;
    return int3(position * 8192.0f) + lift + int3(0, 0, rigcoat_detail_quotient(width, 2));
}

int rigcoat_detail_surface_cover(rigcoat_shelter_map map, float2 slant, float3 position, float3 normal) {
    if (!rigcoat_detail_is_within(position, 32.0f)) return 0;
    return rigcoat_detail_cover_at(map, slant, rigcoat_detail_lifted(map, position, normal));
}

// Spec: SHELTER-23.
float rigcoat_detail_exposure_under(int cover, float2 slant, float3 normal) {
    int3 n = rigcoat_detail_cut_direction(normal);
    int3 s = rigcoat_detail_cut_direction(float3(slant, 0.0f));
    int facing = clamp(n.z - ((s.x * n.x + s.y * n.y) >> 12), 0, 4096);
    return float(((65536 - cover) * facing) >> 12) * (1.0f / 65536.0f);
}

// From 0 in the open to 1 under something. `slant` is what the map was drawn with. Spec: SHELTER-22.
float rigcoat_shelter_cover(rigcoat_shelter_map map, float2 slant, float3 position, float3 normal) {
    return float(rigcoat_detail_surface_cover(map, slant, position, normal)) * (1.0f / 65536.0f);
}

// How much rain the point gets, from 0 to 1. Spec: SHELTER-23.
float rigcoat_shelter_exposure(rigcoat_shelter_map map, float2 slant, float3 position, float3 normal) {
    return rigcoat_detail_exposure_under(rigcoat_detail_surface_cover(map, slant, position, normal), slant, normal);
}

// How dry the ground is, from 0 to 1, under a patch of strength 0 to 4096. Spec: SHELTER-24.
float rigcoat_shelter_ground_dryness(rigcoat_shelter_map map, float2 slant, float3 position, uint strength) {
    if (!rigcoat_detail_is_within(position, 32.0f)) return 0.0f;
    int width = int(rigcoat_shelter_texel_width(map));
    int sum = 0;
    for (int k = 0; k < 4; ++k) {
        int3 offset = int3(2 * (k & 1) - 1, (k & 2) - 1, 1) * width;
        sum += rigcoat_detail_cover_at(map, slant, int3(position * 8192.0f) + offset);
    }
    return float((sum * int(min(strength, 4096u))) >> 14) * (1.0f / 65536.0f);
}

int rigcoat_detail_rain_surface(rigcoat_shelter_map map, int2 texel) {
    uint top = rigcoat_detail_top_at(map, texel);
    return (top & 0xFFFFu) == 0u ? 0 : int((top & 0xFFFFu) + (top >> 21));
}

bool rigcoat_detail_continues(int surface, int other, int width) {
    return other != 0 && abs(other - surface) <= 4 * width;
}

// How far the surface falls over two texels. Spec: SHELTER-27.
float rigcoat_detail_fall(rigcoat_shelter_map map, int2 texel, int2 along, int centre) {
    int width = int(rigcoat_shelter_texel_width(map));
    int back = rigcoat_detail_rain_surface(map, texel - along);
    int on = rigcoat_detail_rain_surface(map, texel + along);
    bool has_back = rigcoat_detail_continues(centre, back, width);
    bool has_on = rigcoat_detail_continues(centre, on, width);
    return float(((has_back ? back : centre) - (has_on ? on : centre)) * (has_back && has_on ? 1 : 2));
}

int2 rigcoat_detail_cell(int2 p, int width) {
    return int2(p.x < 0 ? -1 : rigcoat_detail_quotient(p.x, width), p.y < 0 ? -1 : rigcoat_detail_quotient(p.y, width));
}

// Follows a drop's movement in one frame across an upright map. Spec: SHELTER-26.
rigcoat_shelter_splash rigcoat_trace_shelter_drop(rigcoat_shelter_map map, float3 from, float3 to) {
    rigcoat_shelter_splash splash = (rigcoat_shelter_splash)0;
    splash.hit = false;
    splash.position = (float3)0.0f;
    splash.normal = (float3)0.0f;
    if (!rigcoat_detail_is_within(from, 32.0f) || !rigcoat_detail_is_within(to, 32.0f)) return splash;
    int width = int(rigcoat_shelter_texel_width(map));
    int side = width * int(map.size);
    int3 origin =
        int3(rigcoat_detail_quotient(side, 2), rigcoat_detail_quotient(side, 2), rigcoat_detail_origin_height(map));
    int3 a = int3(from * 8192.0f) + origin;
    int3 b = int3(to * 8192.0f) + origin;
    int2 low = min(a.xy, b.xy);
    int2 high = max(a.xy, b.xy);
    if (min(high.x, high.y) < 0 || max(low.x, low.y) >= side) return splash;

    uint3 travel = uint3(abs(b - a));
    uint steps = max(travel.x, travel.y) / uint(width) + 1u;
    int last_height = a.z;
    int last_surface = rigcoat_detail_rain_surface(map, rigcoat_detail_cell(a.xy, width));
    for (uint k = 1u; k <= steps; ++k) {
        int3 p = a + sign(b - a) * int3(travel * k / steps);
        int2 texel = rigcoat_detail_cell(p.xy, width);
        int surface = rigcoat_detail_rain_surface(map, texel);
        bool from_above = last_height >= surface ||
            (last_height >= last_surface && rigcoat_detail_continues(surface, last_surface, width));
        if (surface != 0 && p.z < surface && from_above) {
            float3 n = float3(rigcoat_detail_fall(map, texel, int2(1, 0), surface),
                              rigcoat_detail_fall(map, texel, int2(0, 1), surface), float(2 * width));
            splash.hit = true;
            splash.position = float3(int3(p.xy, surface) - origin) * RIGCOAT_SHELTER_HEIGHT_UNIT;
            splash.normal = n * rsqrt(dot(n, n));
            return splash;
        }
        last_height = p.z;
        last_surface = surface;
    }
    return splash;
}

#endif
