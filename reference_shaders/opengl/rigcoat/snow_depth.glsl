// Translated from rigcoat/snow_depth.glsl. Change that, and run scripts/shaders write.
//
// The depth of the snow at a point of the body. Spec: SNOW-27, SNOW-40.
//
// The including shader says where the state and the rules are, by defining these before or after the include:
//     uvec2 rigcoat_load_shelter_texel(uint texel) { return state[texel]; }
//     uint rigcoat_load_snow_rule(uint word) { return rules[word]; }
//
// Put these before it, once in each shader: shelter_map.glsl, shelter_motion.glsl.
#ifndef RIGCOAT_SNOW_DEPTH_GLSL
#define RIGCOAT_SNOW_DEPTH_GLSL

uvec2 rigcoat_load_shelter_texel(uint texel);
uint rigcoat_load_snow_rule(uint word);

// The greatest step in height between neighbours in a row that is still one surface, from the rules
// `ledge` and `slide_end`. Spec: SNOW-4, SNOW-5.
uint rigcoat_detail_snow_reach(rigcoat_shelter_map map) {
    return rigcoat_load_snow_rule(2u) + ((rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(17u)) >> 8);
}

bool rigcoat_detail_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
uint rigcoat_detail_corner_area(ivec2 point, int k) {
    ivec2 f = point & 255;
    return uint(((k & 1) != 0 ? f.x : 256 - f.x) * (k > 1 ? f.y : 256 - f.y));
}

// fixed(x, 13) limited to +-2^20. Scaling by 2^14 and truncating are both exact.
ivec3 rigcoat_detail_snow_fixed(vec3 x) {
    uvec3 bits = floatBitsToUint(x);
    vec3 size = uintBitsToFloat(min(bits & 0x7FFFFFFFu, floatBitsToUint(128.0)));
    return ((ivec3(size * 16384.0) + 1) >> 1) * (1 - 2 * ivec3(bits >> 31));
}

// Whether the surfaces at the four texels round a point lie over it, instead of holding it.
bool rigcoat_detail_lies_over(uvec4 heights, ivec2 point, int height, int width, int reach) {
    int share = 0;
    int rise = 0;
    for (int k = 0; k < 4; ++k) {
        if (heights[k] == 0u) continue;
        int above = int(heights[k]) - height;
        int area = int(rigcoat_detail_corner_area(point, k));
        ivec2 away = 256 * ivec2(k & 1, k >> 1) - (point & 255);
        if (above >= width / 2) share += away.x * away.x + away.y * away.y <= 76 * 76 ? 65536 : area;
        if (above >= -reach) rise += area * min(above, 4 * width);
    }
    return share >= 180 * 256 || (share > 32768 && rise > 16384 * width);
}

float rigcoat_detail_snow_depth(rigcoat_shelter_map map, ivec3 p) {
    int width = int(rigcoat_shelter_texel_width(map));
    ivec2 point = max(p.xy + (int(map.size) + 1) * width / 2, 0) * 256 / width;
    int height = max(p.z + rigcoat_detail_origin_height(map), 0);
    uint reach = rigcoat_detail_snow_reach(map);

    // Each corner's height | depth << 16.
    uvec4 top = uvec4(0u);
    uvec4 under = uvec4(0u);
    for (int k = 0; k < 4; ++k) {
        ivec2 at = (point >> 8) - 1 + ivec2(k & 1, k >> 1);
        uvec2 words = uvec2(0u);
        if (rigcoat_is_on_shelter_map(map, at)) {
            words = rigcoat_load_shelter_texel(rigcoat_shelter_texel_index(map, at));
        }
        top[k] = words.x;
        under[k] = words.y;
    }

    bool covered = rigcoat_detail_lies_over(top & 0xFFFFu, point, height, width, int(reach));
    uint open = 0u;
    uint buried = 0u;
    for (int corner = 0; corner < 4; ++corner) {
        uint area = rigcoat_detail_corner_area(point, corner);
        bool overhead = covered && int(top[corner] & 0xFFFFu) - height >= width / 2;
        if (rigcoat_detail_heights_match(top[corner] & 0xFFFFu, uint(height), reach) && !overhead) {
            open += area * (top[corner] >> 16);
        } else if (rigcoat_detail_heights_match(under[corner] & 0xFFFFu, uint(height), reach)) {
            buried += area * (under[corner] >> 16);
        }
    }
    if (rigcoat_detail_lies_over(under & 0xFFFFu, point, height, width, int(reach))) buried = 0u;
    return covered && buried == 0u ? 0.0 : float((open + buried) >> 16) * RIGCOAT_SHELTER_DEPTH_UNIT;
}

// In metres, for a point in map space. Under cover it is 0, unless snow is buried there.
float rigcoat_snow_depth_at(rigcoat_shelter_map map, vec3 position) {
    return rigcoat_detail_snow_depth(map, rigcoat_detail_snow_fixed(position));
}

// The same between rasters, given the motion of the point's tag.
float rigcoat_snow_depth_now(rigcoat_shelter_map map, rigcoat_shelter_motion motion, vec3 position) {
    return rigcoat_detail_snow_depth(map, rigcoat_detail_moved_point(motion.back[0], motion.back[1], motion.back[2],
                                                                     rigcoat_detail_snow_fixed(position)));
}

#endif
