// Translated from passes/cor_preskin_records_sheared.comp. Change that, and run scripts/shaders write.
//
// Skins a whole crowd about its centres of rotation, from records and with sheared bones. COR-27.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From cor_preskin_records_main.glsl:
// The body of both passes that skin about centres from records, which first name their form of bone. COR-27.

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

// Any bone: the stretch's rows each end in the translation. COR-16.
struct rigcoat_cor_sheared_bone {
    rotation: vec4f,
    stretch: rigcoat_matrix_rows,
}

// A vertex's bones, added up one at a time. Its members are not public. COR-21, COR-22.
struct rigcoat_cor_sum {
    leader: vec4f,  // the first bone's quaternion
    side: f32,  // the sign of the first bone's p22
    least: f32,  // above 0 while the bones are all ordinary or all mirrored
    rotation: vec4f,
    moved: vec3f,  // the centre under linear skinning
    stretch: rigcoat_matrix_rows,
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
@group(0) @binding(3) var<storage, read> bones: array<rigcoat_cor_sheared_bone>;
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

// Where a sum of any number of influences starts.
fn rigcoat_zero_rows() -> rigcoat_matrix_rows {
    var m: rigcoat_matrix_rows;
    m.x = vec4f(0.0);
    m.y = vec4f(0.0);
    m.z = vec4f(0.0);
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

// The offset in a word, as an R32_UINT attribute or a storage buffer gives it. COR-2.
fn rigcoat_decode_cor_offset(offset: u32) -> vec3f {
    // The table less 65536, two entries a word; selecting keeps it in registers.
    let low: u32 = select(0x172C0000u, 0x4BFE3070u, (offset & 0x02000000u) != 0u);
    let high: u32 = select(0x8ACE6A0Au, 0xD582AE8Au, (offset & 0x02000000u) != 0u);
    let pair: u32 = select(low, high, (offset & 0x04000000u) != 0u);
    let mantissa: u32 = select(pair & 0xFFFFu, pair >> 16, (offset & 0x01000000u) != 0u);
    let unit = bitcast<f32>((((offset >> 27) + 102u) << 23) | (mantissa << 7));
    return vec3f(vec3i(vec3u(offset << 24, offset << 16, offset << 8)) >> vec3u(24u)) * unit;
}

fn rigcoat_detail_rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The rotation of q, where `two` is 2 divided by its squared length.
fn rigcoat_detail_rotation_rows(q: vec4f, two: f32) -> rigcoat_matrix_rows {
    let a: vec3f = q.xyz * two;
    var r: rigcoat_matrix_rows;
    r.x = vec4f(1.0 - a.y * q.y - a.z * q.z, a.x * q.y - a.z * q.w, a.x * q.z + a.y * q.w, 0.0);
    r.y = vec4f(a.x * q.y + a.z * q.w, 1.0 - a.x * q.x - a.z * q.z, a.y * q.z - a.x * q.w, 0.0);
    r.z = vec4f(a.x * q.z - a.y * q.w, a.y * q.z + a.x * q.w, 1.0 - a.x * q.x - a.y * q.y, 0.0);
    return r;
}

// The rotation r after the stretch p, then p's translation.
fn rigcoat_detail_stretched(r_in: rigcoat_matrix_rows, p: rigcoat_matrix_rows) -> rigcoat_matrix_rows {
    var r = r_in;
    r.x = vec4f(r.x.x * p.x.xyz + r.x.y * p.y.xyz + r.x.z * p.z.xyz, p.x.w);
    r.y = vec4f(r.y.x * p.x.xyz + r.y.y * p.y.xyz + r.y.z * p.z.xyz, p.y.w);
    r.z = vec4f(r.z.x * p.x.xyz + r.z.y * p.y.xyz + r.z.z * p.z.xyz, p.z.w);
    return r;
}

fn rigcoat_cor_sheared_bone_matrix(bone: rigcoat_cor_sheared_bone) -> rigcoat_matrix_rows {
    return rigcoat_detail_stretched(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.stretch);
}

fn rigcoat_detail_empty_sum(leader: vec4f, p22: f32) -> rigcoat_cor_sum {
    var sum: rigcoat_cor_sum;
    sum.leader = leader;
    sum.side = sign(p22);
    sum.least = 1.0;
    sum.rotation = vec4f(0.0);
    sum.moved = vec3f(0.0);
    sum.stretch.x = vec4f(0.0);
    sum.stretch.y = vec4f(0.0);
    sum.stretch.z = vec4f(0.0);
    return sum;
}

// What both forms add: the bone's kind, its rotation q, and where it takes the centre once that is stretched.
fn rigcoat_detail_add_turn(sum_in: rigcoat_cor_sum, weight: f32, q: vec4f, diagonal: vec3f, stretched: vec3f,
                           translation: vec3f) -> rigcoat_cor_sum {
    var sum = sum_in;
    sum.least = min(min(sum.least, diagonal.x), min(diagonal.y, diagonal.z * sum.side));
    sum.rotation += select(weight, -weight, dot(sum.leader, q) < 0.0) * q;
    sum.moved += weight * (rigcoat_detail_rotate(q, stretched) + translation);
    return sum;
}

fn rigcoat_cor_sheared_add(sum_in: rigcoat_cor_sum, weight: f32, centre: vec3f, bone: rigcoat_cor_sheared_bone) ->
    rigcoat_cor_sum {
    var sum = sum_in;
    let p: rigcoat_matrix_rows = bone.stretch;
    sum.stretch = rigcoat_add_rows(sum.stretch, weight, p);
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, vec3f(p.x.x, p.y.y, p.z.z),
                                   rigcoat_detail_turn(p, centre), vec3f(p.x.w, p.y.w, p.z.w));
}

fn rigcoat_cor_sheared_start(weight: f32, centre: vec3f, bone: rigcoat_cor_sheared_bone) -> rigcoat_cor_sum {
    return rigcoat_cor_sheared_add(rigcoat_detail_empty_sum(bone.rotation, bone.stretch.z.z), weight, centre, bone);
}

// Whether the vertex must instead blend its bones' matrices, as linear skinning does. COR-24.
fn rigcoat_cor_stays_linear(sum: rigcoat_cor_sum) -> bool {
    return !(sum.least > 0.0);
}

// Moves m so that it takes `from` to `to`.
fn rigcoat_detail_pinned(m_in: rigcoat_matrix_rows, from_: vec3f, to: vec3f) -> rigcoat_matrix_rows {
    var m = m_in;
    m.x.w = to.x - dot(m.x.xyz, from_);
    m.y.w = to.y - dot(m.y.xyz, from_);
    m.z.w = to.z - dot(m.z.xyz, from_);
    return m;
}

fn rigcoat_detail_blended_rotation(sum: rigcoat_cor_sum) -> rigcoat_matrix_rows {
    return rigcoat_detail_rotation_rows(sum.rotation, 2.0 / dot(sum.rotation, sum.rotation));
}

fn rigcoat_cor_sheared_finish(sum: rigcoat_cor_sum, centre: vec3f) -> rigcoat_matrix_rows {
    let a: rigcoat_matrix_rows = rigcoat_detail_stretched(rigcoat_detail_blended_rotation(sum), sum.stretch);
    return rigcoat_detail_pinned(a, centre, sum.moved);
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

fn load_weights(vertex: u32) -> vec4u {
    return vec4u(load_record(vertex), rest_words[rest_word(constants.offset_byte, constants.offset_stride, vertex)]);
}

fn transform(weights: vec4u, first_joint: u32, rest: vec3f, rule: u32, normal: ptr<function, vec3f>) ->
    rigcoat_matrix_rows {
    var w: vec4f = rigcoat_decode_weights(weights.xyz);
    let centre: vec3f = rest + rigcoat_decode_cor_offset(weights.w);
    var j: vec4u = weighted_joints(weights.xyz, first_joint);
    var sum: rigcoat_cor_sum = rigcoat_cor_sheared_start(w.x, centre, bones[j.x]);
    if w.y != 0.0 { sum = rigcoat_cor_sheared_add(sum, w.y, centre, bones[j.y]); }
    if w.z != 0.0 { sum = rigcoat_cor_sheared_add(sum, w.z, centre, bones[j.z]); }
    if w.w != 0.0 { sum = rigcoat_cor_sheared_add(sum, w.w, centre, bones[j.w]); }
    var m: rigcoat_matrix_rows = rigcoat_cor_sheared_finish(sum, centre);
    if rigcoat_cor_stays_linear(sum) {
        // This fetches its bones again, in a loop that cannot be unrolled: keeping them would take so many
        // registers that every vertex slowed down.
        m = rigcoat_zero_rows();
        while w.x + w.y + w.z + w.w > 0.0 {
            if w.x != 0.0 { m = rigcoat_add_rows(m, w.x, rigcoat_cor_sheared_bone_matrix(bones[j.x])); }
            w = vec4f(w.yzw, 0.0);
            j = j.yzww;
        }
    }
    *normal = rigcoat_skin_normal(m, *normal, rule);
    return m;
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
