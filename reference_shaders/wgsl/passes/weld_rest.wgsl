// Translated from passes/weld_rest.comp. Change that, and run scripts/shaders write.
//
// Skins a crowd to its rest pose, onto the weld's grid: one workgroup a batch. WELD-2.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

const RIGCOAT_DETAIL_WEIGHT_TOTAL: u32 = 65535u;

// A rest vertex as stored, in 20 bytes. WELD-1.
struct rigcoat_detail_weld_vertex {
    x: i32,
    y: i32,
    z: i32,
    normal_xy: u32,
    normal_z: u32,
}

// How a normal follows one transform. SKIN-3, SKIN-4.
const RIGCOAT_NORMAL_RULE_BLENDED: u32 = 0u;
const RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE: u32 = 1u;

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

struct skin_batch {
    first_input: u32,
    first_output: u32,
    vertex_count: u32,
    first_joint: u32,
}

// A vec3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    x: f32,
    y: f32,
    z: f32,
}

@group(0) @binding(0) var<storage, read> batches: array<skin_batch>;
@group(0) @binding(1) var<storage, read> weight_words: array<u32>;
@group(0) @binding(2) var<storage, read> rest_positions: array<packed_vec3>;
@group(0) @binding(3) var<storage, read> rest_normals: array<packed_vec3>;
@group(0) @binding(4) var<storage, read> palettes: array<rigcoat_matrix_rows>;
@group(0) @binding(5) var<storage, read_write> grid_vertices: array<rigcoat_detail_weld_vertex>;

struct Constants {
    batch_count: u32,
    has_normals: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(128, 1, 1);

// The first of the three words of a packed stream that hold a vertex's record. WEIGHTS-14.
fn rigcoat_weights_first_word(vertex: u32) -> u32 {
    return 2u * vertex + (vertex >> 1);
}

// The record in those three words. An odd vertex starts in the middle of the first.
fn rigcoat_weights_from_words(words: vec3u, vertex: u32) -> vec3u {
    let shifted: vec3u = (words >> vec3u(16u)) | (vec3u(words.y, words.z, 0u) << vec3u(16u));
    return select(words, shifted, (vertex & 1u) != 0u);
}

// The four palette indices.
fn rigcoat_weight_joints(record: vec3u) -> vec4u {
    return vec4u(record.x, record.x >> 8, record.x >> 16, record.x >> 24) & vec4u(0xFFu);
}

// The four integer weights, which sum to 65535 for every bit pattern. WEIGHTS-2.
fn rigcoat_integer_weights(record: vec3u) -> vec4u {
    let q0: u32 = record.y & 0xFFFFu;
    let q1: u32 = min(record.y >> 16, RIGCOAT_DETAIL_WEIGHT_TOTAL - q0);
    let left: u32 = RIGCOAT_DETAIL_WEIGHT_TOTAL - q0 - q1;
    let q2: u32 = min(record.z & 0xFFFFu, left);
    return vec4u(q0, q1, q2, left - q2);
}

// The four weights as floats. unpackUnorm2x16 differs from this on some codes. WEIGHTS-3.
fn rigcoat_decode_weights(record: vec3u) -> vec4f {
    return vec4f(rigcoat_integer_weights(record)) * bitcast<f32>(0x37800080u);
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

// The palette indices to fetch. A slot without weight takes a weighted slot's joint, so that any record is
// safe and an unrelated NaN cannot leak in. For an encoder's records this equals rigcoat_weight_joints.
// SKIN-1.
fn rigcoat_skin_joints(record: vec3u) -> vec4u {
    let q: vec4u = rigcoat_integer_weights(record);
    let j: vec4u = rigcoat_weight_joints(record);
    let used: u32 = select(select(select(j.w, j.z, q.z != 0u), j.y, q.y != 0u), j.x, q.x != 0u);
    return vec4u(used, select(used, j.y, q.y != 0u), select(used, j.z, q.z != 0u), select(used, j.w, q.w != 0u));
}

fn rigcoat_scale_rows(weight: f32, m_in: rigcoat_matrix_rows) -> rigcoat_matrix_rows {
    var m = m_in;
    m.x *= weight;
    m.y *= weight;
    m.z *= weight;
    return m;
}

// sum + weight m, for a caller that skips the fetch of slots without weight.
fn rigcoat_add_rows(sum_in: rigcoat_matrix_rows, weight: f32, m: rigcoat_matrix_rows) -> rigcoat_matrix_rows {
    var sum = sum_in;
    sum.x += weight * m.x;
    sum.y += weight * m.y;
    sum.z += weight * m.z;
    return sum;
}

// A vertex's transform. SKIN-1.
fn rigcoat_blend_rows(weights: vec4f, m0: rigcoat_matrix_rows, m1: rigcoat_matrix_rows, m2: rigcoat_matrix_rows,
                      m3: rigcoat_matrix_rows) -> rigcoat_matrix_rows {
    let sum: rigcoat_matrix_rows = rigcoat_add_rows(rigcoat_scale_rows(weights.x, m0), weights.y, m1);
    return rigcoat_add_rows(rigcoat_add_rows(sum, weights.z, m2), weights.w, m3);
}

// SKIN-2.
fn rigcoat_skin_position(m: rigcoat_matrix_rows, position: vec3f) -> vec3f {
    let p = vec4f(position, 1.0);
    return vec3f(dot(m.x, p), dot(m.y, p), dot(m.z, p));
}

// The vector at unit length, or zero if its squared length is below 2^-120. One that is below 2^-88 is
// scaled up first, since its squares may be flushed to zero. SKIN-6.
fn rigcoat_detail_unit(v_in: vec3f) -> vec3f {
    var v = v_in;
    let faint = bitcast<f32>(0x13800000u);
    var squared: f32 = dot(v, v);
    var scale: f32 = inverseSqrt(squared);
    if squared < faint {
        v *= 65536.0;
        squared = dot(v, v);
        scale = select(0.0, inverseSqrt(squared), squared >= faint);
    }
    return v * scale;
}

fn rigcoat_detail_turn(m: rigcoat_matrix_rows, v: vec3f) -> vec3f {
    return vec3f(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 if the transform mirrors, else +1.
fn rigcoat_detail_handedness(m: rigcoat_matrix_rows) -> f32 {
    return select(1.0, -1.0, dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0);
}

// The cofactor matrix times n.
fn rigcoat_detail_cofactors(m: rigcoat_matrix_rows, n: vec3f) -> vec3f {
    let across: vec3f = cross(n, m.x.xyz);
    return vec3f(dot(cross(m.y.xyz, m.z.xyz), n), -dot(m.z.xyz, across), dot(m.y.xyz, across));
}

// The normal under one transform. Any rule but BLENDED takes its inverse transpose. SKIN-3, SKIN-4.
fn rigcoat_skin_normal(m: rigcoat_matrix_rows, normal_in: vec3f, rule: u32) -> vec3f {
    var normal = normal_in;
    if rule == RIGCOAT_NORMAL_RULE_BLENDED {
        normal = rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    } else {
        normal = rigcoat_detail_unit(rigcoat_detail_cofactors(m, normal)) * rigcoat_detail_handedness(m);
    }
    return normal;
}

fn load_record(vertex: u32) -> vec3u {
    let word: u32 = rigcoat_weights_first_word(vertex);
    let words = vec3u(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

fn skin(batch: skin_batch, offset: u32) {
    let from_: u32 = batch.first_input + offset;
    let record: vec3u = load_record(from_);
    let j: vec4u = rigcoat_skin_joints(record) + batch.first_joint;
    let m: rigcoat_matrix_rows =
        rigcoat_blend_rows(rigcoat_decode_weights(record), palettes[j.x], palettes[j.y], palettes[j.z], palettes[j.w]);
    let position: vec3f =
        rigcoat_skin_position(m, vec3f(rest_positions[from_].x, rest_positions[from_].y, rest_positions[from_].z));
    var normal = vec3f(0.0, 0.0, 0.0);
    if constants.has_normals != 0u {
        normal = rigcoat_skin_normal(m, vec3f(rest_normals[from_].x, rest_normals[from_].y, rest_normals[from_].z),
                                     RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE);
    }
    grid_vertices[batch.first_output + offset] = rigcoat_detail_snap_weld_vertex(position, normal);
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_id) local_invocation_id: vec3u,
        @builtin(num_workgroups) num_workgroups: vec3u) {
    for (var b: u32 = workgroup_id.x; b < constants.batch_count; b += num_workgroups.x) {
        let batch: skin_batch = batches[b];
        for (var i: u32 = local_invocation_id.x; i < batch.vertex_count; i += workgroup_size.x) { skin(batch, i); }
    }
}
