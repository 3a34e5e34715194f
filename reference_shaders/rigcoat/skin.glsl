// Linear blend skinning. Spec: docs/spec/skin.md.
//
//     uvec4 j = rigcoat_skin_joints(record);
//     rigcoat_matrix_rows m = rigcoat_blend_rows(rigcoat_decode_weights(record), palette[j.x], palette[j.y],
//                                                palette[j.z], palette[j.w]);
//     vec3 position = rigcoat_skin_position(m, rest_position);
#ifndef RIGCOAT_SKIN_GLSL
#define RIGCOAT_SKIN_GLSL

#include "weights.glsl"

// How a normal follows the vertex's transform. SKIN-3, SKIN-4.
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

// The vector at unit length, or zero if its squared length is below 2^-120. SKIN-6.
vec3 rigcoat_detail_unit(vec3 v) {
    float squared = dot(v, v);
    return v * (squared >= uintBitsToFloat(0x03800000u) ? inversesqrt(squared) : 0.0);
}

vec3 rigcoat_detail_turn(rigcoat_matrix_rows m, vec3 v) {
    return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 if the transform mirrors, else +1.
float rigcoat_detail_handedness(rigcoat_matrix_rows m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// SKIN-3, SKIN-4.
vec3 rigcoat_skin_normal(rigcoat_matrix_rows m, vec3 normal, uint rule) {
    if (rule == RIGCOAT_NORMAL_RULE_BLENDED) return rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    vec3 cofactor = vec3(dot(cross(m.y.xyz, m.z.xyz), normal), dot(cross(m.z.xyz, m.x.xyz), normal),
                         dot(cross(m.x.xyz, m.y.xyz), normal));
    return rigcoat_detail_unit(cofactor) * rigcoat_detail_handedness(m);
}

// SKIN-5.
vec4 rigcoat_skin_tangent(rigcoat_matrix_rows m, vec4 tangent) {
    return vec4(rigcoat_detail_unit(rigcoat_detail_turn(m, tangent.xyz)),
                tangent.w * rigcoat_detail_handedness(m));
}

#endif
