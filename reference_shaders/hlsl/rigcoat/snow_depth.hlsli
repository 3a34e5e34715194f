// Translated from rigcoat/snow_depth.glsl. Change that, and run scripts/shaders write.
//
// The depth of the snow at a point of the body. Spec: SNOW-27, SNOW-40.
//
// The including shader says where the state and the rules are, by defining these before or after the include:
//     uint2 rigcoat_load_shelter_texel(uint texel) { return state[texel]; }
//     uint rigcoat_load_snow_rule(uint word) { return rules[word]; }
#ifndef RIGCOAT_SNOW_DEPTH_HLSLI
#define RIGCOAT_SNOW_DEPTH_HLSLI

#include "shelter_motion.hlsli"

uint2 rigcoat_load_shelter_texel(uint texel);
uint rigcoat_load_snow_rule(uint word);

#ifndef RIGCOAT_DETAIL_QUOTIENT2
#define RIGCOAT_DETAIL_QUOTIENT2
// a / b, which FXC would warn of.
int2 rigcoat_detail_quotient2(int2 a, int2 b) {
    return sign(a) * sign(b) * int2(uint2(abs(a)) / uint2(abs(b)));
}
#endif

#ifndef RIGCOAT_DETAIL_QUOTIENT
#define RIGCOAT_DETAIL_QUOTIENT
// a / b, which FXC would warn of.
int rigcoat_detail_quotient(int a, int b) {
    return sign(a) * sign(b) * int(uint(abs(a)) / uint(abs(b)));
}
#endif

// The greatest step in height between neighbours in a row that is still one surface, from the rules
// `ledge` and `slide_end`. Spec: SNOW-4, SNOW-5.
uint rigcoat_detail_snow_reach(rigcoat_shelter_map map) {
    return rigcoat_load_snow_rule(2u) + ((rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(17u)) >> 8);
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
int3 rigcoat_detail_snow_fixed(float3 x) {
    uint3 bits = asuint(x);
    float3 size = asfloat(min(bits & 0x7FFFFFFFu, asuint(128.0f)));
    return ((int3(size * 16384.0f) + 1) >> 1) * (1 - 2 * int3(bits >> 31));
}

// Whether the surfaces at the four texels round a point lie over it, instead of holding it.
bool rigcoat_detail_lies_over(uint4 heights, int2 point_, int height, int width, int reach) {
    int share = 0;
    int rise = 0;
    for (int k = 0; k < 4; ++k) {
        if (heights[k] == 0u) continue;
        int above = int(heights[k]) - height;
        int area = int(rigcoat_detail_corner_area(point_, k));
        int2 away = 256 * int2(k & 1, k >> 1) - (point_ & 255);
        if (above >= rigcoat_detail_quotient(width, 2)) {
            share += away.x * away.x + away.y * away.y <= 76 * 76 ? 65536 : area;
        }
        if (above >= -reach) rise += area * min(above, 4 * width);
    }
    return share >= 180 * 256 || (share > 32768 && rise > 16384 * width);
}

float rigcoat_detail_snow_depth(rigcoat_shelter_map map, int3 p) {
    int width = int(rigcoat_shelter_texel_width(map));
    int2 point_ =
        rigcoat_detail_quotient2(max(p.xy + rigcoat_detail_quotient((int(map.size) + 1) * width, 2), 0) * 256, width);
    int height = max(p.z + rigcoat_detail_origin_height(map), 0);
    uint reach = rigcoat_detail_snow_reach(map);

    // Each corner's height | depth << 16.
    uint4 top = (uint4)0u;
    uint4 under = (uint4)0u;
    [unroll]
    for (int k = 0; k < 4; ++k) {
        int2 at = (point_ >> 8) - 1 + int2(k & 1, k >> 1);
        uint2 words = (uint2)0u;
        if (rigcoat_is_on_shelter_map(map, at)) {
            words = rigcoat_load_shelter_texel(rigcoat_shelter_texel_index(map, at));
        }
        top[k] = words.x;
        under[k] = words.y;
    }

    bool covered = rigcoat_detail_lies_over(top & 0xFFFFu, point_, height, width, int(reach));
    uint open = 0u;
    uint buried = 0u;
    for (int corner = 0; corner < 4; ++corner) {
        uint area = rigcoat_detail_corner_area(point_, corner);
        bool overhead = covered && int(top[corner] & 0xFFFFu) - height >= rigcoat_detail_quotient(width, 2);
        if (rigcoat_detail_heights_match(top[corner] & 0xFFFFu, uint(height), reach) && !overhead) {
            open += area * (top[corner] >> 16);
        } else if (rigcoat_detail_heights_match(under[corner] & 0xFFFFu, uint(height), reach)) {
            buried += area * (under[corner] >> 16);
        }
    }
    if (rigcoat_detail_lies_over(under & 0xFFFFu, point_, height, width, int(reach))) buried = 0u;
    return covered && buried == 0u ? 0.0f : float((open + buried) >> 16) * RIGCOAT_SHELTER_DEPTH_UNIT;
}

// In metres, for a point in map space. Under cover it is 0, unless snow is buried there.
float rigcoat_snow_depth_at(rigcoat_shelter_map map, float3 position) {
    return rigcoat_detail_snow_depth(map, rigcoat_detail_snow_fixed(position));
}

// The same between rasters, given the motion of the point's tag.
float rigcoat_snow_depth_now(rigcoat_shelter_map map, rigcoat_shelter_motion motion, float3 position) {
    return rigcoat_detail_snow_depth(map, rigcoat_detail_moved_point(motion.back[0], motion.back[1], motion.back[2],
                                                                     rigcoat_detail_snow_fixed(position)));
}

#endif
