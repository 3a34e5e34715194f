// Translated from passes/weld_search.comp. Change that, and run scripts/shaders write.
//
// Lists a crowd's near pairs and crowded points, in no order. WELD-11.

// From weld_cells.glsl:
// The hash table of cells that weld_bin fills and weld_search reads. WELD-10.

const RIGCOAT_DETAIL_WEIGHT_TOTAL: u32 = 65535u;

// Verdicts. WELD-9, WELD-10.
const RIGCOAT_DETAIL_WELD_SIMILAR: u32 = 0u;
const RIGCOAT_DETAIL_WELD_OTHER_AVATAR: u32 = 1u;
const RIGCOAT_DETAIL_WELD_SAME_MESH: u32 = 2u;
const RIGCOAT_DETAIL_WELD_TOO_FAR: u32 = 3u;
const RIGCOAT_DETAIL_WELD_WEIGHTS_DIFFER: u32 = 4u;
const RIGCOAT_DETAIL_WELD_DOMINANT_DIFFERS: u32 = 5u;
const RIGCOAT_DETAIL_WELD_LAYERED: u32 = 6u;
const RIGCOAT_DETAIL_WELD_CROWDED: u32 = 7u;

const RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS: u32 = 32u;

// A border point as stored, in 40 bytes. WELD-7.
struct rigcoat_detail_weld_point {
    x: i32,
    y: i32,
    z: i32,
    outward_xy: u32,
    outward_z: u32,
    joints_01: u32,
    joints_23: u32,
    weights_01: u32,
    weights_23: u32,
    mesh_and_avatar: u32,
}

// The options as integers. WELD-8.
struct rigcoat_detail_weld_rule {
    max_distance: i32,
    max_weight_distance: i32,
    dominant_margin: i32,
    layer_dot: i32,
    smooth_dot: i32,
}

// Points are named by their id plus one, so that a zeroed table is empty.
struct weld_cell {
    owner: u32,  // the point that claimed the entry, whose cell is the key
    count: u32,
    head: u32,
}

@group(0) @binding(0) var<storage, read> points: array<rigcoat_detail_weld_point>;
@group(0) @binding(1) var<storage, read> cells: array<weld_cell>;
@group(0) @binding(2) var<storage, read> links: array<u32>;
@group(0) @binding(3) var<storage, read_write> pairs: array<atomic<u32>>;  // a count, then three words a pair

struct Constants {
    rule_max_distance: i32,
    rule_max_weight_distance: i32,
    rule_dominant_margin: i32,
    rule_layer_dot: i32,
    rule_smooth_dot: i32,
    point_count: u32,
    cell_count: u32,
    pair_capacity: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(128, 1, 1);

// Half the L1 difference of two records, given each one's skeleton joints and integer weights. The slots may
// be in any order and may repeat a joint. WEIGHTS-18.
fn rigcoat_detail_weight_distance(joints_a: vec4u, weights_a: vec4u, joints_b: vec4u, weights_b_in: vec4u) -> u32 {
    var weights_b = weights_b_in;
    var common_weight: u32 = 0u;
    for (var i: i32 = 0; i < 4; i++) {
        var left: u32 = weights_a[i];
        for (var k: i32 = 0; k < 4; k++) {
            let matched: u32 = select(0u, min(left, weights_b[k]), joints_a[i] == joints_b[k]);
            left -= matched;
            weights_b[k] -= matched;
            common_weight += matched;
        }
    }
    return RIGCOAT_DETAIL_WEIGHT_TOTAL - common_weight;
}

fn rigcoat_detail_weld_halves(low: u32, high: u32) -> vec4u {
    return vec4u(low & 0xFFFFu, low >> 16, high & 0xFFFFu, high >> 16);
}

fn rigcoat_detail_weld_outward(p: rigcoat_detail_weld_point) -> vec3i {
    let v: vec3i = vec3i(i32(p.outward_xy << 16), i32(p.outward_xy), i32(p.outward_z << 16)) >> vec3u(16u);
    return clamp(v, vec3i(-16384), vec3i(16384));
}

// |a - b|, limited so that three squares fit 32 bits. The unsigned difference cannot overflow.
fn rigcoat_detail_weld_gap(a: i32, b: i32) -> u32 {
    return min(u32(max(a, b)) - u32(min(a, b)), 32768u);
}

// The least weight of a dominant joint. It is at least 1, since unused slots name joint 0.
fn rigcoat_detail_dominant_floor(w: vec4u, margin: i32) -> u32 {
    return u32(max(i32(max(max(w.x, w.y), max(w.z, w.w))) - margin, 1));
}

// The similarity rule. WELD-9.
fn rigcoat_detail_compare_weld_points(a: rigcoat_detail_weld_point, b: rigcoat_detail_weld_point,
                                      rule: rigcoat_detail_weld_rule) -> u32 {
    if (a.mesh_and_avatar >> 16) != (b.mesh_and_avatar >> 16) { return RIGCOAT_DETAIL_WELD_OTHER_AVATAR; }
    if a.mesh_and_avatar == b.mesh_and_avatar { return RIGCOAT_DETAIL_WELD_SAME_MESH; }

    let gap =
        vec3u(rigcoat_detail_weld_gap(a.x, b.x), rigcoat_detail_weld_gap(a.y, b.y), rigcoat_detail_weld_gap(a.z, b.z));
    if gap.x * gap.x + gap.y * gap.y + gap.z * gap.z > u32(rule.max_distance * rule.max_distance) {
        return RIGCOAT_DETAIL_WELD_TOO_FAR;
    }

    let joints_a: vec4u = rigcoat_detail_weld_halves(a.joints_01, a.joints_23);
    let joints_b: vec4u = rigcoat_detail_weld_halves(b.joints_01, b.joints_23);
    let weights_a: vec4u = rigcoat_detail_weld_halves(a.weights_01, a.weights_23);
    let weights_b: vec4u = rigcoat_detail_weld_halves(b.weights_01, b.weights_23);
    if rigcoat_detail_weight_distance(joints_a, weights_a, joints_b, weights_b) > u32(rule.max_weight_distance) {
        return RIGCOAT_DETAIL_WELD_WEIGHTS_DIFFER;
    }

    let floor_a: u32 = rigcoat_detail_dominant_floor(weights_a, rule.dominant_margin);
    let floor_b: u32 = rigcoat_detail_dominant_floor(weights_b, rule.dominant_margin);
    var dominant: bool = false;
    for (var i: i32 = 0; i < 4; i++) {
        for (var k: i32 = 0; k < 4; k++) {
            if joints_a[i] == joints_b[k] && weights_a[i] >= floor_a && weights_b[k] >= floor_b { dominant = true; }
        }
    }
    if !dominant { return RIGCOAT_DETAIL_WELD_DOMINANT_DIFFERS; }

    let products: vec3i = rigcoat_detail_weld_outward(a) * rigcoat_detail_weld_outward(b);
    return select(RIGCOAT_DETAIL_WELD_SIMILAR, RIGCOAT_DETAIL_WELD_LAYERED,
                  products.x + products.y + products.z >= rule.layer_dot);
}

// The cell of a point moved by `offset` along every axis, with its avatar in w. WELD-10.
fn rigcoat_detail_weld_cell(p: rigcoat_detail_weld_point, offset: i32, rule: rigcoat_detail_weld_rule) -> vec4i {
    let shift: i32 = select(firstLeadingBit(rule.max_distance - 1) + 1, 8, rule.max_distance <= 256);
    let position = vec3i(p.x, p.y, p.z);
    let cell: vec3i =
        (position >> vec3u(u32(shift))) + (((position & vec3i((1 << u32(shift)) - 1)) + offset) >> vec3u(u32(shift)));
    return vec4i(cell, i32(p.mesh_and_avatar >> 16));
}

var<private> rule: rigcoat_detail_weld_rule;

fn first_entry(cell: vec4i) -> u32 {
    let terms: vec4u = vec4u(cell) * vec4u(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0x27D4EB2Fu);
    var hash: u32 = terms.x + terms.y + terms.z + terms.w;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6Du;
    return (hash ^ (hash >> 13)) & (constants.cell_count - 1u);
}

// Whether the search for a cell ends at an entry with this owner.
fn ends_probe(owner: u32, cell: vec4i) -> bool {
    if owner == 0u { return true; }
    return all((rigcoat_detail_weld_cell(points[owner - 1u], 0, rule) == cell));
}

fn find_cell(cell: vec4i) -> weld_cell {
    var entry: u32 = first_entry(cell);
    while !ends_probe(cells[entry].owner, cell) { entry = (entry + 1u) & (constants.cell_count - 1u); }
    return cells[entry];
}

fn report(first: u32, second: u32, verdict: u32) {
    let at = atomicAdd(&pairs[0], 1u);
    if at >= constants.pair_capacity { return; }
    atomicStore(&pairs[3u * at + 1u], first);
    atomicStore(&pairs[3u * at + 2u], second);
    atomicStore(&pairs[3u * at + 3u], verdict);
}

fn search_cell(i: u32, own: rigcoat_detail_weld_point, cell: weld_cell) {
    if cell.count > RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS { return; }
    for (var link: u32 = cell.head; link != 0u; link = links[link - 1u]) {
        let other: u32 = link - 1u;
        if other <= i { continue; }
        let verdict: u32 = rigcoat_detail_compare_weld_points(own, points[other], rule);
        if verdict == RIGCOAT_DETAIL_WELD_SIMILAR || verdict > RIGCOAT_DETAIL_WELD_TOO_FAR {
            report(i, other, verdict);
        }
    }
}

fn search(i: u32) {
    let own: rigcoat_detail_weld_point = points[i];
    if find_cell(rigcoat_detail_weld_cell(own, 0, rule)).count > RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS {
        report(i, i, RIGCOAT_DETAIL_WELD_CROWDED);
        return;
    }
    let low: vec4i = rigcoat_detail_weld_cell(own, -rule.max_distance, rule);
    let high: vec4i = rigcoat_detail_weld_cell(own, rule.max_distance, rule);
    for (var z: i32 = low.z; z <= high.z; z++) {
        for (var y: i32 = low.y; y <= high.y; y++) {
            for (var x: i32 = low.x; x <= high.x; x++) { search_cell(i, own, find_cell(vec4i(x, y, z, low.w))); }
        }
    }
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u, @builtin(num_workgroups) num_workgroups: vec3u) {
    rule.max_distance = constants.rule_max_distance;
    rule.max_weight_distance = constants.rule_max_weight_distance;
    rule.dominant_margin = constants.rule_dominant_margin;
    rule.layer_dot = constants.rule_layer_dot;
    rule.smooth_dot = constants.rule_smooth_dot;
    for (var i: u32 = global_invocation_id.x; i < constants.point_count; i += num_workgroups.x * workgroup_size.x) {
        search(i);
    }
}
