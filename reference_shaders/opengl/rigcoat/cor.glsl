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
// Put these before it, once in each shader: weights.glsl, skin.glsl.
#ifndef RIGCOAT_COR_GLSL
#define RIGCOAT_COR_GLSL

// A bone without shear. COR-15.
struct rigcoat_cor_bone {
    vec4 rotation;
    vec4 translation;
    vec4 scale;
};

// Any bone: the stretch's rows each end in the translation. COR-16.
struct rigcoat_cor_sheared_bone {
    vec4 rotation;
    rigcoat_matrix_rows stretch;
};

// The offset in a word, as an R32_UINT attribute or a storage buffer gives it. COR-2.
vec3 rigcoat_decode_cor_offset(uint offset) {
    // The table less 65536, two entries a word; selecting keeps it in registers.
    uint low = (offset & 0x02000000u) != 0u ? 0x4BFE3070u : 0x172C0000u;
    uint high = (offset & 0x02000000u) != 0u ? 0xD582AE8Au : 0x8ACE6A0Au;
    uint pair = (offset & 0x04000000u) != 0u ? high : low;
    uint mantissa = (offset & 0x01000000u) != 0u ? pair >> 16 : pair & 0xFFFFu;
    float unit = uintBitsToFloat((((offset >> 27) + 102u) << 23) | (mantissa << 7));
    return vec3(ivec3(uvec3(offset << 24, offset << 16, offset << 8)) >> 24) * unit;
}

// The offset in a word that holds a BGRA colour. COR-7.
uint rigcoat_cor_offset_from_bgra(uint colour) {
    return (colour & 0xFF00FF00u) | ((colour >> 16) & 0xFFu) | ((colour & 0xFFu) << 16);
}

vec3 rigcoat_detail_rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The rotation of q, where `two` is 2 divided by its squared length.
rigcoat_matrix_rows rigcoat_detail_rotation_rows(vec4 q, float two) {
    vec3 a = q.xyz * two;
    rigcoat_matrix_rows r;
    r.x = vec4(1.0 - a.y * q.y - a.z * q.z, a.x * q.y - a.z * q.w, a.x * q.z + a.y * q.w, 0.0);
    r.y = vec4(a.x * q.y + a.z * q.w, 1.0 - a.x * q.x - a.z * q.z, a.y * q.z - a.x * q.w, 0.0);
    r.z = vec4(a.x * q.z - a.y * q.w, a.y * q.z + a.x * q.w, 1.0 - a.x * q.x - a.y * q.y, 0.0);
    return r;
}

// The rotation r after a diagonal stretch, then a translation.
rigcoat_matrix_rows rigcoat_detail_scaled(rigcoat_matrix_rows r, vec3 scale, vec3 translation) {
    r.x = vec4(r.x.xyz * scale, translation.x);
    r.y = vec4(r.y.xyz * scale, translation.y);
    r.z = vec4(r.z.xyz * scale, translation.z);
    return r;
}

// The rotation r after the stretch p, then p's translation.
rigcoat_matrix_rows rigcoat_detail_stretched(rigcoat_matrix_rows r, rigcoat_matrix_rows p) {
    r.x = vec4(r.x.x * p.x.xyz + r.x.y * p.y.xyz + r.x.z * p.z.xyz, p.x.w);
    r.y = vec4(r.y.x * p.x.xyz + r.y.y * p.y.xyz + r.y.z * p.z.xyz, p.y.w);
    r.z = vec4(r.z.x * p.x.xyz + r.z.y * p.y.xyz + r.z.z * p.z.xyz, p.z.w);
    return r;
}

// The skinning matrix that a bone stands for, for code that needs one.
rigcoat_matrix_rows rigcoat_cor_bone_matrix(rigcoat_cor_bone bone) {
    return rigcoat_detail_scaled(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.scale.xyz,
                                 bone.translation.xyz);
}

rigcoat_matrix_rows rigcoat_cor_sheared_bone_matrix(rigcoat_cor_sheared_bone bone) {
    return rigcoat_detail_stretched(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.stretch);
}

// A vertex's bones, added up one at a time. Its members are not public. COR-21, COR-22.
struct rigcoat_cor_sum {
    vec4 leader;  // the first bone's quaternion
    float side;  // the sign of the first bone's p22
    float least;  // above 0 while the bones are all ordinary or all mirrored
    vec4 rotation;
    vec3 moved;  // the centre under linear skinning
    rigcoat_matrix_rows stretch;
};

rigcoat_cor_sum rigcoat_detail_empty_sum(vec4 leader, float p22) {
    rigcoat_cor_sum sum;
    sum.leader = leader;
    sum.side = sign(p22);
    sum.least = 1.0;
    sum.rotation = vec4(0.0);
    sum.moved = vec3(0.0);
    sum.stretch.x = vec4(0.0);
    sum.stretch.y = vec4(0.0);
    sum.stretch.z = vec4(0.0);
    return sum;
}

// What both forms add: the bone's kind, its rotation q, and where it takes the centre once that is stretched.
rigcoat_cor_sum rigcoat_detail_add_turn(rigcoat_cor_sum sum, float weight, vec4 q, vec3 diagonal, vec3 stretched,
                                        vec3 translation) {
    sum.least = min(min(sum.least, diagonal.x), min(diagonal.y, diagonal.z * sum.side));
    sum.rotation += (dot(sum.leader, q) < 0.0 ? -weight : weight) * q;
    sum.moved += weight * (rigcoat_detail_rotate(q, stretched) + translation);
    return sum;
}

rigcoat_cor_sum rigcoat_cor_add(rigcoat_cor_sum sum, float weight, vec3 centre, rigcoat_cor_bone bone) {
    sum.stretch.x.x += weight * bone.scale.x;
    sum.stretch.y.y += weight * bone.scale.y;
    sum.stretch.z.z += weight * bone.scale.z;
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, bone.scale.xyz, bone.scale.xyz * centre,
                                   bone.translation.xyz);
}

rigcoat_cor_sum rigcoat_cor_sheared_add(rigcoat_cor_sum sum, float weight, vec3 centre, rigcoat_cor_sheared_bone bone) {
    rigcoat_matrix_rows p = bone.stretch;
    sum.stretch = rigcoat_add_rows(sum.stretch, weight, p);
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, vec3(p.x.x, p.y.y, p.z.z),
                                   rigcoat_detail_turn(p, centre), vec3(p.x.w, p.y.w, p.z.w));
}

// The sum of the leading slot alone.
rigcoat_cor_sum rigcoat_cor_start(float weight, vec3 centre, rigcoat_cor_bone bone) {
    return rigcoat_cor_add(rigcoat_detail_empty_sum(bone.rotation, bone.scale.z), weight, centre, bone);
}

rigcoat_cor_sum rigcoat_cor_sheared_start(float weight, vec3 centre, rigcoat_cor_sheared_bone bone) {
    return rigcoat_cor_sheared_add(rigcoat_detail_empty_sum(bone.rotation, bone.stretch.z.z), weight, centre, bone);
}

// Whether the vertex must instead blend its bones' matrices, as linear skinning does. COR-24.
bool rigcoat_cor_stays_linear(rigcoat_cor_sum sum) {
    return !(sum.least > 0.0);
}

// Moves m so that it takes `from` to `to`.
rigcoat_matrix_rows rigcoat_detail_pinned(rigcoat_matrix_rows m, vec3 from, vec3 to) {
    m.x.w = to.x - dot(m.x.xyz, from);
    m.y.w = to.y - dot(m.y.xyz, from);
    m.z.w = to.z - dot(m.z.xyz, from);
    return m;
}

rigcoat_matrix_rows rigcoat_detail_blended_rotation(rigcoat_cor_sum sum) {
    return rigcoat_detail_rotation_rows(sum.rotation, 2.0 / dot(sum.rotation, sum.rotation));
}

// The transform of a vertex that does not stay linear. COR-22.
rigcoat_matrix_rows rigcoat_cor_finish(rigcoat_cor_sum sum, vec3 centre) {
    vec3 scale = vec3(sum.stretch.x.x, sum.stretch.y.y, sum.stretch.z.z);
    rigcoat_matrix_rows a = rigcoat_detail_scaled(rigcoat_detail_blended_rotation(sum), scale, sum.moved);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

rigcoat_matrix_rows rigcoat_cor_sheared_finish(rigcoat_cor_sum sum, vec3 centre) {
    rigcoat_matrix_rows a = rigcoat_detail_stretched(rigcoat_detail_blended_rotation(sum), sum.stretch);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

// All of the above for the bones at rigcoat_skin_joints. It holds four bones in registers for the rare linear
// case; passes/cor_preskin_records_main.glsl fetches them again instead, which is faster. COR-21 to COR-24.
rigcoat_matrix_rows rigcoat_cor_transform(vec4 weights, vec3 centre, rigcoat_cor_bone b0, rigcoat_cor_bone b1,
                                          rigcoat_cor_bone b2, rigcoat_cor_bone b3) {
    rigcoat_cor_sum sum = rigcoat_cor_add(rigcoat_cor_start(weights.x, centre, b0), weights.y, centre, b1);
    sum = rigcoat_cor_add(rigcoat_cor_add(sum, weights.z, centre, b2), weights.w, centre, b3);
    rigcoat_matrix_rows m = rigcoat_cor_finish(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        m = rigcoat_blend_rows(weights, rigcoat_cor_bone_matrix(b0), rigcoat_cor_bone_matrix(b1),
                               rigcoat_cor_bone_matrix(b2), rigcoat_cor_bone_matrix(b3));
    }
    return m;
}

// The same for sheared bones.
rigcoat_matrix_rows rigcoat_cor_sheared_transform(vec4 weights, vec3 centre, rigcoat_cor_sheared_bone b0,
                                                  rigcoat_cor_sheared_bone b1, rigcoat_cor_sheared_bone b2,
                                                  rigcoat_cor_sheared_bone b3) {
    rigcoat_cor_sum sum =
        rigcoat_cor_sheared_add(rigcoat_cor_sheared_start(weights.x, centre, b0), weights.y, centre, b1);
    sum = rigcoat_cor_sheared_add(rigcoat_cor_sheared_add(sum, weights.z, centre, b2), weights.w, centre, b3);
    rigcoat_matrix_rows m = rigcoat_cor_sheared_finish(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        m = rigcoat_blend_rows(weights, rigcoat_cor_sheared_bone_matrix(b0), rigcoat_cor_sheared_bone_matrix(b1),
                               rigcoat_cor_sheared_bone_matrix(b2), rigcoat_cor_sheared_bone_matrix(b3));
    }
    return m;
}

#endif
