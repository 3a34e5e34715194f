// Translated from passes/snow_carry.comp. Change that, and run scripts/shaders write.
//
// The second of a crowd's three snow passes: old snow moves to the landings. SNOW-9 to SNOW-13.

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
const MATCH_HEIGHT: u32 = 3u;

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

const REBASED: u32 = 4u;

@group(0) @binding(0) var<storage, read> jobs: array<snow_job>;
@group(0) @binding(1) var<storage, read> rules: array<u32>;
@group(0) @binding(2) var<storage, read> motions: array<u32>;
@group(0) @binding(3) var<storage, read> scratch: array<u32>;
@group(0) @binding(4) var<storage, read> state: array<vec2u>;
@group(0) @binding(5) var<storage, read> support: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> landings: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> ledgers: array<atomic<u32>>;

struct Constants {
    keep_ledgers: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

var<private> global_invocation_id: vec3u;
var<private> workgroup_id: vec3u;
var<private> local_invocation_index: u32;

fn rigcoat_is_on_shelter_map(map: rigcoat_shelter_map, at: vec2i) -> bool {
    return u32(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// A texel's width in height units.
fn rigcoat_shelter_texel_width(map: rigcoat_shelter_map) -> u32 {
    return select(80u, 160u, map.size == 128u) << (map.level & 3u);
}

// The height of the avatar's origin.
fn rigcoat_detail_origin_height(map: rigcoat_shelter_map) -> i32 {
    return i32(8192u * (1u + (map.level >> 2)));
}

fn rigcoat_detail_heights_match(a: u32, b: u32, reach: u32) -> bool {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
fn rigcoat_detail_corner_area(point: vec2i, k: i32) -> u32 {
    let f: vec2i = point & vec2i(255);
    return u32(select(256 - f.x, f.x, (k & 1) != 0) * select(256 - f.y, f.y, k > 1));
}

// The k of a texel 80 * 2^k wide.
fn scale_of(map: rigcoat_shelter_map) -> u32 {
    return (map.level & 3u) + select(0u, 1u, map.size == 128u);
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

// Where a job without a rebase keeps a copy of a texel's top slot, in the first third of its landings.
fn copy_of(texel: u32) -> u32 {
    return 2u * job.map.first_texel + texel;
}

// The workgroup's entries, each spread over 32 words so that neighbours do not wait for one another.
var<workgroup> entries: array<atomic<u32>, 6 * 32>;

// Every invocation calls this, then a barrier, then any `book`, another barrier, and `close_ledger`.
fn open_ledger() {
    for (var k: u32 = local_invocation_index; k < 6u * 32u; k += 128u) { atomicStore(&entries[k], 0u); }
}

fn book(entry: u32, depth: u32) {
    if depth != 0u && constants.keep_ledgers != 0u {
        atomicAdd(&entries[32u * entry + local_invocation_index % 32u], depth);
    }
}

fn close_ledger() {
    let entry: u32 = local_invocation_index;
    if entry >= 6u || constants.keep_ledgers == 0u { return; }
    var depth: u32 = 0u;
    for (var k: u32 = 0u; k < 32u; k++) { depth += atomicLoad(&entries[32u * entry + (k + entry) % 32u]); }
    if depth != 0u { atomicAdd(&ledgers[6u * workgroup_id.z + entry], depth << (2u * scale_of(job.map))); }
}

// It loads a texel of the map in any case, so that several loads can be under way together.
fn scratch_at(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    let word: u32 = scratch[rigcoat_shelter_texel_index(map, at & vec2i(i32(map.size - 1u)))];
    return select(0u, word, rigcoat_is_on_shelter_map(map, at));
}

fn object_of(tag: u32) -> u32 {
    if tag >= job.motion_count { return tag; }
    return motions[13u * (job.first_motion + tag) + 12u];
}

fn rounded_shift(row: vec4u, point: vec4u, own: u32, unit: u32) -> i32 {
    let sum: u32 = row.x * point.x + row.y * point.y + row.z * point.z + row.w * point.w - own * 65536u;
    let negative: bool = (sum >> 31) != 0u;
    let rounded = i32((select(sum, 0u - sum, negative) + unit / 2u) / unit);
    return select(rounded, -rounded, negative);
}

// How far a motion's three rows, as bits, move a point: in 256ths of a texel, and height units. Spec:
// SNOW-10.
fn shift_of(map: rigcoat_shelter_map, row_u: vec4u, row_v: vec4u, row_h: vec4u, at: vec2i, height: u32) -> vec3i {
    let width: u32 = rigcoat_shelter_texel_width(map);
    let point =
        vec4u((2u * vec2u(at) + 1u - map.size) * (width / 2u), height - u32(rigcoat_detail_origin_height(map)), 8192u);
    return vec3i(rounded_shift(row_u, point, point.x, 256u * width), rounded_shift(row_v, point, point.y, 256u * width),
                 rounded_shift(row_h, point, point.z, 65536u));
}

// The weights of the four texels round a point. Spec: SNOW-11.
fn corner_weights(map: rigcoat_shelter_map, point: vec2i, height: u32, object: u32) -> vec4u {
    var weights = vec4u(0u);
    for (var k: i32 = 0; k < 4; k++) {
        let at: vec2i = (point >> vec2u(8u)) + vec2i(k & 1, k >> 1);
        // No load waits on a branch, so the four corners' are all under way together.
        let on_map: bool = rigcoat_is_on_shelter_map(map, at);
        let texel: u32 = select(map.first_texel, rigcoat_shelter_texel_index(map, at), on_map);
        let word: u32 = scratch[texel];
        let weight: u32 = (rigcoat_detail_corner_area(point, k) * (support[texel].x >> 16) + 255u) >> 8;
        let same_object: bool = object_of(word & 0xFFFFu) == object;
        let in_reach: bool = rigcoat_detail_heights_match(word >> 16, height, rules[MATCH_HEIGHT]);
        weights[k] = select(0u, weight, on_map && same_object && in_reach);
    }
    return weights;
}

// Moves one slot's snow, and returns how much of it did not land on top. Spec: SNOW-10 to SNOW-13.
fn move_snow(map: rigcoat_shelter_map, at: vec2i, shift: vec3i, old_height: u32, depth: u32, tag: u32) -> u32 {
    let height = u32(i32(old_height) + shift.z);
    if old_height == 0u || height - 1u >= 65535u { return depth; }
    let nearest: vec2i = at + sign(shift.xy) * ((abs(shift.xy) + 128) >> vec2u(8u));
    let cover: u32 = scratch_at(map, nearest);
    let covered: bool = (cover >> 16) > height;
    let object: u32 = object_of(tag);

    let point: vec2i = at * 256 + shift.xy;
    let weights: vec4u = corner_weights(map, point, height, object);
    let total: u32 = weights.x + weights.y + weights.z + weights.w;
    if total == 0u || (covered && object_of(cover & 0xFFFFu) != object) {
        if covered {
            let first: u32 = 3u * rigcoat_shelter_texel_index(map, nearest);
            atomicMax(&landings[first + 1u], (height << 16) | depth);
            atomicMax(&landings[first + 2u], (height << 16) | tag);
        }
        return depth;
    }

    let amounts: vec4u = depth * weights / total;
    let rest: u32 = depth - amounts.x - amounts.y - amounts.z - amounts.w;
    let heaviest: u32 = max(max(weights.x, weights.y), max(weights.z, weights.w));
    var ties: u32 = 0u;
    for (var k: i32 = 0; k < 4; k++) { ties += select(0u, 1u, weights[k] == heaviest); }
    let extra: u32 = rest / ties;
    for (var k: i32 = 0; k < 4; k++) {
        let amount: u32 = amounts[k] + select(0u, extra, weights[k] == heaviest);
        if amount != 0u {
            atomicAdd(&landings[3u * rigcoat_shelter_texel_index(map, (point >> vec2u(8u)) + vec2i(k & 1, k >> 1))],
                      amount);
        }
    }
    return rest - extra * ties;
}

fn motion_row(tag: u32, row: u32) -> vec4u {
    let first: u32 = 13u * (job.first_motion + tag) + 4u * row;
    return vec4u(motions[first], motions[first + 1u], motions[first + 2u], motions[first + 3u]);
}

fn carry(at: vec2i, slot: u32, tag: u32) -> u32 {
    if (slot >> 16) == 0u { return 0u; }
    var shift = vec3i(0);
    if tag < job.motion_count {
        shift = shift_of(job.map, motion_row(tag, 0u), motion_row(tag, 1u), motion_row(tag, 2u), at, slot & 0xFFFFu);
    }
    return move_snow(job.map, at, shift, slot & 0xFFFFu, slot >> 16, tag);
}

fn carry_texels() {
    var snowy: u32 = 0u;
    for (var quarter: i32 = 0; quarter < 4; quarter++) {
        let old: vec2u = state[texel_in_quarter(quarter)];
        snowy |= min((old.x | old.y) >> 16, 1u) << u32(quarter);
    }
    for (; snowy != 0u; snowy &= snowy - 1u) {
        let texel: u32 = texel_in_quarter(i32(firstTrailingBit(snowy)));
        let old: vec2u = state[texel];
        let tags: u32 = support[texel].y;
        // Covered snow is booked as lost here, and the last pass takes back what was kept of it.
        for (var layer: i32 = 0; layer < 2; layer++) {
            book(REBASED, carry(in_quarter(i32(firstTrailingBit(snowy))), select(old.y, old.x, layer == 0),
                                (tags >> u32(16 * layer)) & 0xFFFFu));
        }
    }
}

// The last pass overwrites the state, so its stencil reads this copy.
fn copy_texels() {
    var slots = vec4u(0u);
    for (var quarter: i32 = 0; quarter < 4; quarter++) { slots[quarter] = state[texel_in_quarter(quarter)].x; }
    for (var quarter: i32 = 0; quarter < 4; quarter++) {
        atomicStore(&landings[copy_of(texel_in_quarter(quarter))], slots[quarter]);
    }
}

@compute @workgroup_size(16, 8, 1)
fn main(@builtin(global_invocation_id) global_invocation_id_in: vec3u, @builtin(workgroup_id) workgroup_id_in: vec3u,
        @builtin(local_invocation_index) local_invocation_index_in: u32) {
    global_invocation_id = global_invocation_id_in;
    workgroup_id = workgroup_id_in;
    local_invocation_index = local_invocation_index_in;
    let has_texels: bool = find_job();
    open_ledger();
    workgroupBarrier();
    if has_texels && job.rebase != 0u { carry_texels(); }
    if has_texels && job.rebase == 0u { copy_texels(); }
    workgroupBarrier();
    close_ledger();
}
