// Translated from passes/snow_resample.comp. Change that, and run scripts/shaders write.
//
// Carries snow to other tiers or coverages. An invocation is texel (x, y) of job z's new map. SNOW-23.

// From snow_rules.glsl:
// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const MATCH_HEIGHT: u32 = 3u;

struct resample_job {
    to: rigcoat_shelter_map,
    from_: rigcoat_shelter_map,
}

@group(0) @binding(0) var<storage, read> jobs: array<resample_job>;
@group(0) @binding(1) var<storage, read> rules: array<u32>;
@group(0) @binding(2) var<storage, read> old_state: array<vec2u>;
@group(0) @binding(3) var<storage, read> old_support: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> state: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> support: array<vec2u>;

struct Constants {
    unused: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

fn rigcoat_is_on_shelter_map(map: rigcoat_shelter_map, at: vec2i) -> bool {
    return u32(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// The height of the avatar's origin.
fn rigcoat_detail_origin_height(map: rigcoat_shelter_map) -> i32 {
    return i32(8192u * (1u + (map.level >> 2)));
}

fn rigcoat_detail_heights_match(a: u32, b: u32, reach: u32) -> bool {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The k of a texel 80 * 2^k wide.
fn scale_of(map: rigcoat_shelter_map) -> u32 {
    return (map.level & 3u) + select(0u, 1u, map.size == 128u);
}

// depth << 16 | height, and tag << 16 | cap: the order in which slots rank.
fn slot_at(map: rigcoat_shelter_map, at: vec2i, under: bool) -> vec2u {
    if !rigcoat_is_on_shelter_map(map, at) { return vec2u(0u); }
    let texel: vec2u = old_state[rigcoat_shelter_texel_index(map, at)];
    let held: vec2u = old_support[rigcoat_shelter_texel_index(map, at)];
    let slot: vec2u =
        select(vec2u(texel.x, (held.y << 16) | (held.x & 0xFFFFu)), vec2u(texel.y, held.y & 0xFFFF0000u), under);
    return select(vec2u(0u), slot, (slot.x & 0xFFFFu) != 0u);
}

fn merge(map: rigcoat_shelter_map, first: vec2i, count: i32, under: bool, rise: i32) -> vec2u {
    var leader = vec2u(0u);
    for (var k: i32 = 0; k < count * count; k++) {
        let slot: vec2u = slot_at(map, first + vec2i(k % count, k / count), under);
        if slot.x > leader.x || (slot.x == leader.x && slot.y > leader.y) { leader = slot; }
    }
    let height: u32 = leader.x & 0xFFFFu;
    let raised: u32 = height + u32(rise);
    if height == 0u || raised - 1u >= 65535u { return vec2u(0u); }
    var sum: u32 = 0u;
    for (var k: i32 = 0; k < count * count; k++) {
        let slot: u32 = slot_at(map, first + vec2i(k % count, k / count), under).x;
        if rigcoat_detail_heights_match(slot & 0xFFFFu, height, rules[MATCH_HEIGHT]) { sum += slot >> 16; }
    }
    return vec2u(raised | ((sum / u32(count * count)) << 16), leader.y);
}

@compute @workgroup_size(16, 8, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u) {
    _ = &constants;  // keeps its binding in an automatic layout
    let job: resample_job = jobs[global_invocation_id.z];
    let at = vec2i(global_invocation_id.xy);
    if !rigcoat_is_on_shelter_map(job.to, at) { return; }
    let new_width: i32 = 1 << u32(i32(scale_of(job.to)));
    let old_scale = i32(scale_of(job.from_));
    let first: vec2i = (((at - i32(job.to.size) / 2) * new_width) >> vec2u(u32(old_scale))) + i32(job.from_.size) / 2;
    let count: i32 = max(new_width >> u32(old_scale), 1);
    let rise: i32 = rigcoat_detail_origin_height(job.to) - rigcoat_detail_origin_height(job.from_);

    let top: vec2u = merge(job.from_, first, count, false, rise);
    let under: vec2u = merge(job.from_, first, count, true, rise);
    state[rigcoat_shelter_texel_index(job.to, at)] = vec2u(top.x, under.x);
    support[rigcoat_shelter_texel_index(job.to, at)] = vec2u(top.y & 0xFFFFu, (top.y >> 16) | under.y);
}
