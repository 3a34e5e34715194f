#version 430
// Translated from passes/weld_rest.comp. Change that, and run scripts/shaders write.
//
// Skins a crowd to its rest pose, onto the weld's grid: one workgroup a batch. WELD-2.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// A rest vertex as stored, in 20 bytes. WELD-1.
struct rigcoat_detail_weld_vertex {
    int x;
    int y;
    int z;
    uint normal_xy;
    uint normal_z;
};

// How a normal follows one transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u
#define RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE 1u

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    vec4 x;
    vec4 y;
    vec4 z;
};

struct skin_batch {
    uint first_input;
    uint first_output;
    uint vertex_count;
    uint first_joint;
};

// A vec3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    float x;
    float y;
    float z;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Batches { skin_batch batches[]; };
layout(std430, binding = 1) readonly buffer Weights { uint weight_words[]; };
layout(std430, binding = 2) readonly buffer RestPositions { packed_vec3 rest_positions[]; };
layout(std430, binding = 3) readonly buffer RestNormals { packed_vec3 rest_normals[]; };
layout(std430, binding = 4) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
layout(std430, binding = 5) buffer Vertices { rigcoat_detail_weld_vertex grid_vertices[]; };

layout(std140, binding = 0) uniform Constants {
    uint batch_count;
    uint has_normals;
};

// The first of the three words of a packed stream that hold a vertex's record. WEIGHTS-14.
uint rigcoat_weights_first_word(uint vertex) {
    return 2u * vertex + (vertex >> 1);
}

// The record in those three words. An odd vertex starts in the middle of the first.
uvec3 rigcoat_weights_from_words(uvec3 words, uint vertex) {
    uvec3 shifted = (words >> 16) | (uvec3(words.y, words.z, 0u) << 16);
    return (vertex & 1u) != 0u ? shifted : words;
}

// The four palette indices.
uvec4 rigcoat_weight_joints(uvec3 record) {
    return uvec4(record.x, record.x >> 8, record.x >> 16, record.x >> 24) & 0xFFu;
}

// The four integer weights, which sum to 65535 for every bit pattern. WEIGHTS-2.
uvec4 rigcoat_integer_weights(uvec3 record) {
    uint q0 = record.y & 0xFFFFu;
    uint q1 = min(record.y >> 16, RIGCOAT_DETAIL_WEIGHT_TOTAL - q0);
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - q0 - q1;
    uint q2 = min(record.z & 0xFFFFu, left);
    return uvec4(q0, q1, q2, left - q2);
}

// The four weights as floats. unpackUnorm2x16 differs from this on some codes. WEIGHTS-3.
vec4 rigcoat_decode_weights(uvec3 record) {
    return vec4(rigcoat_integer_weights(record)) * uintBitsToFloat(0x37800080u);
}

// fixed(x, fraction_bits), from the float's bits. NUM-3.
int rigcoat_detail_weld_fixed(float x, int fraction_bits) {
    uint bits = floatBitsToUint(x);
    uint significand = (bits & 0x7FFFFFu) | 0x800000u;
    int shift = int((bits >> 23) & 0xFFu) - 150 + fraction_bits;
    uint magnitude = 0u;
    if (shift >= 8) {
        magnitude = 0x7FFFFFFFu;
    } else if (shift >= 0) {
        magnitude = significand << uint(shift);
    } else if (shift >= -24) {
        magnitude = (significand + (1u << uint(-shift - 1))) >> uint(-shift);
    }
    return (bits >> 31) != 0u ? -int(magnitude) : int(magnitude);
}

uint rigcoat_detail_weld_aim(float x) {
    return uint(clamp(rigcoat_detail_weld_fixed(x, 14), -16384, 16384)) & 0xFFFFu;
}

// Puts a position in avatar space and its unit normal on the grid. WELD-1.
rigcoat_detail_weld_vertex rigcoat_detail_snap_weld_vertex(vec3 position, vec3 normal) {
    rigcoat_detail_weld_vertex v;
    v.x = rigcoat_detail_weld_fixed(position.x, 20);
    v.y = rigcoat_detail_weld_fixed(position.y, 20);
    v.z = rigcoat_detail_weld_fixed(position.z, 20);
    v.normal_xy = rigcoat_detail_weld_aim(normal.x) | (rigcoat_detail_weld_aim(normal.y) << 16);
    v.normal_z = rigcoat_detail_weld_aim(normal.z);
    return v;
}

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

// The normal under one transform. Any rule but BLENDED takes its inverse transpose. SKIN-3, SKIN-4.
vec3 rigcoat_skin_normal(rigcoat_matrix_rows m, vec3 normal, uint rule) {
    if (rule == RIGCOAT_NORMAL_RULE_BLENDED) {
        normal = rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    } else {
        normal = rigcoat_detail_unit(rigcoat_detail_cofactors(m, normal)) * rigcoat_detail_handedness(m);
    }
    return normal;
}

uvec3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uvec3 words = uvec3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

void skin(skin_batch batch, uint offset) {
    uint from = batch.first_input + offset;
    uvec3 record = load_record(from);
    uvec4 j = rigcoat_skin_joints(record) + batch.first_joint;
    rigcoat_matrix_rows m =
        rigcoat_blend_rows(rigcoat_decode_weights(record), palettes[j.x], palettes[j.y], palettes[j.z], palettes[j.w]);
    vec3 position =
        rigcoat_skin_position(m, vec3(rest_positions[from].x, rest_positions[from].y, rest_positions[from].z));
    vec3 normal = vec3(0.0, 0.0, 0.0);
    if (has_normals != 0u) {
        normal = rigcoat_skin_normal(m, vec3(rest_normals[from].x, rest_normals[from].y, rest_normals[from].z),
                                     RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE);
    }
    grid_vertices[batch.first_output + offset] = rigcoat_detail_snap_weld_vertex(position, normal);
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        skin_batch batch = batches[b];
        for (uint i = gl_LocalInvocationID.x; i < batch.vertex_count; i += gl_WorkGroupSize.x) skin(batch, i);
    }
}
