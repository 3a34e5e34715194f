// Translated from skin.glsl. Change that, and run scripts/hlsl write.
//
// Linear blend skinning. Spec: docs/spec/skin.md.
//
//     uint4 j = rigcoat_skin_joints(record);
//     rigcoat_matrix_rows m = rigcoat_blend_rows(rigcoat_decode_weights(record), palette[j.x], palette[j.y],
//                                                palette[j.z], palette[j.w]);
//     float3 position = rigcoat_skin_position(m, rest_position);
#ifndef RIGCOAT_SKIN_HLSLI
#define RIGCOAT_SKIN_HLSLI

#include "weights.hlsli"

// How a normal follows the vertex's transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u
#define RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE 1u

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    float4 x;
    float4 y;
    float4 z;
};

// The palette indices to fetch. A slot without weight takes a weighted slot's joint, so that any record is
// safe and an unrelated NaN cannot leak in. For an encoder's records this equals rigcoat_weight_joints.
// SKIN-1.
uint4 rigcoat_skin_joints(uint3 record) {
    uint4 q = rigcoat_integer_weights(record);
    uint4 j = rigcoat_weight_joints(record);
    uint used = q.x != 0u ? j.x : q.y != 0u ? j.y : q.z != 0u ? j.z : j.w;
    return uint4(used, q.y != 0u ? j.y : used, q.z != 0u ? j.z : used, q.w != 0u ? j.w : used);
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
rigcoat_matrix_rows rigcoat_blend_rows(float4 weights, rigcoat_matrix_rows m0, rigcoat_matrix_rows m1,
                                       rigcoat_matrix_rows m2, rigcoat_matrix_rows m3) {
    rigcoat_matrix_rows sum = rigcoat_add_rows(rigcoat_scale_rows(weights.x, m0), weights.y, m1);
    return rigcoat_add_rows(rigcoat_add_rows(sum, weights.z, m2), weights.w, m3);
}

// SKIN-2.
float3 rigcoat_skin_position(rigcoat_matrix_rows m, float3 position) {
    float4 p = float4(position, 1.0f);
    return float3(dot(m.x, p), dot(m.y, p), dot(m.z, p));
}

// The vector at unit length, or zero if its squared length is below 2^-120. SKIN-6.
float3 rigcoat_detail_unit(float3 v) {
    float squared = dot(v, v);
    return v * (squared >= asfloat(0x03800000u) ? rsqrt(squared) : 0.0f);
}

float3 rigcoat_detail_turn(rigcoat_matrix_rows m, float3 v) {
    return float3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 if the transform mirrors, else +1.
float rigcoat_detail_handedness(rigcoat_matrix_rows m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0f ? -1.0f : 1.0f;
}

// SKIN-3, SKIN-4.
float3 rigcoat_skin_normal(rigcoat_matrix_rows m, float3 normal, uint rule) {
    if (rule == RIGCOAT_NORMAL_RULE_BLENDED) return rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    float3 cofactor = float3(dot(cross(m.y.xyz, m.z.xyz), normal), dot(cross(m.z.xyz, m.x.xyz), normal),
                             dot(cross(m.x.xyz, m.y.xyz), normal));
    return rigcoat_detail_unit(cofactor) * rigcoat_detail_handedness(m);
}

// SKIN-5.
float4 rigcoat_skin_tangent(rigcoat_matrix_rows m, float4 tangent) {
    return float4(rigcoat_detail_unit(rigcoat_detail_turn(m, tangent.xyz)),
                  tangent.w * rigcoat_detail_handedness(m));
}

#endif
