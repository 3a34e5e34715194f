// Translated from rigcoat/weld.glsl. Change that, and run scripts/shaders write.
//
// The inside of the weld's passes. Spec: docs/spec/weld.md.
//
// Put these before it, once in each shader: weights.wgsl.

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

// What a group welds. WELD-14.
const RIGCOAT_DETAIL_WELD_GROUP_POSITIONS: u32 = 1u;
const RIGCOAT_DETAIL_WELD_GROUP_NORMALS: u32 = 2u;

// A rest vertex as stored, in 20 bytes. WELD-1.
struct rigcoat_detail_weld_vertex {
    x: i32,
    y: i32,
    z: i32,
    normal_xy: u32,
    normal_z: u32,
}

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

// Where a mesh lies in the crowd's buffers this frame. WELD-18.
struct rigcoat_detail_weld_slot {
    first_vertex: u32,
    vertex_count: u32,
    generation: u32,
    hidden: u32,
}

// fixed(x, fraction_bits), from the float's bits. NUM-3.
fn rigcoat_detail_weld_fixed(x: f32, fraction_bits: i32) -> i32 {
    let bits = bitcast<u32>(x);
    let significand: u32 = (bits & 0x7FFFFFu) | 0x800000u;
    let shift: i32 = i32((bits >> 23) & 0xFFu) - 150 + fraction_bits;
    var magnitude: u32 = 0u;
    if shift >= 8 {
        magnitude = 0x7FFFFFFFu;
    } else if shift >= 0 {
        magnitude = significand << u32(shift);
    } else if shift >= -24 {
        magnitude = (significand + (1u << u32(-shift - 1))) >> u32(-shift);
    }
    return select(i32(magnitude), -i32(magnitude), (bits >> 31) != 0u);
}

fn rigcoat_detail_weld_aim(x: f32) -> u32 {
    return u32(clamp(rigcoat_detail_weld_fixed(x, 14), -16384, 16384)) & 0xFFFFu;
}

// Puts a position in avatar space and its unit normal on the grid. WELD-1.
fn rigcoat_detail_snap_weld_vertex(position: vec3f, normal: vec3f) -> rigcoat_detail_weld_vertex {
    var v: rigcoat_detail_weld_vertex;
    v.x = rigcoat_detail_weld_fixed(position.x, 20);
    v.y = rigcoat_detail_weld_fixed(position.y, 20);
    v.z = rigcoat_detail_weld_fixed(position.z, 20);
    v.normal_xy = rigcoat_detail_weld_aim(normal.x) | (rigcoat_detail_weld_aim(normal.y) << 16);
    v.normal_z = rigcoat_detail_weld_aim(normal.z);
    return v;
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

// The normal for a sum of normals. False if they cancel, and must be left alone. WELD-17.
fn rigcoat_detail_weld_mean_normal(sum: vec3f, normal: ptr<function, vec3f>) -> bool {
    let squared: f32 = dot(sum, sum);
    *normal = sum * inverseSqrt(max(squared, 1.0 / 4096.0));
    return squared >= 1.0 / 4096.0;
}

// A tangent made perpendicular to a unit normal, or as it was if it lies along it. WELD-44.
fn rigcoat_detail_weld_tangent(tangent: vec4f, normal: vec3f) -> vec4f {
    var across: vec3f;
    if !rigcoat_detail_weld_mean_normal(tangent.xyz - normal * dot(normal, tangent.xyz), &across) { return tangent; }
    return vec4f(across, tangent.w);
}
