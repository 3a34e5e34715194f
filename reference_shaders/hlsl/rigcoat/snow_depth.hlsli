// Translated from snow_depth.glsl. Change that, and run scripts/hlsl write.
//
// The depth of the snow at a point of the body. Spec: SNOW-27.
//
// The including shader says where the state and the rules are, by defining these before or after the include:
//     uint2 rigcoat_load_shelter_texel(uint texel) { return state[texel]; }
//     uint rigcoat_load_snow_rule(uint word) { return rules[word]; }
#ifndef RIGCOAT_SNOW_DEPTH_HLSLI
#define RIGCOAT_SNOW_DEPTH_HLSLI

#include "shelter_map.hlsli"

uint2 rigcoat_load_shelter_texel(uint texel);
uint rigcoat_load_snow_rule(uint word);

// The greatest step in height between neighbours in a row that is still one surface, from the rules
// `ledge` and `slide_end`. Spec: SNOW-4, SNOW-5.
uint rigcoat_detail_snow_reach(rigcoat_shelter_map map) {
    return rigcoat_load_snow_rule(2u) + (rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(17u) >> 8);
}

bool rigcoat_detail_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
uint rigcoat_detail_corner_area(int2 point_, int k) {
    int2 f = point_ & 255;
    return uint(((k & 1) != 0 ? f.x : 256 - f.x) * (k > 1 ? f.y : 256 - f.y));
}

// fixed(x, 13) limited to +-2^20. Scaling by 2^14 and truncating are both exact.
int rigcoat_detail_snow_fixed(float x) {
    uint bits = asuint(x);
    float size = asfloat(min(bits & 0x7FFFFFFFu, asuint(128.0f)));
    int units = (int(size * 16384.0f) + 1) >> 1;
    return bits >> 31 != 0u ? -units : units;
}

// In metres, for a point in map space.
float rigcoat_snow_depth_at(rigcoat_shelter_map map, float3 position) {
    int width = int(rigcoat_shelter_texel_width(map));
    int2 from_centre = int2(rigcoat_detail_snow_fixed(position.x), rigcoat_detail_snow_fixed(position.y));
    int2 point_ = max(from_centre + (int(map.size) + 1) * width / 2, 0) * 256 / width;
    uint height = uint(max(rigcoat_detail_snow_fixed(position.z) + 8192, 0));
    uint reach = rigcoat_detail_snow_reach(map);

    uint sum = 0u;
    for (int k = 0; k < 4; ++k) {
        int2 at = (point_ >> 8) - 1 + int2(k & 1, k >> 1);
        if (!rigcoat_is_on_shelter_map(map, at)) continue;
        rigcoat_shelter_texel texel =
            rigcoat_unpack_shelter_texel(rigcoat_load_shelter_texel(rigcoat_shelter_texel_index(map, at)));
        if (rigcoat_detail_heights_match(texel.height, height, reach)) {
            sum += rigcoat_detail_corner_area(point_, k) * texel.depth;
        } else if (rigcoat_detail_heights_match(texel.under_height, height, reach)) {
            sum += rigcoat_detail_corner_area(point_, k) * texel.under_depth;
        }
    }
    return float(sum >> 16) * RIGCOAT_SHELTER_DEPTH_UNIT;
}

#endif
