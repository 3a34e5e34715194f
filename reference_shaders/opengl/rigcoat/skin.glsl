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
// Put these before it, once in each shader: weights.glsl.
#ifndef RIGCOAT_SKIN_GLSL
#define RIGCOAT_SKIN_GLSL

// How a normal follows one transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u
#define RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE 1u

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    vec4 x;
    vec4 y;
    vec4 z;
};

// The palette indices to fetch. A slot without weight takes a weighted slot's joint, so that any record is
// safe and an unrelated NaN cannot leak in. For an encoder's records this equals rigcoat_weight_joints.
// SKIN-1.
uvec4 rigcoat_skin_joints(uvec3 record) {
    uvec4 q = rigcoat_integer_weights(record);
    uvec4 j = rigcoat_weight_joints(record);
    uint used = q.x != 0u ? j.x : q.y != 0u ? j.y : q.z != 0u ? j.z : j.w;
    return uvec4(used, q.y != 0u ? j.y : used, q.z != 0u ? j.z : used, q.w != 0u ? j.w : used);
}

rigcoat_matrix_rows rigcoat_scale_rows(float weight, rigcoat_matrix_rows m) {
    m.x *= weight;
    m.y *= weight;
    m.z *= weight;
    return m;
}

// Where a sum of any number of influences starts.
rigcoat_matrix_rows rigcoat_zero_rows() {
    rigcoat_matrix_rows m;
    m.x = vec4(0.0);
    m.y = vec4(0.0);
    m.z = vec4(0.0);
    return m;
}

// sum + weight m, for a caller that skips the fetch of slots without weight.
rigcoat_matrix_rows rigcoat_add_rows(rigcoat_matrix_rows sum, float weight, rigcoat_matrix_rows m) {
    sum.x += weight * m.x;
    sum.y += weight * m.y;
    sum.z += weight * m.z;
    return sum;
}

// A vertex's transform. SKIN-1.
rigcoat_matrix_rows rigcoat_blend_rows(vec4 weights, rigcoat_matrix_rows m0, rigcoat_matrix_rows m1,
                                       rigcoat_matrix_rows m2, rigcoat_matrix_rows m3) {
    rigcoat_matrix_rows sum = rigcoat_add_rows(rigcoat_scale_rows(weights.x, m0), weights.y, m1);
    return rigcoat_add_rows(rigcoat_add_rows(sum, weights.z, m2), weights.w, m3);
}

// SKIN-2.
vec3 rigcoat_skin_position(rigcoat_matrix_rows m, vec3 position) {
    vec4 p = vec4(position, 1.0);
    return vec3(dot(m.x, p), dot(m.y, p), dot(m.z, p));
}

// The vector at unit length, or zero if its squared length is below 2^-120. One that is below 2^-88 is
// scaled up first, since its squares may be flushed to zero. SKIN-6.
vec3 rigcoat_detail_unit(vec3 v) {
    float faint = uintBitsToFloat(0x13800000u);
    float squared = dot(v, v);
    float scale = inversesqrt(squared);
    if (squared < faint) {
        v *= 65536.0;
        squared = dot(v, v);
        scale = squared >= faint ? inversesqrt(squared) : 0.0;
    }
    return v * scale;
}

vec3 rigcoat_detail_turn(rigcoat_matrix_rows m, vec3 v) {
    return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 if the transform mirrors, else +1.
float rigcoat_detail_handedness(rigcoat_matrix_rows m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// The cofactor matrix times n.
vec3 rigcoat_detail_cofactors(rigcoat_matrix_rows m, vec3 n) {
    vec3 across = cross(n, m.x.xyz);
    return vec3(dot(cross(m.y.xyz, m.z.xyz), n), -dot(m.z.xyz, across), dot(m.y.xyz, across));
}

// One joint's term of SKIN-11.
vec3 rigcoat_detail_joint_normal(float weight, vec3 normal, rigcoat_matrix_rows m) {
    float volume = dot(m.x.xyz, cross(m.y.xyz, m.z.xyz));
    float squared = dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz);
    // The floors, 2^-100 and 2^-52, keep log2 and inversesqrt from zero. The second also keeps the size from
    // 2^-30 up.
    float scale = min(exp2(log2(max(abs(volume), uintBitsToFloat(0x0D800000u))) * (-1.0 / 3.0)),
                      16.0 * inversesqrt(max(squared, uintBitsToFloat(0x25800000u))));
    return rigcoat_detail_cofactors(m, normal) * (volume < 0.0 ? -weight * scale : weight * scale);
}

// A linearly skinned vertex's normal, right under any scale or shear. SKIN-11.
vec3 rigcoat_blend_normal(vec4 weights, vec3 normal, rigcoat_matrix_rows m0, rigcoat_matrix_rows m1,
                          rigcoat_matrix_rows m2, rigcoat_matrix_rows m3) {
    return rigcoat_detail_unit(rigcoat_detail_joint_normal(weights.x, normal, m0) +
                               rigcoat_detail_joint_normal(weights.y, normal, m1) +
                               rigcoat_detail_joint_normal(weights.z, normal, m2) +
                               rigcoat_detail_joint_normal(weights.w, normal, m3));
}

// The same for any number of influences: add each to a sum that starts at zero, and then finish it.
vec3 rigcoat_add_normal(vec3 sum, float weight, vec3 normal, rigcoat_matrix_rows m) {
    return sum + rigcoat_detail_joint_normal(weight, normal, m);
}

vec3 rigcoat_finish_normal(vec3 sum) {
    return rigcoat_detail_unit(sum);
}

// The normal under one transform. Any rule but BLENDED takes its inverse transpose. SKIN-3, SKIN-4.
vec3 rigcoat_skin_normal(rigcoat_matrix_rows m, vec3 normal, uint rule) {
    if (rule == RIGCOAT_NORMAL_RULE_BLENDED) {
        normal = rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    } else {
        normal = rigcoat_detail_unit(rigcoat_detail_cofactors(m, normal)) * rigcoat_detail_handedness(m);
    }
    return normal;
}

// SKIN-5.
vec4 rigcoat_skin_tangent(rigcoat_matrix_rows m, vec4 tangent) {
    return vec4(rigcoat_detail_unit(rigcoat_detail_turn(m, tangent.xyz)), tangent.w * rigcoat_detail_handedness(m));
}

#endif
