// Translated from snow_field.glsl. Change that, and run scripts/hlsl write.
//
// What all of snow's functions share. Spec: SNOW-1 to SNOW-5.
//
// The including shader says where the rules are, by defining this function before or after the include:
//     uint rigcoat_load_snow_rule(uint word) { return rules[word]; }
#ifndef RIGCOAT_SNOW_FIELD_HLSLI
#define RIGCOAT_SNOW_FIELD_HLSLI

#include "shelter_map.hlsli"

uint rigcoat_load_snow_rule(uint word);

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
#define RIGCOAT_SNOW_MAX_DEPTH_WORD 0u
#define RIGCOAT_SNOW_LEDGE_WORD 2u
#define RIGCOAT_SNOW_MATCH_HEIGHT_WORD 3u
#define RIGCOAT_SNOW_CLING_WORD 4u
#define RIGCOAT_SNOW_VISIBLE_DEPTH_WORD 5u
#define RIGCOAT_SNOW_SLIDE_START_WORD 16u
#define RIGCOAT_SNOW_SLIDE_END_WORD 17u
#define RIGCOAT_SNOW_REPOSE_WORD 18u
#define RIGCOAT_SNOW_FIRST_RING_WORD 19u
#define RIGCOAT_SNOW_RINGS_WORD 26u

// The k of a texel 80 * 2^k wide.
uint rigcoat_snow_scale(rigcoat_shelter_map map) {
    return map.level + (map.size == 128u ? 1u : 0u);
}

// The greatest step in height between neighbours in a row that is still one surface. Spec: SNOW-5.
uint rigcoat_detail_snow_reach(rigcoat_shelter_map map) {
    return rigcoat_load_snow_rule(RIGCOAT_SNOW_LEDGE_WORD) +
           (rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(RIGCOAT_SNOW_SLIDE_END_WORD) >> 8);
}

bool rigcoat_snow_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// isqrt below 2^26, where any root that Vulkan allows is less than 1 out.
uint rigcoat_detail_small_isqrt(uint n) {
    uint root = uint(sqrt(float(max(n, 1u))));
    if (root * root > n) return root - 1u;
    return (root + 1u) * (root + 1u) <= n ? root + 1u : root;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
uint rigcoat_detail_corner_area(int2 point_, int k) {
    int2 f = point_ & 255;
    return uint(((k & 1) != 0 ? f.x : 256 - f.x) * (k > 1 ? f.y : 256 - f.y));
}

#endif
