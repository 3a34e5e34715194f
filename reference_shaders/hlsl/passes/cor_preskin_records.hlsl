// Translated from passes/cor_preskin_records.comp. Change that, and run scripts/shaders write.
//
// Skins a whole crowd about its centres of rotation, from records and with three-row bones. COR-27.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From cor_preskin_records_main.glsl:
// The body of both passes that skin about centres from records, which first name their form of bone. COR-27.

// From preskin_records_main.glsl:
// The body of every pre-skin pass from records: batches in, skinned streams out. SKIN-9, SKIN-10.
//
// The pass that includes this first defines:
//
//     uint4 load_weights(uint vertex)     whatever a vertex's transform depends on, besides its position
//     rigcoat_matrix_rows transform(uint4 weights, uint first_joint, float3 rest, uint rule, inout float3 normal)
//                                         which also skins the normal

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// How a normal follows one transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    float4 x;
    float4 y;
    float4 z;
};

// A bone without shear. COR-15.
struct rigcoat_cor_bone {
    float4 rotation;
    float4 translation;
    float4 scale;
};

// A vertex's bones, added up one at a time. Its members are not public. COR-21, COR-22.
struct rigcoat_cor_sum {
    float4 leader;  // the first bone's quaternion
    float side;  // the sign of the first bone's p22
    float least;  // above 0 while the bones are all ordinary or all mirrored
    float4 rotation;
    float3 moved;  // the centre under linear skinning
    rigcoat_matrix_rows stretch;
};

struct skin_batch {
    uint first_input;
    uint first_output;
    uint vertex_count;
    uint first_joint;
};

// A float3 without padding. With three indices into an array of floats, each would need its own address.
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
    uint4 weights;
    float3 position;
    float3 normal;
};

StructuredBuffer<skin_batch> batches : register(t0);
StructuredBuffer<uint> weight_words : register(t1);
StructuredBuffer<uint> rest_words : register(t2);
StructuredBuffer<rigcoat_cor_bone> bones : register(t3);
RWStructuredBuffer<packed_vec3> positions : register(u4);
RWStructuredBuffer<packed_vec3> normals : register(u5);
RWStructuredBuffer<float4> tangents : register(u6);
RWStructuredBuffer<packed_vec3> previous_positions : register(u7);

cbuffer Constants : register(b0) {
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

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(128, 1, 1);
static uint3 local_invocation_id;

// The first of the three words of a packed stream that hold a vertex's record. WEIGHTS-14.
uint rigcoat_weights_first_word(uint vertex) {
    return 2u * vertex + (vertex >> 1);
}

// The record in those three words. An odd vertex starts in the middle of the first.
uint3 rigcoat_weights_from_words(uint3 words, uint vertex) {
    uint3 shifted = (words >> 16) | (uint3(words.y, words.z, 0u) << 16);
    return (vertex & 1u) != 0u ? shifted : words;
}

// The four palette indices.
uint4 rigcoat_weight_joints(uint3 record) {
    return uint4(record.x, record.x >> 8, record.x >> 16, record.x >> 24) & 0xFFu;
}

// The four integer weights, which sum to 65535 for every bit pattern. WEIGHTS-2.
uint4 rigcoat_integer_weights(uint3 record) {
    uint q0 = record.y & 0xFFFFu;
    uint q1 = min(record.y >> 16, RIGCOAT_DETAIL_WEIGHT_TOTAL - q0);
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - q0 - q1;
    uint q2 = min(record.z & 0xFFFFu, left);
    return uint4(q0, q1, q2, left - q2);
}

// The four weights as floats. unpackUnorm2x16 differs from this on some codes. WEIGHTS-3.
float4 rigcoat_decode_weights(uint3 record) {
    return float4(rigcoat_integer_weights(record)) * asfloat(0x37800080u);
}

// The palette indices to fetch. A slot without weight takes a weighted slot's joint, so that any record is
// safe and an unrelated NaN cannot leak in. For an encoder's records this equals rigcoat_weight_joints.
// SKIN-1.
uint4 rigcoat_skin_joints(uint3 record) {
    uint4 q = rigcoat_integer_weights(record);
    uint4 j = rigcoat_weight_joints(record);
    uint used = q.x != 0u ? j.x : q.y != 0u ? j.y : q.z != 0u ? j.z : j.w;
    return uint4(used, q.y != 0u ? j.y : used, q.z != 0u ? j.z : used, q.w != 0u ? j.w : used);
}

// Where a sum of any number of influences starts.
rigcoat_matrix_rows rigcoat_zero_rows() {
    rigcoat_matrix_rows m = (rigcoat_matrix_rows)0;
    m.x = (float4)0.0f;
    m.y = (float4)0.0f;
    m.z = (float4)0.0f;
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
float3 rigcoat_skin_position(rigcoat_matrix_rows m, float3 position) {
    float4 p = float4(position, 1.0f);
    return float3(dot(m.x, p), dot(m.y, p), dot(m.z, p));
}

// The vector at unit length, or zero if its squared length is below 2^-120. One that is below 2^-88 is
// scaled up first, since its squares may be flushed to zero. SKIN-6.
float3 rigcoat_detail_unit(float3 v) {
    float faint = asfloat(0x13800000u);
    float squared = dot(v, v);
    float scale = rsqrt(squared);
    if (squared < faint) {
        v *= 65536.0f;
        squared = dot(v, v);
        scale = squared >= faint ? rsqrt(squared) : 0.0f;
    }
    return v * scale;
}

float3 rigcoat_detail_turn(rigcoat_matrix_rows m, float3 v) {
    return float3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 if the transform mirrors, else +1.
float rigcoat_detail_handedness(rigcoat_matrix_rows m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0f ? -1.0f : 1.0f;
}

// The cofactor matrix times n.
float3 rigcoat_detail_cofactors(rigcoat_matrix_rows m, float3 n) {
    float3 across = cross(n, m.x.xyz);
    return float3(dot(cross(m.y.xyz, m.z.xyz), n), -dot(m.z.xyz, across), dot(m.y.xyz, across));
}

// The normal under one transform. Any rule but BLENDED takes its inverse transpose. SKIN-3, SKIN-4.
float3 rigcoat_skin_normal(rigcoat_matrix_rows m, float3 normal, uint rule) {
    if (rule == RIGCOAT_NORMAL_RULE_BLENDED) {
        normal = rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    } else {
        normal = rigcoat_detail_unit(rigcoat_detail_cofactors(m, normal)) * rigcoat_detail_handedness(m);
    }
    return normal;
}

// SKIN-5.
float4 rigcoat_skin_tangent(rigcoat_matrix_rows m, float4 tangent) {
    return float4(rigcoat_detail_unit(rigcoat_detail_turn(m, tangent.xyz)), tangent.w * rigcoat_detail_handedness(m));
}

// The offset in a word, as an R32_UINT attribute or a storage buffer gives it. COR-2.
float3 rigcoat_decode_cor_offset(uint offset) {
    // The table less 65536, two entries a word; selecting keeps it in registers.
    uint low = (offset & 0x02000000u) != 0u ? 0x4BFE3070u : 0x172C0000u;
    uint high = (offset & 0x02000000u) != 0u ? 0xD582AE8Au : 0x8ACE6A0Au;
    uint pair = (offset & 0x04000000u) != 0u ? high : low;
    uint mantissa = (offset & 0x01000000u) != 0u ? pair >> 16 : pair & 0xFFFFu;
    float unit = asfloat((((offset >> 27) + 102u) << 23) | (mantissa << 7));
    return float3(int3(uint3(offset << 24, offset << 16, offset << 8)) >> 24) * unit;
}

float3 rigcoat_detail_rotate(float4 q, float3 v) {
    return v + 2.0f * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The rotation of q, where `two` is 2 divided by its squared length.
rigcoat_matrix_rows rigcoat_detail_rotation_rows(float4 q, float two) {
    float3 a = q.xyz * two;
    rigcoat_matrix_rows r = (rigcoat_matrix_rows)0;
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

// The skinning matrix that a bone stands for, for code that needs one.
rigcoat_matrix_rows rigcoat_cor_bone_matrix(rigcoat_cor_bone bone) {
    return rigcoat_detail_scaled(rigcoat_detail_rotation_rows(bone.rotation, 2.0f), bone.scale.xyz,
                                 bone.translation.xyz);
}

rigcoat_cor_sum rigcoat_detail_empty_sum(float4 leader, float p22) {
    rigcoat_cor_sum sum = (rigcoat_cor_sum)0;
    sum.leader = leader;
    sum.side = float(sign(p22));
    sum.least = 1.0f;
    sum.rotation = (float4)0.0f;
    sum.moved = (float3)0.0f;
    sum.stretch.x = (float4)0.0f;
    sum.stretch.y = (float4)0.0f;
    sum.stretch.z = (float4)0.0f;
    return sum;
}

// What both forms add: the bone's kind, its rotation q, and where it takes the centre once that is stretched.
rigcoat_cor_sum rigcoat_detail_add_turn(rigcoat_cor_sum sum, float weight, float4 q, float3 diagonal, float3 stretched,
                                        float3 translation) {
    sum.least = min(min(sum.least, diagonal.x), min(diagonal.y, diagonal.z * sum.side));
    sum.rotation += (dot(sum.leader, q) < 0.0f ? -weight : weight) * q;
    sum.moved += weight * (rigcoat_detail_rotate(q, stretched) + translation);
    return sum;
}

rigcoat_cor_sum rigcoat_cor_add(rigcoat_cor_sum sum, float weight, float3 centre, rigcoat_cor_bone bone) {
    sum.stretch.x.x += weight * bone.scale.x;
    sum.stretch.y.y += weight * bone.scale.y;
    sum.stretch.z.z += weight * bone.scale.z;
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, bone.scale.xyz, bone.scale.xyz * centre,
                                   bone.translation.xyz);
}

// The sum of the leading slot alone.
rigcoat_cor_sum rigcoat_cor_start(float weight, float3 centre, rigcoat_cor_bone bone) {
    return rigcoat_cor_add(rigcoat_detail_empty_sum(bone.rotation, bone.scale.z), weight, centre, bone);
}

// Whether the vertex must instead blend its bones' matrices, as linear skinning does. COR-24.
bool rigcoat_cor_stays_linear(rigcoat_cor_sum sum) {
    return !(sum.least > 0.0f);
}

// Moves m so that it takes `from` to `to`.
rigcoat_matrix_rows rigcoat_detail_pinned(rigcoat_matrix_rows m, float3 from, float3 to) {
    m.x.w = to.x - dot(m.x.xyz, from);
    m.y.w = to.y - dot(m.y.xyz, from);
    m.z.w = to.z - dot(m.z.xyz, from);
    return m;
}

rigcoat_matrix_rows rigcoat_detail_blended_rotation(rigcoat_cor_sum sum) {
    return rigcoat_detail_rotation_rows(sum.rotation, 2.0f / dot(sum.rotation, sum.rotation));
}

// The transform of a vertex that does not stay linear. COR-22.
rigcoat_matrix_rows rigcoat_cor_finish(rigcoat_cor_sum sum, float3 centre) {
    float3 scale = float3(sum.stretch.x.x, sum.stretch.y.y, sum.stretch.z.z);
    rigcoat_matrix_rows a = rigcoat_detail_scaled(rigcoat_detail_blended_rotation(sum), scale, sum.moved);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

uint3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uint3 words = uint3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
uint4 weighted_joints(uint3 record, uint first_joint) {
    uint4 j = rigcoat_weight_joints(record);
    if ((record.y & 0xFFFFu) == 0u) j = rigcoat_skin_joints(record);
    return j + first_joint;
}

uint rest_word(uint first_byte, uint stride, uint vertex) {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

float3 rest_vec3(uint at) {
    return asfloat(uint3(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

float4 rest_tangent(uint vertex) {
    uint at = rest_word(tangent_byte, tangent_stride, vertex);
    return float4(rest_vec3(at), asfloat(rest_words[at + 3u]));
}

uint4 load_weights(uint vertex) {
    return uint4(load_record(vertex), rest_words[rest_word(offset_byte, offset_stride, vertex)]);
}

rigcoat_matrix_rows transform(uint4 weights, uint first_joint, float3 rest, uint rule, inout float3 normal) {
    float4 w = rigcoat_decode_weights(weights.xyz);
    float3 centre = rest + rigcoat_decode_cor_offset(weights.w);
    uint4 j = weighted_joints(weights.xyz, first_joint);
    rigcoat_cor_sum sum = rigcoat_cor_start(w.x, centre, bones[j.x]);
    if (w.y != 0.0f) sum = rigcoat_cor_add(sum, w.y, centre, bones[j.y]);
    if (w.z != 0.0f) sum = rigcoat_cor_add(sum, w.z, centre, bones[j.z]);
    if (w.w != 0.0f) sum = rigcoat_cor_add(sum, w.w, centre, bones[j.w]);
    rigcoat_matrix_rows m = rigcoat_cor_finish(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        // This fetches its bones again, in a loop that cannot be unrolled: keeping them would take so many
        // registers that every vertex slowed down.
        m = rigcoat_zero_rows();
        while (w.x + w.y + w.z + w.w > 0.0f) {
            if (w.x != 0.0f) m = rigcoat_add_rows(m, w.x, rigcoat_cor_bone_matrix(bones[j.x]));
            w = float4(w.yzw, 0.0f);
            j = j.yzww;
        }
    }
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

rest_vertex load_rest(uint from, uint wanted) {
    rest_vertex v = (rest_vertex)0;
    v.weights = load_weights(from);
    v.position = rest_vec3(rest_word(position_byte, position_stride, from));
    v.normal = float3(0.0f, 0.0f, 0.0f);
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) v.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    return v;
}

// With `ahead`, the next vertex is on its way from memory while this one is skinned. On an H100 that pays for
// positions and normals, and costs 5% with more streams.
void skin(skin_batch batch, uint wanted, uint rule, bool ahead) {
    uint i = local_invocation_id.x;
    if (i >= batch.vertex_count) return;
    rest_vertex next = (rest_vertex)0;
    if (ahead) next = load_rest(batch.first_input + i, wanted);
    for (; i < batch.vertex_count; i += workgroup_size.x) {
        if (!ahead) next = load_rest(batch.first_input + i, wanted);
        rest_vertex v = next;
        if (ahead && i + workgroup_size.x < batch.vertex_count) {
            next = load_rest(batch.first_input + i + workgroup_size.x, wanted);
        }

        // Asked for now, so that it arrives with the rest.
        float4 tangent = (float4)0.0f;
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangent = rest_tangent(batch.first_input + i);
        uint to = batch.first_output + i;
        rigcoat_matrix_rows m = transform(v.weights, palettes_start + batch.first_joint, v.position, rule, v.normal);
        float3 position = rigcoat_skin_position(m, v.position);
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
            float3 previous = rigcoat_skin_position(m, v.position);
            previous_positions[to].x = previous.x;
            previous_positions[to].y = previous.y;
            previous_positions[to].z = previous.z;
        }
    }
}

[numthreads(128, 1, 1)]
void main(uint3 workgroup_id : SV_GroupID, uint3 local_invocation_id_in : SV_GroupThreadID) {
    local_invocation_id = local_invocation_id_in;
    for (uint b = workgroup_id.x; b < batch_count; b += num_workgroups.x) {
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
