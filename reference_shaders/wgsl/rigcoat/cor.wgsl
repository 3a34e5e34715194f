// Translated from rigcoat/cor.glsl. Change that, and run scripts/shaders write.
//
// Centres-of-rotation skinning. Spec: docs/spec/cor.md.
//
// The result is the vertex's own affine transform, so the functions of skin.glsl finish the job:
//
//     uvec4 j = rigcoat_skin_joints(record);
//     vec3 centre = rest_position + rigcoat_decode_cor_offset(offset);
//     rigcoat_matrix_rows m = rigcoat_cor_sheared_transform(rigcoat_decode_weights(record), centre,
//                                                           bones[j.x], bones[j.y], bones[j.z], bones[j.w]);
//     vec3 position = rigcoat_skin_position(m, rest_position);
//     vec3 normal = rigcoat_skin_normal(m, rest_normal, RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE);
//
// The code in this comment is GLSL. An out or inout argument is a pointer here.
//
// Put these before it, once in each shader: weights.wgsl, skin.wgsl.

// A bone without shear. COR-15.
struct rigcoat_cor_bone {
    rotation: vec4f,
    translation: vec4f,
    scale: vec4f,
}

// Any bone: the stretch's rows each end in the translation. COR-16.
struct rigcoat_cor_sheared_bone {
    rotation: vec4f,
    stretch: rigcoat_matrix_rows,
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

// The offset in a word that holds a BGRA colour. COR-7.
fn rigcoat_cor_offset_from_bgra(colour: u32) -> u32 {
    return (colour & 0xFF00FF00u) | ((colour >> 16) & 0xFFu) | ((colour & 0xFFu) << 16);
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

// The rotation r after the stretch p, then p's translation.
fn rigcoat_detail_stretched(r_in: rigcoat_matrix_rows, p: rigcoat_matrix_rows) -> rigcoat_matrix_rows {
    var r = r_in;
    r.x = vec4f(r.x.x * p.x.xyz + r.x.y * p.y.xyz + r.x.z * p.z.xyz, p.x.w);
    r.y = vec4f(r.y.x * p.x.xyz + r.y.y * p.y.xyz + r.y.z * p.z.xyz, p.y.w);
    r.z = vec4f(r.z.x * p.x.xyz + r.z.y * p.y.xyz + r.z.z * p.z.xyz, p.z.w);
    return r;
}

// The skinning matrix that a bone stands for, for code that needs one.
fn rigcoat_cor_bone_matrix(bone: rigcoat_cor_bone) -> rigcoat_matrix_rows {
    return rigcoat_detail_scaled(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.scale.xyz,
                                 bone.translation.xyz);
}

fn rigcoat_cor_sheared_bone_matrix(bone: rigcoat_cor_sheared_bone) -> rigcoat_matrix_rows {
    return rigcoat_detail_stretched(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.stretch);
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

fn rigcoat_cor_sheared_add(sum_in: rigcoat_cor_sum, weight: f32, centre: vec3f, bone: rigcoat_cor_sheared_bone) ->
    rigcoat_cor_sum {
    var sum = sum_in;
    let p: rigcoat_matrix_rows = bone.stretch;
    sum.stretch = rigcoat_add_rows(sum.stretch, weight, p);
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, vec3f(p.x.x, p.y.y, p.z.z),
                                   rigcoat_detail_turn(p, centre), vec3f(p.x.w, p.y.w, p.z.w));
}

// The sum of the leading slot alone.
fn rigcoat_cor_start(weight: f32, centre: vec3f, bone: rigcoat_cor_bone) -> rigcoat_cor_sum {
    return rigcoat_cor_add(rigcoat_detail_empty_sum(bone.rotation, bone.scale.z), weight, centre, bone);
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

// The transform of a vertex that does not stay linear. COR-22.
fn rigcoat_cor_finish(sum: rigcoat_cor_sum, centre: vec3f) -> rigcoat_matrix_rows {
    let scale = vec3f(sum.stretch.x.x, sum.stretch.y.y, sum.stretch.z.z);
    let a: rigcoat_matrix_rows = rigcoat_detail_scaled(rigcoat_detail_blended_rotation(sum), scale, sum.moved);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

fn rigcoat_cor_sheared_finish(sum: rigcoat_cor_sum, centre: vec3f) -> rigcoat_matrix_rows {
    let a: rigcoat_matrix_rows = rigcoat_detail_stretched(rigcoat_detail_blended_rotation(sum), sum.stretch);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

// All of the above for the bones at rigcoat_skin_joints. It holds four bones in registers for the rare linear
// case; passes/cor_preskin_records_main.glsl fetches them again instead, which is faster. COR-21 to COR-24.
fn rigcoat_cor_transform(weights: vec4f, centre: vec3f, b0: rigcoat_cor_bone, b1: rigcoat_cor_bone,
                         b2: rigcoat_cor_bone, b3: rigcoat_cor_bone) -> rigcoat_matrix_rows {
    var sum: rigcoat_cor_sum = rigcoat_cor_add(rigcoat_cor_start(weights.x, centre, b0), weights.y, centre, b1);
    sum = rigcoat_cor_add(rigcoat_cor_add(sum, weights.z, centre, b2), weights.w, centre, b3);
    var m: rigcoat_matrix_rows = rigcoat_cor_finish(sum, centre);
    if rigcoat_cor_stays_linear(sum) {
        m = rigcoat_blend_rows(weights, rigcoat_cor_bone_matrix(b0), rigcoat_cor_bone_matrix(b1),
                               rigcoat_cor_bone_matrix(b2), rigcoat_cor_bone_matrix(b3));
    }
    return m;
}

// The same for sheared bones.
fn rigcoat_cor_sheared_transform(weights: vec4f, centre: vec3f, b0: rigcoat_cor_sheared_bone,
                                 b1: rigcoat_cor_sheared_bone, b2: rigcoat_cor_sheared_bone,
                                 b3: rigcoat_cor_sheared_bone) -> rigcoat_matrix_rows {
    var sum: rigcoat_cor_sum =
        rigcoat_cor_sheared_add(rigcoat_cor_sheared_start(weights.x, centre, b0), weights.y, centre, b1);
    sum = rigcoat_cor_sheared_add(rigcoat_cor_sheared_add(sum, weights.z, centre, b2), weights.w, centre, b3);
    var m: rigcoat_matrix_rows = rigcoat_cor_sheared_finish(sum, centre);
    if rigcoat_cor_stays_linear(sum) {
        m = rigcoat_blend_rows(weights, rigcoat_cor_sheared_bone_matrix(b0), rigcoat_cor_sheared_bone_matrix(b1),
                               rigcoat_cor_sheared_bone_matrix(b2), rigcoat_cor_sheared_bone_matrix(b3));
    }
    return m;
}
