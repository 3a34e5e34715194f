// Translated from passes/preskin_records.comp. Change that, and run scripts/shaders write.
//
// Linear skinning for a whole crowd, from records. SKIN-9, SKIN-10.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From preskin_palettes.glsl:
// Linear blending from the palettes at binding 3. SKIN-1.

// From preskin_records_main.glsl:
// The body of every pre-skin pass from records: batches in, skinned streams out. SKIN-9, SKIN-10.
//
// The pass that includes this first defines:
//
//     uvec4 load_weights(uint vertex)     whatever a vertex's transform depends on, besides its position
//     rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal)
//                                         which also skins the normal

const RIGCOAT_DETAIL_WEIGHT_TOTAL: u32 = 65535u;

// How a normal follows one transform. SKIN-3, SKIN-4.
const RIGCOAT_NORMAL_RULE_BLENDED: u32 = 0u;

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

// The streams to write besides positions.
const RIGCOAT_PRESKIN_NORMALS: u32 = 1u;
const RIGCOAT_PRESKIN_TANGENTS: u32 = 2u;
const RIGCOAT_PRESKIN_PREVIOUS_POSITIONS: u32 = 4u;

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
const RIGCOAT_NORMAL_RULE_PER_JOINT: u32 = 2u;

struct rest_vertex {
    weights: vec4u,
    position: vec3f,
    normal: vec3f,
}

@group(0) @binding(0) var<storage, read> batches: array<skin_batch>;
@group(0) @binding(1) var<storage, read> weight_words: array<u32>;
@group(0) @binding(2) var<storage, read> rest_words: array<u32>;
@group(0) @binding(3) var<storage, read> palettes: array<rigcoat_matrix_rows>;
@group(0) @binding(4) var<storage, read_write> positions: array<packed_vec3>;
@group(0) @binding(5) var<storage, read_write> normals: array<packed_vec3>;
@group(0) @binding(6) var<storage, read_write> tangents: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> previous_positions: array<packed_vec3>;

struct Constants {
    batch_count: u32,
    streams: u32,
    normal_rule: u32,
    palettes_start: u32,
    previous_palettes_start: u32,
    position_byte: u32,
    position_stride: u32,
    normal_byte: u32,
    normal_stride: u32,
    tangent_byte: u32,
    tangent_stride: u32,
    offset_byte: u32,
    offset_stride: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(128, 1, 1);
var<private> local_invocation_id: vec3u;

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

// One joint's term of SKIN-11.
fn rigcoat_detail_joint_normal(weight: f32, normal: vec3f, m: rigcoat_matrix_rows) -> vec3f {
    let volume: f32 = dot(m.x.xyz, cross(m.y.xyz, m.z.xyz));
    let squared: f32 = dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz);
    // The floors, 2^-100 and 2^-52, keep log2 and inversesqrt from zero. The second also keeps the size from
    // 2^-30 up.
    let scale: f32 = min(exp2(log2(max(abs(volume), bitcast<f32>(0x0D800000u))) * (-1.0 / 3.0)),
                         16.0 * inverseSqrt(max(squared, bitcast<f32>(0x25800000u))));
    return rigcoat_detail_cofactors(m, normal) * select(weight * scale, -weight * scale, volume < 0.0);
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

// SKIN-5.
fn rigcoat_skin_tangent(m: rigcoat_matrix_rows, tangent: vec4f) -> vec4f {
    return vec4f(rigcoat_detail_unit(rigcoat_detail_turn(m, tangent.xyz)), tangent.w * rigcoat_detail_handedness(m));
}

fn load_record(vertex: u32) -> vec3u {
    let word: u32 = rigcoat_weights_first_word(vertex);
    let words = vec3u(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
fn weighted_joints(record: vec3u, first_joint: u32) -> vec4u {
    var j: vec4u = rigcoat_weight_joints(record);
    if (record.y & 0xFFFFu) == 0u { j = rigcoat_skin_joints(record); }
    return j + first_joint;
}

fn rest_word(first_byte: u32, stride: u32, vertex: u32) -> u32 {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

fn rest_vec3(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

fn rest_tangent(vertex: u32) -> vec4f {
    let at: u32 = rest_word(constants.tangent_byte, constants.tangent_stride, vertex);
    return vec4f(rest_vec3(at), bitcast<f32>(rest_words[at + 3u]));
}

fn add_joint(sum: ptr<function, rigcoat_matrix_rows>, turned: ptr<function, vec3f>, weight: f32, m: rigcoat_matrix_rows,
             rule: u32, normal: vec3f) {
    *sum = rigcoat_add_rows(*sum, weight, m);
    if rule == RIGCOAT_NORMAL_RULE_PER_JOINT { *turned += rigcoat_detail_joint_normal(weight, normal, m); }
}

// The matrices are several times the traffic of the vertex itself, so slots without weight are not fetched.
fn blend_joints(w: vec4f, j: vec4u, rule: u32, normal: ptr<function, vec3f>) -> rigcoat_matrix_rows {
    var m: rigcoat_matrix_rows = palettes[j.x];
    var turned: vec3f = *normal;
    if rule == RIGCOAT_NORMAL_RULE_PER_JOINT { turned = rigcoat_detail_joint_normal(w.x, *normal, m); }
    m = rigcoat_scale_rows(w.x, m);
    if w.y != 0.0 { add_joint(&m, &turned, w.y, palettes[j.y], rule, *normal); }
    if w.z != 0.0 { add_joint(&m, &turned, w.z, palettes[j.z], rule, *normal); }
    if w.w != 0.0 { add_joint(&m, &turned, w.w, palettes[j.w], rule, *normal); }
    *normal = select(rigcoat_skin_normal(m, *normal, rule), rigcoat_detail_unit(turned),
                     rule == RIGCOAT_NORMAL_RULE_PER_JOINT);
    return m;
}

fn load_weights(vertex: u32) -> vec4u {
    return vec4u(load_record(vertex), 0u);
}

fn transform(weights: vec4u, first_joint: u32, rest: vec3f, rule: u32, normal: ptr<function, vec3f>) ->
    rigcoat_matrix_rows {
    return blend_joints(rigcoat_decode_weights(weights.xyz), weighted_joints(weights.xyz, first_joint), rule, normal);
}

fn load_rest(from_: u32, wanted: u32) -> rest_vertex {
    var v: rest_vertex;
    v.weights = load_weights(from_);
    v.position = rest_vec3(rest_word(constants.position_byte, constants.position_stride, from_));
    v.normal = vec3f(0.0, 0.0, 0.0);
    if (wanted & RIGCOAT_PRESKIN_NORMALS) != 0u {
        v.normal = rest_vec3(rest_word(constants.normal_byte, constants.normal_stride, from_));
    }
    return v;
}

// With `ahead`, the next vertex is on its way from memory while this one is skinned. On an H100 that pays for
// positions and normals, and costs 5% with more streams.
fn skin(batch: skin_batch, wanted: u32, rule: u32, ahead: bool) {
    var i: u32 = local_invocation_id.x;
    if i >= batch.vertex_count { return; }
    var next: rest_vertex;
    if ahead { next = load_rest(batch.first_input + i, wanted); }
    for (; i < batch.vertex_count; i += workgroup_size.x) {
        if !ahead { next = load_rest(batch.first_input + i, wanted); }
        var v: rest_vertex = next;
        if ahead && i + workgroup_size.x < batch.vertex_count {
            next = load_rest(batch.first_input + i + workgroup_size.x, wanted);
        }

        // Asked for now, so that it arrives with the rest.
        var tangent = vec4f(0.0);
        if (wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u { tangent = rest_tangent(batch.first_input + i); }
        let to: u32 = batch.first_output + i;
        var normal_copy = v.normal;
        var m: rigcoat_matrix_rows =
            transform(v.weights, constants.palettes_start + batch.first_joint, v.position, rule, &normal_copy);
        v.normal = normal_copy;
        let position: vec3f = rigcoat_skin_position(m, v.position);
        positions[to].x = position.x;
        positions[to].y = position.y;
        positions[to].z = position.z;
        if (wanted & RIGCOAT_PRESKIN_NORMALS) != 0u {
            normals[to].x = v.normal.x;
            normals[to].y = v.normal.y;
            normals[to].z = v.normal.z;
        }
        if (wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u { tangents[to] = rigcoat_skin_tangent(m, tangent); }
        if (wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u {
            var normal_copy2 = v.normal;
            m = transform(v.weights, constants.previous_palettes_start + batch.first_joint, v.position,
                          RIGCOAT_NORMAL_RULE_BLENDED, &normal_copy2);
            v.normal = normal_copy2;
            let previous: vec3f = rigcoat_skin_position(m, v.position);
            previous_positions[to].x = previous.x;
            previous_positions[to].y = previous.y;
            previous_positions[to].z = previous.z;
        }
    }
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_id) local_invocation_id_in: vec3u,
        @builtin(num_workgroups) num_workgroups: vec3u) {
    local_invocation_id = local_invocation_id_in;
    for (var b: u32 = workgroup_id.x; b < constants.batch_count; b += num_workgroups.x) {
        // The usual cases get loops of their own, without branches.
        if constants.streams == RIGCOAT_PRESKIN_NORMALS && constants.normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT, true);
        } else if constants.streams == RIGCOAT_PRESKIN_NORMALS && constants.normal_rule == RIGCOAT_NORMAL_RULE_BLENDED {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED, true);
        } else {
            skin(batches[b], constants.streams, constants.normal_rule, false);
        }
    }
}
