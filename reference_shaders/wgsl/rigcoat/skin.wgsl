// Translated from rigcoat/skin.glsl. Change that, and run scripts/shaders write.
//
// Linear blend skinning. Spec: docs/spec/skin.md.
//
//     uvec4 j = rigcoat_skin_joints(record);
//     vec4 w = rigcoat_decode_weights(record);
//     rigcoat_matrix_rows a = palette[j.x], b = palette[j.y], c = palette[j.z], d = palette[j.w];
//     vec3 position = rigcoat_skin_position(rigcoat_blend_rows(w, a, b, c, d), rest_position);
//     vec3 normal = rigcoat_blend_normal(w, rest_normal, a, b, c, d);
//
// The code in this comment is GLSL. An out or inout argument is a pointer here.
//
// Put these before it, once in each shader: weights.wgsl.

// How a normal follows one transform. SKIN-3, SKIN-4.
const RIGCOAT_NORMAL_RULE_BLENDED: u32 = 0u;
const RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE: u32 = 1u;

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    x: vec4f,
    y: vec4f,
    z: vec4f,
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

// A linearly skinned vertex's normal, right under any scale or shear. SKIN-11.
fn rigcoat_blend_normal(weights: vec4f, normal: vec3f, m0: rigcoat_matrix_rows, m1: rigcoat_matrix_rows,
                        m2: rigcoat_matrix_rows, m3: rigcoat_matrix_rows) -> vec3f {
    return rigcoat_detail_unit(rigcoat_detail_joint_normal(weights.x, normal, m0) +
                               rigcoat_detail_joint_normal(weights.y, normal, m1) +
                               rigcoat_detail_joint_normal(weights.z, normal, m2) +
                               rigcoat_detail_joint_normal(weights.w, normal, m3));
}

// The same for any number of influences: add each to a sum that starts at zero, and then finish it.
fn rigcoat_add_normal(sum: vec3f, weight: f32, normal: vec3f, m: rigcoat_matrix_rows) -> vec3f {
    return sum + rigcoat_detail_joint_normal(weight, normal, m);
}

fn rigcoat_finish_normal(sum: vec3f) -> vec3f {
    return rigcoat_detail_unit(sum);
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
