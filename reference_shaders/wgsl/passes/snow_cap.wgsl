// Translated from passes/snow_cap.comp. Change that, and run scripts/shaders write.
//
// The first of a crowd's three snow passes: the caps of the new surfaces. SNOW-6 to SNOW-8.

// From snow_rules.glsl:
// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.

// From snow_update.glsl:
// The bindings that snow_cap, snow_carry and snow_settle share.
//
// Invocation (x, y) takes that texel in each quarter of job z's map. An avatar stands in the middle and
// seldom spans half the map, so an invocation can look at its four together, and most find work in one at
// most.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const MAX_DEPTH: u32 = 0u;
const EDGE_RADIUS: u32 = 1u;
const SLIDE_START: u32 = 16u;
const SLIDE_END: u32 = 17u;
const FIRST_RING: u32 = 19u;
const RINGS: u32 = 26u;

struct snow_step {
    ticks: u32,
    clear: u32,
    deposit: u32,
    melt: u32,
    under_melt: u32,
    creep: u32,
    slide: u32,
    shed: u32,
}

struct snow_job {
    map: rigcoat_shelter_map,
    rebase: u32,
    first_motion: u32,
    motion_count: u32,
    amounts: snow_step,
}

// The heights of one quarter's tile, with a border as wide as the widest ring can be. Rows start 16 banks
// apart.
const BORDER: i32 = 12;
const STRIDE: i32 = 48;

@group(0) @binding(0) var<storage, read> jobs: array<snow_job>;
@group(0) @binding(1) var<storage, read> rules: array<u32>;
@group(0) @binding(2) var<storage, read> motions: array<u32>;
@group(0) @binding(3) var<storage, read> scratch: array<u32>;
@group(0) @binding(4) var<storage, read> state: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> support: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> landings: array<u32>;
@group(0) @binding(7) var<storage, read> ledgers: array<u32>;

struct Constants {
    keep_ledgers: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

var<private> global_invocation_id: vec3u;
var<private> local_invocation_id: vec3u;

fn rigcoat_is_on_shelter_map(map: rigcoat_shelter_map, at: vec2i) -> bool {
    return u32(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// The k of a texel 80 * 2^k wide.
fn scale_of(map: rigcoat_shelter_map) -> u32 {
    return (map.level & 3u) + select(0u, 1u, map.size == 128u);
}

// isqrt below 2^26. Any root that Vulkan allows is less than 1/2 out there, so the guess is right or 1 short.
fn small_isqrt(n: u32) -> u32 {
    let root = u32(sqrt(f32(max(n, 1u))) - 0.5);
    return select(root, root + 1u, (root + 1u) * (root + 1u) <= n);
}

var<private> job: snow_job;

// Whether the invocation has any texels.
fn find_job() -> bool {
    job = jobs[global_invocation_id.z];
    return max(global_invocation_id.x, global_invocation_id.y) < job.map.size / 2u &&
        (job.rebase | job.amounts.ticks | job.amounts.clear) != 0u;
}

fn in_quarter(quarter: i32) -> vec2i {
    return vec2i(global_invocation_id.xy) + vec2i(quarter & 1, quarter >> 1) * i32(job.map.size / 2u);
}

fn texel_in_quarter(quarter: i32) -> u32 {
    return rigcoat_shelter_texel_index(job.map, in_quarter(quarter));
}

// It loads a texel of the map in any case, so that several loads can be under way together.
fn scratch_at(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    let word: u32 = scratch[rigcoat_shelter_texel_index(map, at & vec2i(i32(map.size - 1u)))];
    return select(0u, word, rigcoat_is_on_shelter_map(map, at));
}

var<workgroup> heights: array<u32, STRIDE * (8 + 2 * BORDER)>;
// For each quarter, whether its tile has a surface, and the least height that was loaded with it.
var<workgroup> has_surface: array<atomic<u32>, 4>;
var<workgroup> least_height: array<atomic<u32>, 4>;

fn tangent_along(place: i32, along: i32, height: u32) -> u32 {
    var least: u32 = 65536u;
    for (var side: i32 = -1; side <= 1; side += 2) {
        let other: u32 = heights[place + side * along];
        if other != 0u { least = min(least, max(height, other) - min(height, other)); }
    }
    return min((((least & 0xFFFFu) * 256u) >> scale_of(job.map)) / 80u, 4095u);
}

// The least height at an offset and its three quarter turns.
fn lowest_around(place: i32, offset: vec2i) -> u32 {
    let straight: i32 = offset.x + STRIDE * offset.y;
    let turned: i32 = STRIDE * offset.x - offset.y;
    return min(min(heights[place + straight], heights[place - straight]),
               min(heights[place + turned], heights[place - turned]));
}

// Spec: SNOW-6 to SNOW-8.
fn cap_at(place: i32, floor_height: u32) -> u32 {
    let height: u32 = heights[place];
    let u: u32 = tangent_along(place, 1, height);
    let v: u32 = tangent_along(place, STRIDE, height);
    let slope: u32 = small_isqrt(u * u + v * v);
    let start: u32 = rules[SLIDE_START];
    let end: u32 = rules[SLIDE_END];
    if slope >= end { return 0u; }
    let cap: u32 = (rules[MAX_DEPTH] * min((end - slope) * 256u / (end - start), 256u)) >> 8;

    let first: u32 = FIRST_RING + scale_of(job.map);
    for (var k: u32 = rules[first]; k < rules[first + 1u]; k++) {
        let ring: u32 = rules[RINGS + 2u * k];
        let least: u32 = max(height, rules[RINGS + 2u * k + 1u] + 1u) - rules[RINGS + 2u * k + 1u];
        // Wider rings allow deeper snow and a greater drop.
        if (ring >> 16) >= cap || floor_height >= least { break; }
        let offset = vec2i(i32(ring & 255u), i32((ring >> 8) & 255u));
        var lowest: u32 = lowest_around(place, offset);
        if offset.y != 0 && offset.y != offset.x { lowest = min(lowest, lowest_around(place, offset.yx)); }
        if lowest < least { return ring >> 16; }
    }
    return cap;
}

fn load_heights(quarter: i32) {
    // Every ring is less than half a texel further out than the edge radius.
    let border: i32 = clamp(i32((rules[EDGE_RADIUS] >> scale_of(job.map)) + 40u) / 80, 1, BORDER);
    let own = vec2i(local_invocation_id.xy);
    let corner: vec2i = in_quarter(quarter) - own;
    var least: u32 = 65535u;
    // The default border takes one round of two columns and three rows.
    for (var first_x: i32 = own.x - border; first_x < 16 + border; first_x += 32) {
        for (var first_y: i32 = own.y - border; first_y < 8 + border; first_y += 24) {
            var loaded: array<u32, 6>;
            for (var k: i32 = 0; k < 6; k++) {
                let at: vec2i = min(vec2i(first_x + 16 * (k & 1), first_y + 8 * (k >> 1)), vec2i(15, 7) + border);
                loaded[k] = scratch_at(job.map, corner + at) >> 16;
            }
            for (var k: i32 = 0; k < 6; k++) {
                let at = vec2i(first_x + 16 * (k & 1), first_y + 8 * (k >> 1));
                if at.x < 16 + border && at.y < 8 + border {
                    heights[STRIDE * (at.y + BORDER) + at.x + BORDER] = loaded[k];
                }
                least = min(least, loaded[k]);
            }
        }
    }
    atomicMin(&least_height[quarter], least);
}

fn put_cap(quarter: i32) {
    let own: vec2i = vec2i(local_invocation_id.xy) + BORDER;
    let cap: u32 = cap_at(STRIDE * own.y + own.x, atomicLoad(&least_height[quarter]));
    let texel: u32 = texel_in_quarter(quarter);
    support[texel].x = cap | (small_isqrt(cap + 4u) << 16);
    // Snow lands only where there is a surface, so this is all the clearing that the landings need.
    for (var k: u32 = 0u; k < 3u; k++) { landings[3u * texel + k] = 0u; }
}

@compute @workgroup_size(16, 8, 1)
fn main(@builtin(global_invocation_id) global_invocation_id_in: vec3u,
        @builtin(local_invocation_id) local_invocation_id_in: vec3u,
        @builtin(local_invocation_index) local_invocation_index: u32) {
    _ = &motions;  // keeps its binding in an automatic layout
    _ = &state;  // keeps its binding in an automatic layout
    _ = &ledgers;  // keeps its binding in an automatic layout
    _ = &constants;  // keeps its binding in an automatic layout
    global_invocation_id = global_invocation_id_in;
    local_invocation_id = local_invocation_id_in;
    let rebases: bool = find_job() && job.rebase != 0u;
    var surfaces: u32 = 0u;
    if rebases {
        for (var quarter: i32 = 0; quarter < 4; quarter++) {
            surfaces |= min(scratch[texel_in_quarter(quarter)] >> 16, 1u) << u32(quarter);
        }
    }
    if local_invocation_index < 4u {
        atomicStore(&has_surface[local_invocation_index], 0u);
        atomicStore(&least_height[local_invocation_index], 65535u);
    }
    workgroupBarrier();
    for (var left: u32 = surfaces; left != 0u; left &= left - 1u) {
        atomicOr(&has_surface[i32(firstTrailingBit(left))], 1u);
    }

    for (var quarter: i32 = 0; quarter < 4; quarter++) {
        workgroupBarrier();
        if atomicLoad(&has_surface[quarter]) != 0u { load_heights(quarter); }
        workgroupBarrier();
        if ((surfaces >> u32(quarter)) & 1u) != 0u { put_cap(quarter); }
    }
}
