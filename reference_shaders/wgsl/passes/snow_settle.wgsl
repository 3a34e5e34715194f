// Translated from passes/snow_settle.comp. Change that, and run scripts/shaders write.
//
// The last of a crowd's three snow passes: the landings become the state, and the step is applied.
// SNOW-14, SNOW-18 to SNOW-22.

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

// One texel of the state, which is stored as a uvec2.
struct rigcoat_shelter_texel {
    height: u32,
    depth: u32,
    under_height: u32,
    under_depth: u32,
}

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const MAX_DEPTH: u32 = 0u;
const CLING: u32 = 4u;
const SLIDE_END: u32 = 17u;
const REPOSE: u32 = 18u;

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

const DEPOSITED: u32 = 0u;
const MELTED: u32 = 1u;
const SHED: u32 = 2u;
const SPILLED: u32 = 3u;
const REBASED: u32 = 4u;
const CLEARED: u32 = 5u;

// One texel's entries, as depths.
struct texel_ledger {
    deposited: u32,
    melted: u32,
    shed: u32,
    spilled: u32,
    rebased: u32,
    cleared: u32,
}

@group(0) @binding(0) var<storage, read> jobs: array<snow_job>;
@group(0) @binding(1) var<storage, read> rules: array<u32>;
@group(0) @binding(2) var<storage, read> motions: array<u32>;
@group(0) @binding(3) var<storage, read> scratch: array<u32>;
@group(0) @binding(4) var<storage, read_write> state: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> support: array<vec2u>;
@group(0) @binding(6) var<storage, read> landings: array<u32>;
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

fn rigcoat_unpack_shelter_texel(words: vec2u) -> rigcoat_shelter_texel {
    var texel: rigcoat_shelter_texel;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

fn rigcoat_detail_heights_match(a: u32, b: u32, reach: u32) -> bool {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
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

// The depth that a texel keeps of what landed on it. Spec: SNOW-14.
fn settled(landed: u32) -> u32 {
    return min(landed, min(2u * rules[MAX_DEPTH], 65535u));
}

// The height | depth << 16 from before the step, of a texel and the eight round it, row by row. One off the
// map is read as the texel itself, which nothing flows to. No load waits on another.
var<private> others: array<u32, 9>;

fn load_others(at: vec2i) {
    var texels: array<u32, 9>;
    for (var k: i32 = 0; k < 9; k++) {
        let other: vec2i = at + vec2i(k % 3 - 1, k / 3 - 1);
        texels[k] = rigcoat_shelter_texel_index(job.map, select(at, other, rigcoat_is_on_shelter_map(job.map, other)));
    }
    if job.rebase == 0u {
        for (var k: i32 = 0; k < 9; k++) { others[k] = landings[copy_of(texels[k])]; }
    } else {
        for (var k: i32 = 0; k < 9; k++) {
            others[k] = (scratch[texels[k]] >> 16) | (settled(landings[3u * texels[k]]) << 16);
        }
    }
}

// What repose brings to a texel, less what it takes. Spec: SNOW-19.
fn net_flow(map: rigcoat_shelter_map, height: u32, depth: i32) -> i32 {
    let width: u32 = rigcoat_shelter_texel_width(map);
    let lengths = vec2u(width, small_isqrt(2u * width * width));
    let reach: vec2u = (lengths * rules[SLIDE_END]) >> vec2u(8u);
    let rise = vec2i((lengths * rules[REPOSE]) >> vec2u(3u));
    var flow: i32 = 0;
    for (var k: i32 = 0; k < 9; k++) {
        if k == 4 { continue; }
        let other: u32 = others[k];
        let diagonal: i32 = 1 - (k & 1);
        if !rigcoat_detail_heights_match(height, other & 0xFFFFu, reach[diagonal]) { continue; }
        let other_depth = i32(other >> 16);
        let above: i32 = 32 * (i32(height) - i32(other & 0xFFFFu)) + depth - other_depth;
        flow -= clamp(above - rise[diagonal], 0, depth) >> u32(3 + diagonal);
        flow += clamp(-above - rise[diagonal], 0, other_depth) >> u32(3 + diagonal);
    }
    return flow;
}

fn take(from_: ptr<function, u32>, amount: u32, entry: ptr<function, u32>) {
    *entry += min(*from_, amount);
    *from_ -= min(*from_, amount);
}

fn over(a: u32, b: u32) -> u32 {
    return a - min(a, b);
}

fn share(amount: u32, k: u32) -> u32 {
    return (amount * min(k, 65536u) + 65535u) >> 16;
}

// Steps one texel, and adds to the ledger.
fn tick_texel(map: rigcoat_shelter_map, amounts: snow_step, stored_cap: u32,
              texel: ptr<function, rigcoat_shelter_texel>, ledger: ptr<function, texel_ledger>) {
    if amounts.clear != 0u {
        (*ledger).cleared += (*texel).depth + (*texel).under_depth;
        (*texel).depth = 0u;
        (*texel).under_depth = 0u;
    }
    if amounts.clear != 0u || amounts.ticks == 0u { return; }

    var depth: u32 = (*texel).depth;
    var cap: u32 = 0u;
    if (*texel).height != 0u {
        depth += u32(net_flow(map, (*texel).height, i32(depth)));
        cap = stored_cap;
    }
    var spilled_copy = (*ledger).spilled;
    take(&depth, over(depth, 65535u), &spilled_copy);
    (*ledger).spilled = spilled_copy;
    let deposit: u32 = min(amounts.deposit, over(cap, depth));
    depth += deposit;
    (*ledger).deposited += deposit;
    var melted_copy = (*ledger).melted;
    take(&depth, amounts.melt, &melted_copy);
    (*ledger).melted = melted_copy;
    var under_depth_copy = (*texel).under_depth;
    var melted_copy2 = (*ledger).melted;
    take(&under_depth_copy, amounts.under_melt, &melted_copy2);
    (*texel).under_depth = under_depth_copy;
    (*ledger).melted = melted_copy2;
    var shed_copy = (*ledger).shed;
    take(&depth, share(depth, amounts.shed), &shed_copy);
    (*ledger).shed = shed_copy;
    var under_depth_copy2 = (*texel).under_depth;
    var shed_copy2 = (*ledger).shed;
    take(&under_depth_copy2, share((*texel).under_depth, amounts.shed), &shed_copy2);
    (*texel).under_depth = under_depth_copy2;
    (*ledger).shed = shed_copy2;
    let hold: u32 = cap + min(3u * cap, rules[CLING]);
    let sliding: u32 = share(over(depth, hold), amounts.slide);
    var spilled_copy2 = (*ledger).spilled;
    take(&depth, max(sliding, min(over(depth, cap), amounts.creep)), &spilled_copy2);
    (*ledger).spilled = spilled_copy2;
    (*texel).depth = depth;
}

fn settle_texel(at: vec2i) {
    let texel: u32 = rigcoat_shelter_texel_index(job.map, at);
    let cap: u32 = support[texel].x & 0xFFFFu;
    let landed = vec3u(landings[3u * texel], landings[3u * texel + 1u], landings[3u * texel + 2u]);
    load_others(at);
    var ledger: texel_ledger;
    ledger.deposited = 0u;
    ledger.melted = 0u;
    ledger.shed = 0u;
    ledger.spilled = 0u;
    ledger.rebased = 0u;
    ledger.cleared = 0u;
    var now: rigcoat_shelter_texel;
    if job.rebase == 0u {
        now = rigcoat_unpack_shelter_texel(state[texel]);
    } else {
        let word: u32 = scratch[texel];
        if (word >> 16) == 0u {
            state[texel] = vec2u(0u);
            support[texel] = vec2u(0u);
            return;
        }
        now.height = word >> 16;
        now.depth = settled(landed.x);
        now.under_height = landed.y >> 16;
        now.under_depth = landed.y & 0xFFFFu;
        support[texel].y = (word & 0xFFFFu) | (landed.z << 16);
        ledger.rebased = landed.x - now.depth - now.under_depth;
    }

    tick_texel(job.map, job.amounts, cap, &now, &ledger);
    state[texel] = vec2u(now.height | (now.depth << 16), now.under_height | (now.under_depth << 16));
    book(DEPOSITED, ledger.deposited);
    book(MELTED, ledger.melted);
    book(SHED, ledger.shed);
    book(SPILLED, ledger.spilled);
    book(REBASED, ledger.rebased);
    book(CLEARED, ledger.cleared);
}

// A bit for each quarter whose texel has a surface, or anything that a rebase must clear.
fn busy_quarters() -> u32 {
    var held = vec4u(0u);
    for (var quarter: i32 = 0; quarter < 4; quarter++) {
        let words: vec2u = state[texel_in_quarter(quarter)];
        held[quarter] = words.x | words.y;
    }
    if job.rebase != 0u {
        for (var quarter: i32 = 0; quarter < 4; quarter++) {
            let words: vec2u = support[texel_in_quarter(quarter)];
            held[quarter] |= words.x | words.y | scratch[texel_in_quarter(quarter)];
        }
    }
    held = min(held, vec4u(1u));
    return held.x | (held.y << 1) | (held.z << 2) | (held.w << 3);
}

@compute @workgroup_size(16, 8, 1)
fn main(@builtin(global_invocation_id) global_invocation_id_in: vec3u, @builtin(workgroup_id) workgroup_id_in: vec3u,
        @builtin(local_invocation_index) local_invocation_index_in: u32) {
    _ = &motions;  // keeps its binding in an automatic layout
    global_invocation_id = global_invocation_id_in;
    workgroup_id = workgroup_id_in;
    local_invocation_index = local_invocation_index_in;
    var busy: u32 = 0u;
    if find_job() { busy = busy_quarters(); }
    open_ledger();
    workgroupBarrier();
    for (; busy != 0u; busy &= busy - 1u) { settle_texel(in_quarter(i32(firstTrailingBit(busy)))); }
    workgroupBarrier();
    close_ledger();
}
