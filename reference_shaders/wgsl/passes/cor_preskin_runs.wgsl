// Translated from passes/cor_preskin_runs.comp. Change that, and run scripts/shaders write.
//
// Skins a whole crowd about its centres of rotation, from runs and with three-row bones. COR-29.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From preskin_runs_streams.glsl:
// What the pre-skin passes from runs share. Binding 3 belongs to the pass that includes this. SKIN-15,
// SKIN-16.

// From cor_preskin_runs_main.glsl:
// The body of both passes that skin about centres from runs, which first name their form of bone. COR-29.

// From preskin_runs_main.glsl:
// The body of every pre-skin pass from runs: batches in, skinned streams out. SKIN-15, SKIN-16.
//
// The pass that includes this first defines:
//
//     uint load_offset(uint vertex)
//     rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal)
//                                       which also skins the normal

const RIGCOAT_DETAIL_WEIGHT_TOTAL: u32 = 65535u;

// How a normal follows one transform. SKIN-3, SKIN-4.
const RIGCOAT_NORMAL_RULE_BLENDED: u32 = 0u;

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

// A bone without shear. COR-15.
struct rigcoat_cor_bone {
    rotation: vec4f,
    translation: vec4f,
    scale: vec4f,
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

// The slots of a vertex that are still to be read. Its members are not public.
struct rigcoat_run_vertex {
    stored: u32,  // how many of them have a stored weight
    left: u32,  // the weight that they share
    joint_at: u32,
    joint_step: u32,
    weight_at: u32,
    weight_step: u32,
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

// A batch is so many pairs of words: two of its own, one for each 32 vertices, and two for each run.
const BATCH_GROUPS: u32 = 16u;
const BATCH_PAIRS: u32 = 2u + BATCH_GROUPS + 2u * 15u;

// What a vertex's transform depends on.
struct rest_vertex {
    number: u32,  // in its batch
    slots: vec4u,  // the first four, each an integer weight above a joint
    wide: bool,  // it has weight past those, so only all_slots will do
    position: vec3f,
    offset: u32,
}

// What a vertex asks of memory, all before any of it is used. On an H100 the linear pass takes 6% longer
// if fetching and unpacking are one step.
struct fetched_vertex {
    run: vec4u,
    words: vec3u,  // those that hold its first three weights
    position: vec3f,
    normal: vec3f,
    offset: u32,
}

@group(0) @binding(0) var<storage, read> batches: array<vec2u>;
@group(0) @binding(1) var<storage, read> run_words: array<u32>;
@group(0) @binding(2) var<storage, read> rest_words: array<u32>;
@group(0) @binding(3) var<storage, read> bones: array<rigcoat_cor_bone>;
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

// The rotation r after a diagonal stretch, then a translation.
fn rigcoat_detail_scaled(r_in: rigcoat_matrix_rows, scale: vec3f, translation: vec3f) -> rigcoat_matrix_rows {
    var r = r_in;
    r.x = vec4f(r.x.xyz * scale, translation.x);
    r.y = vec4f(r.y.xyz * scale, translation.y);
    r.z = vec4f(r.z.xyz * scale, translation.z);
    return r;
}

// The skinning matrix that a bone stands for, for code that needs one.
fn rigcoat_cor_bone_matrix(bone: rigcoat_cor_bone) -> rigcoat_matrix_rows {
    return rigcoat_detail_scaled(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.scale.xyz,
                                 bone.translation.xyz);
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

fn rigcoat_cor_add(sum_in: rigcoat_cor_sum, weight: f32, centre: vec3f, bone: rigcoat_cor_bone) -> rigcoat_cor_sum {
    var sum = sum_in;
    sum.stretch.x.x += weight * bone.scale.x;
    sum.stretch.y.y += weight * bone.scale.y;
    sum.stretch.z.z += weight * bone.scale.z;
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, bone.scale.xyz, bone.scale.xyz * centre,
                                   bone.translation.xyz);
}

// The sum of the leading slot alone.
fn rigcoat_cor_start(weight: f32, centre: vec3f, bone: rigcoat_cor_bone) -> rigcoat_cor_sum {
    return rigcoat_cor_add(rigcoat_detail_empty_sum(bone.rotation, bone.scale.z), weight, centre, bone);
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

// The transform of a vertex that does not stay linear. COR-22.
fn rigcoat_cor_finish(sum: rigcoat_cor_sum, centre: vec3f) -> rigcoat_matrix_rows {
    let scale = vec3f(sum.stretch.x.x, sum.stretch.y.y, sum.stretch.z.z);
    let a: rigcoat_matrix_rows = rigcoat_detail_scaled(rigcoat_detail_blended_rotation(sum), scale, sum.moved);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

fn rigcoat_detail_run_value(at: u32) -> u32 {
    return (rigcoat_load_run_word(at >> 1) >> (16u * (at & 1u))) & 0xFFFFu;
}

// Vertex i of a run of `count`, whose joints and weights start at these values. WEIGHTS-21.
fn rigcoat_detail_run_vertex(shape: u32, count: u32, joints: u32, weights: u32, i: u32) -> rigcoat_run_vertex {
    let loose: bool = (shape & 16u) != 0u;
    var v: rigcoat_run_vertex;
    v.stored = shape & 15u;
    v.left = RIGCOAT_DETAIL_WEIGHT_TOTAL;
    v.joint_at = joints + select(0u, i, loose);
    v.joint_step = select(1u, count, loose);
    v.weight_at = weights + i;
    v.weight_step = count;
    return v;
}

// The next slot, as its integer weight above its joint. Past the last, that joint comes again without weight.
// WEIGHTS-23.
fn rigcoat_detail_take_slot(v: ptr<function, rigcoat_run_vertex>) -> u32 {
    let last: bool = (*v).stored == 0u;
    let joint: u32 = rigcoat_detail_run_value((*v).joint_at);
    let stored: u32 = rigcoat_detail_run_value(select((*v).weight_at, (*v).joint_at, last));
    let q: u32 = select(min(stored, (*v).left), (*v).left, last);
    (*v).left -= q;
    (*v).stored -= select(1u, 0u, last);
    (*v).joint_at += select((*v).joint_step, 0u, last);
    (*v).weight_at += (*v).weight_step;
    return (q << 16) | joint;
}

// WEIGHTS-3.
fn rigcoat_detail_slot_weight(slot: u32) -> f32 {
    return f32(slot >> 16) * bitcast<f32>(0x37800080u);
}

// Gives the next palette index that has weight, and that weight, or false if there are no more.
fn rigcoat_next_influence(v: ptr<function, rigcoat_run_vertex>, joint: ptr<function, u32>,
                          weight: ptr<function, f32>) -> bool {
    var slot: u32 = 0u;
    while slot <= 0xFFFFu && (*v).left != 0u { slot = rigcoat_detail_take_slot(v); }
    *joint = slot & 0xFFFFu;
    *weight = rigcoat_detail_slot_weight(slot);
    return slot > 0xFFFFu;
}

// The later slot if it is heavier, else the earlier.
fn rigcoat_detail_heavier_slot(earlier: u32, later: u32) -> u32 {
    return select(earlier, later, later > (earlier | 0xFFFFu));
}

// The palette index of the heaviest slot, or of the first among equals: the leader of COR-28.
fn rigcoat_heaviest_joint(v_in: rigcoat_run_vertex) -> u32 {
    var v = v_in;
    var heaviest: u32 = 0u;
    while v.left != 0u { heaviest = rigcoat_detail_heavier_slot(heaviest, rigcoat_detail_take_slot(&v)); }
    return heaviest & 0xFFFFu;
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

// The workgroup's batch, which one trip to memory fetches whole.
var<workgroup> batch: array<vec2u, BATCH_PAIRS>;

fn rigcoat_load_run_word(index: u32) -> u32 {
    return run_words[index];
}

// The batch's entry for the run of its vertex i.
fn run_of(i: u32) -> vec4u {
    let group: vec2u = batch[2u + (i >> 5)];
    let at: u32 = 2u + BATCH_GROUPS + 2u * (group.y + countOneBits(group.x << (~i & 31u)));
    return vec4u(batch[at], batch[at + 1u]);
}

// For a run that is loose or has over four slots.
fn all_slots(run: vec4u, i: u32) -> rigcoat_run_vertex {
    return rigcoat_detail_run_vertex(run.y, run.y >> 5, run.z, run.x, i);
}

fn fetch_weights(f: ptr<function, fetched_vertex>, i: u32) {
    let at: u32 = (*f).run.x + i;
    let count: u32 = (*f).run.y >> 5;
    let stored: u32 = (*f).run.y & 15u;
    (*f).words = vec3u(0xFFFFFFFFu);
    if stored > 0u { (*f).words.x = run_words[at >> 1]; }
    if stored > 1u { (*f).words.y = run_words[(at + count) >> 1]; }
    if stored > 2u { (*f).words.z = run_words[(at + 2u * count) >> 1]; }
}

// The usual run has its joints in the batch, so its matrices need not wait for the words.
fn unpack(f: fetched_vertex, i: u32) -> rest_vertex {
    var v: rest_vertex;
    v.number = i;
    v.position = f.position;
    v.offset = f.offset;
    v.wide = false;
    let even: u32 = ((f.run.x + i) << 4) & 16u;
    let odd: u32 = even ^ ((f.run.y >> 1) & 16u);
    var q: vec3u = (f.words >> vec3u(even, odd, even)) & vec3u(0xFFFFu);
    var left: u32 = RIGCOAT_DETAIL_WEIGHT_TOTAL - q.x;
    q.y = min(q.y, left);
    left -= q.y;
    q.z = min(q.z, left);
    left -= q.z;

    var joints = vec4u(f.run.z & 0xFFFFu, f.run.z >> 16, f.run.w & 0xFFFFu, f.run.w >> 16);
    if (f.run.y & 28u) != 0u {
        let s: rigcoat_run_vertex = all_slots(f.run, i);
        joints.x = rigcoat_detail_run_value(s.joint_at);
        joints.y = rigcoat_detail_run_value(s.joint_at + min(s.stored, 1u) * s.joint_step);
        joints.z = rigcoat_detail_run_value(s.joint_at + min(s.stored, 2u) * s.joint_step);
        joints.w = rigcoat_detail_run_value(s.joint_at + min(s.stored, 3u) * s.joint_step);
        if s.stored > 3u { v.wide = rigcoat_detail_run_value(s.weight_at + 3u * s.weight_step) < left; }
    }
    v.slots = (vec4u(q, left) << vec4u(16u)) | joints;
    return v;
}

fn load_offset(vertex: u32) -> u32 {
    return rest_words[rest_word(constants.offset_byte, constants.offset_stride, vertex)];
}

fn add_slot(sum_in: rigcoat_cor_sum, slot: u32, centre: vec3f, first_joint: u32) -> rigcoat_cor_sum {
    var sum = sum_in;
    if slot > 0xFFFFu {
        sum = rigcoat_cor_add(sum, rigcoat_detail_slot_weight(slot), centre, bones[first_joint + (slot & 0xFFFFu)]);
    }
    return sum;
}

// This fetches the bones again, in a loop that cannot be unrolled, which spares every other vertex's
// registers.
fn blend_matrices(v_in: rest_vertex, first_joint: u32) -> rigcoat_matrix_rows {
    var v = v_in;
    var m: rigcoat_matrix_rows = rigcoat_zero_rows();
    var slots: rigcoat_run_vertex = all_slots(run_of(v.number), v.number);
    for (var left: u32 = RIGCOAT_DETAIL_WEIGHT_TOTAL; left != 0u; v.slots = v.slots.yzww) {
        var slot: u32 = v.slots.x;
        if v.wide { slot = rigcoat_detail_take_slot(&slots); }
        m = rigcoat_add_rows(m, rigcoat_detail_slot_weight(slot),
                             rigcoat_cor_bone_matrix(bones[first_joint + (slot & 0xFFFFu)]));
        left -= slot >> 16;
    }
    return m;
}

fn transform(v: rest_vertex, first_joint: u32, rule: u32, normal: ptr<function, vec3f>) -> rigcoat_matrix_rows {
    let centre: vec3f = v.position + rigcoat_decode_cor_offset(v.offset);
    var sum: rigcoat_cor_sum;
    if v.wide {
        var slots: rigcoat_run_vertex = all_slots(run_of(v.number), v.number);
        let leader: u32 = first_joint + rigcoat_heaviest_joint(slots);
        sum = rigcoat_cor_start(0.0, centre, bones[leader]);
        var joint: u32;
        var weight: f32;
        while rigcoat_next_influence(&slots, &joint, &weight) {
            sum = rigcoat_cor_add(sum, weight, centre, bones[first_joint + joint]);
        }
    } else {
        // The leader, and then the other three in their order.
        let leader: u32 = rigcoat_detail_heavier_slot(rigcoat_detail_heavier_slot(v.slots.x, v.slots.y),
                                                      rigcoat_detail_heavier_slot(v.slots.z, v.slots.w));
        sum = rigcoat_cor_start(rigcoat_detail_slot_weight(leader), centre, bones[first_joint + (leader & 0xFFFFu)]);
        let a: bool = v.slots.x == leader;
        let b: bool = a || v.slots.y == leader;
        let c: bool = b || v.slots.z == leader;
        sum = add_slot(sum, select(v.slots.x, v.slots.y, a), centre, first_joint);
        sum = add_slot(sum, select(v.slots.y, v.slots.z, b), centre, first_joint);
        sum = add_slot(sum, select(v.slots.z, v.slots.w, c), centre, first_joint);
    }
    var m: rigcoat_matrix_rows = rigcoat_cor_finish(sum, centre);
    if rigcoat_cor_stays_linear(sum) { m = blend_matrices(v, first_joint); }
    *normal = rigcoat_skin_normal(m, *normal, rule);
    return m;
}

fn fetch_rest(f: ptr<function, fetched_vertex>, from_: u32, wanted: u32) {
    (*f).normal = vec3f(0.0);
    (*f).position = rest_vec3(rest_word(constants.position_byte, constants.position_stride, from_));
    if (wanted & RIGCOAT_PRESKIN_NORMALS) != 0u {
        (*f).normal = rest_vec3(rest_word(constants.normal_byte, constants.normal_stride, from_));
    }
    (*f).offset = load_offset(from_);
}

// Skins a batch from its vertex `first`. `places` are its first input, first output, end and first joint.
fn skin(places: vec4u, first: u32, wanted: u32, rule: u32) {
    var i: u32 = first + local_invocation_id.x;
    if i >= places.z { return; }
    var f: fetched_vertex;
    for (; i < places.z; i += workgroup_size.x) {
        let from_: u32 = places.x + i;
        fetch_rest(&f, from_, wanted);
        f.run = run_of(i);
        fetch_weights(&f, i);
        var normal: vec3f = f.normal;
        let v: rest_vertex = unpack(f, i);

        let to: u32 = places.y + i;
        var m: rigcoat_matrix_rows = transform(v, constants.palettes_start + places.w, rule, &normal);
        let position: vec3f = rigcoat_skin_position(m, v.position);
        positions[to].x = position.x;
        positions[to].y = position.y;
        positions[to].z = position.z;
        if (wanted & RIGCOAT_PRESKIN_NORMALS) != 0u {
            normals[to].x = normal.x;
            normals[to].y = normal.y;
            normals[to].z = normal.z;
        }
        if (wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u { tangents[to] = rigcoat_skin_tangent(m, rest_tangent(from_)); }
        if (wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u {
            m = transform(v, constants.previous_palettes_start + places.w, RIGCOAT_NORMAL_RULE_BLENDED, &normal);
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
    // With more to write than normals, a workgroup takes half a batch.
    let halves: u32 = select(0u, 1u, constants.streams > RIGCOAT_PRESKIN_NORMALS);
    for (var item: u32 = workgroup_id.x; item < (constants.batch_count << halves); item += num_workgroups.x) {
        let b: u32 = item >> halves;
        workgroupBarrier();
        let own: u32 = local_invocation_id_in.x;
        if own < BATCH_PAIRS { batch[own] = batches[BATCH_PAIRS * b + own]; }
        workgroupBarrier();
        var places = vec4u(batch[0], batch[1]);

        // The usual cases get loops of their own, without branches.
        if constants.streams == RIGCOAT_PRESKIN_NORMALS && constants.normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT);
        } else if constants.streams == RIGCOAT_PRESKIN_NORMALS && constants.normal_rule == RIGCOAT_NORMAL_RULE_BLENDED {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED);
        } else {
            let first: u32 = (item & ((1u << halves) - 1u)) * (512u >> halves);
            places.z = min(places.z, first + (512u >> halves));
            skin(places, first, constants.streams, constants.normal_rule);
        }
    }
}
