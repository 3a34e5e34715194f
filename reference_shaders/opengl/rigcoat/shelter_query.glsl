// Translated from rigcoat/shelter_query.glsl. Change that, and run scripts/shaders write.
//
// Queries on a shelter map, in map space. Spec: SHELTER-20 to SHELTER-27.
//
// The including shader says where the state is, by defining this function before or after the include:
//     uint rigcoat_load_shelter_top(uint texel) { return state[texel].x; }
//
// Put these before it, once in each shader: shelter_map.glsl.
#ifndef RIGCOAT_SHELTER_QUERY_GLSL
#define RIGCOAT_SHELTER_QUERY_GLSL

uint rigcoat_load_shelter_top(uint texel);

// Where a drop lands. A miss is all zeros.
struct rigcoat_shelter_splash {
    bool hit;
    vec3 position;
    vec3 normal;
};

bool rigcoat_detail_is_within(vec3 v, float limit) {
    uvec3 size = floatBitsToUint(v) & 0x7FFFFFFFu;
    return max(max(size.x, size.y), size.z) < floatBitsToUint(limit);
}

ivec3 rigcoat_detail_cut_direction(vec3 v) {
    if (!rigcoat_detail_is_within(v, 2.0)) return ivec3(0);
    return ivec3(v * 4096.0);
}

// Height and depth, which are 0 beside the map.
uint rigcoat_detail_top_at(rigcoat_shelter_map map, ivec2 texel) {
    uvec2 at = uvec2(texel);
    if (max(at.x, at.y) >= map.size) return 0u;
    return rigcoat_load_shelter_top(map.first_texel + at.y * map.size + at.x);
}

int rigcoat_detail_is_above(rigcoat_shelter_map map, ivec2 texel, int height) {
    return int(rigcoat_detail_top_at(map, texel) & 0xFFFFu) > height ? 1 : 0;
}

// 256 * length / width, for lengths from 0. A width is 5 times a power of two, which saves the division.
ivec2 rigcoat_detail_over_width(rigcoat_shelter_map map, ivec2 lengths) {
    return ivec2(((uvec2(lengths) << 4) >> ((map.level & 3u) + (map.size == 128u ? 1u : 0u))) / 5u);
}

// The share, in 1/65536, of the four texels round a point that lie above it. Spec: SHELTER-21.
int rigcoat_detail_cover_at(rigcoat_shelter_map map, vec2 slant, ivec3 p) {
    int width = int(rigcoat_shelter_texel_width(map));
    int origin = rigcoat_detail_origin_height(map);
    int height = max(p.z + origin, 0);
    if (height >= 65535) return 0;
    ivec2 drift = (rigcoat_detail_cut_direction(vec3(slant, 0.0)).xy * (height - origin - 8192)) >> 12;
    ivec2 from_border = p.xy + drift + width * (int(map.size) / 2 + 1);
    if (min(from_border.x, from_border.y) < 0) return 0;

    ivec2 at = rigcoat_detail_over_width(map, from_border) - 384;
    ivec2 texel = at >> 8;
    ivec2 share = at & 255;
    int lower = rigcoat_detail_is_above(map, texel, height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + ivec2(1, 0), height) * share.x;
    int upper = rigcoat_detail_is_above(map, texel + ivec2(0, 1), height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + ivec2(1, 1), height) * share.x;
    return lower * (256 - share.y) + upper * share.y;
}

// A surface must not shelter itself, so its point is lifted off it. Spec: SHELTER-22.
ivec3 rigcoat_detail_lifted(rigcoat_shelter_map map, vec3 position, vec3 normal) {
    int width = int(rigcoat_shelter_texel_width(map));
    ivec3 lift = (rigcoat_detail_cut_direction(normal) * width) >> 14;
    return ivec3(position * 8192.0) + lift + ivec3(0, 0, width / 2);
}

int rigcoat_detail_surface_cover(rigcoat_shelter_map map, vec2 slant, vec3 position, vec3 normal) {
    if (!rigcoat_detail_is_within(position, 32.0)) return 0;
    return rigcoat_detail_cover_at(map, slant, rigcoat_detail_lifted(map, position, normal));
}

// Spec: SHELTER-23.
float rigcoat_detail_exposure_under(int cover, vec2 slant, vec3 normal) {
    ivec3 n = rigcoat_detail_cut_direction(normal);
    ivec3 s = rigcoat_detail_cut_direction(vec3(slant, 0.0));
    int facing = clamp(n.z - ((s.x * n.x + s.y * n.y) >> 12), 0, 4096);
    return float(((65536 - cover) * facing) >> 12) * (1.0 / 65536.0);
}

// From 0 in the open to 1 under something. `slant` is what the map was drawn with. Spec: SHELTER-22.
float rigcoat_shelter_cover(rigcoat_shelter_map map, vec2 slant, vec3 position, vec3 normal) {
    return float(rigcoat_detail_surface_cover(map, slant, position, normal)) * (1.0 / 65536.0);
}

// How much rain the point gets, from 0 to 1. Spec: SHELTER-23.
float rigcoat_shelter_exposure(rigcoat_shelter_map map, vec2 slant, vec3 position, vec3 normal) {
    return rigcoat_detail_exposure_under(rigcoat_detail_surface_cover(map, slant, position, normal), slant, normal);
}

// How dry the ground is, from 0 to 1, under a patch of strength 0 to 4096. Spec: SHELTER-24.
float rigcoat_shelter_ground_dryness(rigcoat_shelter_map map, vec2 slant, vec3 position, uint strength) {
    if (!rigcoat_detail_is_within(position, 32.0)) return 0.0;
    int width = int(rigcoat_shelter_texel_width(map));
    int sum = 0;
    for (int k = 0; k < 4; ++k) {
        ivec3 offset = ivec3(2 * (k & 1) - 1, (k & 2) - 1, 1) * width;
        sum += rigcoat_detail_cover_at(map, slant, ivec3(position * 8192.0) + offset);
    }
    return float((sum * int(min(strength, 4096u))) >> 14) * (1.0 / 65536.0);
}

int rigcoat_detail_rain_surface(rigcoat_shelter_map map, ivec2 texel) {
    uint top = rigcoat_detail_top_at(map, texel);
    return (top & 0xFFFFu) == 0u ? 0 : int((top & 0xFFFFu) + (top >> 21));
}

bool rigcoat_detail_continues(int surface, int other, int width) {
    return other != 0 && abs(other - surface) <= 4 * width;
}

// How far the surface falls over two texels. Spec: SHELTER-27.
float rigcoat_detail_fall(rigcoat_shelter_map map, ivec2 texel, ivec2 along, int centre) {
    int width = int(rigcoat_shelter_texel_width(map));
    int back = rigcoat_detail_rain_surface(map, texel - along);
    int on = rigcoat_detail_rain_surface(map, texel + along);
    bool has_back = rigcoat_detail_continues(centre, back, width);
    bool has_on = rigcoat_detail_continues(centre, on, width);
    return float(((has_back ? back : centre) - (has_on ? on : centre)) * (has_back && has_on ? 1 : 2));
}

ivec2 rigcoat_detail_cell(ivec2 p, int width) {
    return ivec2(p.x < 0 ? -1 : p.x / width, p.y < 0 ? -1 : p.y / width);
}

// Follows a drop's movement in one frame across an upright map. Spec: SHELTER-26.
rigcoat_shelter_splash rigcoat_trace_shelter_drop(rigcoat_shelter_map map, vec3 from, vec3 to) {
    rigcoat_shelter_splash splash;
    splash.hit = false;
    splash.position = vec3(0.0);
    splash.normal = vec3(0.0);
    if (!rigcoat_detail_is_within(from, 32.0) || !rigcoat_detail_is_within(to, 32.0)) return splash;
    int width = int(rigcoat_shelter_texel_width(map));
    int side = width * int(map.size);
    ivec3 origin = ivec3(side / 2, side / 2, rigcoat_detail_origin_height(map));
    ivec3 a = ivec3(from * 8192.0) + origin;
    ivec3 b = ivec3(to * 8192.0) + origin;
    ivec2 low = min(a.xy, b.xy);
    ivec2 high = max(a.xy, b.xy);
    if (min(high.x, high.y) < 0 || max(low.x, low.y) >= side) return splash;

    uvec3 travel = uvec3(abs(b - a));
    uint steps = max(travel.x, travel.y) / uint(width) + 1u;
    int last_height = a.z;
    int last_surface = rigcoat_detail_rain_surface(map, rigcoat_detail_cell(a.xy, width));
    for (uint k = 1u; k <= steps; ++k) {
        ivec3 p = a + sign(b - a) * ivec3(travel * k / steps);
        ivec2 texel = rigcoat_detail_cell(p.xy, width);
        int surface = rigcoat_detail_rain_surface(map, texel);
        bool from_above = last_height >= surface ||
            (last_height >= last_surface && rigcoat_detail_continues(surface, last_surface, width));
        if (surface != 0 && p.z < surface && from_above) {
            vec3 n = vec3(rigcoat_detail_fall(map, texel, ivec2(1, 0), surface),
                          rigcoat_detail_fall(map, texel, ivec2(0, 1), surface), float(2 * width));
            splash.hit = true;
            splash.position = vec3(ivec3(p.xy, surface) - origin) * RIGCOAT_SHELTER_HEIGHT_UNIT;
            splash.normal = n * inversesqrt(dot(n, n));
            return splash;
        }
        last_height = p.z;
        last_surface = surface;
    }
    return splash;
}

#endif
