// Translated from rigcoat/shelter_query.glsl. Change that, and run scripts/shaders write.
//
// Queries on a shelter map, in map space. Spec: SHELTER-20 to SHELTER-27.
//
// The including shader says where the state is, by defining this function before or after the include:
//     uint rigcoat_load_shelter_top(uint texel) { return state[texel].x; }
//
// The code in this comment is GLSL. An out or inout argument is a pointer here.
//
// Put these before it, once in each shader: shelter_map.wgsl.

// Your shader defines: fn rigcoat_load_shelter_top(texel: u32) -> u32

// Where a drop lands. A miss is all zeros.
struct rigcoat_shelter_splash {
    hit: bool,
    position: vec3f,
    normal: vec3f,
}

fn rigcoat_detail_is_within(v: vec3f, limit: f32) -> bool {
    let size: vec3u = bitcast<vec3u>(v) & vec3u(0x7FFFFFFFu);
    return max(max(size.x, size.y), size.z) < bitcast<u32>(limit);
}

fn rigcoat_detail_cut_direction(v: vec3f) -> vec3i {
    if !rigcoat_detail_is_within(v, 2.0) { return vec3i(0); }
    return vec3i(v * 4096.0);
}

// Height and depth, which are 0 beside the map.
fn rigcoat_detail_top_at(map: rigcoat_shelter_map, texel: vec2i) -> u32 {
    let at = vec2u(texel);
    if max(at.x, at.y) >= map.size { return 0u; }
    return rigcoat_load_shelter_top(map.first_texel + at.y * map.size + at.x);
}

fn rigcoat_detail_is_above(map: rigcoat_shelter_map, texel: vec2i, height: i32) -> i32 {
    return select(0, 1, i32(rigcoat_detail_top_at(map, texel) & 0xFFFFu) > height);
}

// 256 * length / width, for lengths from 0. A width is 5 times a power of two, which saves the division.
fn rigcoat_detail_over_width(map: rigcoat_shelter_map, lengths: vec2i) -> vec2i {
    return vec2i(((vec2u(lengths) << vec2u(4u)) >> vec2u((map.level & 3u) + select(0u, 1u, map.size == 128u))) / 5u);
}

// The share, in 1/65536, of the four texels round a point that lie above it. Spec: SHELTER-21.
fn rigcoat_detail_cover_at(map: rigcoat_shelter_map, slant: vec2f, p: vec3i) -> i32 {
    let width = i32(rigcoat_shelter_texel_width(map));
    let origin: i32 = rigcoat_detail_origin_height(map);
    let height: i32 = max(p.z + origin, 0);
    if height >= 65535 { return 0; }
    let drift: vec2i = (rigcoat_detail_cut_direction(vec3f(slant, 0.0)).xy * (height - origin - 8192)) >> vec2u(12u);
    let from_border: vec2i = p.xy + drift + width * (i32(map.size) / 2 + 1);
    if min(from_border.x, from_border.y) < 0 { return 0; }

    let at: vec2i = rigcoat_detail_over_width(map, from_border) - 384;
    let texel: vec2i = at >> vec2u(8u);
    let share: vec2i = at & vec2i(255);
    let lower: i32 = rigcoat_detail_is_above(map, texel, height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + vec2i(1, 0), height) * share.x;
    let upper: i32 = rigcoat_detail_is_above(map, texel + vec2i(0, 1), height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + vec2i(1, 1), height) * share.x;
    return lower * (256 - share.y) + upper * share.y;
}

// A surface must not shelter itself, so its point is lifted off it. Spec: SHELTER-22.
fn rigcoat_detail_lifted(map: rigcoat_shelter_map, position: vec3f, normal: vec3f) -> vec3i {
    let width = i32(rigcoat_shelter_texel_width(map));
    let lift: vec3i = (rigcoat_detail_cut_direction(normal) * width) >> vec3u(14u);
    return vec3i(position * 8192.0) + lift + vec3i(0, 0, width / 2);
}

fn rigcoat_detail_surface_cover(map: rigcoat_shelter_map, slant: vec2f, position: vec3f, normal: vec3f) -> i32 {
    if !rigcoat_detail_is_within(position, 32.0) { return 0; }
    return rigcoat_detail_cover_at(map, slant, rigcoat_detail_lifted(map, position, normal));
}

// Spec: SHELTER-23.
fn rigcoat_detail_exposure_under(cover: i32, slant: vec2f, normal: vec3f) -> f32 {
    let n: vec3i = rigcoat_detail_cut_direction(normal);
    let s: vec3i = rigcoat_detail_cut_direction(vec3f(slant, 0.0));
    let facing: i32 = clamp(n.z - ((s.x * n.x + s.y * n.y) >> 12), 0, 4096);
    return f32(((65536 - cover) * facing) >> 12) * (1.0 / 65536.0);
}

// From 0 in the open to 1 under something. `slant` is what the map was drawn with. Spec: SHELTER-22.
fn rigcoat_shelter_cover(map: rigcoat_shelter_map, slant: vec2f, position: vec3f, normal: vec3f) -> f32 {
    return f32(rigcoat_detail_surface_cover(map, slant, position, normal)) * (1.0 / 65536.0);
}

// How much rain the point gets, from 0 to 1. Spec: SHELTER-23.
fn rigcoat_shelter_exposure(map: rigcoat_shelter_map, slant: vec2f, position: vec3f, normal: vec3f) -> f32 {
    return rigcoat_detail_exposure_under(rigcoat_detail_surface_cover(map, slant, position, normal), slant, normal);
}

// How dry the ground is, from 0 to 1, under a patch of strength 0 to 4096. Spec: SHELTER-24.
fn rigcoat_shelter_ground_dryness(map: rigcoat_shelter_map, slant: vec2f, position: vec3f, strength: u32) -> f32 {
    if !rigcoat_detail_is_within(position, 32.0) { return 0.0; }
    let width = i32(rigcoat_shelter_texel_width(map));
    var sum: i32 = 0;
    for (var k: i32 = 0; k < 4; k++) {
        let offset: vec3i = vec3i(2 * (k & 1) - 1, (k & 2) - 1, 1) * width;
        sum += rigcoat_detail_cover_at(map, slant, vec3i(position * 8192.0) + offset);
    }
    return f32((sum * i32(min(strength, 4096u))) >> 14) * (1.0 / 65536.0);
}

fn rigcoat_detail_rain_surface(map: rigcoat_shelter_map, texel: vec2i) -> i32 {
    let top: u32 = rigcoat_detail_top_at(map, texel);
    return select(i32((top & 0xFFFFu) + (top >> 21)), 0, (top & 0xFFFFu) == 0u);
}

fn rigcoat_detail_continues(surface: i32, other: i32, width: i32) -> bool {
    return other != 0 && abs(other - surface) <= 4 * width;
}

// How far the surface falls over two texels. Spec: SHELTER-27.
fn rigcoat_detail_fall(map: rigcoat_shelter_map, texel: vec2i, along: vec2i, centre: i32) -> f32 {
    let width = i32(rigcoat_shelter_texel_width(map));
    let back: i32 = rigcoat_detail_rain_surface(map, texel - along);
    let on: i32 = rigcoat_detail_rain_surface(map, texel + along);
    let has_back: bool = rigcoat_detail_continues(centre, back, width);
    let has_on: bool = rigcoat_detail_continues(centre, on, width);
    return f32((select(centre, back, has_back) - select(centre, on, has_on)) * select(2, 1, has_back && has_on));
}

fn rigcoat_detail_cell(p: vec2i, width: i32) -> vec2i {
    return vec2i(select(p.x / width, -1, p.x < 0), select(p.y / width, -1, p.y < 0));
}

// Follows a drop's movement in one frame across an upright map. Spec: SHELTER-26.
fn rigcoat_trace_shelter_drop(map: rigcoat_shelter_map, from_: vec3f, to: vec3f) -> rigcoat_shelter_splash {
    var splash: rigcoat_shelter_splash;
    splash.hit = false;
    splash.position = vec3f(0.0);
    splash.normal = vec3f(0.0);
    if !rigcoat_detail_is_within(from_, 32.0) || !rigcoat_detail_is_within(to, 32.0) { return splash; }
    let width = i32(rigcoat_shelter_texel_width(map));
    let side: i32 = width * i32(map.size);
    let origin = vec3i(side / 2, side / 2, rigcoat_detail_origin_height(map));
    let a: vec3i = vec3i(from_ * 8192.0) + origin;
    let b: vec3i = vec3i(to * 8192.0) + origin;
    let low: vec2i = min(a.xy, b.xy);
    let high: vec2i = max(a.xy, b.xy);
    if min(high.x, high.y) < 0 || max(low.x, low.y) >= side { return splash; }

    let travel = vec3u(abs(b - a));
    let steps: u32 = max(travel.x, travel.y) / u32(width) + 1u;
    var last_height: i32 = a.z;
    var last_surface: i32 = rigcoat_detail_rain_surface(map, rigcoat_detail_cell(a.xy, width));
    for (var k: u32 = 1u; k <= steps; k++) {
        let p: vec3i = a + sign(b - a) * vec3i(travel * k / steps);
        let texel: vec2i = rigcoat_detail_cell(p.xy, width);
        let surface: i32 = rigcoat_detail_rain_surface(map, texel);
        let from_above: bool = last_height >= surface ||
            (last_height >= last_surface && rigcoat_detail_continues(surface, last_surface, width));
        if surface != 0 && p.z < surface && from_above {
            let n = vec3f(rigcoat_detail_fall(map, texel, vec2i(1, 0), surface),
                          rigcoat_detail_fall(map, texel, vec2i(0, 1), surface), f32(2 * width));
            splash.hit = true;
            splash.position = vec3f(vec3i(p.xy, surface) - origin) * RIGCOAT_SHELTER_HEIGHT_UNIT;
            splash.normal = n * inverseSqrt(dot(n, n));
            return splash;
        }
        last_height = p.z;
        last_surface = surface;
    }
    return splash;
}
