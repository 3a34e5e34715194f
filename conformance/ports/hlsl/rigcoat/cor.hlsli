// Translated from reference_shaders/rigcoat/cor.glsl. Change that, and run scripts/hlsl write.
//
// Centres-of-rotation skinning. Spec: docs/spec/cor.md.
//
// The result is the vertex's own affine transform, so the functions of skin.hlsli finish the job:
//
//     uint4 j = rigcoat_skin_joints(record);
//     float3 centre = rest_position + rigcoat_decode_cor_offset(offset);
//     rigcoat_matrix_rows m = rigcoat_cor_transform(rigcoat_decode_weights(record), centre, bones[j.x],
//                                                   bones[j.y], bones[j.z], bones[j.w]);
//     float3 position = rigcoat_skin_position(m, rest_position);
//     float3 normal = rigcoat_skin_normal(m, rest_normal, RIGCOAT_NORMAL_BLENDED);
#ifndef RIGCOAT_COR_HLSLI
#define RIGCOAT_COR_HLSLI

#include "skin.hlsli"

// A bone without shear. COR-15.
struct rigcoat_cor_bone {
    float4 rotation;
    float4 translation;
    float4 scale;
};

// Any bone: the stretch's rows each end in the translation. COR-16.
struct rigcoat_cor_sheared_bone {
    float4 rotation;
    rigcoat_matrix_rows stretch;
};

// The offset in a word, as an R32_UINT attribute or a storage buffer gives it. COR-2.
float3 rigcoat_decode_cor_offset(uint offset) {
    // The table less 65536, two entries a word; selecting keeps it in registers.
    uint low = (offset & 0x02000000u) != 0u ? 0x4BFE3070u : 0x172C0000u;
    uint high = (offset & 0x02000000u) != 0u ? 0xD582AE8Au : 0x8ACE6A0Au;
    uint pair = (offset & 0x04000000u) != 0u ? high : low;
    uint mantissa = (offset & 0x01000000u) != 0u ? pair >> 16 : pair & 0xFFFFu;
    float unit = asfloat((((offset >> 27) + 102u) << 23) | (mantissa << 7));
    return (float3)((int3)(uint3(offset << 24, offset << 16, offset << 8)) >> 24) * unit;
}

// The offset in a word that holds a BGRA colour. COR-7.
uint rigcoat_cor_offset_from_bgra(uint colour) {
    return (colour & 0xFF00FF00u) | ((colour >> 16) & 0xFFu) | ((colour & 0xFFu) << 16);
}

float3 rigcoat_detail_rotate(float4 q, float3 v) {
    return v + 2.0f * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The rotation of q, where `two` is 2 divided by its squared length.
rigcoat_matrix_rows rigcoat_detail_rotation_rows(float4 q, float two) {
    float3 a = q.xyz * two;
    rigcoat_matrix_rows r;
    r.x = float4(1.0f - a.y * q.y - a.z * q.z, a.x * q.y - a.z * q.w, a.x * q.z + a.y * q.w, 0.0f);
    r.y = float4(a.x * q.y + a.z * q.w, 1.0f - a.x * q.x - a.z * q.z, a.y * q.z - a.x * q.w, 0.0f);
    r.z = float4(a.x * q.z - a.y * q.w, a.y * q.z + a.x * q.w, 1.0f - a.x * q.x - a.y * q.y, 0.0f);
    return r;
}

// The rotation r after a diagonal stretch, then a translation.
rigcoat_matrix_rows rigcoat_detail_scaled(rigcoat_matrix_rows r, float3 scale, float3 translation) {
    r.x = float4(r.x.xyz * scale, translation.x);
    r.y = float4(r.y.xyz * scale, translation.y);
    r.z = float4(r.z.xyz * scale, translation.z);
    return r;
}

// The rotation r after the stretch p, then p's translation.
rigcoat_matrix_rows rigcoat_detail_stretched(rigcoat_matrix_rows r, rigcoat_matrix_rows p) {
    r.x = float4(r.x.x * p.x.xyz + r.x.y * p.y.xyz + r.x.z * p.z.xyz, p.x.w);
    r.y = float4(r.y.x * p.x.xyz + r.y.y * p.y.xyz + r.y.z * p.z.xyz, p.y.w);
    r.z = float4(r.z.x * p.x.xyz + r.z.y * p.y.xyz + r.z.z * p.z.xyz, p.z.w);
    return r;
}

// The skinning matrix that a bone stands for, for code that needs one.
rigcoat_matrix_rows rigcoat_cor_bone_matrix(rigcoat_cor_bone bone) {
    return rigcoat_detail_scaled(rigcoat_detail_rotation_rows(bone.rotation, 2.0f), bone.scale.xyz,
                                 bone.translation.xyz);
}

rigcoat_matrix_rows rigcoat_cor_sheared_bone_matrix(rigcoat_cor_sheared_bone bone) {
    return rigcoat_detail_stretched(rigcoat_detail_rotation_rows(bone.rotation, 2.0f), bone.stretch);
}

// Whether bones whose stretches have these diagonals are all ordinary or all mirrored. COR-17, COR-24.
bool rigcoat_detail_turn_together(float3 a, float3 b, float3 c, float3 d) {
    float3 least = min(min(a, b), min(c, d));
    float z = max(least.z, -max(max(a.z, b.z), max(c.z, d.z)));
    return min(min(least.x, least.y), z) > 0.0f;
}

// The blended rotation. COR-21.
rigcoat_matrix_rows rigcoat_detail_blend_rotations(float4 w, float4 q0, float4 q1, float4 q2, float4 q3) {
    float4 q = w.x * q0;
    q += (dot(q0, q1) < 0.0f ? -w.y : w.y) * q1;
    q += (dot(q0, q2) < 0.0f ? -w.z : w.z) * q2;
    q += (dot(q0, q3) < 0.0f ? -w.w : w.w) * q3;
    return rigcoat_detail_rotation_rows(q, 2.0f / dot(q, q));
}

// Moves m so that it takes `from` to `to`.
rigcoat_matrix_rows rigcoat_detail_pinned(rigcoat_matrix_rows m, float3 from, float3 to) {
    m.x.w = to.x - dot(m.x.xyz, from);
    m.y.w = to.y - dot(m.y.xyz, from);
    m.z.w = to.z - dot(m.z.xyz, from);
    return m;
}

float3 rigcoat_detail_move(rigcoat_cor_bone bone, float3 p) {
    return rigcoat_detail_rotate(bone.rotation, bone.scale.xyz * p) + bone.translation.xyz;
}

// A vertex's transform, from the bones at rigcoat_skin_joints. COR-21 to COR-24.
rigcoat_matrix_rows rigcoat_cor_transform(float4 weights, float3 centre, rigcoat_cor_bone b0, rigcoat_cor_bone b1,
                                          rigcoat_cor_bone b2, rigcoat_cor_bone b3) {
    if (!rigcoat_detail_turn_together(b0.scale.xyz, b1.scale.xyz, b2.scale.xyz, b3.scale.xyz)) {
        return rigcoat_blend_rows(weights, rigcoat_cor_bone_matrix(b0), rigcoat_cor_bone_matrix(b1),
                                  rigcoat_cor_bone_matrix(b2), rigcoat_cor_bone_matrix(b3));
    }
    float3 moved = weights.x * rigcoat_detail_move(b0, centre) + weights.y * rigcoat_detail_move(b1, centre) +
                   weights.z * rigcoat_detail_move(b2, centre) + weights.w * rigcoat_detail_move(b3, centre);
    float3 scale = weights.x * b0.scale.xyz + weights.y * b1.scale.xyz + weights.z * b2.scale.xyz +
                   weights.w * b3.scale.xyz;
    rigcoat_matrix_rows r =
        rigcoat_detail_blend_rotations(weights, b0.rotation, b1.rotation, b2.rotation, b3.rotation);
    return rigcoat_detail_pinned(rigcoat_detail_scaled(r, scale, moved), centre, moved);
}

float3 rigcoat_detail_diagonal(rigcoat_cor_sheared_bone bone) {
    return float3(bone.stretch.x.x, bone.stretch.y.y, bone.stretch.z.z);
}

// The same for sheared bones.
rigcoat_matrix_rows rigcoat_cor_sheared_transform(float4 weights, float3 centre, rigcoat_cor_sheared_bone b0,
                                                  rigcoat_cor_sheared_bone b1, rigcoat_cor_sheared_bone b2,
                                                  rigcoat_cor_sheared_bone b3) {
    if (!rigcoat_detail_turn_together(rigcoat_detail_diagonal(b0), rigcoat_detail_diagonal(b1),
                                      rigcoat_detail_diagonal(b2), rigcoat_detail_diagonal(b3))) {
        return rigcoat_blend_rows(weights, rigcoat_cor_sheared_bone_matrix(b0),
                                  rigcoat_cor_sheared_bone_matrix(b1), rigcoat_cor_sheared_bone_matrix(b2),
                                  rigcoat_cor_sheared_bone_matrix(b3));
    }
    rigcoat_matrix_rows p = rigcoat_blend_rows(weights, b0.stretch, b1.stretch, b2.stretch, b3.stretch);
    float3 moved = float3(p.x.w, p.y.w, p.z.w);
    moved += weights.x * rigcoat_detail_rotate(b0.rotation, rigcoat_detail_turn(b0.stretch, centre));
    moved += weights.y * rigcoat_detail_rotate(b1.rotation, rigcoat_detail_turn(b1.stretch, centre));
    moved += weights.z * rigcoat_detail_rotate(b2.rotation, rigcoat_detail_turn(b2.stretch, centre));
    moved += weights.w * rigcoat_detail_rotate(b3.rotation, rigcoat_detail_turn(b3.stretch, centre));
    rigcoat_matrix_rows r =
        rigcoat_detail_blend_rotations(weights, b0.rotation, b1.rotation, b2.rotation, b3.rotation);
    return rigcoat_detail_pinned(rigcoat_detail_stretched(r, p), centre, moved);
}

#endif
