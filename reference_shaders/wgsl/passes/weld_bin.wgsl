// Translated from passes/weld_bin.comp. Change that, and run scripts/shaders write.
//
// Chains every border point of a crowd into its cell. WELD-10.

// From weld_cells.glsl:
// The hash table of cells that weld_bin fills and weld_search reads. WELD-10.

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
    owner: atomic<u32>,  // the point that claimed the entry, whose cell is the key
    count: atomic<u32>,
    head: atomic<u32>,
}

@group(0) @binding(0) var<storage, read> points: array<rigcoat_detail_weld_point>;
@group(0) @binding(1) var<storage, read_write> cells: array<weld_cell>;
@group(0) @binding(2) var<storage, read_write> links: array<u32>;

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

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u, @builtin(num_workgroups) num_workgroups: vec3u) {
    rule.max_distance = constants.rule_max_distance;
    rule.max_weight_distance = constants.rule_max_weight_distance;
    rule.dominant_margin = constants.rule_dominant_margin;
    rule.layer_dot = constants.rule_layer_dot;
    rule.smooth_dot = constants.rule_smooth_dot;
    for (var i: u32 = global_invocation_id.x; i < constants.point_count; i += num_workgroups.x * workgroup_size.x) {
        let cell: vec4i = rigcoat_detail_weld_cell(points[i], 0, rule);
        var entry: u32 = first_entry(cell);
        for (;; entry = (entry + 1u) & (constants.cell_count - 1u)) {
            var owner: u32;
            // WGSL's exchange may fail for no reason.
            loop {
                let attempt = atomicCompareExchangeWeak(&cells[entry].owner, 0u, i + 1u);
                owner = attempt.old_value;
                if attempt.exchanged || owner != 0u { break; }
            }
            if ends_probe(owner, cell) { break; }
        }
        atomicAdd(&cells[entry].count, 1u);
        links[i] = atomicExchange(&cells[entry].head, i + 1u);
    }
}
