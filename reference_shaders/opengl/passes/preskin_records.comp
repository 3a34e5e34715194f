#version 430
// Translated from passes/preskin_records.comp. Change that, and run scripts/shaders write.
//
// Linear skinning for a whole crowd, from records. SKIN-9, SKIN-10.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From preskin_palettes.glsl:
// Linear blending from the palettes at binding 3. SKIN-1.

// From preskin_records_main.glsl:
// The body of every pre-skin pass from records: batches in, skinned streams out. SKIN-9, SKIN-10.
//
// The pass that includes this first defines:
//
//     uvec4 load_weights(uint vertex)     whatever a vertex's transform depends on, besides its position
//     rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal)
//                                         which also skins the normal

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// How a normal follows one transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u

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

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

struct rest_vertex {
    uvec4 weights;
    vec3 position;
    vec3 normal;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Batches { skin_batch batches[]; };
layout(std430, binding = 1) readonly buffer Weights { uint weight_words[]; };
layout(std430, binding = 2) readonly buffer Rest { uint rest_words[]; };
layout(std430, binding = 3) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
layout(std430, binding = 4) buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 5) buffer Normals { packed_vec3 normals[]; };
layout(std430, binding = 6) buffer Tangents { vec4 tangents[]; };
layout(std430, binding = 7) buffer PreviousPositions { packed_vec3 previous_positions[]; };

layout(std140, binding = 0) uniform Constants {
    uint batch_count;
    uint streams;
    uint normal_rule;
    uint palettes_start;
    uint previous_palettes_start;
    uint position_byte;
    uint position_stride;
    uint normal_byte;
    uint normal_stride;
    uint tangent_byte;
    uint tangent_stride;
    uint offset_byte;
    uint offset_stride;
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

uvec3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uvec3 words = uvec3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
uvec4 weighted_joints(uvec3 record, uint first_joint) {
    uvec4 j = rigcoat_weight_joints(record);
    if ((record.y & 0xFFFFu) == 0u) j = rigcoat_skin_joints(record);
    return j + first_joint;
}

uint rest_word(uint first_byte, uint stride, uint vertex) {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

vec3 rest_vec3(uint at) {
    return uintBitsToFloat(uvec3(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

vec4 rest_tangent(uint vertex) {
    uint at = rest_word(tangent_byte, tangent_stride, vertex);
    return vec4(rest_vec3(at), uintBitsToFloat(rest_words[at + 3u]));
}

void add_joint(inout rigcoat_matrix_rows sum, inout vec3 turned, float weight, rigcoat_matrix_rows m, uint rule,
               vec3 normal) {
    sum = rigcoat_add_rows(sum, weight, m);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned += rigcoat_detail_joint_normal(weight, normal, m);
}

// The matrices are several times the traffic of the vertex itself, so slots without weight are not fetched.
rigcoat_matrix_rows blend_joints(vec4 w, uvec4 j, uint rule, inout vec3 normal) {
    rigcoat_matrix_rows m = palettes[j.x];
    vec3 turned = normal;
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned = rigcoat_detail_joint_normal(w.x, normal, m);
    m = rigcoat_scale_rows(w.x, m);
    if (w.y != 0.0) add_joint(m, turned, w.y, palettes[j.y], rule, normal);
    if (w.z != 0.0) add_joint(m, turned, w.z, palettes[j.z], rule, normal);
    if (w.w != 0.0) add_joint(m, turned, w.w, palettes[j.w], rule, normal);
    normal = rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? rigcoat_detail_unit(turned) : rigcoat_skin_normal(m, normal, rule);
    return m;
}

uvec4 load_weights(uint vertex) {
    return uvec4(load_record(vertex), 0u);
}

rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal) {
    return blend_joints(rigcoat_decode_weights(weights.xyz), weighted_joints(weights.xyz, first_joint), rule, normal);
}

rest_vertex load_rest(uint from, uint wanted) {
    rest_vertex v;
    v.weights = load_weights(from);
    v.position = rest_vec3(rest_word(position_byte, position_stride, from));
    v.normal = vec3(0.0, 0.0, 0.0);
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) v.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    return v;
}

// With `ahead`, the next vertex is on its way from memory while this one is skinned. On an H100 that pays for
// positions and normals, and costs 5% with more streams.
void skin(skin_batch batch, uint wanted, uint rule, bool ahead) {
    uint i = gl_LocalInvocationID.x;
    if (i >= batch.vertex_count) return;
    rest_vertex next;
    if (ahead) next = load_rest(batch.first_input + i, wanted);
    for (; i < batch.vertex_count; i += gl_WorkGroupSize.x) {
        if (!ahead) next = load_rest(batch.first_input + i, wanted);
        rest_vertex v = next;
        if (ahead && i + gl_WorkGroupSize.x < batch.vertex_count) {
            next = load_rest(batch.first_input + i + gl_WorkGroupSize.x, wanted);
        }

        // Asked for now, so that it arrives with the rest.
        vec4 tangent = vec4(0.0);
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangent = rest_tangent(batch.first_input + i);
        uint to = batch.first_output + i;
        rigcoat_matrix_rows m = transform(v.weights, palettes_start + batch.first_joint, v.position, rule, v.normal);
        vec3 position = rigcoat_skin_position(m, v.position);
        positions[to].x = position.x;
        positions[to].y = position.y;
        positions[to].z = position.z;
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            normals[to].x = v.normal.x;
            normals[to].y = v.normal.y;
            normals[to].z = v.normal.z;
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, tangent);
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v.weights, previous_palettes_start + batch.first_joint, v.position,
                          RIGCOAT_NORMAL_RULE_BLENDED, v.normal);
            vec3 previous = rigcoat_skin_position(m, v.position);
            previous_positions[to].x = previous.x;
            previous_positions[to].y = previous.y;
            previous_positions[to].z = previous.z;
        }
    }
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT, true);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED, true);
        } else {
            skin(batches[b], streams, normal_rule, false);
        }
    }
}
