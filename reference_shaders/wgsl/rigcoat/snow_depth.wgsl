// Translated from rigcoat/snow_depth.glsl. Change that, and run scripts/shaders write.
//
// The depth of the snow at a point of the body. Spec: SNOW-27, SNOW-40.
//
// The including shader says where the state and the rules are, by defining these before or after the include:
//     uvec2 rigcoat_load_shelter_texel(uint texel) { return state[texel]; }
//     uint rigcoat_load_snow_rule(uint word) { return rules[word]; }
//
// The code in this comment is GLSL. An out or inout argument is a pointer here.
//
// Put these before it, once in each shader: shelter_map.wgsl, shelter_motion.wgsl.

// Your shader defines: fn rigcoat_load_shelter_texel(texel: u32) -> vec2u
// Your shader defines: fn rigcoat_load_snow_rule(word: u32) -> u32

// The greatest step in height between neighbours in a row that is still one surface, from the rules
// `ledge` and `slide_end`. Spec: SNOW-4, SNOW-5.
fn rigcoat_detail_snow_reach(map: rigcoat_shelter_map) -> u32 {
    return rigcoat_load_snow_rule(2u) + ((rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(17u)) >> 8);
}

fn rigcoat_detail_heights_match(a: u32, b: u32, reach: u32) -> bool {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
fn rigcoat_detail_corner_area(point: vec2i, k: i32) -> u32 {
    let f: vec2i = point & vec2i(255);
    return u32(select(256 - f.x, f.x, (k & 1) != 0) * select(256 - f.y, f.y, k > 1));
}

// fixed(x, 13) limited to +-2^20. Scaling by 2^14 and truncating are both exact.
fn rigcoat_detail_snow_fixed(x: vec3f) -> vec3i {
    let bits = bitcast<vec3u>(x);
    let size = bitcast<vec3f>(min(bits & vec3u(0x7FFFFFFFu), vec3u(bitcast<u32>(128.0))));
    return ((vec3i(size * 16384.0) + 1) >> vec3u(1u)) * (1 - 2 * vec3i(bits >> vec3u(31u)));
}

// Whether the surfaces at the four texels round a point lie over it, instead of holding it.
fn rigcoat_detail_lies_over(heights: vec4u, point: vec2i, height: i32, width: i32, reach: i32) -> bool {
    var share: i32 = 0;
    var rise: i32 = 0;
    for (var k: i32 = 0; k < 4; k++) {
        if heights[k] == 0u { continue; }
        let above: i32 = i32(heights[k]) - height;
        let area = i32(rigcoat_detail_corner_area(point, k));
        let away: vec2i = 256 * vec2i(k & 1, k >> 1) - (point & vec2i(255));
        if above >= width / 2 { share += select(area, 65536, away.x * away.x + away.y * away.y <= 76 * 76); }
        if above >= -reach { rise += area * min(above, 4 * width); }
    }
    return share >= 180 * 256 || (share > 32768 && rise > 16384 * width);
}

fn rigcoat_detail_snow_depth(map: rigcoat_shelter_map, p: vec3i) -> f32 {
    let width = i32(rigcoat_shelter_texel_width(map));
    let point: vec2i = max(p.xy + (i32(map.size) + 1) * width / 2, vec2i(0)) * 256 / width;
    let height: i32 = max(p.z + rigcoat_detail_origin_height(map), 0);
    let reach: u32 = rigcoat_detail_snow_reach(map);

    // Each corner's height | depth << 16.
    var top = vec4u(0u);
    var under = vec4u(0u);
    for (var k: i32 = 0; k < 4; k++) {
        let at: vec2i = (point >> vec2u(8u)) - 1 + vec2i(k & 1, k >> 1);
        var words = vec2u(0u);
        if rigcoat_is_on_shelter_map(map, at) {
            words = rigcoat_load_shelter_texel(rigcoat_shelter_texel_index(map, at));
        }
        top[k] = words.x;
        under[k] = words.y;
    }

    let covered: bool = rigcoat_detail_lies_over(top & vec4u(0xFFFFu), point, height, width, i32(reach));
    var open: u32 = 0u;
    var buried: u32 = 0u;
    for (var corner: i32 = 0; corner < 4; corner++) {
        let area: u32 = rigcoat_detail_corner_area(point, corner);
        let overhead: bool = covered && i32(top[corner] & 0xFFFFu) - height >= width / 2;
        if rigcoat_detail_heights_match(top[corner] & 0xFFFFu, u32(height), reach) && !overhead {
            open += area * (top[corner] >> 16);
        } else if rigcoat_detail_heights_match(under[corner] & 0xFFFFu, u32(height), reach) {
            buried += area * (under[corner] >> 16);
        }
    }
    if rigcoat_detail_lies_over(under & vec4u(0xFFFFu), point, height, width, i32(reach)) { buried = 0u; }
    return select(f32((open + buried) >> 16) * RIGCOAT_SHELTER_DEPTH_UNIT, 0.0, covered && buried == 0u);
}

// In metres, for a point in map space. Under cover it is 0, unless snow is buried there.
fn rigcoat_snow_depth_at(map: rigcoat_shelter_map, position: vec3f) -> f32 {
    return rigcoat_detail_snow_depth(map, rigcoat_detail_snow_fixed(position));
}

// The same between rasters, given the motion of the point's tag.
fn rigcoat_snow_depth_now(map: rigcoat_shelter_map, motion: rigcoat_shelter_motion, position: vec3f) -> f32 {
    return rigcoat_detail_snow_depth(map, rigcoat_detail_moved_point(motion.back[0], motion.back[1], motion.back[2],
                                                                     rigcoat_detail_snow_fixed(position)));
}
